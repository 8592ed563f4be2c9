//! Where a finished side view can take a crate, a pool or spikes without cutting anything off.

use std::collections::BTreeMap;

use super::block_grid::BlockGrid;
use super::flight::Flight;
use super::moves::{Move, Mover};
use super::terrain::{Block, Terrain};
use crate::grid::{BitGrid, Cell, Rect};

/// What is known of a terrain that keeps the guarantee.
#[derive(Clone, Debug)]
pub(crate) struct Footing {
    pub flight: Flight,
    pub terrain: BlockGrid,
    /// The cells with ground beneath them, on which the player can get to stand.
    pub ground: BitGrid,
    /// Where no obstacle may be, such as landmarks and doors.
    pub reserved: BitGrid,
    /// The moves that the guarantee rests on, filed under each block that they pass through.
    moves: BTreeMap<Cell, Vec<Move>>,
}

const BLOCK: i32 = 8;

impl Footing {
    pub(crate) fn new(flight: Flight, terrain: BlockGrid) -> Self {
        let nothing = BitGrid::new(terrain.bounds().size());
        Self {
            flight,
            terrain,
            ground: nothing.clone(),
            reserved: nothing,
            moves: BTreeMap::new(),
        }
    }

    pub(crate) fn mover(&self) -> Mover<'_, BlockGrid> {
        Mover {
            flight: &self.flight,
            terrain: &self.terrain,
        }
    }

    /// Whether the cells beneath the rectangle's lowest row are all ground that can be got to.
    pub(crate) fn is_on_ground(&self, rect: Rect) -> bool {
        self.ground.all_in(lowest_row(rect))
    }

    /// Whether a jump from the ground beneath the cell touches it, though a standing body does not.
    pub(crate) fn is_in_the_air(&self, cell: Cell) -> bool {
        let height = self.flight.footprint.y;
        for drop in 0..height + self.flight.rise().max(1) {
            let below = cell + Cell::new(0, drop);
            if !self.terrain.block(below).lets_pass() {
                return false;
            }
            if self.terrain.block(below + Cell::new(0, 1)).supports() {
                return drop >= height && self.ground.has(below);
            }
        }
        false
    }

    /// Turns the cells into `block`, if they lie on a stretch of ground or just beneath one, and
    /// the player can still get past them both ways. It may refuse a harmless place, but never
    /// allows a bad one.
    pub(crate) fn try_obstacle(&mut self, rect: Rect, block: Block, stretch: Rect) -> bool {
        let is_clear = |cell| self.terrain.block(cell) == Block::Air;
        if !stretch.cells().all(is_clear)
            || (block == Block::Solid && !rect.cells().all(is_clear))
            || !self.ground.all_in(stretch)
            || self.reserved.any_in(rect.union(stretch))
            || self.crowds_another_ledge(rect, stretch)
        {
            return false;
        }
        let before: Vec<Block> = rect.cells().map(|cell| self.terrain.block(cell)).collect();
        let banks = self.banks_of(stretch);
        self.terrain.fill(rect, block);
        let moves = banks.and_then(|banks| self.moves_past(rect, block, banks));
        let Some(moves) = moves.filter(|_| self.keeps_moves_near(rect.union(stretch))) else {
            for (cell, block) in rect.cells().zip(before) {
                self.terrain.set(cell, block);
            }
            return false;
        };
        self.ground.erase(stretch);
        self.reserved.fill(rect);
        for step in moves {
            self.reserve(step);
        }
        true
    }

    /// Takes back the latest solid obstacle.
    pub(crate) fn remove_obstacle(&mut self, rect: Rect) {
        self.terrain.fill(rect, Block::Air);
        self.ground.fill(lowest_row(rect));
        self.reserved.erase(rect);
        // The moves onto it and off it go with it.

        let mover = Mover {
            flight: &self.flight,
            terrain: &self.terrain,
        };
        for block in rect.grown(BLOCK).blocks(BLOCK).cells() {
            if let Some(moves) = self.moves.get_mut(&block) {
                moves.retain(|step| mover.rests(step.from) && mover.rests(step.to));
            }
        }
    }

    /// Keeps obstacles from spoiling a move.
    pub(crate) fn reserve(&mut self, step: Move) {
        for block in self.mover().airspace(step).blocks(BLOCK).cells() {
            self.moves.entry(block).or_default().push(step);
        }
    }

    /// Whether a body that stands higher or lower than the stretch reaches into the rectangle, as
    /// a tall one does through a platform.
    fn crowds_another_ledge(&self, rect: Rect, stretch: Rect) -> bool {
        let mover = self.mover();
        let body = self.flight.body_at(Cell::default());
        let positions = Rect {
            min: rect.min - body.end + Cell::splat(1),
            end: rect.end - body.min,
        };
        positions
            .cells()
            .any(|position| position.y != stretch.min.y && mover.stands(position))
    }

    /// Whether the reserved moves that pass through the area can still be made.
    fn keeps_moves_near(&self, area: Rect) -> bool {
        let mover = self.mover();
        let near = area
            .blocks(BLOCK)
            .cells()
            .filter_map(|block| self.moves.get(&block));
        near.flatten()
            .filter(|step| mover.airspace(**step).intersects(area))
            .all(|step| {
                mover.rests(step.from) && self.move_between(step.from, |to| to == step.to).is_some()
            })
    }

    /// The positions on the ground at each end of the stretch. An end at a wall has none. `None` if
    /// an end has neither ground nor a wall.
    fn banks_of(&self, stretch: Rect) -> Option<Vec<Cell>> {
        let mover = self.mover();
        let width = self.flight.footprint.x;
        let left = stretch.min - Cell::new(width / 2 + 1, 0);
        let right = Cell::new(stretch.end.x + (width - 1) / 2, stretch.min.y);
        let mut banks = Vec::new();
        for (bank, beside) in [(left, stretch.min.x - 1), (right, stretch.end.x)] {
            if self.ground.all_in(lowest_row(self.flight.body_at(bank))) && mover.stands(bank) {
                banks.push(bank);
            } else if self.terrain.block(Cell::new(beside, stretch.min.y)) != Block::Solid {
                return None;
            }
        }
        Some(banks).filter(|banks| !banks.is_empty())
    }

    /// The moves that join the banks, now that the obstacle is there. They lead onto it and off
    /// again or, if it is deadly, across it.
    fn moves_past(&self, rect: Rect, block: Block, banks: Vec<Cell>) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        if block == Block::Deadly {
            if let [left, right] = banks[..] {
                moves.push(self.move_between(left, |to| to == right)?);
                moves.push(self.move_between(right, |to| to == left)?);
            }
            return Some(moves);
        }
        let mover = self.mover();
        let y = if block == Block::Solid {
            rect.min.y - 1
        } else {
            rect.end.y - 1
        };
        let row = Rect::new(Cell::new(rect.min.x, y), Cell::new(rect.width(), 1));
        let mut tops: Vec<Cell> = row
            .cells()
            .flat_map(|cell| self.flight.positions_on(cell))
            .collect();
        tops.retain(|&position| mover.stands(position));
        tops.sort_unstable();
        tops.dedup();
        // A broken surface would be several ledges, and each would need its own moves.
        let surface =
            Rect::around(tops.iter().copied()).filter(|it| it.area() == tops.len() as i64)?;
        for bank in banks {
            moves.push(self.move_between(bank, |to| surface.contains(to))?);
            moves.push(self.move_between(surface.clamp(bank), |to| to == bank)?);
        }
        Some(moves)
    }

    fn move_between(&self, from: Cell, is_goal: impl Fn(Cell) -> bool) -> Option<Move> {
        let mut found = None;
        self.mover().for_each_move(from, &mut |step: Move| {
            if is_goal(step.to) {
                found.get_or_insert(step);
            }
        });
        found
    }
}

fn lowest_row(rect: Rect) -> Rect {
    Rect {
        min: Cell::new(rect.min.x, rect.end.y - 1),
        ..rect
    }
}
