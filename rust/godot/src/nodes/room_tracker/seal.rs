//! Decides whether a tracker keeps a room sealed: only while its viewer is in there with an enemy
//! that it can get at. So no fight can trap anyone.

use std::collections::BTreeSet;

use godot::classes::Engine;
use godot::obj::Singleton;
use mapgen_core::grid::Cell;
use mapgen_core::map::{Arena, RoomId};
use mapgen_core::{Level, Map};

use super::footing::Footing;

/// For so long a seal holds while the enemies are in the room but out of reach, as over a lake.
const SECONDS_OUT_OF_REACH: u64 = 5;

pub(super) struct Seal {
    pub is_held: bool,
    arena: Arena,
    /// The cells that the viewer can get onto, and the revision of the map's edits for which that
    /// holds.
    reach: (BTreeSet<Cell>, u64),
    /// The physics frame in which an enemy was last within reach.
    last_contact: u64,
}

impl Seal {
    pub(super) fn of(map: &Map, room: RoomId, is_held: bool) -> Self {
        Self {
            is_held,
            arena: Arena::of(map, room),
            reach: Default::default(),
            last_contact: Engine::singleton().get_physics_frames(),
        }
    }

    /// Whether the viewer is where the seal may close on it or, once it has, stay closed.
    pub(super) fn surrounds(&self, map: &Map, viewer: Footing) -> bool {
        if self.is_held {
            self.is_near(map, viewer.cell)
        } else {
            viewer.is_within(map, |cell| self.arena.contains(map, cell))
        }
    }

    /// Whether a viewer that the seal surrounds has someone to fight.
    pub(super) fn has_fight(&mut self, map: &Level<Map>, viewer: Cell, enemies: &[Cell]) -> bool {
        self.update_reach(map, viewer);
        let engine = Engine::singleton();
        let now = engine.get_physics_frames();
        if enemies.iter().any(|&enemy| self.is_in_reach(map, enemy)) {
            self.last_contact = now;
            return true;
        }
        let patience = SECONDS_OUT_OF_REACH * engine.get_physics_ticks_per_second() as u64;
        self.is_held
            && now - self.last_contact < patience
            && enemies.iter().any(|&enemy| self.is_near(map, enemy))
    }

    /// Whether closing it would put a door on someone.
    pub(super) fn would_catch(&self, map: &Map, player: Footing) -> bool {
        let is_inside = |cell| self.arena.contains(map, cell);
        player.body.cells().any(|cell| {
            map.is_walkable(cell) && !is_inside(cell) && cell.neighbors().into_iter().any(is_inside)
        })
    }

    fn update_reach(&mut self, map: &Level<Map>, viewer: Cell) {
        let revision = map.history().edits.revision();
        let is_known = self.reach.1 == revision && self.reach.0.contains(&viewer);
        if !is_known && self.arena.contains(map, viewer) {
            self.reach = (self.arena.reach(map, viewer), revision);
        }
    }

    /// An enemy that is solid, or stands in a nook, is fought from the next cell.
    fn is_in_reach(&self, map: &Map, enemy: Cell) -> bool {
        let is_reached = |cell: &Cell| self.reach.0.contains(cell);
        self.arena.contains(map, enemy)
            && (is_reached(&enemy) || enemy.neighbors().iter().any(is_reached))
    }

    /// Whether the cell is in the arena, or is a wall, a seal or a lake right by it. A body's origin
    /// may reach over those.
    fn is_near(&self, map: &Map, cell: Cell) -> bool {
        self.arena.contains(map, cell)
            || (!map.is_walkable(cell) && self.arena.bounds.grown(1).contains(cell))
    }
}
