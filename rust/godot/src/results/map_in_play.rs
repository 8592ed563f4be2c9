//! The methods of GeneratedMap for use in play. The ones that it shares with MapGenStreamer are in
//! `level_methods`.

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::{Error, Level, Map, Result, Save};

use super::{
    EditsLevel, GeneratedLock, GeneratedMap, ReadsLevel, Removal, cells_or_error, level_methods,
    save_of,
};
use crate::engine::{OptionalArray, to_cell, to_code};

level_methods!(GeneratedMap, #[func], (&self), self);

#[godot_api(secondary)]
impl GeneratedMap {
    /// The lock that has a door on this cell, or null. A lock that was opened still counts: see
    /// [member GeneratedLock.locked].
    #[func(gd_self)]
    fn get_lock_at(this: Gd<Self>, cell: Vector2i) -> Option<Gd<GeneratedLock>> {
        let id = this.bind().map.lock_at(to_cell(cell))?;
        Some(GeneratedLock::of(&this, id))
    }

    /// Turns a lock's doors into ordinary closed ones.
    #[func(gd_self)]
    fn unlock(this: Gd<Self>, lock_id: i64) -> Code {
        Self::edit(this, |level| level.unlock(lock_id))
    }

    /// Shuts every way into a room, or opens them again. The ways look, collide and answer as
    /// locked doors, whether or not they had doors. Doors and locks are then as they were before.
    #[func(gd_self)]
    fn set_room_sealed(this: Gd<Self>, room_id: i64, sealed: bool) -> Code {
        Self::edit(this, |level| level.set_room_sealed(room_id, sealed))
    }

    /// Whether [method set_room_sealed] has shut the room.
    #[func]
    fn is_room_sealed(&self, room_id: i64) -> bool {
        self.map
            .room_id(room_id)
            .is_some_and(|room| self.map.sealed_rooms().contains(&room))
    }

    /// For each cell, the steps from the nearest of [param sources], or -1 if there is no way.
    /// Steps go through a cell's sides: four, or six on hexagons. A step onto a feature counts as
    /// its [member MapGenFeature.move_cost]. The index is `y * width + x`. Sources that cannot be
    /// walked on are passed over. A cell of [param avoid], or one with a solid spawn or solid
    /// decor, gets its distance, but no way leads through it.
    #[func]
    fn get_distance_map(
        &self,
        sources: AnyArray,
        #[opt(default = OptionalArray::empty())] avoid: OptionalArray,
    ) -> PackedInt32Array {
        let sources = cells_or_error(&sources, "sources");
        let avoid = cells_or_error(&avoid.0, "avoid");
        self.map.distance_map(&sources, &avoid).values().into()
    }

    /// The map's settings and its changes, as JSON for [method MapGenerator.load_state]. It needs
    /// no generator, so a map from [method MapGenerator.build] can be saved. Returns "" for a
    /// chunk, or if the text would be too large.
    #[func]
    fn save_state(&self, #[opt(default = true)] with_explored: bool) -> String {
        let text = self.to_save(with_explored).and_then(|save| save.to_text());
        self.last_error.report(text).unwrap_or_default()
    }

    /// Why the last change was refused, or "" if it was made.
    #[func]
    fn get_last_error(&self) -> String {
        self.last_error.text()
    }
}

impl GeneratedMap {
    pub(crate) fn to_save(&self, with_explored: bool) -> Result<Save> {
        if self.map.ends().is_none() {
            let demand = "only its whole world can be saved. Call the streamer's save_state()";
            return Err(Error::setting("The map", "a chunk", demand));
        }
        Ok(save_of(&self.map, with_explored))
    }

    /// Changes the map, and tells the generator that shows it.
    pub(crate) fn change(
        this: &mut Gd<Self>,
        removal: Removal,
        change: impl FnOnce(&mut Level<Map>) -> Result<()>,
    ) -> Result<()> {
        let mut own = this.bind_mut();
        let (result, changes) = own.map.track(change);
        let listener = own.listener.clone();
        // The listener reads the map.
        drop(own);
        if let Some(listener) = listener {
            listener(&changes, removal);
        }
        result
    }
}

impl ReadsLevel for GeneratedMap {
    type Pieces = Map;

    fn read<T: Default>(&self, question: impl FnOnce(&Level<Map>) -> T) -> T {
        question(&self.map)
    }

    fn read_cell<T>(&self, cell: Vector2i, question: impl FnOnce(&Map, Cell) -> T) -> Option<T> {
        let cell = to_cell(cell);
        self.map
            .bounds()
            .contains(cell)
            .then(|| question(&self.map, cell))
    }
}

impl EditsLevel for GeneratedMap {
    type Pieces = Map;

    fn edit_with(
        mut this: Gd<Self>,
        removal: Removal,
        change: impl FnOnce(&mut Level<Map>) -> Result<()>,
    ) -> Code {
        let result = Self::change(&mut this, removal, change);
        to_code(this.bind().last_error.report(result))
    }
}
