//! The third step: paints a map by an example's table, one square block of the world at a time.
//!
//! An ornament lies within one block, so blocks need not know of each other, and chunks meet without a seam.

use super::Example;
use super::block_cache::{BLOCK, Block};
use super::level::Stack;
use super::situation::{Band, Borders, FloorPlan, Situation};
use super::table::{CERTAIN, RuleId};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::tiles::{Collision, LayerTile, MapCells};

/// The map that an example is to paint. Cells are the map's own.
pub(in crate::tiles) struct BlockInput<'a> {
    pub cells: &'a MapCells<'a>,
    pub zone: usize,
    pub is_in_zone: &'a dyn Fn(Cell) -> bool,
    pub fill_solid: bool,
}

impl Example {
    pub(in crate::tiles) fn affected_by(&self, cell: Cell) -> Rect {
        let near = Rect::of_cell(cell).grown(self.reach());
        let blocks = near.blocks(BLOCK);
        if self.table.ornaments.is_empty() {
            near
        } else {
            Rect {
                min: blocks.min * BLOCK,
                end: blocks.end * BLOCK,
            }
        }
    }

    /// How many cells around a chunk its blocks read.
    pub(in crate::tiles) fn margin(&self) -> i32 {
        BLOCK - 1 + self.reach()
    }

    /// How far from a cell the floor can change its tiles. A terrain looks at the stacks of the neighbours.
    fn reach(&self) -> i32 {
        self.wall_depth() + i32::from(!self.autotiles.is_empty())
    }

    pub(in crate::tiles) fn tiles_at(
        &self,
        input: &BlockInput,
        cell: Cell,
        mut put: impl FnMut(LayerTile),
    ) {
        let cells = input.cells;
        let block = cells.example_blocks.get_or_paint(input.zone, cell, || {
            // Blocks are aligned to the world, and not to the chunk.
            let world_corner = (cell + cells.origin).divided(Cell::splat(BLOCK)) * BLOCK;
            self.paint(input, Rect::square(world_corner - cells.origin, BLOCK))
        });
        for &tile in block.tiles_at(cell) {
            put(tile);
        }
    }

    /// The tiles of a cell of a feature that the example shows. `alike` is the neighbours that have it too.
    pub(in crate::tiles) fn feature_tiles(
        &self,
        name: &str,
        cell: Cell,
        alike: u8,
        seed: Seed,
    ) -> Stack {
        let Some(table) = self.feature(name) else {
            return Stack::new();
        };
        let borders = Borders::of_ring(!alike);
        let band = if borders == Borders::NONE {
            Band::Rock
        } else {
            Band::Ring(1)
        };
        let stack = table.rule(Situation { band, borders }).pick(cell, || seed);
        stack
            .iter()
            .map(|&tile| self.autotiled(tile, |_| alike, seed).unwrap_or(tile))
            .collect()
    }

    /// How a tile of the example collides where it is painted as floor or wall.
    pub(in crate::tiles) fn collision(&self, tile: LayerTile) -> Collision {
        if self.passable_layers.contains(&tile.0) {
            Collision::None
        } else {
            self.own_collision(tile)
        }
    }

    pub(in crate::tiles) fn own_collision(&self, tile: LayerTile) -> Collision {
        self.collisions.get(&tile).copied().unwrap_or_default()
    }

    fn paint(&self, input: &BlockInput, area: Rect) -> Block {
        let window = area.grown(self.reach());
        let known = window.grown(-self.wall_depth());
        let floor = BitGrid::from_cells(window.size(), |cell| {
            input.cells.state(cell + window.min).is_tiled_as_floor()
        });
        let plan = Some(floor)
            .filter(|floor| !floor.is_empty())
            .map(|floor| FloorPlan::new(floor, self.table.bands));
        let is_rock_bare =
            !input.fill_solid && self.table.rule(Situation::ROCK).stacks().all(Vec::is_empty);
        if plan.is_none() && is_rock_bare {
            return Block {
                zone: input.zone,
                area,
                tiles: Vec::new(),
                starts: vec![0; area.area() as usize + 1],
            };
        }
        let mut rules = Grid::new(known.size(), 0);
        let mut stacks = Grid::new(known.size(), &self.filling);
        for cell in known.cells() {
            let situation = plan
                .as_ref()
                .map_or(Situation::ROCK, |plan| plan.situation(cell - window.min));
            let rule = self.table.rule_id(situation);
            let stack = self.table.rules[rule]
                .pick(cell + input.cells.origin, || input.cells.seed_at(cell));
            rules[cell - known.min] = rule;
            if !(input.fill_solid && stack.is_empty() && situation.band != Band::Floor) {
                stacks[cell - known.min] = stack;
            }
        }
        let ornaments = self.place_ornaments(input, area, |cell| rules[cell - known.min]);

        let mut block = Block {
            zone: input.zone,
            area,
            tiles: Vec::with_capacity(128),
            starts: Vec::with_capacity(65),
        };
        block.starts.push(0);
        for cell in area.cells() {
            let stack = stacks[cell - known.min];
            if let Some((_, ornament)) = ornaments.iter().find(|part| part.0 == cell) {
                block.tiles.extend(*ornament);
            } else if self.autotiles.is_empty() {
                block.tiles.extend(stack);
            } else {
                let is_floor = plan
                    .as_ref()
                    .is_some_and(|plan| plan.floor().has(cell - window.min));
                let alike = |owns: &dyn Fn(LayerTile) -> bool| {
                    cell.ring_mask(|other| stacks[other - known.min].iter().any(|&tile| owns(tile)))
                };
                for &tile in stack {
                    let fitted = self.autotiled(tile, alike, input.cells.seed_at(cell));
                    let fitted = fitted
                        .filter(|&fitted| !is_floor || self.collision(fitted) == Collision::None);
                    block.tiles.push(fitted.unwrap_or(tile));
                }
            }
            block.starts.push(block.tiles.len());
        }
        block
    }

    /// The cells of the block that ornaments take, with their stacks.
    fn place_ornaments(
        &self,
        input: &BlockInput,
        area: Rect,
        rule_at: impl Fn(Cell) -> RuleId,
    ) -> Vec<(Cell, &Stack)> {
        let mut placed: Vec<(Cell, &Stack)> = Vec::new();
        for (index, ornament) in (3..).zip(&self.table.ornaments) {
            for corner in (Rect {
                end: area.end - ornament.size + Cell::splat(1),
                ..area
            })
            .cells()
            {
                let is_free = |cell: Cell| {
                    (input.is_in_zone)(cell) && placed.iter().all(|part| part.0.manhattan(cell) > 1)
                };
                if ornament
                    .parts
                    .iter()
                    .all(|&(offset, rule, _)| rule_at(corner + offset) == rule)
                    && input.cells.seed_at(corner).numbered(index).below(CERTAIN) < ornament.odds
                    && ornament.parts.iter().all(|part| is_free(corner + part.0))
                {
                    placed.extend(
                        ornament
                            .parts
                            .iter()
                            .map(|(offset, _, stack)| (corner + *offset, stack)),
                    );
                }
            }
        }
        placed
    }

    /// The tile that the terrain has for the cell, if the table's own does not suit its neighbours. `alike` gives the
    /// neighbours that have a tile which passes a test.
    fn autotiled(
        &self,
        tile: LayerTile,
        alike: impl FnOnce(&dyn Fn(LayerTile) -> bool) -> u8,
        seed: Seed,
    ) -> Option<LayerTile> {
        let autotile = self.autotiles.iter().find(|autotile| autotile.owns(tile))?;
        Some((
            tile.0,
            autotile.correction(tile.1, alike(&|other| autotile.owns(other)), seed)?,
        ))
    }
}
