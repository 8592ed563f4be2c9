use std::collections::BTreeSet;

use mapgen_core::grid::Cell;
use mapgen_core::recipe::{Algorithm, Zone};
use mapgen_core::{Map, Ratio, Recipe};

use crate::checks;
use crate::support::unplanned_algorithms;
use crate::support::{maps, warnings, zone};

fn zoned(zones: impl Into<Vec<Zone>>) -> Recipe {
    Recipe {
        zones: zones.into(),
        ..Recipe::default()
    }
}

fn cells_of(map: &Map, zone: usize) -> impl Iterator<Item = Cell> {
    map.bounds()
        .cells()
        .filter(move |&cell| map.zone_at(cell) == Some(zone))
}

#[test]
fn each_zone_gets_its_share_of_the_area() {
    let weights = [1, 4, 2, 1, 3, 1];
    let weighted = |(weight, algorithm): (i64, Algorithm)| Zone {
        weight: Ratio::whole(weight),
        ..zone(&format!("{algorithm:?}"), algorithm)
    };
    for count in 1..=6 {
        let zones: Vec<Zone> = weights
            .into_iter()
            .zip(Algorithm::ALL)
            .map(weighted)
            .take(count)
            .collect();
        for map in maps(zoned(zones), 5) {
            for (index, weight) in weights[..count].iter().enumerate() {
                let share = 10_000 * weight / weights[..count].iter().sum::<i64>();
                let area = cells_of(&map, index).count() as i64;
                ensure!(
                    map,
                    (area - share).abs() * 10 <= share,
                    "zone {index} has {area} cells, not {share}"
                );
            }
        }
    }
}

#[test]
fn any_two_algorithms_make_one_map_with_rooms_in_both_zones() {
    for first in unplanned_algorithms() {
        for second in unplanned_algorithms() {
            for map in maps(
                Recipe {
                    lock_count: 2,
                    ..zoned([zone("a", first), zone("b", second)])
                },
                3,
            ) {
                checks::all(&map);
                for (index, algorithm) in [first, second].into_iter().enumerate() {
                    let own = map.rooms().list.iter().filter(|room| room.zone == index);
                    let of_its_kind = own
                        .filter(|room| room.is_chamber == algorithm.is_organic())
                        .count();
                    ensure!(
                        map,
                        of_its_kind
                            >= if algorithm == Algorithm::Outdoors {
                                2
                            } else {
                                6
                            },
                        "zone {index} has {of_its_kind} rooms"
                    );
                }
            }
        }
    }
}

#[test]
fn each_zone_has_its_own_room_sizes_and_number() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp] {
        let cells = Zone {
            room_min_size: 3,
            room_max_size: 4,
            density: Ratio::whole(2),
            ..zone("cells", algorithm)
        };
        let halls = Zone {
            room_min_size: 12,
            room_max_size: 15,
            density: Ratio::percent(40),
            ..zone("halls", algorithm)
        };
        for map in maps(zoned([cells, halls]), 20) {
            for (index, (count, sides)) in [(30, 3..=4), (6, 12..=15)].into_iter().enumerate() {
                let own: Vec<_> = map
                    .rooms()
                    .list
                    .iter()
                    .filter(|room| room.zone == index)
                    .collect();
                ensure!(
                    map,
                    own.len() == count,
                    "zone {index} has {} rooms",
                    own.len()
                );
                for room in own {
                    ensure!(
                        map,
                        sides.contains(&room.rect.width()) && sides.contains(&room.rect.height()),
                        "{room:?}"
                    );
                    ensure!(
                        map,
                        room.rect
                            .cells()
                            .all(|cell| map.zone_at(cell) == Some(index)),
                        "{room:?} strays"
                    );
                }
            }
        }
    }
}

#[test]
fn density_multiplies_an_organic_zones_floor() {
    for algorithm in [Algorithm::Caves, Algorithm::Drunkard, Algorithm::Growth] {
        let thin = Zone {
            density: Ratio::percent(50),
            ..zone("thin", algorithm)
        };
        for map in maps(zoned([thin, zone("usual", algorithm)]), 10) {
            let floor = |zone| {
                cells_of(&map, zone)
                    .filter(|&cell| map.state(cell).is_passable())
                    .count()
            };
            let percent = floor(0) * 100 / floor(1);
            ensure!(
                map,
                (40..=62).contains(&percent),
                "the thin zone has {percent}% of the other's floor"
            );
        }
    }
}

#[test]
fn the_border_of_an_organic_zone_is_no_ruled_line() {
    for map in maps(
        zoned([
            zone("temple", Algorithm::Bsp),
            zone("cave", Algorithm::Caves),
        ]),
        30,
    ) {
        let at_border = |cell: &Cell| {
            cell.neighbors()
                .iter()
                .any(|&next| map.zone_at(next) == Some(1))
        };
        let border: Vec<Cell> = cells_of(&map, 0).filter(at_border).collect();
        let spread =
            |axis: fn(&Cell) -> i32| border.iter().map(axis).collect::<BTreeSet<_>>().len();
        ensure!(
            map,
            spread(|cell| cell.x).min(spread(|cell| cell.y)) >= 6,
            "the border is straight"
        );
    }
}

#[test]
fn a_temple_beside_a_cave_gets_all_its_rooms() {
    for algorithm in [Algorithm::Rooms, Algorithm::Bsp] {
        for weight in [50, 100, 200].map(Ratio::percent) {
            let zones = vec![
                Zone {
                    weight,
                    ..zone("temple", algorithm)
                },
                zone("cave", Algorithm::Caves),
            ];
            let temples = maps(
                Recipe {
                    zones,
                    ..Recipe::default()
                },
                100,
            );
            let warnings: Vec<_> = temples.flat_map(|map| warnings(&map)).collect();
            assert!(
                warnings.len() <= 1,
                "{algorithm:?} at weight {weight}: {warnings:#?}"
            );
        }
    }
}
