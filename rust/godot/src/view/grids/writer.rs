//! Puts pieces into GridMaps, and takes them out again.
//!
//! A cell of a GridMap holds one item, and all its items lie on one lattice. So there is an internal
//! GridMap for each library, offset and lift, and a further one where two pieces would share a cell.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::GridMap;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::meshes::{CELL, Piece};
use mapgen_core::tiles::schedule::{BLOCK, LEAST_BLOCK_COST};

use super::host::{self, GridHost};
use crate::engine::{NodeRef, all_children, at_end_of_frame, vacate_name};
use crate::view::MeshThemes;
use crate::view::layers::layer_spec::EXTRA;

/// Holds an internal GridMap's own instance id. With another there, it is a duplicate.
const MADE_AS: &str = "_map_generator_grid";
/// The properties that an internal GridMap takes from its host.
const INHERITED: [&str; 5] = [
    "collision_layer",
    "collision_mask",
    "collision_priority",
    "physics_material",
    "cell_octant_size",
];

/// Which pieces one GridMap takes.
#[derive(Clone, Copy, PartialEq)]
struct Lattice {
    source: usize,
    offset: Cell,
    lift: i32,
    /// How many earlier pieces of the cell have the same place.
    rank: usize,
}

/// An index into the writer's grids, and a cell there.
type Written = (usize, Vector3i);

pub(crate) struct GridWriter {
    pub host: GridHost,
    themes: Rc<MeshThemes>,
    grids: RefCell<Vec<(Lattice, NodeRef<GridMap>)>>,
    by_block: RefCell<BTreeMap<Cell, Vec<Written>>>,
    /// Whether the host has this map's pieces.
    has_claimed: std::cell::Cell<bool>,
}

/// Writes many pieces, with the nodes looked up once. The game's code must not run while it lives.
pub(crate) struct GridPen<'a> {
    writer: &'a GridWriter,
    grids: Vec<(Lattice, Option<Gd<GridMap>>)>,
    /// The places of the current cell's pieces.
    taken: Vec<(Lattice, i32)>,
    written: Vec<Written>,
}

impl GridWriter {
    pub(crate) fn new(host: GridHost, themes: Rc<MeshThemes>) -> Self {
        Self {
            host,
            themes,
            grids: RefCell::default(),
            by_block: RefCell::default(),
            has_claimed: false.into(),
        }
    }

    pub(crate) fn claim(&self, is_covered: impl Fn(Cell) -> bool) {
        let Some(mut grid) = self.host.node.get() else {
            return;
        };
        let is_copy = |child: &Gd<Node>| {
            child.has_meta(MADE_AS) && child.get_meta(MADE_AS) != child.instance_id().to_variant()
        };
        for copy in all_children(&grid.clone().upcast()).filter(is_copy) {
            discard(copy.cast());
        }
        if !self.host.is_filled {
            return;
        }
        let models = &self.themes.models;
        host::claim(&mut grid, |cell| self.themes.is_baked || is_covered(cell));
        host::lend(&mut grid, &models.sources[0].library, models.cell_size);
        self.has_claimed.set(true);
        if grid.get_cell_scale() == models.sources[0].scale {
            let offset_if = |is_centered| if is_centered { 0 } else { -CELL / 2 };
            let offset = Cell::new(
                offset_if(grid.get_center_x()),
                offset_if(grid.get_center_z()),
            );
            let lattice = Lattice {
                source: 0,
                offset,
                lift: 0,
                rank: 0,
            };
            self.grids.borrow_mut().push((lattice, self.host.node));
        }
    }

    /// `write` puts pieces of this block. Returns how many those were.
    pub(crate) fn write(&self, block: Cell, write: impl FnOnce(&mut GridPen)) -> usize {
        let grids = self
            .grids
            .borrow()
            .iter()
            .map(|&(lattice, grid)| (lattice, grid.get()))
            .collect();
        let written = self
            .by_block
            .borrow_mut()
            .remove(&block)
            .unwrap_or_else(|| Vec::with_capacity((BLOCK * BLOCK) as usize));
        let before = written.len();
        let mut pen = GridPen {
            writer: self,
            grids,
            taken: Vec::new(),
            written,
        };
        write(&mut pen);
        let count = pen.written.len().saturating_sub(before);
        if !pen.written.is_empty() {
            self.by_block.borrow_mut().insert(block, pen.written);
        }
        count
    }

    /// Adds the new GridMaps to the scene. They wait until now, since their host may not have been
    /// able to take a child before.
    pub(crate) fn update(&self) {
        attach(self.host.node, self.unattached());
    }

    /// For an edit, which may come while the scene tree cannot change.
    pub(crate) fn update_later(&self) {
        let (host, grids) = (self.host.node, self.unattached());
        if !grids.is_empty() {
            at_end_of_frame(move || attach(host, grids));
        }
    }

    fn unattached(&self) -> Vec<NodeRef<GridMap>> {
        let is_new = |&grid: &NodeRef<GridMap>| {
            grid != self.host.node && grid.get().is_some_and(|grid| grid.get_parent().is_none())
        };
        self.grids
            .borrow()
            .iter()
            .map(|&(_, grid)| grid)
            .filter(is_new)
            .collect()
    }

    /// Returns what that costs, in pieces.
    pub(crate) fn erase_block(&self, block: Cell) -> usize {
        let mut erased = LEAST_BLOCK_COST;
        self.write(block, |pen| erased += pen.erase(|_| true));
        erased
    }

    pub(crate) fn last_block(&self) -> Option<Cell> {
        self.by_block.borrow().keys().next_back().copied()
    }

    pub(crate) fn blocks_written(&self) -> usize {
        self.by_block.borrow().len()
    }

    pub(crate) fn pieces_written(&self) -> usize {
        self.by_block.borrow().values().map(Vec::len).sum()
    }

    /// Removes all pieces, and puts back the host's own items.
    pub(crate) fn wipe(&self) {
        self.by_block.take();
        let internal = self
            .grids
            .take()
            .into_iter()
            .filter(|&(_, grid)| grid != self.host.node);
        for grid in internal.filter_map(|(_, grid)| grid.get()) {
            discard(grid);
        }
        if self.has_claimed.take()
            && let Some(mut grid) = self.host.node.get()
        {
            host::give_back(&mut grid);
        }
    }

    fn new_grid(&self, lattice: Lattice) -> Option<Gd<GridMap>> {
        let host = self.host.node.get()?;
        let models = &self.themes.models;
        let source = &models.sources[lattice.source];
        let mut grid = GridMap::new_alloc();
        let id = grid.instance_id();
        grid.set_name("Pieces");
        grid.set_meta(EXTRA, &true.to_variant());
        grid.set_meta(MADE_AS, &id.to_variant());
        for property in INHERITED {
            grid.set(property, &host.get(property));
        }
        if !source.collides {
            grid.set_collision_layer(0);
            grid.set_collision_mask(0);
        }
        grid.set_mesh_library(&source.library);
        grid.set_cell_size(models.cell_size);
        grid.set_cell_scale(source.scale);
        grid.set_center_y(host.get_center_y());
        let along = |corner: i32, offset: i32| corner as real + offset as real / CELL as real;
        let corner = self.host.corner;
        let shift = Vector3::new(
            along(corner.x, lattice.offset.x),
            0.0,
            along(corner.y, lattice.offset.y),
        );
        grid.set_position(shift * models.cell_size + Vector3::UP * models.in_units(lattice.lift));
        Some(grid)
    }
}

impl GridPen<'_> {
    /// `pieces` must be all those of the cell.
    pub(crate) fn put(&mut self, cell: Cell, pieces: &[Piece]) {
        self.taken.clear();
        for piece in pieces {
            let item = self.writer.themes.models.items[piece.model];
            let turns = usize::from(piece.turns);
            let mut lattice = Lattice {
                source: item.sources[turns % 2],
                offset: piece.offset,
                lift: piece.lift,
                rank: 0,
            };
            while self.taken.contains(&(lattice, piece.level)) {
                lattice.rank += 1;
            }
            if pieces.len() > 1 {
                self.taken.push((lattice, piece.level));
            }
            let index = self.index_of(lattice);
            let place = Vector3i::new(cell.x, piece.level, cell.y);
            if let (_, Some(grid)) = &mut self.grids[index] {
                grid.set_cell_item_ex(place, item.id)
                    .orientation(item.orientations[turns])
                    .done();
                self.written.push((index, place));
            }
        }
    }

    /// Erases the block's pieces on the cells that pass the test, and returns how many those were.
    pub(crate) fn erase(&mut self, is_erased: impl Fn(Cell) -> bool) -> usize {
        let mut erased = 0;
        for (index, place) in self
            .written
            .extract_if(.., |(_, place)| is_erased(Cell::new(place.x, place.z)))
        {
            if let (_, Some(grid)) = &mut self.grids[index] {
                grid.set_cell_item(place, GridMap::INVALID_CELL_ITEM);
            }
            erased += 1;
        }
        erased
    }

    fn index_of(&mut self, lattice: Lattice) -> usize {
        self.grids
            .iter()
            .position(|&(known, _)| known == lattice)
            .unwrap_or_else(|| {
                let grid = self.writer.new_grid(lattice);
                self.writer
                    .grids
                    .borrow_mut()
                    .push((lattice, grid.as_ref().map(NodeRef::to).unwrap_or_default()));
                self.grids.push((lattice, grid));
                self.grids.len() - 1
            })
    }
}

fn attach(host: NodeRef<GridMap>, grids: Vec<NodeRef<GridMap>>) {
    for grid in grids {
        if let (Some(grid), Some(mut host)) = (grid.get(), host.get())
            && grid.get_parent().is_none()
        {
            vacate_name(&host, &grid);
            host.add_child_ex(&grid)
                .force_readable_name(true)
                .internal(InternalMode::FRONT)
                .done();
        }
    }
}

/// Its bodies go at once, since they must be gone by the time that the next map is announced.
fn discard(mut grid: Gd<GridMap>) {
    grid.clear();
    if grid.get_parent().is_some() {
        grid.queue_free();
    } else {
        grid.free();
    }
}

impl Drop for GridWriter {
    /// A map that lasts keeps its pieces, but a chunk or a preview does not.
    fn drop(&mut self) {
        let is_kept = self.host.is_filled;
        for (_, node) in self.grids.take() {
            if node != self.host.node
                && let Some(grid) = node.get()
                && (!is_kept || grid.get_parent().is_none())
            {
                discard(grid);
            }
        }
    }
}
