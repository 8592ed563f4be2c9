//! Golden maps. A save holds a recipe and no cells, so a released recipe must give the same map for good.
//!
//! The text files here are compiled in, so that `cargo xtask cross-check` can run this under an emulator.
//! If a test here fails, undo the change or put it behind a new setting. Never update a released file.

mod fingerprints;
#[path = "../support/flows.rs"]
mod graphs;
mod recipes;

use std::fmt::Write;

use mapgen_core::Recipe;
use mapgen_core::map::RoomId;
use mapgen_core::recipe::{Algorithm, Jumper, Prefab, Revision, SpawnRule, Zone};

use fingerprints::{
    fingerprints, flow_fingerprints, long_corridor_fingerprints, outdoor_fingerprints,
    place_fingerprints, side_view_fingerprints, sketch_fingerprints, wide_tunnel_fingerprints,
};
use recipes::{build, furnished, place, small, wide, zoned};

macro_rules! golden {
    ($name:ident, $actual:expr) => {
        #[test]
        fn $name() {
            compare(
                stringify!($name),
                include_str!(concat!(stringify!($name), ".txt")),
                &$actual,
            );
        }
    };
}

golden!(default_settings, defaults_as_json());
golden!(default_map, drawing(&Recipe::default()));
golden!(
    rooms,
    drawing(&Recipe {
        room_shapes: 15,
        ..small(Algorithm::Rooms)
    })
);
golden!(bsp, drawing(&small(Algorithm::Bsp)));
golden!(caves, drawing(&small(Algorithm::Caves)));
golden!(drunkard, drawing(&small(Algorithm::Drunkard)));
golden!(growth, drawing(&small(Algorithm::Growth)));
golden!(room_grid, drawing(&small(Algorithm::RoomGrid)));
golden!(wide_zigzags, drawing(&wide(small(Algorithm::Rooms))));
golden!(zones, drawing(&zoned(small(Algorithm::Rooms))));
golden!(
    prefabs_locks_and_spawns,
    drawing(&furnished(small(Algorithm::Bsp)))
);
golden!(catalogue, fingerprints());
golden!(wide_tunnels, wide_tunnel_fingerprints());
golden!(accretion, drawing(&place(small(Algorithm::Accretion))));
golden!(places, place_fingerprints());
golden!(
    mission,
    drawing(&Recipe {
        map_height: 76,
        lock_count: 2,
        ..place(small(Algorithm::Flow))
    })
);
golden!(flows, flow_fingerprints());
golden!(sketches, sketch_fingerprints());
golden!(
    side_view,
    drawing(&Recipe {
        side_view: Some(Jumper::default()),
        ..small(Algorithm::Caves)
    })
);
golden!(side_views, side_view_fingerprints());
golden!(island, drawing(&small(Algorithm::Outdoors)));
golden!(outdoors, outdoor_fingerprints());
golden!(long_corridors, long_corridor_fingerprints());

fn compare(name: &str, golden: &str, actual: &str) {
    if !golden.lines().eq(actual.lines()) {
        let path = format!("{}/{name}.txt", env!("CARGO_TARGET_TMPDIR"));
        let saved = std::fs::write(&path, actual).map(|()| path);
        panic!("golden/{name}.txt has\n{golden}\nbut the result ({saved:?}) is\n{actual}");
    }
}

/// Scene files leave out the values that equal a default, so the defaults are frozen too.
fn defaults_as_json() -> String {
    let recipe = Recipe {
        revision: Revision::FIRST,
        zones: vec![Zone::default()],
        prefabs: vec![Prefab::default()],
        spawn_rules: vec![SpawnRule::default()],
        ..Recipe::default()
    };
    serde_json::to_string_pretty(&recipe).unwrap() + "\n"
}

/// The cells, with each spawn as the first letter of its rule, and then the survey.
fn drawing(recipe: &Recipe) -> String {
    let map = build(recipe);
    let mut rows: Vec<String> = map.to_ascii().lines().map(String::from).collect();
    for spawn in map.spawns() {
        let x = spawn.cell.x as usize;
        rows[spawn.cell.y as usize].replace_range(x..=x, &recipe.spawn_rules[spawn.rule].name[..1]);
    }
    let numbers = |ids: &[RoomId]| ids.iter().map(|id| id.0).collect::<Vec<_>>();
    let mut text = format!("fingerprint {}\n", map.fingerprint());
    rows.iter()
        .for_each(|row| writeln!(text, "{}", row.trim_end()).unwrap());
    writeln!(text, "main path {:?}", numbers(&map.rooms().main_path)).unwrap();
    for (id, room) in map.rooms().iter() {
        let center = room.center;
        let area = room.area;
        let neighbors = numbers(&map.rooms().neighbors(id));
        writeln!(
            text,
            "room {} at {center}, {area} cells, leads to {neighbors:?}",
            id.0
        )
        .unwrap();
    }
    text
}
