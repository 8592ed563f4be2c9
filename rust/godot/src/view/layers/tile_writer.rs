//! Writes a view's tiles to its layers, and takes them off again.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Tile;

use mapgen_core::tiles::schedule::{BLOCK, Blocks, LEAST_BLOCK_COST, WIDE_QUADRANT};

use super::layer_spec::{EXTRA, LayerSpec, discard, set_sorts_extras};
use super::quadrants::{MOST_PHYSICS_QUADRANTS, Quadrant, restore_quadrants};
use super::targets::lend_tile_set;
use crate::engine::{NodeRef, all_children, atlas_coords, to_vector, vacate_name};
use crate::view::LayerLook;
use crate::view::engine_limits::{
    EngineQuota, Kind, TileCosts, merged_shapes, turn_back_on, turn_off,
};
use crate::view::free_copies_under;

/// A slice has at least one tile for so many painted blocks.
const BLOCKS_SORTED_PER_TILE: usize = 64;

/// One tile to write, at a layer's own coordinates.
pub(crate) struct PlacedTile {
    pub layer: usize,
    pub coords: Cell,
    pub tile: Tile,
}

pub(crate) struct TileWriter {
    pub specs: Vec<LayerSpec>,
    pub blocks: Blocks,
    /// One for each spec, from `claim` until `wipe`.
    layers: RefCell<Vec<NodeRef<TileMapLayer>>>,
    /// The number of tiles by layer, group and block, which tells the order and the cost of erasing.
    tally: RefCell<BTreeMap<(usize, Cell, Cell), usize>>,
    /// The layers that have changed since `update`.
    stale: RefCell<BTreeSet<usize>>,
    /// Of the hosts that have extra layers.
    looks: RefCell<Vec<Rc<LayerLook>>>,
    /// Children of the layers that may be scene tiles or extra layers of an earlier map.
    former: RefCell<Vec<NodeRef<Node>>>,
    /// `None` for a map that is too small to get near the engine's limits.
    costs: Option<Rc<TileCosts>>,
    quota: EngineQuota,
    /// What each block has taken of it.
    spent: RefCell<BTreeMap<Cell, [usize; 3]>>,
    /// For each kind, whether the layers do without it.
    is_turned_off: [StdCell<bool>; 3],
}

impl TileWriter {
    pub(crate) fn new(specs: Vec<LayerSpec>, blocks: Blocks, costs: Option<Rc<TileCosts>>) -> Self {
        let (layers, tally, stale, looks, former, quota, spent, is_turned_off) = Default::default();
        Self {
            specs,
            blocks,
            spent,
            layers,
            tally,
            stale,
            looks,
            former,
            costs,
            quota,
            is_turned_off,
        }
    }

    /// Empties the layers, and gives them their TileSets.
    pub(crate) fn claim(&self, is_large: bool) {
        let claim = |spec: &LayerSpec| {
            let mut host = spec.host.get()?;
            if let Some(extra) = &spec.extra {
                return Some(NodeRef::to(&extra.create(
                    &host,
                    &self.look_of(&host),
                    &spec.tile_set,
                )));
            }
            self.note_children(&host);
            free_copies_under(&host.clone().upcast());
            // A duplicated node comes with copies of its extra layers.
            all_children(&host.clone().upcast())
                .filter(|child| child.has_meta(EXTRA))
                .for_each(discard);
            host.clear();
            turn_back_on(&mut host);
            restore_quadrants(&mut host);
            set_sorts_extras(&mut host, spec.sorts_extras);
            lend_tile_set(&mut host, &spec.tile_set);
            Some(spec.host)
        };
        let layers = self
            .specs
            .iter()
            .map(|spec| claim(spec).unwrap_or_default())
            .collect();
        self.layers.replace(layers);
        if is_large {
            self.live_layers()
                .iter_mut()
                .flatten()
                .for_each(|layer| Quadrant::Rendering.resize(layer, WIDE_QUADRANT));
        }
        self.stale.borrow_mut().extend(0..self.specs.len());
    }

    /// Spares the layers from rebuilding each square of collision for every flat block in it. They must be empty.
    pub(crate) fn fit_physics_to_blocks(&self, cells: i64) {
        let size = self.blocks.height.max(2);
        if size < BLOCK && cells / i64::from(size * size) <= MOST_PHYSICS_QUADRANTS {
            self.live_layers()
                .iter_mut()
                .flatten()
                .for_each(|layer| Quadrant::Physics.resize(layer, size));
        }
    }

    /// Writes a whole map, with one call to each layer.
    pub(crate) fn fill(&self, blocks: impl Iterator<Item = Vec<PlacedTile>>) {
        // The engine's tile_map_data: a version, then six 16-bit numbers for each cell.
        let mut data = vec![vec![0_u8; 2]; self.specs.len()];
        for mut tiles in blocks {
            self.keep_within_limits(&mut tiles);
            self.count(&tiles);
            for PlacedTile {
                layer,
                coords,
                tile,
            } in tiles
            {
                let Tile {
                    source,
                    atlas: [column, row],
                    alternative,
                } = tile;
                let coords = self.specs[layer].own_coords(coords);
                let record = [
                    coords.x as u16,
                    coords.y as u16,
                    source,
                    column,
                    row,
                    alternative,
                ];
                data[layer].extend_from_slice(record.map(u16::to_le_bytes).as_flattened());
            }
        }
        let live = self
            .live_layers()
            .into_iter()
            .zip(data)
            .filter_map(|(layer, data)| Some((layer?, data)));
        live.for_each(|(mut layer, data)| {
            layer.set_tile_map_data_from_array(&data.as_slice().into())
        });
    }

    /// Writes tiles that lie in one block.
    pub(crate) fn draw(&self, mut tiles: Vec<PlacedTile>) {
        self.keep_within_limits(&mut tiles);
        self.count(&tiles);
        let mut layers = self.live_layers();
        for placed in tiles {
            if let Some(Some(layer)) = layers.get_mut(placed.layer) {
                put_tile(
                    layer,
                    self.specs[placed.layer].own_coords(placed.coords),
                    placed.tile,
                );
            }
        }
    }

    /// Leaves exactly these tiles at `coords`. A tile that stays is not touched, so its scene lives on.
    pub(crate) fn replace(&self, coords: Cell, tiles: &[PlacedTile]) {
        self.count(tiles);
        self.stale.borrow_mut().extend(0..self.specs.len());
        for (index, layer) in self.live_layers().into_iter().enumerate() {
            let coords = self.specs[index].own_coords(coords);
            match (layer, tiles.iter().rfind(|placed| placed.layer == index)) {
                (Some(mut layer), Some(placed)) => put_tile(&mut layer, coords, placed.tile),
                (Some(mut layer), None) => layer.erase_cell(to_vector(coords)),
                (None, _) => {}
            }
        }
    }

    /// Erases about `allowance` tiles from one layer, in whole blocks. Returns how many that was.
    pub(crate) fn erase_some(&self, allowance: usize) -> usize {
        let mut layers = self.live_layers();
        let mut tally = self.tally.borrow_mut();
        let mut erased = 0;
        let Some(&(index, ..)) = tally.keys().next_back() else {
            return 0;
        };
        self.stale.borrow_mut().insert(index);
        while erased < allowance
            && let Some(entry) = tally.last_entry().filter(|entry| entry.key().0 == index)
        {
            let ((.., block), count) = entry.remove_entry();
            if let Some(Some(layer)) = layers.get_mut(index) {
                self.erase_from(layer, index, block);
            }
            erased += count + LEAST_BLOCK_COST;
        }
        erased
    }

    /// Erases a block from all layers. Returns what that costs, in tiles.
    pub(crate) fn erase_block(&self, block: Cell) -> usize {
        self.refund(block);
        let mut erased = LEAST_BLOCK_COST;
        for (index, layer) in self.live_layers().into_iter().enumerate() {
            let count =
                self.tally
                    .borrow_mut()
                    .remove(&(index, self.blocks.group_of(block), block));
            if let Some((count, mut layer)) = count.zip(layer) {
                self.erase_from(&mut layer, index, block);
                self.stale.borrow_mut().insert(index);
                erased += count;
            }
        }
        erased
    }

    /// Stops counting the block against the engine's limits, as it is about to be erased or written again.
    pub(crate) fn refund(&self, block: Cell) {
        let spent = self.spent.borrow_mut().remove(&block).unwrap_or_default();
        Kind::ALL
            .into_iter()
            .zip(spent)
            .for_each(|(kind, amount)| self.quota.give_back_some(kind, amount));
    }

    pub(crate) fn blocks_painted(&self) -> usize {
        self.tally.borrow().len()
    }

    pub(crate) fn tiles_painted(&self) -> usize {
        self.tally.borrow().values().sum()
    }

    /// On a huge map the update alone overruns a frame's budget, and tiny slices would only do that more often.
    pub(crate) fn worthwhile(&self, allowance: usize) -> usize {
        if self.blocks == Blocks::SQUARE {
            allowance.max(self.blocks_painted() / BLOCKS_SORTED_PER_TILE)
        } else {
            allowance
        }
    }

    /// How many of the tiles are on each layer.
    pub(crate) fn per_layer(&self, tiles: &[PlacedTile]) -> Vec<usize> {
        let mut counts = vec![0; self.specs.len()];
        tiles.iter().for_each(|placed| counts[placed.layer] += 1);
        counts
    }

    /// Makes the tiles visible and solid now. Scene tiles run the game's code in here.
    pub(crate) fn update(&self) {
        let layers = self.layers.borrow().clone();
        for index in self.stale.take() {
            let spec = &self.specs[index];
            let layer = layers.get(index).copied().unwrap_or_default();
            // Extra layers wait until now, since their host may not have been able to take a child before.
            if let (Some(mut host), Some(layer)) = (spec.host.get(), layer.get())
                && spec.is_extra()
                && layer.get_parent().is_none()
            {
                vacate_name(&host, &layer);
                host.add_child_ex(&layer)
                    .force_readable_name(true)
                    .internal(InternalMode::FRONT)
                    .done();
            }
            layer
                .get()
                .into_iter()
                .for_each(|mut layer| layer.update_internals());
        }
        self.detach_former();
    }

    /// Does now what the engine would do at the end of the frame, for layers that were wiped.
    pub(crate) fn update_hosts(&self) {
        self.specs
            .iter()
            .filter_map(|spec| spec.host.get())
            .for_each(|mut host| host.update_internals());
        self.detach_former();
    }

    /// Passes on to the extra layers what the game has changed on their hosts.
    pub(crate) fn follow_hosts(&self) {
        for look in self.looks.borrow().clone() {
            for (name, value) in look.changes() {
                let follows = |spec: &LayerSpec| {
                    spec.host == look.host
                        && spec.extra.as_ref().is_some_and(|it| !it.overrides(&name))
                };
                let layers = self
                    .specs
                    .iter()
                    .zip(self.live_layers())
                    .filter(|(spec, _)| follows(spec));
                layers
                    .filter_map(|(_, layer)| layer)
                    .for_each(|mut layer| layer.set(&name, &value));
            }
        }
    }

    /// These nodes leave the tree at the next update, if they are queued to be freed by then.
    pub(crate) fn note_former(&self, nodes: impl IntoIterator<Item = Gd<Node>>) {
        self.former
            .borrow_mut()
            .extend(nodes.into_iter().map(|node| NodeRef::to(&node)));
    }

    /// Removes every tile, and lets go of the layers.
    pub(crate) fn wipe(&self) {
        self.tally.take();
        Kind::ALL
            .into_iter()
            .for_each(|kind| self.quota.give_back(kind));
        self.specs
            .iter()
            .zip(self.live_layers())
            .filter(|(spec, _)| !spec.is_extra())
            .filter_map(|(_, layer)| layer)
            .for_each(|layer| self.note_children(&layer));
        for (spec, layer) in self.specs.iter().zip(self.layers.take()) {
            match layer.get() {
                Some(layer) if spec.is_extra() => discard(layer.upcast()),
                Some(mut layer) => {
                    layer.clear();
                    turn_back_on(&mut layer);
                    restore_quadrants(&mut layer);
                    set_sorts_extras(&mut layer, false);
                }
                None => {}
            }
        }
    }

    fn erase_from(&self, layer: &mut Gd<TileMapLayer>, index: usize, block: Cell) {
        let cells = self.blocks.area(block).cells();
        cells.for_each(|coords| layer.erase_cell(to_vector(self.specs[index].own_coords(coords))));
    }

    fn look_of(&self, host: &Gd<TileMapLayer>) -> Rc<LayerLook> {
        let known = self
            .looks
            .borrow()
            .iter()
            .find(|look| look.host == NodeRef::to(host))
            .cloned();
        known.unwrap_or_else(|| {
            let look = Rc::new(LayerLook::of(host));
            self.looks.borrow_mut().push(look.clone());
            look
        })
    }

    fn note_children(&self, layer: &Gd<TileMapLayer>) {
        self.note_former(
            all_children(&layer.clone().upcast()).filter(|child| !child.is_queued_for_deletion()),
        );
    }

    /// The engine only queues an erased scene tile to be freed, which leaves its body there until the frame ends.
    fn detach_former(&self) {
        for node in self
            .former
            .take()
            .into_iter()
            .rev()
            .filter_map(NodeRef::get)
        {
            if let Some(mut parent) = node.get_parent().filter(|_| node.is_queued_for_deletion()) {
                parent.remove_child(&node);
            }
        }
    }

    /// Turns off on the layers what the engine has no room for, and drops the scene tiles that it has none for.
    fn keep_within_limits(&self, tiles: &mut Vec<PlacedTile>) {
        let (Some(costs), Some(block)) = (
            &self.costs,
            tiles.first().map(|it| self.blocks.at(it.coords)),
        ) else {
            return;
        };
        let cost_of = |placed: &PlacedTile| costs.of(&self.specs, placed.layer, placed.tile);
        let mut totals = [0; 3];
        let mut merging = vec![Vec::new(); self.specs.len()];
        // Most tiles repeat the last one of their layer, which is quicker to see than to look up.
        let mut last = vec![None; self.specs.len()];
        for placed in tiles.iter() {
            last[placed.layer].take_if(|(tile, _)| *tile != placed.tile);
            let (_, cost) =
                *last[placed.layer].get_or_insert_with(|| (placed.tile, cost_of(placed)));
            totals = std::array::from_fn(|kind| totals[kind] + cost.amounts[kind]);
            merging[placed.layer].extend(cost.merges.then_some(placed.coords));
        }
        totals[Kind::Bodies as usize] += merging
            .into_iter()
            .map(|cells| merged_shapes(&cells, self.blocks.height))
            .sum::<usize>();
        for kind in Kind::ALL
            .into_iter()
            .filter(|&kind| !self.is_turned_off[kind as usize].get())
        {
            match kind.switch() {
                _ if self.quota.take(kind, totals[kind as usize], costs) => {
                    self.spent.borrow_mut().entry(block).or_default()[kind as usize] +=
                        totals[kind as usize];
                }
                Some(switch) => {
                    self.is_turned_off[kind as usize].set(true);
                    self.quota.give_back(kind);
                    self.live_layers()
                        .iter_mut()
                        .flatten()
                        .for_each(|layer| turn_off(layer, switch));
                }
                None => tiles.retain(|placed| cost_of(placed).amounts[kind as usize] == 0),
            }
        }
    }

    fn live_layers(&self) -> Vec<Option<Gd<TileMapLayer>>> {
        self.layers
            .borrow()
            .iter()
            .map(|layer| layer.get())
            .collect()
    }

    fn count(&self, tiles: &[PlacedTile]) {
        let Some(block) = tiles.first().map(|it| self.blocks.at(it.coords)) else {
            return;
        };
        for (layer, count) in self
            .per_layer(tiles)
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
        {
            self.stale.borrow_mut().insert(layer);
            let mut tally = self.tally.borrow_mut();
            let total = tally
                .entry((layer, self.blocks.group_of(block), block))
                .or_default();
            *total = (*total + count).min((BLOCK * self.blocks.height) as usize);
        }
    }
}

impl Drop for TileWriter {
    /// Nothing else would free an extra layer that never reached its host.
    fn drop(&mut self) {
        let layers = self
            .specs
            .iter()
            .zip(self.live_layers())
            .filter(|(spec, _)| spec.is_extra());
        layers
            .filter_map(|(_, layer)| layer)
            .filter(|layer| layer.get_parent().is_none())
            .for_each(Gd::free);
    }
}

pub(crate) fn put_tile(layer: &mut Gd<TileMapLayer>, coords: Cell, tile: Tile) {
    let call = layer
        .set_cell_ex(to_vector(coords))
        .source_id(tile.source.into());
    call.atlas_coords(atlas_coords(tile))
        .alternative_tile(tile.alternative.into())
        .done();
}
