//! Learns a kit from a room that was built in GridMaps.
//!
//! As with a painted example, the commonest stack of each situation is the usual one, and the others
//! are variants if they could take its place. Stacks are turned before they are counted.

use std::collections::{BTreeMap, BTreeSet};

use super::kit::{CORNERS, Case, Kit, Lesson, Spot, least_turn};
use super::piece::{CELL, Choices, Model, Piece, Shape, Stack, turned_stack};
use super::reading::{BuiltLevel, HEADROOM, floor_around_corner};
use crate::foundation::Ratio;
use crate::grid::Cell;
use crate::tiles::example::Borders;
use crate::tiles::painting::{commonest, tally};

/// Two pieces whose bodies differ by less than this can take each other's place.
const ALIKE: i32 = 130;
/// A longer piece takes more than one cell.
const LONGEST: i32 = CELL * 7 / 5;

#[derive(Debug, PartialEq, Eq)]
pub enum ExampleProblem {
    NoWalls,
    TooLong(Model),
}

struct Learner<'a> {
    level: &'a BuiltLevel,
    shapes: &'a [Shape],
    /// What the open floor is made of.
    paving: BTreeSet<Model>,
    /// The cells at and beside gaps, which teach nothing of walls.
    near_gaps: BTreeSet<Cell>,
}

impl Kit {
    pub fn learn(level: &BuiltLevel, shapes: &[Shape]) -> Result<Self, ExampleProblem> {
        let lesson = Learner::new(level, shapes)
            .lesson()
            .ok_or(ExampleProblem::NoWalls)?;
        let mut pieces = lesson
            .straight_pieces()
            .chain(lesson.floor.all()[0].clone());
        if let Some(piece) = pieces.find(|piece| shapes[piece.model].length() > LONGEST) {
            return Err(ExampleProblem::TooLong(piece.model));
        }
        drop(pieces);
        if !lesson
            .straight_pieces()
            .any(|piece| level.is_wall(piece, shapes))
        {
            return Err(ExampleProblem::NoWalls);
        }
        Ok(Self::of(lesson, shapes))
    }
}

impl<'a> Learner<'a> {
    fn new(level: &'a BuiltLevel, shapes: &'a [Shape]) -> Self {
        let open = level
            .floor
            .iter()
            .filter(|&&cell| level.walls_around(cell) == 0);
        let covering = |&cell: &Cell| -> BTreeSet<Model> {
            let low = level
                .stack(cell)
                .iter()
                .filter(|piece| piece.bottom(shapes) <= level.surface);
            low.map(|piece| piece.model)
                .filter(|&model| shapes[model].covers_its_cell())
                .collect()
        };
        let near = |&(cell, way): &(Cell, Cell)| [cell, cell + way];
        Self {
            level,
            shapes,
            paving: commonest(open.map(covering))
                .map(|(models, _)| models)
                .unwrap_or_default(),
            near_gaps: level.gaps.iter().flat_map(near).collect(),
        }
    }

    fn lesson(&self) -> Option<Lesson> {
        let level = self.level;
        let is_floor = |cell| level.floor.contains(&cell);
        let mut floors = Vec::new();
        let mut ceilings = Vec::new();
        let mut samples = BTreeMap::<(Spot, u8), Vec<(Stack, bool)>>::new();
        let mut add = |spot, mask, stack: &[Piece], has_floor| {
            let (least, turns) = least_turn(mask);
            samples
                .entry((spot, least))
                .or_default()
                .push((turned_stack(stack, turns), has_floor));
        };
        let mut around = BTreeSet::new();
        for &cell in &level.floor {
            let [floor, ceiling, rest] = self.split(level.stack(cell));
            // What stands on the open floor is furniture, and may cut off a passage.
            if level.walls_around(cell) != 0 && !self.near_gaps.contains(&cell) {
                add(
                    Spot::Floor,
                    level.walls_around(cell),
                    &rest,
                    floor.is_empty(),
                );
            }
            floors.extend(Some(floor).filter(|stack| !stack.is_empty()));
            ceilings.push(ceiling);
            around.extend(cell.ring());
        }
        for cell in around {
            let is_near_gap = |other: Cell| self.near_gaps.contains(&other);
            if !is_floor(cell) && cell.ring_mask(is_near_gap) == 0 && !is_near_gap(cell) {
                add(
                    Spot::Wall,
                    Borders::of_ring(cell.ring_mask(is_floor)).0,
                    level.stack(cell),
                    false,
                );
            }
            let mask = floor_around_corner(cell, is_floor);
            if mask != 0 && mask != CORNERS && floor_around_corner(cell, is_near_gap) == 0 {
                add(
                    Spot::Corner,
                    mask,
                    level.corners.get(&cell).map_or(&[], Vec::as_slice),
                    false,
                );
            }
        }

        let mut cases = BTreeMap::new();
        for (key, seen) in samples {
            let (has_floor, _) = commonest(seen.iter().map(|&(_, has_floor)| has_floor))?;
            let stacks = seen.into_iter().filter(|(_, own)| *own == has_floor);
            let stacks = stacks.map(|(stack, _)| self.without_furniture(key.0, stack));
            cases.insert(
                key,
                Case {
                    has_floor,
                    ..Case::of(self.choices_among(stacks.collect())?)
                },
            );
        }
        Some(Lesson {
            surface: level.surface,
            floor: self.choices_among(floors)?,
            ceiling: self
                .choices_among(ceilings)
                .filter(|it| !it.all()[0].is_empty()),
            cases,
        })
    }

    /// A floor cell's floor, its ceiling, and the rest.
    fn split(&self, stack: &[Piece]) -> [Stack; 3] {
        let mut parts = [const { Stack::new() }; 3];
        for &piece in stack {
            let covers = self.shapes[piece.model].covers_its_cell();
            let is_low = piece.top(self.shapes) <= self.level.surface + ALIKE;
            let part = if covers && piece.bottom(self.shapes) >= self.level.surface + HEADROOM {
                1
            } else if covers && (is_low || self.paving.contains(&piece.model)) {
                0
            } else {
                2
            };
            parts[part].push(piece);
        }
        parts
    }

    /// Leaves out what stands in the way on a cell of floor, such as a barrel by the wall.
    fn without_furniture(&self, spot: Spot, mut stack: Stack) -> Stack {
        let stands_in_the_way = |piece: &Piece| {
            let is_low = piece.bottom(self.shapes) < self.level.surface + HEADROOM;
            let is_in_the_middle = piece
                .outline(self.shapes)
                .grown(CELL / 5)
                .contains(Cell::default());
            is_low && is_in_the_middle && !self.shapes[piece.model].covers_its_cell()
        };
        stack.retain(|piece| spot != Spot::Floor || !stands_in_the_way(piece));
        stack
    }

    /// The usual stack first, and then its variants. `None` if there are no stacks.
    fn choices_among(&self, mut stacks: Vec<Stack>) -> Option<Choices> {
        for stack in &mut stacks {
            stack.sort_unstable();
        }
        let mut counts = Vec::from_iter(tally(stacks));
        // Of two that are as common, the one with fewer pieces has fewer ornaments.
        counts.sort_by_key(|(stack, count)| {
            (std::cmp::Reverse(*count), stack.is_empty(), stack.len())
        });
        let usual = counts.first()?.0.clone();
        counts.retain(|(stack, _)| self.is_variant(stack, &usual));
        Choices::new(
            counts
                .into_iter()
                .map(|(stack, count)| (stack, Ratio::whole(count as i64))),
        )
    }

    /// Whether it has a piece in place of each usual one, and besides those only ornaments.
    fn is_variant(&self, stack: &[Piece], usual: &[Piece]) -> bool {
        let has_twin = |piece: Piece, others: &[Piece]| {
            others.iter().any(|&other| self.are_alike(piece, other))
        };
        let is_ornament = |piece: Piece| {
            !self.level.is_wall(piece, self.shapes) && self.shapes[piece.model].is_post()
        };
        usual.iter().all(|&piece| has_twin(piece, stack))
            && stack
                .iter()
                .all(|&piece| has_twin(piece, usual) || is_ornament(piece))
    }

    fn are_alike(&self, first: Piece, second: Piece) -> bool {
        let measures = |piece: Piece| {
            let outline = piece.outline(self.shapes);
            [
                outline.min.x,
                outline.min.y,
                outline.end.x,
                outline.end.y,
                piece.bottom(self.shapes),
                piece.top(self.shapes),
            ]
        };
        let mut pairs = measures(first).into_iter().zip(measures(second));
        self.level.is_wall(first, self.shapes) == self.level.is_wall(second, self.shapes)
            && pairs.all(|(own, other)| (own - other).abs() < ALIKE)
    }
}
