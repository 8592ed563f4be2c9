//! The stage that fills each zone with rooms or organic floor. Each algorithm is a [`Layout`] in its own file.

mod accretion;
mod bsp;
mod caves;
mod drunkard;
mod growth;
mod room_grid;
mod rooms;
pub(crate) mod shapes;

use std::fmt::Display;

use super::prefab_site::{PrefabCopy, unplaced};
use crate::draft::Draft;
use crate::foundation::CancelFlag;
use crate::foundation::{Error, Ratio, Result, Rng, Seed, Warning};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::recipe::{Algorithm, Recipe, Zone};
use shapes::RoomStyle;

/// One algorithm, with its settings.
pub(crate) trait Layout {
    /// Adds rooms or organic floor, which need not be connected. Returns the start, if the layout has one.
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell>;

    /// Refuses settings that contradict each other, or that leave no space for a single room.
    fn check(&self, _limit: &RoomLimit) -> Result<()> {
        Ok(())
    }

    /// Whether a prefab is added wall to wall with one of the rooms. Otherwise it takes a room's place.
    fn attaches_prefabs(&self) -> bool {
        false
    }

    /// Whether `max_rooms` is only a cap, so that fewer rooms are no cause for a warning.
    fn fills_the_area(&self) -> bool {
        false
    }

    /// How far along `edge` the doors lie when the layout fills `space`, if they have fixed places.
    fn door_offsets(&self, _space: Rect, _edge: Side, _width: i32) -> Vec<i32> {
        Vec::new()
    }
}

fn layout_of(zone: &Zone, recipe: &Recipe) -> Box<dyn Layout> {
    match zone.algorithm {
        // The flow stage has no zones to fill. It only shares the checks of the room sizes.
        Algorithm::Rooms | Algorithm::Flow => {
            Box::new(rooms::Scattered(RoomStyle::of(zone, recipe)))
        }
        Algorithm::Bsp => Box::new(bsp::Bsp(RoomStyle::of(zone, recipe))),
        Algorithm::Caves => Box::new(caves::Caves::of(zone, recipe)),
        Algorithm::Drunkard => Box::new(drunkard::Drunkard {
            coverage: recipe.coverage.times(zone.density),
        }),
        Algorithm::Growth => Box::new(growth::Growth::of(zone, recipe)),
        Algorithm::Accretion => Box::new(accretion::Accretion::of(zone, recipe)),
        Algorithm::RoomGrid => Box::new(room_grid::RoomGrid::of(recipe)),
    }
}

/// What the stages need to know of one zone, or of the whole map if it has no zones.
pub(crate) struct ZoneLayout {
    pub layout: Box<dyn Layout>,
    pub weight: Ratio,
    pub is_organic: bool,
    /// `None` for the whole map.
    name: Option<String>,
    /// Its share of `max_rooms`.
    rooms: usize,
}

impl ZoneLayout {
    pub(crate) fn all_of(recipe: &Recipe) -> Vec<Self> {
        let zones = recipe.zones_or_whole();
        // Rounding the running total keeps the shares' sum exact.
        let weight = |zones: &[Zone]| {
            zones
                .iter()
                .map(|zone| zone.weight.millionths())
                .sum::<i64>()
        };
        let up_to =
            |end: usize| (2 * recipe.room_count() * weight(&zones[..end]) / weight(&zones) + 1) / 2;
        let read = |(index, zone): (usize, &Zone)| Self {
            layout: layout_of(zone, recipe),
            weight: zone.weight,
            is_organic: zone.algorithm.is_organic(),
            name: recipe
                .zones_in_use()
                .get(index)
                .map(|zone| zone.name.clone()),
            rooms: zone.density.of(up_to(index + 1) - up_to(index)) as usize,
        };
        zones.iter().enumerate().map(read).collect()
    }
}

/// The largest room that the map has space for, and the property to raise for a larger one.
pub(crate) struct RoomLimit {
    pub size: Cell,
    pub property: &'static str,
}

impl RoomLimit {
    /// Blames the `value` of `property` if a room of `size` cannot fit.
    fn require(&self, size: Cell, property: &str, value: impl Display) -> Result<()> {
        let x = self.size.x.max(0);
        let y = self.size.y.max(0);
        let limit = self.property;
        let demand =
            || format!("a room can be at most {x} by {y} here. Lower it, or raise {limit}");
        if size.x <= x && size.y <= y {
            Ok(())
        } else {
            Err(Error::setting(property, value, demand()))
        }
    }
}

/// The cells that one layout may fill.
pub(crate) struct ZoneArea<'a> {
    zone: usize,
    cells: BitGrid,
    bounds: Rect,
    /// How many rooms a layout of built rooms aims for.
    rooms: usize,
    /// The prefabs that this zone should get. A layout may place them, and the next stage does the rest.
    prefabs: Vec<PrefabCopy<'a>>,
    /// The fixed start and exit, where they lie in this zone and have no room yet.
    ends: Vec<Cell>,
    /// Whether the prefabs will be packed over the layout, which must leave them a way out.
    is_last_attempt: bool,
    seed: Seed,
    cancelled: CancelFlag,
}

impl ZoneArea<'_> {
    /// Whether a room can have its floor in `rect`, with `gap` cells of rock to any other.
    fn has_space(&self, draft: &Draft, rect: Rect, gap: i32) -> bool {
        !draft
            .keep_out()
            .any_in(rect.grown(gap - draft.wall_thickness()))
            && draft.context().room_area.encloses(rect)
            && if draft.zone_areas().len() == 1 {
                self.bounds.encloses(rect)
            } else {
                self.cells.all_in(rect)
            }
    }

    /// The area's cell that is nearest to the middle of its bounds.
    fn center(&self) -> Cell {
        let middle = self.bounds.center();
        let nearest = || {
            self.cells
                .cells()
                .min_by_key(|cell| cell.distance_squared(middle))
        };
        if self.cells.has(middle) {
            middle
        } else {
            nearest().unwrap_or(middle)
        }
    }

    /// How many cells an organic layout digs. Even a coverage of 0 leaves space for a start and an exit.
    fn floor_cells(&self, coverage: Ratio) -> i64 {
        coverage
            .of(self.cells.count())
            .max(9)
            .min(self.cells.count())
    }
}

/// Lays out every zone.
pub(crate) fn fill(
    draft: &mut Draft,
    zones: &[ZoneLayout],
    copies: &[PrefabCopy],
    is_last_attempt: bool,
    seed: Seed,
) {
    let copies = unplaced(copies, draft);
    for (index, zone) in zones.iter().enumerate() {
        let mut cells = draft.free_cells(draft.context().inner, 0);
        cells.keep(&draft.zone_areas()[index]);
        let Some(bounds) = cells.extent() else {
            continue;
        };
        let prefabs: Vec<_> = copies
            .iter()
            .copied()
            .filter(|copy| copy.zone == index)
            .collect();
        let attached = if zone.layout.attaches_prefabs() {
            prefabs.len()
        } else {
            0
        };
        let built = draft
            .rooms()
            .iter()
            .filter(|room| room.zone == index)
            .count();
        let rooms = zone
            .rooms
            .saturating_sub(attached + built)
            .max(zone.rooms.min(1));
        let seed = seed.named(zone.name.as_deref().unwrap_or_default());
        let ends = draft
            .fixed_ends()
            .into_iter()
            .flatten()
            .filter(|&end| cells.has(end) && !draft.keep_out().has(end))
            .collect();
        let area = ZoneArea {
            zone: index,
            cells,
            bounds,
            rooms,
            prefabs,
            ends,
            is_last_attempt,
            seed,
            cancelled: draft.context().cancelled.clone(),
        };
        let start = zone.layout.fill(draft, &area, &mut seed.rng());
        if index == 0
            && let Some(start) = start
        {
            draft.suggest_start(start);
        }
    }
}

/// To be called once the floor is final, since joining it can still drop a room.
pub(crate) fn warn_of_room_counts(draft: &mut Draft, zones: &[ZoneLayout]) {
    let mut all_placed = 0;
    let mut all_wanted = 0;
    for (index, zone) in zones
        .iter()
        .enumerate()
        .filter(|(_, zone)| !zone.is_organic)
    {
        let placed = draft
            .rooms()
            .iter()
            .filter(|room| room.zone == index)
            .count();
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
