//! The tiles of features. A cell gets up to three: a shore, the feature that a bridge crosses, and
//! its own feature on top.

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
    /// The invisible tile that stops bodies, if the brush's own tiles do not.
    pub blocker: Option<Tile>,
}

/// What a theme's example makes of a feature, in place of its brush.
#[derive(Clone)]
pub enum FeatureInExample {
    /// The example shows the feature. Both fields give the layer to paint on for each layer of the
    /// example: `bridged_layers` beneath a bridge, and `layers` elsewhere.
    Shown {
        layers: BTreeMap<usize, usize>,
        bridged_layers: BTreeMap<usize, usize>,
    },
    /// The feature is the shore of one that is shown. It is left out, since the example has edges
    /// of its own.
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
    /// Indexed by feature id. The first stands for no feature.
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

    /// How far away a cell can be that decides a feature's tile.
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
            let alike = || self.neighbors_with(cells, cell, id);
            let seed = cells.seed_at(cell).numbered(3);
            match palette.features.get(&id) {
                None => {
                    if let Some(brush) = &self.look(id).brush {
                        let layer = if is_bridged {
                            brush.bridged_layer
                        } else {
                            brush.layer
                        };
                        put(layer, brush.brush.pick(seed, tile_grid, is_upright, alike));
                        if let Some(blocker) = brush.blocker
                            && !is_bridged
                        {
                            put(palette.feature_blocker_layer, blocker);
                        }
                    }
                }
                Some(FeatureInExample::Hidden) => {}
                Some(FeatureInExample::Shown {
                    layers,
                    bridged_layers,
                }) => {
                    let Structure::Example(example, _) = &palette.structure else {
                        return;
                    };
                    let Some(feature) = cells.map.recipe().feature(id) else {
                        return;
                    };
                    let layers = if is_bridged { bridged_layers } else { layers };
                    let tiles =
                        example.feature_tiles(&feature.name, cell + cells.origin, alike(), seed);
                    let lets_bodies_in = tiles
                        .iter()
                        .all(|&tile| example.own_collision(tile) != Collision::Whole);
                    for (layer, tile) in tiles {
                        put(layers[&layer], tile);
                    }
                    if let Some(blocker) = &palette.blocker
                        && lets_bodies_in
                        && !feature.walkable
                        && !is_bridged
                    {
                        put(blocker.layer, blocker.tile);
                    }
                }
            }
        };
        let (beneath, is_upright) = self.beneath(cells, cell);
        paint(self.look(beneath).shore, false, false);
        if beneath != own {
            paint(beneath, true, false);
        }
        paint(own, false, is_upright);
    }

    /// The blocker of the cell's feature, for a cell whose tiles a painted room has.
    pub(super) fn blocker_at(&self, cells: &MapCells, cell: Cell) -> Option<Tile> {
        let look = self.looks.get(usize::from(cells.feature(cell)))?;
        look.brush.as_ref()?.blocker
    }

    fn look(&self, id: FeatureId) -> &FeatureLook {
        &self.looks[usize::from(id)]
    }

    /// The ring mask of the neighbours that feature `id` goes on into.
    fn neighbors_with(&self, cells: &MapCells, cell: Cell, id: FeatureId) -> u8 {
        let meets_walls = self.look(id).meets_walls;
        cell.ring_mask(|other| {
            let top = cells.feature(other);
            let (beneath, _) = self.beneath(cells, other);
            [top, beneath, self.look(beneath).shore].contains(&id)
                || meets_walls && !cells.state(other).is_tiled_as_floor()
        })
    }

    /// The feature that a bridge on this cell crosses, and whether the bridge runs up and down. Any
    /// other cell gives its own feature and `false`.
    fn beneath(&self, cells: &MapCells, cell: Cell) -> (FeatureId, bool) {
        let own = cells.feature(cell);
        if !self.look(own).is_bridge {
            return (own, false);
        }
        for side in Side::ALL {
            let mut beside =
                (1..=self.bridge_width).map(|steps| cells.feature(cell + side.step() * steps));
            if let Some(crossed) = beside.find(|&id| id != own)
                && self.look(crossed).bridge == own
            {
                return (crossed, side.is_sideways());
            }
        }
        (own, false)
    }
}
