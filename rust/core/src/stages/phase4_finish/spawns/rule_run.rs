//! Applies one spawn rule: decides how many spawns it gets, and on which of its candidates.

use std::rc::Rc;

use super::candidates::CandidateFinder;
use super::draw_order::DrawOrder;
use super::occupancy::{Occupancy, fill_disc};
use crate::foundation::{Ratio, Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Map, RoomId};
use crate::recipe::{CellFilter, MAX_SPAWNS, Placement, SpawnRule};

/// A rule gets one guess for this many cells of the map. After that, listing its candidates is
/// quicker. The number must never change: each guess is a random draw, so released maps depend on
/// it.
const CELLS_PER_GUESS: i64 = 16;

/// After this many candidates in a row have failed, a run checks whether its spacing has left any
/// cell at all.
const MISSES_BEFORE_A_LOOK: u32 = 4096;

/// One rule being applied.
pub(super) struct RuleRun<'a, 'map> {
    map: &'map Map,
    finder: &'a mut CandidateFinder<'map>,
    occupancy: &'a mut Occupancy<'map>,
    rule: &'map SpawnRule,
    filter: CellFilter<'map>,
    /// Each spawn's cell and room.
    pub placed: Vec<(Cell, RoomId)>,
    /// How many of the spawns each room has.
    per_room: Vec<i32>,
    /// The cells nearer than `spacing` to one of this rule's spawns.
    too_close: BitGrid,
    /// How many spawns the earlier rules have left of [`MAX_SPAWNS`].
    allowance: usize,
    /// Whether a spawn was refused because the allowance had run out.
    is_capped: bool,
}

impl<'a, 'map> RuleRun<'a, 'map> {
    pub(super) fn new(
        map: &'map Map,
        finder: &'a mut CandidateFinder<'map>,
        occupancy: &'a mut Occupancy<'map>,
        rule: &'map SpawnRule,
        allowance: usize,
    ) -> Self {
        Self {
            map,
            finder,
            occupancy,
            rule,
            filter: rule.cell_filter(map.recipe()),
            placed: Vec::new(),
            per_room: vec![0; map.rooms().list.len()],
            too_close: BitGrid::new(map.bounds().size()),
            allowance,
            is_capped: false,
        }
    }

    /// Places each room's share of `density`, then `count` anywhere. Returns a warning if the
    /// spawns fall short of the count, or reach the limit.
    pub(super) fn fill(&mut self, rng: &mut Rng) -> Option<Warning> {
        let rule = self.rule;
        self.place_by_density(rng);

        let wants_every_candidate = rule.count < 0 || self.is_door_of_every_lock();
        let wanted = if wants_every_candidate {
            i64::MAX
        } else {
            self.amount_at_depth(Ratio::whole(rule.count.into()).millionths(), rng)
        };
        let mut placed = 0;
        if rule.placement.scatters() && self.keeps_to_room_floor() {
            placed += self.guess(wanted, rng);
        }
        placed += self.draw(None, wanted - placed, rng);

        if self.is_capped {
            Some(Warning::SpawnLimit {
                rule: rule.name.clone(),
                limit: MAX_SPAWNS,
            })
        } else if placed < wanted && !wants_every_candidate {
            Some(Warning::TooFewSpawns {
                rule: rule.name.clone(),
                placed,
                wanted,
            })
        } else {
            None
        }
    }

    /// With the default count, a lone rule would leave the other locks with no door to open.
    fn is_door_of_every_lock(&self) -> bool {
        let is_for_locks = |rule: &&SpawnRule| rule.placement == Placement::Lock;
        is_for_locks(&self.rule)
            && self.rule.count == 1
            && self
                .map
                .recipe()
                .spawn_rules
                .iter()
                .filter(is_for_locks)
                .count()
                == 1
    }

    fn place_by_density(&mut self, rng: &mut Rng) {
        let density = self.rule.density;
        // A density on corridors or on a feature is a share of those cells, and not of the room.
        let counts_candidates = !self.keeps_to_room_floor() && density != Ratio::ZERO;
        for (id, room) in self.map.rooms().iter() {
            let area = if counts_candidates {
                self.finder.in_room(&self.filter, id).len() as i64
            } else {
                room.area.into()
            };
            let share = self.amount_at_depth(density.millionths() * area, rng);
            self.draw(Some(id), share, rng);
        }
    }

    /// False for a rule on corridors or on a feature, whose cells may lie far outside the rooms.
    fn keeps_to_room_floor(&self) -> bool {
        self.rule.on_feature.is_empty() && self.rule.placement != Placement::Corridor
    }

    /// Applies `growth_per_depth` to an amount in millionths. A random draw rounds it to a whole
    /// number.
    fn amount_at_depth(&self, millionths: i64, rng: &mut Rng) -> i64 {
        let grown = self
            .rule
            .grown_to_depth(millionths, self.map.recipe().depth);
        let rounded = (grown + i128::from(rng.below(1_000_000))) / 1_000_000;
        rounded.min(i64::MAX.into()) as i64
    }

    /// Tries random cells of the map, which mostly spares listing all candidates. Returns how many
    /// it placed.
    fn guess(&mut self, wanted: i64, rng: &mut Rng) -> i64 {
        let bounds = self.map.bounds();
        let mut placed = 0;
        for _ in 0..bounds.area() / CELLS_PER_GUESS {
            if placed == wanted || self.is_capped {
                break;
            }
            let cell = rng.cell_in(bounds);
            // Finding a cell's room is the slow part, and a large spacing rules out most cells
            // without it.
            if !self.too_close.has(cell)
                && let Some(room) = self.finder.room_offering(&self.filter, cell)
                && self.try_put(cell, room)
            {
                placed += 1;
            }
        }
        placed
    }

    /// Tries the candidates of one room, or of all rooms, in random order until `wanted` of them
    /// have a spawn. Returns how many it placed.
    fn draw(&mut self, room: Option<RoomId>, wanted: i64, rng: &mut Rng) -> i64 {
        if wanted == 0 || self.is_capped {
            return 0;
        }
        let candidates = match room {
            Some(id) => Rc::new(self.finder.in_rooms(&self.filter, [id])),
            None => self.finder.in_all_rooms(&self.filter),
        };
        let mut order = DrawOrder::of(candidates.len());
        let mut placed = 0;
        let mut misses = 0_u32;
        while placed < wanted
            && !self.is_capped
            && let Some(index) = order.next(rng)
        {
            let (x, y, id) = candidates[index];
            if self.try_put(Cell::new(x.into(), y.into()), id) {
                placed += 1;
                misses = 0;
            } else {
                misses += 1;
            }
            // The draw over all rooms is the rule's last, so ending it early changes no later one.
            if room.is_none()
                && misses == MISSES_BEFORE_A_LOOK
                && !self
                    .finder
                    .may_have_any_outside(&self.filter, &self.too_close)
            {
                break;
            }
        }
        placed
    }

    fn try_put(&mut self, cell: Cell, room: RoomId) -> bool {
        let is_full =
            self.rule.max_per_room > 0 && self.per_room[room.index()] >= self.rule.max_per_room;
        if self.too_close.has(cell) || is_full || !self.occupancy.allows(self.rule, cell) {
            return false;
        }
        if self.placed.len() == self.allowance {
            self.is_capped = true;
            return false;
        }
        if !self.occupancy.try_to_set(self.rule, Rect::of_cell(cell)) {
            return false;
        }
        self.put(cell, room);
        true
    }

    fn put(&mut self, cell: Cell, room: RoomId) {
        self.placed.push((cell, room));
        self.per_room[room.index()] += 1;
        self.occupancy.take(self.rule, cell);
        fill_disc(&mut self.too_close, cell, self.rule.spacing.max(1));
    }
}
