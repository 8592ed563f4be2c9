//! Lakes, patches and rivers in a chunk. Their places come from the world's seed, so they flow
//! across borders.
//!
//! A chunk cannot turn a piece down, as its neighbours would not know. It bridges or fords the
//! piece instead.

use super::board::{Board, FeatureRule, LAKE_GAP};
use super::proposal::FeatureProposal;
use super::shapes::{Blob, MEANDER, river_width};
use crate::foundation::{Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Feature, FeatureShape};

/// How many cells beyond a chunk's edge are looked at, for shores and for the gaps between lakes.
pub(super) const OVERLAP: i32 = LAKE_GAP + 2;

/// Lays this chunk's part of a feature. `origin` is the world cell of the chunk's corner. `lakes`
/// has the outlines of the earlier lakes, in the chunk and its [`OVERLAP`].
pub(super) fn place(
    board: &mut Board,
    rule: &FeatureRule,
    (world, origin): (Seed, Cell),
    lakes: &mut BitGrid,
    rng: &mut Rng,
) {
    let window = board.open.bounds().grown(OVERLAP);
    let mut outline = BitGrid::new(window.size());
    let area = window.moved(origin);
    let seed = world.named("features").named(&rule.feature.name);
    let pieces = match rule.feature.shape {
        FeatureShape::River => rivers_near(area, rule.feature, seed),
        _ => round_pieces_near(area, rule.feature, seed),
    };
    for piece in pieces {
        let cells = piece.within(area);
        // A piece that touches no floor could never be seen. It can be left out only if no other
        // chunk has a part of it.
        let is_within_chunk = board
            .open
            .bounds()
            .encloses(piece.bounds().moved(origin * -1));
        let is_unseen = is_within_chunk && !cells.overlaps(&board.walkable.cropped(window));
        if !is_unseen {
            outline.add(&cells);
        }
    }
    if rule.is_lake() {
        outline.remove(&lakes.grown(LAKE_GAP));
        lakes.add(&outline);
    }
    if rule.digs() {
        keep_off_edges(&mut outline, board.draft.wall_thickness());
    }
    if let Some(proposal) = FeatureProposal::fit(board, rule, window, &outline, true, rng) {
        board.commit(rule, &proposal, Some(&outline));
    }
}

/// The rivers that may reach into `area`. The world is divided into bands of rows, each with at
/// most one river.
fn rivers_near(area: Rect, feature: &Feature, seed: Seed) -> Vec<Blob> {
    let width = river_width(feature.size);
    let band_height = space_for(width, feature).max(width + MEANDER);
    let bands = area.grown(MEANDER + width + 2).blocks(band_height);
    let mut rivers = Vec::new();
    for band in bands.min.y..bands.end.y {
        let seed = seed.numbered(band.into());
        if piece_exists(feature, seed) {
            let course = band * band_height + seed.below(band_height as u32) as i32;
            rivers.push(Blob::river(
                seed,
                feature.size,
                course,
                area.min.x,
                area.end.x,
            ));
        }
    }
    rivers
}

/// The lakes or patches that may reach into `area`. The world is divided into squares, each with at
/// most one piece.
fn round_pieces_near(area: Rect, feature: &Feature, seed: Seed) -> Vec<Blob> {
    let side = space_for(feature.size, feature).isqrt().max(2);
    let largest_radius = feature.size.isqrt() * 3 / 2 + 2;
    let mut pieces = Vec::new();
    for square in area.grown(largest_radius).blocks(side).cells() {
        let seed = seed.at(square);
        if piece_exists(feature, seed) {
            let mut blob = Blob::round(seed, feature.size, feature.shape == FeatureShape::Patch);
            let center = seed
                .named("place")
                .rng()
                .cell_in(Rect::square(square * side, side));
            blob.corner = blob.corner + center;
            pieces.push(blob);
        }
    }
    pieces
}

/// The number of cells of which `cells` are the feature's coverage.
fn space_for(cells: i32, feature: &Feature) -> i32 {
    (i64::from(cells) * 1_000_000 / feature.coverage.millionths()).min(1 << 24) as i32
}

fn piece_exists(feature: &Feature, seed_of_piece: Seed) -> bool {
    seed_of_piece.named("chance").rng().chance(feature.chance)
}

/// Where a lake stops just short of the chunk's edge, draws it back by a whole wall. Thinner rock
/// there would have to be dug away.
fn keep_off_edges(outline: &mut BitGrid, wall: i32) {
    let chunk = outline.bounds().grown(-OVERLAP);
    for side in Side::ALL {
        let edge = chunk.beside(side).moved(side.opposite().step());
        let dry: Vec<Cell> = edge.cells().filter(|&cell| !outline.has(cell)).collect();
        for cell in dry {
            outline.erase(Rect::of_cell(cell).extended(side.opposite(), wall - 1));
        }
    }
}
