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
    /// One bend. `sideways` tells whether the first leg runs along x.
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

/// The forms that suit a style, best first.
pub(super) fn of_style(style: CorridorStyle, rng: &mut Rng) -> impl Iterator<Item = Form> + use<> {
    let first = rng.coin();
    let bent = |sideways, jog| Form::Bent { sideways, jog };
    let zigzag = [bent(first, true), bent(!first, true), Form::Jogged];
    let plain = [Form::Straight, bent(first, false), bent(!first, false)];
    zigzag
        .into_iter()
        .filter(move |_| style == CorridorStyle::Zigzag)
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
    let apart = |low: Rect, high: Rect| (high.min.x - low.end.x).max(low.min.x - high.end.x);
    let sideways = match form {
        Form::Bent { sideways, .. } => sideways,
        _ => {
            apart(from.bounds, to.bounds) > apart(from.bounds.transposed(), to.bounds.transposed())
        }
    };
    let leave = toward(from.center, to.center, sideways);
    let enter = toward(
        to.center,
        from.center,
        sideways != matches!(form, Form::Bent { .. }),
    );

    let gates = if let Form::Straight = form {
        // Lead with the room that has less choice.
        let swap = reuse == Reuse::To || to.gates.is_some();
        let (lead, lead_side, other, other_side) = if swap {
            (to, enter, from, leave)
        } else {
            (from, leave, to, enter)
        };
        let shared =
            lead.interior()
                .intersection(stretched(other.interior(), sideways, lead.bounds));
        let first = pick_gate(
            draft,
            lead,
            lead_side,
            shared,
            width,
            reuse != Reuse::Neither,
            rng,
        )?;
        let lane = stretched(first.span, sideways, other.bounds).intersection(other.interior());
        let second = pick_gate(draft, other, other_side, lane, width, false, rng)?;
        if swap {
            [second, first]
        } else {
            [first, second]
        }
    } else {
        let first = pick_gate(
            draft,
            from,
            leave,
            from.interior(),
            width,
            reuse == Reuse::From,
            rng,
        )?;
        [
            first,
            pick_gate(
                draft,
                to,
                enter,
                to.interior(),
                width,
                reuse == Reuse::To,
                rng,
            )?,
        ]
    };

    // From here on the first leg runs along x.
    let turn = |cell: Cell| if sideways { cell } else { cell.transposed() };
    let [p, q] = [mouth(from, gates[0], width), mouth(to, gates[1], width)].map(turn);
    let ahead = (q - p).dot(turn(leave.step())) >= 0;
    let mut partway = |a: i32, b: i32, margin: i32| {
        let low = a.min(b) + margin;
        let high = a.max(b) - margin;
        (low <= high).then(|| rng.between(low, high))
    };
    let points: SmallVec<[Cell; 6]> = match form {
        Form::Straight => (p.y == q.y).then(|| smallvec![p, q])?,
        Form::Jogged => {
            let x = partway(p.x, q.x, (p.x - q.x).abs() / 4)
                .filter(|_| ahead && (p.y - q.y).abs() > width)?;
            smallvec![p, Cell::new(x, p.y), Cell::new(x, q.y), q]
        }
        Form::Bent { .. } if !ahead || (p - q).dot(turn(enter.step())) < 0 => return None,
        Form::Bent { jog: false, .. } => smallvec![p, Cell::new(q.x, p.y), q],
        Form::Bent { jog: true, .. } => {
            let jog = Cell::new(partway(p.x, q.x, width + 1)?, partway(p.y, q.y, width + 1)?);
            smallvec![p, Cell::new(jog.x, p.y), jog, Cell::new(q.x, jog.y), q]
        }
    };
    Some(Route {
        gates,
        points: points.into_iter().map(turn).collect(),
        width,
    })
}

fn toward(from: Cell, to: Cell, sideways: bool) -> Side {
    match sideways {
        true if to.x > from.x => Side::Right,
        true => Side::Left,
        false if to.y > from.y => Side::Down,
        false => Side::Up,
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

/// A random gate in one side of the room, level with `part` of its interior.
fn pick_gate(
    draft: &Draft,
    room: &DraftRoom,
    side: Side,
    part: Rect,
    width: i32,
    reuse: bool,
    rng: &mut Rng,
) -> Option<Gate> {
    if part.is_empty() {
        return None;
    }
    let wall = stretched(part, side.is_sideways(), room.bounds);
    let mut among = |gates: &[Gate]| {
        let mut level = gates
            .iter()
            .copied()
            .filter(|gate| gate.side == side && wall.intersects(gate.span));
        level.nth(rng.index(level.clone().count()))
    };
    let open = if reuse { among(&room.opened) } else { None };
    let gate = match (open, &room.gates) {
        (Some(gate), _) => gate,
        (None, Some(gates)) => among(gates)?,
        (None, None) => {
            let along = |cell: Cell| if side.is_sideways() { cell.y } else { cell.x };
            let slack = (along(part.size()) - width).max(0);
            // Doors look best away from the corners.
            let margin = (slack + 2) / 4;
            let offset =
                along(part.min - room.interior().min) + rng.between(margin, slack - margin);
            gate_at(room.interior(), side, offset, width)
        }
    };
    draft.can_open(room, gate).then_some(gate)
}
