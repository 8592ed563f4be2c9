//! The land between the sites of the outdoors.
//!
//! As a corridor it would make every site the neighbour of every other. So the roads join the sites
//! instead, and whatever else opens onto the land joins the nearest site.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use crate::draft::Draft;
use crate::grid::{BitGrid, Border, Cell, Regions, Runs};
use crate::map::{Room, Rooms};

pub(super) struct Wilds<'a> {
    draft: &'a Draft,
    /// The land that has sites.
    pub cells: BitGrid,
    /// The land that has none, and so is a corridor like any other.
    pub without_sites: BitGrid,
    regions: Regions,
}

impl<'a> Wilds<'a> {
    /// `None` indoors. Also for a map whose rooms cannot hold a start and an exit, so that its land
    /// must be cut into chambers.
    pub(super) fn of(draft: &'a Draft) -> Option<Self> {
        let all = draft.wild_floor()?;
        if draft.room_floor().count() < 2 && draft.context().world.is_none() {
            return None;
        }

        let regions = Regions::of(&all);
        let mut has_site = vec![false; regions.areas.len()];
        for cell in draft
            .room_floor()
            .with_neighbors()
            .shared_with(&all)
            .cells()
        {
            if let Some(region) = regions.runs.label_at(cell) {
                has_site[region as usize] = true;
            }
        }
        if has_site.iter().all(|&has_one| has_one) {
            let without_sites = BitGrid::new(draft.size());
            return Some(Self {
                draft,
                cells: all,
                without_sites,
                regions,
            });
        }
        let cells = regions.to_bits(draft.size(), |region| has_site[region as usize]);
        Some(Self {
            draft,
            without_sites: all.without(&cells),
            regions: Regions::of(&cells),
            cells,
        })
    }

    /// The rooms, given all other places and their borders. The wilds become the last corridors.
    pub(super) fn join(
        self,
        list: Vec<Room>,
        places: Runs,
        corridors: usize,
        mut borders: Vec<Border>,
    ) -> Rooms {
        let first_wild = (list.len() + corridors) as u32;
        let mut link = |a: u32, b: u32| {
            if a != b {
                borders.push(Border {
                    a: a.min(b),
                    b: a.max(b),
                    length: 0,
                });
            }
        };
        let room_at = |cell| {
            places
                .label_at(cell)
                .filter(|&place| (place as usize) < list.len())
        };
        let roads = self.draft.land().map_or(&[][..], |land| &land.links);
        let mut joined = UnionFind::new(list.len());
        for &(from, to) in roads {
            if let Some((a, b)) = room_at(from).zip(room_at(to)) {
                link(a, b);
                joined.union(a, b);
            }
        }

        for (region, beside) in (0..).zip(self.places_beside(&places)) {
            let is_site = |place: &u32| (*place as usize) < self.draft.rooms().len();
            let own: Vec<u32> = beside.keys().copied().filter(is_site).collect();
            let distance =
                |site: u32, cell: Cell| list[site as usize].center.distance_squared(cell);
            for (&place, &cell) in &beside {
                let others = own
                    .iter()
                    .copied()
                    .filter(|&site| !is_site(&place) || joined.equiv(site, own[0]));
                let is_joined = is_site(&place) && joined.equiv(place, own[0]);
                if !is_joined && let Some(nearest) = others.min_by_key(|&site| distance(site, cell))
                {
                    link(place, nearest);
                    if is_site(&place) {
                        joined.union(place, nearest);
                    }
                }
            }
            // This joins no two rooms, but gives a gate in the wilds a room to lead to.
            link(first_wild + region, own[0]);
        }

        borders.sort_unstable_by_key(|border| (border.a, border.b));
        borders.dedup_by_key(|border| (border.a, border.b));
        let count = corridors + self.regions.areas.len();
        Rooms::new(
            list,
            places.merged(self.regions.runs, first_wild),
            count,
            &borders,
        )
    }

    /// For each region, the places that touch it, each with a cell where it does.
    fn places_beside(&self, places: &Runs) -> Vec<BTreeMap<u32, Cell>> {
        let mut beside = vec![BTreeMap::new(); self.regions.areas.len()];
        let mut rim = self.cells.with_neighbors().without(&self.cells);
        rim.keep(&self.draft.floor());
        for cell in rim.cells() {
            for neighbor in cell.neighbors() {
                if let Some(region) = self.regions.runs.label_at(neighbor)
                    && let Some(place) = places.label_at(cell)
                {
                    beside[region as usize].entry(place).or_insert(cell);
                }
            }
        }
        beside
    }
}
