//! The MapGenRoomKind resource, and how the generator reads it and its rules into a recipe.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::recipe::{KindPlacement, RoomKind, SpawnRule};

use super::entries::{clean, entries, show_name};
use super::kind_example::reader_of;
use super::{MapGenBrush, MapGenSpawnRule, MapGenTheme, Named, NamedEntry, PropertyReader};
use crate::engine::{Enumerator, List, register_enum};

/// What a generated room may become, such as a library or a storeroom, and how it is furnished.
///
/// Add it to [member MapGenerator.room_kinds]. A room gets at most one kind, and a prefab gets none.
/// Adding a kind moves no wall.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenRoomKind {
    /// The [member GeneratedRoom.role] that its rooms get, and the name that saves know it by. A
    /// room of a flow or a sketch that has this role always gets this kind. Empty means its index
    /// in the array.
    #[export]
    #[var(set)]
    role: StringName,
    role_text: GString,
    /// A room that you painted and furnished with tiles and nodes. The kind's rooms are furnished
    /// alike at any size, and nothing is rotated. Each piece is a spawn, and a node keeps its script
    /// and properties. The pieces stand before [member spawn_rules] run.
    #[export]
    #[var(set)]
    pub(super) example: Option<Gd<PackedScene>>,
    /// A theme that has the example, and only reads it.
    pub(super) example_reader: Option<Gd<MapGenTheme>>,
    /// These run once in each of its rooms, in order, and before the generator's own rules. A
    /// [member MapGenSpawnRule.count] is the most that one room gets. Put the large things first.
    #[export]
    spawn_rules: List<Option<Gd<MapGenSpawnRule>>>,

    #[export_group(name = "Tiles")]
    /// The TileSet that [member floor] picks from. Empty means the floor layer's.
    #[export]
    tile_set: Option<Gd<TileSet>>,
    /// Another floor for its rooms. It lies over the theme's and under any feature, and gets none of
    /// the theme's decor.
    #[export]
    floor: Option<Gd<MapGenBrush>>,

    #[export_group(name = "Amount")]
    /// How likely a room is to get this kind, against the others that suit it. With 0, it gets only
    /// [member min_count] rooms.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    weight: f64,
    /// The least number of its rooms in a map, or in a chunk of an endless world.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    min_count: i64,
    /// The most rooms that get it, in a map or in a chunk. -1 is no limit.
    #[export(range = (-1.0, 20.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_count: i64,

    #[export_group(name = "Filters")]
    /// Which rooms may get it: a [enum Placement].
    #[export]
    #[var(hint = ENUM, hint_string = "Anywhere,Dead End,Start,Exit,Main Path,Secret")]
    placement: i64,
    /// The least floor that its room has.
    #[export(range = (0.0, 400.0, 1.0, or_greater, suffix = "cells"))]
    min_cells: i64,
    /// The most floor that its room has. -1 is no limit.
    #[export(range = (-1.0, 400.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = -1)]
    max_cells: i64,
    /// Only in the zone of this name. Empty means any.
    #[export]
    zone_name: GString,
    /// The first [member MapGenerator.depth] at which it appears.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which it appears. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    base: Base<Resource>,
}

#[godot_api]
impl MapGenRoomKind {
    /// Sets [member role].
    #[func]
    fn set_role(&mut self, role: StringName) {
        let text = GString::from(&role);
        let old = std::mem::replace(&mut self.role_text, text.clone());
        self.role = role;
        show_name(&mut self.base_mut(), &old, &text);
    }

    /// Sets [member example].
    #[func]
    fn set_example(&mut self, example: Option<Gd<PackedScene>>) {
        self.example_reader = example.clone().map(reader_of);
        self.example = example;
    }
}

impl Named for MapGenRoomKind {
    fn given_name(&self) -> &GString {
        &self.role_text
    }
}

impl NamedEntry<MapGenRoomKind> {
    pub(crate) fn read(&self) -> Result<RoomKind> {
        let kind = self.resource.bind();
        let read = PropertyReader::named("room kind", &self.name);
        Ok(RoomKind {
            role: self.name.clone(),
            placement: read.choice("placement", kind.placement, "PLACE_", &KindPlacement::ALL)?,
            weight: read.ratio("weight", kind.weight)?,
            min_count: read.int("min_count", kind.min_count)?,
            max_count: read.int("max_count", kind.max_count)?,
            min_cells: read.int("min_cells", kind.min_cells)?,
            max_cells: read.int("max_cells", kind.max_cells)?,
            min_depth: read.int("min_depth", kind.min_depth)?,
            max_depth: read.int("max_depth", kind.max_depth)?,
            zone_name: clean(&kind.zone_name),
            example: Vec::new(),
        })
    }

    /// Its floor's brush, and the TileSet that it names.
    pub(crate) fn floor(&self) -> (Option<Gd<MapGenBrush>>, Option<Gd<TileSet>>) {
        let kind = self.resource.bind();
        (kind.floor.clone(), kind.tile_set.clone())
    }

    pub(crate) fn read_rules(&self) -> Result<Vec<SpawnRule>> {
        let kind = self.resource.bind();
        entries(&kind.spawn_rules)
            .map(|rule| rule.read(&self.name))
            .collect()
    }

    /// Its rules, each named by its [`SpawnRule::title`].
    pub(crate) fn titled_rules(&self) -> Vec<NamedEntry<MapGenSpawnRule>> {
        let mut rules = Vec::from_iter(entries(&self.resource.bind().spawn_rules));
        for rule in &mut rules {
            rule.name = SpawnRule::title_of(&self.name, &rule.name);
        }
        rules
    }
}

pub(super) fn register_placements() {
    let placement = |name, value: KindPlacement, help| Enumerator::new(name, value as i64, help);
    register_enum::<MapGenRoomKind>(
        "Placement",
        &[
            placement(
                "PLACE_ANYWHERE",
                KindPlacement::Anywhere,
                "Any generated room or cave chamber.",
            ),
            placement(
                "PLACE_DEAD_END",
                KindPlacement::DeadEnd,
                "A room that has one entrance, and not the start.",
            ),
            placement(
                "PLACE_START",
                KindPlacement::Start,
                "The room of the start.",
            ),
            placement("PLACE_EXIT", KindPlacement::Exit, "The room of the exit."),
            placement(
                "PLACE_MAIN_PATH",
                KindPlacement::MainPath,
                "A room on the shortest way from the start to the exit.",
            ),
            placement(
                "PLACE_SECRET",
                KindPlacement::Secret,
                "A room that is reached only through a secret door.",
            ),
        ],
    );
}
