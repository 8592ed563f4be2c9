//! Chooses a band's corners, ends and thin walls. The example's own are taken where they join the
//! pieces beside them.

use super::pieces::{LEAST_SUPPORT, PieceChooser};
use super::samples::Sample;
use super::stand_ins::StandIns;
use crate::grid::Side;
use crate::tiles::example::autotile;
use crate::tiles::example::level::Stack;
use crate::tiles::example::situation::{Band, Borders, Situation};

/// Two edges that are nearer than this make no visible break.
const JOINING_EDGE_DISTANCE: u32 = 48;

impl PieceChooser<'_> {
    /// Gives a piece to every situation of the band that has none yet.
    pub(super) fn complete(&mut self, band: Band) {
        if band == Band::Rock {
            return;
        }
        let sides = self.drawn_sides(band);
        self.choose_from_example(band, sides);
        self.choose_the_rest(band, sides);
    }

    /// Takes the example's own pieces where they join the chosen ones. The floor gets them only
    /// along its drawn `sides`.
    fn choose_from_example(&mut self, band: Band, sides: Borders) {
        let mut all_borders = Borders::all();
        if band == Band::Floor {
            all_borders.retain(|&borders| borders.limited_to(sides) == borders);
        }
        let with_piece = |pieces: &Self, borders: Borders| {
            let situation = Situation { band, borders };
            Some((situation, pieces.joining_piece(situation)?))
        };
        // A corner may be vouched for by another corner, so this goes on until no more are found.
        while let Some((situation, stack)) = all_borders
            .iter()
            .find_map(|&borders| with_piece(self, borders))
        {
            self.choose_stack(situation, stack);
        }
    }

    /// Gives each situation that is left the piece for its drawn `sides`, or else a stand-in.
    fn choose_the_rest(&mut self, band: Band, sides: Borders) {
        let mut stand_ins = None;
        for borders in Borders::all() {
            let situation = Situation { band, borders };
            if self.chosen.contains_key(&situation) {
                continue;
            }
            let drawn = situation.with_borders(borders.limited_to(sides));
            if drawn.borders == Borders::NONE {
                self.chosen.insert(situation, self.plain_rule(band));
            } else if let Some(&rule) = self.chosen.get(&drawn) {
                self.chosen.insert(situation, rule);
            } else {
                let stand_ins = stand_ins.get_or_insert_with(|| StandIns::new(self, band));
                let stack = stand_ins.best_for(self, drawn);
                self.choose_stack(situation, self.on_whole_ground(stack, band));
            }
        }
    }

    /// The stand-in's top tile on whole paving, if it might otherwise leave a hole. The ground
    /// under a straight wall may be only the half that shows, but under a stand-in any part may
    /// show.
    fn on_whole_ground(&self, stack: Stack, band: Band) -> Stack {
        let art = &self.level.art;
        let straights = self.straight_pieces(band);
        let stands_on_ground = straights
            .iter()
            .flatten()
            .any(|straight| straight.len() > 1);
        let has_no_holes = straights
            .iter()
            .flatten()
            .all(|straight| art.picture(straight).is_opaque());
        let Some(&top) = stack.last() else {
            return stack;
        };
        let Some(paving) = self.piece(Situation::OPEN_FLOOR) else {
            return stack;
        };
        let lies_over_paving = paving.iter().all(|&(layer, _)| layer < top.0);
        let may_change = autotile::any_owns(self.autotiles, top);
        let may_have_holes = may_change || !art.picture(&stack).is_opaque();
        if band == Band::Ring(1)
            && stands_on_ground
            && has_no_holes
            && lies_over_paving
            && may_have_holes
        {
            [paving.as_slice(), &[top]].concat()
        } else {
            stack
        }
    }

    /// The sides on which the band has a straight piece that differs from its plain one.
    fn drawn_sides(&self, band: Band) -> Borders {
        if matches!(band, Band::Face(_)) {
            return Borders::NONE;
        }
        let mut sides = Borders::NONE;
        for side in Side::ALL {
            if let Some(&rule) = self.chosen.get(&Situation::along(band, side))
                && rule != self.plain_rule(band)
            {
                sides = sides.with(Borders::side(side));
            }
        }
        sides
    }

    /// The commonest stack that the example has in this situation between pieces that were chosen.
    fn joining_piece(&self, situation: Situation) -> Option<Stack> {
        if self.chosen.contains_key(&situation) {
            return None;
        }
        let joining: Vec<Sample> = self
            .samples
            .of(situation)
            .iter()
            .copied()
            .filter(|&sample| self.joins(sample))
            .collect();
        self.votes(&joining).into_iter().find_map(|vote| {
            let stack = self.without_ornaments(&self.samples.stacks[vote.stack]);
            // What is seldom seen may be the owner's makeshift.
            let is_trusted =
                vote.support >= LEAST_SUPPORT || self.meets_the_straights(&stack, situation);
            (is_trusted && self.is_of_the_material(&stack, situation.band)).then_some(stack)
        })
    }

    /// Whether a piece beside the floor has no break where straight wall would go on from it.
    fn meets_the_straights(&self, stack: &Stack, Situation { band, borders }: Situation) -> bool {
        let has_side = |side: Side| borders.has(Borders::side(side));
        let mut ways_on = Side::ALL.into_iter().filter(|&way| !has_side(way));
        ways_on.all(|way| {
            let straights = match band {
                Band::Face(_) if way.is_sideways() && has_side(way.opposite()) => {
                    vec![Borders::NONE]
                }
                Band::Ring(_) => [way.clockwise(), way.clockwise().opposite()]
                    .into_iter()
                    .filter(|&side| has_side(side))
                    .map(Borders::side)
                    .collect(),
                _ => Vec::new(),
            };
            let distances = straights
                .into_iter()
                .map(|borders| self.edge_distance(stack, way, Situation { band, borders }));
            distances
                .min()
                .is_none_or(|distance| distance <= JOINING_EDGE_DISTANCE)
        })
    }

    /// Whether the band goes on from the sample with the right pieces, and with no wrong one.
    fn joins(&self, sample: Sample) -> bool {
        let Situation { band, borders } = sample.situation;
        let mut ways_on = 0;
        let mut fitting = 0;
        for side in Side::ALL {
            if borders.has(Borders::side(side)) {
                continue;
            }
            let Some(other) = self.samples.at(sample.cell + side.step()) else {
                ways_on += 1;
                continue;
            };
            if other.situation.band != band {
                continue;
            }
            ways_on += 1;
            match self.agrees(other) {
                // Some art has a piece of its own on each side of a corner.
                Some(false) if self.would_meet(sample, side, other.situation) => fitting += 1,
                Some(false) => return false,
                Some(true) => fitting += 1,
                None => {}
            }
        }
        fitting >= ways_on.clamp(1, 2)
    }

    /// Whether the sample's edge is like that of the piece that is to stand beside it. A cell
    /// beside the floor may be furniture, so it never passes.
    fn would_meet(&self, sample: Sample, side: Side, beside: Situation) -> bool {
        !self.samples.is_beside_floor(sample.cell)
            && self.edge_distance(&self.samples.stacks[sample.stack], side, beside)
                <= JOINING_EDGE_DISTANCE
    }

    /// How badly one edge of the stack suits the piece beside it. A good edge either runs on into
    /// that piece, or is like that piece's own edge on this side.
    fn edge_distance(&self, stack: &Stack, side: Side, beside: Situation) -> u32 {
        let Some(piece) = self.piece(beside) else {
            return 0;
        };
        if self.is_flat_art(beside.band) {
            return 0;
        }
        let own = self.level.art.picture(stack);
        let other = self.level.art.picture(piece);
        own.edge_distance(&other, side)
            .min(own.seam_with(&other, side))
    }
}
