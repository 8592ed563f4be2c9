use mapgen_core::grid::{Cell, Rect};
use mapgen_core::map::RoomId;
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Map, Observer, Ratio, Recipe, generate};

use crate::support::{Cells, maps, open_cells, outside_rooms, recipe};

const ORGANIC: [Algorithm; 3] = [Algorithm::Caves, Algorithm::Drunkard, Algorithm::Growth];

fn floor_percent(map: &Map) -> f64 {
    open_cells(map).len() as f64 * 100.0 / map.bounds().grown(-1).area() as f64
}

#[test]
fn walk_and_growth_reach_their_coverage() {
    for (algorithm, chance) in [
        (Algorithm::Drunkard, 0),
        (Algorithm::Growth, 0),
        (Algorithm::Growth, 40),
        (Algorithm::Growth, 100),
    ] {
        for percent in [5, 35, 70, 100] {
            let coverage = Ratio::percent(percent);
            let growth_chance = Ratio::percent(chance);
            for map in maps(
                Recipe {
                    coverage,
                    growth_chance,
                    ..recipe(algorithm)
                },
                5,
            ) {
                // Opening the places where floor touches only by a corner adds a little.
                let excess = floor_percent(&map) - percent as f64;
                ensure!(
                    map,
                    (-0.01..2.0).contains(&excess),
                    "the coverage is off by {excess}%"
                );
            }
        }
    }
}

#[test]
fn growth_starts_at_the_centre() {
    for map in maps(
        Recipe {
            lock_count: 2,
            ..recipe(Algorithm::Growth)
        },
        10,
    ) {
        assert_eq!(map.ends().unwrap().start, Cell::splat(50));
    }
}

#[test]
fn caves_keep_their_floor_even_when_it_starts_in_many_pieces() {
    // The largest piece alone is a few percent of the map at the higher fill.
    for (fill, expected) in [(0, 99.0..100.0), (45, 58.0..76.0), (55, 25.0..40.0)] {
        for map in maps(
            Recipe {
                cave_fill: Ratio::percent(fill),
                ..recipe(Algorithm::Caves)
            },
            10,
        ) {
            ensure!(
                map,
                expected.contains(&floor_percent(&map)),
                "{}% is floor",
                floor_percent(&map)
            );
        }
    }
}

#[test]
fn cave_tunnels_are_as_wide_as_corridors() {
    struct Tunnels(Vec<Rect>);
    impl Observer for Tunnels {
        fn dug(&mut self, parts: &[Rect]) {
            self.0.extend(parts);
        }
    }
    for corridor_width in 1..=5 {
        let mut tunnels = Tunnels(Vec::new());
        let broken_up = Recipe {
            corridor_width,
            cave_fill: Ratio::percent(55),
            ..recipe(Algorithm::Caves)
        };
        let map = generate(&broken_up, &mut tunnels).unwrap();
        assert!(tunnels.0.len() > 50);
        for part in tunnels.0 {
            let is_dug = part.cells().all(|cell| map.state(cell).is_passable());
            ensure!(
                map,
                is_dug && part.width().min(part.height()) >= corridor_width,
                "narrow at {part:?}"
            );
        }
    }
}

#[test]
fn default_maps_are_cut_into_ten_to_sixty_chambers() {
    for map in ORGANIC
        .into_iter()
        .flat_map(|algorithm| maps(recipe(algorithm), 100))
    {
        let chambers = map.rooms().list.len();
        ensure!(map, (10..=60).contains(&chambers), "{chambers} chambers");
        ensure!(
            map,
            outside_rooms(&map).is_empty(),
            "some floor is in no chamber"
        );
    }
}

#[test]
fn chamber_borders_are_far_shorter_than_those_of_a_grid() {
    for map in ORGANIC
        .into_iter()
        .flat_map(|algorithm| maps(recipe(algorithm), 10))
    {
        let floor: Cells = open_cells(&map);
        let border = |label: &dyn Fn(Cell) -> Option<usize>| {
            let steps = floor
                .iter()
                .flat_map(|&cell| cell.neighbors().map(|next| (cell, next)));
            steps
                .filter(|(cell, next)| floor.contains(next) && label(*cell) != label(*next))
                .count()
        };
        // A grid with no more squares than the map has chambers.
        let side = map.rooms().list.len().isqrt();
        let square =
            |cell: Cell| Some(cell.x as usize * side / 100 * side + cell.y as usize * side / 100);
        let chambers = border(&|cell| map.rooms().id_at(cell).map(RoomId::index));
        let grid = border(&square);
        ensure!(
            map,
            chambers * 4 < grid * 3,
            "the borders are {chambers} long, and a grid's {grid}"
        );
    }
}
