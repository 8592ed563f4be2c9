//! Turns an agent's radius in pixels into the mesh's distance from walls, for each shape of tile.

use godot::prelude::*;
use mapgen_core::navigation::{Inset, Mesh};
use mapgen_core::search::Hexagons;

/// How far a mesh keeps from walls.
#[derive(Clone, Copy)]
pub(super) struct Clearance {
    hexagons: Option<Hexagons>,
    insets: [Inset; 2],
    /// The pixels that an inset of 1 stands for, along x and y.
    widths: [f64; 2],
    /// The least distance between vertices, as a length like the `widths`.
    spacing: f64,
}

impl Clearance {
    /// `radius` and the `spacing` of vertices are in pixels.
    pub(super) fn new(
        plane: Transform2D,
        hexagons: Option<Hexagons>,
        radius: f64,
        mut spacing: f64,
    ) -> Self {
        let mut widths = [plane.b, plane.a].map(|side| width_across(side, plane, 1.0));
        if let Some(hexagons) = hexagons {
            let sides = hexagon_sides(plane, hexagons);
            // The triangle between a side and the middle is half of a parallelogram of a third of
            // a cell.
            let heights = sides.map(|side| width_across(side, plane, 1.0 / 3.0));
            let lengths = sides.map(|side| rounded(side.length().into()));
            let lowest = heights.into_iter().fold(f64::MAX, f64::min);
            let shortest = lengths.into_iter().fold(f64::MAX, f64::min);
            widths = [lowest; 2];
            spacing *= lowest / shortest;
        }
        Self {
            hexagons,
            insets: widths.map(|width| Inset::new(radius / width, spacing / width)),
            widths,
            spacing,
        }
    }

    /// Whether a mesh that was built for `other` holds for this too.
    pub(super) fn is_like(self, other: Self) -> bool {
        self.hexagons == other.hexagons && self.insets == other.insets
    }

    pub(super) fn empty_mesh(self) -> Mesh {
        match self.hexagons {
            Some(hexagons) => Mesh::on_hexagons(hexagons, self.insets[0]),
            None => Mesh::new(self.insets),
        }
    }

    /// Whether the mesh gets through a passage of this many cells.
    pub(super) fn fits(self, cells: i32) -> bool {
        self.insets.iter().all(|inset| inset.fits(cells))
    }

    /// The pixels across a passage of this many cells, where it is narrowest.
    pub(super) fn width_of(self, cells: i32) -> f64 {
        self.widths[0].min(self.widths[1]) * f64::from(cells)
    }

    /// The largest radius that gets through such a passage.
    pub(super) fn largest_radius(self, cells: i32) -> f64 {
        (self.width_of(cells) - self.spacing) / 2.0
    }
}

/// Three sides of a hexagon that follow each other, in pixels.
fn hexagon_sides(plane: Transform2D, hexagons: Hexagons) -> [Vector2; 3] {
    let (along_row, across_rows) = if hexagons.upright {
        (plane.b, plane.a)
    } else {
        (plane.a, plane.b)
    };
    [
        across_rows / 3.0 + along_row / 2.0,
        across_rows * 2.0 / 3.0,
        across_rows / 3.0 - along_row / 2.0,
    ]
}

/// The height of a parallelogram on this side, whose area is that of so many cells.
fn width_across(side: Vector2, plane: Transform2D, cells: f64) -> f64 {
    rounded(f64::from(plane.determinant().abs()) * cells / f64::from(side.length()))
}

/// Rounding keeps a rotation from changing a length.
fn rounded(pixels: f64) -> f64 {
    (pixels * 256.0).round() / 256.0
}
