//! A spawn as scripts see it: the GeneratedSpawn class, and an instance's metadata.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Side};
use mapgen_core::map::Spawn;
use mapgen_core::recipe::Placement;

use crate::engine::{to_rect, to_text, to_vector};

/// The key of an instance's metadata.
const META: &str = "spawn";

/// One thing that a [MapGenSpawnRule] placed on a [GeneratedMap].
///
/// Get them from [method GeneratedMap.get_spawns], or that of an instance from
/// [method MapGenerator.spawn_of].
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub(crate) struct GeneratedSpawn {
    /// What to pass to [method GeneratedMap.remove_spawn]. It comes from the rule's name and an
    /// ordinal, and is below 2^53, so JSON keeps it exact.
    #[var(no_set)]
    pub id: i64,
    /// A name that no other spawn has, at any seed or depth, such as `chest_9f3a61c07d52e4b8`. It is
    /// the same on every machine and after loading, so a game can remember a chest by it. The
    /// [member id] and the instance's name repeat on every map.
    #[var(no_set)]
    unique_name: GString,
    /// The name of its rule, or of its [MapGenGate].
    #[var(no_set)]
    rule_name: GString,
    /// The name of the [MapGenSpawnEntry] that was drawn for it, or empty if its rule has no table.
    #[var(no_set)]
    entry_name: GString,
    /// The cell that it stands on, within [member rect]. From [method MapGenerator.spawn_of] in an
    /// endless world, it is a world cell.
    #[var(no_set)]
    cell: Vector2i,
    /// The id of its room or, for a door, of a room beside it.
    #[var(no_set)]
    room_id: i64,
    /// The id of the lock whose key or door it stands on, or -1.
    #[var(no_set)]
    lock_id: i64,
    /// The name of the prefab's marker that it stands on, or empty.
    #[var(no_set)]
    marker: GString,
    /// The cells that it covers: for [constant MapGenSpawnRule.PLACE_DOORWAY] the whole doorway,
    /// for a gate its mouth, and otherwise its [member MapGenSpawnRule.footprint] as it stands.
    #[var(no_set)]
    rect: Rect2i,
    /// The step from it to its front, such as [constant Vector2i.DOWN]. Its instance is not rotated.
    #[var(no_set)]
    facing: Vector2i,
    /// Whether it stands in a doorway or a gate whose wall runs from top to bottom.
    #[var(no_set)]
    is_upright: bool,
    is_in_doorway: bool,
    /// Whether its metadata has `rect` and `facing`. For other spawns they would say nothing.
    has_pose: bool,
}

impl GeneratedSpawn {
    /// `origin` is the world cell of the map's corner.
    pub(crate) fn of(map: &Map, spawn: &Spawn, origin: Cell) -> Self {
        let rule = &map.recipe().spawn_rules[spawn.rule];
        let entry_name = spawn.entry.map_or("", |entry| &rule.entries[entry].name);
        Self {
            id: spawn.id,
            unique_name: to_text(&format!("{}_{:016x}", rule.name, map.key_of(spawn))),
            rule_name: to_text(&rule.name),
            entry_name: to_text(entry_name),
            cell: to_vector(spawn.cell + origin),
            room_id: spawn.room.0.into(),
            lock_id: spawn.lock.map_or(-1, |lock| lock as i64),
            marker: to_text(map.marker_of(spawn)),
            rect: to_rect(spawn.area().moved(origin)),
            facing: to_vector(spawn.facing.step()),
            is_upright: spawn.doorway.is_some_and(|doorway| doorway.is_upright),
            is_in_doorway: spawn.doorway.is_some(),
            has_pose: rule.is_arranged()
                || rule.placement == Placement::ByWall
                || spawn.facing != Side::Down,
        }
    }

    /// Writes the instance's metadata. It holds plain values, because an object would corrupt a
    /// baked scene.
    pub(crate) fn store_in(&self, instance: &mut Gd<Node>) {
        let mut meta = vdict! {
            "id" => self.id,
            "unique_name" => &self.unique_name,
            "rule_name" => &self.rule_name,
            "cell" => self.cell,
            "room_id" => self.room_id,
        };
        if !self.marker.is_empty() {
            meta.set("marker", &self.marker);
        }
        if self.lock_id >= 0 {
            meta.set("lock_id", self.lock_id);
        }
        if !self.entry_name.is_empty() {
            meta.set("entry_name", &self.entry_name);
        }
        if self.has_pose {
            meta.set("rect", self.rect);
            meta.set("facing", self.facing);
        }
        if self.is_in_doorway {
            meta.set("rect", self.rect);
            meta.set("is_upright", self.is_upright);
        }
        instance.set_meta(META, &meta.to_variant());
    }

    /// Reads what [`Self::store_in`] wrote. `None` if the node has no such metadata, or if the game
    /// keeps something else under that key.
    pub(crate) fn of_instance(instance: &Gd<Node>) -> Option<Gd<Self>> {
        if !instance.has_meta(META) {
            return None;
        }
        let meta: VarDictionary = instance.get_meta(META).try_to().ok()?;
        let cell = entry(&meta, "cell")?;
        Some(Gd::from_object(Self {
            id: entry(&meta, "id")?,
            unique_name: entry(&meta, "unique_name").unwrap_or_default(),
            rule_name: entry(&meta, "rule_name")?,
            entry_name: entry(&meta, "entry_name").unwrap_or_default(),
            cell,
            room_id: entry(&meta, "room_id")?,
            lock_id: entry(&meta, "lock_id").unwrap_or(-1),
            marker: entry(&meta, "marker").unwrap_or_default(),
            rect: entry(&meta, "rect").unwrap_or(Rect2i::new(cell, Vector2i::ONE)),
            facing: entry(&meta, "facing").unwrap_or(Vector2i::DOWN),
            is_upright: entry(&meta, "is_upright").unwrap_or(false),
            is_in_doorway: meta.contains_key("is_upright"),
            has_pose: meta.contains_key("facing"),
        }))
    }
}

fn entry<T: FromGodot>(meta: &VarDictionary, key: &str) -> Option<T> {
    meta.get(key)?.try_to().ok()
}
