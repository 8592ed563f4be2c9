//! The places that a rule would like filled, in the order in which they are tried.

use std::rc::Rc;

use super::floor_plan::FloorPlans;
use super::frame::{ViewFrame, from_the_middle, sides_from, turned};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::map::RoomId;
use crate::recipe::{Placement, SpawnRule};
use crate::stages::spawns::candidates::CandidateList;
use crate::stages::spawns::draw_order::DrawOrder;
use crate::stages::spawns::outcome::Pose;

#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub pose: Pose,
    pub cell: Cell,
    pub room: RoomId,
    /// The other half of a pair lies across this frame's middle line.
    pub mirror: ViewFrame,
    /// Whether it is only for the case that the offer before it was not taken.
    pub is_fallback: bool,
}

impl Offer {
    pub(super) fn new(pose: Pose, room: RoomId, mirror: ViewFrame) -> Self {
        Self {
            pose,
            cell: pose.rect.center(),
            room,
            mirror,
            is_fallback: false,
        }
    }

    pub(super) fn twin(self) -> Self {
        Self::new(self.mirror.mirrored(self.pose), self.room, self.mirror)
    }
}

/// A pattern's offers, or those on each of some cells in random order.
pub(super) struct OfferQueue {
    listed: Vec<Offer>,
    position: usize,
    cells: Option<(Rc<CandidateList>, DrawOrder)>,
}

impl OfferQueue {
    pub(super) fn of_pattern(listed: Vec<Offer>) -> Self {
        Self {
            listed,
            position: 0,
            cells: None,
        }
    }

    pub(super) fn of_cells(cells: Rc<CandidateList>) -> Self {
        let order = DrawOrder::of(cells.len());
        Self {
            listed: Vec::new(),
            position: 0,
            cells: Some((cells, order)),
        }
    }

    pub(super) fn next(
        &mut self,
        rule: &SpawnRule,
        plans: &mut FloorPlans,
        rng: &mut Rng,
    ) -> Option<Offer> {
        while self.position == self.listed.len() {
            let (cells, order) = self.cells.as_mut()?;
            let (x, y, room) = cells[order.next(rng)?];
            self.position = 0;
            self.listed.clear();
            let cell = Cell::new(x.into(), y.into());
            let frame = plans.of(room).frame;
            if plans.ground.gravity.is_some() {
                self.list_upright(cell, room, frame, rule);
            } else {
                self.list_on_cell(cell, room, frame, rule);
            }
        }
        self.position += 1;
        Some(self.listed[self.position - 1])
    }

    /// Passes over the fallbacks of the last offer.
    pub(super) fn settle(&mut self) {
        self.position += self
            .upcoming()
            .iter()
            .take_while(|offer| offer.is_fallback)
            .count();
    }

    pub(super) fn upcoming(&self) -> &[Offer] {
        &self.listed[self.position..]
    }

    pub(super) fn restart(&mut self) {
        self.position = 0;
        if let Some((cells, order)) = &mut self.cells {
            *order = DrawOrder::of(cells.len());
            self.listed.clear();
        }
    }

    /// In a side view, a thing stands on its cell, or hangs from it.
    fn list_upright(&mut self, cell: Cell, room: RoomId, frame: ViewFrame, rule: &SpawnRule) {
        let (facing, size) = upright(rule);
        let top = if rule.placement == Placement::Ceiling {
            cell.y
        } else {
            cell.y + 1 - size.y
        };
        for left in from_the_middle(cell.x + 1 - size.x, cell.x) {
            let pose = Pose {
                rect: Rect::new(Cell::new(left, top), size),
                facing,
            };
            self.listed.push(Offer {
                cell,
                is_fallback: !self.listed.is_empty(),
                ..Offer::new(pose, room, frame)
            });
        }
    }

    /// A thing on a particular cell may shift for as long as it covers that cell.
    fn list_on_cell(&mut self, cell: Cell, room: RoomId, frame: ViewFrame, rule: &SpawnRule) {
        let best = if rule.placement == Placement::RoomCenter {
            frame.forward.opposite()
        } else {
            Side::Down
        };
        let may_shift = !rule.placement.scatters() && rule.placement != Placement::Corridor;
        for facing in sides_from(best)
            .into_iter()
            .filter(|&side| rule.may_face(side))
        {
            let size = turned(rule.size(), facing);
            let slack = if may_shift { size } else { Cell::splat(1) };
            let centered = centered_on(cell, size);
            for down in from_the_middle(0, slack.y - 1) {
                for right in from_the_middle(0, slack.x - 1) {
                    let shift = Cell::new(right - (slack.x - 1) / 2, down - (slack.y - 1) / 2);
                    let rect = centered.moved(shift);
                    self.listed.push(Offer {
                        cell,
                        is_fallback: !self.listed.is_empty(),
                        ..Offer::new(Pose { rect, facing }, room, frame)
                    });
                }
            }
        }
    }
}

pub(super) fn centered_on(cell: Cell, size: Cell) -> Rect {
    Rect::new(cell - Rect::of_size(size).center(), size)
}

/// The facing and the size of a thing in a side view. It faces the camera if its art can.
pub(super) fn upright(rule: &SpawnRule) -> (Side, Cell) {
    let facing = sides_from(Side::Down)
        .into_iter()
        .find(|&side| rule.may_face(side));
    let facing = facing.unwrap_or(Side::Down);
    (facing, turned(rule.size(), facing))
}
