//! The cells that a layer had before a map came onto it. They stay where the map leaves room, and
//! the rest come back when it goes.
//!
//! The record of them is in the layer's metadata, since a layer may be duplicated with a map on it,
//! or outlive its generator.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Tile;

use super::tile_access::{put_tile, tile_at, used_area, used_cells};
use crate::engine::{NodeRef, to_vector};

/// Holds a [`CellRecord`] while the layer has a map.
const RECORD: &str = "_map_generator_own_cells";

static NEXT_CLAIM: AtomicI64 = AtomicI64::new(0);

pub(crate) struct OwnCells {
    pub layer: NodeRef<TileMapLayer>,
    claim: i64,
    /// The cells that the map may cover.
    tiles: BTreeMap<Cell, Tile>,
    covered: RefCell<BTreeSet<Cell>>,
    /// Whether a cell has come or gone since [`OwnCells::update`].
    is_stale: StdCell<bool>,
}

impl OwnCells {
    /// Takes any earlier map off the layer, and records what is left.
    ///
    /// `area` is where the new map may put tiles. It is `None` for an endless world, which puts
    /// none on this layer but may cover any cell. A baked map goes whole, wherever it lies.
    pub(super) fn claim(layer: &mut Gd<TileMapLayer>, area: Option<Rect>, is_baked: bool) -> Self {
        if let Some(earlier) = CellRecord::on(layer) {
            earlier.restore(layer);
        }
        let may_be_covered = |&coords: &Cell| is_baked || area.is_none_or(|it| it.contains(coords));
        let tiles = used_cells(layer)
            .filter(may_be_covered)
            .filter_map(|coords| Some((coords, tile_at(layer, coords)?)))
            .collect();
        let mut record = CellRecord {
            claim: NEXT_CLAIM.fetch_add(1, Relaxed),
            layer_id: layer.instance_id().to_i64(),
            area: area.unwrap_or_default(),
            tiles,
        };
        record.store(layer);
        if is_baked {
            layer.clear();
            record.tiles.clear();
        }
        Self {
            layer: NodeRef::to(layer),
            claim: record.claim,
            tiles: record.tiles,
            covered: RefCell::default(),
            is_stale: false.into(),
        }
    }

    /// Takes the map off the layer and puts the covered cells back, unless another map has claimed
    /// the layer since.
    pub(crate) fn give_back(&self) {
        if let Some(mut layer) = self.layer.get()
            && let Some(record) = CellRecord::on(&layer)
            && record.claim == self.claim
        {
            record.restore(&mut layer);
        }
    }

    /// The coordinates in `area` that had a tile, covered or not.
    pub(crate) fn within(&self, area: Rect) -> impl Iterator<Item = Cell> {
        let from_first_row = self.tiles.range(area.min..).map(|(&coords, _)| coords);
        from_first_row
            .take_while(move |coords| coords.y < area.end.y)
            .filter(move |&coords| area.contains(coords))
    }

    pub(crate) fn has(&self, coords: Cell) -> bool {
        self.tiles.contains_key(&coords)
    }

    pub(super) fn shows(&self, coords: Cell) -> bool {
        self.has(coords) && !self.covered.borrow().contains(&coords)
    }

    /// Erases the cell, or puts it back.
    pub(crate) fn set_covered(&self, coords: Cell, is_covered: bool) {
        let Some(&tile) = self.tiles.get(&coords) else {
            return;
        };
        let Some(mut layer) = self.layer.get() else {
            return;
        };
        if is_covered && self.covered.borrow_mut().insert(coords) {
            layer.erase_cell(to_vector(coords));
            self.is_stale.set(true);
        } else if !is_covered && self.covered.borrow_mut().remove(&coords) {
            put_tile(&mut layer, coords, tile);
            self.is_stale.set(true);
        }
    }

    /// Makes covered cells stop colliding now. Scene tiles run the game's code in here.
    pub(crate) fn update(&self) {
        if self.is_stale.take()
            && let Some(mut layer) = self.layer.get()
        {
            layer.update_internals();
        }
    }
}

/// Takes off a map that came along when the layer was duplicated. Returns whether it did.
pub(super) fn remove_copied_map(layer: &mut Gd<TileMapLayer>) -> bool {
    match CellRecord::on(layer) {
        Some(record) if record.layer_id != layer.instance_id().to_i64() => {
            record.restore(layer);
            true
        }
        _ => false,
    }
}

/// Makes the map on the layer its own cells, as baking does.
pub(crate) fn keep_map_for_good(layer: &mut Gd<TileMapLayer>) {
    layer.remove_meta(RECORD);
}

struct CellRecord {
    /// Tells the maps apart that have been on one layer.
    claim: i64,
    /// In a duplicate, this is the id of the original.
    layer_id: i64,
    /// Whatever is painted here while the map lasts goes with it.
    area: Rect,
    tiles: BTreeMap<Cell, Tile>,
}

impl CellRecord {
    /// Six numbers for the record itself, and six for each tile.
    fn store(&self, layer: &mut Gd<TileMapLayer>) {
        let Rect { min, end } = self.area;
        let mut numbers = vec![self.claim, self.layer_id];
        numbers.extend([min.x, min.y, end.x, end.y].map(i64::from));
        for (coords, tile) in &self.tiles {
            let [column, row] = tile.atlas;
            numbers.extend([coords.x, coords.y].map(i64::from));
            numbers.extend([tile.source, column, row, tile.alternative].map(i64::from));
        }
        layer.set_meta(RECORD, &PackedInt64Array::from(numbers).to_variant());
    }

    fn on(layer: &Gd<TileMapLayer>) -> Option<Self> {
        if !layer.has_meta(RECORD) {
            return None;
        }
        let numbers = layer.get_meta(RECORD).try_to::<PackedInt64Array>().ok()?;
        let (rows, _) = numbers.as_slice().as_chunks::<6>();
        let (&[claim, layer_id, left, top, right, bottom], tile_rows) = rows.split_first()?;
        let cell = |x: i64, y: i64| Cell::new(x as i32, y as i32);
        let mut tiles = BTreeMap::new();
        for &[x, y, source, column, row, alternative] in tile_rows {
            let tile = Tile {
                source: source as u16,
                atlas: [column as u16, row as u16],
                alternative: alternative as u16,
            };
            tiles.insert(cell(x, y), tile);
        }
        Some(Self {
            claim,
            layer_id,
            area: Rect {
                min: cell(left, top),
                end: cell(right, bottom),
            },
            tiles,
        })
    }

    /// A cell that stays is not touched, so its scene lives on.
    fn restore(&self, layer: &mut Gd<TileMapLayer>) {
        layer.remove_meta(RECORD);
        let used = used_area(layer);
        if self.tiles.is_empty() && self.area.intersection(used) == used {
            layer.clear();
            return;
        }
        for coords in used_cells(layer) {
            if self.area.contains(coords) && !self.tiles.contains_key(&coords) {
                layer.erase_cell(to_vector(coords));
            }
        }
        for (&coords, &tile) in &self.tiles {
            if self.area.contains(coords) || tile_at(layer, coords).is_none() {
                put_tile(layer, coords, tile);
            }
        }
    }
}
