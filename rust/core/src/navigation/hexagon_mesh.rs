//! The mesh on hexagons: what is left of each free hexagon once every solid one has grown by the
//! inset.
//!
//! All outlines run parallel to a hexagon's sides. So a point is held as its distances along the
//! sides' normals, in whole numbers, and polygons that touch get the very same vertices.

use std::collections::{BTreeMap, BTreeSet};

use super::{Inset, Patch};
use crate::grid::{Cell, Grid, Rect};
use crate::search::Hexagons;

/// The cells along each side of a block.
const BLOCK: i32 = 16;
/// The distance from a hexagon's middle to its sides.
const UNIT: i64 = 1024;

/// A point's distances along the normals of the sides that face right and down to the right.
type LatticePoint = [i64; 2];

const CORNERS: [LatticePoint; 6] = [
    [UNIT, 0],
    [UNIT, UNIT],
    [0, UNIT],
    [-UNIT, 0],
    [-UNIT, -UNIT],
    [0, -UNIT],
];

pub(super) struct HexagonMesh {
    hexagons: Hexagons,
    /// In `UNIT`s.
    inset: i64,
    blocks: BTreeMap<Cell, Patch>,
    /// The blocks that must be built again.
    stale: BTreeSet<Cell>,
}

impl HexagonMesh {
    /// An empty mesh. The inset counts in distances from a hexagon's middle to its sides.
    pub(super) fn new(hexagons: Hexagons, inset: Inset) -> Self {
        let mut inset = (inset.0 * UNIT as f64).ceil() as u64;
        if inset > UNIT as u64 {
            // Three outlines can meet from here on. Coarse steps keep their corners apart.
            inset = inset.next_multiple_of(UNIT as u64 / 2);
        }
        Self {
            hexagons,
            inset: inset as i64,
            blocks: BTreeMap::new(),
            stale: BTreeSet::new(),
        }
    }

    pub(super) fn invalidate(&mut self, area: Rect) {
        let blocks = area.grown(self.reach()).blocks(BLOCK);
        self.stale.extend(blocks.cells());
    }

    pub(super) fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Builds a stale block again. Returns it if its patch differs now.
    pub(super) fn rebuild_next<T: Copy + Into<u32>>(
        &mut self,
        costs_in: impl FnOnce(Rect) -> Grid<T>,
    ) -> Option<Cell> {
        let block = self.stale.pop_first()?;
        let area = Rect::square(block * BLOCK, BLOCK);
        let window = area.grown(self.reach());
        let costs = costs_in(window);
        let new = self.trace(area, |cell| costs[cell - window.min].into());
        let old = self.blocks.remove(&block).unwrap_or_default();
        let has_changed = new != old;
        if !new.polygons.is_empty() {
            self.blocks.insert(block, new);
        }
        has_changed.then_some(block)
    }

    pub(super) fn patch(&self, block: Cell) -> Patch {
        self.blocks.get(&block).cloned().unwrap_or_default()
    }

    /// How many cells away a solid one can cut a hexagon.
    fn reach(&self) -> i32 {
        if self.inset <= UNIT {
            1
        } else {
            (self.inset / UNIT) as i32 + 1
        }
    }

    fn trace(&self, area: Rect, cost_at: impl Fn(Cell) -> u32) -> Patch {
        let mut patch = Patch::default();
        let mut indices = BTreeMap::new();
        for cell in area.cells().filter(|&cell| cost_at(cell) > 0) {
            let near = Rect::of_cell(cell).grown(self.reach()).cells();
            let solids: Vec<LatticePoint> = near
                .filter(|&other| cost_at(other) == 0)
                .map(|other| self.middle_of(other))
                .collect();
            for part in self.parts_around(self.middle_of(cell)) {
                let Some(outline) = self.free_outline(part, &solids) else {
                    continue;
                };
                let index_of = |point| {
                    *indices.entry(point).or_insert_with(|| {
                        patch.vertices.push(self.position(point));
                        patch.vertices.len() as i32 - 1
                    })
                };
                let mut polygon: Vec<i32> = outline.into_iter().map(index_of).collect();
                if self.hexagons.upright {
                    // Trading the axes has mirrored it.
                    polygon.reverse();
                }
                patch.polygons.push(polygon);
                patch.costs.push(cost_at(cell));
            }
        }
        patch
    }

    /// A hexagon in parts that each grown solid cuts along one line only. A small inset leaves it
    /// whole, and a large one needs its six triangles.
    fn parts_around(&self, middle: LatticePoint) -> Vec<Vec<LatticePoint>> {
        let corners = CORNERS.map(|[a, b]| [middle[0] + a, middle[1] + b]);
        if self.inset <= UNIT {
            return vec![corners.to_vec()];
        }
        (0..6)
            .map(|index| vec![middle, corners[index], corners[(index + 1) % 6]])
            .collect()
    }

    /// What the grown solids leave of a part, if that has an area.
    fn free_outline(
        &self,
        part: Vec<LatticePoint>,
        solids: &[LatticePoint],
    ) -> Option<Vec<LatticePoint>> {
        let mut outline = part.clone();
        for &solid in solids {
            let beyond = |side, point| along(side, point) - along(side, solid) - UNIT - self.inset;
            let total_beyond = |&side: &usize| part.iter().map(|&at| beyond(side, at)).sum::<i64>();
            let facing_side = (0..6).max_by_key(total_beyond)?;
            outline = clipped(&outline, |point| beyond(facing_side, point));
            if outline.len() < 3 {
                return None;
            }
        }
        Some(outline)
    }

    fn middle_of(&self, cell: Cell) -> LatticePoint {
        let axial = self.hexagons.axial_of(cell);
        let column = i64::from(axial.x);
        let row = i64::from(axial.y);
        [(2 * column + row) * UNIT, (column + 2 * row) * UNIT]
    }

    /// The point in the plane where cells are unit squares, but for the stagger of their rows.
    fn position(&self, [a, b]: LatticePoint) -> [f64; 2] {
        let along_row = 0.25 + a as f64 / (2 * UNIT) as f64;
        let across_rows = 0.5 + (2 * b - a) as f64 / (3 * UNIT) as f64;
        if self.hexagons.upright {
            [across_rows, along_row]
        } else {
            [along_row, across_rows]
        }
    }
}

/// The point's distance along the normal of one of a hexagon's sides.
fn along(side: usize, [a, b]: LatticePoint) -> i64 {
    [a, b, b - a, -a, -b, a - b][side]
}

/// The part of a convex polygon where `height` is not negative.
fn clipped(polygon: &[LatticePoint], height: impl Fn(LatticePoint) -> i64) -> Vec<LatticePoint> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let start = height(from);
        let end = height(to);
        if start >= 0 {
            kept.push(from);
        }
        if start.signum() * end.signum() < 0 {
            let crossing =
                |axis: usize| from[axis] + (to[axis] - from[axis]) * start / (start - end);
            kept.push([crossing(0), crossing(1)]);
        }
    }
    kept
}
