//! Finds a piece that the example lacks, among its other pieces, their mirror images and the rest of the atlas.
//! The one that comes nearest to the mitre is taken.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::mitre::mitre;
use super::pieces::Pieces;
use super::straights::flipped;
use crate::grid::Side;
use crate::tiles::example::TilePicture;
use crate::tiles::example::level::{Purpose, Stack, top_of};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::{LayerTile, Tile};

/// So many tiles are tried, of those that lie nearest to the straight pieces in their atlas.
const MOST_FROM_ATLAS: usize = 160;
/// What a mismatch is multiplied by, in percent. A tile that the owner never used must fit clearly better.
const OWN_PIECE: u64 = 100;
const MIRRORED: u64 = 115;
const FROM_ATLAS: u64 = 125;
/// Added to each mismatch, so that those factors decide between tiles that all fit.
const LEAST_MISMATCH: u64 = 20;
/// A mismatch in shape is divided by this.
const SHAPE_TOLERANCE: u32 = 8;
/// An unused tile with a colour this far from all of the wall's is a door frame or the like.
const FOREIGN_COLOR: u32 = 40;
/// A piece that hides less of its cell than this percentage is a line, and two lines can share a cell.
const THIN_LINE: u32 = 40;

struct Candidate {
    stack: Stack,
    picture: Rc<TilePicture>,
    /// The picture of its top tile.
    top: Rc<TilePicture>,
    handicap: u64,
}

impl Candidate {
    fn new(pieces: &Pieces, stack: Stack, handicap: u64) -> Self {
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
    pub(super) fn new(pieces: &Pieces, band: Band) -> Self {
        let own = pieces
            .chosen
            .keys()
            .filter(|situation| situation.band == band && situation.borders != Borders::NONE);
        let own: Vec<&Stack> = own
            .filter_map(|&situation| pieces.piece(situation))
            .collect();
        let mut stacks: Vec<(Stack, u64)> = own
            .iter()
            .map(|&stack| (stack.clone(), OWN_PIECE))
            .collect();
        stacks.push((
            pieces.rules[pieces.plain_rule(band)].usual[0].clone(),
            MIRRORED,
        ));
        stacks.extend(
            from_atlas(pieces, band)
                .into_iter()
                .map(|stack| (stack, FROM_ATLAS)),
        );

        let flips: &[u16] = if pieces.is_lit_evenly() {
            &[1, 2, 3, 4, 5, 6, 7]
        } else {
            &[1]
        };
        let mut handicaps = BTreeMap::<Stack, u64>::new();
        for (stack, handicap) in stacks {
            let mirrored = flips.iter().map(|&flips| {
                (
                    flipped(&stack, flips * Tile::FLIP_H),
                    handicap * MIRRORED / 100,
                )
            });
            for (stack, handicap) in mirrored.chain([(stack.clone(), handicap)]) {
                handicaps
                    .entry(stack)
                    .and_modify(|known| *known = handicap.min(*known))
                    .or_insert(handicap);
            }
        }
        handicaps.retain(|stack, _| pieces.keeps_the_terrain(stack, band));
        Self(
            handicaps
                .into_iter()
                .map(|(stack, handicap)| Candidate::new(pieces, stack, handicap))
                .collect(),
        )
    }

    pub(super) fn best_for(&self, pieces: &Pieces, situation: Situation) -> Stack {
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

/// The candidates for this one situation. In a tie, the first wins.
fn favored_for(pieces: &Pieces, situation: Situation) -> Vec<Candidate> {
    let mut favored = Vec::new();
    // The nearest piece, and then the wall that faces the camera, as it is the one that is looked at.
    let sides = [Side::Down, Side::Up, Side::Left, Side::Right].map(Borders::side);
    let simpler = [situation.borders.without_corners()]
        .into_iter()
        .chain(sides);
    for borders in
        simpler.filter(|&borders| borders != Borders::NONE && situation.borders.has(borders))
    {
        if let Some(stack) = pieces.piece(Situation {
            borders,
            ..situation
        }) {
            favored.push(Candidate::new(pieces, stack.clone(), OWN_PIECE));
        }
    }
    // What the example has here did not join its neighbours, but is likelier than any other tile.
    for vote in pieces.votes(pieces.samples.of(situation)) {
        let stack = pieces.without_ornaments(&pieces.samples.stacks[vote.stack]);
        if pieces.is_of_the_material(&stack, situation.band) {
            favored.push(Candidate::new(
                pieces,
                stack,
                OWN_PIECE / (1 + vote.support.min(3) as u64),
            ));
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

/// Walls that are thin lines often have no corner tiles. The straight pieces then go on a layer each.
fn lines_on_several_layers(pieces: &Pieces, situation: Situation) -> Option<Stack> {
    let art = &pieces.level.art;
    let may_hold_walls = |&layer: &usize| {
        matches!(
            pieces.level.layers[layer].purpose,
            Purpose::Unknown | Purpose::Wall
        )
    };
    let mut stack = Stack::new();
    for borders in Side::ALL
        .map(Borders::side)
        .into_iter()
        .filter(|&side| situation.borders.has(side))
    {
        let &[line] = pieces
            .piece(Situation {
                borders,
                ..situation
            })?
            .as_slice()
        else {
            return None;
        };
        if art.picture(&[line]).cover() >= THIN_LINE
            || pieces.autotiles.iter().any(|it| it.owns(line))
        {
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
    Some(stack).filter(|stack| stack.len() > 1)
}

/// The straight pieces with another tile on top. It is one that the example does not use, or uses in this band.
fn from_atlas(pieces: &Pieces, band: Band) -> Vec<Stack> {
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

    let mut is_usable = BTreeMap::<Tile, bool>::new();
    for &(_, tile) in pieces.level.painting.stacks.iter().flatten() {
        is_usable.insert(tile.untransformed(), false);
    }
    for sample in pieces
        .samples
        .all()
        .filter(|sample| (sample.situation.band == Band::Floor) == (band == Band::Floor))
    {
        if let Some((_, tile)) = pieces.samples.stacks[sample.stack].last() {
            is_usable.insert(tile.untransformed(), true);
        }
    }
    let distance = |tile: Tile| {
        straights
            .iter()
            .filter_map(|stack| stack.last())
            .map(|own| own.1.distance_in_atlas(tile))
            .min()
    };
    let mut tiles = art.tile_sets.tiles_of(top.0);
    tiles.retain(|tile| is_usable.get(tile) != Some(&false));
    tiles.sort_by_cached_key(|&tile| distance(tile));
    tiles.truncate(MOST_FROM_ATLAS);
    tiles.retain(|&tile| art.tile_sets.have_one_frame(top.0, [top.1, tile]));
    tiles.retain(|&tile| art.facts((top.0, tile)).data_hash == art.facts(top).data_hash);
    let chosen = Colors::of(pieces.rules.iter().map(|rule| art.picture(&rule.usual[0])));
    let is_foreign =
        |tile: Tile| art.picture(&[(top.0, tile)]).strangest_color(&chosen) > FOREIGN_COLOR;
    if !pieces.is_flat_art(band) {
        tiles.retain(|&tile| !is_foreign(tile));
    }
    tiles
        .into_iter()
        .map(|tile| [ground, &[(top.0, tile)]].concat())
        .collect()
}
