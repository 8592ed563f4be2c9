//! Lakes, patches and rivers in a chunk. Their places come from the world's seed, so they flow across borders.
//!
//! A chunk cannot turn a piece down, as its neighbours would not know. It bridges or fords the piece instead.

use super::board::{Board, FeatureRule, LAKE_GAP};
use super::proposal::FeatureProposal;
use super::shapes::{Blob, MEANDER, river_width};
use crate::foundation::{Rng, Seed};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Feature, FeatureShape};

/// The cells around a chunk that are looked at, for shores and for the gaps between lakes.
pub(super) const OVERLAP: i32 = LAKE_GAP + 2;

/// `lakes` has the outlines of the earlier lakes, in the chunk and its [`OVERLAP`].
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
    for piece in pieces(
        rule.feature,
        world.named("features").named(&rule.feature.name),
        area,
    ) {
        let cells = piece.within(area);
        // A lake that nobody could ever see is left out, where this chunk alone decides.
        let is_unseen = board
            .open
            .bounds()
            .encloses(piece.bounds().moved(origin * -1))
            && !cells.overlaps(&board.walkable.cropped(window));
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

/// The pieces that may reach into `area`: one for each square of a lattice, or one river for each band of rows.
fn pieces(feature: &Feature, seed: Seed, area: Rect) -> Vec<Blob> {
    let over_coverage = |cells: i32| {
        (i64::from(cells) * 1_000_000 / feature.coverage.millionths()).min(1 << 24) as i32
    };
    let exists = |seed: &Seed| seed.named("chance").rng().chance(feature.chance);
    if feature.shape == FeatureShape::River {
        let width = river_width(feature.size);
        let pitch = over_coverage(width).max(width + MEANDER);
        let bands = area.grown(MEANDER + width + 2).blocks(pitch);
        let river = |band: i32| {
            let seed = Some(seed.numbered(band.into())).filter(exists)?;
            Some(Blob::river(
                seed,
                feature.size,
                band * pitch + seed.below(pitch as u32) as i32,
                area.min.x,
                area.end.x,
            ))
        };
        return (bands.min.y..bands.end.y).filter_map(river).collect();
    }
    let pitch = over_coverage(feature.size).isqrt().max(2);
    let piece = |square: Cell| {
        let seed = Some(seed.at(square)).filter(exists)?;
        let mut blob = Blob::round(seed, feature.size, feature.shape == FeatureShape::Patch);
        blob.corner = blob.corner
            + seed
                .named("place")
                .rng()
                .cell_in(Rect::square(square * pitch, pitch));
        Some(blob)
    };
    area.grown(feature.size.isqrt() * 3 / 2 + 2)
        .blocks(pitch)
        .cells()
        .filter_map(piece)
        .collect()
}

/// Where a lake stops just short of the chunk's edge, it leaves a whole wall there, so that it needs to eat no thin rock.
fn keep_off_edges(outline: &mut BitGrid, wall: i32) {
    let chunk = outline.bounds().grown(-OVERLAP);
    for side in Side::ALL {
        let edge = chunk.beside(side).moved(side.opposite().step());
        let dry: Vec<Cell> = edge.cells().filter(|&cell| !outline.has(cell)).collect();
        dry.into_iter().for_each(|cell| {
            outline.erase(Rect::of_cell(cell).extended(side.opposite(), wall - 1))
        });
    }
}
