use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::{Algorithm, Feature, FeatureShape};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::{
    Cells, assert_mentions, build, maps, open_cells, parts, recipe, refusal, warnings,
};

pub(crate) fn island() -> Recipe {
    recipe(Algorithm::Outdoors)
}

pub(crate) fn biome(name: &str, height: [i64; 2], moisture: [i64; 2], heat: [i64; 2]) -> Feature {
    Feature {
        name: name.into(),
        shape: FeatureShape::Biome,
        height: height.map(Ratio::percent),
        moisture: moisture.map(Ratio::percent),
        heat: heat.map(Ratio::percent),
        ..Feature::default()
    }
}

pub(crate) const ALL: [i64; 2] = [0, 100];

pub(crate) fn sea(percent: i64) -> Feature {
    Feature {
        walkable: false,
        ..biome("sea", [0, percent], ALL, ALL)
    }
}

pub(crate) fn name_at(map: &Map, cell: Cell) -> &str {
    map.feature(cell).map_or("", |feature| &feature.name)
}

pub(crate) fn ground_at(map: &Map, cell: Cell) -> &str {
    map.recipe()
        .feature(map.ground_at(cell))
        .map_or("", |feature| &feature.name)
}

pub(crate) fn cells_of(map: &Map, name: &str) -> Cells {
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
