//! Chooses the sites: round clearings on dry ground, well apart. A prefab may later take the place
//! of one.

use crate::draft::{Draft, DraftRoom, FloorKind, Joining, Land};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::recipe::Recipe;
use crate::stages::layout::area::ZoneArea;
use crate::stages::layout::room_style::RoomStyle;

const TRIES_PER_SITE: usize = 60;
/// The tries for a site that must be built though no place is dry enough.
const TRIES_WHEN_WET: usize = 200;
/// The least land between two sites.
const GAP: i32 = 3;

pub(super) struct SiteBuilder<'a> {
    draft: &'a mut Draft,
    land: &'a mut Land,
    recipe: &'a Recipe,
    style: &'a RoomStyle,
    area: &'a ZoneArea<'a>,
    /// Where a site may lie, if need be on land that is made for it.
    allowed: BitGrid,
    /// The part of that which can be walked on already.
    dry: BitGrid,
    centers: Vec<Cell>,
}

impl<'a> SiteBuilder<'a> {
    pub(super) fn new(
        draft: &'a mut Draft,
        land: &'a mut Land,
        recipe: &'a Recipe,
        style: &'a RoomStyle,
        area: &'a ZoneArea<'a>,
    ) -> Self {
        let mut allowed = land.cells.shared_with(&draft.zone_areas()[area.zone]);
        if draft.context().world.is_some() {
            allowed.keep(&BitGrid::filled(draft.size(), draft.context().room_area));
        }
        for room in draft.rooms() {
            allowed.erase(room.bounds.grown(draft.body_size()));
        }
        if let Some(mask) = draft.mask() {
            allowed.remove(&mask.reserved.without(&mask.floor));
            for room in &mask.rooms {
                allowed.erase(room.grown(draft.wall_thickness() + 1));
            }
        }
        let dry = allowed.without(&land.blocked);
        Self {
            draft,
            land,
            recipe,
            style,
            area,
            allowed,
            dry,
            centers: Vec::new(),
        }
    }

    /// Builds up to the zone's share of sites, and at least `least` if there is any space.
    pub(super) fn build(mut self, least: usize, rng: &mut Rng) {
        for end in self.draft.fixed_ends().into_iter().flatten() {
            let side = self.style.min_side;
            self.clear(Rect::square(end - Cell::splat(side / 2), side), end);
        }
        // Spread over all the land first, and then fill the gaps.
        let closest = self.recipe.land_scale / 3;
        let even = (self.dry.count() / self.area.rooms.max(1) as i64).isqrt() as i32 * 2 / 3;
        for spacing in [even.max(closest), closest] {
            self.scatter(spacing, rng);
        }
        for _ in self.centers.len()..least.min(self.area.rooms) {
            self.build_on_driest_place(rng);
        }
        self.draft.allow_interlocking_rooms();
    }

    fn scatter(&mut self, spacing: i32, rng: &mut Rng) {
        let mut crowded = BitGrid::new(self.draft.size());
        for &center in &self.centers {
            crowded.fill(Rect::of_cell(center).grown(spacing));
        }
        let most = self.area.bounds.area() as usize / (spacing * spacing) as usize + 1;
        for _ in 0..self.area.rooms.min(most) * TRIES_PER_SITE {
            if self.centers.len() >= self.area.rooms {
                return;
            }
            if let Some(rect) = self.style.propose(self.area.bounds, rng)
                && !crowded.has(rect.center())
                && self.dry.all_in(rect)
            {
                self.clear(rect, rect.center());
                crowded.fill(Rect::of_cell(rect.center()).grown(spacing));
            }
        }
    }

    fn build_on_driest_place(&mut self, rng: &mut Rng) {
        let size = Cell::splat(self.style.min_side);
        let space = self.allowed.extent().unwrap_or_default();
        if space.width() < size.x || space.height() < size.y {
            return;
        }
        let places = (0..TRIES_WHEN_WET).map(|_| rng.rect_in(space, size));
        let allowed = places.filter(|&rect| self.allowed.all_in(rect));
        if let Some(rect) = allowed.max_by_key(|&rect| self.dry.count_in(rect)) {
            self.clear(rect, rect.center());
        }
    }

    /// Makes a clearing of the oval in `rect`, as far as it is allowed and joined to `center`.
    fn clear(&mut self, rect: Rect, center: Cell) {
        let body = self.draft.body_size();
        let mut floor = oval(rect.size(), body);
        floor.keep(&self.allowed.cropped(rect));
        let floor = floor.square_corners(body).squares(body);
        let floor = Regions::of(&floor).around(center - rect.min, rect.size());
        if floor.count() < 2 {
            return;
        }
        for cell in floor.cells() {
            if self.land.blocked.has(cell + rect.min) {
                self.land.clear(cell + rect.min, self.recipe);
            }
        }
        self.draft.dig_patch(FloorKind::Room, &floor, rect.min);
        self.draft.add_room(DraftRoom {
            parts: floor.rows().map(|row| row.moved(rect.min)).collect(),
            gates: Some(Vec::new()),
            ..DraftRoom::new(rect, 0, center, self.area.zone, Joining::Tunnels)
        });
        self.allowed.erase(rect.grown(1));
        self.dry.erase(rect.grown(GAP.max(body)));
        self.centers.push(center);
    }
}

/// An oval that fills a grid of this size. If that would leave no room for a body, the whole grid.
fn oval(size: Cell, body: i32) -> BitGrid {
    let [width, height] = [size.x, size.y].map(i64::from);
    BitGrid::from_cells(size, |cell| {
        let x = (2 * i64::from(cell.x) + 1 - width) * height;
        let y = (2 * i64::from(cell.y) + 1 - height) * width;
        size.x.min(size.y) < 2 * body || x * x + y * y <= (width * height).pow(2)
    })
}
