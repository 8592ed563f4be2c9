//! The instances of a map's painted prefabs, and the tiles that each has of its own.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;
use mapgen_core::tiles::TileGrid;
use mapgen_core::tiles::schedule::BLOCK;

use super::room_scenes::{RoomEntry, RoomScenes};
use crate::engine::NodeRef;
use crate::resources::layers_in;
use crate::view::placed_rooms::{PlacedRoom, PlacedRooms};
use crate::view::{LayerSpec, ResolvedThemes, Subject, TileGeometry};

pub(in crate::view) struct RoomInstances {
    subject: Subject,
    placed: Rc<PlacedRooms>,
    tile_grid: TileGrid,
    /// The layer that rooms go on.
    floor: LayerSpec,
    /// They go on this one instead, if only it is y-sorted.
    walls: LayerSpec,
    /// One for each placed room.
    roots: Vec<StdCell<NodeRef<Node>>>,
    /// The squares of cells that the instances have yet to get their tiles for, each with its room.
    unpainted: RefCell<Vec<(usize, Rect)>>,
    /// The layers that have got tiles since the last update.
    stale: RefCell<Vec<NodeRef<TileMapLayer>>>,
}

impl RoomInstances {
    pub(in crate::view) fn new(
        subject: Subject,
        placed: Rc<PlacedRooms>,
        themes: &ResolvedThemes,
        specs: &[LayerSpec],
    ) -> Self {
        let wall_spec = &specs[themes.wall_layer];
        let first_on_walls_host = specs.iter().find(|spec| spec.host == wall_spec.host);
        Self {
            subject,
            tile_grid: themes.tiler.tile_grid,
            floor: specs[0].clone(),
            walls: first_on_walls_host.unwrap_or(wall_spec).clone(),
            roots: vec![StdCell::default(); placed.list.len()],
            placed,
            unpainted: RefCell::default(),
            stale: RefCell::default(),
        }
    }

    /// The instance has no tiles yet.
    fn instantiate(&self, index: usize, floor: &TileGeometry) -> Option<Gd<Node>> {
        let room = &self.placed.list[index];
        let root = room.instantiate(floor)?;
        self.roots[index].set(NodeRef::to(&root));
        for block in room.area.blocks(BLOCK).cells() {
            let square = Rect::square(block * BLOCK, BLOCK).intersection(room.area);
            self.unpainted.borrow_mut().push((index, square));
        }
        Some(root)
    }

    fn paint_squares(&self, map: &Map, allowance: usize) -> usize {
        let mut painted = 0;
        while painted < allowance
            && let Some((index, square)) = self.unpainted.borrow_mut().pop()
        {
            let room = &self.placed.list[index];
            let mut layers = self.layers_of(index);
            for cell in square.cells().filter(|&cell| self.placed.covers(map, cell)) {
                let place = room.placement.place_of(cell);
                if room.painted.cells.has(place) {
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

impl RoomScenes for RoomInstances {
    fn entries(&self) -> Vec<RoomEntry> {
        let entry_of = |room: &PlacedRoom| RoomEntry {
            id: room.id,
            scene: room.painted.scene.clone(),
            area: room.area,
        };
        self.placed.list.iter().map(entry_of).collect()
    }

    fn make(&self, index: usize, in_slices: bool) -> Option<(Gd<Node>, NodeRef<Node>)> {
        let floor = TileGeometry::of(&self.floor, self.tile_grid)?;
        // Where only the walls are y-sorted, a room's own walls must sort with them.
        let grid = match TileGeometry::of(&self.walls, self.tile_grid) {
            Some(walls) if walls.layer.is_y_sort_enabled() && !floor.layer.is_y_sort_enabled() => {
                walls
            }
            _ => floor,
        };
        let parent = NodeRef::to(&grid.layer.clone().upcast());
        let root = self.instantiate(index, &grid)?;
        let is_painted_later = in_slices && self.placed.list[index].painted.is_large();
        if !is_painted_later {
            self.paint_some(usize::MAX);
        }
        Some((root, parent))
    }

    fn paint_some(&self, allowance: usize) -> usize {
        self.subject
            .with_map(|map| self.paint_squares(map, allowance))
    }

    fn repaint(&self, stale: &BTreeSet<Cell>) {
        self.subject.with_map(|map| {
            for &cell in stale {
                if let Some((index, place)) = self.placed.painted_at(cell) {
                    let is_shown = self.placed.covers(map, cell);
                    self.placed.list[index].paint(&mut self.layers_of(index), place, is_shown);
                }
            }
        });
    }

    fn root_of(&self, id: RoomId) -> Option<Gd<Node>> {
        let index = self.placed.list.iter().position(|room| room.id == id)?;
        self.root(index)
    }

    fn squares_to_paint(&self) -> usize {
        self.unpainted.borrow().len()
    }

    fn update(&self) {
        for mut layer in self.stale.take().into_iter().filter_map(NodeRef::get) {
            layer.update_internals();
        }
    }

    fn halt(&self) {
        self.unpainted.take();
    }
}
