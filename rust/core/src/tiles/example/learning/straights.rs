//! Chooses the straight walls, all of one material, from the floor outwards.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::pieces::{LEAST_SUPPORT, PieceChooser, Vote};
use super::samples::Sample;
use crate::grid::Side;
use crate::tiles::Tile;
use crate::tiles::example::level::{MATERIAL_DISTANCE, NEAR_IN_ATLAS, Stack};
use crate::tiles::example::situation::{Band, Situation};
use crate::tiles::painting::{BLANK, StackId, tally};

impl PieceChooser<'_> {
    pub(super) fn choose_straight_walls(&mut self, is_in_the_open: bool) {
        let material = self.main_material();
        self.choose_one_piece_for_all_sides(material);

        let mut unseen = Vec::new();
        for side in Side::ALL {
            for distance in 1..=self.face_height(side) + self.shape.bands.rings {
                let situation = self.straight(side, distance);
                if self.chosen.contains_key(&situation) {
                    continue;
                }
                let samples = self.samples_of_straight(side, distance, is_in_the_open);
                let Some(stack) = self.best_of_material(&samples, side, material) else {
                    unseen.push((side, distance));
                    continue;
                };
                if self.is_barely_seen(side, distance) {
                    unseen.push((side, distance));
                } else if self.is_behind_wall(side, distance) || self.is_rock(stack, situation) {
                    self.chosen.insert(situation, self.rock_rule());
                } else {
                    self.choose(situation, stack, &samples);
                }
            }
        }
        for (side, distance) in unseen {
            let stack = self.borrowed_wall(side, distance, material);
            self.choose_stack(self.straight(side, distance), stack);
        }
    }

    /// The samples to learn one straight piece from.
    fn samples_of_straight(&self, side: Side, distance: i32, is_in_the_open: bool) -> Vec<Sample> {
        let mut samples = self.fitting_samples(side, distance);
        if samples.is_empty() && distance <= self.face_height(side) {
            samples = self.ends_of_face(Band::Face(distance));
        }
        // A platform or a pile of crates is no side of solid ground.
        let is_rock_painted = self
            .piece(Situation::ROCK)
            .is_some_and(|rock| !rock.is_empty());
        if is_in_the_open && is_rock_painted {
            samples.retain(|&sample| self.has_rock_behind(sample, side));
        }
        samples
    }

    /// Whether this side's wall ends before `distance`: by its measured depth, or because the piece
    /// in front is rock already.
    fn is_behind_wall(&self, side: Side, distance: i32) -> bool {
        if distance == 1 {
            return false;
        }
        let depth = self.face_height(side) + self.shape.rings[side as usize];
        let in_front = self.chosen.get(&self.straight(side, distance - 1));
        distance > depth || in_front == Some(&self.rock_rule())
    }

    /// The stack that the others must go with: the rock if that lines the floor too, or else the
    /// commonest wall.
    fn main_material(&self) -> StackId {
        let mut support = BTreeMap::<StackId, usize>::new();
        for side in Side::ALL {
            for vote in self.votes(&self.fitting_samples(side, 1)) {
                *support.entry(vote.stack).or_default() += vote.support;
            }
        }
        support.remove(&BLANK);
        let rock = &self.families[self.rock_rule()];
        let rank = |&(stack, support): &(StackId, usize)| {
            (rock.contains(&stack) && support >= LEAST_SUPPORT, support)
        };
        support
            .into_iter()
            .max_by_key(rank)
            .map_or(BLANK, |(stack, _)| stack)
    }

    /// Blocks and trees face no way. All sides then teach one piece, and share its variety.
    fn choose_one_piece_for_all_sides(&mut self, material: StackId) {
        let situations = Side::ALL.map(|side| Situation::along(Band::Ring(1), side));
        let sides = situations.map(|situation| self.samples.of(situation));
        if !self.lines_all_sides(material, sides) {
            return;
        }
        let first = situations[0];
        if self.is_rock(material, first) {
            self.chosen.insert(first, self.rock_rule());
        } else {
            self.choose(first, material, &sides.concat());
        }
        let rule = self.chosen[&first];
        for situation in situations {
            self.chosen.insert(situation, rule);
        }
    }

    /// Whether the example shows three sides or more, `material` is at least a fifth of each, and
    /// no side has a usual stack that the others lack.
    fn lines_all_sides(&self, material: StackId, sides: [&[Sample]; 4]) -> bool {
        let count_in = |side: &[Sample], stack: StackId| {
            side.iter().filter(|sample| sample.stack == stack).count()
        };
        let has_material = |side: &[Sample]| 5 * count_in(side, material) >= side.len();
        let has_piece_of_its_own = |side: &[Sample]| {
            let Some(usual) = self.best_vote(side) else {
                return false;
            };
            let sides_with_it = sides
                .iter()
                .filter(|other| count_in(other, usual.stack) > 0);
            sides_with_it.count() == 1
        };
        let sides_shown = sides.iter().filter(|side| !side.is_empty()).count();
        sides_shown >= 3
            && material != BLANK
            && sides.into_iter().all(has_material)
            && !sides.into_iter().any(has_piece_of_its_own)
    }

    /// Whether a side wall is only a stub, while the one opposite is longer. A stub is mostly the
    /// corners at its ends, so the longer wall says more.
    fn is_barely_seen(&self, side: Side, distance: i32) -> bool {
        let support_on = |side: Side| {
            let samples = self.samples.of(self.straight(side, distance));
            self.best_vote(samples).map_or(0, |vote| vote.support)
        };
        side.is_sideways()
            && !self.level.is_isometric
            && support_on(side) == 1
            && support_on(side.opposite()) >= LEAST_SUPPORT
    }

    fn is_rock(&self, stack: StackId, situation: Situation) -> bool {
        let rock = &self.rules[self.rock_rule()];
        matches!(situation.band, Band::Ring(_)) && rock.usual.contains(&self.samples.stacks[stack])
    }

    /// The samples that stand between the chosen pieces in front of them and behind them, unless
    /// there are too few.
    fn fitting_samples(&self, side: Side, distance: i32) -> Vec<Sample> {
        let all = self.samples.of(self.straight(side, distance));
        let open_floor = &self.rules[self.plain_rule(Band::Floor)].usual[0];
        // For each stack, whether it shows the open floor. Pictures are slow to compare.
        let shows_floor = vec![OnceCell::new(); self.samples.stacks.len()];
        let fits_piece_in_front = |sample: &Sample| {
            let Some(inner) = self.samples.at(sample.cell - side.step()) else {
                return true;
            };
            if let Some(agrees) = self.agrees(inner) {
                return agrees;
            }
            let stack = &self.samples.stacks[inner.stack];
            inner.situation.band == Band::Floor
                && *shows_floor[inner.stack].get_or_init(|| self.level.art.shows(stack, open_floor))
        };
        let mut samples = all.to_vec();
        retain_if_enough(&mut samples, 8, |&sample| {
            self.has_rock_behind(sample, side)
        });
        retain_if_enough(&mut samples, 3, fits_piece_in_front);
        samples
    }

    /// The samples of a row of the face that is so short that it has only ends. Stacks that are
    /// common in the rings are left out, since the owner drew no face there.
    fn ends_of_face(&self, row: Band) -> Vec<Sample> {
        let in_rings = self
            .samples
            .all()
            .filter(|sample| matches!(sample.situation.band, Band::Ring(_)));
        let of_rings = tally(in_rings.map(|sample| sample.stack));
        let is_of_rings = |sample: &Sample| {
            of_rings
                .get(&sample.stack)
                .is_some_and(|&count| count >= LEAST_SUPPORT)
        };
        self.samples
            .all()
            .filter(|sample| sample.situation.band == row && !is_of_rings(sample))
            .collect()
    }

    /// Whether the wall goes on behind the sample, or has the chosen rock there.
    fn has_rock_behind(&self, sample: Sample, side: Side) -> bool {
        let Some(behind) = self.samples.at(sample.cell + side.step()) else {
            return false;
        };
        let as_rock = Sample {
            situation: Situation::ROCK,
            ..behind
        };
        let band = behind.situation.band;
        let wall_goes_on = band > sample.situation.band && band != Band::Rock;
        self.agrees(as_rock) == Some(true) || wall_goes_on
    }

    /// The best stack among the samples for a straight wall. One that is unlike `material` must be
    /// several times as common to win.
    fn best_of_material(
        &self,
        samples: &[Sample],
        side: Side,
        material: StackId,
    ) -> Option<StackId> {
        let counts = tally(samples.iter().map(|sample| sample.stack));
        let votes = self.votes(samples);
        let most = votes.first()?.support;
        let along = side.clockwise();
        let weight_of = |vote: &Vote, stack: StackId| {
            let makes_a_wall = samples
                .iter()
                .any(|&sample| sample.stack == stack && self.has_twin_along(sample, along));
            let differences = if 6 * vote.support >= most && makes_a_wall {
                self.differences(stack, material)
            } else {
                2
            };
            // Half a pillar or a door may be as common as plain wall in a small room, but makes no
            // wall by itself.
            let unevenness = if makes_a_wall {
                0
            } else {
                self.picture(stack).unevenness(along)
            };
            10_000 * (vote.support + counts[&stack])
                / (1 + 4 * differences.min(2))
                / (2 + unevenness as usize)
        };
        let candidates = votes
            .iter()
            .flat_map(|vote| vote.family.iter().map(move |&stack| (vote, stack)));
        let (_, best) = candidates.min_by_key(|&(vote, stack)| Reverse(weight_of(vote, stack)))?;
        Some(best)
    }

    /// Whether a neighbour along the wall, either way, has the sample's top tile.
    fn has_twin_along(&self, sample: Sample, along: Side) -> bool {
        let top = self.samples.stacks[sample.stack].last();
        [along, along.opposite()]
            .into_iter()
            .filter_map(|way| self.samples.at(sample.cell + way.step()))
            .any(|other| self.samples.stacks[other.stack].last() == top)
    }

    /// In how many ways two stacks seem to be of different materials.
    fn differences(&self, first: StackId, second: StackId) -> usize {
        let first = &self.samples.stacks[first];
        let second = &self.samples.stacks[second];
        let Some(&(first_layer, first_tile)) = first.last() else {
            return 0;
        };
        let Some(&(second_layer, second_tile)) = second.last() else {
            return 0;
        };
        // Colours are compared both ways: grass on dirt has the dirt's colours, but not the other
        // way round.
        let art = &self.level.art;
        let color_distance = art
            .material_distance(first, second)
            .min(art.material_distance(second, first));
        let differences = [
            first_layer != second_layer,
            first_tile.distance_in_atlas(second_tile) > NEAR_IN_ATLAS,
            color_distance > MATERIAL_DISTANCE,
        ];
        differences.into_iter().filter(|&differs| differs).count()
    }

    /// A wall for a side that the example does not show: its opposite mirrored, or else rock or any
    /// other wall.
    fn borrowed_wall(&self, side: Side, distance: i32, material: StackId) -> Stack {
        let rock = &self.rules[self.rock_rule()].usual[0];
        let wall_at = |side: Side| {
            self.piece(self.straight(side, distance))
                .filter(|&wall| wall != rock)
        };
        let mirrored = if self.level.is_isometric {
            // On the screen, a mirror trades the top with the left, and the right with the bottom.
            let mirrored_side = Side::ALL[3 - side as usize];
            wall_at(mirrored_side).map(|wall| flipped(wall, Tile::FLIP_H))
        } else if side.is_sideways() {
            wall_at(side.opposite()).map(|wall| flipped(wall, Tile::FLIP_H))
        } else if let Some(wall) = wall_at(side.opposite())
            && self.is_lit_evenly()
        {
            Some(flipped(wall, Tile::FLIP_V))
        } else {
            None
        };
        if let Some(wall) = mirrored {
            wall
        } else if distance > 1 || self.level.art.collides(rock) {
            rock.clone()
        } else {
            wall_at(side.opposite())
                .unwrap_or(&self.samples.stacks[material])
                .clone()
        }
    }

    /// Whether pieces may be turned and stood on their heads: the top and bottom walls are the side
    /// walls, turned.
    pub(super) fn is_lit_evenly(&self) -> bool {
        let is_seen_from_above = !self.level.is_isometric && self.shape.bands.face_height == 0;
        if !is_seen_from_above {
            return false;
        }
        let mut has_compared = false;
        for (across, upright) in [(Side::Up, Side::Left), (Side::Down, Side::Right)] {
            let Some(across) = self.piece(self.straight(across, 1)) else {
                continue;
            };
            let Some(upright) = self.piece(self.straight(upright, 1)) else {
                continue;
            };
            let turned = flipped(across, Tile::TRANSPOSE);
            if across == upright || !self.level.art.look_alike(&turned, upright) {
                return false;
            }
            has_compared = true;
        }
        has_compared
    }
}

/// Keeps only the samples that pass the test, provided that at least one in `one_in` does, and no
/// fewer than [`LEAST_SUPPORT`].
fn retain_if_enough(samples: &mut Vec<Sample>, one_in: usize, test: impl Fn(&Sample) -> bool) {
    let passing = samples.iter().filter(|sample| test(sample)).count();
    if passing >= LEAST_SUPPORT.max(samples.len() / one_in) {
        samples.retain(test);
    }
}

/// The stack with its top tile flipped. The ground beneath it stays as it is.
pub(super) fn flipped(stack: &Stack, flips: u16) -> Stack {
    let mut stack = stack.clone();
    if let Some((_, tile)) = stack.last_mut() {
        *tile = tile.flipped(flips);
    }
    stack
}
