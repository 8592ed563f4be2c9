//! What each room of a plan will be, as far as the layout needs to know: its size, and where it can
//! have doors.

use std::cmp::Reverse;
use std::rc::Rc;

use super::plan::FlowGraph;
use crate::draft::gate_at;
use crate::foundation::Rng;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::{Flow, Gate, Orientation, Recipe, Ways};
use crate::stages::prefab_site::{ParsedPrefab, PrefabSite};

/// The prefabs of this depth, and the settings of generated rooms.
pub(super) struct RoomPool<'a> {
    prefabs: Vec<Template<'a>>,
    min_side: i32,
    max_side: i32,
    wall: i32,
    door_width: i32,
    is_side_view: bool,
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
    /// In counterclockwise order.
    pub gates: Vec<Gate>,
    pub ways: Ways,
}

impl<'a> RoomPool<'a> {
    pub(super) fn new(prefabs: &'a [ParsedPrefab<'a>], recipe: &Recipe) -> Self {
        Self {
            prefabs: prefabs.iter().map(Template::of_prefab).collect(),
            min_side: recipe.room_min_size.max(recipe.body_size),
            max_side: recipe.room_max_size.max(recipe.body_size),
            wall: recipe.wall_thickness,
            door_width: recipe.passage_width(),
            is_side_view: recipe.is_side_view(),
        }
    }

    pub(super) fn with_role(&self, role: &str) -> impl Iterator<Item = &'a ParsedPrefab<'a>> {
        self.prefabs
            .iter()
            .filter_map(|template| template.prefab)
            .filter(move |parsed| parsed.prefab.role == role)
    }

    /// The indices of the role's prefabs that have an entrance for each link, and enough floor for
    /// the keys. The start and the exit may each need a cell of that floor too.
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

    /// The most rooms that are worth a search on a map of this size.
    pub(super) fn most_rooms_in(&self, size: Cell) -> usize {
        let generated_side = self.min_side + 2 * self.wall;
        let smallest_side = self
            .prefabs
            .iter()
            .map(|template| template.poses[0].bounds.area().isqrt() as i32)
            .fold(generated_side, i32::min);
        let area_per_room = i64::from(smallest_side + self.door_width).pow(2);
        let usable_area = Rect::of_size(size).area() * 2 / 3;
        (usable_area / area_per_room).max(1) as usize
    }

    /// A template for each room. Generated rooms use `percent` of the range of sizes.
    pub(super) fn draw(
        &self,
        flow: &Flow,
        plan: &FlowGraph,
        percent: i32,
        rng: &mut Rng,
    ) -> Vec<Template<'a>> {
        let arcs = plan.arcs();
        // Rooms with the most links have the fewest prefabs to choose from, so they choose first.
        let mut order: Vec<usize> = (0..arcs.len()).collect();
        rng.shuffle(&mut order);
        order.sort_by_key(|&room| Reverse(arcs[room].len()));

        let mut uses = vec![0; self.prefabs.len()];
        let mut templates = vec![None; arcs.len()];
        for room in order {
            let role = &flow.rooms[plan.rooms[room]].role;
            let links = arcs[room].len();
            let keys = plan.keys_in(room);
            let suited = self.suited(role, links, keys).collect();
            let template = match self.choose_prefab(suited, &uses, rng) {
                Some(index) => {
                    uses[index] += 1;
                    self.prefabs[index].clone()
                }
                None => self.generate_room(links, keys, percent, rng),
            };
            templates[room] = Some(template);
        }
        templates.into_iter().flatten().collect()
    }

    /// Chooses by weight among the `suited` prefabs that have been used least. A prefab with a
    /// weight of 0 is taken only if no other suits.
    fn choose_prefab(&self, mut suited: Vec<usize>, uses: &[u32], rng: &mut Rng) -> Option<usize> {
        let weight_of = |index: usize| {
            self.prefabs[index]
                .prefab
                .map_or(0, |parsed| parsed.prefab.weight.millionths())
        };
        let rank_of = |index: usize| (weight_of(index) == 0, uses[index]);
        let best_rank = suited.iter().copied().map(rank_of).min();
        suited.retain(|&index| Some(rank_of(index)) == best_rank);
        let weights: Vec<i64> = suited
            .iter()
            .map(|&index| weight_of(index).max(1))
            .collect();
        // The draw is made even if nothing suits. Skipping it would change the maps.
        let choice = rng.weighted(&weights)?;
        Some(suited[choice])
    }

    /// A room of random size. It exceeds `room_max_size` where its doors or its keys need that.
    fn generate_room(
        &self,
        links: usize,
        keys: usize,
        percent: i32,
        rng: &mut Rng,
    ) -> Template<'a> {
        let gates_per_side = links.div_ceil(4).max(1) as i32;
        let side_for_doors = gates_per_side * self.wall_per_door(links);
        let side_for_keys = (keys as i32 + 1).isqrt() + 1;
        let least = self.min_side.max(side_for_doors).max(side_for_keys);
        let most = least + (self.max_side - least).max(0) * percent / 100;
        let width = rng.between(least, most);
        let height = rng.between(least, most);
        let interior = Rect::new(Cell::splat(self.wall), Cell::new(width, height));
        let gates = self.generate_gates(interior, gates_per_side, percent, rng);
        let pose = Pose::new(Orientation::default(), interior.grown(self.wall), gates);
        Template {
            prefab: None,
            poses: Rc::new([pose]),
        }
    }

    /// The length of wall that each door needs, in a room with this many links.
    fn wall_per_door(&self, links: usize) -> i32 {
        let width = self.door_width;
        match links {
            0 => 0,
            1 => width,
            // Doors on two sides keep off the corner between them.
            2..=4 => width + 2,
            // Doors that share a side each need space for a room in front of them.
            _ => self.min_side.max(width + 2) + 2 * self.wall + width,
        }
    }

    /// Spaces gates evenly along each side. A gate that has a side to itself may lie off centre.
    fn generate_gates(
        &self,
        interior: Rect,
        gates_per_side: i32,
        percent: i32,
        rng: &mut Rng,
    ) -> Vec<Gate> {
        let mut gates = Vec::new();
        for side in Side::ALL {
            let share = interior.beside(side).area() as i32 / gates_per_side;
            let spare = share - self.door_width;
            let most_shift = if gates_per_side > 1 {
                0
            } else {
                spare.max(0) * percent / 400
            };
            for index in 0..gates_per_side {
                let mut offset = index * share + spare / 2 + rng.between(-most_shift, most_shift);
                // In a side view, the lowest gate of a wall is at floor level.
                if self.is_side_view && side.is_sideways() {
                    offset = interior.height() - self.door_width - index * share;
                }
                gates.push(gate_at(interior, side, offset, self.door_width));
            }
        }
        gates
    }
}

impl<'a> Template<'a> {
    fn of_prefab(parsed: &'a ParsedPrefab<'a>) -> Self {
        let pose_for = |&orientation| {
            let site = PrefabSite::at(parsed, orientation, Cell::default());
            Pose {
                ways: site.ways(),
                ..Pose::new(orientation, site.bounds(), site.gates().collect())
            }
        };
        Self {
            prefab: Some(parsed),
            poses: parsed.shape.orientations.iter().map(pose_for).collect(),
        }
    }

    /// The room's size with its walls, in its first pose.
    pub(super) fn size(&self) -> Cell {
        self.poses[0].bounds.size()
    }

    pub(super) fn longer_side(&self) -> i32 {
        self.size().x.max(self.size().y)
    }
}

impl Pose {
    fn new(orientation: Orientation, bounds: Rect, mut gates: Vec<Gate>) -> Self {
        gates.sort_by_key(|&gate| counterclockwise(gate));
        Self {
            orientation,
            bounds,
            gates,
            ways: Ways::default(),
        }
    }
}

/// The key that sorts a room's gates counterclockwise.
pub(super) fn counterclockwise(gate: Gate) -> impl Ord {
    Reverse((gate.side, gate.span.min.dot(gate.side.clockwise().step())))
}
