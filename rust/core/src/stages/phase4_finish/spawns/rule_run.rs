//! Applies one spawn rule: decides how many spawns it gets, and on which of its candidates.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::candidates::CandidateFinder;
use super::occupancy::Occupancy;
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

/// What came of one rule.
pub(super) struct RuleOutcome {
    /// An index into the recipe's spawn rules.
    pub rule: usize,
    /// Each spawn's cell and room.
    pub placed: Vec<(Cell, RoomId)>,
    pub warning: Option<Warning>,
}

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

        let wants_every_candidate = rule.count < 0;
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
        let growth = self.rule.growth_per_depth.millionths() * i64::from(self.map.recipe().depth);
        let factor = (Ratio::ONE.millionths() + growth).max(0);
        let grown = i128::from(millionths) * i128::from(factor) / 1_000_000;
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
        self.put(cell, room);
        true
    }

    fn put(&mut self, cell: Cell, room: RoomId) {
        self.placed.push((cell, room));
        self.per_room[room.index()] += 1;
        self.occupancy.take(self.rule, cell);
        // Fills a disc, row by row.
        let spacing = self.rule.spacing.max(1);
        for dy in 1 - spacing..spacing {
            let reach = (spacing * spacing - dy * dy - 1).isqrt();
            self.too_close
                .fill(Rect::of_cell(cell + Cell::new(0, dy)).grown_by(Cell::new(reach, 0)));
        }
    }
}

/// Draws each index below a length once, as `swap_remove` at random positions of a list of them
/// would.
///
/// Most rules draw only a few of very many, so that list is made only once many are drawn.
struct DrawOrder {
    /// How many indices have not been drawn.
    left: usize,
    /// While there is no list: the positions that would hold another index than their own.
    moved: BTreeMap<usize, usize>,
    list: Vec<u32>,
}

impl DrawOrder {
    fn of(len: usize) -> Self {
        Self {
            left: len,
            moved: BTreeMap::new(),
            list: Vec::new(),
        }
    }

    fn next(&mut self, rng: &mut Rng) -> Option<usize> {
        if self.left == 0 {
            return None;
        }
        if self.list.is_empty() && self.moved.len() * 256 >= self.left {
            self.make_list();
        }
        let position = rng.index(self.left);
        self.left -= 1;
        if !self.list.is_empty() {
            return Some(self.list.swap_remove(position) as usize);
        }
        let last = self.moved.get(&self.left).copied().unwrap_or(self.left);
        let drawn = self.moved.insert(position, last).unwrap_or(position);
        Some(drawn)
    }

    fn make_list(&mut self) {
        self.list = (0..self.left as u32).collect();
        for (&position, &index) in self.moved.range(..self.left) {
            self.list[position] = index as u32;
        }
    }
}
