//! Keeps a map to its sketch.
//!
//! The sketch becomes the draft's mask, so the layouts fill only the free cells. The drawn floor is
//! then joined like any other. Last of all, the drawn features and rooms are laid on it.

mod features;
mod rooms;

use std::iter::repeat_n;
use std::rc::Rc;

use crate::draft::{Draft, FloorKind, Mask, middle_gate};
use crate::foundation::{Error, Result, Warning};
use crate::grid::{BitGrid, Cell, Rect, Side};
use crate::map::Ends;
use crate::recipe::{FeatureId, NO_FEATURE, Recipe, Sketch};
use crate::search::{connected_parts, walking};

/// Where tunnels may enter a drawn room. Elsewhere a door would look wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RoomEntry {
    MiddleOfWall,
    OffCorners,
    Anywhere,
}

/// A recipe's sketch, read once for all attempts.
pub(crate) struct DecodedSketch<'a> {
    recipe: &'a Recipe,
    sketch: &'a Sketch,
    mask: Rc<Mask>,
    floor_on_border: Option<Warning>,
}

impl<'a> DecodedSketch<'a> {
    /// `None` if the recipe has no sketch. Floor can lie only in `inner`.
    pub(crate) fn of(recipe: &'a Recipe, inner: Rect) -> Option<Self> {
        let sketch = recipe.sketch.as_ref()?;
        let size = recipe.size();
        let mut mask = decode_cells(sketch, size);

        let on_border = mask.floor.without(&BitGrid::filled(size, inner));
        let floor_on_border = on_border
            .cells()
            .next()
            .map(|first| Warning::SketchFloorOnBorder {
                count: on_border.count(),
                first,
            });
        mask.floor.remove(&on_border);

        mask.features = decode_features(sketch, &mask.floor);
        for &(cell, id) in &mask.features {
            if recipe.blocks_walking(id) {
                mask.floor.set(cell, false);
            }
        }

        widen_floor(&mut mask, inner, recipe.body_size);
        mask.reserved.add(&mask.floor);
        for room in &sketch.rooms {
            mask.reserved.fill(room.rect());
            mask.rooms.push(room.rect());
        }
        Some(Self {
            recipe,
            sketch,
            mask: Rc::new(mask),
            floor_on_border,
        })
    }

    pub(crate) fn has_rooms(&self) -> bool {
        !self.sketch.rooms.is_empty()
    }

    /// Masks the draft. The sketch's own start and exit win over aligned stairs.
    pub(crate) fn reserve(&self, draft: &mut Draft) {
        draft.apply_mask(self.mask.clone());
        let drawn_ends = [self.sketch.start, self.sketch.exit];
        let choose_end = |drawn: Option<Cell>, stairs: Option<Cell>| {
            if drawn.is_some_and(|cell| self.mask.floor.has(cell)) {
                return drawn;
            }
            stairs.filter(|&cell| !self.mask.solid.has(cell) && !drawn_ends.contains(&Some(cell)))
        };
        let [start_stairs, exit_stairs] = draft.fixed_ends();
        draft.fix_ends(
            choose_end(self.sketch.start, start_stairs),
            choose_end(self.sketch.exit, exit_stairs),
        );
        if let Some(warning) = &self.floor_on_border {
            draft.warn(warning.clone());
        }
    }

    /// Keeps tunnels out of the drawn rooms' walls, except where `entry` allows them.
    pub(crate) fn steer_tunnels(&self, draft: &mut Draft, entry: RoomEntry) {
        if entry == RoomEntry::Anywhere {
            return;
        }
        let mut walls = BitGrid::new(draft.size());
        for room in &self.sketch.rooms {
            for side in Side::ALL {
                let wall = room.rect().beside(side);
                let mut gap_width = self.recipe.passage_width();
                if entry == RoomEntry::OffCorners {
                    gap_width = gap_width.max(wall.area() as i32 - 2);
                }
                let gap = middle_gate(room.rect(), side, gap_width).span;
                for cell in wall.extended(side.clockwise(), 1).cells() {
                    if !gap.contains(cell) {
                        walls.set(cell, true);
                    }
                }
            }
        }
        draft.spare_from_tunnels(
            walls
                .shared_with(&self.mask.reserved)
                .without(&self.mask.floor),
        );
    }

    /// Whether joining the floor has kept all that was drawn.
    pub(crate) fn has_all_floor(&self, draft: &Draft) -> bool {
        self.lost_floor(draft).is_empty()
    }

    /// Lays the drawn features and rooms on the joined floor. Fails if drawn floor is cut off.
    pub(crate) fn finish(&self, draft: &mut Draft) -> Result<()> {
        self.restore_lost_floor(draft)?;
        features::lay(draft, &self.mask.features, self.recipe);
        if self.has_rooms() {
            rooms::add(draft, &self.sketch.rooms, &self.mask.floor);
        }
        Ok(())
    }

    /// Fails if the map has no start and exit, and warns if they are not the drawn ones.
    pub(crate) fn check_ends(&self, draft: &mut Draft, ends: Option<Ends>) -> Result<()> {
        let Some(ends) = ends else {
            return Err(Error::Sketch(
                "it leaves too little floor for a start and an exit".into(),
            ));
        };
        let ends = ends.at_gates(draft.map_gates());
        let pairs = [
            ("start", self.sketch.start, ends.start),
            ("exit", self.sketch.exit, ends.exit),
        ];
        for (end, drawn, actual) in pairs {
            if let Some(wanted) = drawn
                && wanted != actual
            {
                draft.warn(Warning::SketchEndMoved {
                    end,
                    wanted,
                    actual,
                });
            }
        }
        Ok(())
    }

    fn lost_floor(&self, draft: &Draft) -> BitGrid {
        self.mask.floor.without(&draft.floor())
    }

    /// Joining the floor fills in the nooks that are too small for a body. They are put back.
    fn restore_lost_floor(&self, draft: &mut Draft) -> Result<()> {
        let lost = self.lost_floor(draft);
        let Some(first_lost) = lost.cells().next() else {
            return Ok(());
        };
        let on_main_part = draft.floor().cells().next().unwrap_or(first_lost);
        draft.dig_cells(FloorKind::Organic, &lost);

        let parts = connected_parts(&walking(&draft.floor())).runs;
        let main_part = parts.label_at(on_main_part);
        match lost.cells().find(|&cell| parts.label_at(cell) != main_part) {
            Some(cell) => Err(Error::Sketch(format!(
                "its floor at {cell} is sealed off by SOLID cells. Make one of those ROCK"
            ))),
            None => Ok(()),
        }
    }
}

fn decode_cells(sketch: &Sketch, size: Cell) -> Mask {
    let area = Rect::of_size(size).area() as usize;
    let mut kinds = Vec::with_capacity(area);
    // Each run is its length times 4, plus the kind of its cells.
    for &run in &sketch.runs {
        kinds.extend(repeat_n(run as u8 % 4, run as usize / 4));
    }
    kinds.resize(area, 0);
    // In a cell's kind, floor has only the low bit, rock only the high one, and solid both.
    let low = BitGrid::from_bytes(size, &kinds, 0);
    let high = BitGrid::from_bytes(size, &kinds, 1);
    let mut mask = Mask {
        floor: low.without(&high),
        solid: low.shared_with(&high),
        reserved: low,
        features: Vec::new(),
        rooms: Vec::new(),
    };
    mask.reserved.add(&high);
    mask
}

/// The cells of `floor` that have a feature.
fn decode_features(sketch: &Sketch, floor: &BitGrid) -> Vec<(Cell, FeatureId)> {
    // Each run is its length times 256, plus the id of its feature.
    let ids = sketch
        .feature_runs
        .iter()
        .flat_map(|&run| repeat_n(run as FeatureId, (run / 256) as usize));
    floor
        .bounds()
        .cells()
        .zip(ids)
        .filter(|&(cell, id)| id != NO_FEATURE && floor.has(cell))
        .collect()
}

/// Makes room for a body on each floor cell, where no solid cell is in the way.
fn widen_floor(mask: &mut Mask, inner: Rect, body: i32) {
    if body == 1 {
        return;
    }
    let wide_enough = mask.floor.clone().square_corners(body).squares(body);
    for cell in mask.floor.without(&wide_enough).cells() {
        let corners = Rect::of_cell(cell).overlapping_squares(body).cells();
        let with_most_floor = corners
            .map(|corner| Rect::square(corner, body))
            .filter(|&square| inner.encloses(square) && !mask.solid.any_in(square))
            .max_by_key(|&square| mask.floor.count_in(square));
        if let Some(square) = with_most_floor {
            mask.floor.fill(square);
        }
    }
}
