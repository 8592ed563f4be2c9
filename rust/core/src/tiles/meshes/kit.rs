//! The pieces of floor and walls for every way in which floor can lie around a spot.
//!
//! Brushes and examples both give a [`Lesson`], which has only a few cases. A piece may be turned,
//! so each case stands for four. The others are put together from straight walls and corners.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fitting::Fitter;
use super::piece::{Choices, HALF, Model, Piece, Shape, Stack, any_of, undoing};
use crate::foundation::Seed;
use crate::grid::Side;
use crate::tiles::example::Borders;

/// The numbers of a cell's seed below this are the tiler's.
const FIRST_DRAW: i64 = 16;

/// Bits of a ring mask.
const UP: u8 = 0b001;
const UPPER_RIGHT: u8 = 0b010;
const UP_AND_RIGHT: u8 = 0b101;
pub(super) const SIDES: u8 = 0b0101_0101;
pub(super) const CORNERS: u8 = !SIDES;

/// Where pieces go, and what the ring mask of its case means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    /// The sides that have a wall.
    Floor,
    /// The neighbours that are floor.
    Wall,
    /// The point between four cells. Those that are floor.
    Corner,
}

/// What one case has, apart from the plain floor and the ceiling.
#[derive(Clone)]
pub(super) struct Case {
    pub choices: Rc<Choices>,
    /// Whether its pieces have a floor of their own.
    pub has_floor: bool,
}

pub(super) struct Lesson {
    pub surface: i32,
    pub floor: Choices,
    pub ceiling: Option<Choices>,
    /// By the mask that [`least_turn`] gives.
    pub cases: BTreeMap<(Spot, u8), Case>,
}

/// The items that brushes name.
#[derive(Default)]
pub struct KitItems {
    /// There must be one.
    pub floors: Vec<Model>,
    pub walls: Vec<Model>,
    /// Whether the walls are panels, with any posts and corners among them.
    pub has_panels: bool,
    pub floor_under_walls: bool,
}

#[derive(Clone)]
struct Part {
    case: Case,
    turns: u8,
}

#[derive(Clone)]
pub struct Kit {
    /// The height of the floor.
    pub surface: i32,
    pub top_of_walls: i32,
    /// How far walls reach into a cell of floor.
    pub wall_inset: i32,
    /// Whether the walls' own collision stops a body, and the floor's holds one.
    pub(super) has_solid_walls: bool,
    pub(super) has_solid_floor: bool,
    pub(super) floor: Choices,
    pub(super) ceiling: Option<Choices>,
    pub(super) floor_under_walls: bool,
    /// By spot, and then by mask.
    parts: [Vec<Vec<Part>>; 3],
}

impl Case {
    pub(super) fn of(choices: Choices) -> Self {
        Self {
            choices: choices.into(),
            has_floor: false,
        }
    }
}

impl Lesson {
    fn part(&self, spot: Spot, mask: u8) -> Option<Part> {
        let (least, turns) = least_turn(mask);
        let case = self.cases.get(&(spot, least))?.clone();
        Some(Part {
            case,
            turns: undoing(turns),
        })
    }

    /// The stacks of a straight wall, on the floor's side or on the other.
    pub(super) fn straight(&self, spot: Spot) -> &[Stack] {
        let mask = if spot == Spot::Corner {
            UPPER_RIGHT | turn(UPPER_RIGHT, 1)
        } else {
            UP
        };
        self.cases
            .get(&(spot, mask))
            .map_or(&[], |case| case.choices.all())
    }

    pub(super) fn straight_pieces(&self) -> impl Iterator<Item = Piece> {
        let spots = [Spot::Floor, Spot::Wall, Spot::Corner].into_iter();
        spots.flat_map(|spot| self.straight(spot).iter().flatten().copied())
    }

    fn parts_of_floor(&self, mask: u8) -> Vec<Part> {
        if let Some(part) = self.part(Spot::Floor, mask) {
            return vec![part];
        }
        let mut parts = Vec::new();
        let mut left = mask;
        for piece in [UP_AND_RIGHT, UP] {
            for sides in (0..4).map(|turns| turn(piece, turns)) {
                if left & sides == sides
                    && let Some(part) = self.part(Spot::Floor, sides)
                {
                    parts.push(part);
                    left &= !sides;
                }
            }
        }
        parts
    }

    fn parts_of_wall(&self, mask: u8, is_block: bool) -> Vec<Part> {
        let mask = Borders::of_ring(mask).0;
        if let Some(part) = self.part(Spot::Wall, mask) {
            return vec![part];
        }
        let bits = [UP, UPPER_RIGHT]
            .into_iter()
            .flat_map(|bit| (0..4).map(move |turns| turn(bit, turns)));
        let mut parts: Vec<Part> = bits
            .filter(|bit| mask & bit != 0)
            .filter_map(|bit| self.part(Spot::Wall, bit))
            .collect();
        if is_block {
            // Two blocks in one cell would flicker.
            parts.extend(self.part(Spot::Wall, UP));
            parts.truncate(1);
        }
        parts
    }

    fn parts_of_corner(&self, mask: u8) -> Vec<Part> {
        // The walls around three cells of floor run as those around the fourth would.
        let seen = self
            .part(Spot::Corner, mask)
            .or_else(|| self.part(Spot::Corner, mask ^ CORNERS));
        if seen.is_some() || mask & turn(mask, 1) != 0 {
            return Vec::from_iter(seen);
        }
        let corners = (0..4).map(|turns| turn(UPPER_RIGHT, turns) & mask);
        let has_only_posts = self.straight(Spot::Corner).iter().all(Vec::is_empty);
        corners
            .filter_map(|corner| self.part(Spot::Corner, corner))
            .take(if has_only_posts { 1 } else { 2 })
            .collect()
    }
}

impl Kit {
    pub fn of_items(items: &KitItems, shapes: &[Shape]) -> Option<Self> {
        let fitter = Fitter::on(*items.floors.first()?, shapes);
        let mut cases = BTreeMap::new();
        let mut add = |spot, mask, pieces: Vec<Piece>| {
            let (least, turns) = least_turn(mask);
            let choices = any_of(pieces.into_iter().map(|piece| piece.turned(turns)));
            cases.extend(choices.map(|choices| ((spot, least), Case::of(choices))));
        };
        let walls = items.walls.iter().copied();
        if items.has_panels {
            let posts: Vec<Piece> = walls
                .clone()
                .filter(|&model| shapes[model].is_post() && !shapes[model].is_thin())
                .map(|model| fitter.post(model))
                .collect();
            let corners: Vec<Piece> = walls
                .clone()
                .filter_map(|model| fitter.corner(model))
                .collect();
            let is_panel = |model: &Model| {
                posts
                    .iter()
                    .chain(&corners)
                    .all(|piece| piece.model != *model)
            };
            add(
                Spot::Floor,
                UP,
                walls
                    .filter(is_panel)
                    .map(|model| fitter.panel(model))
                    .collect(),
            );
            add(Spot::Floor, UP_AND_RIGHT, corners);
            add(Spot::Corner, UPPER_RIGHT, posts.clone());
            add(Spot::Corner, CORNERS ^ turn(UPPER_RIGHT, 2), posts);
        } else {
            // A block's front looks at the floor.
            add(
                Spot::Wall,
                turn(UP, 2),
                walls.map(|model| fitter.block(model)).collect(),
            );
        }
        let lesson = Lesson {
            surface: fitter.surface,
            floor: any_of(items.floors.iter().map(|&model| fitter.floor(model)))?,
            ceiling: None,
            cases,
        };
        let has_walls = lesson.straight_pieces().next().is_some();
        has_walls.then(|| Self {
            floor_under_walls: items.floor_under_walls,
            ..Self::of(lesson, shapes)
        })
    }

    pub(super) fn of(lesson: Lesson, shapes: &[Shape]) -> Self {
        let is_filling = |piece: &Piece| {
            shapes[piece.model].covers_its_cell() && piece.top(shapes) > lesson.surface + HALF / 2
        };
        let is_block = lesson
            .straight(Spot::Wall)
            .iter()
            .flatten()
            .any(|piece| is_filling(piece) || !shapes[piece.model].is_thin());
        let collides = |piece: &Piece| {
            shapes[piece.model].collides && shapes[piece.model].length() > HALF * 3 / 2
        };
        let all_collide = |stacks: &[Stack]| {
            !stacks.is_empty() && stacks.iter().all(|stack| stack.iter().any(collides))
        };
        let thin_ones = lesson
            .straight(Spot::Floor)
            .iter()
            .flatten()
            .filter(|piece| shapes[piece.model].is_thin());
        let masks = || 0..=u8::MAX;
        Self {
            surface: lesson.surface,
            top_of_walls: lesson
                .straight_pieces()
                .map(|piece| piece.top(shapes))
                .max()
                .unwrap_or(lesson.surface),
            wall_inset: thin_ones
                .filter(|piece| collides(piece))
                .map(|piece| piece.outline(shapes).end.y + HALF)
                .fold(0, i32::max),
            has_solid_walls: [Spot::Floor, Spot::Wall, Spot::Corner]
                .into_iter()
                .any(|spot| all_collide(lesson.straight(spot))),
            has_solid_floor: all_collide(lesson.floor.all()),
            parts: [
                masks()
                    .map(|mask| lesson.parts_of_floor(mask & SIDES))
                    .collect(),
                masks()
                    .map(|mask| {
                        if mask == 0 {
                            Vec::new()
                        } else {
                            lesson.parts_of_wall(mask, is_block)
                        }
                    })
                    .collect(),
                masks()
                    .map(|mask| lesson.parts_of_corner(mask & CORNERS))
                    .collect(),
            ],
            floor: lesson.floor,
            ceiling: lesson.ceiling,
            floor_under_walls: false,
        }
    }

    pub fn fitter<'a>(&self, shapes: &'a [Shape]) -> Fitter<'a> {
        Fitter {
            shapes,
            surface: self.surface,
        }
    }

    /// With no models, it keeps the one that it has.
    pub fn set_ceiling(&mut self, models: &[Model], shapes: &[Shape]) {
        let pieces = models
            .iter()
            .map(|&model| self.fitter(shapes).ceiling(model, self.top_of_walls));
        self.ceiling = any_of(pieces).or(self.ceiling.take());
    }

    pub(super) fn has_own_floor(&self, walls: u8) -> bool {
        self.parts[Spot::Floor as usize][usize::from(walls)]
            .iter()
            .any(|part| part.case.has_floor)
    }

    pub(super) fn has_pieces(&self, spot: Spot, mask: u8) -> bool {
        let parts = &self.parts[spot as usize][usize::from(mask)];
        parts
            .iter()
            .any(|part| !part.case.choices.all()[0].is_empty())
    }

    #[inline]
    pub(super) fn put(&self, spot: Spot, mask: u8, seed: Seed, mut put: impl FnMut(Piece)) {
        for part in &self.parts[spot as usize][usize::from(mask)] {
            for piece in part
                .case
                .choices
                .choose(|| seed.numbered(FIRST_DRAW + 4 * spot as i64 + i64::from(part.turns)))
            {
                put(piece.turned(part.turns));
            }
        }
    }
}

/// A ring mask after quarter turns clockwise.
pub(super) fn turn(mask: u8, turns: u8) -> u8 {
    mask.rotate_left(2 * u32::from(turns))
}

pub(super) fn bit_of(side: Side) -> u8 {
    Borders::side(side).0
}

/// The least of a mask's four turns, and the turns that lead to it.
pub(super) fn least_turn(mask: u8) -> (u8, u8) {
    (0..4)
        .map(|turns| (turn(mask, turns), turns))
        .min()
        .unwrap_or_default()
}
