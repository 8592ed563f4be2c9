//! Keeps all views together below the number of occluders, bodies and canvas items that the engine
//! can hold.
//!
//! Past such a limit Godot logs several errors for each tile, which takes minutes.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use godot::classes::TileMapLayer;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;
use godot::sys::GdextBuild;
use mapgen_core::Warning;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;
use mapgen_core::tiles::schedule::BLOCK;

use super::LayerSpec;
use super::layers::stand_ins::SharedShapes;
use crate::engine::{WarnOnce, count_in};
use crate::resources::TileSetReader;

/// The engine has 262,144 of most kinds. The rest is left to the game.
const LIMIT: usize = 250_000;
/// From Godot 4.5 on, it has 4,194,304 canvas items.
const RAISED_LIMIT: usize = 4_000_000;
/// Past a limit, the cells up to this far from the player still have their occluders and scenes.
pub(super) const NEAR_PLAYER: i32 = 80;
/// Holds the names of the layer's properties that were turned off for its current map.
const TURNED_OFF: &str = "_map_generator_turned_off";

/// How many of each [`EngineObject`] all views have taken together.
static IN_USE: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

/// The kinds of object that the engine can hold only a limited number of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EngineObject {
    Occluders,
    Bodies,
    CanvasItems,
}

impl EngineObject {
    pub(super) const ALL: [Self; 3] = [Self::Occluders, Self::Bodies, Self::CanvasItems];

    fn limit(self) -> usize {
        let is_raised =
            self == Self::CanvasItems && GdextBuild::godot_runtime_version_triple() >= (4, 5, 0);
        if is_raised { RAISED_LIMIT } else { LIMIT }
    }

    /// The property that turns these objects off on a layer, if there is one.
    pub(super) fn switch(self) -> Option<&'static str> {
        match self {
            Self::Occluders => Some("occlusion_enabled"),
            Self::Bodies => Some("collision_enabled"),
            Self::CanvasItems => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TileCost {
    /// How many of each [`EngineObject`] the engine makes for the tile.
    pub amounts: [usize; 3],
    /// Whether its collision merges with that of its neighbours. It then has no body in `amounts`.
    pub merges: bool,
}

impl TileCost {
    pub(super) fn amount(self, kind: EngineObject) -> usize {
        self.amounts[kind as usize]
    }

    fn measure(spec: &LayerSpec, tile: Tile) -> Self {
        let tiles = TileSetReader(spec.tile_set.clone());
        let mut has_body = false;
        let mut merges = false;
        if let Some(area) = tiles.collision_area(tile)
            && is_wanted_on(spec, EngineObject::Bodies)
        {
            // From Godot 4.5 on, a layer merges the collision of tiles that touch.
            merges = GdextBuild::godot_runtime_version_triple() >= (4, 5, 0)
                && area as i32 >= cell_area(&tiles);
            has_body = !merges;
        }
        let occluders = if is_wanted_on(spec, EngineObject::Occluders) {
            tiles.occluders(tile)
        } else {
            0
        };
        let canvas_items = tiles
            .scene(tile.untransformed())
            .map_or(0, |scene| count_in(&scene, "CanvasItem"));
        Self {
            amounts: [occluders, usize::from(has_body), canvas_items],
            merges,
        }
    }
}

/// Whether the game has these objects switched on for the spec's host. They still count as on if
/// only [`turn_off`] has switched them off.
fn is_wanted_on(spec: &LayerSpec, kind: EngineObject) -> bool {
    if let Some(host) = spec.host.get()
        && let Some(switch) = kind.switch()
    {
        host.get(switch).booleanize() || was_turned_off(&host, kind)
    } else {
        false
    }
}

/// In pixels. A hexagon counts as the diamond inside it.
fn cell_area(tiles: &TileSetReader) -> i32 {
    let size = tiles.0.get_tile_size();
    if tiles.0.get_tile_shape() == TileShape::SQUARE {
        size.x * size.y
    } else {
        size.x * size.y / 2
    }
}

/// About how many shapes the engine makes of the merging tiles of one block and layer.
///
/// In generated maps it makes 0.6 to 0.9 for each outer corner, so this counts the corners.
pub(super) fn merged_shapes(cells: &[Cell], block_height: i32) -> usize {
    // One bit for each cell, with an empty margin around the block.
    let mut rows = [0_u32; BLOCK as usize + 2];
    for cell in cells {
        rows[cell.y.rem_euclid(block_height) as usize + 1] |= 2 << cell.x.rem_euclid(BLOCK);
    }
    // In a single row, each run of cells is one shape.
    if block_height == 1 {
        return (rows[1] & !(rows[1] << 1)).count_ones() as usize;
    }
    // A flat block merges with the blocks above and below it, whose cells are not known here. So
    // only the corners between its own rows are counted, and scaled up to stand for the rest.
    let height = block_height as usize;
    let is_flat = block_height < BLOCK;
    if is_flat {
        rows[0] = rows[1];
        rows[height + 1] = rows[height];
    }
    let corners: u32 = rows[..height + 2].array_windows().map(outer_corners).sum();
    let counted_rows = if is_flat { height - 1 } else { height };
    (corners as usize * 9 * height).div_ceil(10 * counted_rows)
}

/// The number of outer corners in the middle one of three rows of bits.
fn outer_corners(&[above, row, below]: &[u32; 3]) -> u32 {
    let left_ends = row & !(row << 1);
    let right_ends = row & !(row >> 1);
    let corners_at = |ends: u32| (ends & !above).count_ones() + (ends & !below).count_ones();
    corners_at(left_ends) + corners_at(right_ends)
}

/// What each tile takes. The views of one map or world share it.
#[derive(Default)]
pub(crate) struct TileCosts {
    known: RefCell<HashMap<(usize, Tile), TileCost>>,
    warnings: WarnOnce,
    pub(super) shapes: SharedShapes,
}

impl TileCosts {
    pub(super) fn warn_of_missing_scenes(&self) {
        self.warnings.warn([Warning::EngineLimit {
            what: "canvas items",
            limit: EngineObject::CanvasItems.limit(),
            outcome: "scenes far from paint_viewer, or else from the camera, are left out",
        }]);
    }

    pub(super) fn of(&self, specs: &[LayerSpec], layer: usize, tile: Tile) -> TileCost {
        let mut known = self.known.borrow_mut();
        *known
            .entry((layer, tile))
            .or_insert_with(|| TileCost::measure(&specs[layer], tile))
    }
}

/// Whether the engine has room for this many objects of a kind, once the earlier maps are gone.
pub(super) fn fits_alone(kind: EngineObject, amount: usize) -> bool {
    amount <= kind.limit()
}

pub(super) fn has_room_for(kind: EngineObject, amount: usize) -> bool {
    amount == 0 || IN_USE[kind as usize].load(Relaxed) + amount <= kind.limit()
}

/// What one view has taken. It is given back when this is dropped.
#[derive(Default)]
pub(super) struct EngineQuota([StdCell<usize>; 3]);

impl EngineQuota {
    /// Takes what a scene needs if there is room for it, and otherwise warns.
    pub(super) fn take(&self, kind: EngineObject, amount: usize, costs: &TileCosts) -> bool {
        let fits = self.take_quietly(kind, amount);
        if !fits {
            costs.warn_of_missing_scenes();
        }
        fits
    }

    /// Takes `amount` if there is room for it.
    pub(super) fn take_quietly(&self, kind: EngineObject, amount: usize) -> bool {
        let fits = has_room_for(kind, amount);
        if fits {
            IN_USE[kind as usize].fetch_add(amount, Relaxed);
            self.0[kind as usize].update(|taken| taken + amount);
        }
        fits
    }

    pub(super) fn give_back(&self, kind: EngineObject) {
        self.give_back_some(kind, usize::MAX);
    }

    pub(super) fn give_back_some(&self, kind: EngineObject, most: usize) {
        let amount = self.0[kind as usize].get().min(most);
        self.0[kind as usize].update(|taken| taken - amount);
        IN_USE[kind as usize].fetch_sub(amount, Relaxed);
    }
}

impl Drop for EngineQuota {
    fn drop(&mut self) {
        for kind in EngineObject::ALL {
            self.give_back(kind);
        }
    }
}

pub(super) fn turn_off(layer: &mut Gd<TileMapLayer>, switch: &str) {
    if layer.get(switch).booleanize() {
        let mut switches = turned_off(layer);
        switches.push(switch);
        layer.set_meta(TURNED_OFF, &switches.to_variant());
        layer.set(switch, &false.to_variant());
    }
}

/// Undoes `turn_off`. Call it once the map's tiles are gone.
pub(super) fn turn_back_on(layer: &mut Gd<TileMapLayer>) {
    let switches = turned_off(layer);
    for switch in switches.as_slice() {
        layer.set(&StringName::from(switch), &true.to_variant());
    }
    layer.remove_meta(TURNED_OFF);
}

pub(super) fn was_turned_off(layer: &Gd<TileMapLayer>, kind: EngineObject) -> bool {
    kind.switch()
        .is_some_and(|switch| turned_off(layer).contains(switch))
}

/// The properties that [`turn_off`] has turned off on the layer.
fn turned_off(layer: &Gd<TileMapLayer>) -> PackedStringArray {
    if !layer.has_meta(TURNED_OFF) {
        return PackedStringArray::new();
    }
    layer.get_meta(TURNED_OFF).try_to().unwrap_or_default()
}
