//! A barrier's wall across organic floor where walls are thick or bodies are wide, with doorways
//! through it.
//!
//! The wall is made of whole squares of `wall_thickness`. A doorway is a straight passage between
//! two more such squares, so that its door has a full wall on both sides wherever the line of the
//! wall runs.

use petgraph::unionfind::UnionFind;

use super::cut::Cut;
use crate::draft::Draft;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::recipe::MinWidths;
use crate::search::{connected_parts, walking};

/// How much rock may be dug on each side of a doorway, to get to the floor there.
const REACH: i32 = 4;

struct ThickDoorway {
    door: Rect,
    /// The wall's whole thickness at the door, with the squares on both sides.
    frame: Rect,
    /// The way in, the gap in the wall and the way out.
    passage: [Rect; 3],
    /// The positions of a body at the two ends of the passage.
    ends: [Cell; 2],
}

/// The way from a gap in the wall to the nearest floor that holds a body.
struct Approach {
    cells: Rect,
    /// The body's position on that floor.
    end: Cell,
    /// Which side of the wall that floor is on, as an index into [`ThickWall::sides`].
    side: usize,
}

struct ThickWall<'a> {
    draft: &'a Draft,
    /// The floor in front of the wall and the floor behind it, without the doors.
    sides: [BitGrid; 2],
    /// All floor, with the doors.
    floor: BitGrid,
    doors: BitGrid,
    /// The cells that must stay as they are.
    fixed: BitGrid,
}

/// A wall between the floor in `front` and that `behind`. Nothing in or beside `settled` is dug.
pub(super) fn cut(
    draft: &Draft,
    front: &BitGrid,
    behind: &BitGrid,
    settled: &BitGrid,
    door_width: i32,
) -> Cut {
    let MinWidths {
        wall: thickness,
        body,
    } = draft.min_widths();
    let seam = front.dilated().shared_with(behind);
    let old_floor = draft.floor();
    // A square of wall is centred on each cell of the seam.
    let square_corners = seam.cropped(seam.bounds().moved(Cell::splat((thickness - 1) / 2)));
    let line = square_corners.squares(thickness);
    let floor = old_floor.without(&line);
    let parts = connected_parts(&walking(&draft.body_positions(floor.clone())));
    let mut joined = UnionFind::new(parts.areas.len());
    let mut wall = ThickWall {
        draft,
        sides: [front.without(&line), behind.without(&line)],
        floor,
        doors: BitGrid::new(draft.size()),
        fixed: settled.dilated(),
    };

    for mut stretch in Regions::with_diagonals(&seam).cells() {
        let middle = Rect::around(stretch.iter().copied())
            .unwrap_or_default()
            .center();
        stretch.sort_by_key(|cell| cell.distance_squared(middle));
        // Each stretch gets one doorway, and at a fork as many more as it takes to join every
        // branch.
        let mut has_doorway = false;
        for width in (body..=door_width).rev() {
            for &cell in &stretch {
                for way in [Side::Down, Side::Right] {
                    if let Some(doorway) = wall.propose(cell, way, width)
                        && let Some(near_part) = parts.runs.label_at(doorway.ends[0])
                        && let Some(far_part) = parts.runs.label_at(doorway.ends[1])
                        && (!has_doorway || !joined.equiv(near_part, far_part))
                        && wall.try_dig(&doorway)
                    {
                        joined.union(near_part, far_part);
                        has_doorway = true;
                    }
                }
            }
        }
    }
    Cut {
        walls: old_floor.without(&wall.floor),
        dug: wall.floor.without(&old_floor),
        doors: wall.doors,
    }
}

impl ThickWall<'_> {
    /// A doorway through `cell` that leads towards `way`, if there is room for a body at both ends.
    fn propose(&self, cell: Cell, way: Side, width: i32) -> Option<ThickDoorway> {
        let thickness = self.draft.wall_thickness();
        let gap = Rect::new(
            cell - offset(way, width / 2, (thickness - 1) / 2),
            offset(way, width, thickness),
        );
        let near = self.approach(gap, way.opposite())?;
        let far = self.approach(gap, way)?;
        if near.side == far.side {
            return None;
        }
        Some(ThickDoorway {
            door: gap.beside(way).moved(way.opposite().step()),
            frame: gap.grown_by(offset(way, thickness, 0)),
            passage: [near.cells, gap, far.cells],
            ends: [near.end, far.end],
        })
    }

    /// The smallest approach that leaves `gap` towards `way`, if there is floor within [`REACH`].
    fn approach(&self, gap: Rect, way: Side) -> Option<Approach> {
        let body = self.draft.body_size();
        let landing = gap.beside(way).extended(way, body - 1);
        let in_reach = landing.extended(way, REACH).grown_by(offset(way, REACH, 0));
        let positions = Rect {
            min: in_reach.min,
            end: in_reach.end - Cell::splat(body - 1),
        };
        let approach_to = |end: Cell| {
            let square = Rect::square(end, body);
            let side = self.sides.iter().position(|floor| floor.all_in(square))?;
            Some(Approach {
                cells: square.union(landing),
                end,
                side,
            })
        };
        positions
            .cells()
            .filter_map(approach_to)
            .min_by_key(|approach| approach.cells.area())
    }

    /// Builds the doorway, unless that would change cells that must stay, or leave another way
    /// through the wall. Returns whether it was built.
    fn try_dig(&mut self, doorway: &ThickDoorway) -> bool {
        let is_diggable = doorway
            .passage
            .iter()
            .all(|&part| self.draft.is_diggable(part));
        if !is_diggable || self.fixed.any_in(doorway.frame) {
            return false;
        }
        // Only the `affected` rock can become thin. Whether it has depends on the cells in
        // `window`.
        let thickness = self.draft.wall_thickness();
        let doorway_bounds = doorway.passage.into_iter().fold(doorway.frame, Rect::union);
        let affected = doorway_bounds.grown(thickness);
        let window = affected.grown(thickness);
        let Some(floor) = self.floor_with(doorway, affected, window) else {
            return false;
        };
        let [front, behind] = self.sides_with(doorway, &floor, window);
        if front.overlaps(&behind) {
            return false;
        }

        for cell in affected.cells() {
            let local = cell - window.min;
            self.floor.set(cell, floor.has(local));
            self.sides[0].set(cell, front.has(local));
            self.sides[1].set(cell, behind.has(local));
        }
        self.doors.fill(doorway.door);
        for part in doorway.passage {
            self.fixed.fill(part.grown(1));
        }
        true
    }

    /// The floor under `window` once the doorway is built, and the rock that it leaves thin is dug
    /// away. `None` if that changes a cell that must stay as it is.
    fn floor_with(&self, doorway: &ThickDoorway, affected: Rect, window: Rect) -> Option<BitGrid> {
        let to_local = |rect: Rect| rect.moved(window.min * -1);
        let old = self.floor.cropped(window);
        let keep_out = self.draft.keep_out().cropped(window);
        let mut floor = old.clone();
        floor.erase(to_local(doorway.frame));
        for part in doorway.passage {
            floor.fill(to_local(part));
        }
        let mut thin = floor
            .gaps_narrower_than(self.draft.wall_thickness())
            .without(&keep_out);
        let diggable = affected.intersection(self.draft.context().inner);
        thin.keep(&BitGrid::filled(window.size(), to_local(diggable)));
        floor.add(&thin);

        let dug = floor.without(&old);
        let filled = old.without(&floor);
        if dug.overlaps(&self.fixed.cropped(window)) || filled.overlaps(&keep_out) {
            return None;
        }
        Some(floor)
    }

    /// What each side reaches of the new `floor` under `window`, while all doors are shut.
    fn sides_with(&self, doorway: &ThickDoorway, floor: &BitGrid, window: Rect) -> [BitGrid; 2] {
        let mut open = floor.without(&self.doors.cropped(window));
        open.erase(doorway.door.moved(window.min * -1));
        let regions = Regions::with_diagonals(&open);
        self.sides.each_ref().map(|side| {
            let side = side.cropped(window);
            let mut is_on_side = vec![false; regions.areas.len()];
            for run in regions.runs.all() {
                is_on_side[run.label as usize] |= side.any_in(run.rect());
            }
            regions.to_bits(window.size(), |region| is_on_side[region as usize])
        })
    }
}

/// An offset or a size in a doorway that leads towards `way`, measured along the wall and through
/// it.
fn offset(way: Side, along: i32, through: i32) -> Cell {
    if way.is_sideways() {
        Cell::new(through, along)
    } else {
        Cell::new(along, through)
    }
}
