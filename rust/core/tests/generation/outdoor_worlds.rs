use mapgen_core::Recipe;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Algorithm, Placement, SpawnRule};
use mapgen_core::world::World;

use crate::checks;
use crate::dice::Dice;
use crate::outdoors::{island, sea};
use crate::support::{Cells, recipe, rule, walk};

/// Checks that the sites and spawns of the chunks near `center` are joined, by ways that stray no more
/// than three chunks.
fn check_world(recipe: &Recipe, size: i32, center: Cell) {
    let mut world = World::new(recipe, size).unwrap();
    let near = Rect::of_cell(center).grown(1);
    let mut walkable = Cells::new();
    let mut goals = Vec::new();
    for coords in near.grown(3).cells() {
        let chunk = world.chunk(coords).unwrap();
        let cells = chunk
            .bounds()
            .cells()
            .filter(|&cell| crate::support::is_open(chunk, cell));
        walkable.extend(cells.map(|cell| cell + coords * size));
        if near.contains(coords) {
            checks::outdoors::check(chunk);
            let centers = chunk.rooms().list.iter().map(|room| room.center);
            let spawns = chunk
                .spawns()
                .map(|spawn| spawn.cell)
                .filter(|&cell| chunk.is_walkable(cell));
            goals.extend(centers.chain(spawns).map(|cell| cell + coords * size));
        }
    }
    if center == Cell::default() {
        goals.push(world.start());
    }
    let reached = goals
        .first()
        .map(|&first| walk(first, &walkable))
        .unwrap_or_default();
    for goal in goals {
        assert!(
            walkable.contains(&goal) && reached.contains_key(&goal),
            "{goal} at {size} in {}",
            serde_json::to_string(recipe).unwrap()
        );
    }
}

fn check_random_worlds(cases: std::ops::Range<u64>) {
    for case in cases {
        let mut dice = Dice::new(case);
        let size = dice.pick(&[16, 21, 32]);
        let mut recipes = std::iter::repeat_with(|| dice.outdoor_recipe());
        let recipe = recipes
            .find(|recipe| World::new(recipe, size).is_ok())
            .unwrap();
        check_world(
            &recipe,
            size,
            dice.pick(&[
                Cell::new(0, 0),
                Cell::new(-6, 3),
                Cell::new(1_000_003, -999),
            ]),
        );
    }
}

#[test]
fn every_site_and_spawn_of_a_world_can_be_reached() {
    let wolves = SpawnRule {
        on_feature: "forest".into(),
        ..rule("wolf", Placement::Anywhere, 20)
    };
    for seed in 0..3 {
        check_world(
            &Recipe {
                seed,
                spawn_rules: vec![wolves.clone()],
                ..island()
            },
            48,
            Cell::default(),
        );
        check_world(
            &Recipe {
                seed,
                land_scale: 150,
                map_features: vec![sea(85)],
                ..island()
            },
            32,
            Cell::default(),
        );
    }
    check_random_worlds(0..12);
}

#[test]
#[ignore = "takes minutes"]
fn three_hundred_random_outdoor_worlds_can_be_travelled() {
    check_random_worlds(12..312);
}

#[test]
fn the_land_of_a_world_does_not_depend_on_where_its_chunks_end() {
    // The origin is chosen by the land around it, so the chunks must be about as large.
    let area = Rect::new(Cell::new(-100, -100), Cell::splat(200));
    let [one, other] = [48, 50].map(|size| {
        let mut world = World::new(&island(), size).unwrap();
        world.sample(area, |map, cell| {
            (map.ground_at(cell), map.feature_id(cell))
        })
    });
    let pairs = || one.values().iter().zip(other.values());
    // Sites, roads and their cuttings differ, and nothing else.
    assert!(pairs().filter(|(a, b)| a.0 != b.0).count() < 400);
    let tree = island()
        .completed()
        .map_features
        .iter()
        .position(|it| it.name == "tree")
        .unwrap() as u8
        + 1;
    let trees = pairs().filter(|(a, _)| a.1 == tree);
    assert!(trees.clone().filter(|(a, b)| a == b).count() * 10 > trees.count() * 6);
}

#[test]
fn every_world_has_a_safe_start_with_sites_near_it() {
    for algorithm in Algorithm::ALL {
        for seed in 0..6 {
            let mut world = World::new(
                &Recipe {
                    seed,
                    ..recipe(algorithm)
                },
                48,
            )
            .unwrap();
            let start = world.start();
            let chunk = world.chunk(Cell::default()).unwrap();
            ensure!(
                chunk,
                chunk.is_walkable(start) && chunk.rooms().id_at(start).is_some(),
                "{start}"
            );
        }
    }
}
