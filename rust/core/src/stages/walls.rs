//! The stage that turns the draft's floor into cells: walls around it, and doors in its doorways.

use super::draft::Draft;
use super::lock_levels::Landmarks;
use crate::foundation::Ratio;
use crate::grid::{BitGrid, Grid, Regions};
use crate::map::{CellState, SecretDoor};
use crate::recipe::Recipe;

/// The share of doorways that get a door.
pub(crate) fn door_share(recipe: &Recipe) -> Ratio {
    if recipe.place_doors {
        recipe.door_chance
    } else {
        Ratio::ZERO
    }
}

/// `covered` are the cells that have a feature, which are floor whether or not they can be walked on.
pub(crate) fn build(
    draft: &Draft,
    landmarks: &Landmarks,
    covered: &BitGrid,
    secrets: &[SecretDoor],
    door_share: Ratio,
) -> Grid<CellState> {
    let mut floor = draft.floor();
    floor.add(covered);
    secrets
        .iter()
        .for_each(|secret| floor.erase(secret.passage));
    let mut walls = floor.dilated();
    let drawn = draft
        .rooms
        .iter()
        .flat_map(|room| &room.prefab)
        .flat_map(|placed| &placed.walls);
    drawn.for_each(|&cell| walls.set(cell, true));
    secrets.iter().for_each(|secret| walls.fill(secret.passage));
    walls.remove(&floor);

    let mut bytes = Grid::new(draft.size(), 0);
    floor.add_to_bytes(bytes.values_mut(), 1);
    walls.add_to_bytes(bytes.values_mut(), 2);
    let mut cells = bytes.converted(|byte| match byte {
        0 => CellState::Empty,
        1 => CellState::Floor,
        _ => CellState::Wall,
    });

    let mut doors = landmarks.doorways.clone();
    if door_share != Ratio::ONE {
        let doorways = Regions::of(&doors);
        let rng = &mut draft.context.seed.named("doors").rng();
        let has_door: Vec<bool> = doorways
            .areas
            .iter()
            .map(|_| rng.chance(door_share))
            .collect();
        doors = doorways.to_bits(draft.size(), |doorway| has_door[doorway as usize]);
    }
    doors
        .shared_with(&floor)
        .cells()
        .for_each(|cell| cells[cell] = CellState::Door);
    landmarks
        .locked_doors()
        .for_each(|cell| cells[cell] = CellState::LockedDoor);
    cells
}
