//! The sizes and outlines of generated rooms, for `rooms`, `bsp` and `accretion`.

use super::{RoomLimit, ZoneArea};
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::{Result, Rng};
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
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
    read: PropertyReader,
}

impl RoomStyle {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        let min = recipe.min_widths();
        let of_zone =
            (!recipe.zones_in_use().is_empty()).then(|| PropertyReader::named("zone", &zone.name));
        Self {
            min_side: zone.room_min_size.max(min.body),
            max_side: zone.room_max_size.max(min.body),
            wide_gap: min.room_gap(recipe.passage_width()),
            least_gap: min.room_gap(min.body),
            shapes: recipe.shapes(),
            given_sides: [zone.room_min_size, zone.room_max_size],
            read: of_zone.unwrap_or_default(),
        }
    }

    pub(super) fn check(&self, limit: &RoomLimit) -> Result<()> {
        let [min, max] = self.given_sides;
        self.read
            .ordered(("room_min_size", min), ("room_max_size", max))?;
        limit.require(Cell::splat(min), &self.read.title_of("room_min_size"), min)?;
        limit.require(Cell::splat(self.min_side), "body_size", self.min_side)
    }

    /// A random room somewhere in `space`, if the smallest one fits.
    pub(super) fn propose(&self, space: Rect, rng: &mut Rng) -> Option<Rect> {
        let mut side = |most: i32| {
            (most >= self.min_side).then(|| rng.between(self.min_side, self.max_side.min(most)))
        };
        let size = Cell::new(side(space.width())?, side(space.height())?);
        Some(rng.rect_in(space, size))
    }

    /// Adds a room of a random shape that touches all four sides of `rect`. Returns its centre.
    pub(super) fn build(
        &self,
        draft: &mut Draft,
        area: &ZoneArea,
        rect: Rect,
        rng: &mut Rng,
    ) -> Cell {
        let parts = parts_of(
            rng.pick(&self.shapes).unwrap_or(Shape::Rectangle),
            rect,
            draft.body_size(),
            rng,
        );
        parts
            .iter()
            .for_each(|&part| draft.dig(FloorKind::Room, part));
        let center = center_of(&parts, rect);
        draft.add_room(DraftRoom::new(
            rect,
            draft.wall_thickness(),
            center,
            area.zone,
            Joining::Corridors,
        ));
        center
    }

    /// Adds a room around each of the area's fixed ends. Returns how many fit.
    pub(super) fn build_around_ends(
        &self,
        draft: &mut Draft,
        area: &ZoneArea,
        rng: &mut Rng,
    ) -> usize {
        let space = area.bounds.intersection(draft.context().room_area);
        let before = draft.rooms().len();
        for &end in &area.ends {
            let proposals = (0..ATTEMPTS_PER_END).filter_map(|_| {
                let size = self.propose(space, rng)?.size();
                let rect = Rect::new(end - Rect::of_size(size).center(), size).pushed_into(space);
                let parts = parts_of(rng.pick(&self.shapes)?, rect, draft.body_size(), rng);
                let is_free = |&other: &Cell| {
                    other == end
                        || !rect
                            .grown(self.least_gap + draft.body_size())
                            .contains(other)
                };
                let fits =
                    area.has_space(draft, rect, self.least_gap) && area.ends.iter().all(is_free);
                (fits && parts.iter().any(|part| part.contains(end))).then_some((rect, parts))
            });
            if let Some((rect, parts)) = proposals.into_iter().next() {
                parts
                    .iter()
                    .for_each(|&part| draft.dig(FloorKind::Room, part));
                draft.add_room(DraftRoom::new(
                    rect,
                    draft.wall_thickness(),
                    end,
                    area.zone,
                    Joining::Corridors,
                ));
            }
        }
        draft.rooms().len() - before
    }
}

/// The floor of a room that touches all four sides of `rect`.
pub(crate) fn parts_of(shape: Shape, rect: Rect, body: i32, rng: &mut Rng) -> Vec<Rect> {
    // The shape is drawn with a brush as large as a body, so that one fits in every part of it.
    let brush = Cell::splat(body - 1);
    let trail = Rect {
        end: rect.end - brush,
        ..rect
    };
    let mut parts = match shape {
        Shape::Rectangle => vec![trail],
        Shape::Round => oval(trail),
        Shape::L => ell(trail, rng),
        Shape::Composite => composite(trail, rng),
        Shape::Cross => cross(trail, rng),
        Shape::Cavern => cavern(trail, rng),
    };
    parts
        .iter_mut()
        .for_each(|part| part.end = part.end + brush);
    parts
}

/// Off the edge of its part where it can be, so that something can stand around the centre.
pub(crate) fn center_of(parts: &[Rect], rect: Rect) -> Cell {
    let candidates = parts
        .iter()
        .map(|part| part.grown(-1))
        .filter(|core| !core.is_empty());
    let nearest = candidates
        .map(|core| core.clamp(rect.center()))
        .min_by_key(|c| c.distance_squared(rect.center()));
    nearest.unwrap_or(parts[parts.len() / 2].center())
}

/// The rows of the ellipse in `rect`.
fn oval(rect: Rect) -> Vec<Rect> {
    let width = i64::from(rect.width());
    let height = i64::from(rect.height());
    let row = |y: i32| {
        // In half cells from the centre, so that cell centres are whole numbers.
        let dy = i64::from(2 * y + 1) - height;
        let reach = (width * width * (height * height - dy * dy) / (height * height)).isqrt();
        let inset = ((width - reach) / 2).min((width - 1) / 2) as i32;
        let inset = if dy.abs() <= 1 { 0 } else { inset };
        Rect::new(
            rect.min + Cell::new(inset, y),
            Cell::new(rect.width() - 2 * inset, 1),
        )
    };
    (0..rect.height()).map(row).collect()
}

/// A bar across `rect` and a bar down it, each about half as thick as `rect`.
fn bars(rect: Rect, rng: &mut Rng) -> [Cell; 2] {
    let mut thickness = |side: i32| rng.between((side + 1) / 2, (side * 2 / 3).max((side + 1) / 2));
    [
        Cell::new(rect.width(), thickness(rect.height())),
        Cell::new(thickness(rect.width()), rect.height()),
    ]
}

fn ell(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let corner = Cell::new(
        rng.between(0, 1) * rect.width(),
        rng.between(0, 1) * rect.height(),
    );
    bars(rect, rng)
        .map(|size| Rect::new(rect.min + corner, size).pushed_into(rect))
        .into()
}

/// Two crossing bars, and up to two blocks that fill out the angles between them.
fn composite(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let mut parts: Vec<Rect> = bars(rect, rng).map(|size| rng.rect_in(rect, size)).into();
    for _ in 0..rng.between(0, 2) {
        // More than half of each side, so that it overlaps both bars wherever it lies.
        let size = Cell::new(rect.width() / 2 + 1, rect.height() / 2 + 1);
        parts.push(rng.rect_in(rect, size));
    }
    parts
}

/// Two bars through the middle, with equal arms.
fn cross(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let mut arm = |side: i32| {
        if side < 3 {
            0
        } else {
            rng.between((side / 4).max(1), ((side - 1) / 3).max(1))
        }
    };
    let arms = Cell::new(arm(rect.width()), arm(rect.height()));
    vec![
        rect.grown_by(Cell::new(0, -arms.y)),
        rect.grown_by(Cell::new(-arms.x, 0)),
    ]
}

/// Round lobes about a middle, of which one reaches each side.
fn cavern(rect: Rect, rng: &mut Rng) -> Vec<Rect> {
    let local = Rect::of_size(rect.size());
    let mut lobes = Vec::new();
    let lobe = |least: i32, most: i32, rng: &mut Rng| {
        let mut side = |side: i32| {
            rng.between(side * least / 100, side * most / 100)
                .max(3)
                .min(side)
        };
        let size = Cell::new(side(rect.width()), side(rect.height()));
        rng.rect_in(local, size)
    };
    let size = lobe(50, 65, rng).size();
    let middle = Rect::new(local.center() - Rect::of_size(size).center(), size).pushed_into(local);
    for side in Side::ALL {
        lobes.push(
            lobe(35, 60, rng)
                .moved(side.step() * rect.width().max(rect.height()))
                .pushed_into(local),
        );
    }
    lobes.extend((0..rect.area() / 70).take(12).map(|_| lobe(20, 40, rng)));
    let mut floor = BitGrid::new(rect.size());
    lobes
        .iter()
        .chain([&middle])
        .flat_map(|&lobe| oval(lobe))
        .for_each(|row| floor.fill(row));
    // A smaller lobe halfway keeps each one attached.
    for lobe in &lobes {
        let from = lobe.center();
        let gap = middle.center() - lobe.center();
        let steps = gap.x.abs().max(gap.y.abs()).max(1);
        let along =
            (0..=steps).map(|step| from + Cell::new(gap.x * step / steps, gap.y * step / steps));
        along.for_each(|cell| floor.fill(Rect::of_cell(cell).grown(1)));
    }
    fill_gaps(&mut floor, 1);
    let core = Rect::of_cell(middle.center()).grown(1).intersection(local);
    floor
        .rows()
        .chain([core])
        .map(|part| part.moved(rect.min))
        .collect()
}

/// Fills the holes of a room's floor, the corners where it touches itself, and the notches thinner than `wall`.
pub(crate) fn fill_gaps(floor: &mut BitGrid, wall: i32) {
    let window = floor.bounds().grown(wall);
    let mut padded = floor.cropped(window);
    loop {
        let rock = Regions::of(&padded.map(|cells| !cells.own));
        let mut gaps = rock.to_bits(window.size(), |region| region > 0);
        gaps.add(&padded.pinches());
        gaps.add(&padded.gaps_narrower_than(wall));
        if gaps.is_empty() {
            break;
        }
        padded.add(&gaps);
    }
    *floor = padded.cropped(floor.bounds().moved(Cell::splat(wall)));
}
