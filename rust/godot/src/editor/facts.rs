use godot::prelude::*;
use mapgen_core::Map;

/// The numbers that the editor shows of a map.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    rooms: usize,
    main_path: usize,
    loops: usize,
    dead_ends: usize,
}

impl Facts {
    pub(super) fn of(map: &Map) -> Self {
        let rooms = map.rooms();
        Self {
            rooms: rooms.list.len(),
            main_path: rooms.main_path.len(),
            loops: rooms.loop_count(),
            dead_ends: rooms.list.iter().filter(|room| room.is_dead_end()).count(),
        }
    }

    pub(super) fn to_dictionary(self) -> VarDictionary {
        vdict! {
            "rooms" => self.rooms as i64,
            "main_path" => self.main_path as i64,
            "loops" => self.loops as i64,
            "dead_ends" => self.dead_ends as i64,
        }
    }
}
