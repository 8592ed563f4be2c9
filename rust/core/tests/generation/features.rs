//! What features, accretion, secret doors and aligned stairs do, beyond what `checks` holds every map to.

use std::collections::BTreeMap;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::{Algorithm, Feature, FeatureShape, Placement, SpawnRule};
use mapgen_core::search::{SideSteps, distance_map};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Ratio, Recipe, Save};

use crate::checks;
use crate::dice::Dice;
use crate::edits::play;
use crate::support::is_indoors;
use crate::support::{
    Cells, SHRINE, assert_mentions, build, cells_where, maps, maps_of_all_algorithms, open_cells,
    parts, prefab, ready_made_features, recipe, refusal, rule, walk,
};
use crate::support::{maps_of_unplanned_algorithms, unplanned_algorithms};

fn level() -> Recipe {
    Recipe {
        map_width: 79,
        map_height: 29,
        room_min_size: 3,
        room_shapes: 63,
        secret_doors: 1,
        map_features: ready_made_features(),
        ..recipe(Algorithm::Accretion)
    }
}

fn roomy() -> Recipe {
    Recipe {
        map_width: 80,
        map_height: 60,
        max_rooms: 16,
        room_min_size: 6,
        ..level()
    }
}

fn cells_of(map: &Map, name: &str) -> Cells {
    map.bounds()
        .cells()
        .filter(|&cell| map.feature(cell).is_some_and(|it| it.name == name))
        .collect()
}

fn river() -> Vec<Feature> {
    let mut features = ready_made_features();
    features[0].shape = FeatureShape::River;
    features
}

#[test]
fn every_algorithm_gets_lakes_with_shores_that_keep_apart() {
    for map in maps_of_unplanned_algorithms(
        Recipe {
            lock_count: 2,
            ..roomy()
        },
        8,
    )
    .filter(is_indoors)
    {
        checks::all(&map);
        let water = cells_of(&map, "water");
        ensure!(
            map,
            parts(water.clone()).iter().any(|lake| lake.len() >= 20),
            "there is no lake"
        );
        assert_eq!(Vec::from_iter(water.clone()), map.feature_cells("water"));
        for beside in water
            .iter()
            .flat_map(|cell| cell.ring())
            .filter(|&cell| map.state(cell) == CellState::Floor)
        {
            let name = map.feature(beside).map_or("", |feature| &feature.name);
            ensure!(
                map,
                ["water", "shallows", "bridge"].contains(&name),
                "{beside} is beside water, and has {name:?}"
            );
        }
    }
}

#[test]
fn bridges_run_straight_from_floor_to_floor_and_save_a_walk() {
    let mut count = 0;
    for map in maps(level(), 40).chain(maps_of_all_algorithms(
        Recipe {
            map_features: river(),
            ..roomy()
        },
        4,
    )) {
        for bridge in parts(cells_of(&map, "bridge"))
            .into_iter()
            .filter(|bridge| bridge.len() > 1)
        {
            let rect = Rect::around(bridge.iter().copied()).unwrap();
            ensure!(
                map,
                rect.width().min(rect.height()) == 1,
                "the bridge at {} bends",
                rect.min
            );
            let way = if rect.width() > 1 {
                Cell::new(1, 0)
            } else {
                Cell::new(0, 1)
            };
            let ends = [rect.min - way, rect.min + way * bridge.len() as i32];
            ensure!(
                map,
                ends.iter().all(|&end| map.is_walkable(end)),
                "the bridge at {} leads nowhere",
                rect.min
            );
            let way_round = walk(ends[0], &(&open_cells(&map) - &bridge))
                .get(&ends[1])
                .copied();
            count += usize::from(way_round.is_none_or(|steps| steps > bridge.len() as i32 + 8));
        }
    }
    assert!(count > 60, "{count}");
}

#[test]
fn a_river_crosses_the_map() {
    for map in maps_of_unplanned_algorithms(
        Recipe {
            map_features: river(),
            body_size: 2,
            ..roomy()
        },
        4,
    )
    .filter(is_indoors)
    {
        checks::all(&map);
        let extent = Rect::around(cells_of(&map, "water")).unwrap();
        ensure!(
            map,
            extent.width() > 70 || extent.height() > 50,
            "the river spans only {extent:?}"
        );
    }
}

#[test]
fn pillars_are_symmetric_and_stop_sight() {
    let map_features = ready_made_features().drain(5..6).collect();
    for map in maps(
        Recipe {
            map_features,
            room_min_size: 8,
            ..Recipe::default()
        },
        10,
    )
    .map(Level::new)
    {
        let pillars = cells_of(&map, "pillars");
        ensure!(map, pillars.len() >= 8, "there are too few pillars");
        for &pillar in &pillars {
            let rect = map.rooms()[map.rooms().id_at(pillar + Cell::new(1, 0)).unwrap()].rect;
            let opposite = rect.min + rect.end - Cell::splat(1) - pillar;
            let images = [
                Cell::new(opposite.x, pillar.y),
                Cell::new(pillar.x, opposite.y),
            ];
            ensure!(
                map,
                images.iter().all(|image| pillars.contains(image)),
                "{pillar} has no mirror image"
            );
            let seen = map.field_of_view(pillar - Cell::new(1, 0), 5);
            assert!(seen.contains(&pillar) && !seen.contains(&(pillar + Cell::new(1, 0))));
        }
    }
}

#[test]
fn paths_and_distances_go_by_cost_and_keep_off_what_is_avoided() {
    for (case, mut map) in (0..).zip(maps(level(), 6).map(Level::new)) {
        let start = map.ends().unwrap().start;
        let floor = Vec::from_iter(open_cells(&map));
        let dice = &mut Dice::new(case);
        (0..150).for_each(|_| _ = map.set_feature(dice.pick(&floor), "rubble"));
        let avoid: Vec<Cell> = (0..30).map(|_| dice.pick(&floor)).chain([start]).collect();
        let cost = |cell| map.feature(cell).map_or(1, |feature| feature.move_cost);
        let mut naive = BTreeMap::from([(start, 0)]);
        let mut stale = vec![start];
        while let Some(from) = stale.pop() {
            if from != start && avoid.contains(&from) {
                continue;
            }
            for to in from
                .neighbors()
                .into_iter()
                .filter(|&to| map.is_walkable(to))
            {
                if naive
                    .get(&to)
                    .is_none_or(|&known| known > naive[&from] + cost(to))
                {
                    naive.insert(to, naive[&from] + cost(to));
                    stale.insert(0, to);
                }
            }
        }
        let distances = distance_map(&SideSteps(&*map), &[start], &avoid);
        for cell in map.bounds().cells() {
            assert_eq!(distances[cell], naive.get(&cell).copied().unwrap_or(-1));
            let path = map.find_path(start, cell, false, &avoid);
            assert_eq!(
                path.split_first()
                    .map(|(_, rest)| rest.iter().map(|&step| cost(step)).sum()),
                naive.get(&cell).copied()
            );
        }
    }
}

#[test]
fn changes_to_features_and_secrets_survive_a_save() {
    for (case, mut map) in (0..).zip(
        maps_of_all_algorithms(
            Recipe {
                wall_thickness: 2,
                ..roomy()
            },
            2,
        )
        .map(Level::new),
    ) {
        let fingerprint = map.clone().fingerprint();
        play(&mut map, &mut Dice::new(case), 4000);
        let text = Save::of(&map).to_text().unwrap();
        let loaded = Save::parse::<Map>(&text).unwrap().restore::<Map>().unwrap();
        assert!(text.contains("\"version\":3") && text.contains("\"features\":[["));
        assert_eq!(
            (loaded.to_ascii(), loaded.fingerprint()),
            (map.to_ascii(), fingerprint)
        );
        assert!(
            map.bounds()
                .cells()
                .all(|cell| map.feature_id(cell) == loaded.feature_id(cell))
        );
    }
}

#[test]
fn spawns_find_corridors_and_deep_water() {
    let eels = SpawnRule {
        on_feature: "water".into(),
        ..rule("eel", Placement::Anywhere, 5)
    };
    let spawn_rules = vec![
        eels,
        rule("trap", Placement::Corridor, 3),
        rule("rat", Placement::Anywhere, 200),
    ];
    for algorithm in [Algorithm::Rooms, Algorithm::Drunkard, Algorithm::Accretion] {
        for map in maps(
            Recipe {
                algorithm,
                spawn_rules: spawn_rules.clone(),
                ..roomy()
            },
            4,
        ) {
            checks::all(&map);
            ensure!(map, map.spawns().count() == 208, "{:?}", map.warnings());
        }
    }
}

#[test]
fn door_chance_leaves_that_share_of_the_doors() {
    let doors = |percent| -> usize {
        let all = maps(
            Recipe {
                door_chance: Ratio::percent(percent),
                corridor_width: 2,
                ..Recipe::default()
            },
            20,
        );
        all.inspect(checks::all)
            .map(|map| cells_where(&map, |state| state.kind() == CellKind::Door).len())
            .sum()
    };
    assert_eq!(doors(0), 0);
    assert!((27..=33).contains(&(100 * doors(30) / doors(100))));
}

#[test]
fn every_algorithm_hides_secrets_as_thick_as_its_walls() {
    for wall_thickness in [1, 3] {
        let hidden = Recipe {
            secret_doors: 2,
            wall_thickness,
            lock_count: 1,
            max_rooms: 14,
            ..Recipe::default()
        };
        let all: Vec<Map> = maps_of_all_algorithms(hidden, 5)
            .filter(is_indoors)
            .inspect(checks::all)
            .collect();
        let secrets: Vec<_> = all.iter().flat_map(Map::secret_doors).collect();
        assert!(
            secrets.len() * 10 >= all.len() * 2 * 9,
            "{} in {} maps",
            secrets.len(),
            all.len()
        );
        assert!(
            secrets
                .iter()
                .all(|secret| secret.passage.area() >= wall_thickness.into())
        );
    }
}

#[test]
fn each_floor_starts_where_the_one_above_ends_whatever_their_algorithms() {
    for seed in 0..12 {
        let prefabs =
            [Placement::Start, Placement::Exit].map(|end| prefab(&format!("{end:?}"), SHRINE, end));
        let floor = |depth: i32| {
            let algorithm = Algorithm::ALL[(depth as usize + seed as usize) % Algorithm::ALL.len()];
            let prefabs = if seed % 2 == 0 {
                prefabs.to_vec()
            } else {
                Vec::new()
            };
            let map = build(&Recipe {
                seed,
                depth,
                algorithm,
                prefabs,
                align_stairs: true,
                lock_count: 1,
                ..roomy()
            });
            checks::all(&map);
            map.ends().unwrap()
        };
        let floors: Vec<_> = (0..8).map(floor).collect();
        assert!(
            floors.windows(2).all(|pair| pair[0].exit == pair[1].start),
            "{floors:?}"
        );
        assert!(
            floors
                .iter()
                .all(|ends| ends.start.distance_squared(ends.exit) >= 28 * 28)
        );
    }
}

#[test]
fn accretion_fills_the_map_with_rooms_that_share_walls() {
    for map in maps(
        Recipe {
            map_features: Vec::new(),
            ..level()
        },
        20,
    ) {
        ensure!(
            map,
            open_cells(&map).len() * 100 > 79 * 29 * 40 && map.warnings().is_empty(),
            "it is too empty"
        );
        let doors = cells_where(&map, |state| state == CellState::Door);
        let is_shared = |door: &&Cell| {
            door.neighbors()
                .iter()
                .filter(|&&cell| map.rooms().id_at(cell).is_some())
                .count()
                == 2
        };
        ensure!(
            map,
            doors.iter().filter(is_shared).count() * 4 > doors.len(),
            "few rooms share a wall"
        );
    }
}

#[test]
fn a_bad_feature_is_refused_by_name() {
    let with = |feature| Recipe {
        map_features: vec![Feature {
            name: "tar".into(),
            ..feature
        }],
        ..Recipe::default()
    };
    for symbol in ["a", "#", "~~", " ", "é"] {
        assert_mentions(
            &refusal(&with(Feature {
                symbol: symbol.into(),
                ..Feature::default()
            })),
            &["symbol", "tar"],
        );
    }
    assert_mentions(
        &refusal(&with(Feature {
            move_cost: 0,
            ..Feature::default()
        })),
        &["move_cost", "1 to 100"],
    );
    assert_mentions(
        &refusal(&with(Feature {
            shore: "tar".into(),
            ..Feature::default()
        })),
        &["shore", "walkable"],
    );
}

#[test]
fn features_flow_across_chunks_and_leave_the_world_in_one_piece() {
    let mut algorithms = unplanned_algorithms();
    algorithms.retain(|&algorithm| algorithm != Algorithm::Outdoors);
    for (seed, algorithm) in (0..).zip(algorithms.repeat(2)) {
        let map_features = if seed % 2 == 0 {
            river()
        } else {
            ready_made_features()
        };
        let wall_thickness = 1 + seed as i32 % 3;
        let body_size = 1 + i32::from(seed % 4 == 3);
        let recipe = Recipe {
            seed,
            algorithm,
            map_features,
            wall_thickness,
            body_size,
            ..level()
        };
        let mut world = Level::new(World::new(&recipe, 40).unwrap());
        let area = Rect::square(Cell::splat(-80), 160);
        let walkable: Cells = area
            .cells()
            .filter(|&cell| {
                world
                    .ask(cell, |map, at| {
                        map.is_walkable(at) || map.hidden_cells().any(|it| it == at)
                    })
                    .unwrap()
            })
            .collect();
        assert_eq!(parts(walkable).len(), 1, "{algorithm:?}");
        let mut is_water = |cell| world.ask(cell, Map::feature_id) == Some(1);
        let borders = (-80..80).flat_map(|y| [-40, 0, 40].map(|x| Cell::new(x, y)));
        let pairs: Vec<_> = borders
            .map(|cell| [cell, cell - Cell::new(1, 0)].map(&mut is_water))
            .collect();
        let count = |wanted: usize| {
            pairs
                .iter()
                .filter(|pair| pair.iter().filter(|&&is| is).count() == wanted)
                .count()
        };
        assert!(
            count(2) > count(1),
            "{algorithm:?}: {} cells go on, and {} end at a border",
            count(2),
            count(1)
        );
    }
}
