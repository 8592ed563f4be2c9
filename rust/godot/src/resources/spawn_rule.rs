//! The MapGenSpawnRule resource, and how the generator reads it into a recipe.

use godot::classes::TileSet;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::recipe::{Placement, SpawnRule};

use super::entries::{clean, entries, show_name};
use super::property_values::{CheckedValues, PropertyValues, offered_default, offered_properties};
use super::{MapGenBrush, MapGenSpawnEntry, Named, NamedEntry, PropertyReader, hide_unless};
use crate::engine::{List, to_cell};
use mapgen_core::tiles::PieceShown;

/// Places the player, stairs, chests, enemies, keys or anything else on the map.
///
/// Add it to [member MapGenerator.spawn_rules]. Its spawns are listed by
/// [method GeneratedMap.get_spawns]. Rules run in the array's order, and appending one moves no
/// wall and no earlier spawn.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenSpawnRule {
    /// The name that spawns and saves know this rule by. Empty means its index in the array.
    #[export]
    #[var(set)]
    rule_name: GString,
    /// Instanced at each spawn, under [member MapGenerator.spawn_parent]. With none and no
    /// [member brush], the spawns are data only.
    /// A Node3D is placed at one unit for each cell, with the map's y as its z.
    ///
    /// Before its `_ready` runs, an instance has the metadata `spawn`: a Dictionary of `id`,
    /// `unique_name`, `rule_name`, `cell`, `room_id`, on a marker `marker`, and for a key or a
    /// locked door `lock_id`. In a doorway it also has that doorway's `rect`, and `is_upright` for a
    /// wall that runs up and down. The spawns of a room kind, a table, a wall or an arrangement have
    /// `rect` and `facing`, and those of a table `entry_name`. An instance is centred on its `rect`,
    /// and is never rotated.
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// Values for properties of the scene's root, which each instance gets before its `_ready`. The
    /// inspector lists the exported ones under Scene Properties. A name that the root lacks is an
    /// error.
    #[export]
    properties: PropertyValues,
    /// Which cells are candidates: a [enum Placement].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Anywhere:0,Dead End:1,Start:2,Exit:3,Room Center:4,By Wall:5,Marker:6,Key:7,Door:8,Doorway:9,Corridor:10,Focus:11,Corner:12,Rows:13,Beside:14,Ceiling:15,Air:16,Lock:17")]
    placement: i64,
    /// With [constant PLACE_MARKER], the name of the prefabs' markers to use. Empty means any.
    /// `enemy` also matches the copies `enemy2` and `enemy_3`, unless another rule names them.
    #[export]
    marker: GString,
    /// With [constant PLACE_BESIDE], the [member rule_name] of the rule whose spawns these stand
    /// next to: one of the same [MapGenRoomKind], or else one of the generator's. `library/desk`
    /// names the rule `desk` of the kind `library`.
    #[export]
    beside_rule: GString,
    /// The number of spawns in the whole map or, in a [MapGenRoomKind], the most in one room. -1 is
    /// one on every candidate.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = 1)]
    count: i64,
    /// The number of further spawns for each floor cell of each room. Fractions round by a seeded
    /// draw.
    #[export(range = (0.0, 1.0, 0.001))]
    density: f64,
    /// A spawn table. With one, [member count] and [member density] are a budget, which is spent on
    /// entries drawn by weight until none fits.
    #[export]
    entries: List<Option<Gd<MapGenSpawnEntry>>>,

    /// If true, its instances appear when the viewer of a [MapGenRoomTracker] first enters their
    /// room, and count as that room's enemies. Without a tracker they never appear.
    #[export]
    #[var(set)]
    waits_for_entry: bool,
    /// Turn this off for a pickup that waits for entry, and is no enemy.
    #[export]
    #[init(val = true)]
    holds_room: bool,
    /// If true, its instances appear only when their room has been entered and its last enemy is gone,
    /// as a reward or the stairs do. It needs a [MapGenRoomTracker].
    #[export]
    #[var(set)]
    waits_for_clear: bool,

    #[export_group(name = "Tiles")]
    /// The TileSet that [member brush] picks from. Empty means the floor layer's. Tiles of another
    /// size are scaled to the map's.
    #[export]
    tile_set: Option<Gd<TileSet>>,
    /// Paints each spawn with tiles, in place of a [member scene] or as well. A tile of one cell or
    /// a terrain fills the footprint. A larger tile or a pattern is centred on it. Nothing is
    /// rotated: [member MapGenBrush.side_coords] has the art for left and right. With
    /// [member blocks_movement], tiles that have no collision stop what the walls stop.
    #[export]
    brush: Option<Gd<MapGenBrush>>,

    #[export_group(name = "Amount")]
    /// The amount is multiplied by 1 + this × [member MapGenerator.depth].
    #[export(range = (-1.0, 2.0, 0.01, or_greater))]
    growth_per_depth: f64,
    /// The farthest room from the start gets 1 + this times the amount that the start's room gets.
    #[export(range = (-1.0, 5.0, 0.01, or_greater))]
    growth_with_distance: f64,
    /// The most spawns that one room gets. 0 is no cap.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    max_per_room: i64,

    #[export_group(name = "Arrangement")]
    /// The cells that each spawn covers when it faces down. Facing left or right swaps the two.
    #[export]
    #[init(val = Vector2i::ONE)]
    footprint: Vector2i,
    /// The sides that its art can face, as the `DOOR_` flags of [GeneratedRoom]. It is placed only
    /// where it can face one of them.
    #[export(flags = (Up = 1, Right = 2, Down = 4, Left = 8))]
    #[init(val = 15)]
    facings: i64,
    /// Places pairs, whose halves mirror each other across the room's axis or, with
    /// [constant PLACE_BESIDE], across the thing that they flank. A pair counts as two.
    #[export]
    mirrored: bool,

    #[export_group(name = "Space")]
    /// The least number of walking steps from the start.
    #[export(range = (0.0, 100.0, 1.0, or_greater, suffix = "steps"))]
    min_start_distance: i64,
    /// The least distance between two spawns of this rule.
    #[export(range = (0.0, 32.0, 1.0, or_greater, suffix = "cells"))]
    spacing: i64,
    /// The radius of free floor around each spawn.
    #[export(range = (0.0, 32.0, 1.0, suffix = "cells"))]
    clearance: i64,
    /// No two spawns that occupy their cell share one.
    #[export]
    #[init(val = true)]
    occupies_cell: bool,
    /// Turn this on for solid things. They never cut off any floor, and keep off entrances, the
    /// start, the exit and keys.
    #[export]
    blocks_movement: bool,

    #[export_group(name = "Filters")]
    /// Only in rooms of this [member GeneratedRoom.role]. Empty means any.
    #[export]
    room_role: StringName,
    /// Only in the zone of this name. Empty means any.
    #[export]
    zone_name: GString,
    /// Only on the [MapGenFeature] of this name, even one that cannot be walked on. Empty means any
    /// walkable floor.
    #[export]
    on_feature: GString,
    /// The first [member MapGenerator.depth] at which the rule applies.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which the rule applies. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenSpawnRule {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let placement = Placement::ALL
            .into_iter()
            .find(|&it| it as i64 == self.placement);
        let applies = match property.property_name.to_string().as_str() {
            "marker" => placement == Some(Placement::Marker),
            "beside_rule" => placement == Some(Placement::Beside),
            "mirrored" => placement.is_none_or(Placement::allows_pairs),
            "footprint" => placement.is_none_or(Placement::allows_several_cells),
            "properties" => {
                self.scene.is_some() || !self.entries.0.is_empty() || !self.properties.is_empty()
            }
            "waits_for_entry" => !self.waits_for_clear,
            "holds_room" => self.waits_for_entry && !self.waits_for_clear,
            _ => true,
        };
        hide_unless(applies, property);
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        offered_properties(self.scene.as_ref())
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.properties
            .offered_value(&property, self.scene.as_ref())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        self.properties
            .set_offered(&property, value, self.scene.as_ref())
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        offered_default(&property, self.scene.as_ref())
    }
}

#[godot_api]
impl MapGenSpawnRule {
    /// Sets [member rule_name].
    #[func]
    fn set_rule_name(&mut self, rule_name: GString) {
        let old = std::mem::replace(&mut self.rule_name, rule_name.clone());
        show_name(&mut self.base_mut(), &old, &rule_name);
    }

    /// Sets [member scene].
    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.scene = scene;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member waits_for_entry].
    #[func]
    fn set_waits_for_entry(&mut self, waits_for_entry: bool) {
        self.waits_for_entry = waits_for_entry;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member waits_for_clear].
    #[func]
    fn set_waits_for_clear(&mut self, waits_for_clear: bool) {
        self.waits_for_clear = waits_for_clear;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member placement].
    #[func]
    fn set_placement(&mut self, placement: i64) {
        self.placement = placement;
        self.base_mut().notify_property_list_changed();
    }
}

impl Named for MapGenSpawnRule {
    fn given_name(&self) -> &GString {
        &self.rule_name
    }
}

/// When a rule's instances appear.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Appears {
    #[default]
    AtOnce,
    /// When the room is entered, to fight.
    AsEnemy,
    OnEntry,
    OnClear,
}

/// What a rule says of its instances, besides their scene. It does not shape the map.
#[derive(Default)]
pub(crate) struct InstanceSetup {
    pub appears: Appears,
    pub properties: CheckedValues,
}

impl NamedEntry<MapGenSpawnRule> {
    /// Its brush, and the TileSet that it names.
    pub(crate) fn brush(&self) -> (Option<Gd<MapGenBrush>>, Option<Gd<TileSet>>) {
        let rule = self.resource.bind();
        (rule.brush.clone(), rule.tile_set.clone())
    }

    pub(crate) fn appears(&self) -> Appears {
        let rule = self.resource.bind();
        if rule.waits_for_clear {
            Appears::OnClear
        } else if !rule.waits_for_entry {
            Appears::AtOnce
        } else if rule.holds_room {
            Appears::AsEnemy
        } else {
            Appears::OnEntry
        }
    }

    /// `scene` is its own, or that of one of its entries.
    pub(crate) fn setup(&self, scene: Option<&Gd<PackedScene>>) -> Result<InstanceSetup> {
        let appears = self.appears();
        // Checking may run the scene's `_init`, so the rule must not stay bound.
        let values = self.resource.bind().properties.clone();
        let read = PropertyReader::named("spawn rule", &self.name);
        let properties = values.checked(scene, &read)?;
        Ok(InstanceSetup {
            appears,
            properties,
        })
    }

    pub(crate) fn scene(&self) -> Result<Option<Gd<PackedScene>>> {
        let scene = self.resource.bind().scene.clone();
        if scene.as_ref().is_some_and(|scene| !scene.can_instantiate()) {
            let read = PropertyReader::named("spawn rule", &self.name);
            return Err(read.error("scene", "empty", "must hold a node"));
        }
        Ok(scene)
    }

    pub(crate) fn table(&self) -> Vec<NamedEntry<MapGenSpawnEntry>> {
        entries(&self.resource.bind().entries).collect()
    }

    /// Whether the rule or one of its entries has a scene.
    pub(crate) fn has_any_scene(&self) -> bool {
        let has_scene =
            |entry: &NamedEntry<MapGenSpawnEntry>| matches!(entry.scene(&self.name), Ok(Some(_)));
        matches!(self.scene(), Ok(Some(_))) || self.table().iter().any(has_scene)
    }

    /// `kind` is the role of the room kind that has the rule, or "".
    pub(crate) fn read(self, kind: &str) -> Result<SpawnRule> {
        let rule = self.resource.bind();
        let title = SpawnRule::title_of(kind, &self.name);
        let read = PropertyReader::named("spawn rule", &title);
        Ok(SpawnRule {
            name: self.name,
            placement: read.placement(rule.placement)?,
            count: read.int("count", rule.count)?,
            density: read.ratio("density", rule.density)?,
            growth_per_depth: read.ratio("growth_per_depth", rule.growth_per_depth)?,
            max_per_room: read.int("max_per_room", rule.max_per_room)?,
            min_start_distance: read.int("min_start_distance", rule.min_start_distance)?,
            spacing: read.int("spacing", rule.spacing)?,
            clearance: read.int("clearance", rule.clearance)?,
            occupies_cell: rule.occupies_cell,
            blocks_movement: rule.blocks_movement,
            room_role: clean(&rule.room_role),
            zone_name: clean(&rule.zone_name),
            marker: clean(&rule.marker),
            matches_numbered: false,
            is_of_gate: false,
            is_of_example: false,
            on_feature: clean(&rule.on_feature),
            min_depth: read.int("min_depth", rule.min_depth)?,
            max_depth: read.int("max_depth", rule.max_depth)?,
            kind: kind.into(),
            beside_rule: clean(&rule.beside_rule),
            footprint: to_cell(rule.footprint),
            mirrored: rule.mirrored,
            facings: read.int("facings", rule.facings)?,
            entries: entries(&rule.entries)
                .map(|entry| entry.read(&title))
                .collect::<Result<_>>()?,
            growth_with_distance: read.ratio("growth_with_distance", rule.growth_with_distance)?,
        })
    }
}

impl From<Appears> for PieceShown {
    fn from(appears: Appears) -> Self {
        match appears {
            Appears::AtOnce => Self::Always,
            Appears::AsEnemy | Appears::OnEntry => Self::OnceEntered,
            Appears::OnClear => Self::OnceCleared,
        }
    }
}
