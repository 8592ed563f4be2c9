//! Applies the spawn rules, in order. Each has its own stream, so a new rule moves no earlier spawn.

use crate::grid::{BitGrid, Cell, Grid, Rect};
use crate::map::{CellKind, CellState, Map, Spawn, is_sole_passage};
use crate::random::{EXACT_IN_JSON, Rng, Seed};
use crate::ratio::Ratio;
use crate::recipe::{MAX_SPAWNS, Placement, SpawnRule};
use crate::search::flood_distances;

/// `id_seed` makes the ids: the same for every map, but different for each chunk of a world.
pub(crate) fn place(map: &Map, seed: Seed, id_seed: Seed) -> (Vec<Spawn>, Vec<String>) {
    let recipe = map.recipe();
    let rules: Vec<_> =
        recipe.spawn_rules.iter().enumerate().filter(|(_, rule)| rule.appears_at(recipe.depth)).collect();
    if rules.is_empty() {
        return Default::default();
    }
    let mut ground = Ground::new(map, rules.iter().any(|(_, rule)| rule.min_start_distance > 0));
    let (mut spawns, mut warnings) = (Vec::new(), Vec::new());
    for (index, rule) in rules {
        let mut run = RuleRun::new(&mut ground, rule, MAX_SPAWNS - spawns.len());
        let shortfall = run.fill(&mut seed.named(&rule.name).rng());
        let (name, ids) = (&rule.name, id_seed.named(&rule.name));
        spawns.extend((0..).zip(&run.placed).map(|(ordinal, &(cell, room))| Spawn {
            id: (ids.numbered(ordinal).bits() % EXACT_IN_JSON) as i64,
            rule: index,
            cell,
            room,
            lock: map.locks().iter().position(|lock| match rule.placement {
                Placement::Key => lock.key == cell,
                Placement::Door => lock.doors.contains(&cell),
                _ => false,
            }),
        }));
        if run.capped {
            warnings
                .push(format!("Spawn rule \"{name}\" stopped at the limit of {MAX_SPAWNS} spawns in a map."));
        } else if let Some((placed, wanted)) = shortfall {
            warnings.push(format!(
                "Spawn rule \"{name}\" found a place for only {placed} of its {wanted} spawns."
            ));
        }
    }
    (spawns, warnings)
}

/// What the rules so far have left free.
struct Ground<'a> {
    map: &'a Map,
    from_start: Option<Grid<i32>>,
    /// Room centres, markers, keys, the start and the exit, which scattered spawns leave to the rules that name them.
    special: BitGrid,
    occupied: BitGrid,
    /// The clearance of earlier spawns.
    kept_clear: BitGrid,
    blocked: BitGrid,
    floor: BitGrid,
}

impl<'a> Ground<'a> {
    fn new(map: &'a Map, needs_distances: bool) -> Self {
        let empty = BitGrid::new(map.bounds().size());
        let (mut special, mut floor) = (empty.clone(), empty.clone());
        let rooms = &map.rooms().list;
        let markers =
            rooms.iter().flat_map(|room| &room.prefab).flat_map(|placed| &placed.markers).map(|m| m.cell);
        let ends = map.ends().into_iter().flat_map(|ends| [ends.start, ends.exit]);
        let keys = map.locks().iter().map(|lock| lock.key);
        rooms
            .iter()
            .map(|room| room.center)
            .chain(markers)
            .chain(ends)
            .chain(keys)
            .for_each(|c| special.set(c, true));
        map.rooms().places.all().iter().for_each(|run| floor.fill(run.rect()));
        let start = map.ends().filter(|_| needs_distances).map(|ends| ends.start);
        let from_start = start.map(|start| flood_distances(map.cells(), [start], CellState::is_open));
        Self {
            map,
            from_start,
            special,
            occupied: empty.clone(),
            kept_clear: empty.clone(),
            blocked: empty,
            floor,
        }
    }

    /// The cells of one room where the rule may put a spawn, before any other spawn is considered.
    fn candidates(&self, rule: &SpawnRule, id: usize) -> Vec<Cell> {
        let (map, room) = (self.map, &self.map.rooms().list[id]);
        if !rule.room_role.is_empty() && rule.room_role != map.role_of(room) {
            return Vec::new();
        }
        let own = |cell: &Cell| map.rooms().id_at(*cell) == Some(id);
        let scattered = || map.rooms().cells(id).filter(|&cell| !self.special.has(cell));
        let mut cells: Vec<Cell> = match rule.placement {
            Placement::Anywhere => scattered().collect(),
            Placement::DeadEnd if room.is_dead_end() && room.steps_from_start != 0 => scattered().collect(),
            Placement::DeadEnd => Vec::new(),
            Placement::Start => map.ends().map(|ends| ends.start).into_iter().filter(own).collect(),
            Placement::Exit => map.ends().map(|ends| ends.exit).into_iter().filter(own).collect(),
            Placement::RoomCenter => vec![room.center],
            Placement::ByWall => {
                let by_wall =
                    |cell: &Cell| cell.neighbors().iter().any(|&other| map.state(other) == CellState::Wall);
                scattered().filter(|cell| by_wall(cell) && !map.rooms().is_threshold(*cell)).collect()
            }
            Placement::Marker => {
                let markers = room.prefab.iter().flat_map(|placed| &placed.markers);
                markers.filter(|m| rule.marker.is_empty() || m.name == rule.marker).map(|m| m.cell).collect()
            }
            Placement::Key => map.locks().iter().map(|lock| lock.key).filter(own).collect(),
            Placement::Door => {
                let beside = map.rooms().cells(id).flat_map(Cell::neighbors);
                beside.filter(|&cell| map.state(cell).kind() == CellKind::Door).collect()
            }
        };
        let zone_name = |cell| map.zone_at(cell).map_or("", |zone| &map.recipe().zones[zone].name);
        cells.retain(|&cell| {
            (rule.zone_name.is_empty() || rule.zone_name == zone_name(cell))
                && self.from_start.as_ref().is_none_or(|steps| steps[cell] >= rule.min_start_distance)
        });
        cells
    }

    fn allows(&self, rule: &SpawnRule, cell: Cell) -> bool {
        let around = Rect::of_cell(cell).grown(rule.clearance);
        let takes_space = rule.occupies_cell || rule.blocks_movement;
        !(takes_space && (self.occupied.has(cell) || self.kept_clear.has(cell)))
            && (rule.clearance == 0 || self.floor.all_in(around) && !self.occupied.any_in(around))
            && (!rule.blocks_movement || self.can_block(cell))
    }

    /// Whether all floor, and every blocking spawn, can still be walked up to with `cell` blocked.
    fn can_block(&self, cell: Cell) -> bool {
        let is_free = |other: Cell| other != cell && self.floor.has(other) && !self.blocked.has(other);
        let is_reachable = |spawn: Cell| spawn.neighbors().into_iter().any(is_free);
        self.map.bounds().grown(-1).contains(cell)
            && !self.map.is_reserved(cell)
            && !is_sole_passage(cell, |other| {
                is_free(other) && self.map.state(other) != CellState::LockedDoor
            })
            && is_reachable(cell)
            && cell.neighbors().into_iter().filter(|&other| self.blocked.has(other)).all(is_reachable)
    }

    fn take(&mut self, rule: &SpawnRule, cell: Cell) {
        if rule.occupies_cell || rule.blocks_movement {
            self.occupied.set(cell, true);
        }
        if rule.blocks_movement {
            self.blocked.set(cell, true);
        }
        if rule.clearance > 0 {
            self.kept_clear.fill(Rect::of_cell(cell).grown(rule.clearance));
        }
    }
}

/// One rule being applied.
struct RuleRun<'a, 'map> {
    ground: &'a mut Ground<'map>,
    rule: &'a SpawnRule,
    placed: Vec<(Cell, usize)>,
    per_room: Vec<i32>,
    /// The cells nearer than `spacing` to one of this rule's spawns.
    too_close: BitGrid,
    allowance: usize,
    capped: bool,
}

impl<'a, 'map> RuleRun<'a, 'map> {
    fn new(ground: &'a mut Ground<'map>, rule: &'a SpawnRule, allowance: usize) -> Self {
        let (per_room, too_close) =
            (vec![0; ground.map.rooms().list.len()], BitGrid::new(ground.floor.size()));
        Self { ground, rule, placed: Vec::new(), per_room, too_close, allowance, capped: false }
    }

    /// Places each room's share of `density`, then `count` anywhere. A shortfall is (placed, wanted).
    fn fill(&mut self, rng: &mut Rng) -> Option<(i64, i64)> {
        let (rule, map) = (self.rule, self.ground.map);
        let growth = (Ratio::ONE.millionths()
            + rule.growth_per_depth.millionths() * i64::from(map.recipe().depth))
        .max(0);
        // Takes an amount in millionths, and rounds its fraction by a draw.
        let grown = |millionths: i64, rng: &mut Rng| {
            let amount = i128::from(millionths) * i128::from(growth) / 1_000_000;
            ((amount + i128::from(rng.below(1_000_000))) / 1_000_000).min(i64::MAX.into()) as i64
        };
        let mut rest = Vec::new();
        for (id, room) in map.rooms().list.iter().enumerate() {
            let mut candidates: Vec<_> =
                self.ground.candidates(rule, id).into_iter().map(|c| (c, id as u32)).collect();
            let share = grown(rule.density.millionths() * i64::from(room.area), rng);
            self.draw(&mut candidates, share, rng);
            rest.extend(candidates.into_iter().filter(|_| rule.count != 0));
        }
        if rule.count < 0 {
            self.draw(&mut rest, i64::MAX, rng);
            return None;
        }
        let wanted = grown(Ratio::whole(rule.count.into()).millionths(), rng);
        let placed = self.draw(&mut rest, wanted, rng);
        (placed < wanted).then_some((placed, wanted))
    }

    /// Takes random candidates out of the list until `wanted` of them hold a spawn. Returns how many do.
    fn draw(&mut self, candidates: &mut Vec<(Cell, u32)>, wanted: i64, rng: &mut Rng) -> i64 {
        let mut placed = 0;
        while placed < wanted && !candidates.is_empty() && !self.capped {
            let (cell, room) = candidates.swap_remove(rng.index(candidates.len()));
            let is_full =
                self.rule.max_per_room > 0 && self.per_room[room as usize] >= self.rule.max_per_room;
            if is_full || self.too_close.has(cell) || !self.ground.allows(self.rule, cell) {
                continue;
            }
            self.capped = self.placed.len() == self.allowance;
            if !self.capped {
                self.put(cell, room as usize);
                placed += 1;
            }
        }
        placed
    }

    fn put(&mut self, cell: Cell, room: usize) {
        self.placed.push((cell, room));
        self.per_room[room] += 1;
        self.ground.take(self.rule, cell);
        let spacing = self.rule.spacing.max(1);
        for dy in 1 - spacing..spacing {
            let reach = (spacing * spacing - dy * dy - 1).isqrt();
            self.too_close.fill(Rect::of_cell(cell + Cell::new(0, dy)).grown_by(Cell::new(reach, 0)));
        }
    }
}
