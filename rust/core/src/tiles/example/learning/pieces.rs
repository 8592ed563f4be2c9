//! The pieces that have been chosen so far. Each choice leans on those before it, so that
//! neighbours fit together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::pattern;
use super::samples::{Sample, Samples};
use super::shape::WallShape;
use crate::grid::Side;
use crate::tiles::example::TilePicture;
use crate::tiles::example::autotile::Autotile;
use crate::tiles::example::level::{ExampleLevel, Stack};
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::example::table::{PieceRule, RuleId, Table};
use crate::tiles::painting::{BLANK, StackId, percent_true, tally};

/// Fewer samples than this may agree by chance.
pub(super) const LEAST_SUPPORT: usize = 3;
/// Only this many of a situation's commonest stacks are compared with each other.
const MOST_RIVALS: usize = 24;

pub(super) struct PieceChooser<'a> {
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
    /// The number of those samples.
    pub support: usize,
    /// The stacks of those samples.
    pub family: Vec<StackId>,
}

impl<'a> PieceChooser<'a> {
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

    /// Chooses the open floor, and a piece for each side along which the floor has tiles of its
    /// own, such as a shadow.
    pub(super) fn choose_floor(&mut self, paving: &Stack) {
        let paving = self.samples.id_of(paving).unwrap_or(BLANK);
        let in_the_open = self.samples.of(Situation::OPEN_FLOOR);
        self.choose(Situation::OPEN_FLOOR, paving, in_the_open);
        let open_counts = tally(in_the_open.iter().map(|sample| sample.stack));
        for side in Side::ALL {
            let situation = Situation::along(Band::Floor, side);
            let along = self.samples.of(situation);
            // A stack belongs to this side if at most 2% of the open floor has it.
            let is_own = |sample: &Sample| {
                let in_open = open_counts.get(&sample.stack).unwrap_or(&0);
                sample.stack != paving && 50 * in_open <= in_the_open.len()
            };
            let own: Vec<Sample> = along.iter().copied().filter(is_own).collect();
            let Some(vote) = self.best_vote(&own) else {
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

    /// Rock is left empty unless the example mostly fills it. In the open it is the inside of solid
    /// ground.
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
            self.best_vote(&painted(&nearest))
                .filter(|vote| vote.support > 1)
        } else if 2 * painted(&nearest).len() > nearest.len() {
            let filling = painted(all);
            let is_plain =
                |vote: &Vote| vote.support >= LEAST_SUPPORT && 4 * vote.support > filling.len();
            self.best_vote(&filling).filter(is_plain)
        } else {
            None
        };
        match rock {
            Some(vote) => self.choose(Situation::ROCK, vote.stack, all),
            None => self.choose(Situation::ROCK, BLANK, &[]),
        }
    }

    /// The first cells behind one side's wall. Where an opaque wall ends with the painting, nothing
    /// is known of them.
    fn behind_straight_wall(&self, side: Side) -> impl Iterator<Item = Sample> {
        let rings = self.shape.rings[side as usize].max(1);
        let outermost = Situation::along(Band::Ring(rings), side.opposite());
        let walls = self.samples.of(outermost);
        walls.iter().filter_map(move |wall| {
            let behind = self.samples.at(wall.cell + side.step())?;
            let is_cut_off = !self.level.painting.painted_area().contains(behind.cell)
                && self.picture(wall.stack).is_opaque();
            (!is_cut_off && behind.situation.band > wall.situation.band).then_some(behind)
        })
    }

    /// A narrow stream has no middle, so its commonest stack serves.
    pub(super) fn choose_middle_of_feature(&mut self) {
        let mut middle = self.samples.of(Situation::ROCK).to_vec();
        if middle.is_empty() {
            middle.extend(self.samples.all());
        }
        let stack = self.best_vote(&middle).map_or(BLANK, |vote| vote.stack);
        self.choose(Situation::ROCK, stack, &middle);
    }

    /// The stacks of the samples, best first. Variants of one piece support each other.
    pub(super) fn votes(&self, samples: &[Sample]) -> Vec<Vote> {
        let mut counts = Vec::from_iter(tally(samples.iter().map(|sample| sample.stack)));
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.truncate(MOST_RIVALS);
        let mut votes: Vec<Vote> = Vec::new();
        for &(stack, count) in &counts {
            let alike = votes
                .iter_mut()
                .find(|vote| self.look_alike(vote.stack, stack));
            match alike {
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

    pub(super) fn best_vote(&self, samples: &[Sample]) -> Option<Vote> {
        self.votes(samples).into_iter().next()
    }

    /// Makes a rule of the stack, or of the pattern that it is a part of among `samples`.
    pub(super) fn choose(&mut self, situation: Situation, stack: StackId, samples: &[Sample]) {
        let mut rule = PieceRule::plain(self.samples.stacks[stack].clone());
        let mut usual = vec![stack];
        if let Some((period, repeat)) = pattern::find(samples)
            && repeat.contains(&stack)
            && !repeat.contains(&BLANK)
        {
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
        self.add_rule(situation, rule, family);
    }

    fn add_rule(&mut self, situation: Situation, rule: PieceRule, family: BTreeSet<StackId>) {
        self.chosen.insert(situation, self.rules.len());
        self.rules.push(rule);
        self.families.push(family);
    }

    /// Gives the situation one stack. If that is a piece of this band or plain rock, the two share
    /// their variety.
    pub(super) fn choose_stack(&mut self, situation: Situation, stack: Stack) {
        let is_wall = situation.band != Band::Floor;
        let may_share =
            |other: Situation| other.band == situation.band || is_wall && other == Situation::ROCK;
        let known = self
            .chosen
            .iter()
            .find(|&(&other, &rule)| may_share(other) && self.is_usual_in(rule, &stack));
        if let Some((_, &rule)) = known {
            self.chosen.insert(situation, rule);
            return;
        }
        let mut family = BTreeSet::new();
        if let Some(id) = self.samples.id_of(&stack) {
            family.insert(id);
        }
        self.add_rule(situation, PieceRule::plain(stack), family);
    }

    /// Whether the stack is the rule's piece, or a part of the rule's pattern that the example has.
    fn is_usual_in(&self, rule: RuleId, stack: &Stack) -> bool {
        let usual = &self.rules[rule].usual;
        let is_in_family = self.families[rule]
            .iter()
            .any(|&own| self.samples.stacks[own] == *stack);
        usual[0] == *stack || is_in_family && usual.contains(stack)
    }

    pub(super) fn picture(&self, stack: StackId) -> Rc<TilePicture> {
        self.level.art.picture(&self.samples.stacks[stack])
    }

    pub(super) fn look_alike(&self, first: StackId, second: StackId) -> bool {
        self.level
            .art
            .look_alike(&self.samples.stacks[first], &self.samples.stacks[second])
    }

    /// The rule for plain rock, which is chosen before any wall.
    pub(super) fn rock_rule(&self) -> RuleId {
        self.chosen[&Situation::ROCK]
    }

    /// How many rows of face the wall on this side of a room has.
    pub(super) fn face_height(&self, side: Side) -> i32 {
        if side == Side::Up {
            self.shape.bands.face_height
        } else {
            0
        }
    }

    /// The situation of a straight wall on one side of a room, `distance` cells from the floor.
    pub(super) fn straight(&self, side: Side, distance: i32) -> Situation {
        let face_height = self.face_height(side);
        if distance <= face_height {
            Situation::plain(Band::Face(distance))
        } else {
            Situation::along(Band::Ring(distance - face_height), side.opposite())
        }
    }

    /// The usual stack for the situation, if one has been chosen.
    pub(super) fn piece(&self, situation: Situation) -> Option<&Stack> {
        Some(&self.rules[*self.chosen.get(&situation)?].usual[0])
    }

    /// The band's piece for each side that the floor can be on.
    pub(super) fn straight_pieces(&self, band: Band) -> [Option<&Stack>; 4] {
        Side::ALL.map(|side| self.piece(Situation::along(band, side)))
    }

    /// Whether the sample has the piece that was chosen for its situation. `None` if none has been
    /// yet.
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
            Band::Ring(_) => self.rock_rule(),
            _ => self.chosen[&Situation::plain(band)],
        }
    }

    /// Whether the walls are one ring with the same piece on every side. Two rooms can then share a
    /// wall that is one cell thick.
    pub(super) fn is_one_piece_all_round(&self) -> bool {
        let walls = self.straight_pieces(Band::Ring(1));
        self.shape.bands.rings == 1 && walls.iter().all(|wall| *wall == walls[0])
    }

    /// The percentage of the straight walls beside the floor that have the chosen piece.
    pub(super) fn share_explained(&self) -> usize {
        let walls = Side::ALL
            .into_iter()
            .flat_map(|side| self.samples.of(self.straight(side, 1)));
        percent_true(walls.map(|&sample| self.agrees(sample) == Some(true)))
    }

    pub(super) fn into_table(self) -> Table {
        let rules_of = |band: Band| {
            std::array::from_fn(|ring| {
                let borders = Borders(ring as u8);
                let own = self.chosen.get(&Situation { band, borders });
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
