use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;
use mapgen_core::recipe::{Algorithm, Shape};
use mapgen_core::{Map, Recipe};

use crate::support::{Cells, build, maps, recipe};

#[test]
fn the_defaults_place_all_thirty_rooms() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp, Algorithm::RoomGrid] {
        let full = maps(recipe(algorithm), 1000)
            .filter(|map| map.rooms().list.len() == 30)
            .count();
        assert!(full >= 990, "{algorithm:?}: {full} of 1000");
    }
}

#[test]
fn rooms_take_every_size_in_their_range_and_no_other() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp] {
        let sized = Recipe {
            room_min_size: 4,
            room_max_size: 9,
            room_shapes: 15,
            ..recipe(algorithm)
        };
        let rooms = maps(sized, 20).flat_map(|map| map.rooms().list.clone());
        let sides: BTreeSet<i32> = rooms
            .flat_map(|room| [room.rect.width(), room.rect.height()])
            .collect();
        assert_eq!(sides, (4..=9).collect(), "{algorithm:?}");
    }
}

#[test]
fn depth_adds_rooms() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp, Algorithm::RoomGrid] {
        let deep = Recipe {
            max_rooms: 5,
            rooms_per_depth: 3,
            depth: 4,
            ..recipe(algorithm)
        };
        assert_eq!(build(&deep).rooms().list.len(), 17, "{algorithm:?}");
    }
}

#[test]
fn the_start_room_varies() {
    let starts: BTreeSet<RoomId> = maps(Recipe::default(), 300)
        .map(|map| map.rooms().main_path[0])
        .collect();
    assert_eq!(starts.len(), 30);
}

#[test]
fn bsp_spreads_its_rooms_over_the_whole_map() {
    for map in maps(recipe(Algorithm::Bsp), 30) {
        for quarter in Rect::of_size(Cell::splat(2))
            .cells()
            .map(|at| Rect::new(at * 50, Cell::splat(50)))
        {
            let rooms = map
                .rooms()
                .list
                .iter()
                .filter(|room| quarter.contains(room.center))
                .count();
            ensure!(
                map,
                (4..=12).contains(&rooms),
                "{rooms} rooms in {quarter:?}"
            );
        }
    }
}

/// For each room of the shape: its bounds, the cells of them that it leaves out, and its map.
fn for_each_room(shape: Shape, mut check: impl FnMut(Rect, Cells, &Map)) {
    for map in maps(
        Recipe {
            room_shapes: shape as i32,
            ..Recipe::default()
        },
        10,
    ) {
        for (id, room) in map.rooms().iter() {
            let left_out = room
                .rect
                .cells()
                .filter(|&cell| map.rooms().id_at(cell) != Some(id));
            check(room.rect, left_out.collect(), &map);
        }
    }
}

fn corners(rect: Rect) -> Cells {
    let last = rect.end - Cell::splat(1);
    [
        rect.min,
        last,
        Cell::new(rect.min.x, last.y),
        Cell::new(last.x, rect.min.y),
    ]
    .into()
}

#[test]
fn rectangles_fill_their_bounds() {
    for_each_room(Shape::Rectangle, |rect, left_out, map| {
        ensure!(map, left_out.is_empty(), "{rect:?}")
    });
}

#[test]
fn round_rooms_are_ellipses() {
    for_each_room(Shape::Round, |rect, left_out, map| {
        for cell in rect.cells() {
            let offset = |at: i32, min: i32, side: i32| {
                f64::from(2 * (at - min) + 1 - side) / f64::from(side)
            };
            let radius = offset(cell.x, rect.min.x, rect.width()).hypot(offset(
                cell.y,
                rect.min.y,
                rect.height(),
            ));
            ensure!(
                map,
                left_out.contains(&cell) == (radius > 1.0),
                "{cell} is at radius {radius}"
            );
        }
    });
}

#[test]
fn l_rooms_lack_one_corner() {
    for_each_room(Shape::L, |rect, left_out, map| {
        let notch = left_out
            .iter()
            .copied()
            .map(Rect::of_cell)
            .reduce(Rect::union)
            .unwrap();
        let is_one_block = notch.area() == left_out.len() as i64;
        ensure!(
            map,
            is_one_block && (&corners(rect) & &left_out).len() == 1,
            "{rect:?} is no L"
        );
    });
}

#[test]
fn composite_rooms_vary() {
    let mut outlines = BTreeSet::new();
    for_each_room(Shape::Composite, |rect, left_out, _| {
        outlines.insert(
            left_out
                .into_iter()
                .map(|cell| cell - rect.min)
                .collect::<Cells>(),
        );
    });
    assert!(
        outlines.len() > 270,
        "{} outlines among 300 rooms",
        outlines.len()
    );
}
