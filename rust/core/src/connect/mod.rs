//! Joins everything that the layouts and prefabs made into one region.

mod corridors;
mod detour;
mod lanes;
mod links;
mod tunnels;

pub(crate) use corridors::CorridorSettings;

use crate::draft::{Draft, Joining};
use crate::grid::{BitGrid, Cell};
use crate::observer::Observer;
use crate::random::Seed;
use crate::ratio::Ratio;
use corridors::{Need, Router};

/// The zones, as far as joining them goes.
pub(crate) struct Ground<'a> {
    pub areas: &'a [BitGrid],
    /// The cells of the organic zones, where tunnels look natural and count as chambers.
    pub wild: BitGrid,
    /// Floor that must survive and be joined: the start, or the crossings of a chunk.
    pub anchors: Vec<Cell>,
}

pub(crate) fn connect(
    draft: &mut Draft,
    ground: &Ground,
    settings: CorridorSettings,
    loop_ratio: Ratio,
    seed: Seed,
    observer: &mut dyn Observer,
) {
    draft.organic.remove(&draft.keep_out);
    let plan = links::plan(draft, ground.areas);
    if !plan.tree.is_empty() {
        let mut router = Router::new(draft, settings, seed.named("corridors").rng(), observer);
        for &link in &plan.tree {
            // A link with no route leaves two regions, which the tunnels join.
            router.dig(link, Need::Required);
        }
        let wanted = loop_ratio.of(plan.corridor_links as i64) as usize;
        let spare = if wanted == 0 { Vec::new() } else { plan.ranked_loops(wanted) };
        let made = spare.into_iter().filter(|&link| router.dig(link, Need::Optional)).take(wanted).count();
        router.close_gaps();
        if made < wanted {
            draft
                .warnings
                .push(format!("Only {made} of the {wanted} extra links of loop_ratio found a route."));
        }
    }
    open_onto_caves(draft);
    tunnels::join_regions(draft, ground, settings.width, seed.named("tunnels"), observer);
    open_pinches(draft, &ground.wild);
}

/// Opens the entrances of prefabs that already have organic floor in front of them.
fn open_onto_caves(draft: &mut Draft) {
    for index in 0..draft.plots.len() {
        let plot = &draft.plots[index];
        for gate in plot.gates.clone().filter(|_| plot.joining == Joining::Tunnels).unwrap_or_default() {
            let plot = &draft.plots[index];
            if draft.can_open(plot, gate) && draft.organic.any_in(gate.apron(plot.bounds)) {
                draft.open(index, gate);
            }
        }
    }
}

/// Where two floor cells touch only by a corner, digs a cell between them.
///
/// A body cannot pass such a pinch though the eye can, and a diagonal step would slip past a lock.
fn open_pinches(draft: &mut Draft, wild: &BitGrid) {
    // Opening one pinch can make another, but such chains die out quickly.
    const ROUNDS: usize = 12;
    let mut floor = draft.floor();
    // The lower rock cell of each pinch first. The upper one serves where that is a room's corner.
    for toward in [0, 4] {
        for _ in 0..ROUNDS {
            let mut pinches = floor.map(|cells| {
                let at = |turn: usize| cells.ring[(toward + turn) % 8];
                !cells.own & at(0) & (at(2) & !at(1) | at(6) & !at(7))
            });
            pinches.remove(&draft.keep_out);
            if pinches.count() == 0 {
                break;
            }
            floor.add(&pinches);
            draft.corridors.add(&pinches);
            pinches.keep(wild);
            draft.organic.add(&pinches);
        }
    }
}
