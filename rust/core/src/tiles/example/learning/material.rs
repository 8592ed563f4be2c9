//! Says whether a stack could be a piece of a band, judged by the straight pieces that were chosen.

use super::pieces::{LEAST_SUPPORT, Pieces};
use crate::grid::Side;
use crate::tiles::example::level::{MATERIAL_DISTANCE, Stack};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};

impl Pieces<'_> {
    pub(super) fn is_of_the_material(&self, stack: &Stack, band: Band) -> bool {
        let art = &self.level.art;
        let is_straight = |situation: &Situation| {
            situation.borders == Borders::NONE
                || Side::ALL.map(Borders::side).contains(&situation.borders)
        };
        let is_near = |situation: &Situation| {
            situation.band == band || band != Band::Floor && situation.band != Band::Rock
        };
        let straights = self
            .chosen
            .iter()
            .filter(|(situation, _)| is_straight(situation) && is_near(situation));
        let colors =
            Colors::of(straights.map(|(_, &rule)| art.picture(&self.rules[rule].usual[0])));
        let own = art.picture(stack);
        self.keeps_the_terrain(stack, band)
            && !self.is_from_another_row(stack, band)
            && !self.is_too_massive(stack, band)
            && (own.palette_distance(&colors) <= MATERIAL_DISTANCE
                || self.is_a_flat_corner(stack, band))
    }

    /// In plain colours every piece has its own. A wall of a single colour needs no corners, so those must recur.
    fn is_a_flat_corner(&self, stack: &Stack, band: Band) -> bool {
        let sides = Side::ALL.map(Borders::side);
        let straights = self.straight_pieces(band);
        let sightings = |borders: Borders| {
            let samples = self.samples.of(Situation { band, borders }).iter();
            samples
                .filter(|sample| self.samples.stacks[sample.stack] == *stack)
                .count()
        };
        let recurs = || Borders::all().into_iter().map(sightings).sum::<usize>() >= LEAST_SUPPORT;
        let is_of_one_piece =
            matches!(band, Band::Ring(_)) && straights.iter().all(|piece| *piece == straights[0]);
        self.is_flat_art(band) && (!is_of_one_piece || sides.map(sightings) == [0; 4] && recurs())
    }

    /// Where two faces meet at different heights, the example has one row's tile in the place of another's.
    fn is_from_another_row(&self, stack: &Stack, band: Band) -> bool {
        let is_in_row = |band: Band| {
            let plain = self.piece(Situation {
                band,
                borders: Borders::NONE,
            });
            matches!(band, Band::Face(_)) && plain.is_some_and(|plain| plain.last() == stack.last())
        };
        matches!(band, Band::Face(_)) && !is_in_row(band) && self.shape.bands.all().any(is_in_row)
    }

    /// Whether it hides far more of its cell than two straight pieces together, as a block does among thin lines.
    fn is_too_massive(&self, stack: &Stack, band: Band) -> bool {
        let cover = |stack: &Stack| self.level.art.picture(stack).cover();
        let straights = self.straight_pieces(band);
        let most = straights.into_iter().flatten().map(cover).max();
        matches!(band, Band::Ring(_)) && most.is_some_and(|most| cover(stack) > 2 * most + 20)
    }

    /// Whether each straight piece is one plain colour. Such pictures say nothing about what fits.
    pub(super) fn is_flat_art(&self, band: Band) -> bool {
        let straights = Side::ALL
            .map(Borders::side)
            .into_iter()
            .chain([Borders::NONE]);
        let mut pieces = straights.filter_map(|borders| self.piece(Situation { band, borders }));
        pieces.all(|stack| self.level.art.picture(stack).is_flat())
    }

    /// Where the straight pieces have a terrain, one without it would make its neighbours end.
    pub(super) fn keeps_the_terrain(&self, stack: &Stack, band: Band) -> bool {
        let straights = self.straight_pieces(band);
        self.autotiles.iter().all(|autotile| {
            let has_it = |stack: &Stack| stack.iter().any(|&tile| autotile.owns(tile));
            has_it(stack) || !straights.iter().all(|piece| piece.is_some_and(has_it))
        })
    }
}
