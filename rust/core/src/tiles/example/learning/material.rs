//! Says whether a stack could be a piece of a band, judged by the straight pieces that were chosen.

use std::collections::BTreeSet;

use super::pieces::{LEAST_SUPPORT, PieceChooser};
use crate::grid::Side;
use crate::tiles::example::level::{MATERIAL_DISTANCE, Stack};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};

impl PieceChooser<'_> {
    pub(super) fn is_of_the_material(&self, stack: &Stack, band: Band) -> bool {
        let art = &self.level.art;
        let is_straight = |situation: &Situation| {
            situation.borders == Borders::NONE || situation.borders.is_one_side()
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

    /// The stack without its tiles on layers that no chosen piece uses, unless the wall itself is
    /// among those. A corner is often seen only once, so a barrel in front of it would come to
    /// stand in every corner.
    pub(super) fn without_ornaments(&self, stack: &Stack) -> Stack {
        let used = self.rules.iter().flat_map(|rule| &rule.usual).flatten();
        let layers: BTreeSet<usize> = used.map(|&(layer, _)| layer).collect();
        let bare: Stack = stack
            .iter()
            .copied()
            .filter(|(layer, _)| layers.contains(layer))
            .collect();
        let art = &self.level.art;
        let is_still_wall = !bare.is_empty() && art.collides(&bare) == art.collides(stack);
        if is_still_wall { bare } else { stack.clone() }
    }

    /// Whether the stack may be a corner in art of plain colours, where each piece has a colour of
    /// its own. A wall that is one piece all round needs no corners, so there the stack must recur,
    /// and never as straight wall.
    fn is_a_flat_corner(&self, stack: &Stack, band: Band) -> bool {
        if !self.is_flat_art(band) {
            return false;
        }
        let straights = self.straight_pieces(band);
        let is_of_one_piece =
            matches!(band, Band::Ring(_)) && straights.iter().all(|piece| *piece == straights[0]);
        if !is_of_one_piece {
            return true;
        }
        let sightings_at = |borders: Borders| {
            let samples = self.samples.of(Situation { band, borders }).iter();
            samples
                .filter(|sample| self.samples.stacks[sample.stack] == *stack)
                .count()
        };
        let is_seen_straight = Side::ALL
            .into_iter()
            .any(|side| sightings_at(Borders::side(side)) > 0);
        !is_seen_straight
            && Borders::all().into_iter().map(sightings_at).sum::<usize>() >= LEAST_SUPPORT
    }

    /// Whether the stack is the plain piece of another row of the face. That happens where two
    /// faces meet at different heights.
    fn is_from_another_row(&self, stack: &Stack, band: Band) -> bool {
        let is_in_row = |band: Band| {
            let plain = self.piece(Situation::plain(band));
            matches!(band, Band::Face(_)) && plain.is_some_and(|plain| plain.last() == stack.last())
        };
        matches!(band, Band::Face(_)) && !is_in_row(band) && self.shape.bands.all().any(is_in_row)
    }

    /// Whether it hides far more of its cell than two straight pieces together, as a block does
    /// among thin lines.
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

    /// Whether the stack has every terrain that all the straight pieces have. Without one, its
    /// neighbours would draw an edge against it.
    pub(super) fn keeps_the_terrain(&self, stack: &Stack, band: Band) -> bool {
        let straights = self.straight_pieces(band);
        self.autotiles.iter().all(|autotile| {
            let has_terrain = |stack: &Stack| autotile.owns_any_of(stack);
            has_terrain(stack) || !straights.iter().all(|piece| piece.is_some_and(has_terrain))
        })
    }
}
