//! Mends a terrain until no ledge is a trap, and every goal can be got to.
//!
//! Each round builds the graph of the ledges as they are, and adds the cheapest routes that it
//! lacks. A new platform may spoil an older move, so only a round that finds nothing to add counts.
//! A cell is dug once, and built on and cleared once, so the rounds come to an end.

mod routes;
mod site;
mod steps;
mod tight_spots;
mod vicinity;

pub(crate) use site::Site;

use super::ledges::{Direction, LedgeGraph, LedgeId};
use super::terrain::Terrain;
use crate::foundation::CancelFlag;
use crate::grid::Cell;
use routes::{RouteSearch, Task};
use steps::Effort;

/// The rounds that keep to what looks best, unless that leads nowhere.
const PLAIN_ROUNDS: u32 = 8;
/// How far from a ledge a search first looks for a route to it. It does not grow with the rounds,
/// since a large map has more of them.
const RADIUS: i32 = 11;
/// The first round has the most to do, and leaves the hard cases to the next.
const FIRST_RADIUS: i32 = 7;
const MOST_ROUNDS: u32 = 64;

/// What a terrain must offer.
pub(crate) struct Demands<'a> {
    /// Every ledge that is not shut off must lead to this position.
    pub home: Cell,
    /// These positions must be reached from home, unless rock or a door shuts them off.
    pub goals: &'a [Cell],
    /// Whether other ledges are to be reached too, where that takes little.
    pub wants_all_ledges: bool,
}

pub(crate) struct Mended {
    pub graph: LedgeGraph,
    pub home: LedgeId,
    pub has_changed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    /// A position from which no way leads home.
    Trap(Cell),
    OutOfReach(Cell),
}

pub(crate) fn mend(
    site: &mut Site,
    demands: &Demands,
    cancelled: &CancelFlag,
) -> Result<Mended, Flaw> {
    let first_edit = site.edits();
    let mut wants_all_ledges = demands.wants_all_ledges;
    let mut flaw = Flaw::OutOfReach(demands.home);
    let mut dug_before = site.dug().count();
    let mut region = site.region_around(demands.home);
    for round in 0..MOST_ROUNDS {
        if site.dug().count() > dug_before {
            region = site.region_around(demands.home);
        }
        dug_before = site.dug().count();

        let graph = LedgeGraph::new(&site.mover(), region.rows());

        let Some(home) = graph.ledge_at(demands.home).filter(|_| !cancelled.is_set()) else {
            break;
        };
        let mut repair = |direction, marks: &[bool], needed: &[bool], wants_all| {
            let radius = if round == 0 { FIRST_RADIUS } else { RADIUS };
            let task = Task {
                graph: &graph,
                direction,
                marks,
                needed,
                wants_all,
                effort: Effort::Plain,
                radius,
            };
            repair(site, task, round < PLAIN_ROUNDS)
        };

        let leads_home = graph.linked(home, Direction::Back);
        let traps: Vec<bool> = leads_home.iter().map(|leads| !leads).collect();
        if let Some(trap) = traps.iter().position(|&is_trap| is_trap) {
            flaw = Flaw::Trap(graph.ledges[trap].min);
            if repair(Direction::Back, &leads_home, &traps, false) {
                continue;
            }
            break;
        }

        let is_reached = graph.linked(home, Direction::Outwards);
        let mut missed = vec![false; graph.ledges.len()];
        for &goal in demands.goals.iter().filter(|&&goal| region.has(goal)) {
            let ledge = graph.ledge_at(goal).ok_or(Flaw::OutOfReach(goal))? as usize;
            if !is_reached[ledge] {
                missed[ledge] = true;
                flaw = Flaw::OutOfReach(goal);
            }
        }
        let misses_a_goal = missed.contains(&true);
        let wants_all = std::mem::take(&mut wants_all_ledges) && is_reached.contains(&false);
        if (misses_a_goal || wants_all)
            && repair(Direction::Outwards, &is_reached, &missed, wants_all)
        {
            continue;
        }
        if misses_a_goal {
            break;
        }
        if let Some(trap) = tight_spots::find_trap(site, &region) {
            return Err(Flaw::Trap(trap));
        }
        return Ok(Mended {
            graph,
            home,
            has_changed: site.edits() > first_edit,
        });
    }

    Err(flaw)
}

/// Searches with more and more effort, until something was changed. Tells whether anything was.
fn repair(site: &mut Site, task: Task, may_be_plain: bool) -> bool {
    let before = site.edits();
    let everywhere = site
        .terrain
        .bounds()
        .width()
        .max(site.terrain.bounds().height());
    let tries = [
        (Effort::Plain, task.radius),
        (Effort::Plain, 3 * task.radius),
        (Effort::Thorough, task.radius),
        (Effort::Thorough, 3 * task.radius),
        (Effort::Thorough, everywhere),
    ];
    for (effort, radius) in tries {
        if effort == Effort::Thorough || may_be_plain {
            RouteSearch::new(
                site,
                Task {
                    effort,
                    radius,
                    ..task
                },
            )
            .run();
        }
        if site.edits() > before || !task.needed.contains(&true) {
            break;
        }
    }
    site.edits() > before
}
