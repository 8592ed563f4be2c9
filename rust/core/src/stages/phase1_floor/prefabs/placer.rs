//! Chooses where the stage puts each prefab: the best of several proposals near the layout's own
//! floor.

use crate::draft::{Draft, Joining, usual_gate};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::Placement;
use crate::stages::layout::ZoneLayout;
use crate::stages::prefab_site::{PrefabCopy, PrefabSite};

/// The best of so many possible places is chosen.
const PROPOSALS: usize = 24;
/// The most attempts at finding those places.
const ATTEMPTS: usize = 300;

/// A prefab's place, its zone, and how it will be joined.
pub(super) struct ChosenSite<'a> {
    pub site: PrefabSite<'a>,
    pub zone: usize,
    pub joining: Joining,
}

/// What a prefab would destroy in some place. Less is better, and the first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    buries_start: bool,
    /// Whether it displaces a room other than the one that it is meant to replace.
    evicts_others: bool,
}

pub(super) struct PrefabPlacer<'a> {
    pub sites: Vec<ChosenSite<'a>>,
    zones: &'a [ZoneLayout],
    /// The interiors of the generated rooms in each zone.
    rooms: Vec<Vec<Rect>>,
    /// The bounds of the prefabs so far.
    claimed: BitGrid,
    /// The rooms that attached prefabs open into, which must therefore stay.
    hosts: BitGrid,
    start: Option<Cell>,
}

impl<'a> PrefabPlacer<'a> {
    pub(super) fn new(draft: &Draft, zones: &'a [ZoneLayout]) -> Self {
        let mut rooms = vec![Vec::new(); zones.len()];
        let mut claimed = draft.reserved_cells();
        let mut hosts = BitGrid::new(draft.size());
        for room in draft.rooms() {
            if room.prefab.is_some() {
                claimed.fill(room.bounds)
            } else {
                rooms[room.zone].push(room.interior())
            }
            if draft.fixed_ends().contains(&Some(room.center)) {
                hosts.fill(room.bounds);
            }
        }

        let clearance = draft.body_size() + draft.wall_thickness();
        for end in draft.fixed_ends().into_iter().flatten() {
            claimed.fill(Rect::of_cell(end).grown(clearance));
        }
        Self {
            sites: Vec::new(),
            zones,
            rooms,
            claimed,
            hosts,
            start: draft.fixed_ends()[0].or(draft.suggested_start()),
        }
    }

    /// Claims a place for the copy, if there is one.
    pub(super) fn place(&mut self, draft: &mut Draft, copy: &PrefabCopy<'a>, rng: &mut Rng) {
        let mut choice = None;
        if self.zones[copy.zone].layout.attaches_prefabs() {
            choice = self.attach(draft, copy, rng);
        }
        if choice.is_none() {
            choice = self.replace_floor(draft, copy, rng);
        }
        let Some(chosen) = choice else {
            return;
        };
        if copy.parsed.prefab.placement == Placement::Start {
            self.start = Some(chosen.site.center());
        }
        self.claimed.fill(chosen.site.bounds());
        self.sites.push(chosen);
    }

    /// Puts an entrance of the prefab in the middle of a generated room's wall.
    fn attach(
        &mut self,
        draft: &mut Draft,
        copy: &PrefabCopy<'a>,
        rng: &mut Rng,
    ) -> Option<ChosenSite<'a>> {
        let wall = draft.wall_thickness();
        let (site, host) = (0..ATTEMPTS)
            .filter_map(|_| self.propose_attachment(draft, copy, rng))
            .take(PROPOSALS)
            .min_by_key(|(site, _)| self.nearness_to_start(site))?;
        self.hosts.fill(host.grown(wall));
        // A prefab that fills a slot has doors to all its neighbours, like any room of a grid.
        draft.require_link(site.center(), host.center());
        for &room in &self.rooms[copy.zone] {
            if room != host && room.grown(wall).intersects(site.bounds()) {
                draft.require_link(site.center(), room.center());
            }
        }
        Some(ChosenSite {
            site,
            zone: copy.zone,
            joining: Joining::SharedWalls,
        })
    }

    /// A place at the wall of a random room, and that room's interior, if the prefab fits there.
    fn propose_attachment(
        &self,
        draft: &Draft,
        copy: &PrefabCopy<'a>,
        rng: &mut Rng,
    ) -> Option<(PrefabSite<'a>, Rect)> {
        let wall = draft.wall_thickness();
        let host = rng.pick(&self.rooms[copy.zone])?;
        let site = PrefabSite::turned(copy.parsed, rng);
        let gate = site.gates().nth(rng.index(copy.parsed.shape.gates.len()))?;
        let host_gate = usual_gate(
            host,
            gate.side.opposite(),
            gate.width(),
            draft.is_side_view(),
        );

        // The two ways through the wall must be the same cells.
        let own_way = gate.passage(site.bounds());
        let hosts_way = host_gate.passage(host.grown(wall));
        let is_flush = own_way.size() == hosts_way.size();
        let site = site.moved(hosts_way.min - own_way.min);

        let interior = site.bounds().grown(-wall);
        let fits = is_flush
            && !draft.keep_out().any_in(interior)
            && !self.claimed.any_in(site.bounds().union(host))
            && draft.context().room_area.encloses(interior);
        fits.then_some((site, host))
    }

    /// Puts the prefab in place of a generated room, or on organic floor.
    fn replace_floor(
        &self,
        draft: &Draft,
        copy: &PrefabCopy<'a>,
        rng: &mut Rng,
    ) -> Option<ChosenSite<'a>> {
        let (site, _) = (0..ATTEMPTS)
            .filter_map(|attempt| self.propose_replacement(draft, copy, attempt, rng))
            .take(PROPOSALS)
            .min_by_key(|(site, harm)| (*harm, self.nearness_to_start(site)))?;
        let zone = draft.zone_at(site.center()).unwrap_or(copy.zone);
        Some(ChosenSite {
            site,
            zone,
            joining: self.zones[zone].prefab_joining(),
        })
    }

    /// A random place, if the prefab fits there. The first half of the attempts aim at a generated
    /// room, if the zone has any.
    fn propose_replacement(
        &self,
        draft: &Draft,
        copy: &PrefabCopy<'a>,
        attempt: usize,
        rng: &mut Rng,
    ) -> Option<(PrefabSite<'a>, Harm)> {
        // Frozen: released maps draw a room in the later attempts too.
        let room = rng.pick(&self.rooms[copy.zone]);
        let replaced = if attempt < ATTEMPTS / 2 { room } else { None };
        let target = match replaced {
            Some(room) => rng.cell_in(Rect::of_cell(room.center()).grown(2)),
            None => self.cell_near_floor(draft, copy.zone, rng),
        };
        let site = PrefabSite::turned(copy.parsed, rng);
        let space = draft.context().inner.grown(-draft.body_size());
        let wanted = site
            .bounds()
            .moved(target - site.center())
            .pushed_into(space);
        let site = site.moved(wanted.min - site.bounds().min);
        let lane = wanted.grown(draft.body_size());
        // `pushed_into` has cut the bounds down if the prefab is larger than the space.
        if wanted != site.bounds() || self.claimed.any_in(lane) || self.hosts.any_in(lane) {
            return None;
        }

        let cleared = lane.grown(draft.wall_thickness());
        let floor_lost_in = |rect: Rect| draft.room_floor().count_in(rect.intersection(cleared));
        let harm = Harm {
            buries_start: draft
                .suggested_start()
                .is_some_and(|start| lane.contains(start)),
            evicts_others: floor_lost_in(draft.context().inner) > replaced.map_or(0, floor_lost_in),
        };
        Some((site, harm))
    }

    /// The best of a few random cells: if possible one in the zone, and then one on organic floor.
    fn cell_near_floor(&self, draft: &Draft, zone: usize, rng: &mut Rng) -> Cell {
        let cells = (0..16).map(|_| rng.cell_in(draft.context().inner));
        let best = cells.min_by_key(|&cell| {
            (
                !draft.zone_areas()[zone].has(cell),
                !draft.organic().has(cell),
            )
        });
        best.unwrap_or(draft.context().inner.center())
    }

    /// Lower is better. It is 0 for all but the exit, which should be far from the start, or from
    /// the map's middle if no start is known.
    fn nearness_to_start(&self, site: &PrefabSite) -> i64 {
        let start = self.start.unwrap_or(self.claimed.bounds().center());
        let is_exit = site.parsed.prefab.placement == Placement::Exit;
        if is_exit {
            -site.center().distance_squared(start)
        } else {
            0
        }
    }
}
