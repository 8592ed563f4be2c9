//! Measures how deep an example's walls are on each side of a room.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::grid::{BitGrid, Cell, Side};
use crate::tiles::example::autotile::{self, Autotile};
use crate::tiles::example::level::ExampleLevel;
use crate::tiles::example::reading::Reading;
use crate::tiles::example::situation::{
    Bands, Borders, MAX_FACE_HEIGHT, MAX_RINGS, MAX_WALL_DEPTH,
};
use crate::tiles::painting::{BLANK, StackId, line_at, tally};

/// The stacks on the way straight out through a wall, for as long as no other floor is as near.
type Ray = Vec<StackId>;

#[derive(Clone, Copy)]
pub(super) struct WallShape {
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
        survey.blank_inside_of_terrains(autotiles);
        let up = survey.depth(&[Side::Up], &rock);
        let down = survey.depth(&[Side::Down], &rock);
        // Side walls are mirror images, unless they are seen at an angle.
        let left;
        let right;
        if level.is_isometric {
            left = survey.depth(&[Side::Left], &rock);
            right = survey.depth(&[Side::Right], &rock);
        } else {
            left = survey.depth(&[Side::Left, Side::Right], &rock);
            right = left;
        }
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

    /// How many cells the walls of two rooms take, back to back.
    pub(super) fn thickness(&self) -> i32 {
        let [up, right, down, left] = self.rings;
        (self.bands.face_height + (up + down).max(1)).max(left + right)
    }
}

/// For each side of the floor, a ray from each straight piece of wall.
fn rays(level: &ExampleLevel, reading: &Reading) -> [Vec<Ray>; 4] {
    let mut within = vec![reading.floor.clone()];
    for distance in 1..MAX_WALL_DEPTH as usize {
        within.push(within[distance - 1].dilated());
    }
    Side::ALL.map(|side| {
        line_at(&reading.floor, side, 1)
            .filter(|&wall| reading.showing_depth.has(wall))
            .map(|wall| ray_from(level, &within, wall, side))
            .collect()
    })
}

/// The ray that begins at `wall`. `within[n]` is the cells that are at most `n` from the floor.
fn ray_from(level: &ExampleLevel, within: &[BitGrid], wall: Cell, side: Side) -> Ray {
    let floor = &within[0];
    let is_over_floor =
        |cell: Cell| (1..=MAX_FACE_HEIGHT + 1).any(|rows| floor.has(cell + Cell::new(0, rows)));
    let mut ray = Ray::new();
    for (steps, nearer) in (0..).zip(within) {
        let cell = wall + side.step() * steps;
        // Sideways, the ray may have run into the face or the cap of another wall.
        if steps > 0 && side.is_sideways() && is_over_floor(cell) {
            break;
        }
        let is_straight = !nearer.has(cell)
            && Borders::of_ring(nearer.ring_of(cell)) == Borders::side(side.opposite());
        if !is_straight {
            break;
        }
        ray.push(level.painting.stack_id(cell));
    }
    ray
}

struct ShapeSurvey<'a> {
    level: &'a ExampleLevel<'a>,
    rays: [Vec<Ray>; 4],
    /// The answers that `look_alike` has given so far.
    alike: HashMap<(StackId, StackId), bool>,
}

impl ShapeSurvey<'_> {
    /// A terrain draws its own edges however deep it is, so only its first cell counts as wall.
    fn blank_inside_of_terrains(&mut self, autotiles: &[Autotile]) {
        let has_terrain = |stack: StackId| {
            let top = self.level.painting.stacks[stack].last();
            top.is_some_and(|&tile| autotile::any_owns(autotiles, tile))
        };
        for ray in self.rays.iter_mut().flatten() {
            if let Some((first, behind)) = ray.split_first_mut()
                && has_terrain(*first)
            {
                for stack in behind {
                    if has_terrain(*stack) {
                        *stack = BLANK;
                    }
                }
            }
        }
    }

    /// How often each stack lies behind the first cell of a wall, on these sides of the floor.
    fn count_behind_walls(&self, sides: &[Side]) -> BTreeMap<StackId, usize> {
        let rays = sides.iter().flat_map(|&side| &self.rays[side as usize]);
        tally(rays.flat_map(|ray| ray.iter().skip(1)).copied())
    }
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

    /// Whether any two of the first 32 stacks look alike.
    fn has_twins(&mut self, stacks: &[StackId]) -> bool {
        let some = &stacks[..stacks.len().min(32)];
        (1..some.len()).any(|later| {
            some[..later]
                .iter()
                .any(|&earlier| self.look_alike(earlier, some[later]))
        })
    }

    /// The stacks that are plain rock. Rock lies behind the walls of every side, fills an area, or
    /// looks like the paving. It has no further wall behind it.
    fn rock(&mut self, reading: &Reading) -> BTreeSet<StackId> {
        let behind_walls = self.count_behind_walls(&Side::ALL);
        let mut rock = self.all_round();
        rock.extend(self.filling_areas(&reading.floor));
        let ExampleLevel { art, painting, .. } = self.level;
        for &stack in behind_walls.keys() {
            if art.look_alike(&painting.stacks[stack], &reading.paving) {
                rock.insert(stack);
            }
        }
        if reading.is_in_the_open() {
            let painted = behind_walls.iter().filter(|&(&stack, _)| stack != BLANK);
            if let Some((&commonest, _)) = painted.max_by_key(|&(_, count)| count) {
                rock.insert(commonest);
            }
        }
        let backed = self.backed();
        rock.retain(|stack| !backed.contains(stack) && *stack != BLANK);
        // The rarer variants of rock are not seen on every side.
        if let Some(&commonest) = rock.iter().max_by_key(|stack| behind_walls.get(stack)) {
            for stack in behind_walls.into_keys() {
                if self.look_alike(stack, commonest) {
                    rock.insert(stack);
                }
            }
        }
        rock.insert(BLANK);
        rock
    }

    /// The stacks that are about as common behind the side walls as behind the top and bottom
    /// walls.
    fn all_round(&self) -> BTreeSet<StackId> {
        let above_and_below = self.count_behind_walls(&[Side::Up, Side::Down]);
        let sideways = self.count_behind_walls(&[Side::Left, Side::Right]);
        let total_above_and_below: usize = above_and_below.values().sum();
        let total_sideways: usize = sideways.values().sum();
        let is_all_round = |stack: &StackId| {
            // The stack's share of each total, multiplied by both totals to keep it whole.
            let first = above_and_below[stack] * total_sideways;
            let second = sideways.get(stack).unwrap_or(&0) * total_above_and_below;
            4 * first.min(second) > first.max(second)
        };
        above_and_below
            .keys()
            .copied()
            .filter(is_all_round)
            .collect()
    }

    /// The stacks that are plain darkness or cover two cells by two somewhere, and never touch the
    /// floor.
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
        let on_rays: BTreeSet<StackId> = self.rays.iter().flatten().flatten().copied().collect();
        for stack in on_rays {
            let picture = self.level.art.picture(&painting.stacks[stack]);
            if picture.is_dark_and_flat() {
                filling.insert(stack);
            }
        }
        for first in self.rays.iter().flatten().filter_map(|ray| ray.first()) {
            filling.remove(first);
        }
        filling
    }

    /// The stacks that mostly have another behind them, as the face of a wall has its cap.
    fn backed(&mut self) -> BTreeSet<StackId> {
        let mut balance = BTreeMap::<StackId, i32>::new();
        for (ray, count) in tally(self.rays.concat()) {
            for (index, &stack) in ray.iter().enumerate() {
                let behind = &ray[index + 1..];
                if behind.is_empty() {
                    break;
                }
                let is_backed = behind
                    .iter()
                    .take(MAX_FACE_HEIGHT as usize - 1)
                    .any(|&other| other != BLANK && !self.look_alike(stack, other));
                let weight = if is_backed { 1 } else { -2 };
                *balance.entry(stack).or_default() += count as i32 * weight;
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
