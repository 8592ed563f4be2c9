//! Counts the rooms of each zone, and warns where they are not as many as the settings ask for.

use super::zone_layout::ZoneLayout;
use crate::draft::Draft;
use crate::foundation::Warning;

/// To be called once the floor is final, since joining the floor can still drop a room.
pub(crate) fn warn_of_room_counts(draft: &mut Draft, zones: &[ZoneLayout]) {
    let mut all_placed = 0;
    let mut all_wanted = 0;
    for (index, zone) in zones.iter().enumerate() {
        if zone.is_organic {
            continue;
        }
        let placed = rooms_in_zone(draft, index);
        let wanted = zone.rooms;
        if placed < wanted && !zone.layout.fills_the_area() {
            draft.warn(Warning::TooFewRooms {
                placed,
                wanted,
                zone: zone.name.clone(),
            });
        }
        all_placed += placed;
        all_wanted += wanted;
    }
    if all_placed > all_wanted {
        draft.warn(Warning::TooManyRooms {
            placed: all_placed,
            wanted: all_wanted,
        });
    }
}

pub(super) fn rooms_in_zone(draft: &Draft, zone: usize) -> usize {
    draft
        .rooms()
        .iter()
        .filter(|room| room.zone == zone)
        .count()
}
