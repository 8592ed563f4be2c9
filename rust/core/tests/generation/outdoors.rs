use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::{
    Algorithm, Feature, FeatureShape, Placement, Prefab, Sketch, SketchRoom, SpawnRule,
};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::{
    Cells, SHRINE, assert_mentions, build, maps, open_cells, parts, prefab, recipe, refusal, rule,
    walk, warnings, zone,
};

pub(crate) fn island() -> Recipe {
    recipe(Algorithm::Outdoors)
}

fn biome(name: &str, height: [i64; 2], moisture: [i64; 2], heat: [i64; 2]) -> Feature {
    Feature {
        name: name.into(),
        shape: FeatureShape::Biome,
        height: height.map(Ratio::percent),
        moisture: moisture.map(Ratio::percent),
        heat: heat.map(Ratio::percent),
        ..Feature::default()
    }
}

const ALL: [i64; 2] = [0, 100];

pub(crate) fn sea(percent: i64) -> Feature {
    Feature {
        walkable: false,
        ..biome("sea", [0, percent], ALL, ALL)
    }
}

fn name_at(map: &Map, cell: Cell) -> &str {
    map.feature(cell).map_or("", |feature| &feature.name)
}

fn ground_at(map: &Map, cell: Cell) -> &str {
    map.recipe()
        .feature(map.ground_at(cell))
        .map_or("", |feature| &feature.name)
}

fn cells_of(map: &Map, name: &str) -> Cells {
    map.feature_cells(name).into_iter().collect()
}

#[test]
fn the_default_island_has_everything_and_lies_in_the_sea() {
    let mut with_rivers = 0;
    for map in maps(island(), 40) {
        for name in [
            "sea", "beach", "meadow", "forest", "mountain", "tree", "road", "flowers",
        ] {
            ensure!(map, !cells_of(&map, name).is_empty(), "no {name}");
        }
        with_rivers += usize::from(!cells_of(&map, "river").is_empty());
        ensure!(map, open_cells(&map).len() > 2500, "too little land");
        ensure!(map, map.rooms().list.len() >= 5, "too few sites");
        ensure!(
            map,
            map.rooms().main_path.len() >= 3,
            "the exit is too near"
        );
        for cell in map
            .bounds()
            .cells()
            .filter(|&cell| !map.bounds().grown(-1).contains(cell))
        {
            ensure!(map, ground_at(&map, cell) == "sea", "{cell} is no sea");
        }
        let start = map.ends().unwrap().start;
        ensure!(
            map,
            start.ring().iter().all(|&cell| map.is_walkable(cell)),
            "the start is cramped"
        );
    }
    assert!(with_rivers >= 34, "{with_rivers}");
}

#[test]
fn a_range_is_a_share_of_the_map() {
    let wanted = [
        ("sea", 30.0),
        ("peaks", 10.0),
        ("woods", 24.0),
        ("snow", 9.0),
        ("plain", 27.0),
    ];
    for (side, land_scale, island) in [
        (256, 48, true),
        (256, 200, false),
        (300, 16, false),
        (600, 48, true),
    ] {
        let settings = Recipe {
            map_width: side,
            map_height: side,
            land_scale,
            island,
            max_rooms: 1,
            map_features: vec![
                sea(30),
                biome("peaks", [90, 100], ALL, ALL),
                biome("woods", ALL, [60, 100], ALL),
                biome("snow", ALL, ALL, [0, 25]),
                biome("plain", ALL, ALL, ALL),
                Feature {
                    walkable: false,
                    shape: FeatureShape::Scatter,
                    on_feature: "woods".into(),
                    name: "hedge".into(),
                    ..Feature::default()
                },
            ],
            ..self::island()
        };
        for map in maps(settings, 3) {
            for (name, percent) in wanted {
                let cells = map
                    .bounds()
                    .cells()
                    .filter(|&cell| ground_at(&map, cell) == name);
                let share = cells.count() as f64 * 100.0 / map.bounds().area() as f64;
                assert!(
                    (share - percent).abs() < 2.0,
                    "{name} has {share}% at {side}, {land_scale}"
                );
            }
        }
    }
}

#[test]
fn every_river_reaches_the_water() {
    let settings = Recipe {
        map_width: 200,
        map_height: 200,
        ..island()
    };
    for map in maps(settings, 6) {
        let rivers = map
            .bounds()
            .cells()
            .filter(|&cell| ground_at(&map, cell) == "river");
        let rivers = parts(rivers.collect());
        ensure!(map, !rivers.is_empty(), "no river");
        for river in rivers.iter().filter(|river| river.len() > 3) {
            // A site's clearing or an islet's sinking may cut a few cells out.
            let mut near = river
                .iter()
                .flat_map(|&cell| Rect::of_cell(cell).grown(2).cells());
            let leads_on = |cell| {
                ground_at(&map, cell) == "sea"
                    || (ground_at(&map, cell) == "river" && !river.contains(&cell))
            };
            ensure!(
                map,
                near.any(leads_on),
                "the river at {:?} ends on land",
                river.first()
            );
        }
    }
}

#[test]
fn roads_join_every_site() {
    let village = Prefab {
        min_count: 2,
        max_count: 2,
        ..prefab("village", SHRINE, Placement::Anywhere)
    };
    for map in maps(
        Recipe {
            prefabs: vec![village],
            ..island()
        },
        20,
    ) {
        checks::all(&map);
        let is_paved = |&cell: &Cell| {
            map.is_walkable(cell) && ["road", "bridge", ""].contains(&name_at(&map, cell))
        };
        let paved: Cells = map.bounds().cells().filter(is_paved).collect();
        let reached = walk(map.ends().unwrap().start, &paved);
        for room in &map.rooms().list {
            ensure!(
                map,
                reached.contains_key(&room.center),
                "no road leads to {}",
                room.center
            );
        }
    }
}

#[test]
fn a_scatter_gets_its_coverage_in_clumps_and_keeps_its_spacing() {
    for (spacing, percent) in [(0, 30), (1, 8), (3, 2)] {
        let trees = Feature {
            name: "tree".into(),
            shape: FeatureShape::Scatter,
            walkable: false,
            coverage: Ratio::percent(percent),
            spacing,
            ..Feature::default()
        };
        let features = vec![biome("grass", ALL, ALL, ALL), trees];
        let map = build(&Recipe {
            map_width: 300,
            map_height: 300,
            max_rooms: 2,
            map_features: features,
            ..island()
        });
        checks::all(&map);
        let inside = map.bounds().grown(-12);
        let trees: Cells = inside
            .cells()
            .filter(|&cell| name_at(&map, cell) == "tree")
            .collect();
        let share = trees.len() as f64 / inside.area() as f64;
        assert!(
            (share * 100.0 / percent as f64 - 1.0).abs() < 0.3,
            "{share} at {spacing}"
        );

        let mut neighbors = 0;
        let mut looked_at = 0;
        for &tree in &trees {
            for other in Rect::of_cell(tree).grown(spacing + 1).cells() {
                let is_close = Rect::of_cell(tree).grown(spacing).contains(other);
                assert!(!is_close || other == tree || !trees.contains(&other));
                looked_at += usize::from(!is_close);
                neighbors += usize::from(!is_close && trees.contains(&other));
            }
        }
        assert!(
            neighbors as f64 / looked_at as f64 > share * 1.4,
            "no clumps at {spacing}"
        );
    }
}

#[test]
fn taking_a_feature_away_leaves_the_biome() {
    let mut level = build(&island());
    for (name, left) in [
        ("tree", "forest"),
        ("flowers", "meadow"),
        ("meadow", "meadow"),
        ("sea", "sea"),
    ] {
        let cell = level.feature_cells(name)[0];
        level.set_feature(cell, "").unwrap();
        assert_eq!(name_at(&level, cell), left);
    }
    let shore = level.feature_cells("sea")[500];
    for (name, ground) in [
        ("meadow", "meadow"),
        ("bush", "meadow"),
        ("", "meadow"),
        ("bridge", "sea"),
    ] {
        level.set_feature(shore, name).unwrap();
        assert_eq!(ground_at(&level, shore), ground, "{name}");
    }
    let meadow = level.feature_cells("meadow")[0];
    level.set_cell(meadow, CellKind::Wall).unwrap();
    assert!(!level.is_hedge(meadow) && level.is_hedge(Cell::new(0, 0)));
}

#[test]
fn without_an_island_the_land_ends_in_a_hedge() {
    for map in maps(
        Recipe {
            island: false,
            ..island()
        },
        10,
    ) {
        checks::all(&map);
        let rim = map
            .bounds()
            .cells()
            .filter(|&cell| !map.bounds().grown(-2).contains(cell));
        let rim: Vec<Cell> = rim.collect();
        ensure!(
            map,
            rim.iter().any(|&cell| name_at(&map, cell) == "tree"),
            "no land at the edge"
        );
        for cell in rim {
            let shown = map.recipe().feature(map.feature_shown_at(cell));
            ensure!(
                map,
                shown.is_some() && (map.state(cell) == CellState::Floor || map.is_hedge(cell)),
                "a wall at {cell}"
            );
        }
    }
}

#[test]
fn locks_take_narrow_places_or_warn() {
    let mut made = 0;
    for map in maps(
        Recipe {
            lock_count: 1,
            ..island()
        },
        40,
    ) {
        checks::all(&map);
        made += map.locks().len();
        let walls = map
            .bounds()
            .grown(-1)
            .cells()
            .filter(|&cell| map.is_hedge(cell));
        ensure!(map, walls.count() < 60, "a long wall");
        assert_eq!(map.locks().is_empty(), !warnings(&map).is_empty());
    }
    assert!(made >= 10, "{made}");
}

#[test]
fn a_forest_leads_into_a_cave_and_a_temple() {
    let zones = vec![
        zone("forest", Algorithm::Outdoors),
        zone("cave", Algorithm::Caves),
        zone("temple", Algorithm::Bsp),
    ];
    for map in maps(
        Recipe {
            zones,
            island: false,
            map_width: 150,
            lock_count: 1,
            ..Recipe::default()
        },
        10,
    ) {
        checks::all(&map);
        for cell in map
            .bounds()
            .cells()
            .filter(|&cell| map.feature(cell).is_some())
        {
            ensure!(map, map.zone_at(cell) == Some(0), "a feature at {cell}");
        }
        for index in 0..3 {
            ensure!(
                map,
                map.rooms().list.iter().any(|room| room.zone == index),
                "no room in zone {index}"
            );
        }
    }
}

#[test]
fn a_sketch_fixes_a_coast_and_a_site() {
    let site = Rect::new(Cell::new(80, 6), Cell::new(9, 7));
    let cells = Rect::of_size(Cell::splat(100)).grown(-1);
    let is_sea = |cell: Cell| cells.contains(cell) && cell.x < 45;
    let all = || Rect::of_size(Cell::splat(100)).cells();
    let kinds: Vec<u8> = all()
        .map(|cell| u8::from(is_sea(cell) || site.contains(cell)))
        .collect();
    let ids: Vec<u8> = all().map(|cell| is_sea(cell).into()).collect();
    let sketch = Sketch {
        rooms: vec![SketchRoom {
            corner: site.min,
            size: site.size(),
            role: "camp".into(),
        }],
        ..Sketch::of_cells(&kinds, &ids)
    };
    for map in maps(
        Recipe {
            sketch: Some(sketch),
            ..island()
        },
        10,
    ) {
        checks::all(&map);
        ensure!(
            map,
            all()
                .filter(|&cell| is_sea(cell))
                .all(|cell| name_at(&map, cell) == "sea"),
            "land in the sea"
        );
        let camp = &map.rooms()[map.rooms().id_at(site.center()).unwrap()];
        assert_eq!((map.role_of(camp), camp.rect), ("camp", site));
        ensure!(
            map,
            name_at(&map, site.center()) == "road",
            "no road to the camp"
        );
        let shore = (1..99).map(|y| ground_at(&map, Cell::new(45, y)));
        ensure!(
            map,
            shore
                .filter(|name| ["sea", "beach", "river"].contains(name))
                .count()
                > 85,
            "a cliff"
        );
    }
}

#[test]
fn bad_land_gets_a_message_that_names_the_feature() {
    let with = |map_features| {
        refusal(&Recipe {
            map_features,
            ..island()
        })
    };
    assert_mentions(
        &with(vec![biome("moor", ALL, [70, 20], ALL)]),
        &["moisture", "\"moor\"", "backwards"],
    );
    assert_mentions(
        &with(vec![biome("moor", [0, 120], ALL, ALL)]),
        &["height", "\"moor\"", "0 to 1"],
    );
    let palm = |on: &str| Feature {
        name: "palm".into(),
        shape: FeatureShape::Scatter,
        on_feature: on.into(),
        ..Feature::default()
    };
    assert_mentions(
        &with(vec![palm("baech")]),
        &["\"palm\"", "\"baech\"", "beach"],
    );
    assert_mentions(
        &with(vec![palm("sea")]),
        &["\"palm\"", "cannot be walked on"],
    );
    let rock = Feature {
        walkable: false,
        ..biome("rock", [60, 100], ALL, ALL)
    };
    assert_mentions(
        &with(vec![sea(60), rock, biome("grass", ALL, ALL, ALL)]),
        &["\"sea\" and \"rock\"", "no land"],
    );

    let indoors = build(&Recipe {
        map_features: vec![sea(30)],
        ..Recipe::default()
    });
    assert_mentions(
        &warnings(&indoors).concat(),
        &["\"sea\"", "ALGORITHM_OUTDOORS"],
    );
}

#[test]
fn a_prefab_without_walls_stands_open_on_the_ground() {
    let hill = prefab(
        "hill",
        " ^^^\n^^a^^\n.....\n.#.#.\n.....\n  +",
        Placement::Exit,
    );
    for map in maps(
        Recipe {
            prefabs: vec![hill],
            ..island()
        },
        20,
    ) {
        checks::all(&map);
        let id = map.exit_room().unwrap();
        let placed = map.rooms()[id].prefab.as_ref().unwrap();
        let walls = map
            .bounds()
            .grown(-1)
            .cells()
            .filter(|&cell| !map.state(cell).is_walled_in());
        assert_eq!(
            Vec::from_iter(walls),
            [[1, 3], [3, 3]].map(|cell| placed.locate(cell.into()))
        );
        ensure!(
            map,
            map.rooms()
                .cells(id)
                .all(|cell| !ground_at(&map, cell).is_empty()),
            "bare floor"
        );
        ensure!(
            map,
            map.is_road(placed.locate(Cell::new(2, 5))),
            "no road at the entrance"
        );
    }
}

#[test]
fn a_clearing_is_furnished_along_its_rim_and_off_its_roads() {
    let tents = SpawnRule {
        blocks_movement: true,
        footprint: Cell::splat(2),
        ..rule("tent", Placement::ByWall, 12)
    };
    for map in maps(
        Recipe {
            spawn_rules: vec![tents],
            ..island()
        },
        10,
    ) {
        checks::all(&map);
        ensure!(map, map.spawns().count() == 12, "{:?}", warnings(&map));
    }
}
