//! Finds the things of an example's room that stand together, and the rows that they make.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::grid::{Cell, Rect, Side};
use crate::recipe::{FurnishedRoom, SpawnRule};

/// Two alike are a pair, which a larger room does not get more of.
const LEAST_IN_A_ROW: usize = 3;
/// The two ends of each axis.
pub(super) const AXES: [[Side; 2]; 2] = [[Side::Left, Side::Right], [Side::Up, Side::Down]];

#[derive(Clone, Copy)]
pub(super) struct GroupMember {
    /// An index into the recipe's spawn rules.
    pub rule: usize,
    pub rect: Rect,
    pub is_solid: bool,
    /// The flags of the sides on which it touches a wall.
    pub walls: u8,
    pub look: usize,
    /// The axis of the wall along which it is one of a row.
    pub lines_wall: Option<usize>,
}

/// Things that touch, such as a table with its chairs. They keep their places to each other.
pub(super) struct ThingGroup {
    pub bounds: Rect,
    /// The solid ones come first, from large to small.
    pub members: Vec<GroupMember>,
    /// Its place in a row from left to right, and in one from top to bottom.
    pub rows: [Option<PlaceInRow>; 2],
}

/// One of several groups that are alike and evenly spaced.
#[derive(Clone, Copy)]
pub(super) struct PlaceInRow {
    pub index: i32,
    pub count: i32,
    pub step: i32,
}

/// Equal for groups that look alike.
type Likeness = Vec<(usize, Rect)>;

impl ThingGroup {
    fn of(mut members: Vec<GroupMember>) -> Self {
        members.sort_by_key(|it| (!it.is_solid, Reverse(it.rect.area()), it.rect, it.rule));
        let rects = members.iter().map(|member| member.rect);
        Self {
            bounds: rects.reduce(Rect::union).unwrap_or_default(),
            members,
            rows: [None; 2],
        }
    }

    pub(super) fn walls(&self) -> u8 {
        self.members.iter().fold(0, |all, it| all | it.walls)
    }

    pub(super) fn area(&self) -> i64 {
        let sum: i64 = self.members.iter().map(|it| it.rect.area()).sum();
        sum.min(self.bounds.area())
    }

    fn likeness(&self) -> Likeness {
        let to_own = self.bounds.min * -1;
        let members = self.members.iter();
        let mut parts: Likeness = members.map(|it| (it.look, it.rect.moved(to_own))).collect();
        parts.sort();
        parts
    }

    /// The parts of a run that repeats itself, as shelves along a wall do.
    fn repeats(&self, axis: usize) -> Option<Vec<Self>> {
        let has_one_look = self
            .members
            .iter()
            .all(|it| it.look == self.members[0].look);
        if self.walls() == 0 && !has_one_look {
            return None;
        }
        let length = along(self.bounds.size(), axis);
        let periods = 1..=length / LEAST_IN_A_ROW as i32;
        let mut periods = periods.filter(|period| length % period == 0);
        periods.find_map(|period| {
            let mut slices = vec![Vec::new(); (length / period) as usize];
            for &member in &self.members {
                let from = along(member.rect.min - self.bounds.min, axis);
                if from % period + along(member.rect.size(), axis) > period {
                    return None;
                }
                slices[(from / period) as usize].push(member);
            }
            let parts: Vec<Self> = slices.into_iter().map(Self::of).collect();
            let first = parts[0].likeness();
            let are_alike = parts.iter().all(|part| part.likeness() == first);
            are_alike.then_some(parts)
        })
    }
}

/// `x` for axis 0, and `y` for axis 1.
pub(super) fn along(cell: Cell, axis: usize) -> i32 {
    [cell.x, cell.y][axis]
}

/// The groups in the order in which they are placed. `pieces` are indices into `rules`.
pub(super) fn of_room(
    room: &FurnishedRoom,
    pieces: &[usize],
    rules: &[SpawnRule],
) -> Vec<ThingGroup> {
    let mut loose = Vec::new();
    for thing in &room.things {
        let rule = pieces[thing.piece];
        loose.push(GroupMember {
            rule,
            rect: Rect::new(thing.at, rules[rule].footprint),
            is_solid: rules[rule].blocks_movement,
            walls: thing.walls,
            look: thing.look,
            lines_wall: None,
        });
    }
    note_rows_along_walls(&mut loose);
    let mut groups = Vec::new();
    while let Some(first) = loose.pop() {
        let group = gather(first, &mut loose);
        match group.repeats(0).or_else(|| group.repeats(1)) {
            Some(parts) => groups.extend(parts),
            None => groups.push(group),
        }
    }
    find_rows(&mut groups, 0);
    find_rows(&mut groups, 1);
    // What is single has one place to go, and a row can spare a member.
    groups.sort_by_key(|group| {
        let is_in_row = group.rows.iter().any(Option::is_some);
        let is_solid = group.members[0].is_solid;
        (!is_solid, is_in_row, Reverse(group.area()), group.bounds)
    });
    groups
}

/// Takes all that touches `first` out of `loose`, and all that touches those.
fn gather(first: GroupMember, loose: &mut Vec<GroupMember>) -> ThingGroup {
    let mut members = vec![first];
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        members.extend(loose.extract_if(.., |other| stand_together(&member, other)));
        next += 1;
    }
    ThingGroup::of(members)
}

/// A row of shelves is no part of the crate at its end, or it could not grow with the wall.
fn stand_together(first: &GroupMember, second: &GroupMember) -> bool {
    let touches_along = |(axis, sides): (usize, [Side; 2])| {
        let ends_a_row = (first.lines_wall == Some(axis)) != (second.lines_wall == Some(axis));
        let touches = |side| first.rect.beside(side).intersects(second.rect);
        !ends_a_row && sides.into_iter().any(touches)
    };
    first.rect.intersects(second.rect) || AXES.into_iter().enumerate().any(touches_along)
}

fn note_rows_along_walls(members: &mut [GroupMember]) {
    let mut singles: Vec<ThingGroup> = members.iter().map(|&it| ThingGroup::of(vec![it])).collect();
    for axis in 0..2 {
        find_rows(&mut singles, axis);
        let [low, high] = AXES[1 - axis];
        for (member, single) in members.iter_mut().zip(&singles) {
            if single.rows[axis].is_some() && member.walls & (low.flag() | high.flag()) != 0 {
                member.lines_wall = Some(axis);
            }
        }
    }
}

fn find_rows(groups: &mut [ThingGroup], axis: usize) {
    let mut lines = BTreeMap::<(Likeness, i32), Vec<(i32, usize)>>::new();
    for (index, group) in groups.iter().enumerate() {
        let corner = group.bounds.min;
        let line = lines.entry((group.likeness(), along(corner, 1 - axis)));
        line.or_default().push((along(corner, axis), index));
    }
    for mut line in lines.into_values() {
        line.sort_unstable();
        let mut rest = &line[..];
        while let [first, second, ..] = rest {
            let step = second.0 - first.0;
            let is_even = |pair: &&[(i32, usize)]| pair[1].0 - pair[0].0 == step;
            let count = 1 + rest.windows(2).take_while(is_even).count();
            if count < LEAST_IN_A_ROW || step == 0 {
                rest = &rest[1..];
                continue;
            }
            for (index, &(_, group)) in (0..).zip(&rest[..count]) {
                let count = count as i32;
                groups[group].rows[axis] = Some(PlaceInRow { index, count, step });
            }
            rest = &rest[count..];
        }
    }
}
