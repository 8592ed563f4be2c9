//! Measures how deep an example's walls are on each side of a room.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::grid::{BitGrid, Cell, Side};
use crate::tiles::example::autotile::Autotile;
use crate::tiles::example::level::ExampleLevel;
use crate::tiles::example::reading::Reading;
use crate::tiles::example::situation::{
    Bands, Borders, MAX_FACE_HEIGHT, MAX_RINGS, MAX_WALL_DEPTH,
};
use crate::tiles::painting::{BLANK, StackId, line_at, tally};

/// The stacks on the way straight out through a wall, for as long as no other floor is as near.
type Ray = Vec<StackId>;

#[derive(Clone, Copy)]
pub(in crate::tiles::example) struct WallShape {
    pub bands: Bands,
    /// For each side of a room, the rings that differ from plain rock.
    pub rings: [i32; 4],
}

impl WallShape {
    /// The edge of a pool, seen from the dry land around it.
    pub(super) const ONE_RING: Self = Self {
        bands: Bands {
            face_height: 0,
            rings: 1,
        },
        rings: [1; 4],
    };

    pub(super) fn measure(level: &ExampleLevel, reading: &Reading, autotiles: &[Autotile]) -> Self {
        let mut survey = ShapeSurvey {
            level,
            rays: rays(level, reading),
            alike: HashMap::new(),
        };
        let rock = survey.rock(reading);
        // A terrain draws its own edges however deep it is, so it is no deeper than its first cell.
        let has_terrain = |stack: &StackId| {
            autotiles.iter().any(|it| {
                level.painting.stacks[*stack]
                    .last()
                    .is_some_and(|&tile| it.owns(tile))
            })
        };
        for ray in survey
            .rays
            .iter_mut()
            .flatten()
            .filter(|ray| ray.first().is_some_and(has_terrain))
        {
            ray[1..]
                .iter_mut()
                .filter(|stack| has_terrain(stack))
                .for_each(|stack| *stack = BLANK);
        }
        let up = survey.depth(&[Side::Up], &rock);
        let down = survey.depth(&[Side::Down], &rock);
        // Side walls are mirror images, unless they are seen at an angle.
        let [left, right] = if level.is_isometric {
            [Side::Left, Side::Right].map(|side| survey.depth(&[side], &rock))
        } else {
            [survey.depth(&[Side::Left, Side::Right], &rock); 2]
        };
        // A wall that is deeper at the top than at the sides is seen from the front.
        let face_height = if level.is_isometric {
            0
        } else {
            (up - left.max(right)).clamp(0, MAX_FACE_HEIGHT)
        };
        let rings = [up - face_height, right, down, left].map(|depth| depth.min(MAX_RINGS));
        Self {
            bands: Bands {
                face_height,
                rings: rings.into_iter().fold(1, i32::max),
            },
            rings,
        }
    }

    /// Room for the walls of two rooms, back to back.
    pub(super) fn thickness(&self) -> i32 {
        let [up, right, down, left] = self.rings;
        (self.bands.face_height + (up + down).max(1)).max(left + right)
    }
}

/// For each side of the floor, one from each straight piece of wall.
fn rays(level: &ExampleLevel, reading: &Reading) -> [Vec<Ray>; 4] {
    let within: Vec<BitGrid> =
        std::iter::successors(Some(reading.floor.clone()), |cells| Some(cells.dilated()))
            .take(MAX_WALL_DEPTH as usize)
            .collect();
    Side::ALL.map(|side| {
        let ray_from = |wall: Cell| -> Ray {
            let cells = (0..).map(|steps| wall + side.step() * steps).zip(&within);
            let is_straight = |&(cell, nearer): &(Cell, &BitGrid)| {
                // Sideways, the ray may have run into the face or the cap of another wall.
                let is_over_floor = || {
                    (1..=MAX_FACE_HEIGHT + 1)
                        .any(|rows| reading.floor.has(cell + Cell::new(0, rows)))
                };
                (cell == wall || !side.is_sideways() || !is_over_floor())
                    && !nearer.has(cell)
                    && Borders::of_ring(nearer.ring_of(cell)) == Borders::side(side.opposite())
            };
            cells
                .take_while(is_straight)
                .map(|(cell, _)| level.painting.stack_id(cell))
                .collect()
        };
        line_at(&reading.floor, side, 1)
            .filter(|&wall| reading.showing_depth.has(wall))
            .map(ray_from)
            .collect()
    })
}

struct ShapeSurvey<'a> {
    level: &'a ExampleLevel<'a>,
    rays: [Vec<Ray>; 4],
    alike: HashMap<(StackId, StackId), bool>,
}

impl ShapeSurvey<'_> {
    /// How many cells of wall lie between the floor and the rock.
    fn depth(&mut self, sides: &[Side], rock: &BTreeSet<StackId>) -> i32 {
        let mut depth = 0;
        loop {
            let rays = sides.iter().flat_map(|&side| &self.rays[side as usize]);
            let line: Vec<StackId> = rays.filter_map(|ray| ray.get(depth)).copied().collect();
            let walls: Vec<StackId> = line
                .iter()
                .copied()
                .filter(|stack| !rock.contains(stack))
                .collect();
            // Behind the first cell, tiles that are all different are no one wall.
            let is_one_wall = depth == 0 || walls.len() == 1 || self.has_twins(&walls);
            if 2 * walls.len() <= line.len() || !is_one_wall {
                return depth as i32;
            }
            depth += 1;
        }
    }

    fn has_twins(&mut self, stacks: &[StackId]) -> bool {
        let some = &stacks[..stacks.len().min(32)];
        (1..some.len()).any(|later| {
            some[..later]
                .iter()
                .any(|&earlier| self.look_alike(earlier, some[later]))
        })
    }

    /// Rock lies behind the walls of every side, fills an area or is more of the same ground. It has no further wall behind it.
    fn rock(&mut self, reading: &Reading) -> BTreeSet<StackId> {
        let behind_walls = tally(
            self.rays
                .iter()
                .flatten()
                .flat_map(|ray| ray.iter().skip(1))
                .copied(),
        );
        let mut rock = self.all_round();
        rock.extend(self.filling_areas(&reading.floor));
        let ExampleLevel { art, painting, .. } = self.level;
        rock.extend(
            behind_walls
                .keys()
                .filter(|&&stack| art.look_alike(&painting.stacks[stack], &reading.paving)),
        );
        if reading.is_in_the_open() {
            let painted = behind_walls.iter().filter(|&(&stack, _)| stack != BLANK);
            rock.extend(
                painted
                    .max_by_key(|&(_, count)| count)
                    .map(|(&stack, _)| stack),
            );
        }
        let backed = self.backed();
        rock.retain(|stack| !backed.contains(stack) && *stack != BLANK);
        // The rarer variants of rock are not seen on every side.
        if let Some(&commonest) = rock.iter().max_by_key(|stack| behind_walls.get(stack)) {
            rock.extend(
                behind_walls
                    .into_keys()
                    .filter(|&stack| self.look_alike(stack, commonest)),
            );
        }
        rock.insert(BLANK);
        rock
    }

    /// The stacks that are about as common behind upright walls as behind level ones.
    fn all_round(&self) -> BTreeSet<StackId> {
        let behind = |sides: [Side; 2]| {
            tally(
                sides
                    .into_iter()
                    .flat_map(|side| &self.rays[side as usize])
                    .flat_map(|ray| ray.iter().skip(1))
                    .copied(),
            )
        };
        let above_and_below = behind([Side::Up, Side::Down]);
        let sideways = behind([Side::Left, Side::Right]);
        let total = |counts: &BTreeMap<StackId, usize>| counts.values().sum::<usize>();
        let totals = [total(&above_and_below), total(&sideways)];
        let is_all_round = |stack: &StackId| {
            let first = above_and_below[stack] * totals[1];
            let second = sideways.get(stack).unwrap_or(&0) * totals[0];
            4 * first.min(second) > first.max(second)
        };
        above_and_below
            .keys()
            .copied()
            .filter(is_all_round)
            .collect()
    }

    /// The stacks that are plain darkness or cover two cells by two somewhere, and never touch the floor.
    fn filling_areas(&mut self, floor: &BitGrid) -> BTreeSet<StackId> {
        let painting = &self.level.painting;
        let mut filling = BTreeSet::new();
        for cell in floor.grown(MAX_WALL_DEPTH).without(floor).cells() {
            let own = painting.stack_id(cell);
            let square =
                [[1, 0], [0, 1], [1, 1]].map(|offset| painting.stack_id(cell + offset.into()));
            if !filling.contains(&own)
                && square.into_iter().all(|other| self.look_alike(own, other))
            {
                filling.insert(own);
            }
        }
        let is_flat = |stack: &StackId| {
            self.level
                .art
                .picture(&painting.stacks[*stack])
                .is_dark_and_flat()
        };
        filling.extend(
            tally(self.rays.iter().flatten().flatten().copied())
                .into_keys()
                .filter(is_flat),
        );
        for first in self.rays.iter().flatten().filter_map(|ray| ray.first()) {
            filling.remove(first);
        }
        filling
    }

    /// The stacks that mostly have another behind them, as the face of a wall has its cap.
    fn backed(&mut self) -> BTreeSet<StackId> {
        let mut balance = BTreeMap::<StackId, i32>::new();
        for (ray, count) in tally(self.rays.concat()) {
            for (index, &stack) in ray.iter().enumerate().take(ray.len().saturating_sub(1)) {
                let behind = ray[index + 1..].iter().take(MAX_FACE_HEIGHT as usize - 1);
                let is_backed = behind
                    .into_iter()
                    .any(|&other| other != BLANK && !self.look_alike(stack, other));
                *balance.entry(stack).or_default() += count as i32 * if is_backed { 1 } else { -2 };
            }
        }
        balance
            .into_iter()
            .filter(|&(_, balance)| balance > 0)
            .map(|(stack, _)| stack)
            .collect()
    }

    fn look_alike(&mut self, first: StackId, second: StackId) -> bool {
        let ExampleLevel { art, painting, .. } = self.level;
        first == second
            || *self.alike.entry((first, second)).or_insert_with(|| {
                art.look_alike(&painting.stacks[first], &painting.stacks[second])
            })
    }
}
