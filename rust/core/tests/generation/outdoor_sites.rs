//! Sites, roads, locks and prefabs in the outdoors.

use crate::checks;
use crate::outdoors::{ground_at, island, name_at};
use crate::support::{Cells, SHRINE, maps, prefab, rule, walk, warnings, zone};
use mapgen_core::Recipe;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Algorithm, Placement, Prefab, Sketch, SketchRoom, SpawnRule};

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
