//! Proposes the simple shapes to `corridors`: straight, bent and jogged.

use smallvec::{SmallVec, smallvec};

use super::route::{Route, mouth};
use crate::draft::{Draft, DraftRoom, gate_at};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::{CorridorStyle, Gate};

#[derive(Clone, Copy)]
pub(super) enum Form {
    Straight,
    /// Between facing walls, with a jog partway.
    Jogged,
    /// One bend, or with `jog` a staircase of three. `sideways` tells whether the first leg runs
    /// along x.
    Bent {
        sideways: bool,
        jog: bool,
    },
}

/// Which room keeps to a gate that is open already. That is how a corridor merges with another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reuse {
    Neither,
    From,
    To,
}

/// Where a route leaves a room, or enters it.
#[derive(Clone, Copy)]
struct RoomWall<'a> {
    room: &'a DraftRoom,
    side: Side,
}

/// The forms that suit a style, best first.
pub(super) fn of_style(
    style: CorridorStyle,
    is_side_view: bool,
    rng: &mut Rng,
) -> impl Iterator<Item = Form> + use<> {
    let sideways = rng.coin();
    let bent = |sideways, jog| Form::Bent { sideways, jog };
    let zigzag = [bent(sideways, true), bent(!sideways, true), Form::Jogged];
    let plain = [
        Form::Straight,
        bent(sideways, false),
        bent(!sideways, false),
    ];
    let zigzag_count = if style == CorridorStyle::Zigzag {
        zigzag.len()
    } else {
        0
    };
    // Doors at floor level are seldom in line, and a shaft between them is better than a hole in a room.
    let level = [Form::Straight, Form::Jogged]
        .into_iter()
        .filter(move |_| is_side_view);
    level
        .chain(zigzag.into_iter().take(zigzag_count))
        .chain(plain)
}

/// A route of the given form through random gates. Other rooms may be in its way.
pub(super) fn propose(
    draft: &Draft,
    [from, to]: [&DraftRoom; 2],
    form: Form,
    width: i32,
    reuse: Reuse,
    rng: &mut Rng,
) -> Option<Route> {
    let [leave, enter] = walls_for(form, from, to);
    let gates = if let Form::Straight = form {
        gates_in_line(draft, leave, enter, width, reuse, rng)?
    } else {
        let first = pick_gate(
            draft,
            leave,
            from.interior(),
            width,
            reuse == Reuse::From,
            rng,
        )?;
        let second = pick_gate(draft, enter, to.interior(), width, reuse == Reuse::To, rng)?;
        [first, second]
    };

    // From here on the first leg runs along x.
    let sideways = leave.side.is_sideways();
    let turn = |cell: Cell| if sideways { cell } else { cell.transposed() };
    let start = turn(mouth(from, gates[0], width));
    let end = turn(mouth(to, gates[1], width));
    let end_is_ahead = (end - start).dot(turn(leave.side.step())) >= 0;
    let points: SmallVec<[Cell; 6]> = match form {
        Form::Straight => {
            if start.y != end.y {
                return None;
            }
            smallvec![start, end]
        }
        Form::Jogged => {
            // Frozen: released maps make this draw before the checks.
            let x = partway(start.x, end.x, (start.x - end.x).abs() / 4, rng)?;
            if !end_is_ahead || (start.y - end.y).abs() <= width {
                return None;
            }
            smallvec![start, Cell::new(x, start.y), Cell::new(x, end.y), end]
        }
        Form::Bent { jog, .. } => {
            let start_is_ahead = (start - end).dot(turn(enter.side.step())) >= 0;
            if !end_is_ahead || !start_is_ahead {
                return None;
            }
            if jog {
                let x = partway(start.x, end.x, width + 1, rng)?;
                let y = partway(start.y, end.y, width + 1, rng)?;
                smallvec![
                    start,
                    Cell::new(x, start.y),
                    Cell::new(x, y),
                    Cell::new(end.x, y),
                    end
                ]
            } else {
                smallvec![start, Cell::new(end.x, start.y), end]
            }
        }
    };
    Some(Route {
        gates,
        points: points.into_iter().map(turn).collect(),
        width,
    })
}

/// The wall through which a route of this form leaves `from`, and the one where it enters `to`.
fn walls_for<'a>(form: Form, from: &'a DraftRoom, to: &'a DraftRoom) -> [RoomWall<'a>; 2] {
    let wall_facing = |room: &'a DraftRoom, other: &DraftRoom, sideways: bool| RoomWall {
        room,
        side: toward(room.center, other.center, sideways),
    };
    if let Form::Bent { sideways, .. } = form {
        return [
            wall_facing(from, to, sideways),
            wall_facing(to, from, !sideways),
        ];
    }
    let gap_along_x = |a: Rect, b: Rect| (b.min.x - a.end.x).max(a.min.x - b.end.x);
    let gap_x = gap_along_x(from.bounds, to.bounds);
    let gap_y = gap_along_x(from.bounds.transposed(), to.bounds.transposed());
    let sideways = gap_x > gap_y;
    [
        wall_facing(from, to, sideways),
        wall_facing(to, from, sideways),
    ]
}

/// A random gate in each of two facing walls, level with each other.
fn gates_in_line(
    draft: &Draft,
    leave: RoomWall,
    enter: RoomWall,
    width: i32,
    reuse: Reuse,
    rng: &mut Rng,
) -> Option<[Gate; 2]> {
    let sideways = leave.side.is_sideways();
    // The room that has less choice picks its gate first.
    let swap = reuse == Reuse::To || enter.room.gates.is_some();
    let (lead, other) = if swap { (enter, leave) } else { (leave, enter) };

    let level_with_other = stretched(other.room.interior(), sideways, lead.room.bounds);
    let shared = lead.room.interior().intersection(level_with_other);
    let lead_gate = pick_gate(draft, lead, shared, width, reuse != Reuse::Neither, rng)?;

    let level_with_gate = stretched(lead_gate.span, sideways, other.room.bounds);
    let lane = level_with_gate.intersection(other.room.interior());
    let other_gate = pick_gate(draft, other, lane, width, false, rng)?;
    if swap {
        Some([other_gate, lead_gate])
    } else {
        Some([lead_gate, other_gate])
    }
}

/// A random number between `a` and `b` that is at least `margin` from both, if there is one.
fn partway(a: i32, b: i32, margin: i32, rng: &mut Rng) -> Option<i32> {
    let low = a.min(b) + margin;
    let high = a.max(b) - margin;
    (low <= high).then(|| rng.between(low, high))
}

/// The direction from one cell to another, along x if `sideways` and otherwise along y.
fn toward(from: Cell, to: Cell, sideways: bool) -> Side {
    if sideways {
        if to.x > from.x {
            Side::Right
        } else {
            Side::Left
        }
    } else if to.y > from.y {
        Side::Down
    } else {
        Side::Up
    }
}

/// The rows (or, if not `sideways`, the columns) of `rect`, as they pass through `over`.
fn stretched(rect: Rect, sideways: bool, over: Rect) -> Rect {
    let (xs, ys) = if sideways { (over, rect) } else { (rect, over) };
    Rect {
        min: Cell::new(xs.min.x, ys.min.y),
        end: Cell::new(xs.end.x, ys.end.y),
    }
}

/// A random gate in the wall, level with `part` of the room's interior. With `reuse`, a gate that
/// is open already is preferred.
fn pick_gate(
    draft: &Draft,
    RoomWall { room, side }: RoomWall,
    part: Rect,
    width: i32,
    reuse: bool,
    rng: &mut Rng,
) -> Option<Gate> {
    if part.is_empty() {
        return None;
    }
    let wall = stretched(part, side.is_sideways(), room.bounds);
    let mut pick_among = |gates: &[Gate]| {
        let mut level = gates
            .iter()
            .copied()
            .filter(|gate| gate.side == side && wall.intersects(gate.span));
        let index = rng.index(level.clone().count());
        level.nth(index)
    };
    let gate = if reuse && let Some(open) = pick_among(&room.opened) {
        open
    } else if let Some(gates) = &room.gates {
        pick_among(gates)?
    } else if draft.is_side_view() && side.is_sideways() {
        pick_among(&draft.gates(room, side, width))?
    } else {
        new_gate(room.interior(), side, part, width, rng)
    };
    draft.can_open(room, gate).then_some(gate)
}

/// A random gate level with `part`, for a room that may have one anywhere in its wall.
fn new_gate(interior: Rect, side: Side, part: Rect, width: i32, rng: &mut Rng) -> Gate {
    let along = |cell: Cell| if side.is_sideways() { cell.y } else { cell.x };
    let slack = (along(part.size()) - width).max(0);
    // Doors look best away from the corners.
    let margin = (slack + 2) / 4;
    let offset = along(part.min - interior.min) + rng.between(margin, slack - margin);
    gate_at(interior, side, offset, width)
}
