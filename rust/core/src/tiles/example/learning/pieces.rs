//! The pieces that have been chosen so far. Each choice leans on those before it, so that neighbours fit together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::pattern;
use super::samples::{Sample, Samples};
use super::shape::WallShape;
use crate::grid::Side;
use crate::tiles::example::autotile::Autotile;
use crate::tiles::example::level::{ExampleLevel, Stack};
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::example::table::{PieceRule, RuleId, Table};
use crate::tiles::painting::{BLANK, StackId, tally};

/// Fewer samples than this may agree by chance.
pub(super) const LEAST_SUPPORT: usize = 3;
/// Only so many of a situation's commonest stacks are compared with each other.
const MOST_RIVALS: usize = 24;

pub(super) struct Pieces<'a> {
    pub level: &'a ExampleLevel<'a>,
    pub samples: &'a Samples,
    pub shape: WallShape,
    pub autotiles: &'a [Autotile],
    pub rules: Vec<PieceRule>,
    /// For each rule, the example's stacks that count as that piece.
    pub families: Vec<BTreeSet<StackId>>,
    pub chosen: BTreeMap<Situation, RuleId>,
}

/// A stack, and the samples that look like it.
pub(super) struct Vote {
    pub stack: StackId,
    pub support: usize,
    /// The stacks of those samples.
    pub family: Vec<StackId>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(
        level: &'a ExampleLevel<'a>,
        samples: &'a Samples,
        shape: WallShape,
        autotiles: &'a [Autotile],
    ) -> Self {
        Self {
            level,
            samples,
            shape,
            autotiles,
            rules: Vec::new(),
            families: Vec::new(),
            chosen: BTreeMap::new(),
        }
    }

    /// The open floor, and each side along which it has tiles of its own, such as a shadow.
    pub(super) fn choose_floor(&mut self, paving: &Stack) {
        let paving = self
            .samples
            .stacks
            .iter()
            .position(|stack| stack == paving)
            .unwrap_or(BLANK);
        let in_the_open = self.samples.of(Situation::OPEN_FLOOR);
        self.choose(Situation::OPEN_FLOOR, paving, in_the_open);
        let open_counts = tally(in_the_open.iter().map(|sample| sample.stack));
        for side in Side::ALL {
            let situation = Situation {
                band: Band::Floor,
                borders: Borders::side(side),
            };
            let along = self.samples.of(situation);
            let is_own = |sample: &Sample| {
                sample.stack != paving
                    && 50 * open_counts.get(&sample.stack).unwrap_or(&0) <= in_the_open.len()
            };
            let own: Vec<Sample> = along.iter().copied().filter(is_own).collect();
            let Some(vote) = self.votes(&own).into_iter().next() else {
                continue;
            };
            if vote.support >= LEAST_SUPPORT
                && 2 * vote.support > along.len()
                && 4 * own.len() >= 3 * along.len()
            {
                self.choose(situation, vote.stack, &own);
            }
        }
    }

    /// Rock is left empty unless the example mostly fills it. In the open it is the inside of solid ground.
    pub(super) fn choose_rock(&mut self, is_in_the_open: bool) {
        let all = self.samples.of(Situation::ROCK);
        let nearest: Vec<Sample> = Side::ALL
            .into_iter()
            .flat_map(|side| self.behind_straight_wall(side))
            .collect();
        let painted = |samples: &[Sample]| -> Vec<Sample> {
            samples
                .iter()
                .copied()
                .filter(|sample| sample.stack != BLANK)
                .collect()
        };
        let rock = if is_in_the_open {
            self.votes(&painted(&nearest))
                .into_iter()
                .next()
                .filter(|vote| vote.support > 1)
        } else {
            let filling = painted(all);
            let is_filled = 2 * painted(&nearest).len() > nearest.len();
            let is_plain =
                |vote: &Vote| vote.support >= LEAST_SUPPORT && 4 * vote.support > filling.len();
            self.votes(&filling)
                .into_iter()
                .next()
                .filter(|vote| is_filled && is_plain(vote))
        };
        match rock {
            Some(vote) => self.choose(Situation::ROCK, vote.stack, all),
            None => self.choose(Situation::ROCK, BLANK, &[]),
        }
    }

    /// The first cells behind one side's wall. Where an opaque wall ends with the painting, nothing is known of them.
    fn behind_straight_wall(&self, side: Side) -> impl Iterator<Item = Sample> {
        let rings = self.shape.rings[side as usize].max(1);
        let walls = self.samples.of(Situation {
            band: Band::Ring(rings),
            borders: Borders::side(side.opposite()),
        });
        walls.iter().filter_map(move |wall| {
            let behind = self.samples.at(wall.cell + side.step())?;
            let is_cut_off = !self.level.painting.painted_area().contains(behind.cell)
                && self
                    .level
                    .art
                    .picture(&self.samples.stacks[wall.stack])
                    .is_opaque();
            (!is_cut_off && behind.situation.band > wall.situation.band).then_some(behind)
        })
    }

    /// A narrow stream has no middle, so its commonest stack serves.
    pub(super) fn choose_middle_of_feature(&mut self) {
        let mut middle = self.samples.of(Situation::ROCK).to_vec();
        if middle.is_empty() {
            middle.extend(self.samples.all());
        }
        let stack = self.votes(&middle).first().map_or(BLANK, |vote| vote.stack);
        self.choose(Situation::ROCK, stack, &middle);
    }

    /// The stacks of the samples, best first. Variants of one piece support each other.
    pub(super) fn votes(&self, samples: &[Sample]) -> Vec<Vote> {
        let mut counts = Vec::from_iter(tally(samples.iter().map(|sample| sample.stack)));
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.truncate(MOST_RIVALS);
        let mut votes: Vec<Vote> = Vec::new();
        for &(stack, count) in &counts {
            match votes
                .iter_mut()
                .find(|vote| self.look_alike(vote.stack, stack))
            {
                Some(vote) => {
                    vote.support += count;
                    vote.family.push(stack);
                }
                None => votes.push(Vote {
                    stack,
                    support: count,
                    family: vec![stack],
                }),
            }
        }
        votes.sort_by_key(|vote| Reverse(vote.support));
        votes
    }

    /// Makes a rule of the stack, or of the pattern that it is a part of among `samples`.
    pub(super) fn choose(&mut self, situation: Situation, stack: StackId, samples: &[Sample]) {
        let mut rule = PieceRule::plain(self.samples.stacks[stack].clone());
        let mut usual = vec![stack];
        let pattern = pattern::find(samples)
            .filter(|(_, repeat)| repeat.contains(&stack) && !repeat.contains(&BLANK));
        if let Some((period, repeat)) = pattern {
            rule.period = period;
            rule.usual = repeat
                .iter()
                .map(|&stack| self.samples.stacks[stack].clone())
                .collect();
            usual = repeat;
        }
        let seen: BTreeSet<StackId> = samples.iter().map(|sample| sample.stack).collect();
        let mut family: BTreeSet<StackId> = seen
            .into_iter()
            .filter(|&other| usual.iter().any(|&own| self.look_alike(own, other)))
            .collect();
        family.extend(usual);
        self.chosen.insert(situation, self.rules.len());
        self.rules.push(rule);
        self.families.push(family);
    }

    /// Gives the situation one stack. If that is a piece of this band or plain rock, the two share their variety.
    pub(super) fn choose_stack(&mut self, situation: Situation, stack: Stack) {
        let is_wall = situation.band != Band::Floor;
        let is_near = |other: &Situation| {
            other.band == situation.band || is_wall && *other == Situation::ROCK
        };
        let is_it = |rule: RuleId| {
            self.families[rule]
                .iter()
                .any(|&own| self.samples.stacks[own] == stack)
                && self.rules[rule].usual.contains(&stack)
                || self.rules[rule].usual[0] == stack
        };
        let known = self
            .chosen
            .iter()
            .find(|&(other, &rule)| is_near(other) && is_it(rule));
        let rule = known.map_or(self.rules.len(), |(_, &rule)| rule);
        if known.is_none() {
            self.families.push(
                self.samples
                    .stacks
                    .iter()
                    .position(|own| *own == stack)
                    .into_iter()
                    .collect(),
            );
            self.rules.push(PieceRule::plain(stack));
        }
        self.chosen.insert(situation, rule);
    }

    pub(super) fn look_alike(&self, first: StackId, second: StackId) -> bool {
        self.level
            .art
            .look_alike(&self.samples.stacks[first], &self.samples.stacks[second])
    }

    pub(super) fn piece(&self, situation: Situation) -> Option<&Stack> {
        Some(&self.rules[*self.chosen.get(&situation)?].usual[0])
    }

    /// The band's piece for each side that the floor can be on.
    pub(super) fn straight_pieces(&self, band: Band) -> [Option<&Stack>; 4] {
        Side::ALL.map(|side| {
            self.piece(Situation {
                band,
                borders: Borders::side(side),
            })
        })
    }

    /// Whether the sample has the piece that was chosen for its situation. `None` if none has been yet.
    pub(super) fn agrees(&self, sample: Sample) -> Option<bool> {
        let rule = *self.chosen.get(&sample.situation)?;
        let own = &self.samples.stacks[sample.stack];
        Some(
            self.families[rule].contains(&sample.stack)
                || self.level.art.look_alike(own, &self.rules[rule].usual[0]),
        )
    }

    /// The rule for a cell of the band that borders on nothing.
    pub(super) fn plain_rule(&self, band: Band) -> RuleId {
        match band {
            Band::Ring(_) => self.chosen[&Situation::ROCK],
            _ => {
                self.chosen[&Situation {
                    band,
                    borders: Borders::NONE,
                }]
            }
        }
    }

    /// Walls of a single piece can be as thin as they like.
    pub(super) fn is_one_piece_all_round(&self) -> bool {
        let walls = self.straight_pieces(Band::Ring(1));
        self.shape.bands.rings == 1 && walls.iter().all(|wall| *wall == walls[0])
    }

    pub(super) fn share_explained(&self) -> usize {
        let walls = Side::ALL
            .into_iter()
            .flat_map(|side| self.samples.of(self.straight(side, 1)));
        let counts = tally(walls.map(|&sample| self.agrees(sample) == Some(true)));
        100 * counts.get(&true).unwrap_or(&0) / counts.values().sum::<usize>().max(1)
    }

    pub(super) fn into_table(self) -> Table {
        let rules_of = |band: Band| {
            std::array::from_fn(|ring| {
                let own = self.chosen.get(&Situation {
                    band,
                    borders: Borders(ring as u8),
                });
                own.copied().unwrap_or_else(|| self.plain_rule(band))
            })
        };
        let rule_ids = self.shape.bands.all().map(rules_of).collect();
        Table {
            bands: self.shape.bands,
            rules: self.rules,
            rule_ids,
            ornaments: Vec::new(),
        }
    }
}
