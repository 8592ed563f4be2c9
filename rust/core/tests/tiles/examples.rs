use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::{CellKind, CellState};
use mapgen_core::recipe::Algorithm;
use mapgen_core::tiles::{Blocker, Example, MapCells, TerrainMode, TerrainSet, TerrainTile};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Ratio, Recipe};

use crate::art::{self, Sheet, flat_colors, no_pictures, painted_maps, tiler_of};
use crate::support::{Painted, count, maps, paint, paint_on, tile, top};

/// Digits are corners, as on a number pad, and `_` `^` `[` `]` the top, bottom, left and right walls.
const BOX: &str = "
7__________9
[..........]
[..........]
[..........]
[..........]
1^^^^^^^^^^3";
const WALLS: &str = "1379_^[]FfABqpdb#";

/// Faces `F` and `f` under a cap. It has a banner `AB`, cracks `x`, a seal `wy/uv` and a shadow `s`.
const TALL: &str = "
7____________________9
[FFFAFFFFFFFFFAFFFFFF]
[fffBfffffffffBffffff]
[ssssssssssssssssssss]
[..x.............x...]
[.......q^^^p...wy...]
[.......d___b...uv...]
[..x....FFFFF........]
[.......fffff.....x..]
[.......sssss........]
[....wy.......x......]
[....uv..............]
[..........x.........]
[....................]
1^^^^^^^^^^^^^^^^^^^^3";

/// No rule may need the tiles' pictures here.
fn learn(layers: &[&str], solid: &str) -> Example {
    art::learn(&Sheet::new(no_pictures, solid).level(layers))
}

fn total(maps: &[(Map, Painted)], letter: char) -> usize {
    maps.iter().map(|(_, painted)| count(painted, letter)).sum()
}

#[test]
fn tall_walls_follow_the_rule_that_the_example_was_painted_by() {
    let example = learn(&[TALL], WALLS);
    assert_eq!(example.wall_thickness, 4);
    for (map, painted) in painted_maps(example) {
        let is_floor = |cell| map.state(cell).is_passable();
        let floor_within =
            |cell: Cell, rows: i32| (0..=rows).any(|row| is_floor(cell + Cell::new(0, row)));
        for cell in map.bounds().cells() {
            let expected = match cell.neighbors().map(|other| floor_within(other, 2)) {
                _ if is_floor(cell) && !is_floor(cell - Cell::new(0, 1)) => "s",
                _ if is_floor(cell) => ".xwyuv",
                _ if floor_within(cell, 1) => "fB",
                _ if floor_within(cell, 2) => "FA",
                [true, false, false, false] => "^",
                [false, true, false, false] => "[",
                [false, false, true, false] => "_",
                [false, false, false, true] => "]",
                [true, false, false, true] => "q",
                [true, true, false, false] => "p",
                [false, false, true, true] => "d",
                [false, true, true, false] => "b",
                _ if cell.ring().into_iter().any(|other| floor_within(other, 2)) => "1379",
                _ => " ",
            };
            assert!(
                expected.contains(top(&painted, cell)),
                "{cell} is {:?}, not of {expected:?}",
                top(&painted, cell)
            );
        }
    }
}

#[test]
fn variety_recurs_about_as_often_and_props_stay_whole() {
    let maps = painted_maps(learn(&[TALL], WALLS));
    let in_example = |letters: &str| {
        TALL.chars()
            .filter(|&letter| letters.contains(letter))
            .count() as f64
    };
    let in_maps = |letters: &str| {
        letters
            .chars()
            .map(|letter| total(&maps, letter))
            .sum::<usize>() as f64
    };
    for (rare, among) in [("x", ".xwyuv"), ("w", ".xwyuv"), ("A", "FA")] {
        let ratio = (in_maps(rare) / in_maps(among)) / (in_example(rare) / in_example(among));
        assert!(
            (0.6..1.4).contains(&ratio),
            "{rare} is {ratio} times as common"
        );
    }
    for (_, painted) in &maps {
        for (first, second, offset) in [
            ('A', 'B', [0, 1]),
            ('w', 'y', [1, 0]),
            ('w', 'u', [0, 1]),
            ('u', 'v', [1, 0]),
        ] {
            assert!(painted.keys().all(|&cell| (top(painted, cell) == first)
                == (top(painted, cell + offset.into()) == second)));
            assert_eq!(count(painted, first), count(painted, second));
        }
    }
}

#[test]
fn walls_with_a_tile_for_each_side_need_two_cells_and_walls_of_one_tile_need_one() {
    assert_eq!(learn(&[BOX], WALLS).wall_thickness, 2);
    assert_eq!(
        learn(&[&BOX.replace(|letter| WALLS.contains(letter), "#")], "#").wall_thickness,
        1
    );
}

#[test]
fn doorways_and_furniture_are_never_painted() {
    // An open doorway, a door `D` with no collision, a closed gate `GH`, and crates `C` by a wall and in the open.
    let room = "
7____..____GH____9
[................]
[................]
D................]
[................]
[................]
[................]
1^^^^^^^^^^^^^^^^3";
    let crates = "\n\n C\n\n\n        CC\n\n             C";
    let maps = painted_maps(learn(&[room, crates], &format!("{WALLS}GHC")));
    assert_eq!(
        "DGHC"
            .chars()
            .map(|letter| total(&maps, letter))
            .collect::<Vec<_>>(),
        [0; 4]
    );
    for (map, painted) in &maps {
        assert!(
            map.bounds()
                .cells()
                .all(|cell| map.state(cell).is_passable() == (top(painted, cell) == '.'))
        );
        for cell in map
            .bounds()
            .cells()
            .filter(|&cell| map.state(cell) == CellState::Wall)
        {
            assert!(
                WALLS.contains(top(painted, cell)),
                "{cell} is {:?} by {:?}",
                top(painted, cell),
                cell.ring().map(|other| top(painted, other))
            );
        }
    }
}

#[test]
fn every_wall_beside_floor_collides_though_the_examples_corners_do_not() {
    let example = learn(&[BOX], "_^[]");
    let blocker = Blocker {
        layer: 1,
        tile: tile('_'),
        backs_walls: true,
        solid_tiles: example.solid_tiles().collect(),
    };
    let mut tiler = tiler_of(example);
    tiler.palettes[0].blocker = Some(blocker);
    for map in maps(2) {
        let painted = paint(&tiler, &map);
        for cell in map.bounds().cells() {
            let collides = painted
                .get(&cell)
                .is_some_and(|stack| stack.values().any(|&letter| "_^[]".contains(letter)));
            assert_eq!(
                collides,
                matches!(map.state(cell), CellState::Wall | CellState::LockedDoor),
                "{cell}"
            );
        }
    }
}

#[test]
fn caps_and_backdrops_without_collision_are_no_floor() {
    let backdrop = format!("\n{}", format!("{}\n", "~".repeat(34)).repeat(28));
    let room = [
        "",
        "cccccc..cccccc",
        "######..######",
        "#............#",
        "#............#",
        "#............#",
        "##############",
    ];
    let room = "\n".repeat(10) + &room.map(|line| " ".repeat(10) + line).join("\n");
    for (map, painted) in painted_maps(learn(&[&backdrop, &room], "#")) {
        assert!(
            map.bounds()
                .cells()
                .all(|cell| map.state(cell).is_passable() == (top(&painted, cell) == '.'))
        );
        assert!(
            map.bounds().cells().all(|cell| painted[&cell][&0] == '~') && count(&painted, 'c') > 0
        );
    }
}

#[test]
fn without_collision_the_walls_are_told_by_their_shape() {
    let cracked = BOX
        .replacen("[....", "[..x.", 3)
        .replacen("[..x.", "[....", 2);
    let maps = painted_maps(art::learn(&Sheet::new(flat_colors, "").level(&[&cracked])));
    assert!(total(&maps, 'x') > 0);
    for (map, painted) in &maps {
        assert!(
            map.bounds()
                .cells()
                .all(|cell| map.state(cell).is_passable() == ".x".contains(top(painted, cell)))
        );
    }
}

#[test]
fn a_chequered_floor_stays_chequered() {
    let rows = (0..6).map(|row| format!("\n#{}#", ["ox", "xo"][row % 2].repeat(5)));
    let room = format!("\n############{}\n############", rows.collect::<String>());
    for (_, painted) in painted_maps(learn(&[&room], "#")) {
        let parity = |letter| {
            painted
                .keys()
                .filter(|&&cell| top(&painted, cell) == letter)
                .map(|cell| (cell.x + cell.y) % 2)
                .collect::<BTreeSet<_>>()
        };
        assert!(parity('o').len() == 1 && parity('x').len() == 1 && parity('o') != parity('x'));
    }
}

#[test]
fn a_terrain_supplies_the_pieces_that_the_example_lacks() {
    // A line of wall on its own layer. A tile's letter is `a` plus its sides: up 1, right 2, down 4 and left 8.
    let piece = |sides: u8| char::from(b'a' + sides);
    let tiles = (0..16).map(|sides: u8| {
        let bits = std::array::from_fn(|way| {
            if way % 2 == 0 && sides >> (way / 2) & 1 == 1 {
                0
            } else {
                -1
            }
        });
        TerrainTile {
            tile: tile(piece(sides)),
            probability: Ratio::ONE,
            is_solid: false,
            terrain: 0,
            bits,
        }
    });
    let sheet = Sheet::new(no_pictures, "");
    let mut level = sheet.level(&[
        "\n\n .....\n .....\n .....",
        "\ngkkkkkm\nf     f\nf     f\nf     f\ndkkkkkj",
    ]);
    level.layers[1].terrains.push(TerrainSet {
        mode: TerrainMode::Sides,
        tiles: tiles.collect(),
    });
    let example = art::learn(&level);
    assert_eq!(example.wall_thickness, 1);
    for (map, painted) in painted_maps(example) {
        for cell in map
            .bounds()
            .cells()
            .filter(|&cell| map.state(cell) == CellState::Wall)
        {
            let sides = cell.neighbors().iter().rfold(0, |sides, &other| {
                sides << 1 | u8::from(map.state(other) == CellState::Wall)
            });
            assert_eq!(top(&painted, cell), piece(sides), "{cell}");
        }
    }
}

#[test]
fn an_edit_changes_no_tile_outside_the_area_that_is_repainted() {
    let tiler = tiler_of(learn(&[TALL], WALLS));
    let [map, ..] = maps(4);
    let mut map = Level::new(map);
    let mut before = paint(&tiler, &map);
    let walls: Vec<Cell> = map
        .bounds()
        .cells()
        .filter(|&cell| map.state(cell) == CellState::Wall)
        .step_by(40)
        .collect();
    for cell in walls {
        map.set_cell(cell, CellKind::Floor).unwrap();
        let after = paint(&tiler, &map);
        assert!(before != after);
        assert!(
            map.bounds()
                .cells()
                .all(|other| tiler.affected_by(cell).contains(other)
                    || before.get(&other) == after.get(&other))
        );
        before = after;
    }
}

#[test]
fn chunks_need_no_more_of_their_neighbours_than_the_margin() {
    let tiler = tiler_of(learn(&[TALL], WALLS));
    let mut world = World::new(
        &Recipe {
            algorithm: Algorithm::Caves,
            wall_thickness: 4,
            ..Recipe::default()
        },
        21,
    )
    .unwrap();
    let mut all = Painted::new();
    for coords in Rect::square(Cell::splat(-2), 4).cells() {
        let area = world.area_of(coords);
        let [near, far] = [tiler.margin(), 21].map(|margin| {
            let window = world.sample(area.grown(margin), Map::state);
            let beyond = |cell: Cell| window.get(cell + Cell::splat(margin)).unwrap_or_default();
            paint_on(
                &tiler,
                &MapCells::of_chunk(world.chunk(coords).unwrap(), area.min, &beyond),
            )
        });
        assert_eq!(near, far);
        all.extend(
            near.into_iter()
                .map(|(cell, stack)| (cell + area.min, stack)),
        );
    }
    for cell in Rect::square(Cell::splat(-41), 82).cells() {
        assert_eq!(
            top(&all, cell) == 'w',
            top(&all, cell + Cell::splat(1)) == 'v',
            "half a seal at {cell}"
        );
    }
}
