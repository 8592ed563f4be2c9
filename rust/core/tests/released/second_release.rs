//! Played saves in format 2, as 0.2.0 wrote them. They use its widths, features, secrets, flows and sketches.
//!
//! A line of `golden/released_*_saves.txt` is a hash of what the save holds, and the save. If a test here fails,
//! undo the change or put it behind a revision. Never update a released line.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::world::World;
use mapgen_core::{Map, Save};

use crate::describe::{describe_played, hash, save_as_released};

#[test]
fn saved_maps_open_whole_and_are_saved_alike() {
    check_saves(
        include_str!("../golden/released_map_saves.txt"),
        1000,
        |text| {
            let map = Save::parse::<Map>(text).unwrap().restore::<Map>().unwrap();
            (describe_played(&map), save_as_released(&map, 2))
        },
    );
}

#[test]
fn saved_worlds_open_whole_and_are_saved_alike() {
    check_saves(
        include_str!("../golden/released_world_saves.txt"),
        100,
        |text| {
            let mut world = Save::parse::<World>(text)
                .unwrap()
                .restore::<World>()
                .unwrap();
            let chunks = Rect::square(Cell::splat(-1), 3).cells();
            let description = chunks
                .map(|coords| describe_played(world.chunk(coords).unwrap()))
                .collect();
            (description, save_as_released(&world, 2))
        },
    );
}

/// `open` describes what a save holds, and saves that again.
fn check_saves(file: &str, count: usize, open: fn(&str) -> (String, String)) {
    assert_eq!(file.lines().count(), count);
    for (number, line) in (1..).zip(file.lines()) {
        let (recorded, save) = line.split_once(' ').unwrap();
        let (description, saved_again) = open(save);
        assert_eq!(hash(&description), recorded, "line {number}");
        assert_eq!(saved_again, save, "line {number}");
    }
}
