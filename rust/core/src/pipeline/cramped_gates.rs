//! Keeps the seed from deciding whether a map's gates are accepted.
//!
//! Where little floor is left, a gate may find no way to it. Such settings are accepted only if the
//! layout of one fixed seed works, and a seed that fails gets that layout.

use crate::foundation::Error;
use crate::recipe::Recipe;

/// A map is cramped if fewer passages than this, with their walls, fit across its floor.
const PASSAGES_ACROSS: i32 = 6;
/// A smaller map, like a flow, may have only prefabs with no entrance to spare.
const SMALL_AREA: i64 = 64 * 64;

pub(super) fn need_a_trial(recipe: &Recipe) -> bool {
    let inner = recipe.inside_gates();
    let passage = recipe.passage_width() + recipe.wall_thickness;
    let is_narrow = inner.width().min(inner.height()) < PASSAGES_ACROSS * passage;
    let may_be_all_prefabs =
        !recipe.prefabs.is_empty() && (recipe.uses_flows() || inner.area() < SMALL_AREA);
    has_gates_and_no_sketch(recipe) && (is_narrow || may_be_all_prefabs)
}

pub(super) fn may_have_caused(error: &Error, recipe: &Recipe) -> bool {
    has_gates_and_no_sketch(recipe) && *error != Error::Cancelled
}

/// What a sketch draws may differ from seed to seed, and may wall a side off for good.
fn has_gates_and_no_sketch(recipe: &Recipe) -> bool {
    !recipe.map_gates.is_empty() && recipe.sketch.is_none()
}
