//! Decides which of an example's unusual stacks recur in a map.
//!
//! One that looks like the usual stack is a variant of it. Any other must be seen several times, in
//! different company: stairs, a sign or a door are seen once or twice, a path lies beside itself,
//! and furniture keeps to walls.

use std::collections::{BTreeMap, BTreeSet};

use super::samples::{Sample, Samples};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::tiles::example::block_cache::BLOCK;
use crate::tiles::example::level::{ExampleLevel, Stack, top_of};
use crate::tiles::example::picture::Colors;
use crate::tiles::example::situation::{Band, Borders, Situation};
use crate::tiles::example::table::{CERTAIN, Ornament, RuleId, Table};
use crate::tiles::painting::{BLANK, StackId, commonest, percent_true, tally};

/// A rule with fewer samples says nothing about how often a stack recurs.
const LEAST_SAMPLES: usize = 4;
/// How common a neighbour is by chance is judged from this many samples.
const CHANCE_SAMPLES: usize = 1000;
/// How often a stack that stands out, or a group of cells, must be seen.
const LEAST_SINGLES: usize = 3;
const LEAST_GROUPS: usize = 2;
/// A stack with a colour that is further than this from all those of the usual one stands out.
const STRANGE_COLOR: u32 = 40;
/// Edges that are nearer than this show no line.
const SAME_EDGE: u32 = 6;
/// A stack is a hole if it shows this many percent more floor than the usual one.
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
    /// The unusual cells whose stack does not even look like the usual one.
    odd: BitGrid,
    /// The samples of the unusual cells, by their rule and their stack.
    sightings: BTreeMap<(RuleId, StackId), Vec<Sample>>,
    /// The number of floor samples that touch a wall.
    floor_by_walls: usize,
}

/// Adds variants and ornaments to the table.
pub(super) fn learn(level: &ExampleLevel, samples: &Samples, table: &mut Table) {
    let survey = VarietySurvey::new(level, samples, table);
    let mut variants: Vec<(RuleId, Stack, u32)> = Vec::new();
    let mut rest = survey.unusual.clone();
    for (&(rule, stack), seen) in &survey.sightings {
        if !survey.stands_alone(rule, seen) {
            continue;
        }
        let odds = u64::from(CERTAIN) * seen.len() as u64 / survey.by_rule[rule].len() as u64;
        variants.push((rule, samples.stacks[stack].clone(), odds as u32));
        for sample in seen {
            rest.set(sample.cell, false);
        }
    }
    table.ornaments = survey.ornaments(&rest);
    for (rule, stack, odds) in variants {
        let known = &mut table.rules[rule].variants;
        let total_before = known.last().map_or(0, |&(_, total)| total);
        known.push((stack, total_before + odds));
    }
}

impl<'a> VarietySurvey<'a> {
    fn new(level: &'a ExampleLevel<'a>, samples: &'a Samples, table: &'a Table) -> Self {
        let floor_by_walls = samples.all().filter(|&sample| is_floor_by_wall(sample));
        let mut survey = Self {
            level,
            samples,
            table,
            by_rule: vec![Vec::new(); table.rules.len()],
            stack_counts: vec![0; samples.stacks.len()],
            unusual: BitGrid::new(level.painting.cells.size()),
            odd: BitGrid::new(level.painting.cells.size()),
            sightings: BTreeMap::new(),
            floor_by_walls: floor_by_walls.count(),
        };
        for sample in samples.all() {
            let rule = table.rule_id(sample.situation);
            survey.by_rule[rule].push(sample);
            survey.stack_counts[sample.stack] += 1;
            let stack = &samples.stacks[sample.stack];
            if !table.rules[rule].usual.contains(stack) {
                survey.unusual.set(sample.cell, true);
                let seen = survey.sightings.entry((rule, sample.stack)).or_default();
                seen.push(sample);
            }
        }
        for seen in survey.sightings.values() {
            if !survey.is_variant(seen[0]) {
                for sample in seen {
                    survey.odd.set(sample.cell, true);
                }
            }
        }
        survey
    }

    /// Whether one stack, which was `seen` in these places, can take the place of the usual one by
    /// itself.
    fn stands_alone(&self, rule: RuleId, seen: &[Sample]) -> bool {
        let first = seen[0];
        if !self.suits(rule, first)
            || self.is_tied_to_a_neighbor(seen)
            || self.keeps_to_walls(rule, seen)
        {
            return false;
        }
        let usual = &self.table.rules[rule].usual;
        // Elsewhere than along a straight wall, an odd stack is more likely a corner that was not
        // understood.
        let in_plain_places = seen
            .iter()
            .filter(|&&sample| is_in_plain_place(sample))
            .count();
        let recurs = in_plain_places >= LEAST_SINGLES;
        if self.is_variant(first) {
            // Swapping one tile of a pattern for another would break it.
            let is_in_pattern = usual.len() > 1;
            !is_in_pattern
                && (recurs || in_plain_places > 0 && self.has_the_usual_edges(first))
                && !self.crowds(seen, |other| other.stack == first.stack)
        } else {
            let is_mostly_here = 3 * in_plain_places >= 2 * self.stack_counts[first.stack];
            let stack = &self.samples.stacks[first.stack];
            let is_overlay = stack.len() > usual[0].len()
                && matches!(first.situation.band, Band::Floor | Band::Rock);
            let is_fragment = is_overlay && self.level.art.picture(top_of(stack)).is_cut_out();
            recurs
                && is_mostly_here
                && !is_fragment
                && !self.crowds(seen, |other| self.odd.has(other.cell))
        }
    }

    /// Whether the sample looks like its rule's usual stack.
    fn is_variant(&self, sample: Sample) -> bool {
        let art = &self.level.art;
        let stack = &self.samples.stacks[sample.stack];
        let usual = &self.table.rule(sample.situation).usual[0];
        if !art.look_alike(stack, usual) {
            return false;
        }
        let palette = Colors::of([art.picture(usual)]);
        art.picture(stack).strangest_color(&palette) <= STRANGE_COLOR
    }

    /// Whether all its edges are those of the usual stack. That rules out a junction, which differs
    /// from straight wall by no more than a thin line along one edge.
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
        let share_of_floor = |stack: &Stack| art.picture(stack).share_showing(&floor);
        let usual = &self.table.rule(sample.situation).usual[0];
        sample.situation.band != Band::Floor
            && share_of_floor(&self.samples.stacks[sample.stack]) > share_of_floor(usual) + HOLE
    }

    /// Whether a game would treat the sample's stack as it treats the usual one.
    fn suits(&self, rule: RuleId, sample: Sample) -> bool {
        let art = &self.level.art;
        let stack = &self.samples.stacks[sample.stack];
        let usual = &self.table.rules[rule].usual[0];
        let custom_data_of = |stack: &Stack| -> BTreeSet<u64> {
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
            && custom_data_of(stack) == custom_data_of(usual)
    }

    /// Whether the stack mostly has one and the same unusual neighbour on some side, as the top of
    /// a banner has its bottom.
    fn is_tied_to_a_neighbor(&self, seen: &[Sample]) -> bool {
        Side::ALL.into_iter().any(|side| {
            let beside = seen.iter().map(|sample| sample.cell + side.step());
            let unusual = beside
                .filter(|&cell| self.unusual.has(cell))
                .map(|cell| self.level.painting.stack_id(cell));
            commonest(unusual).is_some_and(|(_, count)| count >= 2 && 3 * count >= 2 * seen.len())
        })
    }

    /// Whether the stack's neighbours pass the test far more often than by chance. It then paves an
    /// area, and would look like noise if it were scattered.
    fn crowds(&self, seen: &[Sample], test: impl Fn(Sample) -> bool) -> bool {
        let rule = self.table.rule_id(seen[0].situation);
        let neighbors = seen
            .iter()
            .flat_map(|sample| sample.cell.neighbors())
            .filter_map(|cell| self.samples.at(cell))
            .filter(|other| self.table.rule_id(other.situation) == rule);
        let among_neighbors = percent_true(neighbors.map(&test));
        if among_neighbors <= 30 {
            return false;
        }
        let anywhere = self.by_rule[rule].iter().copied().take(CHANCE_SAMPLES);
        let by_chance = percent_true(anywhere.map(&test));
        among_neighbors > by_chance + 30
    }

    /// Whether a stack on the floor nearly always touches a wall, though the floor as a whole does
    /// not.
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
        for group in Regions::of(cells).cells() {
            if let Some(parts_and_size) = self.as_ornament(&group) {
                seen.push(parts_and_size);
            }
        }
        tally(seen)
            .into_iter()
            .filter(|&(_, count)| count >= LEAST_GROUPS)
            .map(|((parts, size), count)| self.ornament(parts, size, count))
            .collect()
    }

    /// The parts and the size of a group of unusual cells, if it could be an ornament.
    fn as_ornament(&self, group: &[Cell]) -> Option<(Parts, Cell)> {
        let area = Rect::around(group.iter().copied())?;
        if group.len() == 1 || area.width().max(area.height()) > LARGEST_ORNAMENT {
            return None;
        }
        let samples: Vec<Sample> = group
            .iter()
            .filter_map(|&cell| self.samples.at(cell))
            .collect();
        let rule_of = |sample: Sample| self.table.rule_id(sample.situation);
        let is_whole = group
            .iter()
            .flat_map(|cell| cell.neighbors())
            .all(|cell| self.samples.at(cell).is_some());
        let fits = samples
            .iter()
            .all(|&sample| self.suits(rule_of(sample), sample) && is_in_plain_place(sample));
        if !is_whole || !fits || self.may_be_a_gate(&samples) {
            return None;
        }
        let parts = samples
            .iter()
            .map(|&sample| (sample.cell - area.min, rule_of(sample), sample.stack));
        Some((parts.collect(), area.size()))
    }

    /// An ornament with the odds that make it as common in a map as in the example, which has it
    /// `count` times.
    fn ornament(&self, parts: Parts, size: Cell, count: usize) -> Ornament {
        // An ornament lies within one block, so the places where it fits must make up for those
        // across the block's edges.
        let places = ((BLOCK - size.x + 1) * (BLOCK - size.y + 1)) as u64;
        let samples_by_part = parts.iter().map(|&(_, rule, _)| self.by_rule[rule].len());
        let samples = samples_by_part.min().unwrap_or(1) as u64;
        let odds = u64::from(CERTAIN) * count as u64 * (BLOCK * BLOCK) as u64 / (samples * places);
        let parts = parts
            .into_iter()
            .map(|(offset, rule, stack)| (offset, rule, self.samples.stacks[stack].clone()));
        Ornament {
            parts: parts.collect(),
            size,
            odds: odds as u32,
        }
    }

    /// Whether the group takes more than one cell at the foot of a wall, as a gate does.
    fn may_be_a_gate(&self, group: &[Sample]) -> bool {
        let is_wall_foot = |sample: &&Sample| {
            sample.situation.band != Band::Floor && self.samples.is_beside_floor(sample.cell)
        };
        group.iter().filter(is_wall_foot).count() > 1
    }
}

/// Whether the sample is floor, rock or straight wall, and not a corner or an end.
fn is_in_plain_place(sample: Sample) -> bool {
    let Situation { band, borders } = sample.situation;
    match band {
        Band::Ring(_) => borders.is_one_side(),
        Band::Face(_) => borders == Borders::NONE,
        Band::Floor | Band::Rock => true,
    }
}

fn is_floor_by_wall(sample: Sample) -> bool {
    sample.situation.band == Band::Floor && sample.situation.borders != Borders::NONE
}
