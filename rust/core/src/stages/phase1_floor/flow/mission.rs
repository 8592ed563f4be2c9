//! Invents a flow where the recipe has none, out of loops and locks that each have a purpose.

use crate::foundation::{Ratio, Rng, Warning};
use crate::recipe::{Flow, FlowLink, FlowRoom, LinkKind, MAX_FLOW_ROOMS, Recipe};

pub(super) const ROLES: [&str; 7] = [
    "entrance",
    "combat",
    "treasure",
    "shop",
    "key",
    "antechamber",
    "boss",
];
/// So that rooms with one door a side will do.
const MOST_LINKS: usize = 4;
const ROOMS_PER_TREASURE: usize = 8;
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
        let locks = recipe.lock_count as usize;
        let secrets = recipe.secret_doors as usize;
        Self {
            rooms: recipe.room_count() as usize,
            locks,
            loop_ratio: recipe.loop_ratio,
            secrets,
        }
    }

    fn loops(self, rooms: usize) -> usize {
        (self.loop_ratio.of(rooms as i64 - 1) as usize)
            .max(usize::from(self.loop_ratio > Ratio::ZERO))
    }

    /// Where the mission falls short of them.
    pub(super) fn warnings(self, mission: &Flow) -> Vec<Warning> {
        let count = |kind| {
            mission
                .links
                .iter()
                .filter(|link| link.kind == kind)
                .count()
        };
        let placed = mission.rooms.len();
        let locks = count(LinkKind::Locked);
        let secrets = count(LinkKind::Secret);
        let loops = mission.links.len() + 1 - placed;
        let wanted_loops = self.loop_ratio.of(placed as i64 - 1) as usize;
        let warnings = [
            (placed < self.rooms).then_some(Warning::TooFewRooms {
                placed,
                wanted: self.rooms,
                zone: None,
            }),
            (locks < self.locks).then_some(Warning::TooFewLocks {
                made: locks,
                wanted: self.locks,
            }),
            (secrets < self.secrets).then_some(Warning::TooFewSecrets {
                made: secrets,
                wanted: self.secrets,
            }),
            (loops < wanted_loops).then_some(Warning::TooFewLoops {
                made: loops,
                wanted: wanted_loops,
            }),
        ];
        warnings.into_iter().flatten().collect()
    }
}

#[derive(Clone, Copy)]
struct MissionLink {
    ends: [usize; 2],
    kind: LinkKind,
    key: Option<usize>,
    is_on_loop: bool,
    /// The odds that a room is put into it. They are 0 where it must stay as it is.
    stretch: i64,
}

struct Mission<'a> {
    roles: Vec<&'static str>,
    links: Vec<MissionLink>,
    /// The rooms that are not promised to any part yet.
    spare: usize,
    loops_left: usize,
    rng: &'a mut Rng,
}

/// The odds of growing longer, for a link on the way to the exit, on a loop, and on a side branch.
const MAIN_WAY: i64 = 4;
const LOOP: i64 = 1;
const BRANCH: i64 = 2;

/// One part may leave another no place, so of a few missions it is the one that falls least short.
pub(super) fn invent(targets: MissionTargets, rng: &mut Rng) -> Flow {
    let mut best = invent_one(targets, rng);
    for _ in 1..MOST_INVENTED {
        let shortfalls = targets.warnings(&best).len();
        if shortfalls == 0 {
            break;
        }
        best = Some(invent_one(targets, rng))
            .filter(|it| targets.warnings(it).len() < shortfalls)
            .unwrap_or(best);
    }
    best
}

fn invent_one(targets: MissionTargets, rng: &mut Rng) -> Flow {
    let rooms = targets.rooms.min(MAX_FLOW_ROOMS);
    // The entrance and the boss come first. A lock then takes a room before it and one for its key.
    let locks = targets.locks.min(rooms.saturating_sub(2) / 2);
    let spare = rooms.saturating_sub(2 + 2 * locks);
    let mut mission = Mission {
        roles: vec!["entrance"],
        links: Vec::new(),
        spare,
        loops_left: targets.loops(rooms),
        rng,
    };
    let boss = if rooms < 2 {
        0
    } else {
        mission.add_main_way(locks)
    };

    let secrets = targets.secrets.min(mission.spare);
    let routes = mission.loops_left.min((mission.spare - secrets) / 2);
    let sides = (rooms / ROOMS_PER_TREASURE + usize::from(rooms >= ROOMS_PER_TREASURE))
        .min(mission.spare - secrets - 2 * routes);
    // The rooms that only lengthen ways come early, so that the other parts have places to go.
    (0..(mission.spare - secrets - sides - 2 * routes) * 3 / 4).for_each(|_| mission.lengthen());
    (0..routes).for_each(|_| _ = mission.add_second_route());
    (0..secrets).for_each(|_| mission.add_secret());
    (0..sides).for_each(|index| {
        _ = mission.add_side_room(if index == 1 { "shop" } else { "treasure" }, LinkKind::Open)
    });
    (0..mission.spare).for_each(|_| mission.lengthen());
    mission.into_flow(boss)
}

impl Mission<'_> {
    /// Returns the boss's room.
    fn add_main_way(&mut self, mut locks: usize) -> usize {
        let mut at = 0;
        let mut gate = (LinkKind::Open, None);
        if locks == 0 && self.spend(1) {
            at = self.add_room("antechamber", at, gate, MAIN_WAY);
        }
        while locks > 0 {
            // A hub has a locked wing, which holds the key to the way on. It saves the room before the second lock.
            let is_hub = locks >= 2 && self.rng.below(3) == 0;
            locks -= 1 + usize::from(is_hub);
            self.spare += usize::from(is_hub);
            at = self.add_room(
                if locks == 0 { "antechamber" } else { "combat" },
                at,
                gate,
                MAIN_WAY,
            );
            let mut key = match !is_hub && self.loops_left > 0 && self.spend(1) {
                true => self.add_loop_with_shortcut(at, "key"),
                false => self.add_room("key", at, (LinkKind::Open, None), BRANCH),
            };
            if is_hub {
                key = self.add_room("key", at, (LinkKind::Locked, Some(key)), BRANCH);
            }
            gate = (LinkKind::Locked, Some(key));
        }
        let boss = self.add_room("boss", at, gate, if at == 0 { MAIN_WAY } else { 0 });
        let has_shortcut = self
            .links
            .iter()
            .any(|link| link.kind == LinkKind::Shortcut);
        if !has_shortcut && at > 0 && self.loops_left > 0 && self.spend(3) {
            let fork = self.split(0);
            self.add_loop_with_shortcut(fork, "treasure");
        }
        boss
    }

    /// A fight and then a prize, from which a shortcut leads back. Returns the prize's room.
    fn add_loop_with_shortcut(&mut self, from: usize, role: &'static str) -> usize {
        let first = self.links.len();
        let fight = self.add_room("combat", from, (LinkKind::Open, None), BRANCH);
        let prize = self.add_room(role, fight, (LinkKind::Open, None), BRANCH);
        self.link([prize, from], (LinkKind::Shortcut, None), 0);
        self.links[first..]
            .iter_mut()
            .for_each(|link| link.is_on_loop = true);
        self.loops_left -= 1;
        prize
    }

    /// Two routes to one goal, each with a fight of its own.
    fn add_second_route(&mut self) -> Option<()> {
        // Where all rooms have their fill of links, a longer way makes new ones.
        for _ in 0..3 {
            if self.link_for_loop().is_none() && self.spare > 2 {
                self.lengthen();
            }
        }
        let link = self.link_for_loop().filter(|_| self.spend(2))?;
        let [from, to] = self.links[link].ends;
        self.links[link] = MissionLink {
            is_on_loop: true,
            stretch: LOOP,
            ..self.links[link]
        };
        self.split(link);
        self.link([from, to], (LinkKind::Open, None), LOOP);
        self.links.last_mut()?.is_on_loop = true;
        self.split(self.links.len() - 1);
        Some(())
    }

    /// A way past a fight, or else a hidden treasure.
    fn add_secret(&mut self) {
        let is_bypass = self.rng.coin();
        match self.link_for_loop().filter(|_| is_bypass && self.spend(1)) {
            Some(link) => {
                self.links[link] = MissionLink {
                    is_on_loop: true,
                    stretch: LOOP,
                    ..self.links[link]
                };
                self.link(self.links[link].ends, (LinkKind::Secret, None), 0);
                self.split(link);
            }
            None => _ = self.add_side_room("treasure", LinkKind::Secret),
        }
    }

    fn add_side_room(&mut self, role: &'static str, kind: LinkKind) -> Option<usize> {
        let can_host = |&room: &usize| {
            !["boss", "treasure", "shop"].contains(&self.roles[room])
                && self.links_at(room) < MOST_LINKS
        };
        let mut hosts: Vec<usize> = (0..self.roles.len()).filter(can_host).collect();
        self.rng.shuffle(&mut hosts);
        let host = hosts
            .into_iter()
            .min_by_key(|&room| (self.roles[room] != "combat", self.links_at(room)))?;
        self.spend(1)
            .then(|| self.add_room(role, host, (kind, None), 0))
    }

    fn lengthen(&mut self) {
        let odds: Vec<i64> = self.links.iter().map(|link| link.stretch).collect();
        self.rng
            .weighted(&odds)
            .filter(|_| self.spend(1))
            .map(|link| self.split(link));
    }

    /// An open link on no loop, whose rooms can both take one more.
    fn link_for_loop(&mut self) -> Option<usize> {
        let is_free =
            |&room: &usize| self.links_at(room) < MOST_LINKS && self.roles[room] != "boss";
        let odds = |link: &MissionLink| {
            if link.kind == LinkKind::Open && !link.is_on_loop && link.ends.iter().all(is_free) {
                link.stretch
            } else {
                0
            }
        };
        let odds: Vec<i64> = self.links.iter().map(odds).collect();
        self.rng.weighted(&odds)
    }

    /// Puts a fight into the link, behind its lock if it has one. Returns that room.
    fn split(&mut self, index: usize) -> usize {
        let link = self.links[index];
        let room = self.roles.len();
        self.roles.push("combat");
        self.links[index].ends[1] = room;
        self.links.push(MissionLink {
            ends: [room, link.ends[1]],
            kind: LinkKind::Open,
            key: None,
            ..link
        });
        room
    }

    fn add_room(
        &mut self,
        role: &'static str,
        from: usize,
        gate: (LinkKind, Option<usize>),
        stretch: i64,
    ) -> usize {
        self.roles.push(role);
        self.link([from, self.roles.len() - 1], gate, stretch);
        self.roles.len() - 1
    }

    fn link(&mut self, ends: [usize; 2], (kind, key): (LinkKind, Option<usize>), stretch: i64) {
        self.links.push(MissionLink {
            ends,
            kind,
            key,
            is_on_loop: false,
            stretch,
        });
    }

    fn links_at(&self, room: usize) -> usize {
        self.links
            .iter()
            .filter(|link| link.ends.contains(&room))
            .count()
    }

    fn spend(&mut self, rooms: usize) -> bool {
        self.spare
            .checked_sub(rooms)
            .map(|left| self.spare = left)
            .is_some()
    }

    /// The rooms are listed and numbered from the entrance on, as in "combat" and "combat 2".
    fn into_flow(self, boss: usize) -> Flow {
        let mut order = vec![0];
        for turn in 0..self.roles.len() {
            let onward = self
                .links
                .iter()
                .filter(|link| link.ends[0] == order[turn])
                .map(|link| link.ends[1]);
            let new: Vec<usize> = onward.filter(|room| !order.contains(room)).collect();
            order.extend(new);
        }
        order.sort_by_key(|&room| room == boss);
        let mut names = vec![String::new(); order.len()];
        for (turn, &room) in order.iter().enumerate() {
            names[room] = match order[..turn]
                .iter()
                .filter(|&&other| self.roles[other] == self.roles[room])
                .count()
            {
                0 => self.roles[room].into(),
                earlier => format!("{} {}", self.roles[room], earlier + 1),
            };
        }
        let link = |link: &MissionLink| {
            let [from, to] = link.ends.map(|end| names[end].clone());
            FlowLink {
                from,
                to,
                kind: link.kind,
                key_room: link.key.map(|key| names[key].clone()).unwrap_or_default(),
            }
        };
        let rooms = order
            .iter()
            .map(|&room| FlowRoom::new(&names[room], self.roles[room]))
            .collect();
        Flow {
            rooms,
            links: self.links.iter().map(link).collect(),
            ..Flow::default()
        }
    }
}
