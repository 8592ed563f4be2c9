//! A prefab that was painted in a scene: as text for the recipe, and as tiles for the view.

mod cache;
mod cells;
mod contents;
mod feature_tiles;
mod markers;
mod reader;
mod stored_tiles;

use godot::builtin::math::ApproxEq;
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::grid::Cell;

use mapgen_core::recipe::{Marker, PrefabDirection};
use mapgen_core::tiles::TileGrid;
use mapgen_core::{Error, Recipe, Result};

use crate::engine::{instantiate, transform_within};

pub(super) use cache::PaintedRoomCache;
pub(crate) use cells::{PaintedCell, PaintedCells, RoomPart};
use markers::MarkerNode;
pub(super) use reader::RoomReader;

const MOST_CELLS_AT_ONCE: usize = 32 * 32;

/// A painted room as the text that the core works from, and the tiles behind each character.
#[derive(Clone)]
pub(crate) struct PaintedRoom {
    pub scene: Gd<PackedScene>,
    pub tile_grid: TileGrid,
    pub text: String,
    /// The width and height of the text.
    pub size: Cell,
    markers: Vec<MarkerNode>,
    pub direction: PrefabDirection,
    /// The scene's cell that the text begins at.
    pub corner: Cell,
    pub tile_sets: Vec<Gd<TileSet>>,
    pub cells: PaintedCells,
    /// How far each layer lies off the grid of the first layer, in that layer's pixels.
    offsets: Vec<Vector2>,
    /// For a large room, the scene without its tiles, which is much quicker to instantiate.
    blank_scene: Option<Gd<PackedScene>>,
}

impl PaintedRoom {
    /// Whether painting it would take more than a frame's budget.
    pub(crate) fn is_large(&self) -> bool {
        self.cells.count() > MOST_CELLS_AT_ONCE
    }

    /// The layers of the instance may be empty, so the caller has to paint them.
    pub(crate) fn instantiate(&self) -> Option<Gd<Node>> {
        let Some(blank) = &self.blank_scene else {
            return instantiate(&self.scene);
        };
        let mut root = instantiate(blank)?;
        // A scene that is built into another resource has no file of its own.
        let path = self.scene.get_path().to_string();
        let file = if path.contains("::") { "" } else { &path };
        root.set_scene_file_path(file);
        Some(root)
    }

    /// Each cell that has a feature, as a marker with the feature's name.
    pub(super) fn feature_cells(&self) -> Vec<Marker> {
        self.cells
            .iter()
            .filter(|(_, painted)| !painted.feature.is_empty())
            .map(|(cell, painted)| Marker {
                name: painted.feature.clone(),
                cell,
            })
            .collect()
    }

    /// Puts an instance's moved or mirrored layers on the grid of its first layer, since `cells`
    /// has all tiles on that grid. The children of the layers stay where they are.
    pub(crate) fn align_layers(&self, layers: &[Gd<TileMapLayer>]) {
        let in_room = |layer: &Gd<TileMapLayer>| transform_within(&layer.clone().upcast(), None);
        let tile_size_of = |layer: &Gd<TileMapLayer>| {
            let tile_set = layer.get_tile_set().unwrap_or_default();
            tile_set.get_tile_size().to_vector2()
        };
        for (layer, &offset) in layers.iter().zip(&self.offsets).skip(1) {
            let grid = in_room(&layers[0]).translated_local(offset);
            let wanted = grid.scaled_local(tile_size_of(&layers[0]) / tile_size_of(layer));
            let shift = in_room(layer).affine_inverse() * wanted;
            if shift.approx_eq(&Transform2D::IDENTITY) {
                continue;
            }
            layer.clone().set_transform(layer.get_transform() * shift);
            for child in layer.get_children().iter_shared() {
                if let Ok(mut child) = child.try_cast::<Node2D>() {
                    let own = child.get_transform();
                    child.set_transform(shift.affine_inverse() * own);
                }
            }
        }
    }

    /// The markers on floor that can be walked on. Any other is left out, or is an error if one of
    /// the recipe's rules asks for it.
    pub(super) fn markers_for(
        &self,
        recipe: &Recipe,
        prefab_name: &str,
        role: &str,
    ) -> Result<Vec<Marker>> {
        let is_unwalkable = |painted: &PaintedCell| {
            let mut features = recipe.map_features.iter();
            features.any(|feature| feature.name == painted.feature && !feature.walkable)
        };
        let mut markers = Vec::new();
        for MarkerNode { name, path, cell } in &self.markers {
            if self.has_floor(*cell) && !self.cells.get(*cell).is_some_and(is_unwalkable) {
                markers.push(Marker {
                    name: name.clone(),
                    cell: *cell,
                });
            } else if let Some(rule) = recipe.rule_for_marker(name, role) {
                let problem = format!(
                    "marker \"{path}\" is not on floor, and spawn rule \"{}\" asks for it. Move or \
                     rename it",
                    rule.name
                );
                return Err(Error::prefab(prefab_name, problem));
            }
        }
        Ok(markers)
    }

    fn has_floor(&self, cell: Cell) -> bool {
        let line = usize::try_from(cell.y)
            .ok()
            .and_then(|y| self.text.lines().nth(y));
        let symbol = line.and_then(|line| line.as_bytes().get(usize::try_from(cell.x).ok()?));
        symbol == Some(&b'.')
    }

    /// Whether a marker is off the floor here, though `other`, another reading of the same scene,
    /// has it on floor.
    fn buries_a_marker_of(&self, other: &Self) -> bool {
        let mut pairs = self.markers.iter().zip(&other.markers);
        pairs.any(|(own, same)| !self.has_floor(own.cell) && other.has_floor(same.cell))
    }
}
