//! Reads a theme's example scene, has the core learn a look from it, and keeps both until something
//! changes.

mod furniture;
mod marks;
mod nodes;
mod scene;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::TileSet;
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::{Example, Label, LayerTile, Reading};

use super::{MapGenTheme, PropertyReader, TileSetReader};
use crate::engine::Memo;

pub(crate) use furniture::{ExampleFurniture, FurniturePlan, PieceFit, PieceScene};
pub(crate) use marks::MarkDictionary;
pub(crate) use scene::{ExampleLayer, ExampleScene};

static LOOKS_LEARNED: AtomicU64 = AtomicU64::new(0);

/// An example as it was read with a theme's marks.
pub(crate) struct ExampleLook {
    /// Tells this look from every other that was learned.
    pub number: u64,
    pub scene: Rc<ExampleScene>,
    pub reading: Reading,
    hints: Hints,
    /// Read when a room kind first asks for it.
    furniture: OnceCell<Rc<ExampleFurniture>>,
    /// `None` if no floor was found.
    example: Option<Rc<Example>>,
    /// The scene tiles of the example's door, once the view has made them.
    pub door_scenes: OnceCell<Gd<TileSet>>,
}

/// Keeps what was read of an example, since reading takes longer than painting a small map.
#[derive(Default)]
pub(super) struct ExampleCache {
    /// Only the main thread uses it.
    scene: RefCell<Option<Rc<ExampleScene>>>,
    /// The look, with a hash of the hints that it was learned with. Only the main thread uses it.
    look: RefCell<Option<(u64, Rc<ExampleLook>)>>,
    /// What the main thread found, for the other threads.
    wall_thickness: Memo<i32>,
    furniture: Memo<Option<FurniturePlan>>,
}

/// What a theme says about its example.
struct Hints {
    marks: BTreeMap<Cell, Label>,
    floor_tiles: BTreeSet<LayerTile>,
}

impl ExampleLook {
    pub(crate) fn example(&self, read: &PropertyReader) -> Result<Rc<Example>> {
        let demand = "nothing shows which cells are floor and which are walls. Open the theme in \
                      the inspector, and mark one cell of the example as floor and one as wall";
        self.example
            .clone()
            .ok_or_else(|| read.error("example", "not understood", demand))
    }
}

impl MapGenTheme {
    /// `None` if the theme has no example.
    pub(crate) fn example_scene(&self, read: &PropertyReader) -> Result<Option<Rc<ExampleScene>>> {
        let Some(packed) = &self.example else {
            return Ok(None);
        };
        let key = key_of(packed);
        if !is_main_thread() {
            return Ok(Some(ExampleScene::read(packed, key, read)?.into()));
        }
        let cached = self
            .cache
            .scene
            .take()
            .filter(|scene| scene.key == key && !scene.has_edited_tile_sets());
        let scene = match cached {
            Some(scene) => scene,
            None => ExampleScene::read(packed, key, read)?.into(),
        };
        self.cache.scene.replace(Some(scene.clone()));
        Ok(Some(scene))
    }

    /// `None` if the theme has no example.
    pub(crate) fn example_look(&self, read: &PropertyReader) -> Result<Option<Rc<ExampleLook>>> {
        let Some(scene) = self.example_scene(read)? else {
            return Ok(None);
        };
        let hints = Hints {
            marks: self.example_marks.read(scene.tile_grid, read)?,
            floor_tiles: self.floor_tiles(&scene, read)?,
        };
        if !is_main_thread() {
            return learn(scene, hints, read).map(Some);
        }
        let mut hasher = DefaultHasher::new();
        (&hints.marks, &hints.floor_tiles).hash(&mut hasher);
        let key = hasher.finish();
        let cached = self
            .cache
            .look
            .take()
            .filter(|(known, look)| *known == key && Rc::ptr_eq(&look.scene, &scene));
        let look = match cached {
            Some((_, look)) => look,
            None => learn(scene, hints, read)?,
        };
        self.cache.look.replace(Some((key, look.clone())));
        self.cache
            .wall_thickness
            .set(self.thickness_key(look.scene.key), thickness_of(&look));
        Ok(Some(look))
    }

    /// `None` if the theme has no example.
    pub(crate) fn furniture_plan(&self, read: &PropertyReader) -> Result<Option<FurniturePlan>> {
        if let Some(packed) = &self.example
            && !is_main_thread()
            && let Some(known) = self.cache.furniture.get(self.thickness_key(key_of(packed)))
        {
            return Ok(known);
        }
        let furniture = self.example_furniture(read)?;
        Ok(furniture.map(|furniture| furniture.plan.clone()))
    }

    /// `None` if the theme has no example.
    pub(crate) fn example_furniture(
        &self,
        read: &PropertyReader,
    ) -> Result<Option<Rc<ExampleFurniture>>> {
        let Some(look) = self.example_look(read)? else {
            return Ok(None);
        };
        if look.furniture.get().is_none() {
            let tiles = look.scene.tiles();
            let mut level = look.scene.level(&tiles, read)?;
            level.marks.clone_from(&look.hints.marks);
            let furniture = ExampleFurniture::read(look.scene.clone(), &level, &look.reading);
            if is_main_thread() {
                let key = self.thickness_key(look.scene.key);
                self.cache.furniture.set(key, Some(furniture.plan.clone()));
            }
            look.furniture.get_or_init(|| furniture.into());
        }
        Ok(look.furniture.get().cloned())
    }

    /// Whether it says more of its example than the scene itself does.
    pub(super) fn has_hints(&self) -> bool {
        !self.example_marks.0.is_empty() || self.floor.is_some()
    }

    /// The least `wall_thickness` that the theme's walls need. An example that cannot be used needs
    /// none, and is refused when a map is to be painted with it.
    pub(crate) fn wall_thickness(&self) -> i32 {
        let Some(packed) = &self.example else {
            return 1;
        };
        if !is_main_thread() {
            let key = self.thickness_key(key_of(packed));
            if let Some(known) = self.cache.wall_thickness.get(key) {
                return known;
            }
        }
        match self.example_look(&PropertyReader::default()) {
            Ok(Some(look)) => thickness_of(&look),
            Ok(None) | Err(_) => 1,
        }
    }

    /// The TileSet that the brushes pick from.
    pub(crate) fn brush_tile_set(&self, scene: &ExampleScene) -> Gd<TileSet> {
        self.tile_set
            .clone()
            .unwrap_or_else(|| scene.layers[0].tiles.tile_set.clone())
    }

    fn thickness_key(&self, scene_key: u64) -> u64 {
        scene_key ^ u64::from(self.example_marks.0.to_variant().hash_u32())
    }

    /// The tiles of the floor brush, on each layer that could have them.
    fn floor_tiles(
        &self,
        scene: &ExampleScene,
        read: &PropertyReader,
    ) -> Result<BTreeSet<LayerTile>> {
        let Some(brush) = self.floor.as_ref().filter(|brush| !brush.bind().is_empty()) else {
            return Ok(BTreeSet::new());
        };
        let tile_set = TileSetReader(self.brush_tile_set(scene));
        let spec = brush.bind().read(&tile_set, read, "floor")?;
        let tiles = spec.tiles(&tile_set);
        let mut floor_tiles = BTreeSet::new();
        for (index, layer) in scene.layers.iter().enumerate() {
            if layer.tiles.tile_set == tile_set.0 {
                floor_tiles.extend(tiles.iter().map(|&tile| (index, tile)));
            }
        }
        Ok(floor_tiles)
    }
}

fn learn(scene: Rc<ExampleScene>, hints: Hints, read: &PropertyReader) -> Result<Rc<ExampleLook>> {
    let tiles = scene.tiles();
    let mut level = scene.level(&tiles, read)?;
    level.marks.clone_from(&hints.marks);
    level.floor_tiles.clone_from(&hints.floor_tiles);
    let reading = Reading::of(&level);
    let example = Example::learn(&level, &reading).map(Rc::new);
    Ok(Rc::new(ExampleLook {
        number: LOOKS_LEARNED.fetch_add(1, Relaxed) + 1,
        hints,
        furniture: OnceCell::new(),
        scene,
        reading,
        example,
        door_scenes: OnceCell::new(),
    }))
}

fn thickness_of(look: &ExampleLook) -> i32 {
    look.example
        .as_ref()
        .map_or(1, |example| example.wall_thickness)
}

/// A hash of all that is in the scene.
pub(super) fn key_of(scene: &Gd<PackedScene>) -> u64 {
    let mut hasher = DefaultHasher::new();
    scene::hash_contents(scene, &mut hasher);
    hasher.finish()
}
