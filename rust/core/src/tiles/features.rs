//! The tiles of features. A cell gets up to three: a shore, the feature that a bridge crosses, and
//! its own feature on top.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Collision, CornerRoad, DoorBrush, GroundTiles, MapCells, Palette, ScatterPatterns, Structure,
    Tile, TileGrid,
};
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
        /// The invisible tile that holds bodies on a platform, if the example's tiles do not.
        platform_blocker: Option<Tile>,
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
    is_road: bool,
    /// Whether its terrain goes on into walls, as a lake does. A patch ends before them.
    meets_walls: bool,
}

#[derive(Clone, Default)]
pub struct FeatureTiles {
    /// Indexed by feature id. The first stands for no feature.
    looks: Vec<FeatureLook>,
    bridge_width: i32,
    pub grounds: GroundTiles,
    pub corner_roads: Vec<CornerRoad>,
    pub patterns: Vec<ScatterPatterns>,
    /// Stops bodies at the seas, mountains and hedges whose tiles do not.
    pub blocker: Option<Tile>,
    /// The grounds whose own tiles stop bodies.
    pub colliding_grounds: BTreeSet<FeatureId>,
    /// The features that an example's walls stand for.
    pub as_walls: BTreeSet<FeatureId>,
    /// Whether the theme's floor is painted beneath every biome, which may be see-through.
    pub has_floor_beneath: bool,
}

impl FeatureTiles {
    /// `brushes` has one for each of the recipe's features.
    pub fn set_brushes(&mut self, recipe: &Recipe, brushes: Vec<Option<FeatureBrush>>) {
        let all = &recipe.map_features;
        let id_of = |name: &str| feature_id(all, name).unwrap_or(NO_FEATURE);
        let looks = all.iter().zip(brushes).map(|(feature, brush)| FeatureLook {
            brush,
            shore: if recipe.is_side_view() {
                NO_FEATURE
            } else {
                id_of(&feature.shore)
            },
            bridge: id_of(&feature.bridge),
            is_bridge: all.iter().any(|other| other.bridge == feature.name),
            is_road: feature.shape == FeatureShape::Road,
            meets_walls: matches!(feature.shape, FeatureShape::Lake | FeatureShape::River)
                || all.iter().any(|other| other.shore == feature.name),
        });
        self.looks = std::iter::once(FeatureLook::default())
            .chain(looks)
            .collect();
        self.bridge_width = recipe.body_size;
    }

    /// How far away a cell can be that decides a feature's tile.
    pub(super) fn reach(&self) -> i32 {
        let has_bridges = self.looks.iter().any(|look| look.is_bridge);
        let of_bridges = if has_bridges {
            self.bridge_width + 2
        } else {
            1
        };
        let of_patterns = self.patterns.iter().map(ScatterPatterns::reach);
        of_patterns.fold(of_bridges.max(self.grounds.reach()), i32::max)
    }

    /// The tiles of the outdoors that reach over several cells, and so may lie on any.
    pub(super) fn overhanging_tiles_at(
        &self,
        cells: &MapCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        self.grounds.corner_tiles_at(cells, cell, &mut put);
        for road in &self.corner_roads {
            road.tiles_at(cells, cell, &mut put);
        }
        for patterns in &self.patterns {
            patterns.tiles_at(cells, cell, &mut put);
        }
    }

    /// The blocker for a cell of the outdoors, if no tile of its own stops bodies. Deep in a sea or
    /// a mountain none is needed.
    pub(super) fn outdoor_blocker_at(&self, cells: &MapCells, cell: Cell) -> Option<Tile> {
        let top = cells.feature(cell);
        let is_ground = top == cells.ground(cell);
        let has_no_body = if is_ground {
            !self.colliding_grounds.contains(&top)
        } else {
            self.as_walls.contains(&top) || self.patterns.iter().any(|patterns| patterns.id == top)
        };
        let needs_one =
            (has_no_body && cells.map.recipe().blocks_walking(top)) || cells.map.is_hedge(cell);
        let is_wall = cells.map.state(cell) == CellState::Wall;
        self.blocker
            .filter(|_| needs_one && (is_wall || cells.is_within_reach(cell)))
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
        let is_shut = cells.state(cell) == CellState::LockedDoor;
        // Nor may a foothold give a secret door away.
        let is_hidden = cells.state(cell) == CellState::Wall && cells.map.recipe().is_side_view();
        if own == NO_FEATURE || self.looks.is_empty() || is_shut || is_hidden {
            return;
        }
        let ground = cells.ground(cell);
        let mut paint = |id: FeatureId, is_bridged: bool, is_upright: bool| {
            let alike = || self.neighbors_with(cells, cell, id);
            let seed = cells.seed_at(cell).numbered(3);
            if id == ground {
                return;
            }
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
                            && (ground == NO_FEATURE || cells.is_within_reach(cell))
                        {
                            put(palette.feature_blocker_layer, blocker);
                        }
                    }
                }
                Some(FeatureInExample::Hidden) => {}
                Some(FeatureInExample::Shown {
                    layers,
                    bridged_layers,
                    platform_blocker,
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
                    if let Some(blocker) = platform_blocker {
                        put(palette.feature_blocker_layer, *blocker);
                    }
                    if let Some(blocker) = &palette.blocker
                        && lets_bodies_in
                        && !cells.map.recipe().is_side_view()
                        && !feature.walkable
                        && !is_bridged
                    {
                        put(blocker.layer, blocker.tile);
                    }
                }
            }
        };
        let (beneath, is_upright) = self.beneath(cells, cell);

        if beneath != ground {
            paint(self.look(beneath).shore, false, false);
        }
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
        let look = self.look(id);

        cell.ring_mask(|other| {
            let top = cells.feature(other);

            let (beneath, _) = self.beneath(cells, other);
            [top, beneath, self.look(beneath).shore].contains(&id)
                || look.is_road && self.look(top).is_bridge
                || look.meets_walls && !cells.state(other).is_tiled_as_floor()
        })
    }

    /// Whether more can be walked above and below the cell than beside it.
    fn runs_up_and_down(&self, cells: &MapCells, cell: Cell) -> bool {
        let open_towards = |side: Side| {
            let line =
                (1..=self.bridge_width + 1).map(|steps| cells.feature(cell + side.step() * steps));
            line.take_while(|&id| !cells.map.recipe().blocks_walking(id))
                .count()
        };
        open_towards(Side::Up) + open_towards(Side::Down)
            > open_towards(Side::Left) + open_towards(Side::Right)
    }

    /// The feature that a bridge on this cell crosses, and whether the bridge runs up and down. Any
    /// other cell gives its own feature and `false`.
    fn beneath(&self, cells: &MapCells, cell: Cell) -> (FeatureId, bool) {
        let own = cells.feature(cell);
        if !self.look(own).is_bridge {
            return (own, false);
        }
        if cells.ground(cell) != NO_FEATURE && cells.is_bridge(cell) {
            return (cells.ground(cell), self.runs_up_and_down(cells, cell));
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
