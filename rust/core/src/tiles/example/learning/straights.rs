//! Chooses the straight walls, all of one material, from the floor outwards.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::pieces::{LEAST_SUPPORT, Pieces, Vote};
use super::samples::Sample;
use crate::grid::Side;
use crate::tiles::Tile;
use crate::tiles::example::level::{MATERIAL_DISTANCE, NEAR_IN_ATLAS, Stack, top_layer};
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::painting::{BLANK, StackId, tally};

impl Pieces<'_> {
    /// The situation of a straight wall on one side of a room, so many cells from the floor.
    pub(super) fn straight(&self, side: Side, distance: i32) -> Situation {
        let face_height = if side == Side::Up {
            self.shape.bands.face_height
        } else {
            0
        };
        if distance <= face_height {
            Situation {
                band: Band::Face(distance),
                borders: Borders::NONE,
            }
        } else {
            Situation {
                band: Band::Ring(distance - face_height),
                borders: Borders::side(side.opposite()),
            }
        }
    }

    pub(super) fn choose_straight_walls(&mut self, is_in_the_open: bool) {
        let material = self.main_material();
        self.choose_one_piece_for_all_sides(material);

        let mut unseen = Vec::new();
        for side in Side::ALL {
            let face_height = if side == Side::Up {
                self.shape.bands.face_height
            } else {
                0
            };
            for distance in 1..=face_height + self.shape.bands.rings {
                let situation = self.straight(side, distance);
                let mut samples = self.fitting_samples(side, distance);
                if samples.is_empty() && distance <= face_height {
                    samples = self.ends_of_face(situation.band);
                }
                // A platform or a pile of crates is no side of solid ground.
                if is_in_the_open
                    && self
                        .piece(Situation::ROCK)
                        .is_some_and(|rock| !rock.is_empty())
                {
                    samples.retain(|&sample| self.has_rock_behind(sample, side));
                }
                let is_in_wall = distance <= (face_height + self.shape.rings[side as usize]).max(1);
                let is_behind_rock = distance > 1
                    && self.chosen.get(&self.straight(side, distance - 1))
                        == self.chosen.get(&Situation::ROCK);
                match self.best_of_material(&samples, side, material) {
                    _ if self.chosen.contains_key(&situation) => {}
                    None => unseen.push((side, distance)),
                    Some(_) if self.is_barely_seen(side, distance) => unseen.push((side, distance)),
                    Some(stack)
                        if is_in_wall && !is_behind_rock && !self.is_rock(stack, situation) =>
                    {
                        self.choose(situation, stack, &samples)
                    }
                    Some(_) => _ = self.chosen.insert(situation, self.chosen[&Situation::ROCK]),
                }
            }
        }
        for (side, distance) in unseen {
            let stack = self.borrowed_wall(side, distance, material);
            self.choose_stack(self.straight(side, distance), stack);
        }
    }

    /// The stack that the others must go with: the rock if that lines the floor too, or else the commonest wall.
    fn main_material(&self) -> StackId {
        let mut support = BTreeMap::<StackId, usize>::new();
        for vote in Side::ALL
            .into_iter()
            .flat_map(|side| self.votes(&self.fitting_samples(side, 1)))
        {
            *support.entry(vote.stack).or_default() += vote.support;
        }
        support.remove(&BLANK);
        let rock = &self.families[self.chosen[&Situation::ROCK]];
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
        let situations = Side::ALL.map(|side| Situation {
            band: Band::Ring(1),
            borders: Borders::side(side),
        });
        let has_it = |&situation: &Situation| {
            let samples = self.samples.of(situation);
            5 * samples
                .iter()
                .filter(|sample| sample.stack == material)
                .count()
                >= samples.len()
        };
        let seen = situations
            .iter()
            .filter(|&&situation| !self.samples.of(situation).is_empty())
            .count();
        let faces_one_way = |&situation: &Situation| {
            let Some(usual) = self
                .votes(self.samples.of(situation))
                .first()
                .map(|vote| vote.stack)
            else {
                return false;
            };
            situations
                .iter()
                .filter(|&&other| {
                    self.samples
                        .of(other)
                        .iter()
                        .any(|sample| sample.stack == usual)
                })
                .count()
                == 1
        };
        if seen < 3
            || material == BLANK
            || !situations.iter().all(has_it)
            || situations.iter().any(faces_one_way)
        {
            return;
        }
        let samples = situations
            .map(|situation| self.samples.of(situation))
            .concat();
        if self.is_rock(material, situations[0]) {
            self.chosen
                .insert(situations[0], self.chosen[&Situation::ROCK]);
        } else {
            self.choose(situations[0], material, &samples);
        }
        let rule = self.chosen[&situations[0]];
        self.chosen
            .extend(situations.map(|situation| (situation, rule)));
    }

    /// A stub of a side wall is mostly the corners at its ends, so a longer one opposite says more.
    fn is_barely_seen(&self, side: Side, distance: i32) -> bool {
        let support = |side: Side| {
            self.votes(self.samples.of(self.straight(side, distance)))
                .first()
                .map_or(0, |vote| vote.support)
        };
        side.is_sideways()
            && !self.level.is_isometric
            && support(side) == 1
            && support(side.opposite()) >= LEAST_SUPPORT
    }

    fn is_rock(&self, stack: StackId, situation: Situation) -> bool {
        let rock = &self.rules[self.chosen[&Situation::ROCK]];
        matches!(situation.band, Band::Ring(_)) && rock.usual.contains(&self.samples.stacks[stack])
    }

    /// The samples that stand between the chosen pieces in front of them and behind them, unless there are too few.
    fn fitting_samples(&self, side: Side, distance: i32) -> Vec<Sample> {
        let all = self.samples.of(self.straight(side, distance));
        let open_floor = &self.rules[self.plain_rule(Band::Floor)].usual[0];
        let known = vec![OnceCell::new(); self.samples.stacks.len()];
        let fits = |sample: &Sample| {
            let Some(inner) = self.samples.at(sample.cell - side.step()) else {
                return true;
            };
            let compare = || {
                self.level
                    .art
                    .shows(&self.samples.stacks[inner.stack], open_floor)
            };
            let shows_floor = || *known[inner.stack].get_or_init(compare);
            self.agrees(inner)
                .unwrap_or_else(|| inner.situation.band == Band::Floor && shows_floor())
        };
        let has_rock_behind = |sample: &Sample| self.has_rock_behind(*sample, side);
        let mut samples = all.to_vec();
        for (test, least_share) in [
            (&has_rock_behind as &dyn Fn(&Sample) -> bool, 8),
            (&fits, 3),
        ] {
            if samples.iter().filter(|sample| test(sample)).count()
                >= LEAST_SUPPORT.max(samples.len() / least_share)
            {
                samples.retain(test);
            }
        }
        samples
    }

    /// A short face is nothing but its two ends. Where it has a piece of the rings, the owner drew no face.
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
        let behind = self.samples.at(sample.cell + side.step());
        let is_rock = |behind: Sample| {
            self.agrees(Sample {
                situation: Situation::ROCK,
                ..behind
            }) == Some(true)
        };
        behind.is_some_and(|behind| {
            is_rock(behind)
                || behind.situation.band > sample.situation.band
                    && behind.situation.band != Band::Rock
        })
    }

    /// A stack of another material must be several times as common to win.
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
        let makes_a_wall = |stack: StackId| {
            let top = self.samples.stacks[stack].last();
            let is_twin = |other: Sample| self.samples.stacks[other.stack].last() == top;
            let has_twin = |sample: &Sample| {
                [along, along.opposite()].into_iter().any(|way| {
                    self.samples
                        .at(sample.cell + way.step())
                        .is_some_and(is_twin)
                })
            };
            samples
                .iter()
                .any(|sample| sample.stack == stack && has_twin(sample))
        };
        let weight = |vote: &Vote, stack: StackId| {
            let differences = if 6 * vote.support >= most && makes_a_wall(stack) {
                self.differences(stack, material)
            } else {
                2
            };
            // Half a pillar or a door may be as common as plain wall in a small room, but makes no wall by itself.
            let unevenness = if makes_a_wall(stack) {
                0
            } else {
                self.level
                    .art
                    .picture(&self.samples.stacks[stack])
                    .unevenness(along)
            };
            10_000 * (vote.support + counts[&stack])
                / (1 + 4 * differences.min(2))
                / (2 + unevenness as usize)
        };
        let weights = votes
            .iter()
            .flat_map(|vote| vote.family.iter().map(move |&stack| (vote, stack)));
        weights
            .min_by_key(|&(vote, stack)| Reverse(weight(vote, stack)))
            .map(|(_, stack)| stack)
    }

    /// In how many ways two stacks seem to be of different materials.
    fn differences(&self, first: StackId, second: StackId) -> usize {
        let first = &self.samples.stacks[first];
        let second = &self.samples.stacks[second];
        let (Some(&(_, own)), Some(&(_, other))) = (first.last(), second.last()) else {
            return 0;
        };
        let differences = [
            top_layer(first) != top_layer(second),
            own.distance_in_atlas(other) > NEAR_IN_ATLAS,
            // Grass on dirt has the dirt's colours, but not the other way round.
            self.level
                .art
                .material_distance(first, second)
                .min(self.level.art.material_distance(second, first))
                > MATERIAL_DISTANCE,
        ];
        differences.into_iter().filter(|&differs| differs).count()
    }

    /// A wall for a side that the example does not show: its opposite mirrored, or else rock or any other wall.
    fn borrowed_wall(&self, side: Side, distance: i32, material: StackId) -> Stack {
        let rock = &self.rules[self.chosen[&Situation::ROCK]].usual[0];
        let wall_at = |side: Side| {
            self.piece(self.straight(side, distance))
                .filter(|&wall| wall != rock)
        };
        let mirrored = match (self.level.is_isometric, side) {
            (true, _) => {
                wall_at(Side::ALL[3 - side as usize]).map(|wall| flipped(wall, Tile::FLIP_H))
            }
            (_, Side::Left | Side::Right) => {
                wall_at(side.opposite()).map(|wall| flipped(wall, Tile::FLIP_H))
            }
            _ => wall_at(side.opposite())
                .filter(|_| self.is_lit_evenly())
                .map(|wall| flipped(wall, Tile::FLIP_V)),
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

    /// Whether pieces may be turned and stood on their heads: the top and bottom walls are the side walls, turned.
    pub(super) fn is_lit_evenly(&self) -> bool {
        let mut verdicts = Vec::new();
        for (level, upright) in [(Side::Up, Side::Left), (Side::Down, Side::Right)] {
            let Some(level) = self.piece(self.straight(level, 1)) else {
                continue;
            };
            let Some(upright) = self.piece(self.straight(upright, 1)) else {
                continue;
            };
            verdicts.push(
                level != upright
                    && self
                        .level
                        .art
                        .look_alike(&flipped(level, Tile::TRANSPOSE), upright),
            );
        }
        let is_seen_from_above = !self.level.is_isometric && self.shape.bands.face_height == 0;
        is_seen_from_above && !verdicts.is_empty() && !verdicts.contains(&false)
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
