//! Reads each zone's algorithm and its share of the rooms from the recipe.

use super::accretion::Accretion;
use super::algorithm::Layout;
use super::bsp::Bsp;
use super::caves::Caves;
use super::drunkard::Drunkard;
use super::growth::Growth;
use super::outdoors::Outdoors;
use super::room_grid::RoomGrid;
use super::rooms::Scattered;
use crate::draft::Joining;
use crate::foundation::Ratio;
use crate::recipe::{Algorithm, Recipe, Zone};

/// What the stages need to know of one zone, or of the whole map if it has no zones.
pub(crate) struct ZoneLayout {
    pub layout: Box<dyn Layout>,
    pub weight: Ratio,
    pub is_organic: bool,
    /// `None` for the whole map.
    pub(super) name: Option<String>,
    /// The zone's share of `max_rooms`.
    pub(super) rooms: usize,
}

impl ZoneLayout {
    pub(crate) fn all_of(recipe: &Recipe) -> Vec<Self> {
        let zones = recipe.zones_or_whole();
        // Rounding the running total, and not each share, keeps the sum of the shares exact.
        let rooms_before = |index: usize| {
            let weight_before = total_weight(&zones[..index]);
            (2 * recipe.room_count() * weight_before / total_weight(&zones) + 1) / 2
        };
        let mut layouts = Vec::new();
        for (index, zone) in zones.iter().enumerate() {
            let share = rooms_before(index + 1) - rooms_before(index);
            layouts.push(Self {
                layout: layout_of(zone, recipe),
                weight: zone.weight,
                is_organic: zone.algorithm.is_organic(),
                name: recipe
                    .zones_in_use()
                    .get(index)
                    .map(|zone| zone.name.clone()),
                rooms: zone.density.of(share) as usize,
            });
        }
        layouts
    }

    /// How a prefab in this zone is joined to the map, if it shares no wall with a room.
    pub(crate) fn prefab_joining(&self) -> Joining {
        if self.is_organic {
            Joining::Tunnels
        } else {
            Joining::Corridors
        }
    }
}

fn layout_of(zone: &Zone, recipe: &Recipe) -> Box<dyn Layout> {
    match zone.algorithm {
        // A flow fills no zones. It gets a layout only for the checks of the room sizes.
        Algorithm::Rooms | Algorithm::Flow => Box::new(Scattered::of(zone, recipe)),
        Algorithm::Bsp => Box::new(Bsp::of(zone, recipe)),
        Algorithm::Caves => Box::new(Caves::of(zone, recipe)),
        Algorithm::Drunkard => Box::new(Drunkard::of(zone, recipe)),
        Algorithm::Growth => Box::new(Growth::of(zone, recipe)),
        Algorithm::Accretion => Box::new(Accretion::of(zone, recipe)),
        Algorithm::RoomGrid => Box::new(RoomGrid::of(recipe)),
        Algorithm::Outdoors => Box::new(Outdoors::of(zone, recipe)),
    }
}

/// In millionths.
fn total_weight(zones: &[Zone]) -> i64 {
    zones.iter().map(|zone| zone.weight.millionths()).sum()
}
