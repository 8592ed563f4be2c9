//! Decides whether a tracker keeps a room sealed: only while a viewer is in there with an enemy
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
    /// The cells that the viewers can get onto.
    reach: BTreeSet<Cell>,
    /// The revision of the map's edits and the number of viewers for which `reach` holds.
    reach_is_for: (u64, usize),
    /// The physics frame in which an enemy was last within reach.
    last_contact: u64,
}

impl Seal {
    pub(super) fn of(map: &Map, room: RoomId, is_held: bool) -> Self {
        Self {
            is_held,
            arena: Arena::of(map, room),
            reach: BTreeSet::new(),
            reach_is_for: (0, 0),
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

    /// Whether the viewers that the seal surrounds have someone to fight.
    pub(super) fn has_fight(
        &mut self,
        map: &Level<Map>,
        viewers: &[Cell],
        enemies: &[Cell],
    ) -> bool {
        self.update_reach(map, viewers);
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

    /// While all viewers lean into walls, the last reach stays.
    fn update_reach(&mut self, map: &Level<Map>, viewers: &[Cell]) {
        let mut inside = viewers.to_vec();
        inside.retain(|&cell| self.arena.contains(map, cell));
        let now = (map.history().edits.revision(), inside.len());
        let is_known =
            self.reach_is_for == now && inside.iter().all(|cell| self.reach.contains(cell));
        if is_known || inside.is_empty() {
            return;
        }
        self.reach_is_for = now;
        self.reach.clear();
        for cell in inside {
            if !self.reach.contains(&cell) {
                self.reach.extend(self.arena.reach(map, cell));
            }
        }
    }

    /// An enemy that is solid, or stands in a nook, is fought from the next cell.
    fn is_in_reach(&self, map: &Map, enemy: Cell) -> bool {
        let is_reached = |cell: &Cell| self.reach.contains(cell);
        self.arena.contains(map, enemy)
            && (is_reached(&enemy) || enemy.neighbors().iter().any(is_reached))
    }

    /// Whether the cell is in the arena, or is a wall, a seal or a lake right by it. A body's origin
    /// may reach over those.
    pub(super) fn is_near(&self, map: &Map, cell: Cell) -> bool {
        self.arena.contains(map, cell)
            || (!map.is_walkable(cell) && self.arena.bounds.grown(1).contains(cell))
    }
}
