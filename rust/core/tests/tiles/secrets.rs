//! A secret door does not show in the tiles of its wall.

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Side};
use mapgen_core::map::CellState;
use mapgen_core::recipe::Algorithm;
use mapgen_core::tiles::{
    Brush, Structure, Surface, SurfaceBrush, TerrainMode, TerrainSet, TerrainTile, Tiler, Variants,
    WallStyle,
};
use mapgen_core::{Level, Map, Ratio, Recipe, generate};

use crate::art::{self, Sheet, no_pictures, tiler_of};
use crate::support::{paint, tile, tiler, top};

const BOX: &str = "
7______9
[......]
[......]
[......]
1^^^^^^3";

/// Each of the 256 sets of bits has a tile of its own.
fn terrain_tiler(wall_style: WallStyle) -> Tiler {
    let with_bits = |own: u32| TerrainTile {
        tile: tile(char::from_u32(0x100 + own).unwrap()),
        probability: Ratio::ONE,
        is_solid: false,
        terrain: 0,
        bits: std::array::from_fn(|way| (own >> way & 1) as i32 - 1),
    };
    let set = TerrainSet {
        mode: TerrainMode::CornersAndSides,
        tiles: (0..256).map(with_bits).collect(),
    };
    let floor = Brush::Tiles {
        variants: Variants::only(tile('.')),
        random_flip: false,
    };
    let surface = Surface {
        floor: SurfaceBrush::Cells(floor),
        wall: SurfaceBrush::Cells(Brush::Terrain(set.alone(0).unwrap())),
        floor_layer: 0,
        wall_layer: 0,
        floor_under_walls: false,
        wall_style,
    };
    tiler(Structure::Brushes(surface.into()))
}

fn tilers() -> [Tiler; 3] {
    let example = art::learn(&Sheet::new(no_pictures, "1379_^[]").level(&[BOX]));
    [
        terrain_tiler(WallStyle::Mass),
        terrain_tiler(WallStyle::Line),
        tiler_of(example),
    ]
}

fn maps_with_secrets() -> Vec<Map> {
    let mut maps = Vec::new();
    for algorithm in Algorithm::ALL {
        for wall_thickness in 1..=4 {
            for corridor_width in 1..=2 {
                let recipe = Recipe {
                    algorithm,
                    wall_thickness,
                    corridor_width,
                    secret_doors: 4,
                    ..Recipe::default()
                };
                maps.push(generate(&recipe, &mut ()).unwrap());
            }
        }
    }
    maps
}

/// The cells that a player can walk to without finding a secret.
fn reachable(map: &Map) -> BTreeSet<Cell> {
    let mut found = BTreeSet::new();
    let mut to_visit = vec![map.ends().unwrap().start];
    while let Some(cell) = to_visit.pop() {
        if map.is_passable(cell) && found.insert(cell) {
            to_visit.extend(cell.neighbors());
        }
    }
    found
}

#[test]
fn a_straight_wall_with_only_the_secret_behind_it_has_one_tile_all_along() {
    let mut checked = 0;
    for map in maps_with_secrets() {
        let reached = reachable(&map);
        let is_floor = |cell| map.state(cell).is_passable();
        let all_painted = tilers().map(|tiler| paint(&tiler, &map));
        for secret in map.secret_doors() {
            for side in Side::ALL {
                let out = side.step();
                let along = Cell::new(out.y, out.x);
                for cell in secret.passage.cells() {
                    let is_straight = (-3..=3).all(|step| {
                        let wall = cell + along * step;
                        reached.contains(&(wall + out)) && !is_floor(wall)
                    });
                    // Floor behind the wall that is not straight behind the door is no secret.
                    let has_other_floor = (1..=2).any(|depth| {
                        (-3..=3).any(|step| {
                            let is_behind_door = secret.passage.contains(cell + along * step);
                            !is_behind_door && is_floor(cell + along * step - out * depth)
                        })
                    });
                    if !is_straight || has_other_floor {
                        continue;
                    }
                    for painted in &all_painted {
                        let row = [-2, -1, 0, 1, 2].map(|step| top(painted, cell + along * step));
                        assert_eq!(row, [row[0]; 5], "{cell} in\n{}", map.to_ascii());
                    }
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn a_closet_does_not_show_in_the_wall_before_it() {
    let recipe = Recipe {
        max_rooms: 1,
        secret_doors: 1,
        ..Recipe::default()
    };
    let mut checked = 0;
    for seed in 0..20 {
        let map = generate(
            &Recipe {
                seed,
                ..recipe.clone()
            },
            &mut (),
        )
        .unwrap();
        let without = Recipe {
            seed,
            secret_doors: 0,
            ..recipe.clone()
        };
        let plain = generate(&without, &mut ()).unwrap();
        checked += map.secret_doors().len();
        for tiler in tilers() {
            let painted = paint(&tiler, &map);
            let expected = paint(&tiler, &plain);
            let door = map.secret_doors()[0].door.min;
            for cell in door.neighbors().into_iter().chain([door]) {
                let faces_the_room = cell
                    .neighbors()
                    .iter()
                    .any(|&other| plain.is_passable(other));
                if faces_the_room {
                    assert_eq!(
                        top(&painted, cell),
                        top(&expected, cell),
                        "{}",
                        map.to_ascii()
                    );
                }
            }
        }
    }
    assert_eq!(checked, 20);
}

#[test]
fn a_passage_through_rock_is_not_a_line_of_wall() {
    let tiler = terrain_tiler(WallStyle::Mass);
    let mut checked = 0;
    for map in maps_with_secrets() {
        let painted = paint(&tiler, &map);
        for cell in map.hidden_cells() {
            if !cell
                .ring()
                .iter()
                .any(|&other| map.state(other).is_passable())
            {
                assert_eq!(top(&painted, cell), ' ', "{cell} in\n{}", map.to_ascii());
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn revealing_changes_only_the_tiles_that_are_repainted() {
    let tilers = tilers();
    for map in maps_with_secrets() {
        let Some(secret) = map.secret_doors().first().copied() else {
            continue;
        };
        let mut level = Level::new(map.clone());
        level.reveal(secret.door.min).unwrap();
        let revealed = level.ask(secret.door.min, |map, _| map.clone()).unwrap();
        assert_eq!(revealed.state(secret.door.min), CellState::Door);
        for tiler in &tilers {
            let before = paint(tiler, &map);
            let after = paint(tiler, &revealed);
            let stale = tiler.affected_in(&revealed, secret.door.min);
            for cell in map.bounds().cells().filter(|&cell| !stale.contains(cell)) {
                assert_eq!(before.get(&cell), after.get(&cell), "{cell}");
            }
        }
    }
}
