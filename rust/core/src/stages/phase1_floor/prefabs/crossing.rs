//! Checks that the jumper of a side view can cross a prefab as it is drawn.
//!
//! The prefab is set in rock, with a porch outside each entrance. Footholds may be built in the
//! porches and doorways, as they may in a map, but not in the room.

use crate::foundation::{CancelFlag, Error, Result, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::jumping::mending::{self, Demands, Flaw, Site};
use crate::jumping::{Block, BlockGrid, Direction, Flight, Terrain};
use crate::recipe::{Gate, PrefabShape, Recipe};

/// The side of a porch, which has room for the largest body and a foothold.
const PORCH: i32 = 6;

/// Narrows the shape's `reached` to the ground that the player can get to, and sets its centre there.
pub(super) fn check(
    shape: &mut PrefabShape,
    name: &str,
    recipe: &Recipe,
    flight: &Flight,
) -> Result<()> {
    let describe = |(cell, problem): (Cell, &str)| {
        let place = format!("line {}, column {}", cell.y + 1, cell.x + 1);
        Error::prefab(
            name,
            format!("{place}: {problem}. Add a platform, a step or a ladder"),
        )
    };
    let mut ground = ground_in_reach(shape, &shape.gates, recipe, flight).map_err(describe)?;
    // An entrance that no corridor takes is walled up, and is then no way out.
    if shape.gates.len() > 1 {
        for gate in shape.gates.chunks(1) {
            ground.keep(&ground_in_reach(shape, gate, recipe, flight).map_err(describe)?);
        }
    }
    let Some(center) = ground
        .cells()
        .min_by_key(|cell| cell.distance_squared(shape.center))
    else {
        let problem = "from this entrance the player gets to no ground";
        return Err(describe((shape.gates[0].span.min, problem)));
    };
    shape.center = center;
    shape.ground = ground.cells().collect();
    shape.reached = ground;
    Ok(())
}

/// The prefab's ground that can be got to while these entrances are open. A flaw is given with its
/// cell in the prefab's text.
fn ground_in_reach(
    shape: &PrefabShape,
    gates: &[Gate],
    recipe: &Recipe,
    flight: &Flight,
) -> std::result::Result<BitGrid, (Cell, &'static str)> {
    let shift = Cell::splat(2 * PORCH) - shape.bounds.min;
    let mut site = site_of(shape, shift, recipe, flight);
    let mut porches = Vec::new();
    for &gate in gates {
        let porch = add_porch(&mut site, gate.moved(shift), shape.bounds.moved(shift));
        porches.push(porch.ok_or((
            gate.span.min,
            "the player's body does not fit this entrance",
        ))?);
    }

    let demands = Demands {
        home: porches[0],
        goals: &porches,
        wants_all_ledges: false,
    };
    let mended = mending::mend(&mut site, &demands, &CancelFlag::default()).map_err(|flaw| {
        let (Flaw::Trap(cell) | Flaw::OutOfReach(cell)) = flaw;
        let cell = cell - shift;
        let distance = |gate: &&Gate| gate.span.clamp(cell).distance_squared(cell);
        let nearest = gates.iter().min_by_key(distance).unwrap_or(&gates[0]);
        match flaw {
            Flaw::Trap(_) => (
                gates[0].span.min,
                "the player cannot get back up to this entrance",
            ),
            Flaw::OutOfReach(_) => (nearest.span.min, "the player cannot get to this entrance"),
        }
    })?;

    if let Some(shut_off) = porches
        .iter()
        .position(|&porch| mended.graph.ledge_at(porch).is_none())
    {
        return Err((
            gates[shut_off].span.min,
            "the player's body does not fit the way to this entrance",
        ));
    }

    let mut ground = BitGrid::new(shape.floor.size());
    let is_reached = mended.graph.linked(mended.home, Direction::Outwards);
    for (ledge, _) in mended
        .graph
        .ledges
        .iter()
        .zip(is_reached)
        .filter(|(_, it)| *it)
    {
        for below in ledge.cells().flat_map(|it| site.mover().under(it).cells()) {
            // What was built for the check is not there in a map.
            if site.terrain.block(below).supports() && !site.buildable.has(below) {
                ground.set(below - shift - Cell::new(0, 1), true);
            }
        }
    }
    Ok(ground.shared_with(&shape.floor))
}

fn site_of(shape: &PrefabShape, shift: Cell, recipe: &Recipe, flight: &Flight) -> Site {
    let mut terrain = BlockGrid::solid(Rect::of_size(shape.bounds.grown(2 * PORCH).size()));
    for row in shape.floor.rows() {
        terrain.fill(row.moved(shift), Block::Air);
    }
    for &(cell, id) in &shape.features {
        terrain.set(cell + shift, Block::of_feature(id, recipe));
    }
    Site::new(flight.clone(), terrain, Seed::new(0))
}

/// Opens the gate, and returns a position outside it.
fn add_porch(site: &mut Site, gate: Gate, bounds: Rect) -> Option<Cell> {
    let passage = gate.passage(bounds);
    let landing = gate.landing(bounds, PORCH);
    let porch = if gate.side.is_sideways() {
        landing
    } else {
        landing.extended(Side::Right, site.flight.footprint.x.max(2))
    };
    for part in [passage, porch] {
        site.terrain.fill(part, Block::Air);
        site.buildable.fill(part);
    }
    let x = if gate.side == Side::Left {
        porch.min.x
    } else {
        porch.end.x - 1
    };
    site.mover().standing_on(Cell::new(x, porch.end.y - 1))
}
