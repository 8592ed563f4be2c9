//! Digs the corridor of each link: simple shapes are proposed first, and a search finds the rest.

use super::detour;
use super::lanes::Lanes;
use super::links::Link;
use crate::draft::{Draft, Plot, gate_at};
use crate::grid::{Cell, Rect, Side};
use crate::observer::Observer;
use crate::random::Rng;
use crate::recipe::{CorridorStyle, Gate};

const TRIES_PER_FORM: u32 = 5;
/// The most rock between two corridors in line that straightening digs through.
const SMALL_GAP: i32 = 2;

#[derive(Clone, Copy)]
pub(crate) struct CorridorSettings {
    pub style: CorridorStyle,
    pub width: i32,
    pub straighten: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// Dug narrower, or beside another, if it has to be.
    Required,
    Optional,
}

#[derive(Clone, Copy)]
enum Form {
    Straight,
    /// Between facing walls, with a jog partway.
    Jogged,
    /// One bend. `sideways` tells whether the first leg runs along x.
    Bent {
        sideways: bool,
        jog: bool,
    },
}

/// A corridor from a gate of one room to a gate of another.
pub(super) struct Route {
    pub gates: [Gate; 2],
    /// The corners of the brush's trail, from the mouth of the first gate to that of the second.
    pub points: Vec<Cell>,
    pub width: i32,
}

impl Route {
    /// The straight lines of the trail, with the steps through both doorways.
    fn lines(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let ends = [self.points[0], self.points[self.points.len() - 1]];
        let doorsteps = [0, 1].map(|i| (ends[i] - self.gates[i].side.step(), ends[i]));
        self.points.windows(2).map(|pair| (pair[0], pair[1])).chain(doorsteps)
    }

    fn legs(&self, plots: [&Plot; 2]) -> Vec<Rect> {
        let aprons = [0, 1].map(|i| self.gates[i].apron(plots[i].bounds));
        let between = aprons[0].union(aprons[1]);
        let facing = self.gates[0].side == self.gates[1].side.opposite();
        let breadth = if self.gates[0].side.is_sideways() { between.height() } else { between.width() };
        if facing && self.points.len() == 2 && breadth == self.width {
            // Two rooms may be closer than the brush is long.
            return vec![between];
        }
        self.points
            .windows(2)
            .map(|pair| brush(pair[0], self.width).union(brush(pair[1], self.width)))
            .collect()
    }
}

pub(super) fn brush(at: Cell, width: i32) -> Rect {
    Rect::new(at, Cell::splat(width))
}

/// Where the brush stands just outside a gate.
pub(super) fn mouth(plot: &Plot, gate: Gate, width: i32) -> Cell {
    let apron = gate.apron(plot.bounds);
    let centered = (gate.width() - width).div_euclid(2);
    apron.min
        + match gate.side {
            Side::Up => Cell::new(centered, 1 - width),
            Side::Right => Cell::new(0, centered),
            Side::Down => Cell::new(centered, 0),
            Side::Left => Cell::new(1 - width, centered),
        }
}

pub(super) struct Router<'a> {
    draft: &'a mut Draft,
    settings: CorridorSettings,
    /// Stays empty when corridors are not straightened.
    lanes: Lanes,
    lines: Vec<(Cell, Cell, i32)>,
    rng: Rng,
    observer: &'a mut dyn Observer,
}

impl<'a> Router<'a> {
    pub(super) fn new(
        draft: &'a mut Draft,
        settings: CorridorSettings,
        rng: Rng,
        observer: &'a mut dyn Observer,
    ) -> Self {
        Self { lanes: Lanes::new(draft.size()), draft, settings, lines: Vec::new(), rng, observer }
    }

    /// Digs the link, and tells whether it could.
    pub(super) fn dig(&mut self, link: Link, need: Need) -> bool {
        let plots = self.plots(link);
        if plots[0].bounds.intersects(plots[1].bounds) {
            return self.open_shared_wall(link);
        }
        let narrowest = if need == Need::Required { 1 } else { self.settings.width };
        let route = (narrowest..=self.settings.width).rev().find_map(|width| {
            self.simple_route(link, width).or_else(|| {
                let found = detour::search(self.draft, &self.lanes, self.plots(link), width);
                found.filter(|route| need == Need::Required || !self.is_crowded(route))
            })
        });
        route.map(|route| self.commit(link, &route)).is_some()
    }

    /// Joins corridors that lie in one line with a small gap between them.
    pub(super) fn close_gaps(&mut self) {
        for (from, to, width) in std::mem::take(&mut self.lines) {
            let step = Cell::new((to.x - from.x).signum(), (to.y - from.y).signum());
            for (end, step) in [(to, step), (from, step * -1)] {
                let resumes = |far: &Cell| self.lanes.is_used(*far, *far + step);
                let far = (0..=width + SMALL_GAP).map(|distance| end + step * distance).find(resumes);
                let Some(far) = far.filter(|&far| far != end) else { continue };
                let gap = brush(end, width).union(brush(far, width));
                if self.draft.is_diggable(gap) && !self.lanes.is_crowded(end, far) {
                    self.draft.corridors.fill(gap);
                    self.lanes.record(end, far, width);
                    self.observer.dug(&[gap]);
                }
            }
        }
    }

    fn plots(&self, (a, b): Link) -> [&Plot; 2] {
        [&self.draft.plots[a], &self.draft.plots[b]]
    }

    /// Opens a gate of the first room that leads straight onto the floor of the second.
    fn open_shared_wall(&mut self, link: Link) -> bool {
        let [plot, other] = self.plots(link);
        let leads_in = |gate: &&Gate| {
            let middle = crate::draft::middle_gate(other.interior(), gate.side.opposite(), gate.width());
            middle.span == gate.span && plot.admits(**gate)
        };
        let Some(&gate) = plot.gates.iter().flatten().find(leads_in) else { return false };
        self.draft.plots[link.0].opened.push(gate);
        self.draft.corridors.fill(gate.span);
        self.observer.dug(&[gate.span]);
        true
    }

    fn simple_route(&mut self, link: Link, width: i32) -> Option<Route> {
        let first = self.rng.coin();
        let bent = |sideways, jog| Form::Bent { sideways, jog };
        let plain = [Form::Straight, bent(first, false), bent(!first, false)];
        let zigzag = [bent(first, true), bent(!first, true), Form::Jogged];
        let forms = match self.settings.style {
            CorridorStyle::L => &plain[..],
            CorridorStyle::Zigzag => &[zigzag, plain].concat(),
        };
        for &form in forms {
            for attempt in 0..TRIES_PER_FORM {
                let Some(route) = self.propose(link, form, width, attempt) else { continue };
                let legs = route.legs(self.plots(link));
                if legs.iter().all(|&leg| self.draft.is_diggable(leg)) && !self.is_crowded(&route) {
                    return Some(route);
                }
            }
        }
        None
    }

    /// A route of the given form through random gates. The second and third attempts reuse open gates,
    /// which is how a corridor that would run beside another merges with it.
    fn propose(&mut self, (a, b): Link, form: Form, width: i32, attempt: u32) -> Option<Route> {
        let (draft, rng) = (&*self.draft, &mut self.rng);
        let (from, to) = (&draft.plots[a], &draft.plots[b]);
        let reuse = |turn: u32| self.settings.straighten && attempt == turn;
        let apart = |low: Rect, high: Rect| (high.min.x - low.end.x).max(low.min.x - high.end.x);
        let sideways = match form {
            Form::Bent { sideways, .. } => sideways,
            _ => apart(from.bounds, to.bounds) > apart(from.bounds.transposed(), to.bounds.transposed()),
        };
        let leave = toward(from.center, to.center, sideways);
        let enter = toward(to.center, from.center, sideways != matches!(form, Form::Bent { .. }));

        let gates = if let Form::Straight = form {
            // Lead with the room that has less choice.
            let swap = reuse(2) || to.gates.is_some();
            let (lead, lead_side, other, other_side) =
                if swap { (to, enter, from, leave) } else { (from, leave, to, enter) };
            let shared = lead.interior().intersection(stretched(other.interior(), sideways, lead.bounds));
            let first = pick_gate(draft, lead, lead_side, shared, width, reuse(1) || reuse(2), rng)?;
            let lane = stretched(first.span, sideways, other.bounds).intersection(other.interior());
            let second = pick_gate(draft, other, other_side, lane, width, false, rng)?;
            if swap { [second, first] } else { [first, second] }
        } else {
            let first = pick_gate(draft, from, leave, from.interior(), width, reuse(1), rng)?;
            [first, pick_gate(draft, to, enter, to.interior(), width, reuse(2), rng)?]
        };

        // From here on the first leg runs along x.
        let turn = |cell: Cell| if sideways { cell } else { cell.transposed() };
        let [p, q] = [mouth(from, gates[0], width), mouth(to, gates[1], width)].map(turn);
        let ahead = (q - p).dot(turn(leave.step())) >= 0;
        let mut partway = |a: i32, b: i32, margin: i32| {
            let (low, high) = (a.min(b) + margin, a.max(b) - margin);
            (low <= high).then(|| rng.between(low, high))
        };
        let points = match form {
            Form::Straight => (p.y == q.y).then(|| vec![p, q])?,
            Form::Jogged => {
                let x = partway(p.x, q.x, (p.x - q.x).abs() / 4)
                    .filter(|_| ahead && (p.y - q.y).abs() > width)?;
                vec![p, Cell::new(x, p.y), Cell::new(x, q.y), q]
            }
            Form::Bent { .. } if !ahead || (p - q).dot(turn(enter.step())) < 0 => return None,
            Form::Bent { jog: false, .. } => vec![p, Cell::new(q.x, p.y), q],
            Form::Bent { jog: true, .. } => {
                let jog = Cell::new(partway(p.x, q.x, width + 1)?, partway(p.y, q.y, width + 1)?);
                vec![p, Cell::new(jog.x, p.y), jog, Cell::new(q.x, jog.y), q]
            }
        };
        Some(Route { gates, points: points.into_iter().map(turn).collect(), width })
    }

    fn is_crowded(&self, route: &Route) -> bool {
        route.lines().any(|(from, to)| self.lanes.is_crowded(from, to))
    }

    fn commit(&mut self, link: Link, route: &Route) {
        let mut parts = route.legs(self.plots(link));
        parts.iter().for_each(|&leg| self.draft.corridors.fill(leg));
        for (plot, gate) in [link.0, link.1].into_iter().zip(route.gates) {
            self.draft.open(plot, gate);
            parts.push(gate.passage(self.draft.plots[plot].bounds));
        }
        self.observer.dug(&parts);
        if self.settings.straighten {
            for (from, to) in route.lines().filter(|(from, to)| from != to) {
                self.lanes.record(from, to, route.width);
                self.lines.push((from, to, route.width));
            }
        }
    }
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
    Rect { min: Cell::new(xs.min.x, ys.min.y), end: Cell::new(xs.end.x, ys.end.y) }
}

/// A random gate in one side of the plot, level with `part` of its interior.
fn pick_gate(
    draft: &Draft,
    plot: &Plot,
    side: Side,
    part: Rect,
    width: i32,
    reuse: bool,
    rng: &mut Rng,
) -> Option<Gate> {
    if part.is_empty() {
        return None;
    }
    let wall = stretched(part, side.is_sideways(), plot.bounds);
    let mut among = |gates: &[Gate]| {
        let level = gates.iter().copied().filter(|gate| gate.side == side && wall.intersects(gate.span));
        rng.pick(&level.collect::<Vec<_>>())
    };
    let open = if reuse { among(&plot.opened) } else { None };
    let gate = match (open, &plot.gates) {
        (Some(gate), _) => gate,
        (None, Some(gates)) => among(gates)?,
        (None, None) => {
            let along = |cell: Cell| if side.is_sideways() { cell.y } else { cell.x };
            let slack = (along(part.size()) - width).max(0);
            // Doors look best away from the corners.
            let margin = (slack + 2) / 4;
            let offset = along(part.min - plot.interior().min) + rng.between(margin, slack - margin);
            gate_at(plot.interior(), side, offset, width)
        }
    };
    draft.can_open(plot, gate).then_some(gate)
}
