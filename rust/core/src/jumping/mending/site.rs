//! The terrain that is being mended, and what may be built and dug in it.

use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions};
use crate::jumping::block_grid::BlockGrid;
use crate::jumping::flight::Flight;
use crate::jumping::moves::Mover;
use crate::jumping::terrain::{Block, Terrain};

const UP: Cell = Cell::new(0, -1);

/// Its terrain has the corner (0, 0).
pub(crate) struct Site {
    pub flight: Flight,
    pub terrain: BlockGrid,
    /// The cells that may get a platform or a ladder, once they are air.
    pub buildable: BitGrid,
    /// Those of them that are a last resort, such as doors.
    pub avoided: BitGrid,
    pub diggable: BitGrid,
    /// The least rock that digging leaves between two floors.
    pub wall_thickness: i32,
    /// A number for each part of the floor that doors shut off, or 0 for rock. Digging never joins
    /// two of them. `None` if there is only one.
    pub sections: Option<Grid<u32>>,
    pub seed: Seed,
    /// The platforms that may be taken away again.
    removable: BitGrid,
    dug: BitGrid,
    edits: u64,
}

impl Site {
    /// A site where nothing may be changed.
    pub(crate) fn new(flight: Flight, terrain: BlockGrid, seed: Seed) -> Self {
        let nothing = BitGrid::new(terrain.bounds().size());
        Self {
            flight,
            terrain,
            buildable: nothing.clone(),
            avoided: nothing.clone(),
            diggable: nothing.clone(),
            wall_thickness: 1,
            sections: None,
            seed,
            removable: nothing.clone(),
            dug: nothing,
            edits: 0,
        }
    }

    #[inline]
    pub(crate) fn mover(&self) -> Mover<'_, BlockGrid> {
        Mover {
            flight: &self.flight,
            terrain: &self.terrain,
        }
    }

    /// The cells that a body could get into from `position`, if it could fly.
    pub(super) fn region_around(&self, position: Cell) -> BitGrid {
        let open = self.terrain.open_cells();
        let size = open.size();
        let gap = self.flight.tightest_gap;
        let corners = Regions::of(&open.rect_corners(gap));
        corners
            .around(self.flight.body_at(position).min, size)
            .rects(gap)
    }

    pub(crate) fn dug(&self) -> &BitGrid {
        &self.dug
    }

    /// Grows with each change to the terrain, and to what may be done to it.
    pub(super) fn edits(&self) -> u64 {
        self.edits
    }

    /// Makes sure for good that a body can stand with ground right beneath this cell. Returns its
    /// position, or `None` if no platform may be built there, or one would block the way.
    pub(crate) fn anchor(&mut self, cell: Cell) -> Option<Cell> {
        let position = self
            .flight
            .positions_on(cell)
            .find(|&it| self.mover().fits(it))?;
        let below = cell - UP;
        if !self.terrain.block(below).supports() {
            let platform = self
                .platform_through(below)
                .filter(|&it| self.leaves_a_lane(it))?;
            self.build_platform(platform);
            self.widen_platform(platform, 3);
        }
        self.removable.set(below, false);
        self.diggable.set(below, false);
        self.avoided.set(cell, true);
        Some(position)
    }

    /// The platform that would hold a body at this position. It tells too whether a body could
    /// still fall past it.
    pub(super) fn platform_for(&self, position: Cell) -> Option<(Rect, bool)> {
        let mut best = None;
        for cell in self.mover().under(position).cells() {
            if let Some(platform) = self.platform_through(cell) {
                if self.leaves_a_lane(platform) {
                    return Some((platform, true));
                }
                best = Some((platform, false));
            }
        }
        best
    }

    /// The shortest platform that has this cell, and leaves no gap in which a capsule would jam.
    pub(crate) fn platform_through(&self, cell: Cell) -> Option<Rect> {
        let mut platform = Rect::of_cell(cell);
        platform.min.x -= self.narrow_gap(cell, -1);
        platform.end.x += self.narrow_gap(cell, 1);
        // A platform on top of a ladder would shut it like a lid.
        let may_build = |x| {
            let cell = Cell::new(x, cell.y);
            self.may_build(cell) && self.terrain.block(cell - UP) != Block::Ladder
        };
        (platform.min.x..platform.end.x)
            .all(may_build)
            .then_some(platform)
    }

    pub(crate) fn build_platform(&mut self, platform: Rect) {
        self.terrain.fill(platform, Block::Platform);
        self.removable.fill(platform);
        self.edits += 1;
    }

    /// Adds cells at both ends in turn, while there is headroom and a generous way past.
    pub(crate) fn widen_platform(&mut self, mut platform: Rect, width: i32) {
        let first_way = if self.seed.at(platform.min).below(2) == 0 {
            -1
        } else {
            1
        };
        for turn in 0..2 * width {
            let is_left = (turn % 2 == 0) == (first_way < 0);
            let x = if is_left {
                platform.min.x - 1
            } else {
                platform.end.x
            };
            let cell = Cell::new(x, platform.min.y);
            if platform.width() < width
                && self.has_space_around(cell)
                && let Some(more) = self.platform_through(cell)
                && self.leaves_a_lane(platform.union(more))
            {
                self.build_platform(more);
                platform = platform.union(more);
            }
        }
    }

    /// Whether a platform here would neither lie on the ground nor crowd anything.
    pub(crate) fn has_space_around(&self, cell: Cell) -> bool {
        let heights = (-1..=self.flight.footprint.y).map(|height| cell + UP * height);
        !self.avoided.has(cell)
            && heights
                .into_iter()
                .all(|other| self.terrain.block(other) == Block::Air)
    }

    #[inline]
    pub(super) fn may_build(&self, cell: Cell) -> bool {
        self.terrain.block(cell) == Block::Air && self.buildable.has(cell)
    }

    pub(crate) fn build_rung(&mut self, position: Cell) {
        for cell in self.flight.rung_at(position).cells() {
            if self.may_build(cell) {
                self.terrain.set(cell, Block::Ladder);
                self.edits += 1;
            }
        }
    }

    /// How many cells must be dug for the rectangle to be open. `None` if one of them may not be.
    pub(super) fn rock_in(&self, rect: Rect) -> Option<u32> {
        let mut count = 0;
        for cell in rect.cells() {
            match self.terrain.block(cell) {
                Block::Solid if self.diggable.has(cell) => count += 1,
                Block::Solid | Block::Deadly => return None,
                _ => {}
            }
        }
        Some(count)
    }

    /// How many cells must be cleared for a body to fall from this position. `None` if one of them
    /// may not be.
    pub(super) fn supports_of(&self, position: Cell) -> Option<u32> {
        let under = self.mover().under(position);
        let mut count = self.rock_in(under)?;
        for cell in under
            .cells()
            .filter(|&cell| self.terrain.block(cell) == Block::Platform)
        {
            if !self.removable.has(cell) {
                return None;
            }
            count += 1;
        }
        Some(count)
    }

    /// Takes the platforms away, and builds no other there.
    pub(super) fn clear_platforms(&mut self, rect: Rect) {
        for cell in rect
            .cells()
            .filter(|&cell| self.removable.has(cell))
            .collect::<Vec<_>>()
        {
            self.terrain.set(cell, Block::Air);
            self.removable.set(cell, false);
            self.buildable.set(cell, false);
            self.edits += 1;
        }
    }

    /// Digs the rock in all the rectangles, or none of it if that would harm a wall. That rock is
    /// then never tried again.
    pub(super) fn dig(&mut self, parts: &[Rect]) -> bool {
        let cells = parts.iter().flat_map(|part| part.cells());
        let rock: Vec<Cell> = cells
            .filter(|&cell| self.terrain.block(cell) == Block::Solid)
            .collect();
        let Some(bounds) = Rect::around(rock.iter().copied()) else {
            return true;
        };
        self.edits += 1;
        let section = self.only_section_in(bounds.grown(self.wall_thickness));
        let is_harmless = section.is_some()
            && rock.iter().all(|&cell| self.diggable.has(cell))
            && self.keeps_walls_whole(&rock, bounds);
        for &cell in &rock {
            self.diggable.set(cell, false);
            if is_harmless {
                self.terrain.set(cell, Block::Air);
                self.dug.set(cell, true);
                self.buildable.set(cell, true);
                if let Some(sections) = &mut self.sections {
                    sections[cell] = section.unwrap_or(0);
                }
            }
        }
        is_harmless
    }

    fn only_section_in(&self, area: Rect) -> Option<u32> {
        let Some(sections) = &self.sections else {
            return Some(0);
        };
        let mut found = area
            .cells()
            .filter_map(|cell| sections.get(cell))
            .filter(|&it| it > 0);
        let first = found.next()?;
        found.all(|section| section == first).then_some(first)
    }

    /// Whether digging leaves no thinner rock than before, no floors that touch by a corner alone,
    /// and no pocket that is cut off.
    fn keeps_walls_whole(&self, rock: &[Cell], bounds: Rect) -> bool {
        let window = bounds.grown(2 * self.wall_thickness);
        let is_open = |cell| self.terrain.block(cell) != Block::Solid;
        let flaws = |floor: &BitGrid| {
            let mut flaws = floor.gaps_narrower_than(self.wall_thickness);
            flaws.add(&floor.pinches());
            flaws
        };
        let mut floor = BitGrid::from_cells(window.size(), |cell| is_open(cell + window.min));
        let before = flaws(&floor);
        for &cell in rock {
            floor.set(cell - window.min, true);
        }
        flaws(&floor).without(&before).is_empty()
            && rock.iter().flat_map(|cell| cell.neighbors()).any(is_open)
    }

    /// The cells from `cell` to the next support in its row, if they are too few for the body.
    fn narrow_gap(&self, cell: Cell, way: i32) -> i32 {
        let supports = |gap: i32| {
            self.terrain
                .block(cell + Cell::new(way * (gap + 1), 0))
                .supports()
        };
        (0..self.flight.footprint.x)
            .find(|&gap| supports(gap))
            .unwrap_or(0)
    }

    /// Whether a body can still get down past the platform, and those that it touches.
    pub(crate) fn leaves_a_lane(&self, platform: Rect) -> bool {
        let block_at = |x| self.terrain.block(Cell::new(x, platform.min.y));
        let is_open_from = |mut x: i32, way: i32| {
            while block_at(x) == Block::Platform {
                x += way;
            }
            (0..self.flight.footprint.x).all(|step| !block_at(x + way * step).supports())
        };
        (self.flight.drops_through && self.flight.rise() > 0)
            || is_open_from(platform.min.x - 1, -1)
            || is_open_from(platform.end.x, 1)
    }
}
