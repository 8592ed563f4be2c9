//! The places that the player must get to: the start, the exit, keys, gates, a chunk's crossings,
//! and some ground in each room.

use super::crossings;
use super::doors::DoorStates;
use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Side};
use crate::jumping::mending::{Flaw, Mended, Site};
use crate::jumping::{Block, Terrain};
use crate::map::{PlacedGate, RoomId, Rooms};
use crate::recipe::Recipe;
use crate::stages::landmarks::Landmarks;

pub(super) struct Goals {
    pub home: Cell,
    pub positions: Vec<Cell>,
    /// The last positions are those of the rooms. They begin at this index.
    pub first_of_rooms: usize,
    /// The position of each key that no shortcut may lie before, with the index of its lock.
    keys: Vec<(usize, Cell)>,
}

impl Goals {
    /// Mending passes over a goal that is shut off. No landmark may be while all doors are open, and no
    /// key while its own lock is shut.
    pub(super) fn check_none_is_shut_off(
        &self,
        states: &[Mended],
        doors: &DoorStates,
    ) -> Result<(), Flaw> {
        let landmarks = self.positions[..self.first_of_rooms]
            .iter()
            .map(|&goal| (0, goal));
        let keys = self
            .keys
            .iter()
            .map(|&(lock, key)| (doors.before_locks[lock], key));
        for (state, goal) in landmarks.chain(keys) {
            states[state]
                .graph
                .ledge_at(goal)
                .ok_or(Flaw::OutOfReach(goal))?;
        }
        Ok(())
    }
}

/// Moves each landmark, and each built room's centre, to the nearest ground in its room. One that
/// must stay where it is gets a platform, if that blocks no way.
pub(super) fn anchor_all(
    site: &mut Site,
    draft: &mut Draft,
    rooms: &Rooms,
    landmarks: &mut Landmarks,
    recipe: &Recipe,
) -> Result<Goals, Flaw> {
    let mut positions = crossings::build(site, draft);
    let finder = GroundFinder {
        rooms,
        roomy: draft.floor_in_reach(),
    };
    let middles: Vec<Option<Cell>> = rooms
        .iter()
        .map(|(id, room)| finder.ground_near(site, id, room.center, &[]))
        .collect();
    let mut taken = Vec::new();
    let mut settle = |site: &mut Site, cell: &mut Cell, is_fixed: bool| {
        let mut position = if is_fixed { site.anchor(*cell) } else { None };
        if position.is_none() {
            let ground = rooms
                .id_at(*cell)
                .and_then(|room| finder.ground_near(site, room, *cell, &taken));
            *cell = ground.unwrap_or(*cell);
            position = site.anchor(*cell);
        }
        let is_free = !taken.contains(cell);
        taken.push(*cell);
        position.filter(|_| is_free).ok_or(Flaw::OutOfReach(*cell))
    };

    let mut home = None;
    if let Some(ends) = &mut landmarks.ends {
        let is_fixed = |cell: Cell| {
            let drawn = recipe
                .sketch
                .iter()
                .flat_map(|sketch| [sketch.start, sketch.exit]);
            (recipe.align_stairs && draft.fixed_ends().contains(&Some(cell)))
                || drawn.flatten().any(|end| end == cell)
        };
        for end in [&mut ends.start, &mut ends.exit] {
            let is_fixed = is_fixed(*end);
            let position = settle(site, end, is_fixed)?;
            home.get_or_insert(position);
            positions.push(position);
        }
    }
    let mut keys = Vec::new();
    for (index, lock) in landmarks.locks.iter_mut().enumerate() {
        if !lock.is_shortcut {
            let position = settle(site, &mut lock.key, false)?;
            positions.push(position);
            if !recipe.uses_flows() {
                keys.push((index, position));
            }
        }
    }
    draft.lower_arrivals();
    for gate in draft.map_gates() {
        let arrival = site
            .anchor(gate.arrival)
            .ok_or(Flaw::OutOfReach(gate.arrival))?;
        positions.push(arrival);
        positions.extend(position_at_mouth(site, gate));
    }
    let first_of_rooms = positions.len();
    let mut centers: Vec<Cell> = draft.rooms().iter().map(|room| room.center).collect();
    for (index, middle) in middles.into_iter().enumerate() {
        let Some(middle) = middle else { continue };
        positions.extend(site.anchor(middle));
        if index < draft.rooms().len() {
            let ends = landmarks
                .ends
                .iter()
                .flat_map(|ends| [ends.start, ends.exit]);
            let own_end = ends
                .into_iter()
                .find(|&end| rooms.id_at(end).is_some_and(|id| id.index() == index));
            centers[index] = own_end.unwrap_or(middle);
        }
    }
    let mut centers = centers.into_iter();
    draft.revise_rooms(|_| centers.next());
    let home = home.or(positions.first().copied());
    let home = home.ok_or(Flaw::OutOfReach(Cell::default()))?;
    Ok(Goals {
        home,
        positions,
        first_of_rooms,
        keys,
    })
}

/// Moves the centre of each built room that had no ground of its own to a new foothold.
pub(super) fn lower_centers(draft: &mut Draft, rooms: &Rooms, ground: &BitGrid) {
    // The built rooms come first, in the draft's order.
    let mut ids = rooms.ids();
    draft.revise_rooms(|room| {
        let id = ids.next()?;
        if ground.has(room.center) {
            return Some(room.center);
        }
        let cells = rooms.cells(id).filter(|&cell| ground.has(cell));
        let nearest = cells.min_by_key(|cell| cell.distance_squared(room.center));
        nearest.or(Some(room.center))
    });
}

/// A position at which the body touches the gate's mouth. Under a gate in the top, it is built.
fn position_at_mouth(site: &mut Site, gate: &PlacedGate) -> Option<Cell> {
    let threshold = gate.threshold();
    if gate.side != Side::Up {
        return site.mover().standing_on(threshold.end - Cell::splat(1));
    }
    let footprint = site.flight.footprint;
    let feet = threshold.min.y + footprint.y - 1;
    if !site.flight.climbs_ladders {
        return site.anchor(Cell::new(threshold.min.x, feet));
    }
    let position = Cell::new(threshold.end.x - 1 - footprint.x / 2, feet);
    site.build_rung(position);
    Some(position)
}

struct GroundFinder<'a> {
    rooms: &'a Rooms,
    /// The floor that is no nook.
    roomy: BitGrid,
}

impl GroundFinder<'_> {
    /// The room's best cell to stand on near `cell`. Level ground is better than the edge of a ledge.
    fn ground_near(&self, site: &Site, room: RoomId, cell: Cell, taken: &[Cell]) -> Option<Cell> {
        let rooms = self.rooms;
        let mover = site.mover();
        let is_ground = |cell: Cell| {
            site.terrain.block(cell) == Block::Air && mover.standing_on(cell).is_some()
        };
        // A lock may cut a cave's chamber in two.
        let section_of = |cell| site.sections.as_ref().map_or(0, |sections| sections[cell]);
        let is_on_its_side = |other| section_of(cell) == 0 || section_of(other) == section_of(cell);
        let is_free =
            |other: &Cell| is_ground(*other) && is_on_its_side(*other) && !taken.contains(other);
        let faults = |&other: &Cell| {
            let is_level =
                is_ground(other + Cell::new(-1, 0)) && is_ground(other + Cell::new(1, 0));
            let is_marked = rooms[room]
                .markers()
                .iter()
                .any(|marker| marker.cell == other);
            (
                !self.roomy.has(other),
                is_marked,
                !is_level,
                other.distance_squared(cell),
                other,
            )
        };
        match &rooms[room].prefab {
            Some(prefab) => prefab
                .ground
                .iter()
                .copied()
                .filter(is_free)
                .min_by_key(faults),
            None => rooms.cells(room).filter(is_free).min_by_key(faults),
        }
    }
}
