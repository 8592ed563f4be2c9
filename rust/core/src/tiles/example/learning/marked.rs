//! A wall mark is also a choice: the marked cell shows how walls look in its situation.

use super::pieces::Pieces;
use super::samples::Sample;
use crate::grid::Cell;
use crate::tiles::example::Label;
use crate::tiles::example::situation::{Band, Borders, Situation};

impl Pieces<'_> {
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
            // Floor that touches only its corner seldom changes a piece that has floor along a side.
            let sides = Some(borders.without_corners()).filter(|&sides| sides != Borders::NONE);
            let situation = Situation {
                band,
                borders: sides.unwrap_or(borders),
            };
            let is_new = self.agrees(Sample {
                situation,
                ..sample
            }) != Some(true);
            // A torch may be marked only to say that it is no floor.
            let makes_a_wall =
                || !self.chosen.contains_key(&situation) || self.has_twin_beside(sample);
            if matches!(band, Band::Face(_) | Band::Ring(_)) && is_new && makes_a_wall() {
                self.choose(situation, sample.stack, &[sample]);
            }
        }
    }

    /// Whether the tile stands next to itself anywhere, as plain wall does.
    fn has_twin_beside(&self, sample: Sample) -> bool {
        let top = self.samples.stacks[sample.stack].last();
        let has_it = |cell: Cell| self.level.painting.stack(cell).last() == top;
        self.samples
            .all()
            .any(|other| has_it(other.cell) && other.cell.neighbors().into_iter().any(has_it))
    }
}
