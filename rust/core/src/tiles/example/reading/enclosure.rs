//! Finds the floor that some walls enclose. A cell is inside if it sees walls in most directions.

use std::collections::BTreeSet;

use super::Doubt;
use super::clue::Clue;
use super::marks::top_tile;
use crate::grid::{BitGrid, Cell, Grid, Regions, Side};
use crate::tiles::painting::{BLANK, StackId};
use crate::tiles::{LayerTile, Painting};

/// A cell is inside if it sees a wall in so many of the eight directions.
const INSIDE: i64 = 5;
const LEAST_ROOM: i64 = 4;
const CONVINCING_ROOM: i64 = 20;
/// Gaps between painted rooms are enclosed too, so empty cells are floor only if they score this much better.
const AIR_HANDICAP: i64 = 4;

/// A level's floor and walls, as far as they have been read.
pub(super) struct Enclosures {
    pub floor: BitGrid,
    pub walls: BitGrid,
    /// The stack that most of the floor has. It is blank where the floor is empty air.
    pub paving: StackId,
    pub clue: Clue,
    /// Grows with the floor, and with how well it is enclosed.
    pub score: i64,
    pub doubt: Option<Doubt>,
}

pub(super) fn find(
    painting: &Painting,
    walls: BitGrid,
    known_floor: &BitGrid,
    clue: Clue,
) -> Option<Enclosures> {
    let painted = painting.cells_where(|stack| stack != BLANK);
    let everywhere = BitGrid::filled(walls.size(), painting.painted_area());
    let find_in = |cells: &BitGrid| {
        Space::new(painting, &walls, cells.without(&walls)).rooms(known_floor, clue)
    };
    let find_air = || find_in(&everywhere).filter(|rooms| rooms.paving == BLANK);
    if !known_floor.without(&painted).is_empty() {
        return find_air();
    }
    let tiled = find_in(&painted);
    if !known_floor.is_empty() || tiled.as_ref().is_some_and(Enclosures::is_convincing) {
        return tiled;
    }
    let air = find_air().map(|air| Enclosures {
        score: air.score / AIR_HANDICAP,
        ..air
    });
    air.into_iter().chain(tiled).max_by_key(|rooms| rooms.score)
}

impl Enclosures {
    /// Whether no other way of reading the level need be tried.
    pub(super) fn is_convincing(&self) -> bool {
        self.doubt.is_none() && self.floor.count() >= CONVINCING_ROOM
    }
}

/// The cells that could be floor.
struct Space<'a> {
    painting: &'a Painting,
    walls: &'a BitGrid,
    open: BitGrid,
    walls_in_sight: Grid<u8>,
}

impl<'a> Space<'a> {
    fn new(painting: &'a Painting, walls: &'a BitGrid, open: BitGrid) -> Self {
        let mut walls_in_sight = Grid::new(open.size(), 0);
        for wall in walls.shared_with(&open.dilated()).cells() {
            for way in Cell::RING {
                let mut cell = wall + way;
                while open.has(cell) {
                    walls_in_sight[cell] += 1;
                    cell = cell + way;
                }
            }
        }
        Self {
            painting,
            walls,
            open,
            walls_in_sight,
        }
    }

    fn rooms(&self, known_floor: &BitGrid, clue: Clue) -> Option<Enclosures> {
        let size = self.open.size();
        let mut inside = self.inside();
        inside.add(known_floor);
        let regions = Regions::of(&inside).cells();
        let is_known = |cells: &[Cell]| cells.iter().any(|&cell| known_floor.has(cell));
        let main = regions
            .iter()
            .max_by_key(|cells| (is_known(cells), self.score(cells.iter().copied())));

        let mut floor = known_floor.clone();
        let mut reachable = Regions::of(&self.open).largest(size);
        if let Some(main) = main {
            let main_rim: BTreeSet<_> = self.rim_of(main).collect();
            let main_stacks: BTreeSet<StackId> = main
                .iter()
                .map(|&cell| self.painting.stack_id(cell))
                .collect();
            for cells in regions
                .iter()
                .filter(|&cells| cells == main || self.is_like(cells, &main_stacks, &main_rim))
            {
                cells.iter().for_each(|&cell| floor.set(cell, true));
            }
            floor.add(&self.gaps_in(&floor));
            reachable = Regions::of(&self.open).around(main[0], size);
        }

        // A nook in an open landscape is not its only room.
        let walls_around = |cells: &BitGrid| cells.with_neighbors().shared_with(self.walls).count();
        let outline = floor.with_neighbors().without(&floor).count();
        let is_enclosed = floor.count() >= LEAST_ROOM
            && 4 * walls_around(&floor) >= walls_around(&reachable)
            && 5 * walls_around(&floor) >= 3 * outline;
        let score = self.score(floor.cells()).max(1);
        if !is_enclosed {
            floor.add(&reachable);
        }
        if floor.count() < LEAST_ROOM || walls_around(&floor) < LEAST_ROOM {
            return None;
        }
        let doubt = if is_enclosed {
            None
        } else {
            Some(Doubt::NotEnclosed)
        };
        Some(Enclosures {
            paving: self.paving(&floor),
            floor,
            walls: self.walls.clone(),
            clue,
            score,
            doubt,
        })
    }

    /// The cells that are inside, and those whose stack mostly is. A backdrop and the caps of walls mostly are not.
    fn inside(&self) -> BitGrid {
        let is_inside = |cell: Cell| i64::from(self.walls_in_sight[cell]) >= INSIDE;
        let mut balance = vec![0; self.painting.stacks.len()];
        for cell in self.open.cells() {
            balance[self.painting.stack_id(cell)] += if is_inside(cell) { 1 } else { -1 };
        }
        balance[BLANK] = 0;
        let mut inside = BitGrid::new(self.open.size());
        for cell in self.open.cells() {
            inside.set(
                cell,
                is_inside(cell) || balance[self.painting.stack_id(cell)] > 0,
            );
        }
        inside
    }

    fn score(&self, cells: impl Iterator<Item = Cell>) -> i64 {
        cells
            .map(|cell| (i64::from(self.walls_in_sight[cell]) + 1 - INSIDE).max(0))
            .sum()
    }

    /// The top tile of each wall beside the cells, with the side that it is on.
    fn rim_of(&self, cells: &[Cell]) -> impl Iterator<Item = (Side, Option<LayerTile>)> {
        let beside = cells
            .iter()
            .flat_map(|&cell| Side::ALL.map(|side| (side, cell + side.step())));
        beside
            .filter(|&(_, cell)| self.walls.has(cell))
            .map(|(side, cell)| (side, top_tile(self.painting.stack(cell))))
    }

    /// Whether the cells are another room. The top of a cliff has the same grass, but sees the cliff from behind.
    fn is_like(
        &self,
        cells: &[Cell],
        stacks: &BTreeSet<StackId>,
        rim: &BTreeSet<(Side, Option<LayerTile>)>,
    ) -> bool {
        let paved_alike = cells
            .iter()
            .filter(|&&cell| stacks.contains(&self.painting.stack_id(cell)))
            .count();
        let walled_alike = self.rim_of(cells).filter(|wall| rim.contains(wall)).count();
        2 * paved_alike > cells.len() && 2 * walled_alike > self.rim_of(cells).count()
    }

    /// The open cells that join the floor, and do not lead out of the level.
    fn gaps_in(&self, floor: &BitGrid) -> BitGrid {
        let rest = self.open.without(floor);
        let beyond = self
            .open
            .map(|cells| !cells.own)
            .without(self.walls)
            .with_neighbors();
        let beside_floor = floor.with_neighbors();
        let regions = Regions::of(&rest);
        let is_gap = |cells: &Vec<Cell>| {
            cells.iter().any(|&cell| beside_floor.has(cell))
                && !cells.iter().any(|&cell| beyond.has(cell))
        };
        let gaps: Vec<bool> = regions.cells().iter().map(is_gap).collect();
        regions.to_bits(rest.size(), |region| gaps[region as usize])
    }

    /// Cells count by the walls that they see, so that a hall outweighs the lawn around it.
    fn paving(&self, floor: &BitGrid) -> StackId {
        let mut votes = vec![0; self.painting.stacks.len()];
        for cell in floor.cells() {
            let by_wall = self.walls.any_in(crate::grid::Rect::of_cell(cell).grown(1));
            votes[self.painting.stack_id(cell)] +=
                (1 + u32::from(self.walls_in_sight[cell])) * if by_wall { 1 } else { 4 };
        }
        (0..votes.len())
            .max_by_key(|&stack| votes[stack])
            .unwrap_or(BLANK)
    }
}
