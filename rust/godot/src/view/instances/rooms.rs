//! The instances of a map's painted prefabs, and the tiles that each has of its own.

use std::cell::{Cell as StdCell, RefCell};
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;
use mapgen_core::tiles::schedule::BLOCK;

use crate::engine::NodeRef;
use crate::resources::layers_in;
use crate::view::Geometry;
use crate::view::placed_rooms::PlacedRooms;

pub(super) struct RoomInstances {
    pub placed: Rc<PlacedRooms>,
    /// One for each placed room.
    roots: Vec<StdCell<NodeRef<Node>>>,
    /// The squares of cells that the instances have yet to get their tiles for, each with its room.
    unpainted: RefCell<Vec<(usize, Rect)>>,
    /// The layers that have got tiles since [`RoomInstances::update`].
    stale: RefCell<Vec<NodeRef<TileMapLayer>>>,
}

impl RoomInstances {
    pub(super) fn new(placed: Rc<PlacedRooms>) -> Self {
        Self {
            roots: vec![StdCell::default(); placed.list.len()],
            placed,
            unpainted: RefCell::default(),
            stale: RefCell::default(),
        }
    }

    pub(super) fn root_of(&self, id: RoomId) -> Option<Gd<Node>> {
        let index = self.placed.list.iter().position(|room| room.id == id)?;
        self.root(index)
    }

    /// The instance has no tiles until [`RoomInstances::paint_some`].
    pub(super) fn instantiate(&self, index: usize, floor: &Geometry) -> Option<Gd<Node>> {
        let room = &self.placed.list[index];
        let root = room.instantiate(floor)?;
        self.roots[index].set(NodeRef::to(&root));
        for block in room.area.blocks(BLOCK).cells() {
            let square = Rect::square(block * BLOCK, BLOCK).intersection(room.area);
            self.unpainted.borrow_mut().push((index, square));
        }
        Some(root)
    }

    pub(super) fn squares_to_paint(&self) -> usize {
        self.unpainted.borrow().len()
    }

    /// Paints about `allowance` cells of the newest instances, and returns how many that was.
    pub(super) fn paint_some(&self, map: &Map, allowance: usize) -> usize {
        let mut painted = 0;
        while painted < allowance
            && let Some((index, square)) = self.unpainted.borrow_mut().pop()
        {
            let room = &self.placed.list[index];
            let mut layers = self.layers_of(index);
            for cell in square.cells().filter(|&cell| self.placed.covers(map, cell)) {
                let place = room.placement.place_of(cell);
                if room.painted.cells.contains_key(&place) {
                    room.paint(&mut layers, place, true);
                }
            }
            painted += square.area() as usize;
            let mut stale = self.stale.borrow_mut();
            for layer in layers.iter().map(NodeRef::to) {
                if !stale.contains(&layer) {
                    stale.push(layer);
                }
            }
        }
        painted
    }

    /// Makes the new tiles visible and solid now. Scene tiles run the game's code in here.
    pub(super) fn update(&self) {
        for mut layer in self.stale.take().into_iter().filter_map(NodeRef::get) {
            layer.update_internals();
        }
    }

    /// Shows or hides a room's own tiles, now that the cell or its neighbour has changed.
    pub(super) fn repaint(&self, map: &Map, cell: Cell) {
        if let Some((index, place)) = self.placed.painted_at(cell) {
            let is_shown = self.placed.covers(map, cell);
            self.placed.list[index].paint(&mut self.layers_of(index), place, is_shown);
        }
    }

    pub(super) fn halt(&self) {
        self.unpainted.take();
    }

    /// Empty while the room has no instance.
    fn layers_of(&self, index: usize) -> Vec<Gd<TileMapLayer>> {
        match self.root(index) {
            Some(root) => layers_in(&root),
            None => Vec::new(),
        }
    }

    /// `None` while the room has no instance.
    fn root(&self, index: usize) -> Option<Gd<Node>> {
        let root: NodeRef<Node> = self.roots[index].get();
        root.get()
    }
}
