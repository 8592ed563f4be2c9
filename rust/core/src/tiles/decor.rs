//! Scatters props over the floor, for the tiler.
//!
//! Each cell may propose a prop, by a hash of its position. A prop that does not fit is dropped,
//! and so is the weaker of two that are too close. All of it is judged on the map as generated, so
//! that digging never makes something solid appear.

use std::collections::{BTreeMap, BTreeSet};

use super::{Brush, MapCells, Tile, TileGrid};
use crate::foundation::Ratio;
use crate::grid::{Cell, Rect, Side};
use crate::map::CellState;
use crate::recipe::NO_FEATURE;

/// What a decor brush paints.
#[derive(Clone, Debug)]
pub enum Props {
    Tiles(Brush),
    /// Each pattern is a list of one or more tiles, with their offsets.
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
    /// The room kinds whose rooms get no props.
    bare_kinds: BTreeSet<usize>,
}

struct DecorProposal {
    anchor: Cell,
    /// Of two props that are too close, the one with the lower rank stays.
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

    /// A footprint that holds this one however its tile is flipped.
    fn with_any_flip(self) -> Self {
        let Rect { min, end } = self.area;
        let reaches = [-min.x, -min.y, end.x - 1, end.y - 1];
        let reach = reaches.into_iter().fold(0, i32::max);
        Self {
            area: Self::FLAT.area.grown(reach),
            ..self
        }
    }

    fn moved(self, by: Cell) -> Self {
        Self {
            area: self.area.moved(by),
            ..self
        }
    }
}

impl Props {
    /// Every tile, with its offset from its prop's anchor.
    fn parts(&self) -> Vec<(Cell, Tile)> {
        match self {
            Self::Tiles(brush) => {
                let tiles = brush.tiles().into_iter();
                tiles.map(|tile| (Cell::default(), tile)).collect()
            }
            Self::Patterns(patterns) => patterns.concat(),
        }
    }

    fn flips_at_random(&self) -> bool {
        match self {
            Self::Tiles(Brush::Tiles { random_flip, .. }) => *random_flip,
            _ => false,
        }
    }
}

impl Decor {
    /// `footprint_of` is asked about each tile, without its flips.
    pub fn new(props: Props, density: Ratio, footprint_of: impl Fn(Tile) -> Footprint) -> Self {
        let parts = props.parts();
        let measure = |tile: Tile| {
            let footprint = footprint_of(tile.untransformed());
            let may_be_flipped = props.flips_at_random() || tile != tile.untransformed();
            if may_be_flipped {
                footprint.with_any_flip()
            } else {
                footprint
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
            bare_kinds: BTreeSet::new(),
        }
    }

    /// `kind` is an index into the recipe's room kinds.
    pub fn keep_out_of_kind(&mut self, kind: usize) {
        self.bare_kinds.insert(kind);
    }

    /// Every tile that it may paint, without its flips.
    pub fn tiles(&self) -> BTreeSet<Tile> {
        let tiles = self.footprints.keys();
        tiles.map(|tile| tile.untransformed()).collect()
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
        let (tile, footprint) = self.generated_at(cells, tile_grid, cell)?;
        let is_edited = footprint.cells().any(|cell| cells.map.is_edited(cell));
        (!is_edited).then_some(tile)
    }

    /// The cell's tile before any edit, and the cells that its whole prop covers.
    pub(super) fn generated_at(
        &self,
        cells: &MapCells,
        tile_grid: TileGrid,
        cell: Cell,
    ) -> Option<(Tile, Rect)> {
        // The cell may be any part of a pattern, so each possible anchor is tried.
        let offsets = match self.props {
            Props::Tiles(_) => Footprint::FLAT.area,
            Props::Patterns(_) => self.largest.area,
        };
        offsets.cells().find_map(|offset| {
            let proposal = self.propose(cells, tile_grid, cell - offset)?;
            let tile = self.part_at(&proposal.choice, offset)?;
            let is_placed = fits(cells, proposal.footprint)
                && !self.is_in_bare_room(cells, proposal.footprint.area)
                && !self.is_crowded_out(cells, tile_grid, &proposal);
            is_placed.then_some((tile, proposal.footprint.area))
        })
    }

    fn is_in_bare_room(&self, cells: &MapCells, area: Rect) -> bool {
        let mut kinds = area.cells().filter_map(|cell| cells.map.kind_at(cell));
        !self.bare_kinds.is_empty() && kinds.any(|kind| self.bare_kinds.contains(&kind))
    }

    /// The chosen prop's tile at this offset from its anchor.
    fn part_at(&self, choice: &Choice, offset: Cell) -> Option<Tile> {
        match *choice {
            Choice::Tile(tile) => Some(tile),
            Choice::Pattern(index) => {
                let Props::Patterns(patterns) = &self.props else {
                    return None;
                };
                let &(_, tile) = patterns[index]
                    .iter()
                    .find(|&&(place, _)| place == offset)?;
                Some(tile)
            }
        }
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
                let footprint = self.footprints.get(&tile.untransformed());
                (Choice::Tile(tile), *footprint.unwrap_or(&self.largest))
            }
            Props::Patterns(patterns) => {
                let index = seed.numbered(0).below(patterns.len() as u32) as usize;
                // The density is a share of the floor, so a large pattern is drawn less often.
                if !is_drawn(patterns[index].len()) {
                    return None;
                }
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

    /// Whether a prop of a lower rank fits, and is too close to this one.
    ///
    /// Solid props keep a body's width apart, so that each can be checked for blocking the way
    /// without regard to the others.
    fn is_crowded_out(&self, cells: &MapCells, tile_grid: TileGrid, own: &DecorProposal) -> bool {
        let gap_to = |other: Footprint| {
            if own.footprint.is_solid && other.is_solid {
                cells.map.recipe().body_size
            } else {
                0
            }
        };
        let near = own.footprint.area.grown(gap_to(self.largest));
        let anchors = Rect {
            min: near.min - self.largest.area.end + Cell::splat(1),
            end: near.end - self.largest.area.min,
        };
        let mut rivals = anchors
            .cells()
            .filter_map(|anchor| self.propose(cells, tile_grid, anchor));
        rivals.any(|rival| {
            if (rival.rank, rival.anchor) >= (own.rank, own.anchor) {
                return false;
            }
            let too_close = own.footprint.area.grown(gap_to(rival.footprint));
            rival.footprint.area.intersects(too_close) && fits(cells, rival.footprint)
        })
    }
}

/// Whether a prop could stand here if there were no other props.
fn fits(cells: &MapCells, Footprint { area, is_solid }: Footprint) -> bool {
    let map = cells.map;
    let body = map.recipe().body_size;
    let is_passable = |cell| map.was_passable(cell);
    let is_free_floor = |cell| {
        map.generated_state(cell) == CellState::Floor
            && map.generated_feature(cell) == NO_FEATURE
            && !map.is_reserved_among(cell, CellState::Floor, is_passable)
    };
    // In a side view decor stands on rock, and anything solid could be in a jump's way.
    let is_rock = |cell| !map.generated_state(cell).is_walled_in();
    if map.recipe().is_side_view() && (is_solid || !area.beside(Side::Down).cells().all(is_rock)) {
        return false;
    }
    if !area.cells().all(is_free_floor) || map.has_spawn_in(area, false) {
        return false;
    }

    // Another zone or chunk has props of its own, which this one cannot see.
    let around = area.grown(if is_solid { body } else { 0 });
    let is_in_own_zone = |cell| map.zone_at(cell) == map.zone_at(area.min);
    if !map.bounds().encloses(around) || !around.cells().all(is_in_own_zone) {
        return false;
    }
    if !is_solid {
        return true;
    }

    let leaves_a_way = |body| map.lets_body_pass(area, body, is_passable);
    !map.has_spawn_in(around, true) && leaves_a_way(1) && (body == 1 || leaves_a_way(body))
}
