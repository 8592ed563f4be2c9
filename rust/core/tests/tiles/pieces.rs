//! The pieces that a look chooses, and those that it has to find.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::CellState;
use mapgen_core::tiles::{MapCells, Purpose, Tile};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::art::{Sheet, flat_colors, learn, painted_maps, tiler_of};
use crate::support::{count, letter, maps, top};

/// The tile of a wall with floor on these sides and corners, clockwise from above.
fn piece(floor: u8) -> char {
    char::from_u32(0x100 + u32::from(floor)).unwrap()
}

fn piece_at(cell: Cell, is_floor: impl Fn(Cell) -> bool) -> char {
    let ring = cell.ring().map(is_floor);
    let counts =
        |way: usize| ring[way] && (way.is_multiple_of(2) || !ring[way - 1] && !ring[(way + 1) % 8]);
    piece((0..8).filter(|&way| counts(way)).map(|way| 1 << way).sum())
}

/// Dark rock with a rim wherever it meets floor. The rim is bright on top, as the light comes from above.
fn rims(letter: char, pixel: Cell) -> [u8; 4] {
    let Some(floor) = (letter as u32).checked_sub(0x100) else {
        return flat_colors(letter, pixel);
    };
    let band = |value: i32| [-1, 0, 0, 1][value as usize / 4];
    let place = Cell::new(band(pixel.x), band(pixel.y));
    let has = |way: Cell| {
        Cell::RING
            .iter()
            .position(|&own| own == way)
            .is_some_and(|bit| floor >> bit & 1 == 1)
    };
    if place.y < 0 && has(Cell::new(0, -1)) {
        [240, 220, 160, 255]
    } else if has(place) || has(Cell::new(place.x, 0)) || has(Cell::new(0, place.y)) {
        [150, 110, 70, 255]
    } else {
        [30, 20, 20, 255]
    }
}

fn plain_box() -> String {
    let floor = Rect::new(Cell::splat(1), Cell::new(10, 6));
    let letter_at = |cell| {
        if floor.contains(cell) {
            '.'
        } else {
            piece_at(cell, |other| floor.contains(other))
        }
    };
    (0..8)
        .flat_map(|y| {
            ['\n']
                .into_iter()
                .chain((0..12).map(move |x| letter_at(Cell::new(x, y))))
        })
        .collect()
}

/// Checks that each wall of each map has the very pixels of its own piece.
fn check_walls_fit(atlas: &str) {
    let all: String = (0..=u8::MAX).map(piece).collect();
    let sheet = Sheet {
        pixels: rims,
        solid: &all,
        spare: atlas,
    };
    let example = learn(&sheet.level(&[&plain_box()]));
    assert_eq!(example.wall_thickness, 2);
    let tiler = tiler_of(example);
    for map in maps(2) {
        let cells = MapCells::of(&map);
        for cell in map
            .bounds()
            .cells()
            .filter(|&cell| map.state(cell) == CellState::Wall)
        {
            let wanted = piece_at(cell, |other| map.state(other).is_passable());
            let mut painted = Vec::new();
            tiler.tiles_at(&cells, cell, false, |_, tile| painted.push(tile));
            let [tile] = painted[..] else {
                panic!("{cell} has {painted:?}")
            };
            assert_eq!(
                tile.alternative & !Tile::FLIP_H,
                0,
                "{cell} is turned or upside down"
            );
            let shown = |pixel: Cell| {
                rims(
                    letter(tile),
                    if tile.alternative == 0 {
                        pixel
                    } else {
                        Cell::new(15 - pixel.x, pixel.y)
                    },
                )
            };
            let is_right = Rect::of_size(Cell::splat(16))
                .cells()
                .all(|pixel| shown(pixel) == rims(wanted, pixel));
            assert!(
                is_right,
                "{cell} has {:#b}, not {:#b}",
                letter(tile) as u32,
                wanted as u32
            );
        }
    }
}

fn all_pieces() -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(|&floor| {
        piece_at(Cell::splat(0), |cell| {
            Cell::RING
                .iter()
                .zip(0..)
                .any(|(&way, bit)| way == cell && floor >> bit & 1 == 1)
        }) == piece(floor)
    })
}

#[test]
fn a_plain_box_finds_its_other_pieces_in_the_atlas() {
    check_walls_fit(
        &all_pieces()
            .map(piece)
            .chain("ABC".chars())
            .collect::<String>(),
    );
}

#[test]
fn a_piece_that_the_atlas_has_for_one_hand_is_mirrored_for_the_other() {
    let mirrored = |floor: u8| floor.reverse_bits().rotate_left(1);
    check_walls_fit(
        &all_pieces()
            .filter(|&floor| floor <= mirrored(floor))
            .map(piece)
            .collect::<String>(),
    );
}

#[test]
fn an_unused_tile_with_a_foreign_color_stands_in_for_nothing() {
    let green_corner = |letter: char, pixel: Cell| match letter {
        'G' if pixel.x < 2 && (6..8).contains(&pixel.y) => [0, 255, 0, 255],
        'G' => rims(piece(0b101), pixel),
        _ => rims(letter, pixel),
    };
    let solid: String = (0..=u8::MAX).map(piece).chain(['G']).collect();
    let sheet = Sheet {
        pixels: green_corner,
        solid: &solid,
        spare: "G",
    };
    for (_, painted) in painted_maps(learn(&sheet.level(&[&plain_box()]))) {
        assert_eq!(count(&painted, 'G'), 0);
    }
}

#[test]
fn walls_that_are_thin_lines_meet_on_two_layers_where_the_atlas_has_no_corner() {
    let lines = |letter: char, pixel: Cell| match rims(letter, pixel) {
        [30, 20, 20, _] => [0; 4],
        color => color,
    };
    let solid: String = (0..=u8::MAX).map(piece).collect();
    let sheet = Sheet::new(lines, &solid);
    let mut corners = 0;
    for (map, painted) in painted_maps(learn(&sheet.level(&[&plain_box(), ""]))) {
        let is_floor = |cell| map.state(cell).is_passable();
        for cell in walls_of(&map).filter(|&cell| piece_at(cell, is_floor) == piece(0b101)) {
            let letters: Vec<char> = painted[&cell].values().copied().collect();
            assert_eq!(letters, [piece(0b1), piece(0b100)]);
            corners += 1;
        }
    }
    assert!(corners > 0);
}

#[test]
fn a_clearing_is_not_scattered_through_a_forest() {
    let forest = "
####################
#c#####c####c####c##
####################
###..............###
#c#..............#c#
###..............###
###..............###
####################
###c#####c####c#####
####################";
    let trees = |letter: char, pixel: Cell| match letter {
        'c' if pixel.y < 8 => flat_colors('.', pixel),
        'c' => flat_colors('#', pixel),
        _ => flat_colors(letter, pixel),
    };
    for (_, painted) in painted_maps(learn(&Sheet::new(trees, "#c").level(&[forest]))) {
        assert_eq!(count(&painted, 'c'), 0);
    }
}

#[test]
fn a_box_of_one_color_keeps_its_corner_posts() {
    let room = "
C########C
#........#
#........#
#........#
C########C";
    for (map, painted) in painted_maps(learn(&Sheet::new(flat_colors, "#C").level(&[room]))) {
        let is_floor = |cell| map.state(cell).is_passable();
        let mut corners = walls_of(&map)
            .filter(|&cell| piece_at(cell, is_floor) == piece(0b1000))
            .peekable();
        assert!(corners.peek().is_some() && corners.all(|cell| top(&painted, cell) == 'C'));
    }
}

fn walls_of(map: &Map) -> impl Iterator<Item = Cell> {
    map.bounds()
        .cells()
        .filter(|&cell| map.state(cell) == CellState::Wall)
}

#[test]
fn a_rare_tile_never_becomes_a_piece_of_wall() {
    // `T` is a torch that juts out, `P` a pipe beside a gap, and `B` a barrel in a corner.
    let room = "
#####P..P#####
#B...........#
#............#
#T...........#
#............#
#......T.....#
##############";
    for (map, painted) in painted_maps(learn(&Sheet::new(flat_colors, "#TPB").level(&[room]))) {
        assert!(walls_of(&map).all(|cell| top(&painted, cell) == '#'));
    }
}

#[test]
fn cracks_recur_but_stairs_signs_and_markers_do_not() {
    let room = "
##############
#............#
#..x......S..#
#.....>......#
#..S.........#
#............#
##############";
    let markers = "\n\n\n     M\n        M\n     M     M";
    let sheet = Sheet::new(flat_colors, "#");
    let mut level = sheet.level(&[room, markers]);
    level.layers[1].purpose = Purpose::Marker;
    for (_, painted) in painted_maps(learn(&level)) {
        assert!(count(&painted, 'x') > 0);
        assert_eq!(
            ['>', 'S', 'M'].map(|letter| count(&painted, letter)),
            [0; 3]
        );
    }
}

#[test]
fn walls_keep_to_one_of_two_materials() {
    // The fence is most of the bottom wall, and also stands in the room.
    let room = "
##################
#................#
#................#
#....FFFFFFF.....#
#....F...........#
#................#
#######FFFFFFFFFFF";
    for (map, painted) in painted_maps(learn(&Sheet::new(flat_colors, "#F").level(&[room]))) {
        assert!(walls_of(&map).all(|cell| top(&painted, cell) == '#'));
    }
}

#[test]
fn a_wall_mark_chooses_the_piece_for_its_side_unless_the_tile_stands_alone() {
    let room = "
####T#####gg######
#................#
#................#
#................#
##################";
    let sheet = Sheet::new(flat_colors, "#Tg");
    for (marked, wanted) in [([10, 0], 'g'), ([4, 0], '#')] {
        for (map, painted) in painted_maps(learn(&sheet.marked(&[room], &[(marked, "wall")]))) {
            let is_floor = |cell| map.state(cell).is_passable();
            for cell in walls_of(&map) {
                match piece_at(cell, is_floor) {
                    above if above == piece(0b1_0000) => assert_eq!(top(&painted, cell), wanted),
                    below if below == piece(0b1) => assert_eq!(top(&painted, cell), '#'),
                    _ => {}
                }
            }
            assert_eq!(count(&painted, 'g') > 0, wanted == 'g');
        }
    }
}

#[test]
fn open_ends_leave_no_holes_in_the_walls() {
    let hall = "
^^^^^^^^^^^^
[..........]
............
............
............
[..........]
____________";
    for (map, painted) in painted_maps(learn(&Sheet::new(flat_colors, "^[]_").level(&[hall]))) {
        assert!(walls_of(&map).all(|cell| "^[]_".contains(top(&painted, cell))));
    }
}

#[test]
fn a_side_view_has_air_for_floor_grass_on_top_and_solid_ground() {
    let pit = "
###        ###
###        ###
###        ###
###        ###
###gggggggg###
##############
##############";
    for (map, painted) in painted_maps(learn(&Sheet::new(flat_colors, "#g").level(&[pit]))) {
        for cell in map.bounds().cells() {
            let is_open = |cell| map.state(cell).is_passable();
            let expected = match (is_open(cell), is_open(cell - Cell::new(0, 1))) {
                (true, _) => ' ',
                (false, true) => 'g',
                (false, false) => '#',
            };
            assert_eq!(top(&painted, cell), expected, "{cell}");
        }
    }
}

#[test]
fn any_scribble_is_refused_or_gives_floor_that_does_not_collide() {
    let sheet = Sheet {
        pixels: flat_colors,
        solid: "#AB",
        spare: "CDE",
    };
    let [map, ..] = maps(2);
    let mut accepted = 0;
    for case in 0..300 {
        let mut random = Pcg64::seed_from_u64(case);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let letters = [" .#", "....x#", "   #A", ".sx#ABf  ", "........#"][below(5)].as_bytes();
        let width = 1 + below(14);
        let height = 1 + below(14);
        let mut drawing = || {
            (0..height * (width + 1))
                .map(|at| {
                    if at % (width + 1) == 0 {
                        '\n'
                    } else {
                        letters[below(letters.len())].into()
                    }
                })
                .collect::<String>()
        };
        let layers = [drawing(), drawing()];
        let names = ["floor", "wall", "door", "prop", "ignore", "water"];
        let marks: Vec<_> = (0..below(4))
            .map(|_| ([below(16) as i32, below(16) as i32], names[below(6)]))
            .collect();
        let level = sheet.marked(
            &layers.each_ref().map(String::as_str)[..1 + below(2)],
            &marks,
        );
        let Some(example) =
            mapgen_core::tiles::Example::learn(&level, &mapgen_core::tiles::Reading::of(&level))
        else {
            continue;
        };
        accepted += 1;
        let passable = example.passable_layers.clone();
        for (cell, stack) in crate::support::paint(&tiler_of(example), &map) {
            let collides = stack
                .iter()
                .any(|(layer, &letter)| sheet.solid.contains(letter) && !passable.contains(layer));
            assert!(
                !(collides && map.state(cell).is_passable()),
                "case {case}, {cell}"
            );
        }
    }
    assert!(accepted > 100, "{accepted}");
}
