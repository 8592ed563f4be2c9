//! Which cells suit a rule, whatever has been spawned so far. Those are its *candidates*.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::ground::SpawnGround;
use super::locked_doorways;
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::{CellKind, CellState, Ends, Map, Room, RoomId};
use crate::recipe::{CellFilter, Placement};
use crate::search::{is_sole_passage, walking};

/// The x, y and room of each candidate. They take only eight bytes each, as there can be millions.
pub(super) type CandidateList = Vec<(u16, u16, RoomId)>;

pub(crate) struct CandidateFinder<'a> {
    ground: &'a SpawnGround<'a>,
    /// Room centres, markers, keys, the start and the exit. Scattered spawns leave these to the
    /// rules that name them.
    special: BitGrid,
    /// For each room, the floor outside all rooms that is nearest to it: corridors, and features
    /// that cannot be walked on.
    outskirts: OnceCell<Vec<Vec<Cell>>>,
    /// For each room, the middles of its locked doorways.
    locked_doorways: OnceCell<Vec<Vec<Cell>>>,
    /// The last result of [`Self::in_all_rooms`], as the next rule often has the same filter.
    last_list: Option<(CellFilter<'a>, Rc<CandidateList>)>,
}

impl<'a> CandidateFinder<'a> {
    pub(super) fn new(ground: &'a SpawnGround<'a>) -> Self {
        let mut special = ground.landmarks.clone();
        for (id, room) in ground.map.rooms().iter() {
            special.set(ground.middle_of(id), true);
            for marker in room.markers() {
                special.set(marker.cell, true);
            }
        }
        Self {
            ground,
            special,
            outskirts: OnceCell::new(),
            locked_doorways: OnceCell::new(),
            last_list: None,
        }
    }

    pub(super) fn in_room(&self, filter: &CellFilter, id: RoomId) -> Vec<Cell> {
        let room = &self.ground.map.rooms()[id];
        if !self.suits_room(filter, room) {
            return Vec::new();
        }
        if self.suits_every_ordinary_cell(filter, room.rect) {
            return self.ordinary_cells(id);
        }
        let mut cells = self.cells_of_placement(filter, id);
        cells.retain(|&cell| self.suits_cell(filter, cell));
        cells
    }

    pub(super) fn in_rooms(
        &self,
        filter: &CellFilter,
        rooms: impl IntoIterator<Item = RoomId>,
    ) -> CandidateList {
        let mut list = Vec::new();
        for id in rooms {
            let cells = self.in_room(filter, id);
            list.extend(cells.iter().map(|cell| (cell.x as u16, cell.y as u16, id)));
        }
        list
    }

    pub(super) fn in_all_rooms(&mut self, filter: &CellFilter<'a>) -> Rc<CandidateList> {
        if let Some((last_filter, list)) = &self.last_list
            && last_filter == filter
        {
            return list.clone();
        }
        // The old list is freed first, as both may be large.
        self.last_list = None;
        let list = Rc::new(self.in_rooms(filter, self.ground.map.rooms().ids()));
        self.last_list = Some((*filter, list.clone()));
        list
    }

    /// Whether there may be a candidate that is not among the `excluded` cells.
    pub(super) fn may_have_any_outside(&self, filter: &CellFilter, excluded: &BitGrid) -> bool {
        !filter.on_feature.is_empty() || !self.ground.floor.without(excluded).is_empty()
    }

    /// The room that has `cell` among its candidates, for a rule that scatters its spawns.
    pub(super) fn room_offering(&self, filter: &CellFilter, cell: Cell) -> Option<RoomId> {
        let rooms = self.ground.map.rooms();
        let id = rooms.id_at(cell)?;
        (self.suits_room(filter, &rooms[id]) && self.suits_cell(filter, cell)).then_some(id)
    }

    /// The room's floor without the special cells.
    fn ordinary_cells(&self, id: RoomId) -> Vec<Cell> {
        let rooms = self.ground.map.rooms();
        let mut cells = Vec::with_capacity(rooms[id].area as usize);
        for run in rooms.runs(id) {
            let row = (run.min.x..run.end.x).map(|x| Cell::new(x, run.min.y));
            if self.special.any_in(run) {
                cells.extend(row.filter(|&cell| !self.special.has(cell)));
            } else {
                cells.extend(row);
            }
        }
        cells
    }

    /// The cells in and around a room that the filter's placement stands for.
    fn cells_of_placement(&self, filter: &CellFilter, id: RoomId) -> Vec<Cell> {
        let map = self.ground.map;
        let room = &map.rooms()[id];
        let is_in_room = |cell: Cell| map.rooms().id_at(cell) == Some(id);
        match filter.placement {
            Placement::Anywhere
            | Placement::DeadEnd
            | Placement::ByWall
            | Placement::Ceiling
            | Placement::Air => {
                let mut cells: Vec<Cell> = map.rooms().cells(id).collect();
                if !filter.on_feature.is_empty() {
                    cells.extend(self.outskirts(id));
                }
                cells
            }
            // These are offered whole arrangements, and not single cells.
            Placement::Focus | Placement::Corner | Placement::Rows | Placement::Beside => {
                Vec::new()
            }
            Placement::Corridor => self.corridor_cells(id),
            Placement::Start => match map.ends() {
                Some(ends) if map.start_room() == Some(id) => vec![ends.start],
                _ => Vec::new(),
            },
            Placement::Exit => match map.ends() {
                Some(ends) if map.exit_room() == Some(id) => vec![ends.exit],
                _ => Vec::new(),
            },
            Placement::RoomCenter => vec![self.ground.middle_of(id)],
            Placement::Marker => room
                .markers()
                .iter()
                .filter(|marker| filter.marker.matches(&marker.name))
                .map(|marker| marker.cell)
                .collect(),
            Placement::Key => map
                .locks()
                .iter()
                .filter(|lock| !lock.is_shortcut && is_in_room(lock.key))
                .map(|lock| lock.key)
                .collect(),
            Placement::Lock => self.locked_doorways(id).to_vec(),
            Placement::Door => self.doors_of(id),
            Placement::Doorway => {
                let mut middles: Vec<Cell> = self
                    .doors_of(id)
                    .into_iter()
                    .map(|door| map.doorway_at(door).rect.center())
                    .collect();
                // A wide doorway must be no likelier to be drawn than a narrow one.
                middles.sort_unstable();
                middles.dedup();
                middles
            }
        }
    }

    fn locked_doorways(&self, id: RoomId) -> &[Cell] {
        let by_room = || locked_doorways::by_room(self.ground.map);
        &self.locked_doorways.get_or_init(by_room)[id.index()]
    }

    /// The doors beside the room. Outdoors, a lock's doors may be beside none, and go to the nearest.
    fn doors_of(&self, id: RoomId) -> Vec<Cell> {
        let map = self.ground.map;
        let mut doors: Vec<Cell> = doors_beside(map, id).collect();
        if map.ground.is_some() {
            for &middle in self.locked_doorways(id) {
                let others: Vec<Cell> = map
                    .doorway_at(middle)
                    .rect
                    .cells()
                    .filter(|door| !doors.contains(door))
                    .collect();
                doors.extend(others);
            }
        }
        doors
    }

    /// The corridor cells that are nearest to the room, and the narrow passages within a chamber.
    fn corridor_cells(&self, id: RoomId) -> Vec<Cell> {
        let rooms = self.ground.map.rooms();
        let floor = &self.ground.floor;
        let outskirts = self.outskirts(id).iter().copied();
        let mut cells: Vec<Cell> = outskirts.filter(|&cell| floor.has(cell)).collect();
        if rooms[id].is_chamber {
            // No passage of a side view is that narrow, so there it is one with a low ceiling.
            let headroom = self.ground.map.recipe().passage_width();
            let is_narrow = |&cell: &Cell| match self.ground.gravity {
                Some(_) => !floor.all_in(Rect::of_cell(cell).extended(Side::Up, headroom)),
                None => is_sole_passage(&walking(floor), cell),
            };
            cells.extend(rooms.cells(id).filter(is_narrow));
        }
        cells
    }

    fn outskirts(&self, id: RoomId) -> &[Cell] {
        &self
            .outskirts
            .get_or_init(|| find_outskirts(self.ground.map))[id.index()]
    }

    pub(super) fn suits_room(&self, filter: &CellFilter, room: &Room) -> bool {
        if !filter.room_role.is_empty() && filter.room_role != self.ground.map.role_of(room) {
            return false;
        }
        let has_start = room.steps_from_start == 0;
        filter.placement != Placement::DeadEnd || (room.is_dead_end() && !has_start)
    }

    /// Whether all cells of a room with these bounds suit the filter, except for the special ones.
    fn suits_every_ordinary_cell(&self, filter: &CellFilter, room: Rect) -> bool {
        let is_far =
            |ends: Ends| ends.start.manhattan(room.clamp(ends.start)) >= filter.min_start_distance;
        matches!(filter.placement, Placement::Anywhere | Placement::DeadEnd)
            && self.ground.gravity.is_none()
            && filter.on_feature.is_empty()
            && filter.zone_name.is_empty()
            && self.ground.map.ends().is_none_or(is_far)
    }

    pub(super) fn suits_cell(&self, filter: &CellFilter, cell: Cell) -> bool {
        let map = self.ground.map;
        let avoids_special = filter.placement.scatters() || filter.placement == Placement::Corridor;
        if avoids_special && self.special.has(cell) {
            return false;
        }
        if !filter.on_feature.is_empty() && filter.on_feature != feature_name_at(map, cell) {
            return false;
        }
        if filter.placement == Placement::ByWall && !is_by_wall(map, cell) {
            return false;
        }
        // Gravity holds an arranged thing as a whole, and not cell by cell.
        if let Some(gravity) = &self.ground.gravity
            && filter.placement != Placement::Focus
            && !gravity.suits_cell(filter.placement, cell, map)
        {
            return false;
        }
        if !filter.zone_name.is_empty() && filter.zone_name != zone_name_at(map, cell) {
            return false;
        }
        self.ground
            .is_far_from_start(cell, filter.min_start_distance)
    }
}

fn feature_name_at(map: &Map, cell: Cell) -> &str {
    map.feature(cell).map_or("", |feature| &feature.name)
}

fn zone_name_at(map: &Map, cell: Cell) -> &str {
    map.zone_at(cell)
        .map_or("", |zone| &map.recipe().zones[zone].name)
}

/// Whether the cell has a wall beside it, and is not at an entrance.
fn is_by_wall(map: &Map, cell: Cell) -> bool {
    Side::ALL
        .into_iter()
        .filter(|side| side.is_sideways() || !map.recipe().is_side_view())
        .any(|side| map.is_wall_beside(cell, side))
        && !map.is_threshold(cell)
}

fn doors_beside(map: &Map, room: RoomId) -> impl Iterator<Item = Cell> {
    map.rooms()
        .cells(room)
        .flat_map(Cell::neighbors)
        .filter(|&cell| map.state(cell).kind() == CellKind::Door)
}

/// Spreads out from all rooms at once, so that each cell goes to the nearest.
fn find_outskirts(map: &Map) -> Vec<Vec<Cell>> {
    let rooms = map.rooms();
    let mut unclaimed =
        BitGrid::from_cells(map.bounds().size(), |cell| map.state(cell).is_walled_in());
    for secret in map.secret_doors() {
        unclaimed.fill(secret.passage);
    }
    for run in rooms.places.all() {
        if rooms.room_of(run.label as usize).is_some() {
            unclaimed.erase(run.rect());
        }
    }

    let rim = unclaimed.with_neighbors().without(&unclaimed);
    let mut queue = VecDeque::new();
    for cell in rim.cells() {
        if let Some(id) = rooms.id_at(cell) {
            queue.push_back((cell, id));
        }
    }
    let mut outskirts = vec![Vec::new(); rooms.list.len()];
    while let Some((cell, id)) = queue.pop_front() {
        for next in cell.neighbors() {
            if unclaimed.has(next) {
                unclaimed.set(next, false);
                queue.push_back((next, id));
                // A chunk of the outdoors may have land that nothing leads to.
                let is_cut_off = || map.is_walkable(next) && rooms.places.label_at(next).is_none();
                if map.state(next) == CellState::Floor && !(map.ground.is_some() && is_cut_off()) {
                    outskirts[id.index()].push(next);
                }
            }
        }
    }
    outskirts
}
