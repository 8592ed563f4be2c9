//! Decides which of an example's unusual stacks recur in a map.
//!
//! One that looks like the usual stack is a variant of it. Any other must be seen several times, in different
//! company: stairs, a sign or a door are seen once or twice, a path lies beside itself, and furniture keeps to walls.

use std::collections::{BTreeMap, BTreeSet};

use super::samples::{Sample, Samples};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::tiles::example::block_cache::BLOCK;
use crate::tiles::example::level::{ExampleLevel, Stack};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::example::table::{CERTAIN, Ornament, RuleId, Table};
use crate::tiles::painting::{BLANK, StackId, commonest, tally};

/// A rule with fewer samples says nothing about how often a stack recurs.
const LEAST_SAMPLES: usize = 4;
/// What is common by chance is judged from so many.
const CHANCE_SAMPLES: usize = 1000;
/// How often a stack that stands out, or a group of cells, must be seen.
const LEAST_SINGLES: usize = 3;
const LEAST_GROUPS: usize = 2;
/// A stack with a colour that is further than this from all those of the usual one stands out.
const STRANGE_COLOR: u32 = 40;
/// Edges that are nearer than this show no line.
const SAME_EDGE: u32 = 6;
/// The percentage of a cell that makes a hole.
const HOLE: usize = 12;
/// A larger group of unusual cells is a part of the owner's level.
const LARGEST_ORNAMENT: i32 = 6;

/// The offset, the rule and the stack of each cell of an ornament.
type Parts = Vec<(Cell, RuleId, StackId)>;

struct VarietySurvey<'a> {
    level: &'a ExampleLevel<'a>,
    samples: &'a Samples,
    table: &'a Table,
    /// The samples of each rule.
    by_rule: Vec<Vec<Sample>>,
    /// The number of samples with each stack.
    stack_counts: Vec<usize>,
    /// The cells whose stack is not their rule's usual one.
    unusual: BitGrid,
    /// Those of them that do not look like it either.
    odd: BitGrid,
    floor_by_walls: usize,
}

pub(super) fn learn(level: &ExampleLevel, samples: &Samples, table: &mut Table) {
    let mut survey = VarietySurvey {
        level,
        samples,
        table,
        by_rule: vec![Vec::new(); table.rules.len()],
        stack_counts: vec![0; samples.stacks.len()],
        odd: BitGrid::new(level.painting.cells.size()),
        unusual: BitGrid::new(level.painting.cells.size()),
        floor_by_walls: samples
            .all()
            .filter(|&sample| is_floor_by_wall(sample))
            .count(),
    };
    let mut groups = BTreeMap::<(RuleId, StackId), Vec<Sample>>::new();
    for sample in samples.all() {
        let rule = table.rule_id(sample.situation);
        survey.by_rule[rule].push(sample);
        survey.stack_counts[sample.stack] += 1;
        if !table.rules[rule]
            .usual
            .contains(&samples.stacks[sample.stack])
        {
            survey.unusual.set(sample.cell, true);
            groups.entry((rule, sample.stack)).or_default().push(sample);
        }
    }
    for seen in groups.values() {
        if !survey.is_variant(seen[0]) {
            seen.iter()
                .for_each(|sample| survey.odd.set(sample.cell, true));
        }
    }

    let mut variants: Vec<(RuleId, Stack, u32)> = Vec::new();
    let mut rest = survey.unusual.clone();
    for ((rule, stack), seen) in groups
        .iter()
        .filter(|&(&(rule, _), seen)| survey.stands_alone(rule, seen))
    {
        let odds = u64::from(CERTAIN) * seen.len() as u64 / survey.by_rule[*rule].len() as u64;
        variants.push((*rule, samples.stacks[*stack].clone(), odds as u32));
        seen.iter().for_each(|sample| rest.set(sample.cell, false));
    }
    table.ornaments = survey.ornaments(&rest);
    for (rule, stack, odds) in variants {
        let known = &mut table.rules[rule].variants;
        known.push((stack, known.last().map_or(0, |&(_, total)| total) + odds));
    }
}

impl VarietySurvey<'_> {
    /// Whether one stack, which was `seen` in these places, can take the place of the usual one by itself.
    fn stands_alone(&self, rule: RuleId, seen: &[Sample]) -> bool {
        if !self.suits(rule, seen[0])
            || self.is_tied_to_a_neighbor(seen)
            || self.keeps_to_walls(rule, seen)
        {
            return false;
        }
        let usual = &self.table.rules[rule].usual;
        // Elsewhere than along a straight wall, an odd stack is more likely a corner that was not understood.
        let in_plain_places = seen
            .iter()
            .filter(|&&sample| self.is_in_plain_place(sample))
            .count();
        if self.is_variant(seen[0]) {
            // Swapping one tile of a pattern for another would break it.
            usual.len() == 1
                && (in_plain_places >= LEAST_SINGLES
                    || in_plain_places > 0 && self.has_the_usual_edges(seen[0]))
                && !self.crowds(seen, |other| other.stack == seen[0].stack)
        } else {
            let is_at_home = 3 * in_plain_places >= 2 * self.stack_counts[seen[0].stack];
            let is_odd = |other: Sample| self.odd.has(other.cell);
            let stack = &self.samples.stacks[seen[0].stack];
            let is_overlay = stack.len() > usual[0].len()
                && matches!(seen[0].situation.band, Band::Floor | Band::Rock);
            let is_part = is_overlay
                && self
                    .level
                    .art
                    .picture(&stack[stack.len() - 1..])
                    .is_cut_out();
            in_plain_places >= LEAST_SINGLES && is_at_home && !is_part && !self.crowds(seen, is_odd)
        }
    }

    /// Whether the sample looks like its rule's usual stack.
    fn is_variant(&self, sample: Sample) -> bool {
        let art = &self.level.art;
        let stack = &self.samples.stacks[sample.stack];
        let usual = &self.table.rule(sample.situation).usual[0];
        art.look_alike(stack, usual)
            && art
                .picture(stack)
                .strangest_color(&Colors::of([art.picture(usual)]))
                <= STRANGE_COLOR
    }

    /// A junction differs from straight wall by no more than a thin line along one edge.
    fn has_the_usual_edges(&self, sample: Sample) -> bool {
        let own = self.level.art.picture(&self.samples.stacks[sample.stack]);
        let usual = self
            .level
            .art
            .picture(&self.table.rule(sample.situation).usual[0]);
        Side::ALL
            .into_iter()
            .all(|side| own.edge_distance(&usual, side) <= SAME_EDGE)
    }

    /// Whether it shows the floor where the usual stack has none, as a clearing does in a forest.
    fn is_a_hole(&self, sample: Sample) -> bool {
        let art = &self.level.art;
        let floor = art.picture(&self.table.rule(Situation::OPEN_FLOOR).usual[0]);
        let showing = |stack: &Stack| art.picture(stack).share_showing(&floor);
        let usual = &self.table.rule(sample.situation).usual[0];
        sample.situation.band != Band::Floor
            && showing(&self.samples.stacks[sample.stack]) > showing(usual) + HOLE
    }

    fn is_in_plain_place(&self, sample: Sample) -> bool {
        let borders = sample.situation.borders;
        match sample.situation.band {
            Band::Ring(_) => Side::ALL
                .into_iter()
                .any(|side| borders == Borders::side(side)),
            Band::Face(_) => borders == Borders::NONE,
            Band::Floor | Band::Rock => true,
        }
    }

    /// Whether a game would treat the sample's stack as it treats the usual one.
    fn suits(&self, rule: RuleId, sample: Sample) -> bool {
        let art = &self.level.art;
        let stack = &self.samples.stacks[sample.stack];
        let usual = &self.table.rules[rule].usual[0];
        let data = |stack: &Stack| -> BTreeSet<u64> {
            stack
                .iter()
                .map(|&tile| art.facts(tile).data_hash)
                .filter(|&hash| hash != 0)
                .collect()
        };
        let is_empty_rock = usual.is_empty() && sample.situation.band != Band::Floor;
        self.by_rule[rule].len() >= LEAST_SAMPLES
            && sample.stack != BLANK
            && !is_empty_rock
            && !self.is_a_hole(sample)
            && art.collides(stack) == art.collides(usual)
            && data(stack) == data(usual)
    }

    /// Whether on some side it mostly has one unusual stack, as the top of a banner has its bottom.
    fn is_tied_to_a_neighbor(&self, seen: &[Sample]) -> bool {
        Side::ALL.into_iter().any(|side| {
            let beside = seen.iter().map(|sample| sample.cell + side.step());
            let unusual = beside
                .filter(|&cell| self.unusual.has(cell))
                .map(|cell| self.level.painting.stack_id(cell));
            commonest(unusual).is_some_and(|(_, count)| count >= 2 && 3 * count >= 2 * seen.len())
        })
    }

    /// Whether it has such neighbours far more often than by chance. It then paves an area, and would look like noise
    /// if it were scattered.
    fn crowds(&self, seen: &[Sample], is_such: impl Fn(Sample) -> bool) -> bool {
        let rule = self.table.rule_id(seen[0].situation);
        let percent_such = |samples: &mut dyn Iterator<Item = Sample>| {
            let counts = tally(samples.map(&is_such));
            100 * counts.get(&true).unwrap_or(&0) / counts.values().sum::<usize>().max(1)
        };
        let neighbors = seen
            .iter()
            .flat_map(|sample| sample.cell.neighbors())
            .filter_map(|cell| self.samples.at(cell));
        let beside_it = percent_such(
            &mut neighbors.filter(|other| self.table.rule_id(other.situation) == rule),
        );
        beside_it > 30
            && beside_it
                > 30 + percent_such(&mut self.by_rule[rule].iter().copied().take(CHANCE_SAMPLES))
    }

    fn keeps_to_walls(&self, rule: RuleId, seen: &[Sample]) -> bool {
        let by_walls = seen
            .iter()
            .filter(|&&sample| is_floor_by_wall(sample))
            .count();
        let is_open_floor = rule == self.table.rule_id(Situation::OPEN_FLOOR);
        is_open_floor
            && 10 * by_walls >= 9 * seen.len()
            && 10 * self.floor_by_walls < 9 * self.by_rule[rule].len()
    }

    /// The groups of these cells that the example has more than once.
    fn ornaments(&self, cells: &BitGrid) -> Vec<Ornament> {
        let mut seen = Vec::new();
        for group in Regions::of(cells)
            .cells()
            .into_iter()
            .filter(|group| group.len() > 1)
        {
            let area = Rect::around(group.iter().copied()).unwrap_or_default();
            let samples: Vec<Sample> = group
                .iter()
                .filter_map(|&cell| self.samples.at(cell))
                .collect();
            let rule_of = |sample: &Sample| self.table.rule_id(sample.situation);
            let is_whole = group
                .iter()
                .flat_map(|cell| cell.neighbors())
                .all(|cell| self.samples.at(cell).is_some());
            let fits = samples.iter().all(|sample| {
                self.suits(rule_of(sample), *sample) && self.is_in_plain_place(*sample)
            });
            if is_whole
                && fits
                && area.width().max(area.height()) <= LARGEST_ORNAMENT
                && !self.may_be_a_gate(&samples)
            {
                let parts: Vec<_> = samples
                    .iter()
                    .map(|it| (it.cell - area.min, rule_of(it), it.stack))
                    .collect();
                seen.push((parts, area.size()));
            }
        }
        let repeated = tally(seen)
            .into_iter()
            .filter(|&(_, count)| count >= LEAST_GROUPS);
        let ornament = |((parts, size), count): ((Parts, Cell), usize)| {
            // An ornament lies within one block, so each place there stands in for those across the block's edges.
            let places = ((BLOCK - size.x + 1) * (BLOCK - size.y + 1)) as u64;
            let samples = parts
                .iter()
                .map(|&(_, rule, _)| self.by_rule[rule].len())
                .min()
                .unwrap_or(1) as u64;
            let odds =
                u64::from(CERTAIN) * count as u64 * (BLOCK * BLOCK) as u64 / (samples * places);
            let parts = parts
                .into_iter()
                .map(|(offset, rule, stack)| (offset, rule, self.samples.stacks[stack].clone()));
            Ornament {
                parts: parts.collect(),
                size,
                odds: odds as u32,
            }
        };
        repeated.map(ornament).collect()
    }

    /// Something wide at the foot of a wall.
    fn may_be_a_gate(&self, group: &[Sample]) -> bool {
        let is_floor = |cell: Cell| {
            self.samples
                .at(cell)
                .is_some_and(|other| other.situation.band == Band::Floor)
        };
        group
            .iter()
            .filter(|sample| {
                !is_floor(sample.cell) && sample.cell.neighbors().into_iter().any(is_floor)
            })
            .count()
            > 1
    }
}

fn is_floor_by_wall(sample: Sample) -> bool {
    sample.situation.band == Band::Floor && sample.situation.borders != Borders::NONE
}
