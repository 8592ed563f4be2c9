//! The methods of GeneratedMap that scripts find paths and sight with.

use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::search;

use super::GeneratedMap;
use crate::engine::{OptionalArray, to_cell, to_cells, to_vectors};

#[godot_api(secondary)]
impl GeneratedMap {
    /// The cells of a cheapest path, with both ends, or an empty array if there is none. Locked doors and features
    /// that are not walkable block it, and it goes by each [member MapGenFeature.move_cost]. With [param diagonal] it may
    /// step across corners, but never cuts one. It enters no cell of [param avoid].
    #[func]
    fn find_path(
        &self,
        from: Vector2i,
        to: Vector2i,
        #[opt(default = false)] diagonal: bool,
        #[opt(default = OptionalArray::empty())] avoid: OptionalArray,
    ) -> Array<Vector2i> {
        let from = to_cell(from);
        let to = to_cell(to);
        let avoid = cells_or_error(&avoid.0, "avoid");
        to_vectors(match self.map.has_features() {
            true => search::find_path(&self.map, from, to, diagonal, &avoid),
            false => search::find_path(self.map.cells(), from, to, diagonal, &avoid),
        })
    }

    /// For each cell, the 4-way steps from the nearest of [param sources], or -1 if there is no way. A step onto a
    /// feature counts as its [member MapGenFeature.move_cost]. The index is `y * width + x`. Sources that cannot be
    /// walked on are passed over, and no way enters a cell of [param avoid].
    #[func]
    fn get_distance_map(
        &self,
        sources: AnyArray,
        #[opt(default = OptionalArray::empty())] avoid: OptionalArray,
    ) -> PackedInt32Array {
        search::distance_map(
            &self.map,
            &cells_or_error(&sources, "sources"),
            &cells_or_error(&avoid.0, "avoid"),
        )
        .values()
        .into()
    }

    /// The cells seen from [param origin] within [param radius], with the walls, closed doors and features that end
    /// the view. Sight is symmetric: if one floor cell sees another, the other sees it too.
    #[func]
    fn compute_fov(&self, origin: Vector2i, radius: i64) -> Array<Vector2i> {
        let radius = radius.clamp(-1, i32::MAX.into()) as i32;
        to_vectors(search::field_of_view(&self.map, to_cell(origin), radius))
    }

    /// Whether [param to] is in the field of view from [param from], at any distance.
    #[func]
    fn has_line_of_sight(&self, from: Vector2i, to: Vector2i) -> bool {
        search::has_line_of_sight(&self.map, to_cell(from), to_cell(to))
    }
}

fn cells_or_error(array: &AnyArray, argument: &str) -> Vec<Cell> {
    to_cells(array, argument)
        .inspect_err(|error| godot_error!("{error}"))
        .unwrap_or_default()
}
