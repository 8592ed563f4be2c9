//! Grows a set of ledges by the cheapest route to one more, again and again.
//!
//! The search runs through air and rock, and pays for what it would have to build and dig. It goes
//! along the moves for ledges that are out of reach, and against them for traps.

use std::ops::Range;

use super::site::Site;
use super::steps::{self, Effort, Place, PlaceCost, Stance, Step};
use super::vicinity::Vicinity;
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::jumping::ledges::{Direction, LedgeGraph, LedgeId};
use crate::jumping::terrain::Terrain;

/// A ledge that nothing needs is worth this much for each of its cells.
const WORTH_OF_A_CELL: u32 = steps::PLATFORM / 2;
const MOST_WORTH: u32 = 3 * steps::PLATFORM;
/// How far a new foothold changes the cost of others.
const INFLUENCE: i32 = 5;
const STANCES: [Stance; 3] = [Stance::Standing, Stance::Climbing, Stance::Falling];

/// What one search is to do.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub graph: &'a LedgeGraph,
    pub direction: Direction,
    /// Which ledges are in the set.
    pub marks: &'a [bool],
    /// Which others must join it.
    pub needed: &'a [bool],
    /// Whether the rest join too, where they are worth their routes.
    pub wants_all: bool,
    pub effort: Effort,
    /// Routes stay this near to the ledges outside the set.
    pub radius: i32,
}

impl Task<'_> {
    fn wants(&self, ledge: usize) -> bool {
        self.needed[ledge] || self.wants_all
    }
}

/// What is known of one place.
#[derive(Clone, Copy)]
struct Node {
    /// Of the cheapest known route from the set.
    cost: u16,
    /// The index of that route's last step.
    step: u16,
    own_cost: PlaceCost,
}

pub(super) struct RouteSearch<'a> {
    site: &'a mut Site,
    task: Task<'a>,
    /// As the search takes them, so reversed if it goes back.
    steps: Vec<Step>,
    /// For each stance, the indices of its steps: those that may end anywhere, and those that need a
    /// ledge.
    steps_from: [[Range<usize>; 2]; 3],
    marks: Vec<bool>,
    needed_left: usize,
    /// Where routes may lead.
    area: Vicinity,
    /// The positions from which one step might reach a ledge outside the set.
    near_ledges: BitGrid,
    /// A grid for each stance. That of a stance which is never taken is empty.
    nodes: [Grid<Node>; 3],
    /// For each cost, the places that are still to be followed.
    queue: Vec<Vec<Place>>,
    /// No cheaper place is in the queue.
    least_cost: usize,
}

impl<'a> RouteSearch<'a> {
    pub(super) fn new(site: &'a mut Site, task: Task<'a>) -> Self {
        let mut steps = steps::all_steps(&site.flight, task.effort);
        if task.direction == Direction::Back {
            steps = steps.into_iter().map(Step::reversed).collect();
        }
        let group_of = |step: &Step| (step.from as u8, step.needs_a_ledge);
        steps.sort_by_key(group_of);
        let indices_of = |group| {
            steps.partition_point(|step| group_of(step) < group)
                ..steps.partition_point(|step| group_of(step) <= group)
        };
        let steps_from = STANCES.map(|stance| {
            [false, true].map(|needs_a_ledge| indices_of((stance as u8, needs_a_ledge)))
        });

        let size = site.terrain.bounds().size();
        let mut area = Vicinity::new(size, task.radius);
        let mut near_ledges = BitGrid::new(size);
        let offsets = Rect::around(steps.iter().map(|step| step.offset)).unwrap_or_default();
        for (index, &ledge) in task.graph.ledges.iter().enumerate() {
            if !task.marks[index] && task.wants(index) {
                area.add(ledge);
            }
            if !task.marks[index] {
                near_ledges.fill(Rect {
                    min: ledge.min - offsets.end + Cell::splat(1),
                    end: ledge.end - offsets.min,
                });
            }
        }
        let unreached = Node {
            cost: u16::MAX,
            step: 0,
            own_cost: PlaceCost::UNKNOWN,
        };
        let grid_for = |stance| {
            let is_taken = steps.iter().any(|step| step.to == stance);
            Grid::new(if is_taken { size } else { Cell::default() }, unreached)
        };
        Self {
            nodes: STANCES.map(grid_for),
            site,
            task,
            steps,
            steps_from,
            marks: task.marks.to_vec(),
            needed_left: task.needed.iter().filter(|&&is_needed| is_needed).count(),
            area,
            near_ledges,
            queue: Vec::new(),
            least_cost: 0,
        }
    }

    pub(super) fn run(mut self) {
        for (ledge, &is_marked) in (0..).zip(self.task.marks) {
            if is_marked {
                self.add_ledge(ledge);
            }
        }
        let most_for_others = if self.task.wants_all { MOST_WORTH } else { 0 };
        while let Some((place, cost)) = self.pop() {
            if self.needed_left == 0 && cost >= most_for_others {
                return;
            }
            let other_ledge = self
                .ledge_of(place)
                .filter(|&ledge| !self.marks[ledge as usize]);
            match other_ledge {
                Some(ledge) if self.is_worth(ledge, cost) => self.join(place, ledge),
                _ if self.area.has(place.position) => self.follow(place, cost),
                _ => {}
            }
        }
    }

    fn pop(&mut self) -> Option<(Place, u32)> {
        loop {
            match self.queue.get_mut(self.least_cost)?.pop() {
                Some(place) if usize::from(self.node(place).cost) == self.least_cost => {
                    return Some((place, self.least_cost as u32));
                }
                Some(_) => {}
                None => self.least_cost += 1,
            }
        }
    }

    fn is_worth(&self, ledge: LedgeId, cost: u32) -> bool {
        let cells = self.task.graph.ledges[ledge as usize].width() as u32;
        let worth = MOST_WORTH.min(cells * WORTH_OF_A_CELL);
        self.task.needed[ledge as usize] || (self.task.wants_all && cost < worth)
    }

    fn ledge_of(&self, place: Place) -> Option<LedgeId> {
        let ledge = self.task.graph.ledge_at(place.position)?;
        (place.stance == self.stance_on_ledge(place.position)).then_some(ledge)
    }

    fn stance_on_ledge(&self, position: Cell) -> Stance {
        if self.site.flight.climbs_ladders && !self.site.mover().is_supported(position) {
            Stance::Climbing
        } else {
            Stance::Standing
        }
    }

    /// Tries each step from the place.
    fn follow(&mut self, place: Place, cost: u32) {
        let [anywhere, onto_ledges] = self.steps_from[place.stance as usize].clone();
        for index in anywhere {
            self.try_if_cheaper(place, index, cost);
        }
        if self.near_ledges.has(place.position) {
            for index in onto_ledges {
                if self
                    .task
                    .graph
                    .ledge_at(place.position + self.steps[index].offset)
                    .is_some()
                {
                    self.try_if_cheaper(place, index, cost);
                }
            }
        }
    }

    #[inline(always)]
    fn try_if_cheaper(&mut self, place: Place, index: usize, cost: u32) {
        let step = &self.steps[index];
        let least = cost + step.cost;
        if let Some(node) = self.nodes[step.to as usize].get(place.position + step.offset)
            && least + node.own_cost.at_least(step) < node.cost.into()
        {
            self.try_step(place, index, least);
        }
    }

    /// `cost` is that of the route so far, with the step's own.
    fn try_step(&mut self, place: Place, index: usize, cost: u32) {
        let step = self.steps[index];
        let next = Place {
            position: place.position + step.offset,
            stance: step.to,
        };
        let node = &mut self.nodes[next.stance as usize][next.position];
        if node.own_cost == PlaceCost::UNKNOWN {
            node.own_cost = match self.area.has(next.position) {
                true => self.site.cost_of_place(next, self.task.effort),
                false => PlaceCost::IMPOSSIBLE,
            };
        }
        let known = u32::from(node.cost);
        let cost = cost + node.own_cost.at_least(&step);
        let (from, step) = self.as_played(place, step);
        if cost < known
            && let Some(way) = self.site.cost_of_way(from, &step)
            && cost + way < known
            && (way > 0 || !self.is_known_to_fail(place, next))
        {
            self.arrive(next, cost + way, index);
        }
    }

    /// A step that the search takes from `place`, as the player takes it, and where they begin.
    fn as_played(&self, place: Place, step: Step) -> (Cell, Step) {
        match self.task.direction {
            Direction::Outwards => (place.position, step),
            Direction::Back => (place.position + step.offset, step.reversed()),
        }
    }

    /// Whether the step leads from the set straight onto another ledge. If it worked as things are,
    /// the graph would have it.
    fn is_known_to_fail(&self, near: Place, far: Place) -> bool {
        let is_marked = |place| self.ledge_of(place).map(|ledge| self.marks[ledge as usize]);
        is_marked(far) == Some(false) && is_marked(near) == Some(true)
    }

    /// Builds the route to a ledge, and takes in all that it links.
    fn join(&mut self, end: Place, ledge: LedgeId) {
        let effort = self.task.effort;
        let mut built = Vec::new();
        for (before, step, place) in self.route_to(end) {
            let (from, step) = self.as_played(before, step);
            // If the route breaks off, the next round will see that and look for another.
            if !self.site.build_step(from, &step, place, effort) {
                break;
            }
            built.push(place);
        }
        for place in built {
            if place.stance == Stance::Standing && effort == Effort::Plain {
                self.site.finish_platform(place.position);
            }
            if place.stance != Stance::Falling {
                self.arrive(place, 0, 0);
            }
            self.forget_costs_around(place.position);
        }

        let mut joined = Vec::new();
        let visit = |ledge, _| joined.push(ledge);
        self.task
            .graph
            .flood(ledge, self.task.direction, &mut self.marks, visit);
        for index in joined.iter().map(|&ledge| ledge as usize) {
            self.needed_left -= usize::from(self.task.needed[index]);
            if self.task.wants(index) {
                self.area.remove(self.task.graph.ledges[index]);
            }
        }
        for ledge in joined {
            self.add_ledge(ledge);
        }
    }

    /// Each step from the set to `end`, with the place before it and the place after it.
    fn route_to(&self, end: Place) -> Vec<(Place, Step, Place)> {
        let mut route = Vec::new();
        let mut place = end;
        while self.node(place).cost > 0 {
            let step = self.steps[usize::from(self.node(place).step)];
            let before = Place {
                position: place.position - step.offset,
                stance: step.from,
            };
            route.push((before, step, place));
            place = before;
        }
        route.reverse();
        route
    }

    fn forget_costs_around(&mut self, position: Cell) {
        let area =
            Rect::of_cell(position).grown_by(Cell::new(INFLUENCE, self.site.flight.footprint.y));
        for nodes in &mut self.nodes {
            for cell in area.intersection(nodes.bounds()).cells() {
                nodes[cell].own_cost = PlaceCost::UNKNOWN;
            }
        }
    }

    fn add_ledge(&mut self, ledge: LedgeId) {
        for position in self.task.graph.ledges[ledge as usize].cells() {
            if self.area.has(position) {
                let stance = self.stance_on_ledge(position);
                self.arrive(Place { position, stance }, 0, 0);
            }
        }
    }

    fn node(&self, place: Place) -> Node {
        self.nodes[place.stance as usize][place.position]
    }

    fn arrive(&mut self, place: Place, cost: u32, step: usize) {
        let node = &mut self.nodes[place.stance as usize][place.position];
        node.cost = cost as u16;
        node.step = step as u16;
        let cost = cost as usize;
        if self.queue.len() <= cost {
            self.queue.resize_with(cost + 1, Vec::new);
        }
        self.queue[cost].push(place);
        self.least_cost = self.least_cost.min(cost);
    }
}
