//! The stage that digs the gates. It runs before the locks, which then keep the start's gate in
//! front of them all, and the exit's behind.

use super::goal::{Goal, Heading};
use super::search::{Ending, Outset, Passage, Rock};
use super::sites::{GateSites, porch_at};
use crate::draft::{Draft, DraftRoom};
use crate::foundation::{Error, Result};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::PlacedGate;
use crate::recipe::{MapGate, Placement, PropertyReader, Recipe};
use crate::search::{connected_parts, walking};
use crate::stages::Observer;

/// What it costs to move a gate one cell along its side. A step through the rock costs less, so a
/// gate stays near its site.
const SHIFT_COST: i32 = 3;
/// How near to its room the gate of an end tries to join, if the room has no doorway to spare.
const NEAR: i32 = 6;

/// The doors that a flow has planned.
pub(crate) struct PlannedDoors {
    pub locked: Vec<Cell>,
    pub hidden: Vec<Rect>,
}

/// Digs all gates. With `insists`, it fails where a start or an exit has a room of its own that the
/// gate cannot enter directly.
pub(crate) fn dig(
    draft: &mut Draft,
    sites: &GateSites,
    planned: Option<&PlannedDoors>,
    insists: bool,
    observer: &mut dyn Observer,
) -> Result<()> {
    let recipe = sites.recipe;
    // The ends have the fewest places to choose from.
    let mut order: Vec<usize> = (0..recipe.map_gates.len()).collect();
    order.sort_by_key(|&index| end_of(&recipe.map_gates[index]).unwrap_or(2));
    for index in order {
        let gate = &recipe.map_gates[index];
        let own_room = own_room(draft, gate, planned.is_some());
        let mut goals = goals(draft, gate, own_room, planned);
        if insists && own_room.is_some() {
            goals.truncate(1);
        }
        let found = find_passage(draft, sites, index, &goals);
        let passage = found.ok_or_else(|| walled_off(gate))?;
        if own_room.is_none() {
            move_end(draft, gate, passage.ending);
        }
        let porch = passage.parts[0];
        let parts = passage.dig(draft);
        observer.dug(&parts);
        draft.add_map_gate(PlacedGate {
            index,
            side: gate.side,
            is_start: gate.is_start,
            is_exit: gate.is_exit,
            porch,
            arrival: arrival_in(porch, gate, recipe),
            parts,
        });
    }
    draft.protect_map_gates();
    Ok(())
}

/// The gate's index in [`Draft::fixed_ends`], if it is one of them.
fn end_of(gate: &MapGate) -> Option<usize> {
    [gate.is_start, gate.is_exit]
        .iter()
        .position(|&is_on| is_on)
}

/// The room that a flow or a prefab has made the end which this gate is.
fn own_room(draft: &Draft, gate: &MapGate, is_planned: bool) -> Option<usize> {
    let end = end_of(gate)?;
    let mut rooms = draft.rooms().iter();
    if is_planned {
        let cell = draft.fixed_ends()[end]?;
        return rooms.position(|room| room.interior().contains(cell));
    }
    let placement = [Placement::Start, Placement::Exit][end];
    rooms.position(|room| {
        room.prefab
            .as_ref()
            .is_some_and(|prefab| prefab.placement == placement)
    })
}

/// What the gate may join, from the best to the last resort.
fn goals(
    draft: &Draft,
    gate: &MapGate,
    own_room: Option<usize>,
    planned: Option<&PlannedDoors>,
) -> Vec<Goal> {
    let allowed = allowed_floor(draft, gate, planned);
    let open_floor = allowed
        .without(draft.keep_out())
        .without(draft.room_floor());
    let heading = match end_of(gate) {
        Some(0) => Heading::IntoGoal,
        Some(_) => Heading::OutOfGoal,
        None => Heading::Either,
    };
    let rooms_where = |is_wanted: &dyn Fn(&DraftRoom) -> bool| -> Vec<usize> {
        let suits = |room: &DraftRoom| allowed.has(room.center) && is_wanted(room);
        (0..draft.rooms().len())
            .filter(|&index| suits(&draft.rooms()[index]))
            .collect()
    };

    let mut goals = Vec::new();
    if let Some(index) = own_room {
        goals.push(Goal {
            floor: BitGrid::new(draft.size()),
            rooms: vec![index],
            heading,
        });
        let near = draft.rooms()[index].bounds.grown(NEAR);
        goals.push(Goal {
            floor: BitGrid::filled(draft.size(), near).shared_with(&open_floor),
            rooms: Vec::new(),
            heading,
        });
    } else if let Some(end) = end_of(gate) {
        // The place that it joins becomes the end, so that must be no corridor, nor the other end.
        let other_end = draft.fixed_ends()[1 - end];
        let is_free = |room: &DraftRoom| {
            room.prefab.is_none() && other_end.is_none_or(|cell| !room.interior().contains(cell))
        };
        goals.push(Goal {
            floor: open_floor.shared_with(draft.organic()),
            rooms: rooms_where(&is_free),
            heading,
        });
    }
    goals.push(Goal {
        floor: open_floor,
        rooms: rooms_where(&|room| !room.dead_end),
        heading: Heading::Either,
    });
    goals
}

/// The floor that a body gets to. Under a flow, no secret door may lie before a gate, and no lock
/// between an end and its gate.
fn allowed_floor(draft: &Draft, gate: &MapGate, planned: Option<&PlannedDoors>) -> BitGrid {
    let mut floor = draft.floor_in_reach();
    let end = end_of(gate);
    let Some(planned) = planned else {
        return floor;
    };
    let Some(origin) = draft.fixed_ends()[end.unwrap_or(0)] else {
        return floor;
    };
    for &passage in &planned.hidden {
        floor.erase(passage);
    }
    if end.is_some() {
        for &door in &planned.locked {
            floor.set(door, false);
        }
    }
    connected_parts(&walking(&floor)).around(origin, draft.size())
}

/// Beyond its porch, a passage is narrower than its gate only if it has to be.
fn find_passage(draft: &Draft, sites: &GateSites, index: usize, goals: &[Goal]) -> Option<Passage> {
    let recipe = sites.recipe;
    let mut widths = vec![
        recipe.gate_passage_width(&recipe.map_gates[index]),
        recipe.body_size,
    ];
    widths.dedup();
    let find_in = |rock: &Rock| {
        goals.iter().find_map(|goal| {
            let find = |&width: &i32| rock.find(&outsets(draft, sites, index, width), goal);
            widths.iter().find_map(find)
        })
    };

    // A passage that ran across the site of a later gate could leave that one no place.
    let is_later =
        |&other: &usize| other != index && draft.map_gates().iter().all(|dug| dug.index != other);
    let later: Vec<usize> = (0..sites.porches.len()).filter(is_later).collect();
    let mut rock = Rock::of(draft);
    for &other in &later {
        rock.spare(sites.porches[other]);
    }
    let passage = find_in(&rock);
    if passage.is_some() || later.is_empty() {
        return passage;
    }
    find_in(&Rock::of(draft))
}

/// An outset for each place that the gate's side has, but for those that other gates need.
fn outsets(draft: &Draft, sites: &GateSites, index: usize, width: i32) -> Vec<Outset> {
    let recipe = sites.recipe;
    let gate = &recipe.map_gates[index];
    let inwards = gate.side.opposite();
    let length = recipe.inside_gates().beside(gate.side).area() as i32;
    let spare_width = recipe.porch_width(gate) - width;

    // Gates keep their order along a side, and leave each later one its site.
    let mut first = porch_at(recipe, gate, 0).min;
    let mut last = porch_at(recipe, gate, length - recipe.porch_width(gate)).min;
    let along = if gate.side.is_sideways() {
        Cell::new(0, 1)
    } else {
        Cell::new(1, 0)
    };
    for (other, other_gate) in recipe.map_gates.iter().enumerate() {
        if other_gate.side != gate.side || other == index {
            continue;
        }
        let dug = draft.map_gates().iter().find(|dug| dug.index == other);
        let corner = dug.map_or(sites.porches[other], |dug| dug.porch).min;
        let wall = recipe.wall_thickness;
        if other < index {
            first = first.max(corner + along * (recipe.porch_width(other_gate) + wall));
        } else {
            last = last.min(corner - along * (recipe.porch_width(gate) + wall));
        }
    }

    let site = sites.porches[index];
    let mut outsets = Vec::new();
    for offset in 0..=(last - first).dot(along) as i32 {
        let lead = Rect::new(first + along * offset, site.size());
        let lane = lead
            .beside(gate.side)
            .moved(inwards.step() * recipe.lane_depth());
        let corner = lane.extended(inwards, width - 1).min + along * (spare_width / 2);
        outsets.push(Outset {
            lead,
            way: inwards,
            brush: Rect::square(corner, width),
            cost: SHIFT_COST * lead.min.manhattan(site.min),
        });
    }
    outsets
}

/// Makes the place that the gate has joined the start or the exit, if the gate is that.
fn move_end(draft: &mut Draft, gate: &MapGate, ending: Ending) {
    let Some(end) = end_of(gate) else { return };
    let mut ends = draft.fixed_ends();
    let cell = match ending {
        Ending::Doorway((room, _)) => draft.rooms()[room].center,
        Ending::Floor(cell) if draft.organic().has(cell) => cell,
        Ending::Floor(_) => return,
    };
    if ends[1 - end] != Some(cell) {
        ends[end] = Some(cell);
        draft.fix_ends(ends[0], ends[1]);
    }
}

fn arrival_in(porch: Rect, gate: &MapGate, recipe: &Recipe) -> Cell {
    porch.beside(gate.side).center() - gate.side.step() * recipe.arrival_depth()
}

fn walled_off(gate: &MapGate) -> Error {
    let demand = "no passage from there reaches the floor. Enlarge the map, or leave more rock on \
                  that side of a sketch";
    let side = format!("DOOR_{:?}", gate.side).to_uppercase();
    PropertyReader::named("gate", &gate.name).error("side", side, demand)
}
