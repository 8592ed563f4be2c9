//! Gives rooms their kinds. It only reads the finished map, so adding a kind moves no wall.

use std::collections::VecDeque;

use crate::draft::MapContext;
use crate::foundation::{Rng, Warning};
use crate::grid::{BitGrid, Regions};
use crate::map::{Map, Room};
use crate::recipe::{KindPlacement, RoomKind, Zone};
use crate::stages::flow::{PLAIN_ROLE, ROLES};

pub(crate) fn assign(map: &mut Map, context: &MapContext) {
    let recipe = map.recipe.clone();
    if recipe.room_kinds.is_empty() {
        return;
    }
    let rng = &mut context.seed.named("room kinds").rng();
    let mut casting = KindCasting::new(map, &recipe.room_kinds, rng);
    for (index, kind) in recipe.room_kinds.iter().enumerate() {
        let is_in_zone = |zone: &Zone| zone.name == kind.zone_name;
        if !kind.appears_at(recipe.depth) {
            continue;
        }
        if !kind.zone_name.is_empty() && !recipe.zones_in_use().iter().any(is_in_zone) {
            map.warnings.push(Warning::KindUnused {
                role: kind.role.clone(),
                reason: "no zone matches its zone_name",
            });
            continue;
        }
        let wanted = kind.min_count as usize;
        while casting.counts[index] < wanted && casting.add_required(index) {}
        if casting.counts[index] < wanted {
            map.warnings.push(Warning::TooFewRoomsOfKind {
                role: kind.role.clone(),
                placed: casting.counts[index],
                wanted,
            });
        }
    }
    casting.draw_the_rest(rng);
    for (room, kind) in map.rooms.list.iter_mut().zip(casting.chosen) {
        room.kind = kind;
    }
}

/// Rooms and kinds are indices here.
struct KindCasting<'a> {
    kinds: &'a [RoomKind],
    /// For each room, a bit for each kind that it may get.
    suited: Vec<u64>,
    chosen: Vec<Option<usize>>,
    counts: Vec<usize>,
    /// All rooms, shuffled.
    order: Vec<usize>,
    /// For each kind, how much of `order` holds no free room for it.
    searched: Vec<usize>,
    /// The rooms that were chosen to meet a `min_count`.
    required: Vec<usize>,
}

impl<'a> KindCasting<'a> {
    /// A room that a flow or a sketch has given a kind's role starts out with that kind.
    fn new(map: &Map, kinds: &'a [RoomKind], rng: &mut Rng) -> Self {
        let rooms = &map.rooms().list;
        let mut casting = Self {
            kinds,
            suited: vec![0; rooms.len()],
            chosen: vec![None; rooms.len()],
            counts: vec![0; kinds.len()],
            order: (0..rooms.len()).collect(),
            searched: vec![0; kinds.len()],
            required: Vec::new(),
        };
        rng.shuffle(&mut casting.order);
        let secret = secret_rooms(map);
        for (index, room) in rooms.iter().enumerate() {
            if room.prefab.is_some() {
                continue;
            }
            let role = map.role_of(room);
            let is_plain_in_mission = map.mission().is_some() && role == PLAIN_ROLE;
            if let Some(kind) = map.recipe().kind_named(role) {
                casting.give(index, kind);
            } else if role.is_empty() || is_plain_in_mission {
                for (bit, kind) in kinds.iter().enumerate() {
                    // A kind that is made for the boss's room must not furnish others.
                    let is_reserved = is_plain_in_mission && ROLES.contains(&kind.role.as_str());
                    let is_suited = !is_reserved && suits(map, kind, index, secret[index]);
                    casting.suited[index] |= u64::from(is_suited) << bit;
                }
            }
        }
        casting
    }

    fn give(&mut self, room: usize, kind: usize) {
        if let Some(old) = self.chosen[room].replace(kind) {
            self.counts[old] -= 1;
        }
        self.counts[kind] += 1;
    }

    fn may_get(&self, room: usize, kind: usize) -> bool {
        self.suited[room] >> kind & 1 == 1
    }

    /// Finds one more room for the kind. It may take another kind's, if that one can have another
    /// in turn. This is a search for an augmenting path, so it fails only if there is no way.
    fn add_required(&mut self, wanting: usize) -> bool {
        // For each kind reached: the room that it would give up, and to which kind.
        let mut gives_up: Vec<Option<(usize, usize)>> = vec![None; self.kinds.len()];
        let mut queue = VecDeque::from([wanting]);
        while let Some(kind) = queue.pop_front() {
            if let Some(free) = self.free_room_for(kind) {
                self.required.push(free);
                let chain =
                    std::iter::successors(Some((free, kind)), |&(_, taker)| gives_up[taker]);
                for (room, taker) in chain {
                    self.give(room, taker);
                }
                return true;
            }
            for &room in &self.required {
                if let Some(owner) = self.chosen[room]
                    && owner != wanting
                    && gives_up[owner].is_none()
                    && self.may_get(room, kind)
                {
                    gives_up[owner] = Some((room, kind));
                    queue.push_back(owner);
                }
            }
        }
        false
    }

    fn free_room_for(&mut self, kind: usize) -> Option<usize> {
        loop {
            let room = *self.order.get(self.searched[kind])?;
            if self.chosen[room].is_none() && self.may_get(room, kind) {
                return Some(room);
            }
            self.searched[kind] += 1;
        }
    }

    /// The kinds that are made for the start, the exit or a secret room choose first, since they
    /// have no other room to go to.
    fn draw_the_rest(&mut self, rng: &mut Rng) {
        use KindPlacement::{Exit, Secret, Start};
        let mut weights = vec![0; self.kinds.len()];
        for is_first_round in [true, false] {
            for position in 0..self.order.len() {
                let room = self.order[position];
                if self.chosen[room].is_some() {
                    continue;
                }
                for (index, kind) in self.kinds.iter().enumerate() {
                    let has_turn =
                        matches!(kind.placement, Start | Exit | Secret) == is_first_round;
                    let is_full = usize::try_from(kind.max_count)
                        .is_ok_and(|most| self.counts[index] >= most);
                    let may_come = has_turn && !is_full && self.may_get(room, index);
                    weights[index] = if may_come {
                        kind.weight.millionths()
                    } else {
                        0
                    };
                }
                if let Some(kind) = rng.weighted(&weights) {
                    self.give(room, kind);
                }
            }
        }
    }
}

fn suits(map: &Map, kind: &RoomKind, index: usize, is_secret: bool) -> bool {
    let recipe = map.recipe();
    let room = &map.rooms().list[index];
    let is_in_place = match kind.placement {
        KindPlacement::Anywhere => true,
        KindPlacement::DeadEnd => room.is_dead_end() && room.steps_from_start != 0,
        KindPlacement::Start => room.steps_from_start == 0,
        KindPlacement::Exit => map.exit_room().is_some_and(|id| id.index() == index),
        KindPlacement::MainPath => room.on_main_path,
        KindPlacement::Secret => is_secret,
    };
    let zone = recipe.zones_in_use().get(room.zone);
    is_in_place
        && kind.appears_at(recipe.depth)
        && kind.suits_area(room.area.into())
        && (kind.zone_name.is_empty() || zone.is_some_and(|zone| zone.name == kind.zone_name))
}

/// For each room, whether every way to it leads through a secret door.
fn secret_rooms(map: &Map) -> Vec<bool> {
    let rooms = map.rooms();
    if map.secret_doors().is_empty() {
        return vec![false; rooms.list.len()];
    }
    let mut floor = BitGrid::new(map.bounds().size());
    for &run in rooms.places.all() {
        floor.fill_run(run);
    }
    for secret in map.secret_doors() {
        floor.erase(secret.passage);
    }
    let parts = Regions::of(&floor);
    let open_part = match map.ends() {
        Some(ends) => parts.runs.label_at(ends.start),
        // A chunk is entered over its edge.
        None => {
            let inner = map.bounds().grown(-1);
            let on_edge = parts
                .runs
                .all()
                .iter()
                .find(|run| !inner.encloses(run.rect()));
            on_edge.map(|run| run.label)
        }
    };
    let is_secret = |room: &Room| parts.runs.label_at(room.center) != open_part;
    rooms.list.iter().map(is_secret).collect()
}
