//! Scatters props over the floor, for the tiler.
//!
//! Each cell may propose a prop, by a hash of its position. A prop that does not fit is dropped, and so is the
//! weaker of two that are too close. All of it is judged on the map as generated, so that digging never makes
//! something solid appear.

use std::collections::BTreeMap;

use super::{Brush, MapCells, Tile, TileGrid};
use crate::foundation::Ratio;
use crate::grid::{Cell, Rect};
use crate::map::CellState;
use crate::recipe::NO_FEATURE;

/// What a decor brush paints.
#[derive(Clone, Debug)]
pub enum Props {
    Tiles(Brush),
    /// Each has its tiles by their offsets, and has at least one.
    Patterns(Vec<Vec<(Cell, Tile)>>),
}

/// The cells that a tile's picture and collision cover, counted from its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub area: Rect,
    pub is_solid: bool,
}

#[derive(Clone, Debug)]
pub struct Decor {
    props: Props,
    density: Ratio,
    footprints: BTreeMap<Tile, Footprint>,
    /// Holds the footprint of every prop, and is solid if any is.
    largest: Footprint,
}

struct DecorProposal {
    anchor: Cell,
    /// The lower wins.
    rank: u32,
    choice: Choice,
    /// In the map's cells.
    footprint: Footprint,
}

enum Choice {
    Tile(Tile),
    Pattern(usize),
}

impl Footprint {
    /// A tile that keeps to its cell, and can be walked over.
    pub const FLAT: Self = Self {
        area: Rect {
            min: Cell::splat(0),
            end: Cell::splat(1),
        },
        is_solid: false,
    };

    fn union(self, other: Self) -> Self {
        Self {
            area: self.area.union(other.area),
            is_solid: self.is_solid || other.is_solid,
        }
    }

    fn moved(self, by: Cell) -> Self {
        Self {
            area: self.area.moved(by),
            ..self
        }
    }
}

impl Decor {
    /// `footprint_of` is asked about each tile, without its flips.
    pub fn new(props: Props, density: Ratio, footprint_of: impl Fn(Tile) -> Footprint) -> Self {
        let (parts, may_flip): (Vec<(Cell, Tile)>, bool) = match &props {
            Props::Tiles(brush) => {
                let may_flip = matches!(
                    brush,
                    Brush::Tiles {
                        random_flip: true,
                        ..
                    }
                );
                (
                    brush
                        .tiles()
                        .into_iter()
                        .map(|tile| (Cell::default(), tile))
                        .collect(),
                    may_flip,
                )
            }
            Props::Patterns(patterns) => (patterns.concat(), false),
        };
        let measure = |tile: Tile| {
            let own = footprint_of(tile.untransformed());
            // A flipped tile may reach as far on the other side.
            let Rect { min, end } = own.area;
            let reach = [-min.x, -min.y, end.x - 1, end.y - 1]
                .into_iter()
                .fold(0, i32::max);
            let is_flipped = may_flip || tile != tile.untransformed();
            Footprint {
                area: if is_flipped {
                    Footprint::FLAT.area.grown(reach)
                } else {
                    own.area
                },
                ..own
            }
        };
        let footprints: BTreeMap<Tile, Footprint> = parts
            .iter()
            .map(|&(_, tile)| (tile, measure(tile)))
            .collect();
        let all = parts
            .iter()
            .map(|(offset, tile)| footprints[tile].moved(*offset));
        Self {
            largest: all.fold(Footprint::FLAT, Footprint::union),
            props,
            density,
            footprints,
        }
    }

    /// How far an edit can be from a tile that it removes.
    pub(super) fn reach(&self) -> i32 {
        self.largest.area.width().max(self.largest.area.height()) - 1
    }

    pub(super) fn tile_at(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        cell: Cell,
    ) -> Option<Tile> {
        let offsets = if matches!(self.props, Props::Tiles(_)) {
            Footprint::FLAT
        } else {
            self.largest
        };
        offsets.area.cells().find_map(|offset| {
            let proposal = self.propose(cells, tile_grid, cell - offset)?;
            let tile = match (&proposal.choice, &self.props) {
                (&Choice::Pattern(index), Props::Patterns(patterns)) => {
                    patterns[index].iter().find(|part| part.0 == offset)?.1
                }
                (&Choice::Tile(tile), _) => tile,
                _ => return None,
            };
            let is_untouched = proposal
                .footprint
                .area
                .cells()
                .all(|cell| !cells.map.is_edited(cell));
            (is_untouched
                && fits(cells, proposal.footprint)
                && !self.is_crowded_out(cells, tile_grid, &proposal))
            .then_some(tile)
        })
    }

    fn propose(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        anchor: Cell,
    ) -> Option<DecorProposal> {
        let seed = cells.seed_at(anchor).numbered(2);
        let rank = seed.below(1_000_000);
        let is_drawn = |tiles: usize| i64::from(rank) * (tiles as i64) < self.density.millionths();
        if !is_drawn(1) {
            return None;
        }
        let (choice, footprint) = match &self.props {
            Props::Tiles(brush) => {
                let tile = brush.pick(seed.numbered(0), tile_grid, || 0);
                (
                    Choice::Tile(tile),
                    *self
                        .footprints
                        .get(&tile.untransformed())
                        .unwrap_or(&self.largest),
                )
            }
            Props::Patterns(patterns) => {
                // The density is a share of the floor, so a large pattern is drawn less often.
                let index = Some(seed.numbered(0).below(patterns.len() as u32) as usize)
                    .filter(|&i| is_drawn(patterns[i].len()))?;
                let parts = patterns[index]
                    .iter()
                    .map(|(offset, tile)| self.footprints[tile].moved(*offset));
                (Choice::Pattern(index), parts.reduce(Footprint::union)?)
            }
        };
        Some(DecorProposal {
            anchor,
            rank,
            choice,
            footprint: footprint.moved(anchor),
        })
    }

    /// Solid props keep a body's width apart, which makes the test of each one true whatever the others do.
    fn is_crowded_out(&self, cells: &MapCells, tile_grid: TileGrid, own: &DecorProposal) -> bool {
        let gap = |other: Footprint| {
            if own.footprint.is_solid && other.is_solid {
                cells.map.recipe().body_size
            } else {
                0
            }
        };
        let near = own.footprint.area.grown(gap(self.largest));
        let anchors = Rect {
            min: near.min - self.largest.area.end + Cell::splat(1),
            end: near.end - self.largest.area.min,
        };
        anchors
            .cells()
            .filter_map(|anchor| self.propose(cells, tile_grid, anchor))
            .any(|rival| {
                (rival.rank, rival.anchor) < (own.rank, own.anchor)
                    && rival
                        .footprint
                        .area
                        .intersects(own.footprint.area.grown(gap(rival.footprint)))
                    && fits(cells, rival.footprint)
            })
    }
}

fn fits(cells: &MapCells, Footprint { area, is_solid }: Footprint) -> bool {
    let map = cells.map;
    let body = cells.map.recipe().body_size;
    let is_passable = |cell| map.was_passable(cell);
    let is_bare = |cell| {
        map.generated_state(cell) == CellState::Floor && map.generated_feature(cell) == NO_FEATURE
    };
    // Another zone or chunk has props of its own, which this one cannot see.
    let around = area.grown(if is_solid { body } else { 0 });
    let is_at_home = || {
        map.bounds().encloses(around)
            && around
                .cells()
                .all(|cell| map.zone_at(cell) == map.zone_at(area.min))
    };
    let leaves_a_way = |body| map.lets_body_pass(area, body, is_passable);
    area.cells()
        .all(|cell| is_bare(cell) && !map.is_reserved_among(cell, CellState::Floor, is_passable))
        && !map.has_spawn_in(area, false)
        && is_at_home()
        && (!is_solid
            || !map.has_spawn_in(around, true)
                && leaves_a_way(1)
                && (body == 1 || leaves_a_way(body)))
}
