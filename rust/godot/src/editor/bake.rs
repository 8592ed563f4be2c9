//! A map as ordinary nodes, outside the tree. The editor's scripts move them into the scene, with undo.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::tiles::Ground;

use crate::engine::{NodeRef, global_transform};
use crate::generator::MapGenerator;
use crate::scene::{Sheet, View};

/// The metadata of a baked generator. `editor/baker.gd` writes it.
pub(super) const BAKED: &str = "_map_generator_bake";

/// Returns a painted layer for each target layer, and adds the spawns to `spawns`.
///
/// A painted layer's children are its further layers and its painted rooms.
pub(super) fn bake(generator: &Gd<MapGenerator>, spawns: &Gd<Node>) -> Result<VarDictionary> {
    let recipe = generator.bind().recipe()?;
    let look = MapGenerator::look_to_paint(generator, &recipe)?;
    let map = mapgen_core::generate(&recipe, &mut ())?;

    let mut painted = VarDictionary::new();
    let mut stand_in = |sheet: &Sheet| {
        let target = sheet.host.get()?;
        if !painted.contains_key(&target) {
            let mut layer = TileMapLayer::new_alloc();
            layer.set_tile_set(&sheet.tile_set);
            layer.set_transform(global_transform(&target.clone().upcast()));
            // Further layers take these over.
            for property in ["collision_enabled", "navigation_enabled", "y_sort_enabled", "light_mask"] {
                layer.set(property, &target.get(property));
            }
            painted.set(&target, &layer);
        }
        Some(NodeRef::to(&painted.at(&target).to::<Gd<TileMapLayer>>()))
    };
    let sheets = look.art.sheets.iter();
    let sheets = sheets.map(|sheet| Sheet { host: stand_in(sheet).unwrap_or_default(), ..sheet.clone() });
    let sheets = sheets.collect();

    let view = View::new(&map, look.into(), sheets, NodeRef::to(spawns), Default::default());
    view.claim();
    view.paint_all(&Ground::of(&map));
    view.update();
    view.populate(None);
    Ok(painted)
}
