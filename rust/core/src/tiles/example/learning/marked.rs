//! A wall mark is also a choice: the marked cell shows how walls look in its situation.

use super::pieces::PieceChooser;
use super::samples::Sample;
use crate::grid::Cell;
use crate::tiles::example::Label;
use crate::tiles::example::situation::{Band, Borders, Situation};

impl PieceChooser<'_> {
    pub(super) fn choose_marked_walls(&mut self) {
        let marked = self
            .level
            .marks
            .iter()
            .filter(|(_, label)| **label == Label::Wall);
        for (&cell, _) in marked {
            let Some(sample) = self.samples.at(cell - self.level.painting.corner) else {
                continue;
            };
            let Situation { band, borders } = sample.situation;
            if !matches!(band, Band::Face(_) | Band::Ring(_)) {
                continue;
            }
            // Floor that touches only its corner seldom changes a piece that has floor along a
            // side.
            let sides = borders.without_corners();
            let borders = if sides == Borders::NONE {
                borders
            } else {
                sides
            };
            let situation = Situation { band, borders };
            let should_choose = match self.agrees(Sample {
                situation,
                ..sample
            }) {
                None => true,
                Some(true) => false,
                // A torch may be marked only to say that it is no floor.
                Some(false) => self.has_twin_beside(sample),
            };
            if should_choose {
                self.choose(situation, sample.stack, &[sample]);
            }
        }
    }

    /// Whether the sample's top tile stands next to itself anywhere, as plain wall does.
    fn has_twin_beside(&self, sample: Sample) -> bool {
        let top = self.samples.stacks[sample.stack].last();
        let has_top = |cell: Cell| self.level.painting.stack(cell).last() == top;
        self.samples
            .all()
            .any(|other| has_top(other.cell) && other.cell.neighbors().into_iter().any(has_top))
    }
}
