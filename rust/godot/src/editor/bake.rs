//! Makes a map into ordinary nodes outside the tree. `baker.gd` moves them into the scene, with
//! undo.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use mapgen_core::{Error, Result};

use crate::engine::{NodeRef, global_transform};
use crate::nodes::generator::{MapGenerator, check_paintable_whole};
use crate::results::GeneratedMap;
use crate::view::{LayerLook, LayerSpec, Limit, MapView, SpawnSite, Subject, keep_map_for_good};

/// Returns a painted layer for each target layer, and adds the spawns to `spawns`.
///
/// A painted layer's children are its further layers and its painted rooms.
pub(super) fn bake(generator: &Gd<MapGenerator>, spawns: &Gd<Node>) -> Result<VarDictionary> {
    let recipe = MapGenerator::recipe(generator)?;
    let assets = MapGenerator::checked_assets(generator, &recipe)?;
    check_paintable_whole(&recipe)?;
    let map = mapgen_core::generate(&recipe, &mut ())?;

    let mut painted = VarDictionary::new();
    let mut specs = assets.themes.specs.clone();
    for spec in &mut specs {
        spec.host = copy_of_host(spec, &mut painted).unwrap_or_default();
    }

    let subject = Subject::Map(GeneratedMap::of(map));
    let site = SpawnSite::under(NodeRef::to(spawns));
    let view = MapView::new(subject, assets.into(), specs, site, None);
    view.advance(Limit::None);
    let layers: Vec<Gd<TileMapLayer>> = painted
        .values_array()
        .iter_shared()
        .map(|it| it.to())
        .collect();
    // What makes up for the engine's limits needs a generator, which a baked map does without.
    if view.surface.is_past_limits() {
        for layer in layers {
            layer.free();
        }
        let demand = "Godot has no room for all of its collision shapes, occluders or scenes. Make \
                      it smaller, or generate it in the game";
        return Err(Error::setting("The map", "too large to bake", demand));
    }
    for mut layer in layers {
        keep_map_for_good(&mut layer);
    }
    Ok(painted)
}

/// The layer to paint in place of the spec's host. `copies` holds those made so far, by host.
/// `None` if the host was freed.
fn copy_of_host(spec: &LayerSpec, copies: &mut VarDictionary) -> Option<NodeRef<TileMapLayer>> {
    let host = spec.host.get()?;
    if !copies.contains_key(&host) {
        // The copy needs the host's look, because the further layers take theirs from it.
        let mut copy = LayerLook::of(&host).new_layer();
        copy.set_tile_set(&spec.tile_set);
        copy.set_transform(global_transform(&host.clone().upcast()));
        copies.set(&host, &copy);
    }
    Some(NodeRef::to(&copies.at(&host).to::<Gd<TileMapLayer>>()))
}
