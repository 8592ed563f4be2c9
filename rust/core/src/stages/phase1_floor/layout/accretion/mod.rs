//! The layout of `ALGORITHM_ACCRETION`: each new room slides along the others until a doorway fits.

mod cluster;
mod loops;
mod outline;

use super::rooms::Scattered;
use super::shapes::RoomStyle;
use super::{Layout, RoomLimit, ZoneArea};
use crate::draft::Draft;
use crate::foundation::{Ratio, Result, Rng};
use crate::grid::{BitGrid, Cell, Rect, SparseGrid};
use crate::recipe::{Placement, Recipe, Shape, Zone};
use crate::stages::prefab_site::{PrefabCopy, PrefabSite};
use cluster::{Cluster, Site};
use outline::Outline;

const SITES_PER_ROOM: usize = 14;
const SITES_PER_PREFAB: usize = 400;
/// A site is given up after so many rooms have not fitted there.
const MISSES_PER_SITE: u8 = 2;
const HALL_CHANCE: Ratio = Ratio::percent(28);
/// How far a hall reaches beyond the wall. With 1, its two doors would touch.
const HALL_LENGTHS: [i32; 4] = [2, 3, 3, 5];
const ATTEMPTS_PER_SEED: usize = 24;
/// A large map grows from its newest sites, which are in the processor's cache. It is frozen, as it shapes maps.
const RECENT_SITES: usize = 2048;

pub(super) struct Accretion {
    rooms: Scattered,
    door_width: i32,
    loop_ratio: Ratio,
}

impl Accretion {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            rooms: Scattered(RoomStyle::of(zone, recipe)),
            door_width: recipe.passage_width(),
            loop_ratio: recipe.loop_ratio,
        }
    }
}

impl Layout for Accretion {
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        // Rooms that are packed wall to wall could leave such prefabs no way out.
        if area.is_last_attempt {
            return self.rooms.fill(draft, area, rng);
        }
        draft.allow_interlocking_rooms();
        let size = draft.size();
        let goal = draft.rooms().len() + area.rooms;
        let zone = area.zone;
        let door_width = self.door_width;
        let space = floor_space(draft, area);
        let mut floor = draft.floor();
        let owners = SparseGrid::new(size);
        floor.add(&draft.reserved_cells());
        let mut cluster = Cluster {
            draft,
            zone,
            door_width,
            space,
            floor,
            owners,
            sites: Vec::new(),
            links: Vec::new(),
        };
        for index in 0..cluster.draft.rooms().len() {
            let room = &cluster.draft.rooms()[index];
            match room.prefab.is_some() {
                true if room.zone == zone => cluster.adopt_prefab(index),
                true => cluster.floor.fill(room.interior()),
                false => {}
            }
        }
        self.add_seeds(&mut cluster, area, goal, rng);
        self.grow(&mut cluster, area, goal, rng);
        loops::open(&mut cluster, self.loop_ratio, rng);
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.rooms.check(limit)
    }

    fn fills_the_area(&self) -> bool {
        true
    }
}

impl Accretion {
    /// The rooms that the others grow from: one around each fixed end, and a large one.
    fn add_seeds(&self, cluster: &mut Cluster, area: &ZoneArea, goal: usize, rng: &mut Rng) {
        let style = &self.rooms.0;
        let bounds = area.bounds.intersection(cluster.draft.context().room_area);
        for &end in &area.ends {
            let found = (0..ATTEMPTS_PER_SEED).find_map(|_| {
                let outline = self.outline(style.propose(bounds, rng)?.size(), cluster, rng);
                let rect = outline
                    .floor
                    .bounds()
                    .moved(end - outline.center)
                    .pushed_into(bounds);
                let is_free =
                    |&other: &Cell| other == end || !rect.grown(style.least_gap).contains(other);
                let fits = outline.floor.has(end - rect.min)
                    && cluster.has_room_for(&outline.parts, rect.min);
                (fits && area.ends.iter().all(is_free)).then(|| {
                    (
                        Outline {
                            center: end - rect.min,
                            ..outline
                        },
                        rect.min,
                    )
                })
            });
            found.map(|(outline, corner)| cluster.add_room(&outline, corner));
        }
        for attempt in 0..ATTEMPTS_PER_SEED as i32 {
            if cluster.draft.rooms().len() >= goal {
                return;
            }
            // It is about twice as long as the others, and shrinks until it fits.
            let mut side = |length: i32, most: i32| {
                let largest = (style.max_side * most / 100).min(length * 2 / 3);
                let side = rng.between(largest * 3 / 4, largest)
                    * (ATTEMPTS_PER_SEED as i32 - attempt)
                    / ATTEMPTS_PER_SEED as i32;
                side.max(style.min_side)
            };
            let [across, down] = if bounds.width() >= bounds.height() {
                [220, 150]
            } else {
                [150, 220]
            };
            let size = Cell::new(side(bounds.width(), across), side(bounds.height(), down));
            if !Rect::of_size(bounds.size()).encloses(Rect::of_size(size)) {
                continue;
            }
            let is_cavern = style.shapes.contains(&Shape::Cavern) && rng.below(4) > 0;
            let outline = if is_cavern {
                Outline::new(Shape::Cavern, size, cluster.draft.min_widths(), rng)
            } else {
                self.outline(size, cluster, rng)
            };
            let stray = if attempt < 8 {
                Cell::new(bounds.width() / 6, bounds.height() / 6)
            } else {
                bounds.size()
            };
            let middle = rng.cell_in(
                Rect::of_cell(bounds.center())
                    .grown_by(stray)
                    .intersection(bounds),
            );
            let corner = Rect::new(middle - outline.center, size)
                .pushed_into(bounds)
                .min;
            if cluster.has_room_for(&outline.parts, corner) {
                cluster.add_room(&outline, corner);
                return;
            }
        }
    }

    fn grow(&self, cluster: &mut Cluster, area: &ZoneArea, goal: usize, rng: &mut Rng) {
        let style = &self.rooms.0;
        let first = cluster.draft.rooms().len();
        // Prefabs come early, while there is space, and the exit last of them.
        let mut prefabs = area.prefabs.clone();
        prefabs.sort_by_key(|copy| copy.parsed.prefab.placement != Placement::Exit);
        let typical = i64::from((style.min_side + style.max_side) / 2 + 2).pow(2);
        let interval =
            (area.rooms.min((area.cells.count() / typical) as usize) / 2 / (prefabs.len() + 1))
                .max(1);
        // Each site with its misses, and how many of the cluster's sites have been looked at.
        let mut open = Vec::<(Site, u8)>::new();
        let mut known = 0;
        let mut largest = style.max_side;
        // Gaps are not filled with the very smallest rooms, which would make strings of closets.
        let least = (2 * style.min_side + style.max_side) / 3;
        let mut next_prefab = first + interval;
        loop {
            open.extend(cluster.sites[known..].iter().map(|&site| (site, 0)));
            known = cluster.sites.len();
            let is_full = open.is_empty()
                || area.cancelled.is_set()
                || cluster.draft.rooms().len() + prefabs.len() >= goal;
            if is_full || cluster.draft.rooms().len() >= next_prefab {
                match prefabs.pop() {
                    Some(copy) => attach_prefab(cluster, copy, rng),
                    None if is_full => return,
                    None => {}
                }
                next_prefab = cluster.draft.rooms().len() + interval;
                continue;
            }
            let mut side = || {
                (0..3)
                    .map(|_| rng.between(style.min_side, largest))
                    .max()
                    .unwrap_or(largest)
            };
            let size = Cell::new(
                side().min(area.bounds.width()),
                side().min(area.bounds.height()),
            );
            let outline = self.outline(
                Cell::new(size.x.max(style.min_side), size.y.max(style.min_side)),
                cluster,
                rng,
            );
            // Once no room fits, smaller ones are tried until one does.
            let fits = slide(cluster, &outline, &mut open, largest == least, rng);
            largest = if fits {
                style.max_side
            } else {
                (largest * 4 / 5).max(least)
            };
        }
    }

    /// Plain rectangles are the dullest of the shapes, so they come up less often.
    fn outline(&self, size: Cell, cluster: &Cluster, rng: &mut Rng) -> Outline {
        let shapes = &self.rooms.0.shapes;
        let shape = rng
            .pick(shapes)
            .filter(|&shape| shape != Shape::Rectangle)
            .or_else(|| rng.pick(shapes));
        Outline::new(
            shape.unwrap_or(Shape::Rectangle),
            size,
            cluster.draft.min_widths(),
            rng,
        )
    }
}

/// Tries the room at some of the open sites. Only a small room that does not fit counts against a site.
fn slide(
    cluster: &mut Cluster,
    outline: &Outline,
    open: &mut Vec<(Site, u8)>,
    is_small: bool,
    rng: &mut Rng,
) -> bool {
    let hall = if rng.chance(HALL_CHANCE) {
        rng.pick(&HALL_LENGTHS).unwrap_or(0)
    } else {
        0
    };
    let mut tried = 0;
    while tried < SITES_PER_ROOM && !open.is_empty() {
        let index = choose_site(cluster, open, rng);
        let site = open[index].0;
        let wall = cluster.draft.wall_thickness();
        let length = if site.depth + hall == wall + 1 {
            wall + 2
        } else {
            site.depth + hall
        };
        let beyond = site.passage(site.depth).beside(site.gate.side);
        if !cluster.has_room_for(&[beyond], Cell::default()) || !cluster.can_dig(&site, site.depth)
        {
            open.swap_remove(index);
            continue;
        }
        tried += 1;
        if cluster.can_dig(&site, length) && cluster.attach_room(outline, &site, length, rng) {
            return true;
        }
        open[index].1 += u8::from(is_small);
        if open[index].1 == MISSES_PER_SITE {
            open.swap_remove(index);
        }
    }
    false
}

/// A random site. Between two fixed ends, the rooms lean towards the line from one to the other, and so meet.
fn choose_site(cluster: &Cluster, open: &[(Site, u8)], rng: &mut Rng) -> usize {
    let mut any = || open.len() - 1 - rng.index(open.len().min(RECENT_SITES));
    let [Some(start), Some(exit)] = cluster.draft.fixed_ends() else {
        return any();
    };
    let way_round = |&index: &usize| {
        let at = open[index].0.passage(8).beside(open[index].0.gate.side).min;
        at.distance_squared(start).isqrt() + at.distance_squared(exit).isqrt()
    };
    [(); 3]
        .map(|()| any())
        .into_iter()
        .min_by_key(way_round)
        .unwrap_or(0)
}

/// A prefab that fits nowhere is left to the prefab stage.
fn attach_prefab(cluster: &mut Cluster, copy: PrefabCopy, rng: &mut Rng) {
    let mut sites: Vec<Site> = (0..SITES_PER_PREFAB)
        .filter_map(|_| rng.pick(&cluster.sites))
        .collect();
    if copy.parsed.prefab.placement == Placement::Exit {
        let start = cluster.draft.rooms().iter().find(|room| {
            room.prefab
                .as_ref()
                .is_some_and(|it| it.placement == Placement::Start)
        });
        let from = start
            .or(cluster.draft.rooms().first())
            .map(|room| room.center)
            .unwrap_or_default();
        sites.sort_by_key(|site| -site.gate.span.min.distance_squared(from));
    }
    _ = sites
        .iter()
        .any(|site| cluster.attach_prefab(PrefabSite::turned(copy.parsed, rng), site));
}

/// The zone's cells that may be floor. A lane stays free along other zones and reserved cells, for the tunnels that join them.
fn floor_space(draft: &Draft, area: &ZoneArea) -> BitGrid {
    let lane = draft.wall_thickness() + draft.body_size();
    let mut space = draft.free_cells(draft.context().room_area, lane);
    if draft.zone_areas().len() > 1 {
        let other_zones = draft.zone_areas()[area.zone].map(|cells| !cells.own);
        space.remove(&other_zones.grown(lane));
    }
    space
}
