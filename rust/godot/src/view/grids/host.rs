//! The game's own GridMap: what it is lent, and the items that were placed on it by hand.

use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;
use mapgen_core::grid::Cell;

use crate::engine::NodeRef;

/// Holds the instance id of a MeshLibrary that the GridMap did not come with, and that a later theme
/// may replace.
const LENT: &str = "_map_generator_lent";
/// While a map is on a GridMap, holds the items that it had before. A duplicate of it can then tell
/// them from the map's.
const OWN_ITEMS: &str = "_map_generator_own_items";

/// Where a view's GridMaps go.
#[derive(Clone, Copy)]
pub(crate) struct GridHost {
    pub node: NodeRef<GridMap>,
    /// The host's cell that is the map's (0, 0).
    pub corner: Cell,
    /// Whether the host itself gets the pieces that it can show. Otherwise all go to internal
    /// children, as a chunk's do.
    pub is_filled: bool,
}

/// The host's MeshLibrary, unless that was only lent to it.
pub(crate) fn own_library(grid: &Gd<GridMap>) -> Option<Gd<MeshLibrary>> {
    let library = grid.get_mesh_library()?;
    let is_lent = grid.has_meta(LENT) && grid.get_meta(LENT) == library.instance_id().to_variant();
    if is_lent { None } else { Some(library) }
}

pub(super) fn lend(grid: &mut Gd<GridMap>, library: &Gd<MeshLibrary>, cell_size: Vector3) {
    if grid.get_mesh_library().as_ref() != Some(library) {
        grid.set_meta(LENT, &library.instance_id().to_variant());
        grid.set_mesh_library(library);
    }
    if grid.get_cell_size() != cell_size {
        grid.set_cell_size(cell_size);
    }
}

/// Takes any earlier map off the GridMap, and hides its own items on the cells that `is_covered`.
pub(super) fn claim(grid: &mut Gd<GridMap>, is_covered: impl Fn(Cell) -> bool) {
    give_back(grid);
    let cells = grid.get_used_cells();
    let own = if cells.is_empty() {
        false.to_variant()
    } else {
        grid.get("data")
    };
    grid.set_meta(OWN_ITEMS, &own);
    for cell in cells
        .iter_shared()
        .filter(|cell| is_covered(Cell::new(cell.x, cell.z)))
    {
        grid.set_cell_item(cell, GridMap::INVALID_CELL_ITEM);
    }
}

/// Leaves the GridMap with the items that it had before it was claimed.
pub(super) fn give_back(grid: &mut Gd<GridMap>) {
    if !grid.has_meta(OWN_ITEMS) {
        return;
    }
    let own = grid.get_meta(OWN_ITEMS);
    grid.remove_meta(OWN_ITEMS);
    grid.clear();
    if own.get_type() == VariantType::DICTIONARY {
        grid.set("data", &own);
    }
}
