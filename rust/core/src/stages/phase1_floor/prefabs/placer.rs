//! Chooses where the stage puts each prefab: the best of several proposals near the layout's own floor.

use super::{PrefabCopy, PrefabSite};
use crate::draft::{Draft, Joining, middle_gate};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::Placement;
use crate::stages::layout::ZoneLayout;

const PROPOSALS: usize = 24;
/// Proposals in all, when the first ones were all impossible.
const LAST_PROPOSAL: usize = 300;

/// A prefab's place, its zone, and how it will be joined.
type ChosenSite<'a> = (PrefabSite<'a>, usize, Joining);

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

        let around_end =
            |&end: &Cell| Rect::of_cell(end).grown(draft.body_size() + draft.wall_thickness());
        draft
            .fixed_ends()
            .iter()
            .flatten()
            .for_each(|end| claimed.fill(around_end(end)));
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
        let attached = self.zones[copy.zone]
            .layout
            .attaches_prefabs()
            .then(|| self.attach(draft, copy, rng));
        let choice = attached
            .flatten()
            .or_else(|| self.replace_floor(draft, copy, rng));
        let Some((site, zone, joining)) = choice else {
            return;
        };
        if copy.parsed.prefab.placement == Placement::Start {
            self.start = Some(site.center());
        }
        self.claimed.fill(site.bounds());
        self.sites.push((site, zone, joining));
    }

    /// Puts an entrance of the prefab in the middle of a generated room's wall.
    fn attach(
        &mut self,
        draft: &mut Draft,
        copy: &PrefabCopy<'a>,
        rng: &mut Rng,
    ) -> Option<ChosenSite<'a>> {
        let wall = draft.wall_thickness();
        let proposals = (0..LAST_PROPOSAL).filter_map(|_| {
            let host = rng.pick(&self.rooms[copy.zone])?;
            let site = PrefabSite::turned(copy.parsed, rng);
            let gate = site.gates().nth(rng.index(copy.parsed.shape.gates.len()))?;
            let door = middle_gate(host, gate.side.opposite(), gate.width());
            let own_way = gate.passage(site.bounds());
            let hosts_way = door.passage(host.grown(wall));
            let flush = own_way.size() == hosts_way.size();
            let site = site.moved(hosts_way.min - own_way.min);
            let interior = site.bounds().grown(-wall);
            let free = !draft.keep_out().any_in(interior)
                && !self.claimed.any_in(site.bounds().union(host));
            (flush && free && draft.context().room_area.encloses(interior)).then_some((site, host))
        });
        let (site, host) = proposals
            .take(PROPOSALS)
            .min_by_key(|(site, _)| self.nearness_to_start(site))?;
        self.hosts.fill(host.grown(wall));
        // A prefab that fills a slot has doors to all its neighbours, like any room of a grid.
        let beside = self.rooms[copy.zone]
            .iter()
            .filter(|&&room| room != host && room.grown(wall).intersects(site.bounds()));
        for room in [&host].into_iter().chain(beside) {
            draft.require_link(site.center(), room.center());
        }
        Some((site, copy.zone, Joining::SharedWalls))
    }

    /// Puts the prefab in place of a generated room, or on organic floor.
    fn replace_floor(
        &self,
        draft: &Draft,
        copy: &PrefabCopy<'a>,
        rng: &mut Rng,
    ) -> Option<ChosenSite<'a>> {
        let space = draft.context().inner.grown(-draft.body_size());
        let proposals = (0..LAST_PROPOSAL).filter_map(|attempt| {
            let host = rng
                .pick(&self.rooms[copy.zone])
                .filter(|_| attempt < LAST_PROPOSAL / 2);
            let target = match host {
                Some(host) => rng.cell_in(Rect::of_cell(host.center()).grown(2)),
                None => self.cell_near_floor(draft, copy.zone, rng),
            };
            let site = PrefabSite::turned(copy.parsed, rng);
            let wanted = site
                .bounds()
                .moved(target - site.center())
                .pushed_into(space);
            let site = site.moved(wanted.min - site.bounds().min);
            let lane = wanted.grown(draft.body_size());
            let fits =
                wanted == site.bounds() && !self.claimed.any_in(lane) && !self.hosts.any_in(lane);
            let in_the_way = |rect: Rect| {
                draft
                    .room_floor()
                    .count_in(rect.intersection(lane.grown(draft.wall_thickness())))
            };
            let evicts_others = in_the_way(draft.context().inner) > host.map_or(0, in_the_way);
            let buries_start = draft
                .suggested_start()
                .is_some_and(|start| lane.contains(start));
            fits.then_some((site, (buries_start, evicts_others)))
        });
        let (site, _) = proposals
            .take(PROPOSALS)
            .min_by_key(|(site, harm)| (*harm, self.nearness_to_start(site)))?;
        let zone = draft.zone_at(site.center()).unwrap_or(copy.zone);
        Some((
            site,
            zone,
            if self.zones[zone].is_organic {
                Joining::Tunnels
            } else {
                Joining::Corridors
            },
        ))
    }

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

    /// Lower is better. Only the exit cares: it wants to be far from the start, or else from the middle.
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
