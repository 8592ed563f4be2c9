//! The tiles of biomes and rivers. Each has a layer of its own, and where its edge is see-through,
//! the neighbour is painted beneath it.

mod chain;
mod looks;

use std::collections::BTreeMap;

use super::terrain::{cells_at_corner, corner_mask};
use super::{Brush, MapCells, Tile, TileGrid};
use crate::grid::{Cell, Rect};
use crate::recipe::{FeatureId, Recipe};
pub use looks::{ExampleStacks, GroundBrush, GroundLook};

/// An index into the looks. `None` is the theme's floor, which lies beneath them all.
type Shown = Option<usize>;

#[derive(Clone, Default)]
pub struct GroundTiles {
    /// From the bottom up. The binding gives each its layers.
    pub looks: Vec<GroundLook>,
    /// By feature id.
    look_of: Vec<Shown>,
    /// How far away a cell can make another give way.
    chain_reach: i32,
}

impl GroundTiles {
    pub fn new(recipe: &Recipe, brushes: &BTreeMap<FeatureId, GroundBrush>) -> Self {
        let (looks, indices) = looks::looks_of(recipe, brushes);
        let ids = 0..=recipe.map_features.len() as FeatureId;
        let mut tiles = Self {
            look_of: ids.map(|id| indices.get(&id).copied()).collect(),
            looks,
            chain_reach: 0,
        };
        let all = 0..tiles.looks.len();
        for own in all
            .clone()
            .filter(|&own| all.clone().any(|other| tiles.clash(own, other)))
            .collect::<Vec<_>>()
        {
            tiles.chain_reach = tiles
                .chain_reach
                .max(tiles.looks[own].chain.len() as i32 - 1);
        }
        tiles
    }

    /// How far away a cell can be that decides a tile.
    pub(super) fn reach(&self) -> i32 {
        1 + self.chain_reach
    }

    /// Paints the ground of a cell. Returns whether the theme's floor shows through it.
    pub(super) fn tiles_at(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) -> bool {
        let Some(own) = self.shown_at(cells, cell) else {
            return true;
        };
        // The ground runs up to a wall.
        let shown_or_own = |other: Cell| match self.shown_at(cells, other) {
            None if !cells.state(other).is_tiled_as_floor() => Some(own),
            shown => shown,
        };
        let ring = cell.ring().map(shown_or_own);
        let mut beneath = Vec::new();
        if self.looks[own].has_edges
            && (self.looks[own].is_dual || self.partner_of(own, &ring).is_none())
        {
            let seen = (0..8).filter(|&way| self.reaches_cell(&ring, way));
            beneath.extend(
                seen.map(|way| ring[way])
                    .filter(|&other| self.lies_over(own, other)),
            );
            beneath.sort_unstable();
            beneath.dedup();
            let all = beneath.clone();
            beneath.retain(|&look| !all.iter().any(|&other| self.draws_in(other, look, &ring)));
        }

        let is_bare =
            self.look_of[usize::from(cells.ground(cell))] == Some(own) && !cells.is_bridge(cell);
        for index in beneath.iter().flatten().copied().chain([own]) {
            let look = &self.looks[index];
            if look.is_dual {
                continue;
            }
            let seed = cells.seed_at(cell).numbered(4 + index as i64);
            let tile = match self.partner_of(index, &ring) {
                Some(partner) => look.against[&partner]
                    .variants(mask(&ring, |it| it != Some(partner)))
                    .pick(seed),
                None => look.brush.pick(seed, tile_grid, || {
                    mask(&ring, |it| !self.lies_over(index, it))
                }),
            };
            let layer = if index == own && is_bare {
                look.layer
            } else {
                look.layer_beneath
            };
            look.put(layer, tile, &mut put);
        }
        beneath.first() == Some(&None)
    }

    /// The tiles of dual grids, which lie on the cell's top left corner. They never collide.
    pub(super) fn corner_tiles_at(
        &self,
        cells: &MapCells,
        cell: Cell,
        mut put: impl FnMut(usize, Tile),
    ) {
        if !self.looks.iter().any(|look| look.is_dual) {
            return;
        }
        let around = cells_at_corner(cell).map(|other| self.shown_at(cells, other));
        for (index, look) in self.looks.iter().enumerate() {
            let is_drawn_by = |other: &usize| {
                self.looks[*other].is_dual && self.partner_of(*other, &around) == Some(index)
            };
            let Brush::Terrain(alone) = &look.brush else {
                continue;
            };
            if !look.is_dual
                || !around.contains(&Some(index))
                || around.iter().flatten().any(is_drawn_by)
            {
                continue;
            }
            let partner = self.partner_of(index, &around);
            let is_own = |other: Shown| match partner {
                Some(_) => other != partner,
                None => !self.lies_over(index, other),
            };
            let corners = corner_mask(around.map(is_own));
            let terrain = partner.map_or(alone, |partner| &look.against[&partner]);
            put(
                look.layer_beneath,
                terrain.variants(corners).pick(cells.seed_at(cell)),
            );
        }
    }

    /// The look among `others` that this one has edge tiles for, if there is one.
    fn partner_of(&self, own: usize, others: &[Shown]) -> Option<usize> {
        let partners = self.looks[own].against.keys();
        partners
            .copied()
            .find(|&partner| others.contains(&Some(partner)))
    }

    /// False for a diagonal neighbour whose edge tile has left that corner to its partner.
    fn reaches_cell(&self, ring: &[Shown; 8], way: usize) -> bool {
        let Some(look) = ring[way].filter(|_| way % 2 == 1) else {
            return true;
        };
        let beside = [ring[way - 1], ring[(way + 1) % 8]];
        self.partner_of(look, &beside).is_none()
    }

    /// Whether the edge tile of `own` here already shows `other`, which would only cover it.
    fn draws_in(&self, own: Shown, other: Shown, ring: &[Shown]) -> bool {
        let Some((own, other)) = own.zip(other) else {
            return false;
        };
        own < other && !self.looks[own].is_dual && self.partner_of(own, ring) == Some(other)
    }

    /// Whether `own` ends against `other` with a see-through edge.
    fn lies_over(&self, own: usize, other: Shown) -> bool {
        other.is_none_or(|other| other < own && !self.are_partners(own, other))
    }

    fn are_partners(&self, a: usize, b: usize) -> bool {
        self.looks[a].against.contains_key(&b) || self.looks[b].against.contains_key(&a)
    }

    /// Whether the two are in one chain, and have no tiles for an edge between them.
    fn clash(&self, a: usize, b: usize) -> bool {
        let root_of = |look: usize| self.looks[look].chain.first();
        a != b
            && root_of(a).is_some()
            && root_of(a) == root_of(b)
            && !self.are_partners(a, b)
            && !self.looks[a.max(b)].can_lie_on_any
    }

    /// The look of the cell's ground, or an earlier one of its chain if it must give way.
    fn shown_at(&self, cells: &MapCells, cell: Cell) -> Shown {
        let look_at = |cell: Cell| {
            self.look_of
                .get(usize::from(cells.ground(cell)))
                .copied()
                .flatten()
        };
        let own = look_at(cell)?;
        let chain = &self.looks[own].chain;
        if self.chain_reach == 0 || chain.len() < 2 {
            return Some(own);
        }
        let mut link = chain.len() - 1;
        for near in Rect::of_cell(cell).grown(chain.len() as i32 - 1).cells() {
            if let Some(other) = look_at(near).filter(|&other| self.clash(own, other)) {
                let distance = (near.x - cell.x).abs().max((near.y - cell.y).abs());
                link = link.min(chain::furthest_link(
                    chain,
                    &self.looks[other].chain,
                    distance as usize,
                ));
            }
        }
        Some(chain[link])
    }
}

/// The ring mask of the neighbours that pass the test.
fn mask(ring: &[Shown; 8], test: impl Fn(Shown) -> bool) -> u8 {
    (0..8).fold(0, |bits, index| bits | u8::from(test(ring[index])) << index)
}
