//! A barrier's wall across organic floor where walls are thick or bodies are wide, with doorways through it.
//!
//! The wall is made of whole squares of `wall_thickness`. A doorway is a straight passage between two more such
//! squares, so that its door has a full wall on both sides wherever the line of the wall runs.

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

struct ThickWall<'a> {
    draft: &'a Draft,
    /// The floor on each side, without the doors.
    sides: [BitGrid; 2],
    /// All floor, with the doors.
    floor: BitGrid,
    doors: BitGrid,
    /// The cells that must stay as they are.
    fixed: BitGrid,
}

/// Nothing in or beside `settled` is dug.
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
    let line = seam
        .cropped(seam.bounds().moved(Cell::splat((thickness - 1) / 2)))
        .squares(thickness);
    let floor = old_floor.without(&line);
    let doors = BitGrid::new(draft.size());
    let parts = connected_parts(&walking(&draft.body_positions(floor.clone())));
    let mut joined = UnionFind::new(parts.areas.len());
    let sides = [front, behind].map(|side| side.without(&line));
    let mut wall = ThickWall {
        draft,
        sides,
        floor,
        doors,
        fixed: settled.dilated(),
    };

    for mut stretch in Regions::with_diagonals(&seam).cells() {
        let middle = Rect::around(stretch.iter().copied())
            .unwrap_or_default()
            .center();
        stretch.sort_by_key(|cell| cell.distance_squared(middle));
        // Each stretch gets one doorway, and at a fork as many more as it takes to join every branch.
        let mut has_doorway = false;
        for width in (body..=door_width).rev() {
            for (&cell, side) in stretch
                .iter()
                .flat_map(|cell| [(cell, Side::Down), (cell, Side::Right)])
            {
                let Some(doorway) = wall.propose(cell, side, width) else {
                    continue;
                };
                let [Some(a), Some(b)] = doorway.ends.map(|end| parts.runs.label_at(end)) else {
                    continue;
                };
                if !(has_doorway && joined.equiv(a, b)) && wall.dig(&doorway) {
                    joined.union(a, b);
                    has_doorway = true;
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
        let MinWidths { wall, body } = self.draft.min_widths();
        let turn = |cell: Cell| {
            if way.is_sideways() {
                cell.transposed()
            } else {
                cell
            }
        };
        let gap = Rect::new(
            cell - turn(Cell::new(width / 2, (wall - 1) / 2)),
            turn(Cell::new(width, wall)),
        );
        let approach = |side: Side| {
            let landing = gap.beside(side).extended(side, body - 1);
            let area = landing
                .extended(side, REACH)
                .grown_by(turn(Cell::new(REACH, 0)));
            let squares = Rect {
                end: area.end - Cell::splat(body - 1),
                ..area
            }
            .cells()
            .map(|at| Rect::square(at, body));
            let on_floor = squares.filter_map(|end| {
                Some((end, self.sides.iter().position(|floor| floor.all_in(end))?))
            });
            let (end, side) = on_floor.min_by_key(|(end, _)| end.union(landing).area())?;
            Some((end.union(landing), end.min, side))
        };
        let (near, near_end, near_side) = approach(way.opposite())?;
        let (far, far_end, far_side) = approach(way)?;
        (near_side != far_side).then(|| ThickDoorway {
            door: gap.beside(way).moved(way.opposite().step()),
            frame: gap.grown_by(turn(Cell::new(wall, 0))),
            passage: [near, gap, far],
            ends: [near_end, far_end],
        })
    }

    /// Builds the doorway, unless that would leave another way through the wall. Tells whether it did.
    fn dig(&mut self, doorway: &ThickDoorway) -> bool {
        let thickness = self.draft.wall_thickness();
        // Only rock this near to the passage can become thin. The window holds all that decides whether it has.
        let affected = doorway
            .passage
            .into_iter()
            .fold(doorway.frame, Rect::union)
            .grown(thickness);
        let window = affected.grown(thickness);
        let local = |rect: Rect| rect.moved(Cell::default() - window.min);
        if !doorway
            .passage
            .iter()
            .all(|&part| self.draft.is_diggable(part))
            || self.fixed.any_in(doorway.frame)
        {
            return false;
        }
        let old = self.floor.cropped(window);
        let keep_out = self.draft.keep_out().cropped(window);
        let mut floor = old.clone();
        floor.erase(local(doorway.frame));
        doorway
            .passage
            .iter()
            .for_each(|&part| floor.fill(local(part)));
        let mut thin = floor.gaps_narrower_than(thickness).without(&keep_out);
        thin.keep(&BitGrid::filled(
            window.size(),
            local(affected.intersection(self.draft.context().inner)),
        ));
        floor.add(&thin);
        let dug = floor.without(&old);
        let filled = old.without(&floor);
        if dug.overlaps(&self.fixed.cropped(window)) || filled.overlaps(&keep_out) {
            return false;
        }

        let mut open = floor.without(&self.doors.cropped(window));
        open.erase(local(doorway.door));
        let regions = Regions::with_diagonals(&open);
        let sides = self.sides.each_ref().map(|side| {
            let side = side.cropped(window);
            let mut is_on_side = vec![false; regions.areas.len()];
            let runs = regions.runs.all().iter();
            runs.for_each(|run| is_on_side[run.label as usize] |= side.any_in(run.rect()));
            regions.to_bits(window.size(), |region| is_on_side[region as usize])
        });
        if sides[0].overlaps(&sides[1]) {
            return false;
        }
        for cell in affected.cells() {
            self.floor.set(cell, floor.has(cell - window.min));
            let pairs = self.sides.iter_mut().zip(&sides);
            pairs.for_each(|(side, new)| side.set(cell, new.has(cell - window.min)));
        }
        self.doors.fill(doorway.door);
        doorway
            .passage
            .iter()
            .for_each(|part| self.fixed.fill(part.grown(1)));
        true
    }
}
