//! The sizes and shapes that a zone's rooms may have, and how one such room is built. `rooms`,
//! `bsp` and `accretion` share it.

use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use super::shapes::{center_of, parts_of};
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::{Result, Rng};
use crate::grid::{Cell, Rect};
use crate::recipe::{PropertyReader, Recipe, Shape, Zone};

const ATTEMPTS_PER_END: usize = 24;

pub(super) struct RoomStyle {
    pub min_side: i32,
    pub max_side: i32,
    /// The rock between two rooms that lets a corridor of full width pass.
    pub wide_gap: i32,
    /// The rock between two rooms that lets a body pass.
    pub least_gap: i32,
    pub shapes: Vec<Shape>,
    /// `room_min_size` and `room_max_size` as they were set, before `body_size` raised them.
    given_sides: [i32; 2],
    /// Names the zone in errors, if the map has zones.
    reader: PropertyReader,
}

impl RoomStyle {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        let min = recipe.min_widths();
        let reader = if recipe.zones_in_use().is_empty() {
            PropertyReader::default()
        } else {
            PropertyReader::named("zone", &zone.name)
        };
        Self {
            min_side: zone.room_min_size.max(min.body),
            max_side: zone.room_max_size.max(min.body),
            wide_gap: min.room_gap(recipe.passage_width()),
            least_gap: min.room_gap(min.body),
            shapes: recipe.shapes(),
            given_sides: [zone.room_min_size, zone.room_max_size],
            reader,
        }
    }

    pub(super) fn check(&self, limit: &RoomLimit) -> Result<()> {
        let [min, max] = self.given_sides;
        self.reader
            .ordered(("room_min_size", min), ("room_max_size", max))?;
        limit.require(
            Cell::splat(min),
            &self.reader.title_of("room_min_size"),
            min,
        )?;
        limit.require(Cell::splat(self.min_side), "body_size", self.min_side)
    }

    /// A random room somewhere in `space`, if the smallest one fits.
    pub(super) fn propose(&self, space: Rect, rng: &mut Rng) -> Option<Rect> {
        let width = self.random_side(space.width(), rng)?;
        let height = self.random_side(space.height(), rng)?;
        Some(rng.rect_in(space, Cell::new(width, height)))
    }

    /// Adds a room of a random shape that touches all four sides of `rect`. Returns its centre.
    pub(super) fn build(
        &self,
        draft: &mut Draft,
        area: &ZoneArea,
        rect: Rect,
        rng: &mut Rng,
    ) -> Cell {
        let shape = rng.pick(&self.shapes).unwrap_or(Shape::Rectangle);
        let parts = parts_of(shape, rect, draft.body_size(), rng);
        let center = center_of(&parts, rect);
        add_room(draft, area.zone, rect, &parts, center);
        center
    }

    /// Adds a room around each of the area's fixed ends. Returns how many fit.
    pub(super) fn build_around_ends(
        &self,
        draft: &mut Draft,
        area: &ZoneArea,
        rng: &mut Rng,
    ) -> usize {
        let mut built = 0;
        for &end in &area.ends {
            let found =
                (0..ATTEMPTS_PER_END).find_map(|_| self.propose_around(end, draft, area, rng));
            if let Some((rect, parts)) = found {
                add_room(draft, area.zone, rect, &parts, end);
                built += 1;
            }
        }
        built
    }

    /// The interior and the floor of a random room around `end`. `None` if that room does not fit,
    /// has no floor at `end`, or comes too near the other end.
    fn propose_around(
        &self,
        end: Cell,
        draft: &Draft,
        area: &ZoneArea,
        rng: &mut Rng,
    ) -> Option<(Rect, Vec<Rect>)> {
        let space = area.room_bounds(draft);
        let size = self.propose(space, rng)?.size();
        let rect = Rect::new(end - Rect::of_size(size).center(), size).pushed_into(space);
        let shape = rng.pick(&self.shapes)?;
        let parts = parts_of(shape, rect, draft.body_size(), rng);

        let surroundings = rect.grown(self.least_gap + draft.body_size());
        let is_near_other_end = area
            .ends
            .iter()
            .any(|&other| other != end && surroundings.contains(other));
        let has_floor_at_end = parts.iter().any(|part| part.contains(end));
        let fits =
            area.has_space(draft, rect, self.least_gap) && !is_near_other_end && has_floor_at_end;
        fits.then_some((rect, parts))
    }

    /// A length of up to `most` cells, if a side can be so short.
    fn random_side(&self, most: i32, rng: &mut Rng) -> Option<i32> {
        if most < self.min_side {
            return None;
        }
        Some(rng.between(self.min_side, self.max_side.min(most)))
    }
}

fn add_room(draft: &mut Draft, zone: usize, interior: Rect, parts: &[Rect], center: Cell) {
    for &part in parts {
        draft.dig(FloorKind::Room, part);
    }
    let wall = draft.wall_thickness();
    draft.add_room(DraftRoom::new(
        interior,
        wall,
        center,
        zone,
        Joining::Corridors,
    ));
}
