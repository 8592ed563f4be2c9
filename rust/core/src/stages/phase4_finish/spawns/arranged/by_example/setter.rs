//! Sets one group down in a room, at the nearest place where it is in nothing's way.

use super::groups::{AXES, GroupMember, ThingGroup};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::{CellState, RoomId};
use crate::recipe::Placement;
use crate::stages::spawns::arranged::fitter::PieceFitter;
use crate::stages::spawns::outcome::{PlacedSpawn, Pose};

/// How far a group may move from its place: to find its wall, and in the open.
const REACH_FOR_A_WALL: i32 = 7;
const REACH_IN_THE_OPEN: i32 = 3;
/// A longer group is a whole side of a room. A smaller room gets a part of it.
const LONGEST_WHOLE_GROUP: i32 = 5;

/// A member that has found its place.
struct FittedMember {
    rule: usize,
    pose: Pose,
    /// Where a body stands to use it, if it is solid.
    access: Option<Rect>,
}

pub(super) struct GroupSetter<'a, 'b, 'map> {
    fitter: &'a mut PieceFitter<'b, 'map>,
    room: RoomId,
    /// The room's bounds. Their corner is cell (0, 0) of the grids.
    bounds: Rect,
    /// The cells of the groups that stand.
    taken: BitGrid,
    /// Where solid things would like to stand. Fronts keep off these cells if they can.
    wished: BitGrid,
    /// Each spawn with its rule.
    pub placed: Vec<(usize, PlacedSpawn)>,
}

impl<'a, 'b, 'map> GroupSetter<'a, 'b, 'map> {
    pub(super) fn new(fitter: &'a mut PieceFitter<'b, 'map>, room: RoomId) -> Self {
        let bounds = fitter.plans.of(room).bounds();
        Self {
            fitter,
            room,
            bounds,
            taken: BitGrid::new(bounds.size()),
            wished: BitGrid::new(bounds.size()),
            placed: Vec::new(),
        }
    }

    /// `shift` leads from the example's room to the map.
    pub(super) fn wish(&mut self, group: &ThingGroup, shift: Cell) {
        for member in group.members.iter().filter(|member| member.is_solid) {
            let rect = member.rect.moved(shift).intersection(self.bounds);
            if !rect.is_empty() {
                self.wished.fill(self.local(rect));
            }
        }
    }

    /// Returns whether it found a place.
    pub(super) fn set_near(&mut self, group: &ThingGroup, shift: Cell) -> bool {
        let walls = walls_to_keep(group);
        let nudges = nudges(group, walls);
        let count = group.members.len();
        let mut demands = vec![count];
        if group.bounds.width().max(group.bounds.height()) > LONGEST_WHOLE_GROUP {
            demands.extend([
                (3 * count).div_ceil(4),
                count.div_ceil(2),
                count.div_ceil(4),
            ]);
        } else if self.is_crowded(group) {
            demands.extend([count - 1, count.div_ceil(2)]);
        }
        demands.dedup();
        for least in demands {
            for &nudge in &nudges {
                if self.set_at(group, shift + nudge, walls, least.max(1)) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the group leaves a body no place beside one of its own solid members.
    fn is_crowded(&self, group: &ThingGroup) -> bool {
        let body = self.fitter.map.recipe().body_size;
        let solids = || group.members.iter().filter(|member| member.is_solid);
        let is_free = |square: Rect| !solids().any(|other| other.rect.intersects(square));
        let is_open = |member: &GroupMember, side: Side| {
            let line = member.rect.beside(side);
            let mut squares = line.overlapping_squares(body).cells();
            member.walls & side.flag() == 0 && squares.any(|it| is_free(Rect::square(it, body)))
        };
        solids().any(|member| !Side::ALL.into_iter().any(|side| is_open(member, side)))
    }

    /// Sets the group down if at least `least` of its members fit.
    fn set_at(&mut self, group: &ThingGroup, shift: Cell, walls: u8, least: usize) -> bool {
        let spare = group.members.len() - least;
        let mut missing: Vec<Rect> = Vec::new();
        let mut suited = Vec::new();
        for member in &group.members {
            let rect = member.rect.moved(shift);
            if self.suits(member, rect, walls) {
                suited.push(GroupMember { rect, ..*member });
            } else if missing.len() == spare {
                return false;
            } else if member.is_solid {
                missing.push(rect);
            } else {
                missing.push(Rect::default());
            }
        }

        let mut fitted = Vec::new();
        for member in &suited {
            // A candle does not hang in the air where its table is missing.
            let lacks_base = missing.iter().any(|gone| gone.encloses(member.rect));
            match self.fit(member, &suited, &fitted, lacks_base) {
                Some(done) => fitted.push(done),
                None if member.is_solid => missing.push(member.rect),
                None => missing.push(Rect::default()),
            }
        }
        // In the open, the rest is there for the largest member, as chairs are for their table.
        let lead = group.members[0].rect.moved(shift);
        let has_lead = walls != 0 || fitted.iter().any(|member| member.pose.rect == lead);
        let is_enough = fitted.len() >= least && has_lead;
        for member in fitted {
            if is_enough {
                self.set_down(&member);
            } else if member.access.is_some() {
                self.fitter.occupancy.unblock(member.pose.rect);
            }
        }
        is_enough
    }

    fn suits(&mut self, member: &GroupMember, rect: Rect, walls: u8) -> bool {
        let map = self.fitter.map;
        if !self.bounds.encloses(rect) || self.taken.any_in(self.local(rect)) {
            return false;
        }
        let has_wall = |side: Side| {
            let mut behind = rect.beside(side).cells();
            member.walls & walls & side.flag() == 0
                || behind.all(|cell| map.is_wall_of(self.room, cell))
        };
        let takes_space = map.recipe().spawn_rules[member.rule].takes_space();
        let plans = &mut *self.fitter.plans;
        let plan = plans.of(self.room);
        let is_in_room = if takes_space {
            plan.is_usable(rect)
        } else {
            plan.holds(rect)
        };
        is_in_room
            && Side::ALL.into_iter().all(has_wall)
            && !plans.off_limits.any_in(rect)
            && plans.ground.floor.all_in(rect)
            && rect.cells().all(|cell| map.state(cell) == CellState::Floor)
            && !(member.is_solid && self.fitter.occupancy.kept_open.any_in(rect))
    }

    /// Blocks a solid member's cells, if that cuts nothing off and it can be walked up to.
    fn fit(
        &mut self,
        member: &GroupMember,
        group: &[GroupMember],
        fitted: &[FittedMember],
        lacks_base: bool,
    ) -> Option<FittedMember> {
        let rect = member.rect;
        let mut sides = [Side::Down, Side::Right, Side::Left, Side::Up];
        sides.sort_by_key(|side| member.walls & side.opposite().flag() == 0);
        let mut facing = sides[0];
        let mut access = None;
        if let Some(gravity) = &self.fitter.plans.ground.gravity {
            // A thing that does not stand on ground is on the back wall, like a torch, and stops nobody.
            let map = self.fitter.map;
            let rule = &map.recipe().spawn_rules[member.rule];
            let must_stand = member.is_solid || member.walls & Side::Down.flag() != 0;
            let is_held = !must_stand || gravity.holds(Placement::Anywhere, rect, map);
            if !is_held || lacks_base || !self.fitter.occupancy.try_to_set(rule, rect) {
                return None;
            }
            facing = Side::Down;
            if member.is_solid {
                access = Some(Rect::default());
                self.fitter.occupancy.blocked.fill(rect);
            }
        } else if member.is_solid {
            let mut fronts = fitted.iter().filter_map(|other| other.access);
            if fronts.any(|front| front.intersects(rect))
                || self.fitter.occupancy.blocked.any_in(rect)
                || !self.fitter.can_block(rect)
            {
                return None;
            }
            let faults = |&(_, square): &(Side, Rect)| {
                let is_hit = |other: &GroupMember| other.is_solid && other.rect.intersects(square);
                let within = square.intersection(self.bounds);
                let is_wished = !within.is_empty() && self.wished.any_in(self.local(within));
                (group.iter().any(is_hit), is_wished)
            };
            let squares_at = |side| self.fitter.squares_at(rect, side).map(move |it| (side, it));
            let (side, square) = sides.into_iter().flat_map(squares_at).min_by_key(faults)?;
            facing = side;
            access = Some(square);
            self.fitter.occupancy.blocked.fill(rect);
        } else if lacks_base {
            return None;
        }
        Some(FittedMember {
            rule: member.rule,
            pose: Pose { rect, facing },
            access,
        })
    }

    fn set_down(&mut self, member: &FittedMember) {
        let rect = member.pose.rect;
        self.taken.fill(self.local(rect));
        if self.fitter.map.recipe().spawn_rules[member.rule].takes_space() {
            self.fitter.occupancy.occupied.fill(rect);
        }
        if let Some(access) = member.access {
            self.fitter.occupancy.kept_open.fill(access);
        }
        let spawn = PlacedSpawn {
            cell: rect.center(),
            room: self.room,
            pose: member.pose,
            entry: None,
        };
        self.placed.push((member.rule, spawn));
    }

    fn local(&self, rect: Rect) -> Rect {
        rect.moved(self.bounds.min * -1)
    }
}

/// The sides on which the group needs a wall. A row may end short of the walls at its ends, and
/// what reaches across a whole room keeps to one side of a larger one.
fn walls_to_keep(group: &ThingGroup) -> u8 {
    let mut walls = group.walls();
    for (row, [low, high]) in group.rows.iter().zip(AXES) {
        if row.is_some() {
            walls &= !(low.flag() | high.flag());
        } else if walls & low.flag() != 0 {
            walls &= !high.flag();
        }
    }
    walls
}

/// The steps by which a group may leave its place, shortest first. One of a row stays in line, and
/// only goes to meet its wall.
fn nudges(group: &ThingGroup, walls: u8) -> Vec<Cell> {
    let is_in_row = group.rows.iter().any(Option::is_some);
    let reach_towards = |side: Side| {
        let has_wall = walls & (side.flag() | side.opposite().flag()) != 0;
        if has_wall || (walls != 0 && !is_in_row) {
            REACH_FOR_A_WALL
        } else if is_in_row {
            0
        } else {
            REACH_IN_THE_OPEN
        }
    };
    let reach = Cell::new(reach_towards(Side::Left), reach_towards(Side::Up));
    let origin = Cell::default();
    let mut nudges: Vec<Cell> = Rect::of_cell(origin).grown_by(reach).cells().collect();
    nudges.sort_by_key(|&nudge| (nudge.distance_squared(origin), nudge));
    nudges
}
