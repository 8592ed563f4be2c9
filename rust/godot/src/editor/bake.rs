//! Makes a map into ordinary nodes outside the tree. `baker.gd` moves them into the scene, with undo.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::Result;

use crate::engine::{NodeRef, global_transform};
use crate::nodes::generator::{MapGenerator, check_paintable_whole};
use crate::results::GeneratedMap;
use crate::view::{LayerLook, LayerSpec, Limit, MapView, Subject};

/// The metadata of a baked generator. `editor/baker.gd` writes it.
pub(super) const BAKED: &str = "_map_generator_bake";

/// Returns a painted layer for each target layer, and adds the spawns to `spawns`.
///
/// A painted layer's children are its further layers and its painted rooms.
pub(super) fn bake(generator: &Gd<MapGenerator>, spawns: &Gd<Node>) -> Result<VarDictionary> {
    let recipe = MapGenerator::recipe(generator)?;
    let assets = MapGenerator::checked_assets(generator, &recipe)?;
    check_paintable_whole(&recipe)?;
    let map = mapgen_core::generate(&recipe, &mut ())?;

    let mut painted = VarDictionary::new();
    let mut copy_of = |spec: &LayerSpec| {
        let target = spec.host.get()?;
        if !painted.contains_key(&target) {
            // Further layers take over its look.
            let mut layer = LayerLook::of(&target).new_layer();
            layer.set_tile_set(&spec.tile_set);
            layer.set_transform(global_transform(&target.clone().upcast()));
            painted.set(&target, &layer);
        }
        Some(NodeRef::to(&painted.at(&target).to::<Gd<TileMapLayer>>()))
    };
    let specs = assets.themes.specs.iter();
    let specs = specs.map(|spec| LayerSpec {
        host: copy_of(spec).unwrap_or_default(),
        ..spec.clone()
    });
    let specs = specs.collect();

    MapView::new(
        Subject::Map(GeneratedMap::of(map)),
        assets.into(),
        specs,
        NodeRef::to(spawns),
        None,
    )
    .advance(Limit::None);
    Ok(painted)
}
