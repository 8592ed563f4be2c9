//! Keeps all views together below the number of occluders, bodies and canvas items that the engine can hold.
//!
//! Past such a limit Godot logs several errors for each tile, which takes minutes.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use godot::sys::GdextBuild;
use mapgen_core::Warning;
use mapgen_core::tiles::Tile;

use super::LayerSpec;
use crate::engine::{WarnOnce, count_in};
use crate::resources::TileSetReader;
use godot::classes::tile_set::TileShape;
use mapgen_core::grid::Cell as MapCell;
use mapgen_core::tiles::schedule::BLOCK;

/// The engine has 262,144 of each kind. The rest is left to the game.
const LIMIT: usize = 250_000;
/// Holds the names of the layer's properties that were turned off for its current map.
const TURNED_OFF: &str = "_map_generator_turned_off";

static IN_USE: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Occluders,
    Bodies,
    CanvasItems,
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Occluders, Self::Bodies, Self::CanvasItems];

    /// The property of a layer that makes it do without them.
    pub(super) fn switch(self) -> Option<&'static str> {
        match self {
            Self::Occluders => Some("occlusion_enabled"),
            Self::Bodies => Some("collision_enabled"),
            Self::CanvasItems => None,
        }
    }

    fn warning(self) -> Warning {
        let (what, outcome) = match self {
            Self::Occluders => ("light occluders", "its tiles cast no shadows"),
            Self::Bodies => ("collision shapes", "its tiles do not collide"),
            Self::CanvasItems => ("canvas items", "some of its scenes are left out"),
        };
        Warning::EngineLimit {
            what,
            limit: LIMIT,
            outcome,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TileCost {
    /// Of each [`Kind`].
    pub amounts: [usize; 3],
    /// Whether its collision merges with that of its neighbours. It then has no body in `amounts`.
    pub merges: bool,
}

/// About how many shapes the engine makes of the merging tiles of one block and layer.
///
/// In generated maps it is 0.6 to 0.9 for each outer corner.
pub(super) fn merged_shapes(cells: &[MapCell], block_height: i32) -> usize {
    let mut rows = [0_u32; BLOCK as usize + 2];
    cells.iter().for_each(|cell| {
        rows[cell.y.rem_euclid(block_height) as usize + 1] |= 2 << cell.x.rem_euclid(BLOCK)
    });
    if block_height == 1 {
        return (rows[1] & !(rows[1] << 1)).count_ones() as usize;
    }
    // A flat block merges with those above and below it. The corners between its own rows stand for those in its seams.
    let height = block_height as usize;
    let is_flat = block_height < BLOCK;
    if is_flat {
        (rows[0], rows[height + 1]) = (rows[1], rows[height]);
    }
    let corners = |&[above, row, below]: &[u32; 3]| -> u32 {
        let ends = [row & !(row << 1), row & !(row >> 1)];
        ends.into_iter()
            .flat_map(|end| [end & !above, end & !below])
            .map(u32::count_ones)
            .sum()
    };
    (rows[..height + 2].array_windows().map(corners).sum::<u32>() as usize * 9 * height)
        .div_ceil(10 * (height - usize::from(is_flat)))
}

/// What each tile takes. The views of one map or world share it.
#[derive(Default)]
pub(crate) struct TileCosts {
    known: RefCell<HashMap<(usize, Tile), TileCost>>,
    warnings: WarnOnce,
}

impl TileCosts {
    pub(super) fn of(&self, specs: &[LayerSpec], layer: usize, tile: Tile) -> TileCost {
        *self
            .known
            .borrow_mut()
            .entry((layer, tile))
            .or_insert_with(|| {
                let tiles = TileSetReader(specs[layer].tile_set.clone());
                let has = |kind: Kind| {
                    specs[layer]
                        .host
                        .get()
                        .zip(kind.switch())
                        .is_some_and(|(host, switch)| {
                            host.get(switch).booleanize() || turned_off(&host).contains(switch)
                        })
                };
                // From Godot 4.5 on, a layer merges the collision of tiles that touch.
                let area = tiles.collision_area(tile).filter(|_| has(Kind::Bodies));
                let size = tiles.0.get_tile_size();
                let cell_area = size.x * size.y
                    / if tiles.0.get_tile_shape() == TileShape::SQUARE {
                        1
                    } else {
                        2
                    };
                let merges = GdextBuild::godot_runtime_version_triple() >= (4, 5, 0)
                    && area.is_some_and(|area| area as i32 >= cell_area);
                let amounts = [
                    if has(Kind::Occluders) {
                        tiles.occluders(tile)
                    } else {
                        0
                    },
                    usize::from(area.is_some() && !merges),
                    tiles
                        .scene(tile.untransformed())
                        .map_or(0, |scene| count_in(&scene, "CanvasItem")),
                ];
                TileCost { amounts, merges }
            })
    }
}

/// What one view has taken. It is given back when this is dropped.
#[derive(Default)]
pub(super) struct EngineQuota([Cell<usize>; 3]);

impl EngineQuota {
    /// Takes `amount` if there is room for it, and otherwise warns.
    pub(super) fn take(&self, kind: Kind, amount: usize, costs: &TileCosts) -> bool {
        let fits = amount == 0 || IN_USE[kind as usize].load(Relaxed) + amount <= LIMIT;
        if fits {
            IN_USE[kind as usize].fetch_add(amount, Relaxed);
            self.0[kind as usize].update(|taken| taken + amount);
        } else {
            costs.warnings.warn([kind.warning()]);
        }
        fits
    }

    pub(super) fn give_back(&self, kind: Kind) {
        self.give_back_some(kind, usize::MAX);
    }

    pub(super) fn give_back_some(&self, kind: Kind, most: usize) {
        let amount = self.0[kind as usize].get().min(most);
        self.0[kind as usize].update(|taken| taken - amount);
        IN_USE[kind as usize].fetch_sub(amount, Relaxed);
    }
}

impl Drop for EngineQuota {
    fn drop(&mut self) {
        Kind::ALL.into_iter().for_each(|kind| self.give_back(kind));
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

/// Undoes `turn_off`. Call it on an empty layer.
pub(super) fn turn_back_on(layer: &mut Gd<TileMapLayer>) {
    turned_off(layer)
        .as_slice()
        .iter()
        .for_each(|switch| layer.set(&StringName::from(switch), &true.to_variant()));
    layer.remove_meta(TURNED_OFF);
}

fn turned_off(layer: &Gd<TileMapLayer>) -> PackedStringArray {
    layer
        .has_meta(TURNED_OFF)
        .then(|| layer.get_meta(TURNED_OFF).try_to().ok())
        .flatten()
        .unwrap_or_default()
}
