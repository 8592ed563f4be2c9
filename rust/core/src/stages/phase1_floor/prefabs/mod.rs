//! The stage that puts hand-made rooms into a finished layout.

mod packing;
mod placer;

use super::layout::ZoneLayout;
use super::prefab_site::{ParsedPrefab, PrefabCopy, PrefabSite, unplaced};
use crate::draft::{Draft, Joining};
use crate::foundation::{Result, Rng, Warning};
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::Rooms;
use crate::recipe::{Orientation, Placement, Prefab, PrefabShape, Recipe};
use placer::PrefabPlacer;

/// The prefabs that may appear in one map.
pub(crate) struct Prefabs<'a> {
    pub list: Vec<ParsedPrefab<'a>>,
    /// Places for the required ones that do not depend on the seed: an index in `list`, a turn and a corner.
    packed: Vec<(usize, Orientation, Cell)>,
}

impl<'a> Prefabs<'a> {
    /// Fails if any prefab's cells are flawed, or if those required at this depth do not fit in `inner`.
    pub(crate) fn of(recipe: &'a Recipe, inner: Rect) -> Result<Self> {
        let Recipe {
            prefabs,
            map_features,
            depth,
            ..
        } = recipe;
        let min = recipe.min_widths();
        let parse = |(index, prefab)| {
            Ok(ParsedPrefab {
                index,
                prefab,
                shape: PrefabShape::of(prefab, min, map_features)?,
            })
        };
        let mut list: Vec<_> = prefabs
            .iter()
            .enumerate()
            .map(parse)
            .collect::<Result<_>>()?;
        list.retain(|parsed| parsed.prefab.appears_at(*depth));
        // Under a flow, their counts do not apply.
        let packed = if recipe.uses_flows() {
            Vec::new()
        } else {
            packing::pack(&list, inner, min.body)?
        };
        Ok(Self { packed, list })
    }

    /// Decides how many copies of each prefab to place, and in which zones. The required ones come first.
    pub(crate) fn choose_copies(&self, zones: &[ZoneLayout], rng: &mut Rng) -> Vec<PrefabCopy<'_>> {
        let required = self
            .list
            .iter()
            .flat_map(|parsed| (0..parsed.prefab.min_count).map(move |_| parsed));
        let mut copies: Vec<&ParsedPrefab> = required.collect();
        // The start goes first, since the exit keeps away from it. Then the largest, while there is most space.
        copies.sort_by_key(|parsed| {
            (
                parsed.prefab.placement != Placement::Start,
                -parsed.shape.bounds.area(),
            )
        });

        let mut spare: Vec<i32> = self
            .list
            .iter()
            .map(|it| it.prefab.max_count - it.prefab.min_count)
            .collect();
        for _ in 0..rng.between(0, spare.iter().sum()) {
            let filled = [Placement::Start, Placement::Exit].map(|place| {
                copies
                    .iter()
                    .any(|parsed| parsed.prefab.placement == place)
                    .then_some(place)
            });
            let odds = self.list.iter().zip(&spare).map(|(parsed, &spare)| {
                let available = spare > 0 && !filled.contains(&Some(parsed.prefab.placement));
                if available {
                    parsed.prefab.weight.millionths()
                } else {
                    0
                }
            });
            let Some(index) = rng.weighted(&odds.collect::<Vec<_>>()) else {
                break;
            };
            spare[index] -= 1;
            copies.push(&self.list[index]);
        }

        let zone_odds: Vec<i64> = zones.iter().map(|zone| zone.weight.millionths()).collect();
        let assign = |parsed| PrefabCopy {
            parsed,
            zone: rng.weighted(&zone_odds).unwrap_or(0),
        };
        copies.into_iter().map(assign).collect()
    }

    /// Builds the required prefabs in their packed places, whatever the layout had there.
    pub(crate) fn place_packed(&self, draft: &mut Draft) {
        let sites = self
            .packed
            .iter()
            .map(|&(index, way, at)| PrefabSite::at(&self.list[index], way, at));
        let sites = sites.map(|site| {
            (
                site,
                draft.zone_at(site.center()).unwrap_or(0),
                Joining::Corridors,
            )
        });
        let sites = sites.collect();
        build(draft, sites);
    }

    /// An exit prefab is placed before the start is known, so corridors may bring the two together.
    pub(crate) fn warning_of_near_exit(&self, rooms: &Rooms) -> Option<Warning> {
        let &[_, exit] = &rooms.main_path[..] else {
            return None;
        };
        let placed = rooms[exit].prefab.as_ref()?;
        if placed.placement != Placement::Exit {
            return None;
        }
        let parsed = self
            .list
            .iter()
            .find(|parsed| parsed.index == placed.index)?;
        let farthest = rooms.list.iter().map(|room| room.steps_from_start).max()?;
        (farthest > 1).then(|| Warning::ExitBesideStart {
            name: parsed.prefab.name.clone(),
            farthest,
        })
    }

    /// The first prefab of which the draft has fewer copies than its `min_count`.
    pub(crate) fn first_missing(&self, draft: &Draft) -> Option<&Prefab> {
        let placed = || draft.rooms().iter().filter_map(|room| room.prefab.as_ref());
        let copies = |index: usize| placed().filter(|placed| placed.index == index).count() as i32;
        let missing = self
            .list
            .iter()
            .find(|parsed| copies(parsed.index) < parsed.prefab.min_count)?;
        Some(missing.prefab)
    }
}

/// Finds each copy a place that suits the layout. A copy with no place is left out.
pub(crate) fn place(draft: &mut Draft, copies: &[PrefabCopy], zones: &[ZoneLayout], rng: &mut Rng) {
    let copies = unplaced(copies, draft);
    if !copies.is_empty() {
        let mut placer = PrefabPlacer::new(draft, zones);
        copies
            .iter()
            .for_each(|copy| placer.place(draft, copy, rng));
        build(draft, placer.sites);
    }
}

/// Warns of the prefabs that should have shared a wall with a room, and got a corridor.
pub(crate) fn warn_of_loose_rooms(draft: &mut Draft, zones: &[ZoneLayout]) {
    let prefabs = draft
        .rooms()
        .iter()
        .filter(|room| room.prefab.is_some() && zones[room.zone].layout.attaches_prefabs());
    let total = prefabs.clone().count();
    let loose = prefabs
        .filter(|room| room.joining == Joining::Corridors)
        .count();
    if loose > 0 {
        draft.warn(Warning::PrefabsOffGrid { loose, total });
    }
}

fn build(draft: &mut Draft, sites: Vec<(PrefabSite, usize, Joining)>) {
    let mut claimed = BitGrid::new(draft.size());
    for (site, _, joining) in &sites {
        // A prefab that shares no walls needs a lane around it for corridors.
        let margin = if *joining == Joining::SharedWalls {
            -draft.wall_thickness()
        } else {
            draft.body_size()
        };
        claimed.fill(site.bounds().grown(margin));
    }
    draft.remove_rooms(|room| room.footprint().any(|part| claimed.any_in(part)));
    let beside_cut_halls = draft.rooms_of_passages_over(&claimed);
    if !beside_cut_halls.is_empty() {
        draft.remove_rooms(|room| beside_cut_halls.contains(&room.center));
    }
    sites
        .into_iter()
        .for_each(|(site, zone, joining)| site.build(draft, zone, joining));
}
