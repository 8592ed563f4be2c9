//! A naive platformer: a box that is moved step by step, as a game's script would. It knows nothing of
//! the generator's model. Lengths are in cells.

use std::collections::BTreeSet;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid};
use mapgen_core::recipe::Jumper;

use crate::support::is_secret;

const TOUCH: f64 = 1e-6;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Tile {
    #[default]
    Rock,
    Air,
    Platform,
    Ladder,
    Deadly,
}

/// What the cell is with every door open, and no spawn on it.
pub(crate) fn tile_of(map: &Map, cell: Cell) -> Tile {
    match map.feature(cell) {
        _ if !map.state(cell).is_passable() && !is_secret(map, cell) => Tile::Rock,
        Some(feature) if feature.name == "platform" => Tile::Platform,
        Some(feature) if feature.name == "ladder" => Tile::Ladder,
        Some(feature) if !feature.walkable => Tile::Deadly,
        _ => Tile::Air,
    }
}

/// The same, with the solid spawns.
pub(crate) fn solid_tile_of(map: &Map, cell: Cell) -> Tile {
    let tile = tile_of(map, cell);
    if tile == Tile::Air && map.has_solid_at(cell) {
        Tile::Rock
    } else {
        tile
    }
}

/// Where the body can stay: `x` is its middle in half cells, and `y` the row of its feet.
pub(crate) type Spot = Cell;

pub(crate) struct Platformer {
    pub tiles: Grid<Tile>,
    jumper: Jumper,
    half_width: f64,
    height: f64,
    pub steps_a_second: f64,
}

/// One thing that the player may try from a spot.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub jumps: bool,
    pub drops: bool,
    /// Whether they hold on to a ladder while they steer off it.
    pub hangs: bool,
    /// The seconds until they steer.
    pub delay: f64,
    /// Where they steer to.
    pub x: f64,
}

impl Platformer {
    pub(crate) fn new(tiles: Grid<Tile>, jumper: &Jumper) -> Self {
        Self {
            tiles,
            jumper: jumper.clone(),
            half_width: jumper.body_width.to_f64() / 2.0,
            height: jumper.body_height.to_f64(),
            steps_a_second: 60.0,
        }
    }

    pub(crate) fn of(map: &Map) -> Self {
        let mut tiles = Grid::new(map.bounds().size(), Tile::Rock);
        for cell in map.bounds().cells() {
            tiles[cell] = solid_tile_of(map, cell);
        }
        Self::new(tiles, map.recipe().side_view.as_ref().unwrap())
    }

    fn tile(&self, x: i32, y: i32) -> Tile {
        self.tiles.get(Cell::new(x, y)).unwrap_or_default()
    }

    fn columns(&self, x: f64) -> std::ops::RangeInclusive<i32> {
        (x - self.half_width + TOUCH).floor() as i32..=(x + self.half_width - TOUCH).floor() as i32
    }

    /// `feet` is the height of the body's underside.
    fn touches(&self, x: f64, feet: f64, wanted: Tile) -> bool {
        let mut rows = (feet - self.height + TOUCH).floor() as i32..=(feet - TOUCH).floor() as i32;
        rows.any(|row| {
            self.columns(x)
                .any(|column| self.tile(column, row) == wanted)
        })
    }

    fn row_has(&self, x: f64, row: i32, wanted: &[Tile]) -> bool {
        self.columns(x)
            .any(|column| wanted.contains(&self.tile(column, row)))
    }

    fn fits(&self, spot: Spot) -> bool {
        !self.touches(f64::from(spot.x) / 2.0, f64::from(spot.y + 1), Tile::Rock)
    }

    fn is_safe(&self, spot: Spot) -> bool {
        self.fits(spot)
            && !self.touches(f64::from(spot.x) / 2.0, f64::from(spot.y + 1), Tile::Deadly)
    }

    pub(crate) fn stands(&self, spot: Spot) -> bool {
        self.row_has(
            f64::from(spot.x) / 2.0,
            spot.y + 1,
            &[Tile::Rock, Tile::Platform],
        ) && self.is_safe(spot)
    }

    fn climbs(&self, spot: Spot) -> bool {
        self.jumper.climbs_ladders
            && self.row_has(f64::from(spot.x) / 2.0, spot.y, &[Tile::Ladder])
            && self.is_safe(spot)
    }

    pub(crate) fn rests(&self, spot: Spot) -> bool {
        self.stands(spot) || self.climbs(spot)
    }

    /// The spots at which the body stands with its feet in the cell.
    pub(crate) fn spots_on(&self, cell: Cell) -> impl Iterator<Item = Spot> {
        let spots = (2 * cell.x - 3..=2 * cell.x + 5).map(move |x| Cell::new(x, cell.y));
        spots.filter(move |&spot| {
            self.stands(spot) && self.columns(f64::from(spot.x) / 2.0).contains(&cell.x)
        })
    }

    /// Plays an attempt until the body lands. `None` if it dies.
    pub(crate) fn play(&self, mut x: f64, row: i32, attempt: Attempt) -> Option<(f64, i32)> {
        let delta = 1.0 / self.steps_a_second;
        let [run, jump, gravity, acceleration, most_fall] = [
            self.jumper.run_speed,
            self.jumper.jump_speed,
            self.jumper.gravity,
            self.jumper.acceleration,
            self.jumper.max_fall_speed,
        ]
        .map(|number| number.to_f64());
        let mut feet = f64::from(row + 1) + if attempt.drops { 0.01 } else { 0.0 };
        let mut speed = 0.0;
        let mut fall = if attempt.jumps { -jump } else { 0.0 };
        let mut has_left = attempt.jumps || attempt.drops;
        let mut hangs = attempt.hangs;
        for step in 0..100_000 {
            hangs &= x != attempt.x && self.row_has(x, row, &[Tile::Ladder]);
            if !hangs && (step > 0 || !attempt.jumps) {
                fall += gravity * delta;
            }
            if most_fall > 0.0 {
                fall = fall.min(most_fall);
            }
            let gap = if f64::from(step) * delta < attempt.delay {
                0.0
            } else {
                attempt.x - x
            };
            let mut wanted = (gap.abs() / delta).min(run);
            if acceleration > 0.0 {
                let slowing = acceleration * delta;
                wanted = wanted.min(
                    (2.0 * acceleration * gap.abs() + slowing * slowing / 4.0).sqrt()
                        - slowing / 2.0,
                );
                speed += (wanted.copysign(gap) - speed).clamp(-slowing, slowing);
            } else {
                speed = wanted.copysign(gap);
            }

            let parts = ((speed.abs() + fall.abs()) * delta * 4.0).ceil().max(1.0);
            let mut has_landed = false;
            for _ in 0..parts as i32 {
                let next = x + speed * delta / parts;
                if self.touches(next, feet, Tile::Rock) {
                    let edge = if speed > 0.0 {
                        (next + self.half_width).floor()
                    } else {
                        (next - self.half_width).ceil()
                    };
                    x = edge - self.half_width.copysign(speed);
                    speed = 0.0;
                } else {
                    x = next;
                }
                let next = feet + fall * delta / parts;
                let surface = (feet - TOUCH).ceil();
                has_landed = fall > 0.0
                    && next >= surface
                    && self.row_has(x, surface as i32, &[Tile::Rock, Tile::Platform]);
                if has_landed {
                    feet = surface;
                } else if self.touches(x, next, Tile::Rock) {
                    feet = (next - self.height).ceil() + self.height;
                    fall = 0.0;
                } else {
                    feet = next;
                    has_left |= fall > 0.0;
                }
                if self.touches(x, feet, Tile::Deadly) {
                    return None;
                }
                if has_landed && has_left {
                    return Some((x, feet as i32 - 1));
                }
            }
            if has_landed {
                fall = 0.0;
                if speed.abs() < TOUCH {
                    return Some((x, feet as i32 - 1));
                }
            }
        }
        None
    }

    /// Where the player gets from a spot. With `tries_hard`, they try far more jumps.
    fn exits(&self, spot: Spot, tries_hard: bool) -> BTreeSet<Spot> {
        let x = f64::from(spot.x) / 2.0;
        let mut exits = BTreeSet::new();
        let mut attempts = Vec::new();
        let step_to = |x| Attempt {
            jumps: false,
            drops: false,
            hangs: false,
            delay: 0.0,
            x,
        };
        for way in [-1, 1] {
            let beside = spot + Cell::new(way, 0);
            if self.rests(beside) {
                exits.insert(beside);
            }
            if !self.stands(beside) {
                attempts.extend([0.5, 1.0].map(|far| step_to(x + f64::from(way) * far)));
            }
            if tries_hard && !self.stands(spot) {
                attempts.push(Attempt {
                    hangs: true,
                    ..step_to(x + f64::from(way) * 1.5)
                });
            }
            let rung = spot + Cell::new(0, way);
            if self.climbs(spot) && self.climbs(rung) && !self.stands(spot.min(rung)) {
                exits.insert(rung);
            }
        }
        if !self.stands(spot) {
            attempts.push(step_to(x));
        } else {
            if self.jumper.drops_through && !self.row_has(x, spot.y + 1, &[Tile::Rock]) {
                attempts.push(Attempt {
                    drops: true,
                    ..step_to(x)
                });
            }
            let rising = self.jumper.jump_speed.to_f64() / self.jumper.gravity.to_f64();
            let (delays, lengths): (Vec<f64>, Vec<i32>) = match tries_hard {
                true => (
                    (0..=12)
                        .map(|part| rising * f64::from(part) / 12.0)
                        .collect(),
                    (-12..=12).collect(),
                ),
                false => (vec![0.0], vec![-4, -2, -1, 0, 1, 2, 4]),
            };
            for &delay in &delays {
                let jump = |length: &i32| Attempt {
                    jumps: true,
                    drops: false,
                    hangs: false,
                    delay,
                    x: x + f64::from(*length),
                };
                attempts.extend(lengths.iter().map(jump));
            }
        }
        for attempt in attempts {
            if let Some((x, row)) = self.play(x, spot.y, attempt) {
                let sides = [(2.0 * x).floor(), (2.0 * x).ceil()].map(|x| Cell::new(x as i32, row));
                exits.extend(sides.into_iter().find(|&side| self.stands(side)));
            }
        }
        exits
    }

    /// Every spot that a body which could fly would get to from `start`, alive.
    pub(crate) fn spots_around(&self, start: Spot) -> Vec<Spot> {
        let mut seen = self.no_spots();
        let mut spots = vec![start];
        seen[start] = true;
        for index in 0.. {
            let Some(&spot) = spots.get(index) else { break };
            for next in spot.neighbors() {
                if seen.get(next) == Some(false) && self.is_safe(next) {
                    seen[next] = true;
                    spots.push(next);
                }
            }
        }
        spots.retain(|&spot| self.rests(spot));
        spots
    }

    fn no_spots(&self) -> Grid<bool> {
        let size = self.tiles.size();
        Grid::new(Cell::new(2 * size.x + 1, size.y), false)
    }

    /// The spots that are reached from `start`, and those that lead to it. The player tries harder only
    /// while `is_enough` wants more.
    pub(crate) fn explore(
        &self,
        start: Spot,
        spots: &[Spot],
        is_enough: impl Fn(&Grid<bool>, &Grid<bool>) -> [bool; 2],
    ) -> [Grid<bool>; 2] {
        let mut exits: Vec<_> = spots
            .iter()
            .map(|&spot| (spot, self.exits(spot, false), false))
            .collect();
        let mut reached = self.no_spots();
        let mut returning = self.no_spots();
        reached[start] = true;
        returning[start] = true;
        loop {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (spot, others, _) in exits.iter().chain(exits.iter().rev()) {
                    for &other in others {
                        has_grown |= (reached[*spot] && !reached[other])
                            || (returning[other] && !returning[*spot]);
                        reached[other] |= reached[*spot];
                        returning[*spot] |= returning[other];
                    }
                }
            }
            let [reaches_enough, returns_enough] = is_enough(&reached, &returning);
            let mut has_tried = false;
            for (spot, others, has_tried_hard) in &mut exits {
                let is_useful =
                    (!reaches_enough && reached[*spot]) || (!returns_enough && !returning[*spot]);
                if is_useful && !std::mem::replace(has_tried_hard, true) {
                    others.extend(self.exits(*spot, true));
                    has_tried = true;
                }
            }
            if !has_tried {
                return [reached, returning];
            }
        }
    }
}
