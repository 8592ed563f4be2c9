//! Tells each rule's run where a spawn may still stand.

use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::map::{CellKind, CellState, Ends, Map, Room, RoomId};
use crate::recipe::{CellFilter, Placement, SpawnRule};
use crate::search::{OpenWhere, distance_map, is_sole_passage, walking};
use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// Cells with their rooms, at eight bytes each, as there can be millions.
pub(super) type Candidates = Vec<(u16, u16, RoomId)>;

/// What the rules so far have left free.
pub(super) struct Occupancy<'a> {
    pub map: &'a Map,
    /// The steps to the cells near the start, and the corner of that grid. It reaches as far as any rule asks.
    from_start: Option<(Grid<i32>, Cell)>,
    /// Room centres, markers, keys, the start and the exit, which scattered spawns leave to the rules that name them.
    special: BitGrid,
    /// Keys, the start and the exit.
    landmarks: BitGrid,
    occupied: BitGrid,
    /// The clearance of earlier spawns.
    kept_clear: BitGrid,
    blocked: BitGrid,
    floor: BitGrid,
    /// For each room, the floor outside all rooms that is nearest to it: corridors, and features that cannot be walked.
    outskirts: OnceCell<Vec<Vec<Cell>>>,
    /// The candidates of all rooms for the last rule that asked, which the next often shares.
    last_candidates: Option<(CellFilter<'a>, Rc<Candidates>)>,
}

impl<'a> Occupancy<'a> {
    pub(super) fn new(map: &'a Map, start_distance: i32) -> Self {
        let empty = BitGrid::new(map.bounds().size());
        let mut landmarks = empty.clone();
        let mut floor = empty.clone();
        let ends = map
            .ends()
            .into_iter()
            .flat_map(|ends| [ends.start, ends.exit]);
        ends.chain(map.locks().iter().map(|lock| lock.key))
            .for_each(|cell| landmarks.set(cell, true));
        let mut special = landmarks.clone();
        for room in &map.rooms().list {
            let markers = room
                .prefab
                .iter()
                .flat_map(|placed| &placed.markers)
                .map(|marker| marker.cell);
            markers
                .chain([room.center])
                .for_each(|cell| special.set(cell, true));
        }
        map.rooms()
            .places
            .all()
            .iter()
            .for_each(|run| floor.fill_run(*run));
        let from_start = map
            .ends()
            .filter(|_| start_distance > 0)
            .map(|Ends { start, .. }| {
                let near = Rect::of_cell(start)
                    .grown(start_distance.min(i16::MAX.into()))
                    .intersection(map.bounds());
                let is_open = |cell| near.contains(cell) && floor.has(cell);
                let ground = OpenWhere {
                    bounds: near,
                    is_open,
                };
                (distance_map(&walking(&ground), &[start], &[]), near.min)
            });
        map.secret_doors()
            .iter()
            .for_each(|secret| floor.erase(secret.passage));
        let occupied = empty.clone();
        let kept_clear = empty.clone();
        let blocked = empty;
        Self {
            map,
            from_start,
            special,
            landmarks,
            occupied,
            kept_clear,
            blocked,
            floor,
            outskirts: OnceCell::new(),
            last_candidates: None,
        }
    }

    /// The cells of one room where the rule may put a spawn, before any other spawn is considered.
    pub(super) fn candidates(&self, filter: &CellFilter, id: RoomId) -> Vec<Cell> {
        let map = self.map;
        let room = &self.map.rooms()[id];
        if !self.suits_room(filter, room) {
            return Vec::new();
        }
        if self.takes_any_cell(filter, room.rect) {
            let mut cells = Vec::with_capacity(room.area as usize);
            for run in map.rooms().runs(id) {
                let is_plain = !self.special.any_in(run);
                let row = (run.min.x..run.end.x).map(|x| Cell::new(x, run.min.y));
                if is_plain {
                    cells.extend(row)
                } else {
                    cells.extend(row.filter(|&cell| !self.special.has(cell)))
                }
            }
            return cells;
        }
        let own = |cell: &Cell| map.rooms().id_at(*cell) == Some(id);
        let beside = || map.rooms().cells(id).flat_map(Cell::neighbors);
        let doors = || beside().filter(|&cell| map.state(cell).kind() == CellKind::Door);
        let mut cells: Vec<Cell> = match filter.placement {
            Placement::Anywhere | Placement::DeadEnd | Placement::ByWall => {
                let outside = (!filter.on_feature.is_empty()).then(|| self.outskirts(id));
                map.rooms()
                    .cells(id)
                    .chain(outside.into_iter().flatten().copied())
                    .collect()
            }
            Placement::Corridor => {
                let is_narrow =
                    |&cell: &Cell| room.is_chamber && is_sole_passage(&walking(&self.floor), cell);
                let corridors = self
                    .outskirts(id)
                    .iter()
                    .copied()
                    .filter(|&cell| self.floor.has(cell));
                corridors
                    .chain(map.rooms().cells(id).filter(is_narrow))
                    .collect()
            }
            Placement::Start => map
                .ends()
                .map(|ends| ends.start)
                .into_iter()
                .filter(own)
                .collect(),
            Placement::Exit => map
                .ends()
                .map(|ends| ends.exit)
                .into_iter()
                .filter(own)
                .collect(),
            Placement::RoomCenter => vec![room.center],
            Placement::Marker => {
                let markers = room.prefab.iter().flat_map(|placed| &placed.markers);
                markers
                    .filter(|marker| filter.marker.matches(&marker.name))
                    .map(|marker| marker.cell)
                    .collect()
            }
            Placement::Key => map
                .locks()
                .iter()
                .filter(|lock| !lock.is_shortcut)
                .map(|lock| lock.key)
                .filter(own)
                .collect(),
            Placement::Door => doors().collect(),
            Placement::Doorway => doors()
                .map(|door| map.doorway_at(door).rect.center())
                .collect(),
        };
        if filter.placement == Placement::Doorway {
            // A wide doorway is no likelier to be drawn than a narrow one.
            cells.sort_unstable();
            cells.dedup();
        }
        cells.retain(|&cell| self.suits_cell(filter, cell));
        cells
    }

    pub(super) fn list_candidates(
        &self,
        filter: &CellFilter,
        rooms: impl IntoIterator<Item = RoomId>,
    ) -> Candidates {
        let mut list = Vec::new();
        for id in rooms {
            list.extend(
                self.candidates(filter, id)
                    .into_iter()
                    .map(|cell| (cell.x as u16, cell.y as u16, id)),
            );
        }
        list
    }

    /// The candidates of all rooms.
    pub(super) fn all_candidates(&mut self, filter: &CellFilter<'a>) -> Rc<Candidates> {
        if let Some((last_filter, list)) = self.last_candidates.take()
            && last_filter == *filter
        {
            self.last_candidates = Some((last_filter, list.clone()));
            return list;
        }
        let list = Rc::new(self.list_candidates(filter, self.map.rooms().ids()));
        self.last_candidates = Some((*filter, list.clone()));
        list
    }

    /// Whether the rule may have a candidate that is not among the `excluded` cells.
    pub(super) fn has_floor_outside(&self, filter: &CellFilter, excluded: &BitGrid) -> bool {
        !filter.on_feature.is_empty() || !self.floor.without(excluded).is_empty()
    }

    fn outskirts(&self, id: RoomId) -> &[Cell] {
        &self.outskirts.get_or_init(|| find_outskirts(self.map))[id.index()]
    }

    /// The room that has `cell` among its candidates, for a rule that scatters its spawns.
    pub(super) fn room_offering(&self, filter: &CellFilter, cell: Cell) -> Option<RoomId> {
        let rooms = self.map.rooms();
        rooms
            .id_at(cell)
            .filter(|&id| self.suits_room(filter, &rooms[id]) && self.suits_cell(filter, cell))
    }

    fn suits_room(&self, filter: &CellFilter, room: &Room) -> bool {
        (filter.room_role.is_empty() || filter.room_role == self.map.role_of(room))
            && (filter.placement != Placement::DeadEnd
                || room.is_dead_end() && room.steps_from_start != 0)
    }

    /// Whether every cell of a room with these bounds suits the rule, but for the special ones.
    fn takes_any_cell(&self, filter: &CellFilter, room: Rect) -> bool {
        let is_far =
            |ends: Ends| ends.start.manhattan(room.clamp(ends.start)) >= filter.min_start_distance;
        matches!(filter.placement, Placement::Anywhere | Placement::DeadEnd)
            && filter.on_feature.is_empty()
            && filter.zone_name.is_empty()
            && self.map.ends().is_none_or(is_far)
    }

    fn suits_cell(&self, filter: &CellFilter, cell: Cell) -> bool {
        let map = self.map;
        let zone_name = || {
            map.zone_at(cell)
                .map_or("", |zone| &map.recipe().zones[zone].name)
        };
        let is_by_wall = || {
            cell.neighbors()
                .iter()
                .any(|&other| map.state(other) == CellState::Wall)
                && !map.rooms().is_threshold(cell)
        };
        !((filter.placement.scatters() || filter.placement == Placement::Corridor)
            && self.special.has(cell))
            && (filter.on_feature.is_empty()
                || map
                    .feature(cell)
                    .is_some_and(|feature| feature.name == filter.on_feature))
            && (filter.placement != Placement::ByWall || is_by_wall())
            && (filter.zone_name.is_empty() || filter.zone_name == zone_name())
            && self.is_far_from_start(cell, filter.min_start_distance)
    }

    fn is_far_from_start(&self, cell: Cell, distance: i32) -> bool {
        let Some(((steps, corner), ends)) = self.from_start.as_ref().zip(self.map.ends()) else {
            return true;
        };
        // Floor with no steps is further than they reach. No walk leads onto deep water, so there the straight way counts.
        ends.start.manhattan(cell) >= distance
            || match steps[cell - *corner] {
                -1 => self.map.rooms().places.label_at(cell).is_some(),
                steps => steps >= distance,
            }
    }

    pub(super) fn allows(&self, rule: &SpawnRule, cell: Cell) -> bool {
        let takes_space = rule.occupies_cell || rule.blocks_movement;
        !(takes_space && (self.occupied.has(cell) || self.kept_clear.has(cell)))
            && (rule.clearance == 0 || self.has_clearance(cell, rule.clearance))
            && (!rule.blocks_movement || !self.floor.has(cell) || self.can_block(cell))
    }

    /// A clearance keeps off the landmarks, or a later rule could not put the player, stairs or a key there.
    fn has_clearance(&self, cell: Cell, clearance: i32) -> bool {
        let around = Rect::of_cell(cell).grown(clearance);
        self.floor.all_in(around)
            && !self.occupied.any_in(around)
            && (self.landmarks.has(cell) || !self.landmarks.any_in(around))
    }

    /// Whether all floor, and every blocking spawn, can still be walked up to with `cell` blocked.
    fn can_block(&self, cell: Cell) -> bool {
        let is_free =
            |other: Cell| other != cell && self.floor.has(other) && !self.blocked.has(other);
        let is_reachable = |spawn: Cell| spawn.neighbors().into_iter().any(is_free);
        let unlocked = OpenWhere {
            bounds: self.map.bounds(),
            is_open: |other| {
                self.floor.has(other)
                    && !self.blocked.has(other)
                    && self.map.state(other) != CellState::LockedDoor
            },
        };
        let body = self.map.recipe().body_size;
        self.map.bounds().grown(-body).contains(cell)
            && !self.map.is_reserved(cell)
            && cell
                .neighbors()
                .into_iter()
                .all(|other| self.map.state(other) != CellState::LockedDoor)
            && !is_sole_passage(&walking(&unlocked), cell)
            && (body == 1 || self.map.lets_body_pass(Rect::of_cell(cell), body, is_free))
            && is_reachable(cell)
            && cell
                .neighbors()
                .into_iter()
                .filter(|&other| self.blocked.has(other))
                .all(is_reachable)
    }

    pub(super) fn take(&mut self, rule: &SpawnRule, cell: Cell) {
        if rule.occupies_cell || rule.blocks_movement {
            self.occupied.set(cell, true);
        }
        if rule.blocks_movement {
            self.blocked.set(cell, true);
        }
        if rule.clearance > 0 {
            self.kept_clear
                .fill(Rect::of_cell(cell).grown(rule.clearance));
        }
    }
}

/// Spreads out from all rooms at once, so that each cell goes to the nearest.
fn find_outskirts(map: &Map) -> Vec<Vec<Cell>> {
    let rooms = map.rooms();
    let mut free = BitGrid::from_cells(map.bounds().size(), |cell| map.state(cell).is_walled_in());
    map.secret_doors()
        .iter()
        .for_each(|secret| free.fill(secret.passage));
    rooms
        .places
        .all()
        .iter()
        .filter(|run| rooms.room_of(run.label as usize).is_some())
        .for_each(|run| free.erase(run.rect()));
    let rim = free.with_neighbors().without(&free);
    let mut queue: VecDeque<_> = rim
        .cells()
        .filter_map(|cell| Some((cell, rooms.id_at(cell)?)))
        .collect();
    let mut outskirts = vec![Vec::new(); rooms.list.len()];
    while let Some((cell, id)) = queue.pop_front() {
        for next in cell.neighbors() {
            if free.has(next) {
                free.set(next, false);
                queue.push_back((next, id));
                outskirts[id.index()].extend((map.state(next) == CellState::Floor).then_some(next));
            }
        }
    }
    outskirts
}
