//! The stage that makes a side view playable. It sets the landmarks on the ground, and adds steps,
//! platforms and ladders until the player can get everywhere and back, whichever doors are open.

mod crossings;
mod doors;
mod goals;
mod ledges;
mod liquids;
mod terrain;

use crate::draft::{Draft, FloorKind};
use crate::foundation::Error;
use crate::foundation::steps::pause;
use crate::grid::{BitGrid, Cell};
use crate::jumping::mending::{self, Demands, Flaw, Mended, Site};
use crate::jumping::{Block, Direction, Flight, Footing, Terrain};
use crate::map::{Rooms, SecretDoor};
use crate::recipe::{NO_FEATURE, Recipe};
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;
use doors::DoorStates;
use goals::Goals;

/// Mending for one state of the doors may spoil another, so all are gone through this often at most.
const MOST_PASSES: usize = 8;

/// What the earlier stages have made, apart from the draft.
pub(crate) struct Layout<'a> {
    pub rooms: &'a Rooms,
    pub landmarks: &'a mut Landmarks,
    pub features: &'a mut LaidFeatures,
    pub secrets: &'a [SecretDoor],
}

/// Does nothing to a map that is seen from above.
pub(crate) async fn build(
    draft: &mut Draft,
    layout: Layout<'_>,
    recipe: &Recipe,
) -> Result<Option<Box<Footing>>, Error> {
    let Some(jumper) = &recipe.side_view else {
        return Ok(None);
    };

    match build_for(Flight::of(jumper), draft, layout, recipe).await {
        Ok(footing) => Ok(Some(Box::new(footing))),
        Err(_) if draft.context().cancelled.is_set() => Err(Error::Cancelled),
        Err(Flaw::Trap(cell)) => Err(Error::Unplayable {
            cell,
            problem: "would be trapped at",
        }),
        Err(Flaw::OutOfReach(cell)) => Err(Error::Unplayable {
            cell,
            problem: "could not get to",
        }),
    }
}

async fn build_for(
    flight: Flight,
    draft: &mut Draft,
    layout: Layout<'_>,
    recipe: &Recipe,
) -> Result<Footing, Flaw> {
    let mut site = terrain::site_of(draft, &layout, flight, recipe);
    layout.landmarks.doorways = terrain::upright_doorways(&layout.landmarks.doorways, draft);
    let doors = DoorStates::of(&layout, &mut site);
    let goals = goals::anchor_all(&mut site, draft, layout.rooms, layout.landmarks, recipe)?;
    ledges::add(&mut site, draft, layout.rooms, recipe.passage_width());
    let states = mend_all(&mut site, &doors, &goals, draft).await?;
    goals.check_none_is_shut_off(&states, &doors)?;

    let organic = draft.organic().grown(site.flight.footprint.y + 1);
    draft.dig_cells(FloorKind::Organic, &site.dug().shared_with(&organic));
    draft.dig_cells(FloorKind::Corridor, &site.dug().without(&organic));
    crossings::finish_ladders(&mut site, draft);
    record_footholds(&site, draft, layout.features, recipe);

    let may_dig = site.diggable.clone();
    let mut footing = footing_of(site, &states, &goals);
    doors.reserve(&mut footing.reserved);
    crossings::reserve(&mut footing, draft);
    goals::lower_centers(draft, layout.rooms, &footing.ground);
    draft.settle_reach(&footing.ground);
    pause().await;

    // The middle of a room may get furniture, but no pool.
    let mut middles = BitGrid::new(draft.size());
    for &middle in &goals.positions[goals.first_of_rooms..] {
        middles.fill(footing.flight.body_at(middle));
    }
    for room in draft.rooms() {
        middles.set(room.center, true);
    }
    let middles = middles.without(&footing.reserved);
    footing.reserved.add(&middles);
    liquids::lay(draft, &mut footing, &may_dig, layout, recipe);
    footing.reserved = footing.reserved.without(&middles);
    Ok(footing)
}

/// Returns the graph of each state of the doors. The first has all of them open, and the terrain is
/// left that way.
async fn mend_all(
    site: &mut Site,
    doors: &DoorStates,
    goals: &Goals,
    draft: &Draft,
) -> Result<Vec<Mended>, Flaw> {
    for pass in 0..MOST_PASSES {
        let mut states = Vec::new();
        for state in 0..doors.count() {
            pause().await;

            let demands = Demands {
                home: goals.home,
                goals: &goals.positions,
                wants_all_ledges: pass == 0 && state == 0,
            };
            let mend = |site: &mut Site| mending::mend(site, &demands, &draft.context().cancelled);
            states.push(doors.with_shut(state, site, mend)?);
        }
        if states[1..].iter().all(|state| !state.has_changed) {
            return Ok(states);
        }
    }
    Err(Flaw::OutOfReach(goals.home))
}

/// Makes features of the platforms and ladders that were built.
fn record_footholds(site: &Site, draft: &Draft, features: &mut LaidFeatures, recipe: &Recipe) {
    let Some(ids) = &mut features.ids else { return };
    let platform = recipe.platform_id();
    let ladder = recipe.ladder_id();
    for row in draft.floor().rows() {
        for cell in row.cells() {
            let id = match site.terrain.block(cell) {
                Block::Platform => platform,
                Block::Ladder => ladder,
                _ => NO_FEATURE,
            };
            if id != NO_FEATURE {
                ids[cell] = id;
                features.covered.set(cell, true);
            }
        }
    }
}

fn footing_of(site: Site, states: &[Mended], goals: &Goals) -> Footing {
    let mut footing = Footing::new(site.flight, site.terrain);
    for &goal in &goals.positions[..goals.first_of_rooms] {
        footing.reserved.fill(footing.flight.body_at(goal));
    }
    for (index, Mended { graph, home, .. }) in states.iter().enumerate() {
        for direction in [Direction::Outwards, Direction::Back] {
            let marks = &mut vec![false; graph.ledges.len()];
            graph.flood(*home, direction, marks, |ledge, step| {
                if let Some(step) = step {
                    footing.reserve(step);
                }
                if index == 0 && direction == Direction::Outwards {
                    add_ground(&mut footing, graph.ledges[ledge as usize].cells());
                }
            });
        }
    }
    footing
}

fn add_ground(footing: &mut Footing, positions: impl Iterator<Item = Cell>) {
    for position in positions {
        for below in footing.mover().under(position).cells() {
            if footing.terrain.block(below).supports() {
                footing.ground.set(below - Cell::new(0, 1), true);
            }
        }
    }
}
