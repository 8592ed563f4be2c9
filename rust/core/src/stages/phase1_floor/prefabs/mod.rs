//! The stage that puts hand-made rooms into a finished layout.

mod crossing;
mod packing;
mod placer;

use super::layout::ZoneLayout;
use super::prefab_site::{ParsedPrefab, PrefabCopy, PrefabSite, unplaced};
use crate::draft::{Draft, Joining};
use crate::foundation::{Result, Rng, Warning};
use crate::grid::{BitGrid, Rect};
use crate::jumping::Flight;
use crate::map::Rooms;
use crate::recipe::{Placement, Prefab, PrefabShape, Recipe};
use packing::PackedPrefab;
use placer::{ChosenSite, PrefabPlacer};

/// The prefabs that may appear in one map.
#[derive(Clone)]
pub(crate) struct Prefabs<'a> {
    pub list: Vec<ParsedPrefab<'a>>,
    /// Places for the required prefabs that do not depend on the seed.
    packed: Vec<PackedPrefab>,
}

impl<'a> Prefabs<'a> {
    /// Fails if any prefab's cells are flawed, or if those required at this depth do not fit in
    /// `inner`.
    pub(crate) fn of(recipe: &'a Recipe, inner: Rect) -> Result<Self> {
        let min = recipe.min_widths();
        let flight = recipe.side_view.as_ref().map(Flight::checked).transpose()?;
        let mut list = Vec::new();
        for (index, prefab) in recipe.prefabs.iter().enumerate() {
            let mut shape = PrefabShape::of(prefab, min, &recipe.map_features)?;
            if let Some(flight) = &flight {
                crossing::check(&mut shape, &prefab.name, recipe, flight)?;
            }
            match prefab.placement {
                _ if recipe.uses_flows() => {}
                Placement::Start => shape.keep_off_ways_in(),
                Placement::DeadEnd | Placement::Exit => shape.keep_to_way_in(),
                _ => {}
            }
            if prefab.appears_at(recipe.depth) {
                list.push(ParsedPrefab {
                    index,
                    prefab,
                    shape,
                });
            }
        }
        // Under a flow, the prefabs' counts do not apply, so none is required.
        let packed = if recipe.uses_flows() {
            Vec::new()
        } else {
            packing::pack(&list, inner, min.body)?
        };
        Ok(Self { packed, list })
    }

    /// The same prefabs, of which those with a direction are joined by a way in alone. `None` if
    /// none has a direction.
    pub(crate) fn kept_to_ways_in(&self) -> Option<Self> {
        if !self
            .list
            .iter()
            .any(|parsed| parsed.shape.ways.has_direction())
        {
            return None;
        }
        let mut prefabs = self.clone();
        for parsed in &mut prefabs.list {
            if parsed.prefab.placement != Placement::Start {
                parsed.shape.keep_to_way_in();
            }
        }
        Some(prefabs)
    }

    /// Decides how many copies of each prefab to place, and in which zones. The required ones come
    /// first.
    pub(crate) fn choose_copies(&self, zones: &[ZoneLayout], rng: &mut Rng) -> Vec<PrefabCopy<'_>> {
        let mut copies = self.required_copies();
        self.add_optional_copies(&mut copies, rng);

        let zone_odds: Vec<i64> = zones.iter().map(|zone| zone.weight.millionths()).collect();
        let in_random_zone = |parsed| PrefabCopy {
            parsed,
            zone: rng.weighted(&zone_odds).unwrap_or(0),
        };
        copies.into_iter().map(in_random_zone).collect()
    }

    /// Each prefab `min_count` times, in the order in which to place them.
    fn required_copies(&self) -> Vec<&ParsedPrefab<'a>> {
        let mut copies = Vec::new();
        for parsed in &self.list {
            for _ in 0..parsed.prefab.min_count {
                copies.push(parsed);
            }
        }
        // The start goes first, since the exit keeps away from it. Then come the largest, while
        // there is most space.
        copies.sort_by_key(|parsed| {
            (
                parsed.prefab.placement != Placement::Start,
                -parsed.shape.bounds.area(),
            )
        });
        copies
    }

    /// Adds a random number of copies, drawn by weight, up to each prefab's `max_count`.
    fn add_optional_copies<'s>(&'s self, copies: &mut Vec<&'s ParsedPrefab<'a>>, rng: &mut Rng) {
        // How many more copies each prefab may have.
        let mut spare: Vec<i32> = self
            .list
            .iter()
            .map(|parsed| parsed.prefab.max_count - parsed.prefab.min_count)
            .collect();
        for _ in 0..rng.between(0, spare.iter().sum()) {
            let has_copy = |place| copies.iter().any(|copy| copy.prefab.placement == place);
            let has_start = has_copy(Placement::Start);
            let has_exit = has_copy(Placement::Exit);
            let odds_of = |(parsed, &spare): (&ParsedPrefab, &i32)| {
                // A map has only one start and one exit.
                let is_taken = match parsed.prefab.placement {
                    Placement::Start => has_start,
                    Placement::Exit => has_exit,
                    _ => false,
                };
                if spare > 0 && !is_taken {
                    parsed.prefab.weight.millionths()
                } else {
                    0
                }
            };
            let odds: Vec<i64> = self.list.iter().zip(&spare).map(odds_of).collect();
            let Some(index) = rng.weighted(&odds) else {
                break;
            };
            spare[index] -= 1;
            copies.push(&self.list[index]);
        }
    }

    /// Builds the required prefabs in their packed places, whatever the layout had there.
    pub(crate) fn place_packed(&self, draft: &mut Draft) {
        let mut sites = Vec::new();
        for packed in &self.packed {
            let site = PrefabSite::at(&self.list[packed.index], packed.orientation, packed.corner);
            sites.push(ChosenSite {
                site,
                zone: draft.zone_at(site.center()).unwrap_or(0),
                joining: Joining::Corridors,
            });
        }
        build(draft, &sites);
    }

    /// A warning if the exit prefab is next to the start while other rooms are further away. That
    /// can happen because the prefab is placed before the start and the corridors are known.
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
        let count_copies = |index: usize| {
            let placed = draft.rooms().iter().filter_map(|room| room.prefab.as_ref());
            placed.filter(|placed| placed.index == index).count() as i32
        };
        let missing = self
            .list
            .iter()
            .find(|parsed| count_copies(parsed.index) < parsed.prefab.min_count)?;
        Some(missing.prefab)
    }
}

/// Finds each copy a place that suits the layout. A copy with no place is left out.
pub(crate) fn place(draft: &mut Draft, copies: &[PrefabCopy], zones: &[ZoneLayout], rng: &mut Rng) {
    let copies = unplaced(copies, draft);
    if copies.is_empty() {
        return;
    }
    let mut placer = PrefabPlacer::new(draft, zones);
    for copy in &copies {
        placer.place(draft, copy, rng);
    }
    build(draft, &placer.sites);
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

/// Builds the prefabs, after removing the rooms that are in their way.
fn build(draft: &mut Draft, sites: &[ChosenSite]) {
    let mut claimed = BitGrid::new(draft.size());
    for chosen in sites {
        // A prefab that shares no walls needs a lane around it for corridors.
        let margin = if chosen.joining == Joining::SharedWalls {
            -draft.wall_thickness()
        } else {
            draft.body_size()
        };
        claimed.fill(chosen.site.bounds().grown(margin));
    }
    draft.remove_rooms(|room| room.footprint().any(|part| claimed.any_in(part)));
    let beside_cut_halls = draft.rooms_of_passages_over(&claimed);
    if !beside_cut_halls.is_empty() {
        draft.remove_rooms(|room| beside_cut_halls.contains(&room.center));
    }
    for chosen in sites {
        chosen.site.build(draft, chosen.zone, chosen.joining);
    }
}
