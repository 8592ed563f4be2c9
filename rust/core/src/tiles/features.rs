//! The tiler's features: each on its own, with its shore beneath it, and beneath a bridge what that crosses.

use std::collections::BTreeMap;

use super::{Collision, DoorBrush, MapCells, Palette, Structure, Tile, TileGrid};
use crate::grid::{Cell, Side};
use crate::map::CellState;
use crate::recipe::{FeatureId, FeatureShape, NO_FEATURE, Recipe, feature_id};

/// How one feature is painted.
#[derive(Clone)]
pub struct FeatureBrush {
    /// A bridge that runs up and down is painted as an upright door is.
    pub brush: DoorBrush,
    pub layer: usize,
    /// A layer with no collision, for the cells beneath a bridge.
    pub bridged_layer: usize,
}

/// What a theme's example makes of a feature, in place of its brush.
#[derive(Clone)]
pub enum FeatureInExample {
    /// The layers that stand for those of the example.
    Shown {
        layers: BTreeMap<usize, usize>,
        bridged_layers: BTreeMap<usize, usize>,
    },
    /// The shore of one that is shown. That has the example's own edges.
    Hidden,
}

#[derive(Clone, Default)]
struct FeatureLook {
    brush: Option<FeatureBrush>,
    shore: FeatureId,
    bridge: FeatureId,
    is_bridge: bool,
    /// Whether its terrain goes on into walls, as a lake does. A patch ends before them.
    meets_walls: bool,
}

#[derive(Clone, Default)]
pub struct FeatureTiles {
    /// By id. The first stands for no feature.
    looks: Vec<FeatureLook>,
    bridge_width: i32,
}

impl FeatureTiles {
    /// `brushes` has one for each of the recipe's features.
    pub fn new(recipe: &Recipe, brushes: Vec<Option<FeatureBrush>>) -> Self {
        let all = &recipe.map_features;
        let id_of = |name: &str| feature_id(all, name).unwrap_or(NO_FEATURE);
        let looks = all.iter().zip(brushes).map(|(feature, brush)| FeatureLook {
            brush,
            shore: id_of(&feature.shore),
            bridge: id_of(&feature.bridge),
            is_bridge: all.iter().any(|other| other.bridge == feature.name),
            meets_walls: matches!(feature.shape, FeatureShape::Lake | FeatureShape::River)
                || all.iter().any(|other| other.shore == feature.name),
        });
        Self {
            looks: std::iter::once(FeatureLook::default())
                .chain(looks)
                .collect(),
            bridge_width: recipe.body_size,
        }
    }

    /// How far from a cell its tiles look.
    pub(super) fn reach(&self) -> i32 {
        if self.looks.iter().any(|look| look.is_bridge) {
            self.bridge_width + 1
        } else {
            1
        }
    }

    pub(super) fn tiles_at(
        &self,
        cells: &MapCells,
        palette: &Palette,
        tile_grid: TileGrid,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        let own = cells.feature(cell);
        // The door of a seal must not be covered.
        if own == NO_FEATURE || self.looks.is_empty() || cells.state(cell) == CellState::LockedDoor
        {
            return;
        }
        let mut paint = |id: FeatureId, is_bridged: bool, is_upright: bool| {
            let look = self.look(id);
            let is_alike = |other: Cell| {
                let top = cells.feature(other);
                let (beneath, _) = self.beneath(cells, other);
                [top, beneath, self.look(beneath).shore].contains(&id)
                    || look.meets_walls && !cells.state(other).is_tiled_as_floor()
            };
            let seed = cells.seed_at(cell).numbered(3);
            match (
                palette.features.get(&id),
                &palette.structure,
                cells.map.recipe().feature(id),
                &look.brush,
            ) {
                (
                    Some(FeatureInExample::Shown {
                        layers,
                        bridged_layers,
                    }),
                    Structure::Example(example, _),
                    Some(feature),
                    _,
                ) => {
                    let layers = if is_bridged { bridged_layers } else { layers };
                    let tiles = example.feature_tiles(
                        &feature.name,
                        cell + cells.origin,
                        cell.ring_mask(is_alike),
                        seed,
                    );
                    let lets_bodies_in = tiles
                        .iter()
                        .all(|&tile| example.own_collision(tile) != Collision::Whole);
                    tiles
                        .into_iter()
                        .for_each(|(layer, tile)| put(layers[&layer], tile));
                    if let Some(blocker) = &palette.blocker
                        && lets_bodies_in
                        && !feature.walkable
                        && !is_bridged
                    {
                        put(blocker.layer, blocker.tile);
                    }
                }
                (
                    None,
                    _,
                    _,
                    Some(FeatureBrush {
                        brush,
                        layer,
                        bridged_layer,
                    }),
                ) => {
                    let tile = brush.pick(seed, tile_grid, is_upright, || cell.ring_mask(is_alike));
                    put(if is_bridged { *bridged_layer } else { *layer }, tile);
                }
                _ => {}
            }
        };
        let (beneath, is_upright) = self.beneath(cells, cell);
        paint(self.look(beneath).shore, false, false);
        if beneath != own {
            paint(beneath, true, false);
        }
        paint(own, false, is_upright);
    }

    fn look(&self, id: FeatureId) -> &FeatureLook {
        &self.looks[usize::from(id)]
    }

    /// For a bridge, the feature beside it and whether the bridge runs up and down. Otherwise the cell's own.
    fn beneath(&self, cells: &MapCells, cell: Cell) -> (FeatureId, bool) {
        let own = cells.feature(cell);
        let crossed = |side: Side| {
            let mut beside =
                (1..=self.bridge_width).map(|steps| cells.feature(cell + side.step() * steps));
            let id = beside
                .find(|&id| id != own)
                .filter(|&id| self.look(id).bridge == own)?;
            Some((id, side.is_sideways()))
        };
        self.look(own)
            .is_bridge
            .then(|| Side::ALL.into_iter().find_map(crossed))
            .flatten()
            .unwrap_or((own, false))
    }
}
