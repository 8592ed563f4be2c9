//! The third step: paints a map by an example's table, one square block of the world at a time.
//!
//! An ornament lies within one block, so blocks need not know of each other, and chunks meet
//! without a seam.

use std::collections::{BTreeMap, BTreeSet};

use super::Example;
use super::autotile::Autotile;
use super::block_cache::{BLOCK, Block};
use super::level::Stack;
use super::situation::{Band, Borders, FloorPlan, Situation};
use super::table::{CERTAIN, RuleId};
use crate::foundation::Seed;
use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::recipe::FeatureId;
use crate::tiles::{Collision, LayerTile, MapCells};

/// The map that an example is to paint. Cells are the map's own.
pub(in crate::tiles) struct BlockInput<'a> {
    pub cells: &'a MapCells<'a>,
    pub zone: usize,
    pub is_in_zone: &'a dyn Fn(Cell) -> bool,
    /// The floor behind secret doors that a cell's tiles must ignore.
    pub hidden_from: &'a dyn Fn(Cell) -> Vec<Rect>,
    pub fill_solid: bool,
    /// The features that are painted as walls, such as mountains.
    pub features_as_walls: &'a BTreeSet<FeatureId>,
}

impl BlockInput<'_> {
    fn is_floor(&self, cell: Cell) -> bool {
        let is_like_wall = || self.features_as_walls.contains(&self.cells.feature(cell));
        self.cells.state(cell).is_tiled_as_floor()
            && (self.features_as_walls.is_empty() || !is_like_wall())
    }
}

/// What the table gives to the cells in and around a block, before ornaments and terrains.
struct TablePicks<'a> {
    area: Rect,
    rules: Grid<RuleId>,
    stacks: Grid<&'a Stack>,
}

impl<'a> TablePicks<'a> {
    fn rule(&self, cell: Cell) -> RuleId {
        self.rules[cell - self.area.min]
    }

    fn stack(&self, cell: Cell) -> &'a Stack {
        self.stacks[cell - self.area.min]
    }

    fn take_over(&mut self, other: &Self, cell: Cell) {
        self.rules[cell - self.area.min] = other.rule(cell);
        self.stacks[cell - self.area.min] = other.stack(cell);
    }
}

/// The wall in front of a secret door, and what the table gives if the floor behind that is rock.
struct DisguisedPicks<'a> {
    cells: Vec<Cell>,
    picks: TablePicks<'a>,
}

impl Example {
    /// The world cells whose tiles may change with one world cell. With ornaments, those are whole
    /// blocks.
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

    /// How far from a cell the floor can change its tiles. A terrain looks at the stacks of the
    /// neighbours.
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

    /// The tiles of a cell of a feature that the example shows. `alike` is the ring mask of the
    /// neighbours that have the feature too.
    pub(in crate::tiles) fn feature_tiles(
        &self,
        name: &str,
        cell: Cell,
        alike: u8,
        seed: Seed,
    ) -> Stack {
        if let Some(tiles) = self.footholds.get(name) {
            return Stack::from_iter(tiles.pick(alike));
        }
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
        let fitted = |&tile: &LayerTile| match self.autotile_of(tile) {
            Some(autotile) => autotile.correction(tile, alike, seed).unwrap_or(tile),
            None => tile,
        };
        stack.iter().map(fitted).collect()
    }

    /// How a tile of the example collides where it is painted as floor or wall.
    pub(in crate::tiles) fn collision(&self, tile: LayerTile) -> Collision {
        if self.passable_layers.contains(&tile.0) {
            Collision::None
        } else {
            self.own_collision(tile)
        }
    }

    /// How a tile collides on a layer whose collision is on.
    pub(in crate::tiles) fn own_collision(&self, tile: LayerTile) -> Collision {
        self.collisions.get(&tile).copied().unwrap_or_default()
    }

    fn paint(&self, input: &BlockInput, area: Rect) -> Block {
        let window = area.grown(self.reach());
        let floor = BitGrid::from_cells(window.size(), |cell| input.is_floor(cell + window.min));
        let plan = if floor.is_empty() {
            None
        } else {
            Some(FloorPlan::new(floor, self.table.bands))
        };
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
        let mut picks = self.look_up(input, window, plan.as_ref());
        let disguised = self.look_up_disguised(input, window, picks.area);
        for wall in &disguised {
            for &cell in &wall.cells {
                picks.take_over(&wall.picks, cell);
            }
        }
        let ornaments = self.place_ornaments(input, area, &picks);

        let mut block = Block {
            zone: input.zone,
            area,
            tiles: Vec::with_capacity(128),
            starts: Vec::with_capacity(65),
        };
        block.starts.push(0);
        for cell in area.cells() {
            let stack = picks.stack(cell);
            if let Some((_, ornament)) = ornaments.iter().find(|&&(place, _)| place == cell) {
                block.tiles.extend(*ornament);
            } else if self.autotiles.is_empty() {
                block.tiles.extend(stack);
            } else {
                let is_floor = plan
                    .as_ref()
                    .is_some_and(|plan| plan.floor().has(cell - window.min));
                let seed = input.cells.seed_at(cell);
                let own_wall = disguised.iter().find(|wall| wall.cells.contains(&cell));
                let seen = own_wall.map_or(&picks, |wall| &wall.picks);
                for &tile in stack {
                    block
                        .tiles
                        .push(self.fitted_to_neighbors(tile, cell, seen, is_floor, seed));
                }
            }
            block.starts.push(block.tiles.len());
        }
        block
    }

    /// Looks up each cell whose situation follows from the floor in `window`. With no `plan`, the
    /// window is all rock.
    fn look_up(
        &self,
        input: &BlockInput,
        window: Rect,
        plan: Option<&FloorPlan>,
    ) -> TablePicks<'_> {
        let area = window.grown(-self.wall_depth());
        let mut rules = Grid::new(area.size(), 0);
        let mut stacks = Grid::new(area.size(), &self.filling);
        for cell in area.cells() {
            let situation = match plan {
                Some(plan) => plan.situation(cell - window.min),
                None => Situation::ROCK,
            };
            let rule = self.table.rule_id(situation);
            let stack = self.table.rules[rule]
                .pick(cell + input.cells.origin, || input.cells.seed_at(cell));
            rules[cell - area.min] = rule;
            let keeps_filling =
                input.fill_solid && stack.is_empty() && situation.band != Band::Floor;
            if !keeps_filling {
                stacks[cell - area.min] = stack;
            }
        }
        TablePicks {
            area,
            rules,
            stacks,
        }
    }

    /// Looks `window` up again for the cells of `area` that hide a secret door.
    fn look_up_disguised(
        &self,
        input: &BlockInput,
        window: Rect,
        area: Rect,
    ) -> Vec<DisguisedPicks<'_>> {
        if input.cells.map.secret_doors().is_empty() {
            return Vec::new();
        }
        let mut walls: BTreeMap<Vec<Rect>, Vec<Cell>> = BTreeMap::new();
        for cell in area.cells() {
            let hidden = (input.hidden_from)(cell);
            if !hidden.is_empty() {
                walls.entry(hidden).or_default().push(cell);
            }
        }
        let look_up_without = |(hidden, cells): (Vec<Rect>, Vec<Cell>)| {
            let floor = BitGrid::from_cells(window.size(), |offset| {
                let cell = offset + window.min;
                input.is_floor(cell) && !hidden.iter().any(|area| area.contains(cell))
            });
            let plan = FloorPlan::new(floor, self.table.bands);
            let picks = self.look_up(input, window, Some(&plan));
            DisguisedPicks { cells, picks }
        };
        walls.into_iter().map(look_up_without).collect()
    }

    /// The cells of the block that ornaments take, with their stacks.
    fn place_ornaments(
        &self,
        input: &BlockInput,
        area: Rect,
        picks: &TablePicks,
    ) -> Vec<(Cell, &Stack)> {
        let mut placed: Vec<(Cell, &Stack)> = Vec::new();
        for (draw, ornament) in (3..).zip(&self.table.ornaments) {
            let parts = &ornament.parts;
            let corners = Rect {
                min: area.min,
                end: area.end - ornament.size + Cell::splat(1),
            };
            for corner in corners.cells() {
                let has_its_rules = parts
                    .iter()
                    .all(|&(offset, rule, _)| picks.rule(corner + offset) == rule);
                if !has_its_rules {
                    continue;
                }
                let ticket = input.cells.seed_at(corner).numbered(draw).below(CERTAIN);
                let is_free = |cell: Cell| {
                    (input.is_in_zone)(cell)
                        && placed.iter().all(|(taken, _)| taken.manhattan(cell) > 1)
                };
                if ticket < ornament.odds
                    && parts.iter().all(|&(offset, ..)| is_free(corner + offset))
                {
                    for (offset, _, stack) in parts {
                        placed.push((corner + *offset, stack));
                    }
                }
            }
        }
        placed
    }

    /// The tile itself, or another of its terrain that suits the cell's neighbours better. A tile
    /// on the floor is never swapped for one that collides.
    fn fitted_to_neighbors(
        &self,
        tile: LayerTile,
        cell: Cell,
        picks: &TablePicks,
        is_floor: bool,
        seed: Seed,
    ) -> LayerTile {
        let Some(autotile) = self.autotile_of(tile) else {
            return tile;
        };
        let alike = cell.ring_mask(|other| autotile.owns_any_of(picks.stack(other)));
        match autotile.correction(tile, alike, seed) {
            Some(fitted) if !is_floor || self.collision(fitted) == Collision::None => fitted,
            _ => tile,
        }
    }

    fn autotile_of(&self, tile: LayerTile) -> Option<&Autotile> {
        self.autotiles.iter().find(|autotile| autotile.owns(tile))
    }
}
