//! The MapGenPrefab resource, and how the generator reads it into a recipe.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use mapgen_core::recipe::{Placement, Prefab, PrefabDirection, Revision};
use mapgen_core::tiles::LayerTile;
use mapgen_core::{Recipe, Result};

use super::entries::{clean, show_name};
use super::example::key_of;
use super::painted_room::{PaintedRoomCache, RoomReader};
use super::{BuiltScene, Models, is_built_in_3d};
use super::{FeatureList, Named, NamedEntry, PaintedRoom, PropertyReader};
use crate::engine::Memo;
use mapgen_core::Error;

/// A hand-made room, such as a shop or a boss's lair, to be mixed in with the generated ones.
///
/// Write it as text in [member cells], or paint it in a [member scene]. Add it to
/// [member MapGenerator.prefabs]. Corridors enter it only at its entrances, and unused ones become
/// wall.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenPrefab {
    /// The name that errors and saves know this prefab by. Empty means its index in the array.
    #[export]
    #[var(set)]
    prefab_name: GString,
    /// Becomes the room's [member GeneratedRoom.role], which spawn rules can ask for.
    #[export]
    role: StringName,
    /// The room as text: `#` is wall, `.` floor, `+` a possible entrance and a space outside. A
    /// letter is floor with a marker of that name. A [member MapGenFeature.symbol] is that feature.
    #[export(multiline)]
    cells: GString,
    /// A painted room, used in place of [member cells]. Its floor is what its colliding tiles
    /// enclose. A [Marker2D] in the outer wall whose name begins with `entrance` is a possible
    /// entrance, as wide as the gap or the door that is drawn there. `entrance_in` is the way in,
    /// and `entrance_out` the way out. Any other is a marker.
    #[export]
    scene: Option<Gd<PackedScene>>,
    /// The side, as drawn, whose entrances are the way in from the start: a `DOOR_` constant such as
    /// [constant GeneratedRoom.DOOR_DOWN]. The others lead on. With 0, any may be the way in.
    #[export]
    #[var(hint = ENUM, hint_string = "Any:0,Up:1,Right:2,Down:4,Left:8")]
    entrance_in_side: i64,

    #[export_group(name = "Placement")]
    /// Where the room goes: a [enum Placement].
    #[export]
    #[var(hint = ENUM, hint_string = "Anywhere,Dead End,Start,Exit")]
    placement: i64,
    /// Every map has at least this many copies, or generation fails and names this prefab.
    #[export(range = (0.0, 10.0, 1.0, or_greater))]
    #[init(val = 1)]
    min_count: i64,
    /// No map has more copies than this.
    #[export(range = (0.0, 10.0, 1.0, or_greater))]
    #[init(val = 1)]
    max_count: i64,
    /// The odds for each copy above [member min_count].
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    weight: f64,
    /// Whether the room may be turned in quarter turns. In a [member scene], tiles, shapes and paths
    /// turn with it, while art and creatures stay upright.
    #[export]
    allow_rotation: bool,
    /// Whether the room may be mirrored left to right.
    #[export]
    allow_mirror: bool,
    /// The first [member MapGenerator.depth] at which the room appears.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which the room appears. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    painted_cache: Rc<PaintedRoomCache>,
    /// The room's tiles that show the face of a wall, as the main thread saw them in the pictures.
    faces: Arc<Memo<BTreeSet<LayerTile>>>,
    base: Base<Resource>,
}

#[godot_api]
impl MapGenPrefab {
    /// Sets [member prefab_name].
    #[func]
    fn set_prefab_name(&mut self, prefab_name: GString) {
        let old = std::mem::replace(&mut self.prefab_name, prefab_name.clone());
        show_name(&mut self.base_mut(), &old, &prefab_name);
    }
}

impl Named for MapGenPrefab {
    fn given_name(&self) -> &GString {
        &self.prefab_name
    }
}

impl NamedEntry<MapGenPrefab> {
    pub(crate) fn is_painted(&self) -> bool {
        self.resource.bind().scene.is_some()
    }

    pub(crate) fn painted_room(
        &self,
        features: &FeatureList,
        revision: Revision,
    ) -> Result<Option<Rc<PaintedRoom>>> {
        let Some(scene) = self
            .resource
            .bind()
            .scene
            .clone()
            .filter(|scene| !is_built_in_3d(scene))
        else {
            return Ok(None);
        };
        let faces = self.resource.bind().faces.clone();
        let reader = RoomReader {
            prefab_name: &self.name,
            features,
            revision,
            scene_hash: key_of(&scene),
            known_faces: &faces,
        };
        let get_cache = || self.resource.bind().painted_cache.clone();
        PaintedRoomCache::read(get_cache, scene, &reader).map(Some)
    }

    /// Its scene, if that was built in GridMaps.
    pub(crate) fn built_scene(&self) -> Result<Option<(Gd<PackedScene>, BuiltScene)>> {
        let Some(scene) = self.resource.bind().scene.clone().filter(is_built_in_3d) else {
            return Ok(None);
        };
        let built =
            BuiltScene::read(&scene).map_err(|problem| Error::prefab(&self.name, problem))?;
        Ok(Some((scene, built)))
    }

    /// `recipe` has the spawn rules and the features, which decide about a painted room's markers.
    pub(crate) fn read(self, features: &FeatureList, recipe: &Recipe) -> Result<Prefab> {
        let painted = self.painted_room(features, Revision::NEWEST)?;
        let built = self.built_scene()?;
        let prefab = self.resource.bind();
        let read = PropertyReader::named("prefab", &self.name);
        let role = clean(&prefab.role);
        let mut markers = Vec::new();
        let mut direction = PrefabDirection::default();
        let mut cells = prefab.cells.to_string();
        if let Some((_, scene)) = &built {
            let room = scene
                .room(&mut Models::new(scene.cell_size, 0.0))
                .map_err(|problem| Error::prefab(&self.name, problem))?;
            markers = scene.markers_in(&room);
            cells = room.text;
        }
        if let Some(room) = &painted {
            cells.clone_from(&room.text);
            markers = room.markers_for(recipe, &self.name, &role)?;
            direction = room.direction.clone();
        }
        if prefab.entrance_in_side != 0 {
            direction.in_side = Some(read.side("entrance_in_side", prefab.entrance_in_side)?);
        }
        Ok(Prefab {
            name: self.name,
            role,
            cells,
            features: painted
                .as_ref()
                .map(|room| room.feature_cells())
                .unwrap_or_default(),
            markers,
            direction,
            placement: read.choice(
                "placement",
                prefab.placement,
                "PLACE_",
                Placement::FOR_PREFABS,
            )?,
            min_count: read.int("min_count", prefab.min_count)?,
            max_count: read.int("max_count", prefab.max_count)?,
            weight: read.ratio("weight", prefab.weight)?,
            allow_rotation: prefab.allow_rotation,
            // A GridMap cannot mirror its items.
            allow_mirror: prefab.allow_mirror && built.is_none(),
            min_depth: read.int("min_depth", prefab.min_depth)?,
            max_depth: read.int("max_depth", prefab.max_depth)?,
        })
    }
}
