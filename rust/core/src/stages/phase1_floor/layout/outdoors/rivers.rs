//! Rivers, which run from springs on high ground down to the water.
//!
//! They go from node to node of a coarse, shaken grid, and each node has one way down. So rivers
//! that meet stay together, and every chunk finds the same ones.

use super::biome_table::BiomeTable;
use super::climate::{HEIGHT, Readings};
use super::relief::Relief;
use crate::foundation::{Ratio, Seed};
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::{Feature, Recipe};

/// How many nodes a hill is across.
const NODES_PER_HILL: i32 = 8;
/// A river ends within this many nodes of its spring, or there is none.
const REACH: i32 = 16;
/// A shorter river would look like a ditch.
const LEAST_NODES: usize = 5;
const MOST_SPARE_SPRINGS: usize = 1000;

pub(super) struct Rivers<'a> {
    pub recipe: &'a Recipe,
    pub relief: &'a Relief<'a>,
    pub table: &'a BiomeTable,
    /// Where rivers may run. In a world, that is everywhere.
    pub limits: Option<&'a BitGrid>,
    pub seed: Seed,
}

impl Rivers<'_> {
    /// The cells of this feature's rivers on a map of `size`. Their mouths reach into the water.
    pub(super) fn cells(&self, feature: &Feature, size: Cell) -> BitGrid {
        let mut cells = BitGrid::new(size);
        let Some(spring_height) = self.spring_height() else {
            return cells;
        };
        let width = (feature.size.isqrt() / 3).max(1) + 1;
        let mut nodes = Rect::of_size(size)
            .moved(self.relief.origin)
            .grown(width)
            .blocks(self.spacing());
        if self.limits.is_none() {
            nodes = nodes.grown(REACH + 2);
        }
        // Most nodes are too low for a spring, or too near the water.
        let cells_per_node = Ratio::whole((self.spacing() * 4 / width).max(1).into());
        let odds = feature.coverage.times(cells_per_node);
        let springs = self.seed.named(&feature.name);
        if !springs.named("chance").rng().chance(feature.chance) {
            return cells;
        }
        let ticket = |node: Cell| i64::from(springs.at(node).below(1_000_000));
        let course_from = |node: Cell| {
            let readings = self
                .readings_at(node)
                .filter(|it| it[HEIGHT] >= spring_height)?;
            let is_dry = !self.recipe.blocks_walking(self.table.biome_of(readings));
            self.course_from(node, readings).filter(|_| is_dry)
        };
        let drawn = nodes
            .cells()
            .filter(|&node| ticket(node) < odds.millionths());
        let mut courses: Vec<Vec<Cell>> = drawn.filter_map(course_from).collect();
        // A small map would often get none by chance.
        if courses.is_empty() && self.limits.is_some() && odds != Ratio::ZERO {
            let longest = nodes
                .cells()
                .take(MOST_SPARE_SPRINGS)
                .filter_map(course_from)
                .max_by_key(Vec::len);
            courses.extend(longest);
        }
        for course in courses {
            for (index, pair) in course.windows(2).enumerate() {
                let width = (1 + index as i32 / 3).min(width);
                self.draw(
                    &mut cells,
                    self.cell_of(pair[0]),
                    self.cell_of(pair[1]),
                    width,
                );
            }
        }
        cells
    }

    /// Half way from the shore to the peaks. `None` if there is no water to run to.
    fn spring_height(&self) -> Option<i32> {
        let waters = self.recipe.map_features.iter().filter(|it| it.is_water());
        let shore = waters.map(|water| water.height[1]).max()?;
        let rank = Ratio::percent((shore.of(100) + 100) / 2);
        Some(self.table.height_at(rank))
    }

    /// The cells from one node to the next.
    fn spacing(&self) -> i32 {
        let step = self.relief.step();
        ((self.recipe.land_scale / NODES_PER_HILL + step - 1) & -step).max(2 * step)
    }

    /// The map cell of a node, which is always that of a post.
    fn cell_of(&self, node: Cell) -> Cell {
        let step = self.relief.step();
        let posts = self.spacing() >> step.ilog2();
        let bits = self.seed.at(node).bits();
        let [x, y] = [bits as u16, (bits >> 16) as u16].map(|part| (i32::from(part) * posts) >> 16);
        let within = Cell::new(x, y);
        node * self.spacing() + within * step - self.relief.origin
    }

    fn readings_at(&self, node: Cell) -> Option<Readings> {
        let cell = self.cell_of(node);
        let is_allowed = self.limits.is_none_or(|limits| limits.has(cell));
        is_allowed.then(|| self.relief.at_post(cell))
    }

    /// The nodes from a spring to the water. `None` if the way down ends in a dry hollow.
    fn course_from(&self, spring: Cell, mut readings: Readings) -> Option<Vec<Cell>> {
        let is_water = |readings| {
            let biome = self.recipe.feature(self.table.biome_of(readings));
            biome.is_some_and(Feature::is_water)
        };
        let mut course = vec![spring];
        let mut node = spring;
        while !is_water(readings) {
            let height = readings[HEIGHT];
            // A river cuts through the rim of a small hollow.
            let lower = (1..=2).find_map(|reach| self.lowest_near(node, reach, height));
            (readings, node) = lower?;
            if !Rect::of_cell(spring).grown(REACH).contains(node) {
                return None;
            }
            course.push(node);
        }
        (course.len() >= LEAST_NODES).then_some(course)
    }

    fn lowest_near(&self, node: Cell, reach: i32, below: i32) -> Option<(Readings, Cell)> {
        let near = Rect::of_cell(node).grown(reach).cells();
        let lowest = near
            .filter_map(|other| Some((self.readings_at(other)?, other)))
            .min();
        lowest.filter(|(readings, _)| readings[HEIGHT] < below)
    }

    /// Draws a stretch that bends at its middle, as each of its halves does again.
    fn draw(&self, cells: &mut BitGrid, from: Cell, to: Cell, width: i32) {
        let length = from.manhattan(to);
        let bounds = Rect::of_cell(from).union(Rect::of_cell(to));
        if !bounds.grown(length + width).intersects(cells.bounds()) {
            return;
        }
        if length <= 3 {
            // Two legs keep the river unbroken.
            let bend = Rect::of_cell(Cell::new(to.x, from.y));
            for end in [from, to] {
                let leg = bend.union(Rect::of_cell(end));
                let size = leg.size() + Cell::splat(width - 1);
                cells.fill(Rect::new(leg.min - Cell::splat(width / 2), size));
            }
            return;
        }
        let way = to - from;
        let origin = self.relief.origin;
        let swing = self.seed.at(from + origin).at(to + origin).below(13) as i32 - 6;
        let aside = Cell::new(-way.y * swing / 16, way.x * swing / 16);
        let middle = from + Cell::new(way.x / 2, way.y / 2) + aside;
        self.draw(cells, from, middle, width);
        self.draw(cells, middle, to, width);
    }
}
