//! The GeneratedMap class, and the questions that scripts ask of it.

use std::rc::Rc;

use godot::classes::Image;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::map::{CellKind, Change};
use mapgen_core::{Level, Map};

use super::level_methods::Removal;
use super::lock::GeneratedLock;
use super::picture::MapPicture;
use super::room::GeneratedRoom;
use super::spawn::GeneratedSpawn;
use crate::engine::{LastError, to_cell, to_rect, to_vector, to_vectors};

const NOWHERE: Vector2i = Vector2i::new(-1, -1);

/// Hears of an edit's changes before the edit returns.
pub(crate) type ChangeListener = Rc<dyn Fn(&[Change], Removal)>;

/// A generated map: its cells, rooms, locks and spawns, and the changes made to it in play.
///
/// Get one from [method MapGenerator.get_map] or [method MapGenerator.build]. A cell is a
/// [Vector2i] in map coordinates. A query outside the map answers empty, false, null or -1, without
/// an error.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub(crate) struct GeneratedMap {
    pub map: Level<Map>,
    pub listener: Option<ChangeListener>,
    pub(super) last_error: LastError,
}

impl GeneratedMap {
    pub(crate) fn of(map: Map) -> Gd<Self> {
        Self::of_level(Level::new(map))
    }

    pub(crate) fn of_level(map: Level<Map>) -> Gd<Self> {
        Gd::from_object(Self {
            map,
            listener: None,
            last_error: LastError::default(),
        })
    }

    /// The index in the generator's `zones` of one of the recipe's zones, or -1 if it has none.
    pub(super) fn slot_of_zone(&self, zone: usize) -> i64 {
        self.map
            .recipe()
            .zones_in_use()
            .get(zone)
            .map_or(-1, |zone| zone.slot.into())
    }
}

#[godot_api]
impl GeneratedMap {
    /// The map's width and height, in cells.
    #[func]
    fn get_size(&self) -> Vector2i {
        to_vector(self.map.bounds().size())
    }

    /// The least number of solid cells between two floors: [member MapGenerator.wall_thickness], or
    /// more if a theme's walls need it.
    #[func]
    fn get_wall_thickness(&self) -> i64 {
        self.map.recipe().wall_thickness.into()
    }

    /// The kind of every cell, at the index `y * width + x`.
    #[func]
    fn get_cells(&self) -> PackedByteArray {
        let states = self.map.cells().values();
        let kinds: Vec<u8> = states.iter().map(|state| state.kind() as u8).collect();
        kinds.into()
    }

    /// Every cell that has this feature, row by row.
    #[func]
    fn get_feature_cells(&self, name: StringName) -> Array<Vector2i> {
        to_vectors(self.map.feature_cells(&name.to_string()))
    }

    /// The cells of the secret doors that are still hidden. They are [constant CELL_WALL] until
    /// [method reveal].
    #[func]
    fn get_secret_doors(&self) -> Array<Vector2i> {
        to_vectors(self.map.hidden_cells())
    }

    /// Whether the cell is an entrance, the start, the exit, a key's place or a sole passage, for a
    /// body of [member MapGenerator.body_size] too. A game's own spawner should leave such cells
    /// free.
    #[func]
    fn is_reserved(&self, cell: Vector2i) -> bool {
        self.map.is_reserved(to_cell(cell))
    }

    /// The cell where the player begins. A chunk of an endless world has none, and gives (-1, -1).
    #[func]
    fn get_start(&self) -> Vector2i {
        self.map
            .ends()
            .map_or(NOWHERE, |ends| to_vector(ends.start))
    }

    /// The cell where the level ends. A chunk of an endless world has none, and gives (-1, -1).
    #[func]
    fn get_exit(&self) -> Vector2i {
        self.map.ends().map_or(NOWHERE, |ends| to_vector(ends.exit))
    }

    /// The mouth of the [MapGenGate] of this name: as wide as the gate, and two cells deep. Its line
    /// on the map's edge is wall that looks open, and the other is floor. An unknown name gives an
    /// empty rectangle.
    #[func]
    fn get_gate_rect(&self, name: String) -> Rect2i {
        let gate = self.map.gate_named(name.trim());
        gate.map(|gate| to_rect(gate.mouth())).unwrap_or_default()
    }

    /// Where to put a player who comes in by this gate. A body of [member MapGenerator.body_size]
    /// there is a whole cell clear of the mouth. An unknown name gives (-1, -1).
    #[func]
    fn get_gate_arrival(&self, name: String) -> Vector2i {
        let gate = self.map.gate_named(name.trim());
        gate.map_or(NOWHERE, |gate| to_vector(gate.arrival))
    }

    /// All rooms, each at the index of its id. Caves are cut into chambers, which count as rooms.
    #[func(gd_self)]
    fn get_rooms(this: Gd<Self>) -> Array<Gd<GeneratedRoom>> {
        let ids = this.bind().map.rooms().ids();
        ids.map(|id| GeneratedRoom::of(&this, id)).collect()
    }

    /// The room that has this cell as floor, or null in a corridor, a door or a wall.
    #[func(gd_self)]
    fn get_room_at(this: Gd<Self>, cell: Vector2i) -> Option<Gd<GeneratedRoom>> {
        let id = this.bind().map.rooms().id_at(to_cell(cell))?;
        Some(GeneratedRoom::of(&this, id))
    }

    /// Every door cell, row by row.
    #[func]
    fn get_doors(&self) -> Array<Vector2i> {
        let cells = self.map.bounds().cells().zip(self.map.cells().values());
        let doors = cells.filter(|(_, state)| state.kind() == CellKind::Door);
        to_vectors(doors.map(|(cell, _)| cell))
    }

    /// Each straight run of door cells once, row by row. A doorway two cells wide is one rectangle.
    #[func]
    fn get_doorways(&self) -> Array<Rect2i> {
        self.map
            .doorways()
            .into_iter()
            .map(|doorway| to_rect(doorway.rect))
            .collect()
    }

    /// All locks, in the order that a player opens them, which is also that of their ids. A flow's
    /// shortcuts come last.
    #[func(gd_self)]
    fn get_locks(this: Gd<Self>) -> Array<Gd<GeneratedLock>> {
        let count = this.bind().map.locks().len();
        (0..count).map(|id| GeneratedLock::of(&this, id)).collect()
    }

    /// The spawns that have not been removed, in the order of their rules.
    #[func]
    fn get_spawns(&self) -> Array<Gd<GeneratedSpawn>> {
        self.map
            .spawns()
            .map(|spawn| Gd::from_object(GeneratedSpawn::of(&self.map, spawn, Cell::default())))
            .collect()
    }

    /// The index in [member MapGenerator.zones] of the cell's zone, or -1 if there are no zones.
    #[func]
    fn get_zone_at(&self, cell: Vector2i) -> i64 {
        self.map
            .zone_at(to_cell(cell))
            .map_or(-1, |zone| self.slot_of_zone(zone))
    }

    /// The seed that the map was made from.
    #[func]
    fn get_seed(&self) -> i64 {
        self.map.recipe().seed
    }

    /// The depth that the map was made for.
    #[func]
    fn get_depth(&self) -> i64 {
        self.map.recipe().depth.into()
    }

    /// A hash of the map as generated, the same on every platform. Changes in play leave it as it
    /// is.
    #[func]
    fn get_fingerprint(&self) -> String {
        self.map.fingerprint()
    }

    /// The wishes that could not be fully met, such as more rooms than fit, with their numbers.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.map
            .warnings()
            .iter()
            .map(|warning| GString::from(&warning.to_string()))
            .collect()
    }

    /// The map as text: `#` wall, `.` floor, `+` door, `'` open door, `L` locked door, `S` secret
    /// door, `k` key, `<` start, `>` exit, and each feature's [member MapGenFeature.symbol].
    #[func]
    fn to_ascii(&self) -> String {
        self.map.to_ascii()
    }

    /// The map at one pixel a cell, with a green start and a red exit. Empty cells are transparent.
    #[func]
    fn to_image(&self) -> Option<Gd<Image>> {
        MapPicture::of(&self.map).to_image()
    }
}
