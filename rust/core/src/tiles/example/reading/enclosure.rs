//! Finds the floor that some walls enclose. A cell is inside if it sees walls in most directions.

use std::collections::BTreeSet;

use super::Doubt;
use super::clue::Clue;
use super::marks::top_tile;
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions, Side};
use crate::tiles::painting::{BLANK, StackId};
use crate::tiles::{LayerTile, Painting};

/// A cell is inside if it sees a wall in this many of the eight directions.
const INSIDE: i64 = 5;
/// A room has at least this many cells of floor, and as many of wall.
const LEAST_ROOM: i64 = 4;
/// With this many cells of enclosed floor, no other reading is tried.
const CONVINCING_ROOM: i64 = 20;
/// Gaps between painted rooms are enclosed too, so empty cells are floor only if they score this
/// many times better.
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

/// The floor within `walls`. It is looked for among the painted cells first, and then among the
/// empty ones too.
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
    /// For each open cell, in how many of the eight directions it sees a wall.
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
        let mut floor = known_floor.clone();
        let main_room = self.add_rooms(&mut floor);
        let open_regions = Regions::of(&self.open);
        let reachable = match main_room {
            Some(cell) => open_regions.around(cell, self.open.size()),
            None => open_regions.largest(self.open.size()),
        };

        let walls_around = |cells: &BitGrid| cells.with_neighbors().shared_with(self.walls).count();
        let outline = floor.with_neighbors().without(&floor).count();
        let walls_around_floor = walls_around(&floor);
        // A nook in an open landscape is not its only room.
        let is_nook = 4 * walls_around_floor < walls_around(&reachable);
        let is_mostly_walled = 5 * walls_around_floor >= 3 * outline;
        let is_enclosed = floor.count() >= LEAST_ROOM && !is_nook && is_mostly_walled;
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

    /// Adds the best room and the rooms like it to the floor that is known already. Returns a cell
    /// of the best room, or `None` if no cell is inside.
    fn add_rooms(&self, floor: &mut BitGrid) -> Option<Cell> {
        let mut inside = self.inside();
        inside.add(floor);
        let regions = Regions::of(&inside).cells();
        let has_known_floor = |cells: &[Cell]| cells.iter().any(|&cell| floor.has(cell));
        let main = regions
            .iter()
            .max_by_key(|cells| (has_known_floor(cells), self.score(cells.iter().copied())))?;

        let main_rim: BTreeSet<_> = self.rim_of(main).collect();
        let main_stacks: BTreeSet<StackId> = main
            .iter()
            .map(|&cell| self.painting.stack_id(cell))
            .collect();
        for cells in &regions {
            if cells == main || self.is_like(cells, &main_stacks, &main_rim) {
                for &cell in cells {
                    floor.set(cell, true);
                }
            }
        }
        floor.add(&self.gaps_in(floor));
        Some(main[0])
    }

    /// The cells that are inside, and those whose stack mostly is. A backdrop and the caps of walls
    /// mostly are not.
    fn inside(&self) -> BitGrid {
        let is_inside = |cell: Cell| i64::from(self.walls_in_sight[cell]) >= INSIDE;
        let mut balance = vec![0; self.painting.stacks.len()];
        for cell in self.open.cells() {
            balance[self.painting.stack_id(cell)] += if is_inside(cell) { 1 } else { -1 };
        }
        balance[BLANK] = 0;
        let mut inside = BitGrid::new(self.open.size());
        for cell in self.open.cells() {
            let is_mostly_inside = balance[self.painting.stack_id(cell)] > 0;
            inside.set(cell, is_inside(cell) || is_mostly_inside);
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

    /// Whether the cells are paved mostly with `stacks` and walled mostly as in `rim`. Paving alone
    /// is not enough: the top of a cliff has the same grass as its foot, but sees the cliff from
    /// behind.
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
        let outside = self.open.map(|cells| !cells.own).without(self.walls);
        let beside_outside = outside.with_neighbors();
        let beside_floor = floor.with_neighbors();
        let regions = Regions::of(&rest);
        let is_gap = |cells: &Vec<Cell>| {
            cells.iter().any(|&cell| beside_floor.has(cell))
                && !cells.iter().any(|&cell| beside_outside.has(cell))
        };
        let gaps: Vec<bool> = regions.cells().iter().map(is_gap).collect();
        regions.to_bits(rest.size(), |region| gaps[region as usize])
    }

    /// The floor's main stack. Cells count by the walls that they see, so that a hall outweighs the
    /// lawn around it.
    fn paving(&self, floor: &BitGrid) -> StackId {
        let mut votes = vec![0; self.painting.stacks.len()];
        for cell in floor.cells() {
            let is_by_wall = self.walls.any_in(Rect::of_cell(cell).grown(1));
            let weight = if is_by_wall { 1 } else { 4 };
            let walls_seen = u32::from(self.walls_in_sight[cell]);
            votes[self.painting.stack_id(cell)] += (1 + walls_seen) * weight;
        }
        (0..votes.len())
            .max_by_key(|&stack| votes[stack])
            .unwrap_or(BLANK)
    }
}
