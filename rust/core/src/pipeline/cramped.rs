//! Keeps the seed from deciding whether a map's gates, or its side view, are accepted.
//!
//! Where little floor is left, a gate may find no way to it, and a foothold no room. Such settings
//! are accepted only if the layout of one fixed seed works, and a seed that fails gets that layout.

use crate::foundation::{Error, Ratio, Warning};
use crate::recipe::{Algorithm, Recipe};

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
    may_fail(recipe) && (is_narrow || may_be_all_prefabs)
}

/// The recipe of one open hall, in which footholds find room. It stands in for a side view that no
/// layout could be mended for.
pub(super) fn open_hall(recipe: &Recipe) -> Recipe {
    let mut zones = recipe.zones.clone();
    for zone in &mut zones {
        zone.algorithm = Algorithm::Caves;
        zone.density = Ratio::ONE;
    }
    Recipe {
        algorithm: Algorithm::Caves,
        cave_fill: Ratio::ZERO,
        cave_smoothing: 0,
        zones,
        prefabs: Vec::new(),
        ..recipe.clone()
    }
}

/// A hall would lack a flow's rooms, and required prefabs.
pub(super) fn may_become_a_hall(recipe: &Recipe) -> bool {
    !recipe.uses_flows() && recipe.prefabs.iter().all(|prefab| prefab.min_count == 0)
}

pub(super) fn warning_for(error: &Error) -> Warning {
    match error {
        Error::Unplayable { .. } => Warning::SideViewIsCramped,
        _ => Warning::GatesAreCramped,
    }
}

/// What a sketch draws may differ from seed to seed, and may wall a side off for good.
pub(super) fn may_fail(recipe: &Recipe) -> bool {
    (!recipe.map_gates.is_empty() || recipe.is_side_view()) && recipe.sketch.is_none()
}
