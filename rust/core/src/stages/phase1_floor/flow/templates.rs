//! What each room of a plan will be, as far as the layout needs to know: its size, and where it can have doors.

use std::cmp::Reverse;
use std::rc::Rc;

use super::plan::Plan;
use crate::draft::gate_at;
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::{Flow, Gate, Orientation, Recipe};
use crate::stages::prefab_site::{ParsedPrefab, PrefabSite};

/// The prefabs of this depth, and the settings of generated rooms.
pub(super) struct RoomPool<'a> {
    prefabs: Vec<Template<'a>>,
    min_side: i32,
    max_side: i32,
    wall: i32,
    door_width: i32,
}

#[derive(Clone)]
pub(super) struct Template<'a> {
    /// `None` for a generated room.
    pub prefab: Option<&'a ParsedPrefab<'a>>,
    pub poses: Rc<[Pose]>,
}

/// One way to turn a room, with the corner of its walls at (0, 0).
pub(super) struct Pose {
    pub orientation: Orientation,
    pub bounds: Rect,
    /// Counterclockwise.
    pub gates: Vec<Gate>,
}

impl<'a> RoomPool<'a> {
    pub(super) fn new(prefabs: &'a [ParsedPrefab<'a>], recipe: &Recipe) -> Self {
        let template = |parsed: &'a ParsedPrefab<'a>| {
            let pose = |&orientation| {
                let site = PrefabSite::at(parsed, orientation, Cell::default());
                Pose::new(orientation, site.bounds(), site.gates().collect())
            };
            Template {
                prefab: Some(parsed),
                poses: parsed.shape.orientations.iter().map(pose).collect(),
            }
        };
        let wall = recipe.wall_thickness;
        let door_width = recipe.passage_width();
        let [min_side, max_side] =
            [recipe.room_min_size, recipe.room_max_size].map(|side| side.max(recipe.body_size));
        Self {
            prefabs: prefabs.iter().map(template).collect(),
            min_side,
            max_side,
            wall,
            door_width,
        }
    }

    pub(super) fn with_role(&self, role: &str) -> impl Iterator<Item = &'a ParsedPrefab<'a>> {
        self.prefabs
            .iter()
            .filter_map(|template| template.prefab)
            .filter(move |parsed| parsed.prefab.role == role)
    }

    /// The indices of the role's prefabs that have so many entrances, and floor for so many keys besides the start.
    pub(super) fn suited(
        &self,
        role: &str,
        links: usize,
        keys: usize,
    ) -> impl Iterator<Item = usize> {
        let is_suited = move |parsed: &ParsedPrefab| {
            parsed.prefab.role == role
                && parsed.shape.gates.len() >= links
                && (keys == 0 || parsed.shape.reached.count() >= keys as i64 + 2)
        };
        (0..self.prefabs.len())
            .filter(move |&index| self.prefabs[index].prefab.is_some_and(is_suited))
    }

    /// More rooms than this are not worth a search.
    pub(super) fn most_rooms_in(&self, size: Cell) -> usize {
        let sides = self
            .prefabs
            .iter()
            .map(|template| template.poses[0].bounds.area().isqrt() as i32);
        let pitch = sides.fold(self.min_side + 2 * self.wall, i32::min) + self.door_width;
        (Rect::of_size(size).area() * 2 / 3 / i64::from(pitch).pow(2)).max(1) as usize
    }

    /// A template for each room. Generated rooms use `percent` of the range of sizes.
    pub(super) fn draw(
        &self,
        flow: &Flow,
        plan: &Plan,
        percent: i32,
        rng: &mut Rng,
    ) -> Vec<Template<'a>> {
        let arcs = plan.arcs();
        let mut uses = vec![0; self.prefabs.len()];
        // The rooms with the most links have the fewest prefabs to choose from, so they choose first.
        let mut order: Vec<usize> = (0..arcs.len()).collect();
        rng.shuffle(&mut order);
        order.sort_by_key(|&room| Reverse(arcs[room].len()));
        let mut templates = vec![None; arcs.len()];
        for room in order {
            let links = arcs[room].len();
            let keys = plan.keys_in(room);
            let weight = |index: usize| {
                self.prefabs[index]
                    .prefab
                    .map_or(0, |parsed| parsed.prefab.weight.millionths())
            };
            let mut suited: Vec<usize> = self
                .suited(&flow.rooms[plan.rooms[room]].role, links, keys)
                .collect();
            let rank = |index: usize| (weight(index) == 0, uses[index]);
            let best = suited.iter().copied().map(rank).min();
            suited.retain(|&index| Some(rank(index)) == best);
            let choice = rng.weighted(&Vec::from_iter(
                suited.iter().map(|&index| weight(index).max(1)),
            ));
            templates[room] = Some(match choice.map(|choice| suited[choice]) {
                Some(index) => {
                    uses[index] += 1;
                    self.prefabs[index].clone()
                }
                None => self.generated(links, keys, percent, rng),
            });
        }
        templates.into_iter().flatten().collect()
    }

    /// It is larger than `room_max_size` where its doors or its keys need that.
    fn generated(&self, links: usize, keys: usize, percent: i32, rng: &mut Rng) -> Template<'a> {
        let per_side = links.div_ceil(4).max(1) as i32;
        let width = self.door_width;
        // Doors on one side leave space for a room each, and doors on two sides keep off the corner between them.
        let spacing = match links {
            0 => 0,
            1 => width,
            2..=4 => width + 2,
            _ => self.min_side.max(width + 2) + 2 * self.wall + width,
        };
        let least = self
            .min_side
            .max(per_side * spacing)
            .max((keys as i32 + 1).isqrt() + 1);
        let mut side = || {
            rng.between(
                least,
                least + (self.max_side - least).max(0) * percent / 100,
            )
        };
        let interior = Rect::new(Cell::splat(self.wall), Cell::new(side(), side()));
        let mut gates = Vec::new();
        for (side, index) in Side::ALL
            .into_iter()
            .flat_map(|side| (0..per_side).map(move |index| (side, index)))
        {
            let share = interior.beside(side).area() as i32 / per_side;
            let spare = share - width;
            let stray = if per_side > 1 {
                0
            } else {
                (share - width).max(0) * percent / 400
            };
            gates.push(gate_at(
                interior,
                side,
                index * share + spare / 2 + rng.between(-stray, stray),
                width,
            ));
        }
        Template {
            prefab: None,
            poses: [Pose::new(
                Orientation::default(),
                interior.grown(self.wall),
                gates,
            )]
            .into(),
        }
    }
}

impl Pose {
    fn new(orientation: Orientation, bounds: Rect, mut gates: Vec<Gate>) -> Self {
        gates.sort_by_key(|&gate| counterclockwise(gate));
        Self {
            orientation,
            bounds,
            gates,
        }
    }
}

/// Sorts a room's gates counterclockwise.
pub(super) fn counterclockwise(gate: Gate) -> impl Ord {
    Reverse((gate.side, gate.span.min.dot(gate.side.clockwise().step())))
}
