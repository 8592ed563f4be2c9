use crate::graph::Graph;
use crate::grid::{Cell, Rect, Runs, Side};
use crate::recipe::{Marker, Orientation};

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
    pub is_chamber: bool,
    pub prefab: Option<PlacedPrefab>,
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
            prefab: None,
            entrance_count: 0,
            steps_from_start: -1,
            on_main_path: false,
        }
    }

    pub fn is_dead_end(&self) -> bool {
        self.entrance_count == 1
    }
}

/// How a prefab lies in the map.
#[derive(Clone, Debug)]
pub struct PlacedPrefab {
    /// An index into the recipe's prefabs.
    pub index: usize,
    pub orientation: Orientation,
    pub(crate) offset: Cell,
    pub markers: Vec<Marker>,
    /// Its walls as drawn, with every entrance closed.
    pub(crate) walls: Vec<Cell>,
}

impl PlacedPrefab {
    /// The map cell of a cell of the prefab's text.
    pub fn locate(&self, cell: Cell) -> Cell {
        self.orientation.apply(cell) + self.offset
    }
}

/// The rooms of a map and how they join. A room's id is its index in `list`.
///
/// Inside, a *place* is a room or a connected net of corridors. Places are numbered rooms first.
#[derive(Clone, Debug)]
pub struct Rooms {
    pub list: Vec<Room>,
    /// The shortest route of rooms from the start to the exit.
    pub main_path: Vec<usize>,
    pub(crate) places: Runs,
    /// Joins places that touch. Rooms on one net are not joined pairwise, which could take quadratic space.
    graph: Graph,
}

impl Rooms {
    pub(crate) fn new(list: Vec<Room>, places: Runs, corridor_count: usize) -> Self {
        let count = list.len() + corridor_count;
        let borders = places.borders(count);
        let graph = Graph::new(count, borders.iter().map(|border| (border.a as usize, border.b as usize)));
        Self { list, main_path: Vec::new(), places, graph }
    }

    pub fn id_at(&self, cell: Cell) -> Option<usize> {
        self.places.label_at(cell).map(|place| place as usize).filter(|&place| place < self.list.len())
    }

    /// The room's floor, in reading order.
    pub fn cells(&self, id: usize) -> impl Iterator<Item = Cell> {
        self.places.cells_of(id as u32, self.list[id].rect)
    }

    /// The rooms that can be reached without passing through a third, in ascending order.
    pub fn neighbors(&self, id: usize) -> Vec<usize> {
        let (mut rooms, corridors): (Vec<usize>, Vec<usize>) =
            self.touching(id).partition(|&p| p < self.list.len());
        rooms.extend(
            corridors.into_iter().flat_map(|corridor| self.touching(corridor)).filter(|&room| room != id),
        );
        rooms.sort_unstable();
        rooms.dedup();
        rooms
    }

    /// The ways out of a room, each with the side it leads through, in reading order.
    ///
    /// For a built room they are the doorway cells in its wall, and for a chamber its own outermost cells.
    pub fn entrances(&self, id: usize) -> Vec<(Cell, Side)> {
        let leads_out = |&(cell, side): &(Cell, Side)| {
            self.places.label_at(cell + side.step()).is_some_and(|place| place as usize != id)
        };
        let ways_out = self.cells(id).flat_map(|cell| Side::ALL.map(|side| (cell, side))).filter(leads_out);
        let reach = i32::from(!self.list[id].is_chamber);
        let mut entrances: Vec<_> = ways_out.map(|(cell, side)| (cell + side.step() * reach, side)).collect();
        entrances.sort_unstable();
        entrances
    }

    /// How many independent loops lead through rooms.
    pub fn loop_count(&self) -> usize {
        (self.graph.edge_count() + 1).saturating_sub(self.graph.node_count())
    }

    /// How many links join the rooms: a net of corridors with n rooms on it counts as n - 1.
    pub fn link_count(&self) -> usize {
        self.graph.edge_count().saturating_sub(self.place_count() - self.list.len())
    }

    pub(crate) fn place_count(&self) -> usize {
        self.graph.node_count()
    }

    /// In no fixed order, so nothing that shapes a map may depend on it.
    pub(crate) fn touching(&self, place: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbors(place)
    }

    /// Whether the cell lies on either side of the step from one place into another.
    pub(crate) fn is_threshold(&self, cell: Cell) -> bool {
        let place = self.places.label_at(cell);
        let differs = |other: Cell| self.places.label_at(other).is_some_and(|other| Some(other) != place);
        place.is_some() && cell.neighbors().into_iter().any(differs)
    }
}
