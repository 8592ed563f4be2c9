use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::recipe::{Algorithm, Prefab, SpawnRule};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe, Result, Save};

pub(crate) const HOME: Cell = Cell::new(0, 0);

pub(crate) fn shrine() -> Prefab {
    let cells = "###+###\n#.....#\n+..a..#\n#.....#\n#######".into();
    Prefab {
        name: "shrine".into(),
        cells,
        min_count: 0,
        max_count: 2,
        allow_rotation: true,
        ..Prefab::default()
    }
}

pub(crate) fn furnished(algorithm: Algorithm, seed: i64) -> Recipe {
    let crates = SpawnRule {
        name: "crates".into(),
        count: 6,
        blocks_movement: true,
        ..SpawnRule::default()
    };
    Recipe {
        algorithm,
        seed,
        prefabs: vec![shrine()],
        spawn_rules: vec![crates],
        ..Recipe::default()
    }
}

pub(crate) fn caves() -> Level<World> {
    Level::new(World::new(&furnished(Algorithm::Caves, 7), 32).unwrap())
}

pub(crate) fn save(world: &Level<World>) -> String {
    Save::of(world).to_text().unwrap()
}

pub(crate) fn load(text: &str) -> Result<Level<World>> {
    Save::parse::<World>(text)?.restore()
}

pub(crate) fn state(world: &mut Level<World>, cell: Cell) -> CellState {
    world.ask(cell, Map::state).unwrap_or_default()
}

pub(crate) fn cells_of(world: &World, chunks: Rect) -> Rect {
    world
        .area_of(chunks.min)
        .union(world.area_of(chunks.end - Cell::splat(1)))
}

pub(crate) fn spawn_ids(world: &mut World, coords: Cell) -> Vec<i64> {
    world
        .chunk(coords)
        .unwrap()
        .spawns()
        .map(|spawn| spawn.id)
        .collect()
}

/// Pushes everything else out of the cache.
pub(crate) fn travel(world: &mut World) {
    (100..140).for_each(|x| _ = world.chunk(Cell::new(x, 9)));
}

pub(crate) fn is_closed(cells: &Grid<CellState>) -> bool {
    let mut open = cells
        .bounds()
        .cells()
        .filter(|&cell| cells[cell].is_passable());
    open.all(|cell| {
        cell.ring()
            .iter()
            .all(|&other| cells.get(other) != Some(CellState::Empty))
    })
}
