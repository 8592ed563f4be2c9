//! The MapGenTheme resource. The modules in `view/look` read it.

use godot::builtin::AnyDictionary;
use godot::classes::{Engine, MeshLibrary, TileSet};
use godot::init::is_main_thread;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use godot::register::property::Var;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::Label;

use super::example::{ExampleCache, MarkDictionary};
use super::{MapGenBrush, PropertyReader, hide_unless, is_built_in_3d};
use crate::engine::{at_end_of_frame, to_text, to_vector};

/// How a map looks: as an [member example] that you painted, or by a brush for each kind of cell.
///
/// Give one to [member MapGenerator.theme] or [member MapGenZone.theme]. The addon's `themes`
/// folder has four. A theme changes the layout only by the room that its walls need.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenTheme {
    /// Corrections to how the [member example] was read: `&"floor"`, `&"wall"`, `&"door"`,
    /// `&"prop"`, `&"ignore"` or the name of a feature, by the coordinates of the example's layers.
    /// A mark also holds for the cells that have the same top tile. In the inspector, click the
    /// picture of the example.
    // It is declared first so that it is loaded first, and the example is read only once.
    #[export(storage)]
    #[var(set)]
    pub example_marks: MarkDictionary,
    /// A room or a level that you painted, on any number of [TileMapLayer]s or a [TileMap]. Floor,
    /// walls and doors are painted as it paints them, and walls get the thickness that they need.
    /// The inspector shows how it was read. For a [GridMap], it is a room built in GridMaps.
    #[export]
    #[var(set)]
    pub example: Option<Gd<PackedScene>>,
    /// The TileSet for layers that have none of their own. With an [member example], it is the one
    /// that the brushes use, and empty means that of the example's first layer.
    #[export]
    pub tile_set: Option<Gd<TileSet>>,
    /// The MeshLibrary for a [GridMap] that has none of its own. Where a brush is missing, items are
    /// found by their names, such as "floor", "wall", "corner", "ceiling" and "door".
    #[export]
    pub mesh_library: Option<Gd<MeshLibrary>>,
    /// Paints the floor. With an [member example] that has no collision, it may say which tiles are
    /// floor there. With none, the TileSet's terrain named "floor" or its first tile without
    /// collision does.
    #[export]
    pub floor: Option<Gd<MapGenBrush>>,
    /// Paints walls. With none, the TileSet's terrain named "wall" or its first tile with collision
    /// does.
    #[export]
    pub wall: Option<Gd<MapGenBrush>>,
    /// In a [GridMap], covers the floor at the height of the walls' tops.
    #[export]
    pub ceiling: Option<Gd<MapGenBrush>>,
    /// If true, wall cells get floor too, for wall art that does not fill its cell. With no
    /// [member MapGenerator.wall_layer], the floor then goes to an internal layer behind the walls.
    #[export]
    pub floor_under_walls: bool,
    /// Which cells a wall's terrain joins: a [enum WallStyle].
    #[export(enum = (Mass = 0, Line = 1))]
    pub wall_style: i64,
    /// Paints closed doors, on the wall layer. Draw the tile for a wall that runs from left to
    /// right, and give it no collision. With none, it is the [member example]'s door or a plain
    /// wooden one.
    #[export]
    pub door: Option<Gd<MapGenBrush>>,
    /// Paints open doors. With none, they look like floor.
    #[export]
    pub open_door: Option<Gd<MapGenBrush>>,
    /// Paints locked doors. With none, they are doors with a padlock. They stop a body as the walls
    /// do.
    #[export]
    pub locked_door: Option<Gd<MapGenBrush>>,
    /// Scatters tiles over the floor, away from spawns, entrances and narrow passages. Tiles with
    /// collision never cut anything off.
    #[export]
    pub decor: Option<Gd<MapGenBrush>>,
    /// The share of floor cells that get decor.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = 0.05)]
    pub decor_density: f64,

    pub(super) cache: ExampleCache,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenTheme {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if matches!(name.as_str(), "wall" | "floor_under_walls" | "wall_style") {
            hide_unless(self.example.is_none(), property);
        }
    }
}

#[godot_api]
impl MapGenTheme {
    /// What each cell of the [member example] was read as, with the [member example_marks] and by
    /// the same names and coordinates. A cell with no tile is left out unless it is floor. It is
    /// empty if there is no usable example.
    #[func]
    fn read_example(&self) -> Dictionary<Vector2i, StringName> {
        match self.example_look(&PropertyReader::titled("theme")) {
            Ok(Some(look)) => {
                let to_entry = |(cell, label): (Cell, &Label)| {
                    let coords = to_vector(look.scene.tile_grid.to_layer(cell));
                    (coords, StringName::from(&to_text(label.name())))
                };
                look.reading.labels().into_iter().map(to_entry).collect()
            }
            Ok(None) => Dictionary::new(),
            Err(error) => {
                godot_error!("{error}");
                Dictionary::new()
            }
        }
    }

    /// Sets [member example].
    #[func]
    fn set_example(&mut self, example: Option<Gd<PackedScene>>) {
        self.example = example;
        self.learn_ahead();
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member example_marks].
    #[func]
    fn set_example_marks(&mut self, marks: AnyDictionary) {
        MarkDictionary::var_set(&mut self.example_marks, marks);
        self.learn_ahead();
    }
}

impl MapGenTheme {
    /// Learns the example while the game loads, so that its first map does not wait for that. Only
    /// the main thread can read the tiles' pictures, so `build()` on another thread relies on this
    /// too.
    fn learn_ahead(&self) {
        if self.example.is_none()
            || self.example.as_ref().is_some_and(is_built_in_3d)
            || Engine::singleton().is_editor_hint()
        {
            return;
        }
        // Asking for the wall thickness learns the example and fills the cache.
        if is_main_thread() {
            self.wall_thickness();
            return;
        }
        let id = self.base().instance_id();
        at_end_of_frame(move || {
            if let Ok(theme) = Gd::<Self>::try_from_instance_id(id) {
                theme.bind().wall_thickness();
            }
        });
    }
}
