//! The cells that teach a look, each with its situation.

use std::collections::BTreeMap;

use crate::grid::{BitGrid, Cell, Grid};
use crate::tiles::example::level::{ExampleLevel, Stack};
use crate::tiles::example::reading::Reading;
use crate::tiles::example::situation::{Band, FloorPlan, Situation};
use crate::tiles::painting::StackId;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub cell: Cell,
    pub situation: Situation,
    /// An index into [`Samples::stacks`].
    pub stack: StackId,
}

pub(super) struct Samples {
    pub stacks: Vec<Stack>,
    pub by_situation: BTreeMap<Situation, Vec<Sample>>,
    by_cell: Grid<Option<Sample>>,
}

impl Samples {
    pub(super) fn new(
        level: &ExampleLevel,
        reading: &Reading,
        plan: &FloorPlan,
        cells: &BitGrid,
    ) -> Self {
        let painting = &level.painting;
        let mut samples = Self {
            stacks: painting.stacks.clone(),
            by_situation: BTreeMap::new(),
            by_cell: Grid::new(cells.size(), None),
        };
        let on_plain_ground = samples.on_plain_ground(level, reading);
        for cell in cells.cells() {
            let situation = plan.situation(cell);
            let own = painting.stack_id(cell);
            let stack = if situation.band == Band::Floor {
                own
            } else {
                on_plain_ground[own]
            };
            let sample = Sample {
                cell,
                situation,
                stack,
            };
            samples.by_cell[cell] = Some(sample);
            samples
                .by_situation
                .entry(situation)
                .or_default()
                .push(sample);
        }
        samples
    }

    pub(super) fn at(&self, cell: Cell) -> Option<Sample> {
        self.by_cell.get(cell).flatten()
    }

    pub(super) fn of(&self, situation: Situation) -> &[Sample] {
        self.by_situation.get(&situation).map_or(&[], Vec::as_slice)
    }

    pub(super) fn id_of(&self, stack: &Stack) -> Option<StackId> {
        self.stacks.iter().position(|own| own == stack)
    }

    /// Whether a sample of floor shares a side with the cell.
    pub(super) fn is_beside_floor(&self, cell: Cell) -> bool {
        let is_floor = |other: Sample| other.situation.band == Band::Floor;
        cell.neighbors()
            .into_iter()
            .filter_map(|other| self.at(other))
            .any(is_floor)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Sample> {
        self.by_situation.values().flatten().copied()
    }

    /// For each of the painting's stacks, the id of that stack with the paving in place of any
    /// other floor tile at its bottom. A wall is then one piece whatever ground it stands on.
    /// Stacks that are new are added to `stacks`.
    fn on_plain_ground(&mut self, level: &ExampleLevel, reading: &Reading) -> Vec<StackId> {
        let painting = &level.painting;
        let mut is_ground = vec![false; painting.stacks.len()];
        for cell in reading.floor.shared_with(&reading.teaching).cells() {
            is_ground[painting.stack_id(cell)] = true;
        }
        let mut ids: BTreeMap<Stack, StackId> = self.stacks.iter().cloned().zip(0..).collect();
        let mut plain = Vec::new();
        for stack in &painting.stacks {
            let mut stack = stack.clone();
            if let [lowest, _, ..] = &mut stack[..]
                && let Some(&paving) = reading.paving.first()
                && lowest.0 == paving.0
                && let Some(&id_of_lowest) = ids.get([*lowest].as_slice())
                && is_ground.get(id_of_lowest) == Some(&true)
            {
                *lowest = paving;
            }
            let id = ids.entry(stack).or_insert_with_key(|stack| {
                self.stacks.push(stack.clone());
                self.stacks.len() - 1
            });
            plain.push(*id);
        }
        plain
    }
}
