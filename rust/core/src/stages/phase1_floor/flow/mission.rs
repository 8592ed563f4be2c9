//! Invents a *mission*: a flow for a recipe that has none, made of loops and locks that each have
//! a purpose.

use super::mission_graph::{ENTRANCE, LinkAccess, MissionGraph, MissionLink};
use crate::foundation::{Ratio, Rng, Warning};
use crate::recipe::{Flow, LinkKind, MAX_FLOW_ROOMS, Recipe};

pub(crate) const ROLES: [&str; 7] = [
    "entrance",
    "combat",
    "treasure",
    "shop",
    "key",
    "antechamber",
    "boss",
];
/// The role of a room that has no other purpose.
pub(crate) const PLAIN_ROLE: &str = "combat";
/// No room gets more links than this, so that rooms with one door a side will do.
const MOST_LINKS: usize = 4;
const ROOMS_PER_TREASURE: usize = 8;
/// The most missions that are invented in search of one that meets its targets.
const MOST_INVENTED: usize = 16;

/// The numbers that a mission aims for.
#[derive(Clone, Copy)]
pub(super) struct MissionTargets {
    pub rooms: usize,
    pub locks: usize,
    pub loop_ratio: Ratio,
    pub secrets: usize,
}

impl MissionTargets {
    pub(super) fn of(recipe: &Recipe) -> Self {
        Self {
            rooms: recipe.room_count() as usize,
            locks: recipe.lock_count as usize,
            loop_ratio: recipe.loop_ratio,
            secrets: recipe.secret_doors as usize,
        }
    }

    /// The loops to aim for among this many rooms. Any `loop_ratio` above 0 asks for at least one.
    fn loops(self, rooms: usize) -> usize {
        let loops = self.loop_ratio.of(rooms as i64 - 1) as usize;
        if self.loop_ratio > Ratio::ZERO {
            loops.max(1)
        } else {
            loops
        }
    }

    /// A warning for each target that the mission falls short of.
    pub(super) fn warnings(self, mission: &Flow) -> Vec<Warning> {
        let kinds: Vec<LinkKind> = mission.links.iter().map(|link| link.kind).collect();
        self.shortfalls(mission.rooms.len(), &kinds)
    }

    fn shortfalls(self, rooms: usize, links: &[LinkKind]) -> Vec<Warning> {
        let count_links = |kind| links.iter().filter(|&&link| link == kind).count();
        let mut warnings = Vec::new();
        if rooms < self.rooms {
            warnings.push(Warning::TooFewRooms {
                placed: rooms,
                wanted: self.rooms,
                zone: None,
            });
        }
        let locks = count_links(LinkKind::Locked);
        if locks < self.locks {
            warnings.push(Warning::TooFewLocks {
                made: locks,
                wanted: self.locks,
            });
        }
        let secrets = count_links(LinkKind::Secret);
        if secrets < self.secrets {
            warnings.push(Warning::TooFewSecrets {
                made: secrets,
                wanted: self.secrets,
            });
        }
        let loops = links.len() + 1 - rooms;
        let wanted_loops = self.loop_ratio.of(rooms as i64 - 1) as usize;
        if loops < wanted_loops {
            warnings.push(Warning::TooFewLoops {
                made: loops,
                wanted: wanted_loops,
            });
        }
        warnings
    }
}

// The `stretch` of a link on the way to the exit, on a loop, on a side branch, and of one that must
// stay as it is.
const MAIN_WAY: i64 = 4;
const LOOP: i64 = 1;
const BRANCH: i64 = 2;
const FIXED: i64 = 0;

/// A mission that is being invented.
struct Mission<'a> {
    graph: MissionGraph,
    /// How many more rooms may be added, besides those set aside for the boss and the locks.
    spare: usize,
    loops_left: usize,
    rng: &'a mut Rng,
}

/// One part of a mission may leave no place for another. So this invents several missions, and
/// keeps the one that misses the fewest targets.
pub(super) fn invent(targets: MissionTargets, rng: &mut Rng) -> Flow {
    let count_shortfalls = |graph: &MissionGraph| {
        let kinds: Vec<LinkKind> = graph.links.iter().map(|link| link.access.kind()).collect();
        targets.shortfalls(graph.roles.len(), &kinds).len()
    };
    let mut best = invent_one(targets, rng);
    for _ in 1..MOST_INVENTED {
        let shortfalls = count_shortfalls(&best);
        if shortfalls == 0 {
            break;
        }
        let other = invent_one(targets, rng);
        if count_shortfalls(&other) < shortfalls {
            best = other;
        }
    }
    best.into_flow()
}

fn invent_one(targets: MissionTargets, rng: &mut Rng) -> MissionGraph {
    let rooms = targets.rooms.min(MAX_FLOW_ROOMS);
    // The entrance and the boss take two rooms. Each lock takes one before it, and one for its key.
    let locks = targets.locks.min(rooms.saturating_sub(2) / 2);
    let mut mission = Mission {
        graph: MissionGraph::default(),
        spare: rooms.saturating_sub(2 + 2 * locks),
        loops_left: targets.loops(rooms),
        rng,
    };
    mission.graph.add_room("entrance");
    if rooms >= 2 {
        mission.graph.boss = mission.add_main_way(locks);
    }
    // A mission that is large enough for a treasure gets one more side room, for the shop.
    let treasures = rooms / ROOMS_PER_TREASURE;
    let side_rooms = if treasures > 0 { treasures + 1 } else { 0 };
    mission.add_spare_rooms(targets.secrets, side_rooms);
    mission.graph
}

impl Mission<'_> {
    /// Adds the way from the entrance to the boss, with its locks and keys. Returns the boss's
    /// room.
    fn add_main_way(&mut self, mut locks_left: usize) -> usize {
        let mut last_room = ENTRANCE;
        let mut way_on = LinkAccess::Open;
        if locks_left == 0 && self.spend(1) {
            last_room = self.add_room("antechamber", last_room, way_on, MAIN_WAY);
        }
        while locks_left > 0 {
            // A hub has two locks: one on a wing, and one on the way on, whose key is in that wing.
            let is_hub = locks_left >= 2 && self.rng.below(3) == 0;
            if is_hub {
                locks_left -= 2;
                // The second lock needs no room of its own before it.
                self.spare += 1;
            } else {
                locks_left -= 1;
            }
            let role = if locks_left == 0 {
                "antechamber"
            } else {
                "combat"
            };
            last_room = self.add_room(role, last_room, way_on, MAIN_WAY);
            let key_room = self.add_key(last_room, is_hub);
            way_on = LinkAccess::Locked { key_room };
        }
        // No room may come between the antechamber and the boss.
        let has_antechamber = last_room != ENTRANCE;
        let stretch = if has_antechamber { FIXED } else { MAIN_WAY };
        let boss = self.add_room("boss", last_room, way_on, stretch);

        let has_shortcut = self
            .graph
            .links
            .iter()
            .any(|link| link.access == LinkAccess::Shortcut);
        if !has_shortcut && has_antechamber && self.loops_left > 0 && self.spend(3) {
            let fork = self.graph.split(0);
            self.add_loop_with_shortcut(fork, "treasure");
        }
        boss
    }

    /// Adds the branch with the key to the way on from this room. Returns the key's room.
    fn add_key(&mut self, from: usize, is_hub: bool) -> usize {
        if is_hub {
            let key_room = self.add_room("key", from, LinkAccess::Open, BRANCH);
            self.add_room("key", from, LinkAccess::Locked { key_room }, BRANCH)
        } else if self.loops_left > 0 && self.spend(1) {
            self.add_loop_with_shortcut(from, "key")
        } else {
            self.add_room("key", from, LinkAccess::Open, BRANCH)
        }
    }

    /// Uses up the spare rooms: for secrets, second routes and side rooms as far as they suffice,
    /// and the rest to make ways longer.
    fn add_spare_rooms(&mut self, wanted_secrets: usize, wanted_side_rooms: usize) {
        let mut unclaimed = self.spare;
        let secrets = wanted_secrets.min(unclaimed);
        unclaimed -= secrets;
        let routes = self.loops_left.min(unclaimed / 2);
        unclaimed -= 2 * routes;
        let side_rooms = wanted_side_rooms.min(unclaimed);
        unclaimed -= side_rooms;

        // Most rooms that only lengthen ways come first, so that the other parts have places to go.
        for _ in 0..unclaimed * 3 / 4 {
            self.lengthen();
        }
        for _ in 0..routes {
            self.add_second_route();
        }
        for _ in 0..secrets {
            self.add_secret();
        }
        for index in 0..side_rooms {
            let role = if index == 1 { "shop" } else { "treasure" };
            self.add_side_room(role, LinkAccess::Open);
        }
        for _ in 0..self.spare {
            self.lengthen();
        }
    }

    /// Adds a fight and then a prize, from which a shortcut leads back. Returns the prize's room.
    fn add_loop_with_shortcut(&mut self, from: usize, role: &'static str) -> usize {
        let first_link = self.graph.links.len();
        let fight = self.add_room("combat", from, LinkAccess::Open, BRANCH);
        let prize = self.add_room(role, fight, LinkAccess::Open, BRANCH);
        self.graph
            .add_link([prize, from], LinkAccess::Shortcut, FIXED);
        for link in &mut self.graph.links[first_link..] {
            link.is_on_loop = true;
        }
        self.loops_left -= 1;
        prize
    }

    /// Turns a link into two routes to one goal, each with a fight of its own.
    fn add_second_route(&mut self) {
        // If no room can take another link, making a way longer adds a room that can.
        for _ in 0..3 {
            if self.pick_link_for_loop().is_none() && self.spare > 2 {
                self.lengthen();
            }
        }
        if let Some(first_route) = self.pick_link_for_loop()
            && self.spend(2)
        {
            let ends = self.graph.links[first_route].ends;
            self.mark_as_loop(first_route);
            self.graph.split(first_route);
            let second_route = self.graph.add_link(ends, LinkAccess::Open, LOOP);
            self.mark_as_loop(second_route);
            self.graph.split(second_route);
        }
    }

    /// Adds a secret way past a fight, or else a hidden treasure.
    fn add_secret(&mut self) {
        let is_bypass = self.rng.coin();
        if let Some(link) = self.pick_link_for_loop()
            && is_bypass
            && self.spend(1)
        {
            self.mark_as_loop(link);
            self.graph
                .add_link(self.graph.links[link].ends, LinkAccess::Secret, FIXED);
            self.graph.split(link);
        } else {
            self.add_side_room("treasure", LinkAccess::Secret);
        }
    }

    fn mark_as_loop(&mut self, link: usize) {
        self.graph.links[link].is_on_loop = true;
        self.graph.links[link].stretch = LOOP;
    }

    /// Adds a dead end, by preference to a fight that has few links.
    fn add_side_room(&mut self, role: &'static str, access: LinkAccess) {
        let can_host = |&room: &usize| {
            !["boss", "treasure", "shop"].contains(&self.graph.roles[room])
                && self.graph.link_counts[room] < MOST_LINKS
        };
        let mut hosts: Vec<usize> = (0..self.graph.roles.len()).filter(can_host).collect();
        self.rng.shuffle(&mut hosts);
        let best_host = hosts.into_iter().min_by_key(|&room| {
            (
                self.graph.roles[room] != "combat",
                self.graph.link_counts[room],
            )
        });
        if let Some(host) = best_host
            && self.spend(1)
        {
            self.add_room(role, host, access, FIXED);
        }
    }

    /// Puts a fight into a random link.
    fn lengthen(&mut self) {
        let odds: Vec<i64> = self.graph.links.iter().map(|link| link.stretch).collect();
        if let Some(link) = self.rng.weighted(&odds)
            && self.spend(1)
        {
            self.graph.split(link);
        }
    }

    /// A random open link that is on no loop, and whose rooms can both take one more link.
    fn pick_link_for_loop(&mut self) -> Option<usize> {
        let can_take_link = |&room: &usize| {
            self.graph.link_counts[room] < MOST_LINKS && self.graph.roles[room] != "boss"
        };
        let odds_of = |link: &MissionLink| {
            let is_suited = link.access == LinkAccess::Open
                && !link.is_on_loop
                && link.ends.iter().all(can_take_link);
            if is_suited { link.stretch } else { 0 }
        };
        let odds: Vec<i64> = self.graph.links.iter().map(odds_of).collect();
        self.rng.weighted(&odds)
    }

    /// Adds a room and the link that leads to it. Returns the new room.
    fn add_room(
        &mut self,
        role: &'static str,
        from: usize,
        access: LinkAccess,
        stretch: i64,
    ) -> usize {
        let room = self.graph.add_room(role);
        self.graph.add_link([from, room], access, stretch);
        room
    }

    /// Takes this many spare rooms. Returns false, and takes none, if there are too few.
    fn spend(&mut self, rooms: usize) -> bool {
        if self.spare < rooms {
            return false;
        }
        self.spare -= rooms;
        true
    }
}
