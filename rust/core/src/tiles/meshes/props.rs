//! What stands or lies on the floor in 3D: doors, features, furniture and decor.

use super::fitting::Fitter;
use super::piece::{Choices, FLUSH, Model, Piece, Stack, any_of};

/// The invisible pieces that stand in for missing collision.
#[derive(Clone, Copy)]
pub struct Blockers {
    /// Fills a cell from the floor up.
    pub wall: Piece,
    pub floor: Piece,
}

/// The look of a feature, a room kind's floor or a rule's spawns.
#[derive(Clone)]
pub struct Prop {
    pub(super) choices: Choices,
    /// Whether it takes the place of the floor.
    pub(super) is_floor: bool,
    /// What each of its cells gets besides.
    pub(super) blockers: Stack,
}

/// A door's frame and its leaf, either of which may be missing. It is made for a wall that runs from
/// left to right.
#[derive(Clone, Default)]
pub struct DoorMeshes(pub(super) Vec<Choices>);

impl Blockers {
    pub fn new(fitter: Fitter, wall: Model, floor: Model) -> Self {
        Self {
            wall: fitter.standing(wall),
            floor: fitter.floor(floor),
        }
    }
}

impl Fitter<'_> {
    /// A flat model that covers its cell takes the floor's place. `None` if there are no models.
    pub fn covering(self, models: &[Model], blocks: bool, blockers: Blockers) -> Option<Prop> {
        let is_floor = |&model: &Model| {
            let shape = &self.shapes[model];
            shape.covers_its_cell()
                && (shape.is_flat() || (shape.top - self.surface).abs() <= FLUSH)
        };
        if !models.iter().all(is_floor) {
            // A body could squeeze between two things that leave part of their cells free.
            let blockers_of_cell = Stack::from_iter(blocks.then_some(blockers.wall));
            return self.thing(models, false, blockers).map(|prop| Prop {
                blockers: blockers_of_cell,
                ..prop
            });
        }
        let mut prop = Prop {
            choices: any_of(models.iter().map(|&model| self.floor(model)))?,
            is_floor: true,
            blockers: Stack::from_iter(blocks.then_some(blockers.wall)),
        };
        if !models.iter().all(|&model| self.shapes[model].collides) {
            prop.blockers.push(blockers.floor);
        }
        Some(prop)
    }

    /// Something that stands on the floor, and faces +Z. `None` if there are no models.
    pub fn thing(self, models: &[Model], blocks: bool, blockers: Blockers) -> Option<Prop> {
        let needs_blocker = blocks && !models.iter().all(|&model| self.shapes[model].collides);
        Some(Prop {
            choices: any_of(models.iter().map(|&model| self.standing(model)))?,
            is_floor: false,
            blockers: Stack::from_iter(needs_blocker.then_some(blockers.wall)),
        })
    }

    /// Each list holds the variants of one part.
    pub fn door_of(self, parts: &[&[Model]]) -> DoorMeshes {
        let choices = |models: &&[Model]| any_of(models.iter().map(|&model| self.door(model)));
        DoorMeshes(parts.iter().filter_map(choices).collect())
    }
}
