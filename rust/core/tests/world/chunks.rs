//! What the chunks of any world keep to, and the settings that a world ignores or refuses.

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::{Algorithm, Placement, Prefab, SpawnRule, Zone};
use mapgen_core::world::{REACH, World};
use mapgen_core::{Level, Map, Ratio, Recipe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

use crate::support::{HOME, cells_of, furnished, is_closed, shrine, spawn_ids, state};

fn is_one_region(cells: &Grid<CellState>) -> bool {
    let mut left: BTreeSet<Cell> = cells
        .bounds()
        .cells()
        .filter(|&cell| cells[cell].is_passable())
        .collect();
    let mut stack = vec![left.pop_first().expect("there is floor")];
    while let Some(cell) = stack.pop() {
        stack.extend(
            cell.neighbors()
                .into_iter()
                .filter(|next| left.remove(next)),
        );
    }
    left.is_empty()
}

prop_compose! {
    fn recipes()(
        // The land of the outdoors need not be in one piece, and has tests of its own.
        algorithm in prop::sample::select(&Algorithm::ALL[..Algorithm::Outdoors as usize]),
        seed: i64,
        corridor_width in 1..=5,
        (room_min_size, extra, max_rooms, room_shapes) in (3..=12, 0..40, 1..40, 1..=15),
        (grid_x, grid_y) in (3..=12, 3..=12),
        share in prop_oneof![Just(0), Just(100), 20..70i64],
        prefab_count in 0..6,
    ) -> Recipe {
        Recipe {
            corridor_width,
            room_min_size,
            room_max_size: room_min_size + extra,
            max_rooms,
            room_shapes,
            grid_room_size: Cell::new(grid_x, grid_y),
            cave_fill: Ratio::percent(share),
            coverage: Ratio::percent(share),
            prefabs: vec![Prefab { max_count: prefab_count, ..shrine() }],
            ..furnished(algorithm, seed)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rectangle_of_chunks_is_one_closed_region(
        recipe in recipes(),
        size in prop_oneof![16..24, 16..72],
        x in prop_oneof![-2..2, -10_000_000..10_000_000],
        y in -2..2,
    ) {
        let mut world = World::new(&recipe, size + 2 * (recipe.corridor_width - 1)).unwrap();
        let size = world.chunk_size();
        let first = Cell::new(x, y);
        for shape in [Cell::new(1, 1), Cell::new(2, 1), Cell::new(1, 2), Cell::new(2, 2)] {
            let area = cells_of(&world, Rect::new(first, shape));
            let mut cells = world.sample(area, Map::state);
            prop_assert!(is_closed(&cells) && is_one_region(&cells), "{}", world.chunk(first).unwrap().to_ascii());
            for coords in Rect::new(first, shape).cells() {
                let offset = (coords - first) * size;
                world.chunk(coords).unwrap().spawns().for_each(|s| cells[s.cell + offset] = CellState::Wall);
            }
            prop_assert!(is_one_region(&cells), "blocking spawns cut {}", world.chunk(first).unwrap().to_ascii());
        }
    }
}

#[test]
fn the_order_of_loading_changes_nothing_but_the_seed_does() {
    let chunks: Vec<Cell> = Rect::of_cell(HOME).grown(1).cells().collect();
    for algorithm in Algorithm::ALL {
        let prints = |seed: i64, order: Vec<usize>| {
            let mut world = World::new(&furnished(algorithm, seed), 32).unwrap();
            order
                .into_iter()
                .for_each(|index| _ = world.chunk(chunks[index]));
            chunks
                .iter()
                .map(|&coords| world.chunk(coords).unwrap().fingerprint())
                .collect::<Vec<_>>()
        };
        let forwards = prints(1, Vec::new());
        assert_eq!(prints(1, vec![8, 2, 6, 4, 7, 0]), forwards);
        assert_eq!(
            forwards
                .iter()
                .chain(&prints(2, Vec::new()))
                .collect::<BTreeSet<_>>()
                .len(),
            18
        );
    }
}

#[test]
fn caves_are_as_open_on_chunk_borders_as_elsewhere() {
    let cells = World::new(
        &Recipe {
            algorithm: Algorithm::Caves,
            ..Recipe::default()
        },
        32,
    )
    .unwrap()
    .sample(Rect::of_size(Cell::splat(320)), Map::state);
    let passages = |offset: i32| {
        let pairs = (0..9).flat_map(|n| {
            (0..320).map(move |y| [0, 1].map(|dx| Cell::new(n * 32 + offset + dx, y)))
        });
        pairs
            .filter(|pair| pair.iter().all(|&cell| cells[cell].is_passable()))
            .count()
    };
    assert!(
        passages(31) * 10 > passages(15) * 8,
        "{} and {}",
        passages(31),
        passages(15)
    );
}

#[test]
fn counts_are_per_chunk_and_ids_differ_between_chunks() {
    let mut world = World::new(&furnished(Algorithm::Rooms, 3), 40).unwrap();
    let mut ids = BTreeSet::new();
    let mut shrine_counts = BTreeSet::new();
    for coords in Rect::of_cell(HOME).grown(2).cells() {
        ids.extend(spawn_ids(&mut world, coords));
        let chunk = world.chunk(coords).unwrap();
        let shrines: Vec<_> = chunk
            .rooms()
            .list
            .iter()
            .filter(|room| room.prefab.is_some())
            .collect();
        assert!(
            shrines
                .iter()
                .all(|room| room.area == 15 && chunk.bounds().encloses(room.rect.grown(1)))
        );
        shrine_counts.insert(shrines.len());
    }
    assert_eq!((ids.len(), shrine_counts), (25 * 6, [0, 1, 2].into()));
}

#[test]
fn the_world_ends_without_overflow() {
    for size in [16, 255] {
        let mut world = Level::new(World::new(&furnished(Algorithm::Caves, 1), size).unwrap());
        for far in [REACH - 1, 1 - REACH] {
            assert!(world.ask(Cell::splat(far), Map::state).is_some());
        }
        for beyond in [i32::MAX, i32::MIN, REACH + 256].map(Cell::splat) {
            world.mark_explored([beyond]);
            assert_eq!(
                (
                    state(&mut world, beyond),
                    world.ask(beyond, Map::is_explored) == Some(true)
                ),
                (CellState::Empty, false)
            );
            assert!(
                world.set_cell(beyond, CellKind::Floor).is_err() && world.chunk(beyond).is_none()
            );
        }
    }
}

#[test]
fn meaningless_settings_are_named_and_change_nothing() {
    let mut recipe = furnished(Algorithm::Rooms, 1);
    let print = |recipe: &Recipe| {
        World::new(recipe, 32)
            .unwrap()
            .chunk(HOME)
            .unwrap()
            .fingerprint()
    };
    let plain = print(&recipe);
    assert_eq!(World::new(&recipe, 32).unwrap().warnings, []);
    recipe.lock_count = 2;
    recipe.zones = vec![Zone::default()];
    recipe.map_width = 0;
    recipe.prefabs[0].min_count = 2;
    recipe.prefabs.push(Prefab {
        name: "lobby".into(),
        placement: Placement::Start,
        ..shrine()
    });
    recipe.spawn_rules[0].min_start_distance = 9;
    recipe.spawn_rules.push(SpawnRule {
        name: "key".into(),
        placement: Placement::Key,
        ..SpawnRule::default()
    });
    let topics = [
        "lock_count",
        "zones",
        "min_count",
        "lobby",
        "min_start_distance",
        "\"key\"",
    ];
    let warnings = World::new(&recipe, 32).unwrap().warnings;
    assert!(
        warnings.len() == 6
            && warnings
                .iter()
                .zip(topics)
                .all(|(w, topic)| w.to_string().contains(topic)),
        "{warnings:?}"
    );
    assert_eq!(print(&recipe), plain);
}

#[test]
fn rooms_too_large_for_a_chunk_are_refused() {
    let refusal = World::new(
        &Recipe {
            room_min_size: 13,
            room_max_size: 14,
            ..Recipe::default()
        },
        16,
    )
    .err();
    assert!(refusal.is_some_and(|error| error.to_string().contains("raise chunk_size")));
}
