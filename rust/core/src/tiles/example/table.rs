//! What was learned: a rule for each situation, and the ornaments that may stand in for some cells.

use super::level::Stack;
use super::situation::{Bands, Situation};
use crate::foundation::Seed;
use crate::grid::Cell;

/// The odds of something that always happens. Odds are counted in millionths.
pub(super) const CERTAIN: u32 = 1_000_000;

/// An index into a table's rules.
pub(super) type RuleId = usize;

/// The stacks to paint in one or more situations.
#[derive(Clone)]
pub(super) struct PieceRule {
    /// The size of the pattern that the usual stacks form. It is one cell unless the owner laid a
    /// pattern.
    pub period: Cell,
    pub usual: Vec<Stack>,
    /// Stacks that may stand alone in place of the usual one, each with the running total of their
    /// odds.
    pub variants: Vec<(Stack, u32)>,
}

impl PieceRule {
    pub(super) fn plain(stack: Stack) -> Self {
        Self {
            period: Cell::splat(1),
            usual: vec![stack],
            variants: Vec::new(),
        }
    }

    pub(super) fn pick(&self, cell: Cell, seed: impl FnOnce() -> Seed) -> &Stack {
        if !self.variants.is_empty() {
            let ticket = seed().below(CERTAIN);
            if let Some((stack, _)) = self.variants.iter().find(|&&(_, total)| ticket < total) {
                return stack;
            }
        }
        if let [only] = &self.usual[..] {
            only
        } else {
            &self.usual[phase(cell, self.period)]
        }
    }

    pub(super) fn stacks(&self) -> impl Iterator<Item = &Stack> {
        self.usual
            .iter()
            .chain(self.variants.iter().map(|(stack, _)| stack))
    }
}

/// The cell's place in a pattern, in reading order.
pub(super) fn phase(cell: Cell, period: Cell) -> usize {
    (cell.y.rem_euclid(period.y) * period.x + cell.x.rem_euclid(period.x)) as usize
}

/// Several cells that are painted whole or not at all, such as a banner.
pub(super) struct Ornament {
    /// The offset of each cell, the rule that it must have, and its stack.
    pub parts: Vec<(Cell, RuleId, Stack)>,
    pub size: Cell,
    /// The odds that it appears at any one place in a block where it fits.
    pub odds: u32,
}

pub(super) struct Table {
    pub bands: Bands,
    pub rules: Vec<PieceRule>,
    /// Indexed by band, and then by borders.
    pub rule_ids: Vec<[RuleId; 256]>,
    pub ornaments: Vec<Ornament>,
}

impl Table {
    pub(super) fn rule_id(&self, situation: Situation) -> RuleId {
        self.rule_ids[self.bands.index_of(situation.band)][usize::from(situation.borders.0)]
    }

    pub(super) fn rule(&self, situation: Situation) -> &PieceRule {
        &self.rules[self.rule_id(situation)]
    }

    /// Every stack that it may paint.
    pub(super) fn stacks(&self) -> impl Iterator<Item = &Stack> {
        let of_ornaments = self
            .ornaments
            .iter()
            .flat_map(|ornament| &ornament.parts)
            .map(|(.., stack)| stack);
        self.rules
            .iter()
            .flat_map(PieceRule::stacks)
            .chain(of_ornaments)
    }
}
