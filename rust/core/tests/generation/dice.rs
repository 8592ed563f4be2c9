//! Random recipes that lean towards the tiny, the narrow and the extreme.

use mapgen_core::grid::{Cell, Grid, Rect, Side};
use mapgen_core::recipe::{
    Algorithm, CorridorStyle, Feature, FeatureShape, Flow, FlowLink, FlowRoom, LinkKind, MapGate,
    Placement, Prefab, SETTINGS, Sketch, SketchRoom, SpawnRule, Zone,
};
use mapgen_core::{Ratio, Recipe};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{HOOK, SHRINE, prefab, rule, unplanned_algorithms, zone};

const DRAWINGS: [&str; 13] = [
    "###++###\n#......#\n+..~~..#\n+..~a..#\n#......#\n#....~~#\n########",
    SHRINE,
    HOOK,
    "+..",
    "#+#\n#.#\n#a#\n###",
    "#+++#\n#...#\n#.a.#\n#####",
    "### ###\n#.# #.#\n#.#+#.#\n#..a..#\n#######",
    "  #####\n ##...##\n##.....##\n+...#..a+\n##.....##\n ##...##\n  ##+##",
    "##+#+##\n#.....#\n#a...b+\n#######",
    "###+###\n###+###\n##...##\n++.a.++\n##...##\n#######",
    "##++#++##\n#.......#\n+...a...+\n+.......+\n#########",
    "#+++++#\n#.....#\n#.....+\n#..a..+\n#.....+\n#.....+\n#.....+\n#######",
    "##+++######\n#.....#...#\n+.....#.a.#\n+.........#\n+.....#...#\n###########",
];

pub(crate) struct Dice(Pcg64);

impl Dice {
    pub(crate) fn new(case: u64) -> Self {
        Self(Pcg64::seed_from_u64(case))
    }

    pub(crate) fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i32
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.between(0, items.len() as i32 - 1) as usize].clone()
    }

    pub(crate) fn coin(&mut self) -> bool {
        self.pick(&[false, true])
    }

    /// Not every one is valid: rooms and prefabs may be too large for the map.
    pub(crate) fn recipe(&mut self) -> Recipe {
        let mut recipe = self.unfurnished_recipe();
        if self.between(0, 2) == 0 {
            self.furnish(&mut recipe);
        }
        recipe
    }

    fn unfurnished_recipe(&mut self) -> Recipe {
        let room_min_size = self.pick(&[3, 3, 4, 6, 6, 11]);
        Recipe {
            min_main_path: if self.between(0, 15) == 0 {
                self.between(1, 6)
            } else {
                0
            },
            seed: self.0.next_u64() as i64,
            depth: self.pick(&[0, 0, 1, 7]),
            algorithm: self.pick(&Algorithm::ALL),
            map_width: self.side(),
            map_height: self.side(),
            max_rooms: self.pick(&[1, 2, 3, 8, 30, 500]),
            rooms_per_depth: self.pick(&[0, 2]),
            room_min_size,
            room_max_size: room_min_size + self.pick(&[0, 2, 6, 6, 100]),
            room_shapes: self.between(1, 63),
            grid_room_size: Cell::new(self.pick(&[3, 4, 5, 6, 13]), self.pick(&[3, 3, 4, 7])),
            corridor_style: self.pick(&CorridorStyle::ALL),
            zones: self.some(Self::zone),
            prefabs: self.some(Self::prefab),
            spawn_rules: self.some(Self::rule),
            map_features: self.features(),
            flows: (0..self.pick(&[0, 1, 1, 2])).map(|_| self.flow()).collect(),
            ..self.any_settings()
        }
    }

    /// A recipe with gates, or prefabs that have a way in, or both. Not every one is valid.
    pub(crate) fn recipe_with_ways_in(&mut self) -> Recipe {
        let mut recipe = self.recipe();
        let start = self.between(0, 2);
        let exit = self.between(0, 3);
        for index in 0..self.pick(&[0, 1, 2, 2, 3, 6]) {
            recipe.map_gates.push(MapGate {
                name: index.to_string(),
                side: self.pick(&Side::ALL),
                width: self.pick(&[1, 2, 2, 3, 9]),
                is_start: index == start,
                is_exit: index == exit && index != start,
            });
        }
        for prefab in &mut recipe.prefabs {
            let side = self.pick(&Side::ALL);
            prefab.direction.in_side = self.coin().then_some(side);
            if !prefab.has_valid_cells() {
                prefab.direction.in_side = None;
            }
        }
        recipe
    }

    /// Small, since that is where they get in each other's way. It is always furnished.
    pub(crate) fn recipe_with_gates_and_limited_locks(&mut self) -> Recipe {
        let has_gates = |recipe: &Recipe| !recipe.map_gates.is_empty();
        let recipe = std::iter::repeat_with(|| self.recipe_with_ways_in()).find(has_gates);
        let mut recipe = Recipe {
            map_width: self.between(28, 60),
            map_height: self.between(28, 50),
            lock_count: self.between(1, 4),
            lock_doorways: self.pick(&[1, 1, 2]),
            lock_sides: self.pick(&[1, 2, 4, 8, 5, 15]),
            ..recipe.unwrap()
        };
        if recipe.room_kinds.is_empty() {
            self.furnish(&mut recipe);
        }
        recipe
    }

    /// Draws every switch and every range of the table, so that a new setting is tested without a word here.
    fn any_settings(&mut self) -> Recipe {
        let mut fields = serde_json::to_value(Recipe::default()).unwrap();
        for setting in SETTINGS {
            if setting.is_switch {
                fields[setting.name] = self.coin().into();
            } else if let Some(range) = setting.range {
                let [low, default, high] = range().map(|value| value as i32);
                let any = self.between(low, high);
                let near = self.between(default, (default + 3).min(high));
                fields[setting.name] = self
                    .pick(&[low, high, any, any, near, default, default])
                    .into();
            }
        }
        serde_json::from_value(fields).unwrap()
    }

    fn side(&mut self) -> i32 {
        let longest = self.pick(&[12, 30, 70, 70, 130]);
        self.between(8, longest)
    }

    fn some<T>(&mut self, make: fn(&mut Self, &str) -> T) -> Vec<T> {
        (0..self.pick(&[0, 0, 0, 1, 2, 3, 5]))
            .map(|index| make(self, &index.to_string()))
            .collect()
    }

    fn zone(&mut self, name: &str) -> Zone {
        let room_min_size = self.between(3, 6);
        Zone {
            weight: Ratio::percent(self.pick(&[1, 100, 100, 300])),
            room_min_size,
            room_max_size: room_min_size + self.between(0, 9),
            density: Ratio::percent(self.pick(&[0, 50, 100, 100, 150, 1000])),
            ..zone(name, self.pick(&unplanned_algorithms()))
        }
    }

    /// Blocks, lines and specks of each kind. No solid cell seals anything off, as each stands apart from the others.
    pub(crate) fn sketch(&mut self, recipe: &Recipe) -> Sketch {
        let size = recipe.size();
        let features = recipe.map_features.len();
        // What lies nearer to the edge may be in the map's outer wall.
        let margin = recipe.wall_thickness.max(4);
        let bounds = Rect::of_size(size);
        let mut rooms = Vec::<SketchRoom>::new();
        let mut kinds = Grid::new(size, self.pick(&[0, 0, 2]));
        let mut ids = Grid::new(size, 0);
        let cell =
            |dice: &mut Self| Cell::new(dice.between(0, size.x - 1), dice.between(0, size.y - 1));
        for _ in 0..self.pick(&[1, 4, 12, 40]) {
            let rect = Rect::new(
                cell(self),
                Cell::new(self.pick(&[1, 1, 3, 6, 20]), self.pick(&[1, 1, 3, 6, 20])),
            )
            .intersection(bounds);
            let kind = self.pick(&[0, 1, 1, 1, 2]);
            let id = if self.between(0, 3) == 0 {
                self.between(0, features as i32)
            } else {
                0
            };
            rect.cells()
                .for_each(|cell| (kinds[cell], ids[cell]) = (kind, id as u8));
            if kind == 1
                && self.coin()
                && rooms
                    .iter()
                    .all(|room| !room.rect().grown(1).intersects(rect))
            {
                rooms.push(SketchRoom {
                    corner: rect.min,
                    size: rect.size(),
                    role: "0".into(),
                });
            }
        }
        // With no floor at all, a sketch of rock is refused.
        if bounds.grown(-margin).cells().all(|cell| kinds[cell] != 1) {
            for cell in [Cell::splat(margin), Cell::new(margin + 1, margin)] {
                kinds[cell] = 1;
                ids[cell] = 0;
            }
        }
        let posts = bounds
            .grown(-margin - 6)
            .cells()
            .filter(|cell| cell.x % 16 < 3 && cell.y % 16 < 2);
        posts.for_each(|cell| kinds[cell] = 3);
        let [start, exit] = [(); 2].map(|()| Some(cell(self)).filter(|&cell| kinds[cell] == 1));
        Sketch {
            rooms,
            start,
            exit: exit.filter(|_| exit != start),
            ..Sketch::of_cells(kinds.values(), ids.values())
        }
    }

    /// A tree with a few more links. Not every one is valid.
    pub(crate) fn flow(&mut self) -> Flow {
        let count = self.pick(&[1, 2, 4, 7, 12]);
        let mut flow = Flow::default();
        for index in 0..count {
            let min_count = self.pick(&[0, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
            let more = self.pick(&[0, 0, 0, 2]);
            let room = FlowRoom::new(&index.to_string(), self.pick(&["", "", "0", "1"]));
            flow.rooms.push(FlowRoom {
                min_count,
                max_count: (min_count + more).max(1),
                ..room
            });
        }
        for index in 1..count + self.between(0, count / 3) {
            let to = if index < count {
                index
            } else {
                self.between(1, count - 1)
            };
            let [from, to, key_room] = [
                self.between((to - 4).max(0), to - 1),
                to,
                self.between(0, to - 1),
            ]
            .map(|room| room.to_string());
            let kind = self.pick(&[&LinkKind::ALL[..], &[LinkKind::Open; 5]].concat());
            let [from, to] = if self.coin() { [from, to] } else { [to, from] };
            flow.links.push(FlowLink {
                from,
                to,
                kind,
                key_room,
            });
        }
        flow
    }

    fn features(&mut self) -> Vec<Feature> {
        let mut features = self.some(Self::feature);
        let helper = |name: &str| Feature {
            name: name.into(),
            shape: FeatureShape::None,
            ..Feature::default()
        };
        if !features.is_empty() {
            features.extend([
                helper("shore"),
                helper("bridge"),
                Feature {
                    walkable: false,
                    symbol: "~".into(),
                    ..helper("pit")
                },
            ]);
        }
        features
    }

    fn feature(&mut self, name: &str) -> Feature {
        Feature {
            name: name.into(),
            shape: self.pick(&[&FeatureShape::ALL[..], &[FeatureShape::Lake]].concat()),
            coverage: Ratio::percent(self.pick(&[0, 5, 15, 40, 100])),
            size: self.pick(&[1, 8, 30, 90, 90, 4096]),
            chance: Ratio::percent(self.pick(&[50, 100, 100])),
            walkable: self.pick(&[false, false, true]),
            blocks_sight: self.coin(),
            move_cost: self.pick(&[1, 2, 100]),
            shore: self.pick(&["", "shore"]).into(),
            bridge: self.pick(&["", "bridge", "bridge"]).into(),
            room_role: self.pick(&["", "", "", "", "", "0"]).into(),
            zone_name: self.pick(&["", "", "", "", "", "0"]).into(),
            ..Feature::default()
        }
    }

    fn prefab(&mut self, name: &str) -> Prefab {
        let min_count = self.pick(&[0, 0, 1, 1, 1, 3]);
        Prefab {
            min_count,
            max_count: min_count + self.pick(&[0, 0, 1, 6]),
            weight: Ratio::percent(self.pick(&[0, 100, 500])),
            allow_rotation: self.coin(),
            allow_mirror: self.coin(),
            min_depth: self.pick(&[0, 0, 0, 1]),
            ..prefab(
                name,
                self.pick(&DRAWINGS),
                self.pick(Placement::FOR_PREFABS),
            )
        }
    }

    pub(crate) fn rule(&mut self, name: &str) -> SpawnRule {
        let placement = self.pick(&[&Placement::ALL[..], &[Placement::Anywhere; 4]].concat());
        use Placement::{Door, Doorway, Exit, Key, Lock, Start};
        let may_block = ![Start, Exit, Key, Door, Doorway, Lock].contains(&placement);
        SpawnRule {
            density: Ratio::percent(self.pick(&[0, 0, 5, 100])),
            growth_per_depth: Ratio::percent(self.pick(&[0, 50, -50])),
            max_per_room: self.pick(&[0, 0, 2]),
            min_start_distance: self.pick(&[0, 0, 9]),
            spacing: self.pick(&[0, 0, 2, 7]),
            clearance: self.pick(&[0, 0, 0, 1, 2]),
            occupies_cell: self.coin(),
            blocks_movement: may_block && self.coin(),
            room_role: self.pick(&["", "", "", "", "0"]).into(),
            zone_name: self.pick(&["", "", "", "", "0"]).into(),
            marker: self.pick(&["", "a"]).into(),
            beside_rule: self.pick(&["0", "1"]).into(),
            matches_numbered: self.coin(),
            on_feature: self.pick(&["", "", "", "", "0"]).into(),
            ..rule(name, placement, self.pick(&[-1, 0, 1, 20]))
        }
    }
}
