//! The GeneratedRoom class, which `get_rooms` hands to scripts.

use godot::prelude::*;
use mapgen_core::grid::{Cell, Side};
use mapgen_core::map::RoomId;

use super::GeneratedMap;
use crate::engine::{to_rect, to_text, to_vector, to_vectors};

/// A room of a [GeneratedMap], or a chamber of a cave, as it was generated.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub(crate) struct GeneratedRoom {
    /// Its index in [method GeneratedMap.get_rooms].
    #[var(no_set)]
    id: i64,
    /// The bounds of its floor. Walls lie outside them.
    #[var(no_set)]
    rect: Rect2i,
    /// Its middle, which is always one of its floor cells.
    #[var(no_set)]
    center: Vector2i,
    /// Whether the map's start lies in this room.
    #[var(no_set)]
    is_start: bool,
    /// Whether the map's exit lies in this room.
    #[var(no_set)]
    is_exit: bool,
    /// The [member MapGenFlowRoom.room_name] that a flow gives it, or empty.
    #[var(no_set)]
    room_name: GString,
    /// The [member MapGenPrefab.prefab_name] of a hand-made room, or empty.
    #[var(no_set)]
    prefab_name: GString,
    /// The role that a flow or its prefab gives it, or empty.
    #[var(no_set)]
    role: StringName,
    /// How many rooms a player must enter to get here from the start room. It is -1 in a chunk.
    #[var(no_set)]
    steps_from_start: i64,
    /// Whether it lies on the shortest route of rooms from the start to the exit.
    #[var(no_set)]
    on_main_path: bool,
    /// The index of its zone in [member MapGenerator.zones], or -1 if there are no zones.
    #[var(no_set)]
    zone: i64,
    /// The ids of the rooms that can be reached without passing through a third.
    #[var(get, no_set)]
    neighbors: PhantomVar<Array<i64>>,
    /// The cells of its ways out: doorways in a built room's wall, or a chamber's own outermost
    /// cells.
    #[var(get, no_set)]
    entrances: PhantomVar<Array<Vector2i>>,
    /// The sides that have an entrance, as a sum of the `DOOR_` flags.
    #[var(get, no_set)]
    door_sides: PhantomVar<i64>,
    /// The map, from which cells, neighbours and entrances are worked out when they are asked for.
    source: Gd<GeneratedMap>,
}

#[godot_api]
impl GeneratedRoom {
    /// Its floor cells, row by row.
    #[func]
    fn get_cells(&self) -> Array<Vector2i> {
        to_vectors(self.source.bind().map.rooms().cells(self.room_id()))
    }

    /// Returns [member neighbors].
    #[func]
    fn get_neighbors(&self) -> Array<i64> {
        let ids = self.source.bind().map.rooms().neighbors(self.room_id());
        ids.into_iter().map(|id| i64::from(id.0)).collect()
    }

    /// Returns [member entrances].
    #[func]
    fn get_entrances(&self) -> Array<Vector2i> {
        let mut cells: Vec<Cell> = self.ways_out().into_iter().map(|(cell, _)| cell).collect();
        cells.dedup();
        to_vectors(cells)
    }

    /// Returns [member door_sides].
    #[func]
    fn get_door_sides(&self) -> i64 {
        self.ways_out()
            .iter()
            .fold(0, |sides, (_, side)| sides | i64::from(side.flag()))
    }
}

impl GeneratedRoom {
    pub(crate) fn room_id(&self) -> RoomId {
        RoomId(self.id as u32)
    }

    pub(crate) fn of(source: &Gd<GeneratedMap>, id: RoomId) -> Gd<Self> {
        let generated = source.bind();
        let map = &generated.map;
        let rooms = map.rooms();
        let room = &rooms[id];
        let holds = |cell: Cell| rooms.id_at(cell) == Some(id);
        let room_name = room.label.as_ref().map_or("", |label| &label.name);
        let prefab_name = match &room.prefab {
            Some(placed) => map.recipe().prefabs[placed.index].name.as_str(),
            None => "",
        };
        Gd::from_object(Self {
            id: id.0.into(),
            rect: to_rect(room.rect),
            center: to_vector(room.center),
            is_start: map.ends().is_some_and(|ends| holds(ends.start)),
            is_exit: map.ends().is_some_and(|ends| holds(ends.exit)),
            room_name: to_text(room_name),
            prefab_name: to_text(prefab_name),
            role: map.role_of(room).into(),
            steps_from_start: room.steps_from_start.into(),
            on_main_path: room.on_main_path,
            zone: generated.slot_of_zone(room.zone),
            neighbors: PhantomVar::default(),
            entrances: PhantomVar::default(),
            door_sides: PhantomVar::default(),
            source: source.clone(),
        })
    }

    fn ways_out(&self) -> Vec<(Cell, Side)> {
        self.source.bind().map.ways_out_of(self.room_id())
    }
}
