//! Turns the draft into a map: walls around its floor, and doors in its doorways.

use std::sync::{Arc, OnceLock};

use crate::draft::Draft;
use crate::foundation::Ratio;
use crate::grid::{BitGrid, Grid, Regions};
use crate::map::{CellState, Changes, Map, Rooms, SecretDoor};
use crate::recipe::Recipe;
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;

/// The map has no spawns yet.
pub(crate) fn build(
    mut draft: Draft,
    rooms: Rooms,
    landmarks: Landmarks,
    features: LaidFeatures,
    secret_doors: Vec<SecretDoor>,
    recipe: &Arc<Recipe>,
) -> Map {
    // A cell with a feature is floor, whether or not it can be walked on.
    let mut floor = draft.floor();
    floor.add(&features.covered);
    for secret in &secret_doors {
        floor.erase(secret.passage);
    }
    let mut cells = cells_of(&floor, &walls_around(&floor, &draft, &secret_doors));
    let doors = choose_doors(&draft, &landmarks.doorways, recipe);
    for door in doors.shared_with(&floor).cells() {
        cells[door] = CellState::Door;
    }
    for door in landmarks.locked_doors() {
        cells[door] = CellState::LockedDoor;
    }
    Map {
        recipe: recipe.clone(),
        cells,
        features: features.ids,
        ground: draft.take_land().map(|land| land.ground),
        secret_doors,
        areas: draft.zone_areas().clone(),
        has_border: draft.context().world.is_none(),
        rooms,
        ends: landmarks.ends.map(|ends| ends.at_gates(draft.map_gates())),
        gates: draft.map_gates().to_vec(),
        locks: landmarks.locks,
        mission: None,
        footing: None,
        spawns: Vec::new(),
        warnings: draft.into_warnings(),
        changes: Changes::default(),
        solids: Default::default(),
        fingerprint: OnceLock::new(),
    }
}

/// The cells that touch floor, the walls that prefabs have drawn, and the secret doors.
fn walls_around(floor: &BitGrid, draft: &Draft, secret_doors: &[SecretDoor]) -> BitGrid {
    let mut walls = floor.dilated();
    for prefab in draft.rooms().iter().filter_map(|room| room.prefab.as_ref()) {
        for &cell in &prefab.walls {
            walls.set(cell, true);
        }
    }
    for secret in secret_doors {
        walls.fill(secret.passage);
    }
    walls.remove(floor);
    walls
}

fn cells_of(floor: &BitGrid, walls: &BitGrid) -> Grid<CellState> {
    let mut bytes = Grid::new(floor.size(), 0);
    floor.add_to_bytes(bytes.values_mut(), 1);
    walls.add_to_bytes(bytes.values_mut(), 2);
    bytes.converted(|byte| match byte {
        0 => CellState::Empty,
        1 => CellState::Floor,
        _ => CellState::Wall,
    })
}

/// The cells of the doorways that get a door.
fn choose_doors(draft: &Draft, doorways: &BitGrid, recipe: &Recipe) -> BitGrid {
    let chance = if recipe.place_doors {
        recipe.door_chance
    } else {
        Ratio::ZERO
    };
    if chance == Ratio::ONE {
        return doorways.clone();
    }
    let doorways = Regions::of(doorways);
    let rng = &mut draft.context().seed.named("doors").rng();
    let has_door: Vec<bool> = doorways.areas.iter().map(|_| rng.chance(chance)).collect();
    doorways.to_bits(draft.size(), |doorway| has_door[doorway as usize])
}
