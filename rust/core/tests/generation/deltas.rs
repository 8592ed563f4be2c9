//! Deltas between a host and a guest, and fuzzing of the texts that come from outside: deltas and prefabs.

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::level::Pieces;
use mapgen_core::map::CellKind;
use mapgen_core::recipe::{Algorithm, Placement};
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Recipe, Save, generate};

use crate::checks;
use crate::dice::Dice;
use crate::edits::{play, playable};
use crate::support::{
    HOOK, SHRINE, assert_mentions, build, maps_of_all_algorithms, prefab, ready_made_features, rule,
};

fn save(map: &Level<Map>) -> String {
    Save::of(map).without_explored().to_text().unwrap()
}

/// Plays for a while, and returns the delta of that.
fn turn(host: &mut Level<Map>, dice: &mut Dice) -> String {
    play(host, dice, 60);
    _ = host.set_room_sealed(dice.between(0, 3).into(), dice.coin());
    host.take_delta().unwrap().unwrap()
}

fn level() -> Recipe {
    Recipe {
        map_features: ready_made_features(),
        secret_doors: 1,
        ..playable()
    }
}

#[test]
fn a_guest_who_joins_late_ends_with_the_hosts_save() {
    for (case, mut host) in (0..).zip(maps_of_all_algorithms(level(), 2).map(Level::new)) {
        let dice = &mut Dice::new(case);
        let old = turn(&mut host, dice);
        let mut guest = Save::parse::<Map>(&save(&host))
            .unwrap()
            .restore::<Map>()
            .unwrap();
        for _ in 0..20 {
            guest.apply_delta(&turn(&mut host, dice)).unwrap();
            assert_eq!(
                guest.track(|guest| guest.apply_delta(&old)),
                (Ok(()), Vec::new())
            );
        }
        assert_eq!(
            (save(&guest), guest.to_ascii()),
            (save(&host), host.to_ascii())
        );
    }
}

#[test]
fn a_worlds_guest_gets_changes_across_chunks_that_it_has_never_built() {
    let recipe = Recipe {
        algorithm: Algorithm::Caves,
        spawn_rules: vec![rule("coin", Placement::Anywhere, 2)],
        ..Recipe::default()
    };
    let [mut host, mut guest] = [(); 2].map(|()| Level::new(World::new(&recipe, 16).unwrap()));
    Rect::new(Cell::new(-500, -1), Cell::new(40, 2))
        .cells()
        .for_each(|cell| host.set_cell(cell, CellKind::Floor).unwrap());
    let coins: Vec<i64> = host
        .chunk(Cell::new(-30, 0))
        .unwrap()
        .spawns()
        .map(|spawn| spawn.id)
        .collect();
    assert_eq!(
        [
            host.remove_spawn(coins[0]),
            host.set_spawn_state(coins[1], "bent")
        ],
        [Ok(()), Ok(())]
    );
    guest
        .apply_delta(&host.take_delta().unwrap().unwrap())
        .unwrap();
    assert_eq!(Save::of(&guest).to_text(), Save::of(&host).to_text());
    assert_eq!(guest.spawn_state(coins[1]), "bent");
}

/// The text with a checksum that fits it, as a hostile peer would send.
fn signed(json: &str) -> String {
    let hash = json
        .bytes()
        .fold(14_695_981_039_346_656_037, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211)
        });
    format!("{:08x}{json}", (hash ^ hash >> 32) as u32)
}

#[test]
fn a_bad_delta_is_refused_whole_and_by_name() {
    let mut host = build(&level());
    let mut guest = build(&level());
    let dice = &mut Dice::new(0);
    let first = turn(&mut host, dice);
    let second = turn(&mut host, dice);
    let before = save(&guest);
    let with = |rest: &str| {
        signed(&format!(
            "{{\"map\":\"{}\",\"number\":1,{rest}}}",
            host.fingerprint()
        ))
    };
    let bad = [
        (second, "1 has not arrived"),
        (first.replacen('1', "2", 3), "damaged"),
        (first[..first.len() - 1].into(), "cut short"),
        (before.clone(), "delta_ready"),
        ("é".repeat((32 << 20) + 1), "too large"),
        (
            turn(
                &mut build(&Recipe {
                    seed: 99,
                    ..level()
                }),
                dice,
            ),
            "another map",
        ),
        (
            with(r#""cells":[[3,3,1,["wall",0]],[0,4,1,["floor",0]]]"#),
            "leave the map open",
        ),
        (
            with(r#""cells":[[3,3,2147483647,["wall",0]]]"#),
            "too large",
        ),
        (with(r#""cells":[[3,3,1,["wall",1]]]"#), "feature"),
        (
            with(r#""cells":[[3,3,1,["wall",0]]],"spawns":[[[0,0],7,true,""]]"#),
            "no spawn",
        ),
        (with(r#""rooms":[[900,true]]"#), "no room"),
        (with(r#""entered":[[900,{"players":[]}]]"#), "no room"),
        (
            with(r#""entered":[[0,{"players":[[-2147483648,0]]}]]"#),
            "no room",
        ),
    ];
    for (text, cause) in bad {
        assert_mentions(
            &guest.apply_delta(&text).unwrap_err().to_string(),
            &["The delta is refused", cause],
        );
        assert_eq!(save(&guest), before);
    }
    guest.apply_delta(&format!("\u{feff}{first}\r\n")).unwrap();
    assert_ne!(save(&guest), before);
}

fn mutated(text: &str, dice: &mut Dice, pieces: &[&str]) -> String {
    let mut characters: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..dice.between(1, 3) {
        let at = dice.between(0, characters.len() as i32 - 1) as usize;
        characters[at] = dice.pick(pieces).into();
    }
    characters.concat()
}

#[test]
fn a_mutated_delta_is_refused_or_leaves_a_map_that_can_be_saved() {
    let fresh = build(&Recipe {
        map_width: 50,
        map_height: 40,
        ..level()
    });
    let mut applied = 0;
    let json = turn(&mut fresh.clone(), &mut Dice::new(1))[8..].to_string();
    for case in 0..4000 {
        let mut guest = fresh.clone();
        let dice = &mut Dice::new(case);
        match guest.apply_delta(&signed(&mutated(
            &json,
            dice,
            &["", "0", "1", "2", "9", "-", "99999999999", ",", "]", "é"],
        ))) {
            Ok(_) => {
                checks::closed(&guest);
                assert_eq!(
                    Save::parse::<Map>(&save(&guest))
                        .unwrap()
                        .restore::<Map>()
                        .unwrap()
                        .to_ascii(),
                    guest.to_ascii()
                );
                applied += 1;
            }
            Err(_) => assert_eq!(guest.history().edits.revision(), 0),
        }
    }
    assert!((20..2000).contains(&applied), "{applied} were applied");
}

#[test]
fn a_mutated_prefab_is_refused_by_name_or_gives_a_valid_map() {
    let mut built = 0;
    for case in 0..3000 {
        let dice = &mut Dice::new(case);
        let cells = mutated(
            dice.pick(&[SHRINE, HOOK]),
            dice,
            &[
                "", "#", ".", "+", "+", " ", "\n", "\t", "x", "~", "\0", "..", "😀",
            ],
        );
        let prefabs = vec![prefab("fuzzed", &cells, Placement::Anywhere)];
        match generate(
            &Recipe {
                map_width: 30,
                map_height: 30,
                max_rooms: 3,
                prefabs,
                ..Recipe::default()
            },
            &mut (),
        ) {
            Ok(map) => {
                checks::closed(&map);
                assert_eq!(
                    crate::support::parts(crate::support::open_cells(&map)).len(),
                    1,
                    "{cells}"
                );
                built += 1;
            }
            Err(error) => assert_mentions(&error.to_string(), &["Prefab \"fuzzed\""]),
        }
    }
    assert!((300..2700).contains(&built), "{built} were built");
}

#[test]
fn a_delta_over_more_chunks_than_fit_in_memory_loses_nothing() {
    let [mut host, mut guest] =
        [(); 2].map(|()| Level::new(World::new(&Recipe::default(), 16).unwrap()));
    for y in [4, 9, 15] {
        for x in 0..16 * 70 {
            host.set_cell(Cell::new(x, y), CellKind::Floor).unwrap();
        }
        guest
            .apply_delta(&host.take_delta().unwrap().unwrap())
            .unwrap();
    }
    for x in 0..70 {
        guest.chunk(Cell::new(x, 0));
    }
    assert_eq!(guest.warnings, []);
    assert_eq!(Save::of(&guest).to_text(), Save::of(&host).to_text());
}

fn loaded(level: &Level<Map>) -> Level<Map> {
    Save::parse::<Map>(&save(level)).unwrap().restore().unwrap()
}

#[test]
fn a_guest_can_take_over_as_the_host_again_and_again() {
    let dice = &mut Dice::new(0);
    let mut peers = vec![build(&level()); 3];
    for host in [0, 1, 2, 0, 3, 1] {
        for round in 0..3 {
            let delta = turn(&mut peers[host], dice);
            // A latecomer gets a save that has this delta already, and then the delta too.
            if round == 1 {
                peers.push(loaded(&peers[host]));
            }
            for guest in (0..peers.len()).filter(|&guest| guest != host) {
                peers[guest].apply_delta(&delta).unwrap();
                assert_eq!(peers[guest].to_ascii(), peers[host].to_ascii());
            }
        }
    }
}

#[test]
fn a_guest_who_is_ahead_of_the_new_host_refuses_its_deltas() {
    let dice = &mut Dice::new(0);
    let [mut host, mut heir, mut guest] = [(); 3].map(|()| build(&level()));
    guest.apply_delta(&turn(&mut host, dice)).unwrap();
    let refusal = guest.apply_delta(&turn(&mut heir, dice)).unwrap_err();
    assert_mentions(&refusal.to_string(), &["another delta had that number"]);
}

#[test]
fn a_guests_own_deltas_do_not_make_it_miss_the_hosts() {
    let dice = &mut Dice::new(0);
    let [mut host, mut guest] = [(); 2].map(|()| build(&level()));
    let id = host.spawns().next().unwrap().id;
    for round in 0..4 {
        host.set_spawn_state(id, &format!("round {round}")).unwrap();
        guest
            .apply_delta(&host.take_delta().unwrap().unwrap())
            .unwrap();
        assert_eq!(guest.spawn_state(id), host.spawn_state(id));
        for _ in 0..3 {
            turn(&mut guest, dice);
        }
        guest = loaded(&guest);
    }
}
