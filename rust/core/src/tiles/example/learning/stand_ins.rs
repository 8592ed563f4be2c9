//! Finds a piece that the example lacks, among its other pieces, their mirror images and the rest
//! of the atlas. The one that comes nearest to the mitre is taken.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::mitre::mitre;
use super::pieces::PieceChooser;
use super::straights::flipped;
use crate::grid::Side;
use crate::tiles::example::TilePicture;
use crate::tiles::example::autotile;
use crate::tiles::example::level::{Purpose, Stack, top_of};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::{LayerTile, Tile};

/// This many tiles are tried, of those that lie nearest to the straight pieces in their atlas.
const MOST_FROM_ATLAS: usize = 160;
/// What a mismatch is multiplied by, in percent. A tile that the owner never used must fit clearly
/// better.
const OWN_PIECE: u64 = 100;
const MIRRORED: u64 = 115;
const FROM_ATLAS: u64 = 125;
/// Added to each mismatch, so that the handicaps above decide between tiles that all fit.
const LEAST_MISMATCH: u64 = 20;
/// A mismatch in shape is divided by this.
const SHAPE_TOLERANCE: u32 = 8;
/// An unused tile with a colour this far from all of the wall's is a door frame or the like.
const FOREIGN_COLOR: u32 = 40;
/// A piece that hides less of its cell than this percentage is a line, and two lines can share a
/// cell.
const THIN_LINE: u32 = 40;

struct Candidate {
    stack: Stack,
    picture: Rc<TilePicture>,
    /// The picture of its top tile.
    top: Rc<TilePicture>,
    /// What its mismatch is multiplied by, in percent.
    handicap: u64,
}

impl Candidate {
    fn new(pieces: &PieceChooser, stack: Stack, handicap: u64) -> Self {
        let art = &pieces.level.art;
        Self {
            picture: art.picture(&stack),
            top: art.picture(top_of(&stack)),
            stack,
            handicap,
        }
    }
}

pub(super) struct StandIns(Vec<Candidate>);

impl StandIns {
    pub(super) fn new(pieces: &PieceChooser, band: Band) -> Self {
        let stacks = unflipped_stacks(pieces, band);
        // The three transform bits begin at `FLIP_H`, so its multiples are all their combinations.
        let most_flips = if pieces.is_lit_evenly() { 7 } else { 1 };
        let mut handicaps = BTreeMap::<Stack, u64>::new();
        let mut offer = |stack: Stack, handicap: u64| {
            let lowest = handicaps.entry(stack).or_insert(handicap);
            *lowest = handicap.min(*lowest);
        };
        for (stack, handicap) in stacks {
            for flips in 1..=most_flips {
                offer(
                    flipped(&stack, flips * Tile::FLIP_H),
                    handicap * MIRRORED / 100,
                );
            }
            offer(stack, handicap);
        }
        handicaps.retain(|stack, _| pieces.keeps_the_terrain(stack, band));
        let candidates = handicaps
            .into_iter()
            .map(|(stack, handicap)| Candidate::new(pieces, stack, handicap));
        Self(candidates.collect())
    }

    pub(super) fn best_for(&self, pieces: &PieceChooser, situation: Situation) -> Stack {
        let art = &pieces.level.art;
        let (wanted, weights) = mitre(pieces, situation, |stack| art.picture(stack));
        let (wanted_top, _) = mitre(pieces, situation, |stack| art.picture(top_of(stack)));
        let has_edges = !pieces.is_flat_art(situation.band);
        let cost = |candidate: &&Candidate| {
            let mismatch = if has_edges {
                candidate.picture.mismatch(&wanted, &weights)
                    + candidate.top.shape_mismatch(&wanted_top, &weights) / SHAPE_TOLERANCE
            } else {
                candidate.picture.collision_mismatch(&wanted)
            };
            (u64::from(mismatch) + LEAST_MISMATCH) * candidate.handicap
        };
        let favored = favored_for(pieces, situation);
        favored
            .iter()
            .chain(&self.0)
            .min_by_key(cost)
            .map(|best| best.stack.clone())
            .unwrap_or_default()
    }
}

/// The stacks that may stand in anywhere in the band, with their handicaps.
fn unflipped_stacks(pieces: &PieceChooser, band: Band) -> Vec<(Stack, u64)> {
    let mut stacks = Vec::new();
    for (situation, &rule) in &pieces.chosen {
        if situation.band == band && situation.borders != Borders::NONE {
            stacks.push((pieces.rules[rule].usual[0].clone(), OWN_PIECE));
        }
    }
    let plain = &pieces.rules[pieces.plain_rule(band)].usual[0];
    stacks.push((plain.clone(), MIRRORED));
    for stack in from_atlas(pieces, band) {
        stacks.push((stack, FROM_ATLAS));
    }
    stacks
}

/// The candidates for this one situation. In a tie, the first wins.
fn favored_for(pieces: &PieceChooser, situation: Situation) -> Vec<Candidate> {
    let mut favored = Vec::new();
    // The piece without the corners comes first. Next is the wall that faces the camera, as it is
    // the one that is looked at.
    let simpler = [
        situation.borders.without_corners(),
        Borders::side(Side::Down),
        Borders::side(Side::Up),
        Borders::side(Side::Left),
        Borders::side(Side::Right),
    ];
    for borders in simpler {
        if borders != Borders::NONE
            && situation.borders.has(borders)
            && let Some(stack) = pieces.piece(situation.with_borders(borders))
        {
            favored.push(Candidate::new(pieces, stack.clone(), OWN_PIECE));
        }
    }
    // What the example has here did not join its neighbours, but is likelier than any other tile.
    for vote in pieces.votes(pieces.samples.of(situation)) {
        let stack = pieces.without_ornaments(&pieces.samples.stacks[vote.stack]);
        if pieces.is_of_the_material(&stack, situation.band) {
            let handicap = OWN_PIECE / (1 + vote.support.min(3) as u64);
            favored.push(Candidate::new(pieces, stack, handicap));
        }
    }
    if let Some(stack) = lines_on_several_layers(pieces, situation) {
        let picture = pieces.level.art.picture(&stack);
        favored.push(Candidate {
            stack,
            top: picture.clone(),
            picture,
            handicap: MIRRORED,
        });
    }
    favored
}

/// Walls that are thin lines often have no corner tiles. The straight pieces then go on a layer
/// each.
fn lines_on_several_layers(pieces: &PieceChooser, situation: Situation) -> Option<Stack> {
    let art = &pieces.level.art;
    let may_hold_walls = |&layer: &usize| {
        matches!(
            pieces.level.layers[layer].purpose,
            Purpose::Unknown | Purpose::Wall
        )
    };
    let mut stack = Stack::new();
    for borders in Side::ALL.map(Borders::side) {
        if !situation.borders.has(borders) {
            continue;
        }
        let straight = pieces.piece(situation.with_borders(borders))?;
        let &[line] = straight.as_slice() else {
            return None;
        };
        if art.picture(&[line]).cover() >= THIN_LINE || autotile::any_owns(pieces.autotiles, line) {
            return None;
        }
        let is_free = |&layer: &usize| stack.iter().all(|&(taken, _)| taken != layer);
        let looks_the_same = |tile: &LayerTile| art.picture(&[*tile]) == art.picture(&[line]);
        let layers = [line.0]
            .into_iter()
            .chain(0..pieces.level.layers.len())
            .filter(may_hold_walls)
            .filter(is_free);
        let moved = layers.map(|layer| (layer, line.1)).find(looks_the_same)?;
        stack.push(moved);
    }
    stack.sort();
    (stack.len() > 1).then_some(stack)
}

/// Stacks with the ground of a straight piece, and another tile of the atlas on top.
fn from_atlas(pieces: &PieceChooser, band: Band) -> Vec<Stack> {
    let art = &pieces.level.art;
    let straights = pieces.straight_pieces(band);
    let mut straights: Vec<&Stack> = straights
        .into_iter()
        .flatten()
        .filter(|stack| !stack.is_empty())
        .collect();
    straights.sort_by_key(|stack| stack.len());
    let Some((&top, ground)) = straights.last().and_then(|stack| stack.split_last()) else {
        return Vec::new();
    };

    let (layer, top_tile) = top;

    let used_elsewhere = tiles_used_elsewhere(pieces, band);
    let distance_to_straights = |tile: Tile| {
        let tops = straights.iter().filter_map(|stack| stack.last());
        tops.map(|(_, own)| own.distance_in_atlas(tile)).min()
    };
    let mut tiles = art.tile_sets.tiles_of(layer);
    tiles.retain(|tile| !used_elsewhere.contains(tile));
    tiles.sort_by_cached_key(|&tile| distance_to_straights(tile));
    tiles.truncate(MOST_FROM_ATLAS);
    tiles.retain(|&tile| art.tile_sets.have_one_frame(layer, [top_tile, tile]));
    tiles.retain(|&tile| art.facts((layer, tile)).data_hash == art.facts(top).data_hash);
    if !pieces.is_flat_art(band) {
        let palette = Colors::of(pieces.rules.iter().map(|rule| art.picture(&rule.usual[0])));
        tiles.retain(|&tile| {
            art.picture(&[(layer, tile)]).strangest_color(&palette) <= FOREIGN_COLOR
        });
    }
    tiles
        .into_iter()
        .map(|tile| [ground, &[(layer, tile)]].concat())
        .collect()
}

/// The tiles that the example uses, but never on top of a sample like this band: floor for the
/// floor, and any wall or rock for the other bands.
fn tiles_used_elsewhere(pieces: &PieceChooser, band: Band) -> BTreeSet<Tile> {
    let painted = pieces.level.painting.stacks.iter().flatten();
    let mut tiles: BTreeSet<Tile> = painted.map(|(_, tile)| tile.untransformed()).collect();
    let wants_floor = band == Band::Floor;
    for sample in pieces.samples.all() {
        let is_floor = sample.situation.band == Band::Floor;
        if is_floor == wants_floor
            && let Some((_, tile)) = pieces.samples.stacks[sample.stack].last()
        {
            tiles.remove(&tile.untransformed());
        }
    }
    tiles
}
