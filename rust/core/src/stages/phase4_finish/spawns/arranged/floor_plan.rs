//! What the patterns need to know of each room: its way in, its axis and its walls.

use std::cell::OnceCell;

use super::frame::ViewFrame;
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions, Side, main_body};
use crate::map::{Map, RoomId};
use crate::recipe::Placement;
use crate::search::{distance_map, walking};
use crate::stages::spawns::ground::SpawnGround;

/// A room that fills this share of its bounds is arranged as if it filled them all.
const NEARLY_FULL_PERCENT: i64 = 85;
/// A narrower room keeps only a body's length free behind each door, and not a cell more.
const SMALL_ROOM_SIDE: i32 = 7;

/// A room's plan is made when a rule first gets there.
pub(crate) struct FloorPlans<'a> {
    pub(super) ground: &'a SpawnGround<'a>,
    plans: Vec<Option<FloorPlan>>,
    /// The floor with the secret doors.
    passable: BitGrid,
    /// The steps from the start, by no secret door or shortcut. `None` in a chunk.
    steps: Option<Grid<i32>>,
    /// Around the start, the exit, keys and locked doors.
    pub(super) off_limits: BitGrid,
    /// The top left cells of the places that a wide body can get to. `None` for a body of one cell.
    pub(super) body_reach: Option<BitGrid>,
    /// The rooms of each kind.
    pub(super) rooms_by_kind: Vec<Vec<RoomId>>,
}

pub(super) struct FloorPlan {
    pub room: RoomId,
    /// The room's bounds and a cell all round. Its corner is cell (0, 0) of the grids.
    window: Rect,
    inside: BitGrid,
    /// Without the ways in, the markers and the aisles.
    usable: BitGrid,
    /// The room's main body, seen from the way in.
    pub frame: ViewFrame,
    pub is_chamber: bool,
    /// The first thing that was placed as the room's focus.
    pub focus: Option<Rect>,
    walls: OnceCell<Vec<ViewFrame>>,
}

impl<'a> FloorPlans<'a> {
    pub(crate) fn new(ground: &'a SpawnGround<'a>) -> Self {
        let map = ground.map;
        let mut passable = ground.floor.clone();
        for secret in map.secret_doors() {
            passable.fill(secret.passage);
        }
        let shortcuts = map.locks().iter().filter(|lock| lock.is_shortcut);
        let avoided: Vec<Cell> = shortcuts.flat_map(|lock| lock.doors.clone()).collect();
        let steps_from = |start| distance_map(&walking(&ground.floor), &[start], &avoided);
        let mut rooms_by_kind = vec![Vec::new(); map.recipe().room_kinds.len()];
        for (id, room) in map.rooms().iter() {
            if let Some(kind) = room.kind {
                rooms_by_kind[kind].push(id);
            }
        }
        Self {
            ground,
            plans: map.rooms().ids().map(|_| None).collect(),
            steps: map.ends().map(|ends| steps_from(ends.start)),
            off_limits: off_limits(ground),
            body_reach: body_reach(map, &passable),
            passable,
            rooms_by_kind,
        }
    }

    pub(super) fn of(&mut self, id: RoomId) -> &mut FloorPlan {
        let make = || FloorPlan::new(self.ground.map, id, &self.passable, self.steps.as_ref());
        self.plans[id.index()].get_or_insert_with(make)
    }
}

impl FloorPlan {
    fn new(map: &Map, id: RoomId, passable: &BitGrid, steps: Option<&Grid<i32>>) -> Self {
        let room = &map.rooms()[id];
        let window = room.rect.grown(1);
        let to_local = window.min * -1;
        let mut inside = BitGrid::new(window.size());
        if i64::from(room.area) == room.rect.area() {
            inside.fill(room.rect.moved(to_local));
        } else {
            for run in map.rooms().runs(id) {
                inside.fill(run.moved(to_local));
            }
        }

        // A chamber's edge is open over much of its length, so it cannot spare more than that edge.
        let is_small = room.rect.width().min(room.rect.height()) < SMALL_ROOM_SIDE;
        let approach = if room.is_chamber || map.recipe().is_side_view() {
            1
        } else {
            map.recipe().body_size + i32::from(!is_small)
        };
        let mut usable = inside.clone();
        let mut outside = passable.cropped(window);
        outside.remove(&inside);
        outside.keep(&inside.with_neighbors());
        if room.is_clearing {
            outside.retain(|cell| !map.is_wall_of(id, cell + window.min));
            // The square in the middle may be furnished, but the roads to it stay free.
            let square = Rect::of_cell(room.center).grown(1).moved(to_local);
            usable.retain(|cell| square.contains(cell) || !map.is_road(cell + window.min));
        }
        let mut ways_in = Vec::new();
        for door in outside.cells() {
            for side in Side::ALL {
                let first = door + side.step();
                if inside.has(first) {
                    usable.erase(Rect::of_cell(first).extended(side, approach - 1));
                    ways_in.push((door + window.min, side));
                }
            }
        }
        for marker in room.markers() {
            usable.set(marker.cell + to_local, false);
        }

        let bounds = if i64::from(room.area) * 100 >= room.rect.area() * NEARLY_FULL_PERCENT {
            room.rect
        } else {
            main_body(&inside).moved(window.min)
        };
        // As unsigned, the -1 of a door that no walk reaches is the farthest.
        let distance = |&(door, _): &(Cell, Side)| steps.map_or(0, |steps| steps[door] as u32);
        let forward = match ways_in.into_iter().min_by_key(distance) {
            _ if map.recipe().is_side_view() => Side::Up,
            Some((door, _)) if room.is_chamber => main_direction(bounds.center() - door),
            Some((_, side)) => side,
            None => Side::Up,
        };
        Self {
            room: id,
            window,
            inside,
            usable,
            frame: ViewFrame { bounds, forward },
            is_chamber: room.is_chamber,
            focus: None,
            walls: OnceCell::new(),
        }
    }

    pub(super) fn bounds(&self) -> Rect {
        self.window.grown(-1)
    }

    pub(super) fn holds(&self, rect: Rect) -> bool {
        self.inside.all_in(self.local(rect))
    }

    pub(super) fn is_usable(&self, rect: Rect) -> bool {
        self.usable.all_in(self.local(rect))
    }

    pub(super) fn keep_as_aisle(&mut self, rect: Rect) {
        self.usable.erase(self.local(rect));
    }

    /// The straight stretches of floor along the walls, each seen when looking at its wall.
    pub(super) fn walls(&self, map: &Map) -> &[ViewFrame] {
        self.walls.get_or_init(|| {
            let mut walls = Vec::with_capacity(8);
            for side in Side::ALL {
                self.add_walls_towards(side, map, &mut walls);
            }
            walls
        })
    }

    fn add_walls_towards(&self, forward: Side, map: &Map, walls: &mut Vec<ViewFrame>) {
        let edge = self
            .inside
            .map(|cells| cells.own & !cells.ring[forward as usize * 2]);
        let is_by_wall = |local: Cell| {
            edge.has(local)
                && self.usable.has(local)
                && map.is_wall_of(self.room, local + self.window.min + forward.step())
        };
        let along = if forward.is_sideways() {
            Side::Down
        } else {
            Side::Right
        };
        for first in edge.cells() {
            if is_by_wall(first - along.step()) || !is_by_wall(first) {
                continue;
            }
            let more = (1..).take_while(|&count| is_by_wall(first + along.step() * count));
            let bounds =
                Rect::of_cell(first + self.window.min).extended(along, more.count() as i32);
            walls.push(ViewFrame { bounds, forward });
        }
    }

    fn local(&self, rect: Rect) -> Rect {
        rect.moved(self.window.min * -1)
    }
}

fn main_direction(offset: Cell) -> Side {
    let along = |side: &Side| side.step().dot(offset);
    Side::ALL.into_iter().max_by_key(along).unwrap_or(Side::Up)
}

/// Furniture comes before the rules for the player, stairs and keys, so it leaves them the space
/// that they ask for.
fn off_limits(ground: &SpawnGround) -> BitGrid {
    let map = ground.map;
    let margin_of = |placement: Placement| {
        let rules = map.recipe().spawn_rules.iter();
        let own = rules.filter(|rule| rule.placement == placement);
        let margins = own.map(|rule| rule.clearance + rule.size().x.max(rule.size().y) / 2);
        margins.fold(0, i32::max)
    };
    let mut cells = ground.landmarks.clone();
    if let Some(ends) = map.ends() {
        cells.fill(Rect::of_cell(ends.start).grown(margin_of(Placement::Start)));
        cells.fill(Rect::of_cell(ends.exit).grown(margin_of(Placement::Exit)));
    }
    let key_margin = margin_of(Placement::Key);
    for lock in map.locks() {
        cells.fill(Rect::of_cell(lock.key).grown(key_margin));
        for &door in &lock.doors {
            cells.fill(Rect::of_cell(door).grown(1));
        }
    }
    cells
}

/// No spawn ever divides these places, so one that stays free can still be reached.
fn body_reach(map: &Map, passable: &BitGrid) -> Option<BitGrid> {
    let body = map.recipe().body_size;
    if body == 1 {
        return None;
    }
    let parts = Regions::of(&passable.clone().square_corners(body));
    let area_of = |&part: &u32| parts.areas[part as usize];
    let main_part = match map.ends() {
        Some(ends) => {
            let corners = Rect::of_cell(ends.start).overlapping_squares(body);
            let on_map = corners.intersection(map.bounds()).cells();
            on_map
                .filter_map(|corner| parts.runs.label_at(corner))
                .max_by_key(area_of)
        }
        None => (0..parts.areas.len() as u32).max_by_key(area_of),
    };
    Some(parts.to_bits(passable.size(), |part| Some(part) == main_part))
}
