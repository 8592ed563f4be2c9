//! Makes a map into ordinary nodes outside the tree. `baker.gd` moves them into the scene, with
//! undo.

use godot::classes::{GridMap, TileMapLayer};
use godot::prelude::*;
use mapgen_core::{Error, Result};

use crate::engine::{NodeRef, global_transform, global_transform_3d, stored_properties};
use crate::nodes::generator::{MapGenerator, check_paintable_whole};
use crate::results::GeneratedMap;
use crate::view::{
    GridHost, Hosts, LayerLook, LayerSpec, Limit, MapView, SpawnSite, Subject, keep_map_for_good,
};

/// Returns a painted copy of each target layer or of the GridMap, and adds the spawns to `spawns`.
///
/// A painted layer's children are its further layers and its painted rooms.
pub(super) fn bake(generator: &Gd<MapGenerator>, spawns: &Gd<Node>) -> Result<VarDictionary> {
    let recipe = MapGenerator::recipe(generator)?;
    let assets = MapGenerator::checked_assets(generator, &recipe)?;
    check_paintable_whole(&recipe)?;
    let map = mapgen_core::generate(&recipe, &mut ())?;

    let mut painted = VarDictionary::new();
    let hosts = match assets.hosts() {
        Hosts::Layers(mut specs) => {
            for spec in &mut specs {
                spec.host = copy_of_host(spec, &mut painted).unwrap_or_default();
            }
            Hosts::Layers(specs)
        }
        Hosts::Grid(host) => Hosts::Grid(GridHost {
            node: copy_of_grid(host.node, &mut painted).unwrap_or_default(),
            ..host
        }),
    };

    let subject = Subject::Map(GeneratedMap::of(map));
    let site = SpawnSite::under(NodeRef::to(spawns));
    let view = MapView::new(subject, assets.into(), hosts, site, None);
    view.advance(Limit::None);
    let layers: Vec<Gd<TileMapLayer>> = painted
        .values_array()
        .iter_shared()
        .filter_map(|it| it.try_to().ok())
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

/// An empty GridMap to fill in place of this one, which is noted in `copies`.
fn copy_of_grid(grid: NodeRef<GridMap>, copies: &mut VarDictionary) -> Option<NodeRef<GridMap>> {
    let grid = grid.get()?;
    let mut copy = GridMap::new_alloc();
    for property in stored_properties("GridMap") {
        copy.set(&property, &grid.get(&property));
    }
    copy.set_transform(global_transform_3d(&grid.clone().upcast()));
    copies.set(&grid, &copy);
    Some(NodeRef::to(&copy))
}
