//! `wall_thickness` and `body_size`. The checks of every map hold their guarantees.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Algorithm, Placement};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe, validate};

use crate::checks;
use crate::dice::Dice;
use crate::support::indoor_algorithms;
use crate::support::{Cells, SHRINE, assert_mentions, build, maps, parts, prefab, recipe, refusal};
use crate::support::{is_open, keys};

#[test]
fn thick_walls_and_wide_bodies_leave_room_for_locks() {
    for algorithm in indoor_algorithms() {
        for (wall_thickness, body_size) in [(2, 1), (3, 1), (4, 1), (1, 2), (1, 3), (3, 2), (4, 3)]
        {
            let wide = Recipe {
                wall_thickness,
                body_size,
                lock_count: 2,
                ..recipe(algorithm)
            };
            let locked = maps(wide, 10)
                .inspect(checks::all)
                .filter(|map| keys(map).len() == 2)
                .count();
            assert!(
                locked >= 9,
                "{algorithm:?} at {wall_thickness}, {body_size}: {locked} of 10 have both locks"
            );
        }
    }
}

#[test]
fn body_size_raises_narrower_settings_without_an_error() {
    let narrow = Recipe {
        room_min_size: 3,
        room_max_size: 3,
        grid_room_size: [3, 3].into(),
        ..Recipe::default()
    };
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp, Algorithm::RoomGrid] {
        let map = build(&Recipe {
            algorithm,
            body_size: 5,
            ..narrow.clone()
        });
        ensure!(
            map,
            map.rooms()
                .list
                .iter()
                .all(|room| room.rect.size() == Cell::splat(5)),
            "a room is not 5 by 5"
        );
        ensure!(
            map,
            map.doorways()
                .iter()
                .all(|doorway| doorway.rect.area() == 5),
            "a doorway is not 5 wide"
        );
        assert_eq!(map.recipe().room_min_size, 3);
    }
}

#[test]
fn refusals_name_the_setting_or_the_entrance() {
    let with_prefab = |cells, body_size| Recipe {
        body_size,
        prefabs: vec![prefab("hall", cells, Placement::Anywhere)],
        ..Recipe::default()
    };
    let split = "#++####\n#..#..#\n#.....#\n#..#..#\n####++#";
    for (recipe, parts) in [
        (
            Recipe {
                wall_thickness: 9,
                ..Recipe::default()
            },
            ["wall_thickness is 9", "1 to 8"],
        ),
        (
            Recipe {
                body_size: 0,
                ..Recipe::default()
            },
            ["body_size is 0", "1 to 5"],
        ),
        (
            Recipe {
                wall_thickness: 4,
                map_height: 13,
                ..Recipe::default()
            },
            ["map_height is 13", "14"],
        ),
        (
            with_prefab(SHRINE, 2),
            ["\"hall\": line 1, column 4", "body_size is 2"],
        ),
        (
            with_prefab("#++#\n#..#\n####", 2),
            ["line 1, column 2", "floor that deep"],
        ),
        (with_prefab(split, 2), ["line 5, column 5", "narrower"]),
    ] {
        assert_mentions(&refusal(&recipe), &parts);
    }
    assert_eq!(validate(&with_prefab(split, 1)), Ok(()));
}

#[test]
fn both_widths_hold_across_chunk_borders() {
    for case in 0..400 {
        let mut dice = Dice::new(case);
        let worlds =
            std::iter::repeat_with(|| World::new(&dice.recipe(), dice.pick(&[16, 21, 32, 45])));
        // The outdoors have their own test, since their land need not be in one piece.
        let mut worlds = worlds
            .flatten()
            .filter(|world| !world.recipe().has_outdoors());
        let mut world = Level::new(worlds.next().unwrap());
        let Recipe {
            wall_thickness,
            body_size,
            map_width: side,
            ..
        } = *world.recipe();
        let area = Rect::square(Cell::splat(-side), 2 * side);
        let open: Cells = area
            .cells()
            .filter(|&cell| world.ask(cell, is_open).unwrap())
            .collect();
        let floor: Cells = area
            .cells()
            .filter(|&cell| world.ask(cell, Map::state).unwrap().is_walled_in())
            .collect();
        let mut rooms = Vec::<Cells>::new();
        let mut drawings = Vec::new();
        for coords in area.blocks(side).cells() {
            let chunk = world.chunk(coords).unwrap().rooms();
            for (id, room) in chunk.iter() {
                rooms.push(chunk.cells(id).map(|cell| cell + coords * side).collect());
                drawings.extend(room.prefab.as_ref().map(|_| room.rect.moved(coords * side)));
            }
        }
        assert_eq!(parts(open.clone()).len(), 1, "case {case}");
        for (&cell, way) in floor
            .iter()
            .flat_map(|cell| [(cell, Cell::new(1, 0)), (cell, Cell::new(0, 1))])
        {
            let next_floor =
                (1..=wall_thickness).find(|&distance| floor.contains(&(cell + way * distance)));
            let is_drawn = drawings.iter().any(|drawing| drawing.contains(cell + way));
            assert!(
                next_floor.is_none_or(|distance| distance == 1) || is_drawn,
                "case {case}: thin after {cell}"
            );
        }
        let under = |corner| Rect::square(corner, body_size).cells();
        let positions = area
            .cells()
            .filter(|&corner| under(corner).all(|cell| open.contains(&cell)));
        let largest = parts(positions.collect())
            .into_iter()
            .max_by_key(Cells::len)
            .unwrap();
        let reached: Cells = largest.into_iter().flat_map(under).collect();
        assert!(
            rooms.iter().all(|room| !room.is_disjoint(&reached)),
            "case {case}: a room is out of reach"
        );
    }
}
