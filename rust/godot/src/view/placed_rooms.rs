//! A view's instances of painted prefabs, turned and mirrored to lie where the map has them.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellState, PlacedPrefab, RoomId};
use mapgen_core::tiles::TileGrid;

use super::tile_writer::put_tile;
use super::{Geometry, MapAssets};
use crate::engine::{NodeRef, to_cell, to_vector, transform_within};
use crate::resources::{PaintedCell, PaintedRoom, RoomPart, TileSetReader, layers_in};
use mapgen_core::tiles::schedule::BLOCK;

pub(super) struct PlacedRoom {
    painted: Rc<PaintedRoom>,
    placement: PlacedPrefab,
    /// Whether the theme paints with one of its TileSets.
    has_the_themes_look: bool,
    pub id: RoomId,
    /// With its walls.
    pub area: Rect,
    pub instance: StdCell<NodeRef<Node>>,
}

/// A room shows its own tiles on a cell while that is of the kind that was painted. Otherwise the theme
/// takes over: at the entrances, along the corridors that come in through them, and where the player has dug.
pub(super) struct PlacedRooms {
    assets: Rc<MapAssets>,
    pub list: Vec<PlacedRoom>,
    /// The rooms that have a part in each square of the map.
    by_block: BTreeMap<Cell, Vec<usize>>,
    /// The squares of cells that the instances have yet to get their tiles for, each with its room.
    unpainted: RefCell<Vec<(usize, Rect)>>,
}

impl PlacedRooms {
    pub(super) fn of(map: &Map, assets: &Rc<MapAssets>) -> Self {
        let mut rooms = Self {
            assets: assets.clone(),
            list: Vec::new(),
            by_block: BTreeMap::new(),
            unpainted: RefCell::default(),
        };
        for (id, placement) in map
            .rooms()
            .iter()
            .filter_map(|(id, room)| Some((id, room.prefab.as_ref()?)))
        {
            let Some(painted) = assets.rooms[placement.index].clone() else {
                continue;
            };
            let corners = [Cell::default(), painted.size - Cell::splat(1)]
                .map(|place| placement.locate(place));
            let area = Rect::around(corners).unwrap_or_default();
            area.blocks(BLOCK).cells().for_each(|block| {
                rooms
                    .by_block
                    .entry(block)
                    .or_default()
                    .push(rooms.list.len())
            });
            rooms.list.push(PlacedRoom {
                id,
                area,
                has_the_themes_look: assets
                    .themes
                    .specs
                    .iter()
                    .any(|spec| painted.tile_sets.contains(&spec.tile_set)),
                painted,
                placement: placement.clone(),
                instance: StdCell::default(),
            });
        }
        rooms
    }

    pub(super) fn covers(&self, map: &Map, cell: Cell) -> bool {
        let Some((room, place)) = self.painted_at(cell) else {
            return false;
        };
        let painted = &room.painted.cells[&place];
        is_as_painted(map, cell, painted) && !self.gives_way_to_a_corridor(map, cell, room, painted)
    }

    /// Whether the room shows a wall here that a body could get into.
    pub(super) fn shows_leaky_wall(&self, map: &Map, cell: Cell) -> bool {
        let is_leaky = |(room, place): (&PlacedRoom, Cell)| !room.painted.cells[&place].is_solid;
        self.painted_at(cell).is_some_and(is_leaky)
            && map.state(cell) == CellState::Wall
            && self.covers(map, cell)
    }

    /// A corridor needs its own walls where it passes through the room's. In the same look they make the corners too.
    fn gives_way_to_a_corridor(
        &self,
        map: &Map,
        cell: Cell,
        room: &PlacedRoom,
        painted: &PaintedCell,
    ) -> bool {
        let may_give_way = match painted.part {
            RoomPart::Floor | RoomPart::DoorFrame => false,
            RoomPart::InnerWall => room.has_the_themes_look,
            RoomPart::OuterWall => true,
        };
        let is_corridor = |other: Cell| {
            let is_own_floor = || {
                room.painted
                    .cells
                    .get(&room.placement.place_of(other))
                    .is_some_and(|own| own.part == RoomPart::Floor)
            };
            map.state(other).is_tiled_as_floor() && !is_own_floor()
        };
        may_give_way && self.assets.themes.tiler.is_in_wall_of(cell, is_corridor)
    }

    /// Shows or hides a room's own tiles, now that the cell has changed.
    pub(super) fn follow(&self, map: &Map, cell: Cell) {
        if let Some((room, place)) = self.painted_at(cell)
            && let Some(root) = room.instance.get().get()
        {
            room.paint(&mut layers_in(&root), place, self.covers(map, cell));
        }
    }

    /// An instance of the room, to be added to the layer of `floor`. It has no tiles until [`PlacedRooms::paint_some`].
    pub(super) fn instantiate(&self, index: usize, floor: &Geometry) -> Option<Gd<Node>> {
        let room = &self.list[index];
        let root = room.painted.instantiate()?;
        let mut layers = layers_in(&root);
        // The room's `_init` may have freed the floor layer.
        if let Some(first) = layers
            .first()
            .cloned()
            .filter(|_| floor.layer.is_instance_valid())
        {
            room.painted.align_layers(&layers);
            room.move_contents(&root, &root, &first);
            room.align(&root, &first, floor);
        }
        layers.iter_mut().for_each(|layer| layer.clear());
        room.instance.set(NodeRef::to(&root));
        let squares = room
            .area
            .blocks(BLOCK)
            .cells()
            .map(|block| Rect::square(block * BLOCK, BLOCK));
        self.unpainted
            .borrow_mut()
            .extend(squares.map(|square| (index, square.intersection(room.area))));
        Some(root)
    }

    pub(super) fn squares_to_paint(&self) -> usize {
        self.unpainted.borrow().len()
    }

    /// Paints about `allowance` cells of the newest instances. Returns how many, and the layers that need an update.
    pub(super) fn paint_some(
        &self,
        map: &Map,
        allowance: usize,
    ) -> (usize, Vec<NodeRef<TileMapLayer>>) {
        let mut painted = 0;
        let mut stale = Vec::new();
        while painted < allowance
            && let Some((index, square)) = self.unpainted.borrow_mut().pop()
        {
            let room = &self.list[index];
            let mut layers = room
                .instance
                .get()
                .get()
                .map(|root| layers_in(&root))
                .unwrap_or_default();
            for cell in square.cells().filter(|&cell| self.covers(map, cell)) {
                let own = Some(room.placement.place_of(cell))
                    .filter(|place| room.painted.cells.contains_key(place));
                own.inspect(|&place| room.paint(&mut layers, place, true));
            }
            painted += square.area() as usize;
            stale.extend(
                layers
                    .iter()
                    .map(NodeRef::to)
                    .filter(|layer| !stale.contains(layer))
                    .collect::<Vec<_>>(),
            );
        }
        (painted, stale)
    }

    pub(super) fn halt(&self) {
        self.unpainted.take();
    }

    /// The room that has tiles for the cell, and the cell's place in its text. Of two with one wall, it is the later.
    #[inline]
    fn painted_at(&self, cell: Cell) -> Option<(&PlacedRoom, Cell)> {
        if self.list.is_empty() {
            return None;
        }
        let rooms = self
            .by_block
            .get(&cell.divided(Cell::splat(BLOCK)))?
            .iter()
            .rev()
            .map(|&index| &self.list[index]);
        rooms
            .map(|room| (room, room.placement.place_of(cell)))
            .find(|(room, place)| room.painted.cells.contains_key(place))
    }
}

impl PlacedRoom {
    pub(super) fn is_large(&self) -> bool {
        self.painted.is_large()
    }

    pub(super) fn scene(&self) -> &Gd<PackedScene> {
        &self.painted.scene
    }

    /// The floor layer's coordinates of the instance's own (0, 0).
    fn anchor(&self) -> Cell {
        let tile_grid = self.painted.tile_grid;
        let coords =
            tile_grid.to_layer(self.placement.locate(Cell::default() - self.painted.corner));
        // Where rows or columns are staggered, only a shift by whole pairs keeps a shape.
        if tile_grid == TileGrid::Square {
            coords
        } else {
            Cell::new(coords.x & !1, coords.y & !1)
        }
    }

    fn coords_of(&self, place: Cell) -> Cell {
        self.painted
            .tile_grid
            .to_layer(self.placement.locate(place))
            - self.anchor()
    }

    fn paint(&self, layers: &mut [Gd<TileMapLayer>], place: Cell, is_shown: bool) {
        for &(layer, tile) in &self.painted.cells[&place].tiles {
            let Some(layer) = layers.get_mut(layer) else {
                continue;
            };
            let tiles = TileSetReader(layer.get_tile_set().unwrap_or_default());
            let mut orientation = self.placement.orientation;
            if orientation.quarter_turns % 2 == 1 && !tiles.can_turn(tile) {
                orientation.quarter_turns = 0;
            }
            if !is_shown {
                layer.erase_cell(to_vector(self.coords_of(place)));
            } else if tiles.atlas(tile.source.into()).is_none() {
                // A scene stays upright, like every other thing in the room.
                put_tile(layer, self.coords_of(place), tile);
            } else {
                put_tile(
                    layer,
                    self.coords_of(place),
                    tiles.drawn_rightly(self.painted.tile_grid.orient(tile, orientation)),
                );
            }
        }
    }

    /// Lays the instance's grid on the floor layer's.
    fn align(&self, root: &Gd<Node>, first: &Gd<TileMapLayer>, floor: &Geometry) {
        let size_of =
            |layer: &Gd<TileMapLayer>| layer.get_tile_set().unwrap_or_default().get_tile_size();
        let scale = floor.tile_set.get_tile_size().to_vector2() / size_of(first).to_vector2();
        let origin = floor.cell_to_local(floor.tile_grid.to_cell(self.anchor()))
            - floor.cell_to_local(Cell::default());
        let grid = Transform2D::from_angle_scale_skew_origin(0.0, scale, 0.0, origin);
        // A root with no transform cannot carry its children along.
        let movers = if root.is_class("Node2D") {
            array![root]
        } else {
            root.get_children()
        };
        let shift = grid * transform_within(&first.clone().upcast(), Some(root)).affine_inverse();
        for mut node in movers
            .iter_shared()
            .filter_map(|node| node.try_cast::<Node2D>().ok())
        {
            let is_root = node.clone().upcast() == *root;
            let own = node.get_transform();
            node.set_transform(if is_root {
                shift
            } else {
                floor.transform() * shift * own
            });
        }
    }

    /// Moves each thing in the room to its cell's new place, and keeps it upright.
    fn move_contents(&self, group: &Gd<Node>, root: &Gd<Node>, first: &Gd<TileMapLayer>) {
        let to_grid = transform_within(&first.clone().upcast(), Some(root)).affine_inverse()
            * transform_within(group, Some(root));
        for child in group.get_children().iter_shared() {
            let is_folder = ["Node", "Node2D"].contains(&child.get_class().to_string().as_str())
                && child.get_child_count() > 0
                && child.get_script().is_none()
                && child.get_scene_file_path().is_empty();
            if is_folder || child.is_class("TileMapLayer") || child.is_class("TileMap") {
                self.move_contents(&child, root, first);
            } else if child.is_class("Node2D") || child.is_class("Control") {
                let position = to_grid * child.get("position").try_to().unwrap_or(Vector2::ZERO);
                let moved = to_grid.affine_inverse() * self.moved(position, first);
                child.clone().set("position", &moved.to_variant());
            }
        }
    }

    fn moved(&self, position: Vector2, reference: &Gd<TileMapLayer>) -> Vector2 {
        let coords = reference.local_to_map(position);
        let orientation = self.placement.orientation;
        let mut within = position - reference.map_to_local(coords);
        if self.painted.tile_grid == TileGrid::Square {
            let axis = |x, y| to_vector(orientation.apply(Cell::new(x, y))).to_vector2();
            within = axis(1, 0) * within.x + axis(0, 1) * within.y;
        }
        let place = self.painted.tile_grid.to_cell(to_cell(coords)) - self.painted.corner;
        reference.map_to_local(to_vector(self.coords_of(place))) + within
    }
}

fn is_as_painted(map: &Map, cell: Cell, painted: &PaintedCell) -> bool {
    map.state(cell) == painted.state
        && map.feature(cell).map_or("", |feature| &feature.name) == painted.feature
}
