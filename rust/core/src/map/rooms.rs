//! The rooms of a map and how they join. The survey makes them, and locks, spawns and scripts read
//! them.

use std::collections::VecDeque;
use std::ops::Index;

use crate::foundation::Graph;
use crate::grid::{Border, Cell, Rect, Runs, Side};
use crate::recipe::{FeatureId, Marker, Orientation, Placement, Ways};

/// A room's index in [`Rooms::list`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct RoomId(pub u32);

impl RoomId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A built room or a chamber, as generated. Changes in play leave it as it is.
#[derive(Clone, Debug)]
pub struct Room {
    /// The bounds of its floor.
    pub rect: Rect,
    /// Always one of its floor cells.
    pub center: Cell,
    pub area: u32,
    /// An index into the recipe's zones, or 0 if there are none.
    pub zone: usize,
    /// Whether it has no walls of its own, like a part of a cave or a clearing.
    pub is_chamber: bool,
    /// Whether it lies open in the outdoors. Its rim then stands for a wall, and roads for doors.
    pub is_clearing: bool,
    pub prefab: Option<PlacedPrefab>,
    pub label: Option<Box<RoomLabel>>,
    /// An index into the recipe's room kinds.
    pub kind: Option<usize>,
    pub entrance_count: usize,
    /// -1 in a chunk, which has no start.
    pub steps_from_start: i32,
    pub on_main_path: bool,
}

impl Room {
    pub(crate) fn new(center: Cell, zone: usize) -> Self {
        Self {
            rect: Rect::of_cell(center),
            center,
            area: 0,
            zone,
            is_chamber: false,
            is_clearing: false,
            prefab: None,
            label: None,
            kind: None,
            entrance_count: 0,
            steps_from_start: -1,
            on_main_path: false,
        }
    }

    pub fn is_dead_end(&self) -> bool {
        self.entrance_count == 1
    }

    /// The markers of its prefab. Other rooms have none.
    pub(crate) fn markers(&self) -> &[Marker] {
        match &self.prefab {
            Some(placed) => &placed.markers,
            None => &[],
        }
    }
}

/// The name and role that a flow or a sketch gives a room.
#[derive(Clone, Debug)]
pub struct RoomLabel {
    pub name: String,
    pub role: String,
}

/// How a prefab lies in the map.
#[derive(Clone, Debug)]
pub struct PlacedPrefab {
    /// An index into the recipe's prefabs.
    pub index: usize,
    pub(crate) placement: Placement,
    pub orientation: Orientation,
    pub(crate) offset: Cell,
    pub markers: Vec<Marker>,
    pub(crate) ways: Ways,
    /// Its walls as drawn, with every entrance closed.
    pub(crate) walls: Vec<Cell>,
    pub(crate) features: Vec<(Cell, FeatureId)>,
    /// In a side view, the cells on which the player can get to stand.
    pub(crate) ground: Vec<Cell>,
}

impl PlacedPrefab {
    /// The map cell of a cell of the prefab's text.
    pub fn locate(&self, cell: Cell) -> Cell {
        self.orientation.apply(cell) + self.offset
    }

    /// The reverse of [`PlacedPrefab::locate`].
    pub fn place_of(&self, cell: Cell) -> Cell {
        let from_origin = cell - self.offset;
        let x_axis = self.orientation.apply(Cell::new(1, 0));
        let y_axis = self.orientation.apply(Cell::new(0, 1));
        Cell::new(
            x_axis.dot(from_origin) as i32,
            y_axis.dot(from_origin) as i32,
        )
    }
}

/// A *place* is a room or a connected network of corridors. Places are numbered rooms first.
#[derive(Clone, Debug)]
pub struct Rooms {
    pub list: Vec<Room>,
    /// The shortest route of rooms from the start to the exit.
    pub main_path: Vec<RoomId>,
    pub(crate) places: Runs,
    /// Joins places that touch, in no fixed order. Corridors are nodes too, as an edge for each two
    /// rooms on one network could take quadratic space.
    pub(crate) graph: Graph,
}

impl Index<RoomId> for Rooms {
    type Output = Room;

    fn index(&self, id: RoomId) -> &Room {
        &self.list[id.index()]
    }
}

impl Rooms {
    pub(crate) fn new(
        list: Vec<Room>,
        places: Runs,
        corridor_count: usize,
        borders: &[Border],
    ) -> Self {
        let edges = borders
            .iter()
            .map(|border| (border.a as usize, border.b as usize));
        let graph = Graph::new(list.len() + corridor_count, edges);
        Self {
            list,
            main_path: Vec::new(),
            places,
            graph,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = RoomId> + use<> {
        (0..self.list.len() as u32).map(RoomId)
    }

    pub fn iter(&self) -> impl Iterator<Item = (RoomId, &Room)> {
        self.ids().zip(&self.list)
    }

    pub fn id_at(&self, cell: Cell) -> Option<RoomId> {
        self.room_of(self.places.label_at(cell)? as usize)
    }

    /// The room's floor, in reading order.
    pub fn cells(&self, id: RoomId) -> impl Iterator<Item = Cell> {
        self.runs(id).flat_map(Rect::cells)
    }

    /// The room's floor, as unbroken stretches of its rows.
    pub(crate) fn runs(&self, id: RoomId) -> impl Iterator<Item = Rect> {
        self.places.labelled(id.0, self[id].rect)
    }

    /// The rooms that can be reached without passing through a third, in ascending order.
    pub fn neighbors(&self, id: RoomId) -> Vec<RoomId> {
        let mut rooms = Vec::new();
        for place in self.graph.neighbors(id.index()) {
            if let Some(room) = self.room_of(place) {
                rooms.push(room);
            } else {
                let on_corridor = self.graph.neighbors(place);
                rooms.extend(on_corridor.filter_map(|other| self.room_of(other)));
            }
        }
        rooms.retain(|&room| room != id);
        rooms.sort_unstable();
        rooms.dedup();
        rooms
    }

    /// The ways out of a room, each with the side it leads through, in reading order.
    ///
    /// For a built room they are the doorway cells in its wall, and for a chamber its own outermost
    /// cells.
    pub fn entrances(&self, id: RoomId) -> Vec<(Cell, Side)> {
        let is_chamber = self[id].is_chamber;
        let mut entrances = Vec::new();
        for cell in self.cells(id) {
            for side in Side::ALL {
                let next = cell + side.step();
                if self
                    .places
                    .label_at(next)
                    .is_some_and(|place| place != id.0)
                {
                    let entrance = if is_chamber { cell } else { next };
                    entrances.push((entrance, side));
                }
            }
        }
        entrances.sort_unstable();
        entrances
    }

    /// `None` for a network of corridors.
    pub(crate) fn room_of(&self, place: usize) -> Option<RoomId> {
        (place < self.list.len()).then_some(RoomId(place as u32))
    }

    /// For each room, how many times one must pass into another room to get there from `origin`.
    pub(crate) fn steps_from(&self, origin: RoomId) -> Vec<i32> {
        let mut steps = vec![-1; self.graph.node_count()];
        steps[origin.index()] = 0;
        let mut queue = VecDeque::from([origin.index()]);
        while let Some(place) = queue.pop_front() {
            for next in self.graph.neighbors(place) {
                if steps[next] >= 0 {
                    continue;
                }
                // A corridor costs no step, so it goes to the front.
                if next < self.list.len() {
                    steps[next] = steps[place] + 1;
                    queue.push_back(next);
                } else {
                    steps[next] = steps[place];
                    queue.push_front(next);
                }
            }
        }
        steps.truncate(self.list.len());
        steps
    }

    /// Whether the cell lies on either side of the step from one place into another.
    pub(crate) fn is_threshold(&self, cell: Cell) -> bool {
        let Some(place) = self.places.label_at(cell) else {
            return false;
        };
        cell.neighbors()
            .into_iter()
            .filter_map(|other| self.places.label_at(other))
            .any(|other_place| other_place != place)
    }
}
