//! Applies one arranged rule: works out each room's budget, and spends it on offers.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::fitter::PieceFitter;
use super::offers::{Offer, OfferQueue, centered_on};
use super::patterns::{self, PatternBrief};
use super::purse::{PackOrder, TablePurse};
use crate::foundation::{Ratio, Rng, Warning};
use crate::map::RoomId;
use crate::recipe::{CellFilter, MAX_SPAWNS, Placement};
use crate::stages::spawns::outcome::{PlacedSpawn, Pose, RuleOutcome};

/// The budget of a rule whose `count` is -1.
const UNLIMITED: i64 = i64::MAX;
/// A pack that has found too little space around this many leaders is given up.
const MAX_PACK_TRIES: usize = 256;
/// How many cells or offers are looked at for each member of a pack.
const TRIES_PER_MEMBER: usize = 12;
/// A kind's `count` is the most that a room gets. Only a rule that fails in this many rooms, and
/// succeeds in none, is worth a warning.
const ROOMS_BEFORE_A_WARNING: usize = 3;

pub(crate) struct ArrangedRun<'a, 'map> {
    fitter: PieceFitter<'a, 'map>,
    purse: TablePurse<'map>,
    filter: CellFilter<'map>,
    /// The spawns that this rule's stand beside, by room.
    anchors: Vec<PlacedSpawn>,
    /// The depth of the things that other rules put beside this one's.
    fringe: i32,
    /// The greatest `steps_from_start` of any room.
    farthest: i32,
    /// Whether a nearer room is passed over now and then, so that farther ones get more.
    favors_far_rooms: bool,
    /// Whether an offer was passed over that a single spawn could have had.
    has_passed_over: bool,
}

impl<'a, 'map> ArrangedRun<'a, 'map> {
    pub(crate) fn new(fitter: PieceFitter<'a, 'map>, earlier: &[RuleOutcome]) -> Self {
        let rule = fitter.rule;
        let recipe = fitter.map.recipe();
        let mut anchors = Vec::new();
        if let Some(anchor) = recipe.anchor_of(rule)
            && let Some(outcome) = earlier.iter().find(|outcome| outcome.rule == anchor)
        {
            anchors.clone_from(&outcome.placed);
            anchors.sort_by_key(|spawn| spawn.room);
        }
        let followers = recipe.spawn_rules.iter().filter(|other| {
            other.placement == Placement::Beside
                && other.beside_rule == rule.name
                && other.kind == rule.kind
        });
        let mut farthest = 0;
        if rule.growth_with_distance != Ratio::ZERO {
            let rooms = fitter.map.rooms().list.iter();
            farthest = rooms.map(|room| room.steps_from_start).fold(0, i32::max);
        }
        Self {
            fitter,
            purse: TablePurse::new(rule, recipe.depth),
            filter: rule.cell_filter(recipe),
            anchors,
            fringe: followers.map(|other| other.footprint.y).fold(0, i32::max),
            farthest,
            favors_far_rooms: false,
            has_passed_over: false,
        }
    }

    pub(crate) fn into_spawns(self) -> Vec<PlacedSpawn> {
        self.fitter.placed
    }

    /// Returns a warning if the spawns fall short, or reach the limit.
    pub(crate) fn fill(&mut self, rng: &mut Rng) -> Option<Warning> {
        let rule = self.fitter.rule;
        let rooms = self.rooms();
        let shortfall = if rule.kind.is_empty() {
            self.fill_map(&rooms, rng)
        } else {
            self.fill_each(&rooms, rng)
        };
        if self.fitter.is_capped {
            Some(Warning::SpawnLimit {
                rule: rule.title(),
                limit: MAX_SPAWNS,
            })
        } else if self.fitter.placed.is_empty() && self.is_too_large_for(&rooms) {
            Some(Warning::FootprintTooLarge {
                rule: rule.title(),
                footprint: rule.footprint,
            })
        } else {
            shortfall
        }
    }

    /// The rooms that the rule applies to.
    fn rooms(&self) -> Vec<RoomId> {
        let map = self.fitter.map;
        let mut rooms = match map.recipe().kind_named(&self.fitter.rule.kind) {
            Some(kind) => self.fitter.plans.rooms_by_kind[kind].clone(),
            None => map.rooms().ids().collect(),
        };
        rooms.retain(|&id| {
            self.fitter
                .finder
                .suits_room(&self.filter, &map.rooms()[id])
        });
        rooms
    }

    fn is_too_large_for(&self, rooms: &[RoomId]) -> bool {
        let size = self.fitter.rule.size();
        let may_hold = |&id: &RoomId| {
            let room = self.fitter.map.rooms()[id].rect.size();
            [size, size.transposed()]
                .iter()
                .any(|size| size.x <= room.x && size.y <= room.y)
        };
        !rooms.is_empty() && !rooms.iter().any(may_hold)
    }

    /// For a kind's rule, which runs once in each room.
    fn fill_each(&mut self, rooms: &[RoomId], rng: &mut Rng) -> Option<Warning> {
        let rule = self.fitter.rule;
        let mut failures = 0;
        let mut wanted: i64 = 0;
        for &room in rooms {
            self.purse.start_run();
            let budget = self.budget_of(room, rule.count, rng);
            let spent = self.furnish(room, budget, rng);
            if spent == 0 && rule.count > 0 && self.purse.can_buy_any(budget) {
                failures += 1;
                wanted = wanted.saturating_add(budget);
            }
        }
        // Only some rooms have a key, a door, or something to stand beside.
        let could_be_anywhere =
            rule.placement.allows_pairs() && rule.placement != Placement::Beside;
        let has_failed = self.fitter.placed.is_empty() && failures >= ROOMS_BEFORE_A_WARNING;
        (has_failed && could_be_anywhere).then(|| Warning::TooFewSpawns {
            rule: rule.title(),
            placed: 0,
            wanted,
        })
    }

    /// Spends each room's share of `density`, then `count` anywhere.
    fn fill_map(&mut self, rooms: &[RoomId], rng: &mut Rng) -> Option<Warning> {
        let rule = self.fitter.rule;
        let is_pattern = rule.placement.follows_room();
        for &room in rooms {
            let count = if is_pattern { rule.count.min(0) } else { 0 };
            let budget = self.budget_of(room, count, rng);
            self.furnish(room, budget, rng);
        }
        if rule.count < 0 {
            if !is_pattern {
                self.scatter(UNLIMITED, rng);
            }
            return None;
        }
        let wanted = self.rounded_budget(
            Ratio::whole(rule.count.into()).millionths(),
            Ratio::ONE,
            rng,
        );
        let spent = if is_pattern {
            self.share_out(rooms, wanted, rng)
        } else {
            self.scatter(wanted, rng)
        };
        self.purse
            .can_buy_any(wanted - spent)
            .then(|| Warning::TooFewSpawns {
                rule: rule.title(),
                placed: spent,
                wanted,
            })
    }

    /// Spends a budget on cells all over the map. Returns how much it spent.
    fn scatter(&mut self, budget: i64, rng: &mut Rng) -> i64 {
        if budget == 0 {
            return 0;
        }
        let mut queue = OfferQueue::of_cells(self.fitter.finder.in_all_rooms(&self.filter));
        let mut spent = 0;
        if self.farthest > 0 {
            self.favors_far_rooms = true;
            spent += self.spend(&mut queue, budget, usize::MAX, rng);
            self.favors_far_rooms = false;
            queue.restart();
        }
        spent + self.spend(&mut queue, budget - spent, usize::MAX, rng)
    }

    /// Spreads a budget over the rooms, and then puts what is left wherever there is space. Rows
    /// fill one room after another, as a few to a room would be no rows. Returns how much it spent.
    fn share_out(&mut self, rooms: &[RoomId], budget: i64, rng: &mut Rng) -> i64 {
        let placement = self.fitter.rule.placement;
        let mut rooms = rooms.to_vec();
        if placement == Placement::Beside {
            rooms.retain(|&room| !anchors_in(&self.anchors, room).is_empty());
        }
        rng.shuffle(&mut rooms);
        let entries = self.fitter.rule.entries.iter();
        let dearest = entries
            .map(|entry| i64::from(entry.cost * entry.max_pack))
            .fold(1, i64::max);
        let least = dearest * self.purse.unit();
        let mut left = budget;
        if !matches!(placement, Placement::Rows | Placement::Focus) {
            let mut weight_left: i64 = rooms
                .iter()
                .map(|&room| self.distance_factor(room).millionths())
                .sum();
            for &room in &rooms {
                let weight = self.distance_factor(room).millionths();
                let share = i128::from(left) * i128::from(weight) / i128::from(weight_left.max(1));
                left -= self.furnish(room, (share as i64).max(least).min(left), rng);
                weight_left -= weight;
            }
        }
        for &room in &rooms {
            left -= self.furnish(room, left, rng);
        }
        budget - left
    }

    fn budget_of(&self, room: RoomId, count: i32, rng: &mut Rng) -> i64 {
        let rule = self.fitter.rule;
        if count < 0 {
            return UNLIMITED;
        }
        // A density on corridors or on a feature is a share of those cells, and not of the room.
        let counts_cells = rule.placement == Placement::Corridor
            || (!rule.on_feature.is_empty() && !rule.placement.follows_room());
        let area = if counts_cells && rule.density != Ratio::ZERO {
            self.fitter.finder.in_room(&self.filter, room).len() as i64
        } else {
            self.fitter.map.rooms()[room].area.into()
        };
        let millionths = Ratio::whole(count.into()).millionths() + rule.density.millionths() * area;
        self.rounded_budget(millionths, self.distance_factor(room), rng)
    }

    /// Applies `growth_per_depth` and a factor to an amount. A random draw rounds it.
    fn rounded_budget(&self, millionths: i64, factor: Ratio, rng: &mut Rng) -> i64 {
        let rule = self.fitter.rule;
        let at_depth = rule.grown_to_depth(millionths, self.fitter.map.recipe().depth);
        let grown = at_depth * i128::from(factor.millionths()) / 1_000_000;
        let rounded = (grown + i128::from(rng.below(1_000_000))) / 1_000_000;
        // Whoever asks for one mirrored thing means one pair.
        if rounded == 1 && rule.entries.is_empty() {
            return self.purse.unit();
        }
        rounded.min(i128::from(UNLIMITED - 1)) as i64
    }

    /// 1 in the start's room, and 1 + `growth_with_distance` in the farthest.
    fn distance_factor(&self, room: RoomId) -> Ratio {
        if self.farthest == 0 {
            return Ratio::ONE;
        }
        let steps = self.fitter.map.rooms()[room].steps_from_start.max(0);
        let growth = self.fitter.rule.growth_with_distance.millionths();
        Ratio::from_millionths(1_000_000 + growth * i64::from(steps) / i64::from(self.farthest))
    }

    /// Spends a budget in one room. Returns how much it spent.
    fn furnish(&mut self, room: RoomId, budget: i64, rng: &mut Rng) -> i64 {
        let rule = self.fitter.rule;
        if self.fitter.is_capped || !self.purse.can_buy_any(budget) {
            return 0;
        }
        if !rule.placement.follows_room() {
            let cells = Rc::new(self.fitter.finder.in_rooms(&self.filter, [room]));
            return self.spend(&mut OfferQueue::of_cells(cells), budget, usize::MAX, rng);
        }

        let brief = PatternBrief {
            room,
            wanted: (budget != UNLIMITED).then(|| budget.min(MAX_SPAWNS as i64) as i32),
            fringe: self.fringe,
            anchors: anchors_in(&self.anchors, room),
        };
        let pattern = patterns::lay_out(&mut self.fitter, &brief);
        // Only a kind can ask for several things at one room's focus.
        let is_single =
            rule.placement == Placement::Focus && (rule.kind.is_empty() || budget == UNLIMITED);
        let most_packs = if is_single { 1 } else { usize::MAX };
        let first = self.fitter.placed.len();
        let spent = self.spend(
            &mut OfferQueue::of_pattern(pattern.offers),
            budget,
            most_packs,
            rng,
        );
        if let Some(spawn) = self.fitter.placed.get(first) {
            let is_side_view = self.fitter.map.recipe().is_side_view();
            let plan = self.fitter.plans.of(room);
            if rule.placement == Placement::Focus && plan.focus.is_none() && !is_side_view {
                // Art that cannot face the way in turns the whole room.
                plan.frame.forward = spawn.pose.facing.opposite();
                plan.focus = Some(spawn.pose.rect);
            }
            if let Some(aisle) = pattern.aisle {
                plan.keep_as_aisle(aisle);
                self.fitter.occupancy.kept_open.fill(aisle);
            }
        }
        spent
    }

    /// Buys packs until no entry fits the budget or the space. Returns how much it spent.
    fn spend(
        &mut self,
        queue: &mut OfferQueue,
        budget: i64,
        mut most_packs: usize,
        rng: &mut Rng,
    ) -> i64 {
        let mut left = budget;
        let mut unfit = 0;
        self.has_passed_over = false;
        while most_packs > 0
            && !self.fitter.is_capped
            && let Some(order) = self.purse.draw(left, unfit, rng)
        {
            if self.hold_pack(queue, order, rng) {
                left -= self.purse.pay(order.entry, self.fitter.held_count());
                self.fitter.set_down(order.entry);
                most_packs -= 1;
            } else if std::mem::take(&mut self.has_passed_over) {
                if let Some(entry) = order.entry.filter(|_| order.least > 1) {
                    unfit |= 1 << entry;
                }
                queue.restart();
            } else {
                break;
            }
        }
        budget - left
    }

    fn hold_pack(&mut self, queue: &mut OfferQueue, order: PackOrder, rng: &mut Rng) -> bool {
        let unit = self.purse.unit() as usize;
        let mut tries = 0;
        while tries < MAX_PACK_TRIES
            && !self.fitter.is_capped
            && let Some(leader) = queue.next(self.fitter.rule, self.fitter.plans, rng)
        {
            if self.is_too_near_start(leader.room, rng) || !self.fitter.hold(leader) {
                continue;
            }
            if order.wanted > 1 {
                self.hold_members(leader, queue.upcoming(), order.wanted * unit);
            }
            if self.fitter.held_count() >= order.least * unit {
                queue.settle();
                return true;
            }
            self.fitter.release_from(0);
            self.has_passed_over = true;
            tries += 1;
        }
        false
    }

    fn is_too_near_start(&self, room: RoomId, rng: &mut Rng) -> bool {
        if !self.favors_far_rooms {
            return false;
        }
        let growth = self.fitter.rule.growth_with_distance.millionths();
        let greatest = 1_000_000 + growth.max(0);
        i64::from(rng.below(greatest as u32)) >= self.distance_factor(room).millionths()
    }

    /// Holds pieces next to the leader, until `wanted` are held. They keep to the pattern, if there
    /// is one.
    fn hold_members(&mut self, leader: Offer, upcoming: &[Offer], wanted: usize) {
        let rule = self.fitter.rule;
        let tries = wanted * TRIES_PER_MEMBER;
        if !rule.placement.follows_room() {
            return self.hold_around(leader, wanted, tries * leader.pose.rect.area() as usize);
        }
        let reach = self.fitter.map.recipe().body_size + 2;
        for &offer in upcoming
            .iter()
            .filter(|offer| !offer.is_fallback)
            .take(tries)
        {
            if self.fitter.held_count() < wanted
                && self.fitter.holds_any_in(offer.pose.rect.grown(reach))
            {
                self.fitter.hold(offer);
            }
        }
    }

    /// Spreads over the leader's own kind of ground, so that no wall divides a pack.
    fn hold_around(&mut self, leader: Offer, wanted: usize, tries: usize) {
        let map = self.fitter.map;
        let floor = &self.fitter.plans.ground.floor;
        let ground_at = |cell| {
            (
                map.rooms().id_at(cell),
                floor.has(cell),
                map.state(cell).is_walkable(),
            )
        };
        let mut seen = BTreeSet::from([leader.cell]);
        let mut queue = VecDeque::from([leader.cell]);
        while seen.len() < tries
            && let Some(cell) = queue.pop_front()
        {
            for next in cell.neighbors() {
                if self.fitter.held_count() >= wanted {
                    return;
                }
                if ground_at(next) == ground_at(leader.cell) && seen.insert(next) {
                    queue.push_back(next);
                    let pose = Pose {
                        rect: centered_on(next, leader.pose.rect.size()),
                        facing: leader.pose.facing,
                    };
                    self.fitter
                        .hold(Offer::new(pose, leader.room, leader.mirror));
                }
            }
        }
    }
}

fn anchors_in(anchors: &[PlacedSpawn], room: RoomId) -> &[PlacedSpawn] {
    let from = anchors.partition_point(|spawn| spawn.room < room);
    let to = anchors.partition_point(|spawn| spawn.room <= room);
    &anchors[from..to]
}
