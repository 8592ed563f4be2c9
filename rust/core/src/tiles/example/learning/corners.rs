//! Chooses a band's corners, ends and thin walls. The example's own are taken where they join the pieces beside them.

use std::collections::BTreeSet;

use super::pieces::{LEAST_SUPPORT, Pieces};
use super::samples::Sample;
use super::stand_ins::StandIns;
use crate::grid::Side;
use crate::tiles::example::level::Stack;
use crate::tiles::example::situation::{Band, Borders, Situation};

/// Two edges that are nearer than this make no visible break.
const JOINING_EDGE_DISTANCE: u32 = 48;

impl Pieces<'_> {
    pub(super) fn complete(&mut self, band: Band) {
        let sides = self.drawn_sides(band);
        let all: Vec<Situation> = match band {
            Band::Rock => return,
            Band::Floor => Borders::all()
                .into_iter()
                .filter(|it| it.limited_to(sides) == *it)
                .collect(),
            _ => Borders::all(),
        }
        .into_iter()
        .map(|borders| Situation { band, borders })
        .collect();

        // A corner may be vouched for by another corner, so this goes on until no more are found.
        while let Some((situation, stack)) = all
            .iter()
            .find_map(|&it| Some((it, self.joining_piece(it)?)))
        {
            self.choose_stack(situation, stack);
        }

        let mut stand_ins = None;
        for borders in Borders::all() {
            let situation = Situation { band, borders };
            let drawn = Situation {
                band,
                borders: borders.limited_to(sides),
            };
            if self.chosen.contains_key(&situation) {
                continue;
            } else if drawn.borders == Borders::NONE {
                self.chosen.insert(situation, self.plain_rule(band));
            } else if let Some(&rule) = self.chosen.get(&drawn) {
                self.chosen.insert(situation, rule);
            } else {
                let stack = stand_ins
                    .get_or_insert_with(|| StandIns::new(self, band))
                    .best_for(self, drawn);
                self.choose_stack(situation, self.on_whole_ground(stack, band));
            }
        }
    }

    /// The ground under a straight wall may be only the half that shows. Under a stand-in, any part may show.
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
        let (Some(&top), Some(paving)) = (stack.last(), self.piece(Situation::OPEN_FLOOR)) else {
            return stack;
        };
        let lies_over_paving = paving.iter().all(|&(layer, _)| layer < top.0);
        let may_change = self.autotiles.iter().any(|autotile| autotile.owns(top));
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
        let is_drawn = |borders: &Borders| {
            self.chosen
                .get(&Situation {
                    band,
                    borders: *borders,
                })
                .is_some_and(|&rule| rule != self.plain_rule(band))
        };
        let sides = Side::ALL.map(Borders::side).into_iter().filter(is_drawn);
        if matches!(band, Band::Face(_)) {
            Borders::NONE
        } else {
            Borders(sides.map(|side| side.0).sum())
        }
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
            .filter(|&it| self.joins(it))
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
        let mut right = 0;
        for side in Side::ALL
            .into_iter()
            .filter(|&side| !borders.has(Borders::side(side)))
        {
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
                Some(false) if self.would_meet(sample, side, other.situation) => right += 1,
                Some(false) => return false,
                Some(true) => right += 1,
                None => {}
            }
        }
        right >= ways_on.clamp(1, 2)
    }

    /// Whether the edge of a cell that cannot be furniture is like that of the piece that is to stand beside it.
    fn would_meet(&self, sample: Sample, side: Side, beside: Situation) -> bool {
        let is_floor = |cell| {
            self.samples
                .at(cell)
                .is_some_and(|other| other.situation.band == Band::Floor)
        };
        !sample.cell.neighbors().into_iter().any(is_floor)
            && self.edge_distance(&self.samples.stacks[sample.stack], side, beside)
                <= JOINING_EDGE_DISTANCE
    }

    /// How well one edge of the stack suits the piece beside it: it continues that, or ends as that does.
    fn edge_distance(&self, stack: &Stack, side: Side, beside: Situation) -> u32 {
        let own = self.level.art.picture(stack);
        let piece = self
            .piece(beside)
            .filter(|_| !self.is_flat_art(beside.band));
        piece.map_or(0, |piece| {
            let other = self.level.art.picture(piece);
            own.edge_distance(&other, side)
                .min(own.seam_with(&other, side))
        })
    }

    /// A corner is often seen only once, so a barrel in front of it would come to stand in every corner.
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
}
