//! Turns the brushes of the biomes into *looks*: who lies over whom, and who draws the edge where two
//! meet.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::chain::chains;
use crate::recipe::{FeatureId, Recipe};
use crate::tiles::{Brush, LayerTile, Terrain, TerrainSet, Tile};

/// What a biome or a river is painted with.
#[derive(Clone)]
pub enum GroundBrush {
    Plain(Brush),
    /// Brushes of one terrain set must share the `set`.
    Terrain {
        set: Rc<TerrainSet>,
        terrain: i32,
        is_dual: bool,
    },
}

#[derive(Clone)]
pub struct ExampleStacks {
    pub stacks: Rc<Vec<Vec<LayerTile>>>,
    /// The layer to paint on, for each layer of the example.
    pub layers: BTreeMap<usize, usize>,
}

#[derive(Clone)]
pub struct GroundLook {
    /// The feature whose TileSet it picks from. If the look only stands between two others in a
    /// chain, it is not that feature's own.
    pub feature: FeatureId,
    /// Whether its tiles lie on the corners between cells.
    pub is_dual: bool,
    /// If its tiles stand for the stacks of an example.
    pub example: Option<ExampleStacks>,
    /// For its own cells.
    pub layer: usize,
    /// With no collision, for the cells where it lies beneath something else.
    pub layer_beneath: usize,
    /// With its edges against whatever lies beneath.
    pub(super) brush: Brush,
    pub(super) has_edges: bool,
    pub(super) can_lie_on_any: bool,
    /// Its tiles for the edges that show another look, by that look's index.
    pub(super) against: BTreeMap<usize, Terrain>,
    /// The looks of its chain, which ends with itself. Empty if it is in none.
    pub(super) chain: Vec<usize>,
}

impl GroundLook {
    pub(super) fn put(&self, layer: usize, tile: Tile, put: &mut impl FnMut(usize, Tile)) {
        let Some(ExampleStacks { stacks, layers }) = &self.example else {
            return put(layer, tile);
        };
        for (layer, tile) in &stacks[usize::from(tile.atlas[0])] {
            put(layers[layer], *tile);
        }
    }
}

/// One look, before the looks know of each other.
struct Candidate {
    feature: FeatureId,
    brush: GroundBrush,
    chain: Vec<i32>,
}

impl Candidate {
    fn terrain_in(&self, wanted: &Rc<TerrainSet>) -> Option<i32> {
        match &self.brush {
            GroundBrush::Terrain { set, terrain, .. } if Rc::ptr_eq(set, wanted) => Some(*terrain),
            _ => None,
        }
    }

    fn has_edges(&self) -> bool {
        match &self.brush {
            GroundBrush::Terrain { set, terrain, .. } => set.has_edges(*terrain),
            _ => false,
        }
    }
}

/// The looks from the bottom up, and the index of each feature's. `brushes` go by feature id.
pub(super) fn looks_of(
    recipe: &Recipe,
    brushes: &BTreeMap<FeatureId, GroundBrush>,
) -> (Vec<GroundLook>, BTreeMap<FeatureId, usize>) {
    let mut candidates = candidates_of(recipe, brushes);
    // Plain tiles cannot lie over others. Water and rock lie on top, so that what looks solid is.
    // The first biome that fits wins, so the later ones are the wider.
    candidates.sort_by_key(|it| {
        (
            it.has_edges(),
            recipe.blocks_walking(it.feature),
            std::cmp::Reverse(it.feature),
        )
    });

    let index_of = |id: FeatureId| match brushes.get(&id)? {
        GroundBrush::Terrain { set, terrain, .. } => candidates
            .iter()
            .position(|it| it.terrain_in(set) == Some(*terrain)),
        _ => candidates.iter().position(|it| it.feature == id),
    };
    let mut indices = BTreeMap::new();
    for &id in brushes.keys() {
        indices.extend(index_of(id).map(|index| (id, index)));
    }
    let looks = candidates.iter().filter_map(|it| look_of(it, &candidates));
    (looks.collect(), indices)
}

fn candidates_of(recipe: &Recipe, brushes: &BTreeMap<FeatureId, GroundBrush>) -> Vec<Candidate> {
    // A chain begins at the water, which never gives way.
    let mut lowest_first = Vec::from_iter(brushes);
    lowest_first.sort_by_key(|&(&id, _)| {
        (
            !recipe.feature(id).is_some_and(|it| it.is_water()),
            !recipe.blocks_walking(id),
            id,
        )
    });

    let mut candidates: Vec<Candidate> = Vec::new();
    for &(&feature, brush) in &lowest_first {
        let (set, is_dual) = match brush {
            GroundBrush::Plain(_) => {
                candidates.push(Candidate {
                    feature,
                    brush: brush.clone(),
                    chain: Vec::new(),
                });
                continue;
            }
            GroundBrush::Terrain { set, is_dual, .. } => (set, *is_dual),
        };
        if candidates
            .iter()
            .any(|known| known.terrain_in(set).is_some())
        {
            continue;
        }
        let mut owners = Vec::new();
        for &(&id, other) in &lowest_first {
            if let GroundBrush::Terrain {
                set: other_set,
                terrain,
                is_dual,
            } = other
                && Rc::ptr_eq(set, other_set)
            {
                owners.push((*terrain, id, *is_dual));
            }
        }
        let terrains: Vec<i32> = owners.iter().map(|owner| owner.0).collect();
        for (terrain, chain) in chains(set, &terrains) {
            let owner = owners.iter().find(|owner| owner.0 == terrain);
            let (_, feature, is_dual) = owner.copied().unwrap_or((terrain, feature, is_dual));
            if set.has(terrain) {
                let brush = GroundBrush::Terrain {
                    set: set.clone(),
                    terrain,
                    is_dual,
                };
                candidates.push(Candidate {
                    feature,
                    brush,
                    chain,
                });
            }
        }
    }
    candidates
}

fn look_of(own: &Candidate, all: &[Candidate]) -> Option<GroundLook> {
    let look = |brush: Brush| GroundLook {
        feature: own.feature,
        is_dual: false,
        example: None,
        layer: 0,
        layer_beneath: 0,
        brush,
        has_edges: own.has_edges(),
        can_lie_on_any: false,
        against: BTreeMap::new(),
        chain: Vec::new(),
    };
    let (set, terrain, is_dual) = match &own.brush {
        GroundBrush::Plain(brush) => return Some(look(brush.clone())),
        GroundBrush::Terrain {
            set,
            terrain,
            is_dual,
        } => (set, *terrain, *is_dual),
    };
    let mut against = BTreeMap::new();
    for (index, other) in all.iter().enumerate() {
        let Some(backdrop) = other.terrain_in(set) else {
            continue;
        };
        // If both have tiles for the edge, only one may draw it.
        let is_further = (own.chain.len(), terrain) > (other.chain.len(), backdrop);
        if is_further || !set.leads_into(backdrop, terrain) {
            against.extend(
                set.against(terrain, backdrop, is_dual)
                    .map(|tiles| (index, tiles)),
            );
        }
    }
    let alone = if is_dual {
        set.dual_grid(terrain, None, false)
    } else {
        set.alone(terrain)
    };
    let index_of = |&link: &i32| all.iter().position(|it| it.terrain_in(set) == Some(link));
    Some(GroundLook {
        is_dual,
        can_lie_on_any: set.can_lie_on_any(terrain),
        against,
        chain: own.chain.iter().filter_map(index_of).collect(),
        ..look(Brush::Terrain(alone?))
    })
}
