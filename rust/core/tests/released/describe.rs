//! All that a script can read of a map, as text and as a hash.

use std::fmt::Write;

use mapgen_core::grid::Cell;
use mapgen_core::{Level, Map, Savable, Save};
use serde_json::{Value, json};

/// Only plain values are written, so that renaming a type changes no hash. Warnings may be reworded, and are
/// left out.
pub(crate) fn describe(map: &Map) -> String {
    let mut text = format!("{}\n{}\n", map.fingerprint(), map.to_ascii());
    let rooms = map.rooms();
    let mut note = |value: Value| writeln!(text, "{value}").unwrap();
    let per_cell = |cell| {
        (
            map.zone_at(cell),
            rooms.id_at(cell),
            u8::from(map.is_reserved(cell)),
        )
    };
    note(json!(
        map.bounds().cells().map(per_cell).collect::<Vec<_>>()
    ));
    note(json!((
        map.ends().map(|ends| [ends.start, ends.exit]),
        &rooms.main_path
    )));
    for (id, room) in rooms.iter() {
        let entrances: Vec<_> = rooms
            .entrances(id)
            .iter()
            .map(|(cell, side)| (*cell, side.flag()))
            .collect();
        note(json!((
            room.rect.min,
            room.rect.end,
            room.center,
            room.zone,
            map.role_of(room)
        )));
        note(json!((
            room.steps_from_start,
            room.on_main_path,
            rooms.neighbors(id),
            entrances
        )));
        // Where a painted room's instance lies, and how it is turned.
        let corners = [Cell::new(0, 0), Cell::new(2, 1)];
        note(json!(room.prefab.as_ref().map(|placed| (
            placed.index,
            corners.map(|cell| placed.locate(cell))
        ))));
    }
    map.locks()
        .iter()
        .for_each(|lock| note(json!((&lock.doors, lock.key))));
    map.spawns().for_each(|spawn| {
        note(json!((
            spawn.id, spawn.rule, spawn.cell, spawn.room, spawn.lock
        )))
    });
    text
}

/// 64-bit FNV-1a.
pub(crate) fn hash(text: &str) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Adds what came with save format 2, and what was changed in play.
pub(crate) fn describe_played(map: &Map) -> String {
    let per_cell = |cell| (map.feature_id(cell), u8::from(map.is_explored(cell)));
    let cells: Vec<_> = map.bounds().cells().map(per_cell).collect();
    let secrets: Vec<_> = map
        .secret_doors()
        .iter()
        .map(|it| (it.passage.min, it.passage.end))
        .collect();
    let locks: Vec<_> = map
        .locks()
        .iter()
        .map(|lock| (lock.is_shortcut, map.is_locked(lock)))
        .collect();
    let states: Vec<_> = map
        .spawns()
        .map(|spawn| map.spawn_state(spawn.id))
        .collect();
    let sealed: Vec<_> = map.sealed_rooms().iter().map(|id| id.index()).collect();
    describe(map) + &json!((cells, secrets, locks, states, sealed)).to_string()
}

/// The level's save, with the format `version` that a release gave it. All else must be as that
/// release wrote it.
pub(crate) fn save_as_released<P: Savable>(level: &Level<P>, version: u32) -> String {
    let text = Save::of(level).to_text().unwrap();
    let (format, rest) = text.split_once(r#""version":3,"#).unwrap();
    format!(r#"{format}"version":{version},{rest}"#)
}
