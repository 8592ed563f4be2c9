use mapgen_core::grid::{Cell, Side};
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Map, Ratio, Recipe};

use crate::support::{maps, recipe};

fn lattices(branching: i64) -> impl Iterator<Item = Map> {
    maps(
        Recipe {
            grid_branching: Ratio::percent(branching),
            ..recipe(Algorithm::RoomGrid)
        },
        40,
    )
}

#[test]
fn equal_rooms_have_a_door_in_the_middle_of_each_shared_wall() {
    for map in [0, 50, 100].into_iter().flat_map(lattices) {
        let rooms = map.rooms();
        ensure!(
            map,
            map.ends().unwrap().start == rooms.list[0].center,
            "the first room is not the start"
        );
        for (id, room) in rooms.iter() {
            ensure!(map, room.rect.size() == Cell::new(13, 7), "{room:?}");
            let door = |side: Side| {
                let half_way = Cell::new(side.step().x * 7, side.step().y * 4);
                let has_neighbor = rooms
                    .list
                    .iter()
                    .any(|other| other.center == room.center + half_way * 2);
                has_neighbor.then_some((room.center + half_way, side))
            };
            let mut expected: Vec<_> = Side::ALL.into_iter().filter_map(door).collect();
            expected.sort();
            ensure!(
                map,
                rooms.entrances(id) == expected,
                "{id:?} should have the doors {expected:?}"
            );
        }
    }
}

#[test]
fn branching_turns_a_walk_into_a_bush() {
    let dead_ends = |branching| -> usize {
        lattices(branching)
            .map(|map| {
                map.rooms()
                    .list
                    .iter()
                    .filter(|room| room.is_dead_end())
                    .count()
            })
            .sum()
    };
    let [walk, mixed, bush] = [0, 50, 100].map(dead_ends);
    assert!(
        walk <= 3 * 40 && walk < mixed && mixed < bush && bush >= 9 * 40,
        "{walk}, {mixed}, {bush}"
    );
}

#[test]
fn a_walk_that_boxes_itself_in_backtracks_until_the_lattice_is_full() {
    let full = Recipe {
        grid_branching: Ratio::ZERO,
        max_rooms: 7 * 12,
        ..recipe(Algorithm::RoomGrid)
    };
    maps(full, 20)
        .for_each(|map| ensure!(map, map.rooms().list.len() == 7 * 12, "a slot is empty"));
}

#[test]
fn rooms_form_no_solid_block_while_the_lattice_has_space() {
    for map in [0, 50, 100].into_iter().flat_map(lattices) {
        let is_room = |cell| map.rooms().id_at(cell).is_some();
        for room in &map.rooms().list {
            let block = [[14, 0], [0, 8], [14, 8]].map(|offset| room.center + Cell::from(offset));
            ensure!(
                map,
                !block.into_iter().all(is_room),
                "a block of four at {}",
                room.center
            );
        }
    }
}
