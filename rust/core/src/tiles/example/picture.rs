//! A thumbnail of what a cell shows, and the ways in which two of them are compared.
//!
//! All distances run from 0 for equal pictures to 255 for black against white.

use std::array;
use std::rc::Rc;

use crate::grid::{Cell, Rect, Side};
use crate::tiles::Tile;
use crate::tiles::cell_shape::{CellShape, UNITS_PER_PIXEL, covers};

/// A picture has this many dots along each side.
pub(super) const SIDE: i32 = 8;
const DOTS: usize = (SIDE * SIDE) as usize;
/// The value of a dot that collides. Collision tells tiles apart that look alike, but it counts for
/// little, since many owners give it only to the tiles that they use.
const COLLISION_WEIGHT: u8 = 40;
const ALPHA: usize = 3;
/// A dot with more alpha than this counts as opaque.
const OPAQUE: u8 = 200;

/// One number for each dot, in reading order. Whole planes are compared, which lets the processor
/// handle many dots at a time.
type Plane = [u8; DOTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dot {
    /// Red, green and blue, each multiplied by the alpha that follows them.
    channels: [u8; 4],
    collision: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TilePicture {
    channels: [Plane; 4],
    collision: Plane,
}

impl Default for TilePicture {
    fn default() -> Self {
        Self::plain([0; 4])
    }
}

impl TilePicture {
    /// `pixel` gives red, green, blue and alpha at an offset from the cell's middle, before the
    /// tile's own flips.
    pub fn of(
        tile: Tile,
        shape: CellShape,
        pixel: impl Fn(Cell) -> [u8; 4],
        polygons: &[Vec<Cell>],
    ) -> Self {
        Self::from_dots(|place| {
            // A dot is the average of four pixels, one from each of its quarters.
            let mut sums = [0; 4];
            for quarter in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let point = shape.point(place * 2 + quarter.into(), 2 * SIDE, tile);
                let [red, green, blue, alpha] =
                    pixel(point.divided(Cell::splat(UNITS_PER_PIXEL))).map(u32::from);
                // The square root spreads out the dark colours, in which much dungeon art is drawn.
                for (sum, channel) in sums.iter_mut().zip([red, green, blue]) {
                    *sum += (channel * 255).isqrt() * alpha / 255;
                }
                sums[ALPHA] += alpha;
            }
            let collides = covers(polygons, shape.point(place, SIDE, tile));
            Dot {
                channels: sums.map(|sum| (sum / 4) as u8),
                collision: u8::from(collides) * COLLISION_WEIGHT,
            }
        })
    }

    fn plain(color: [u8; 4]) -> Self {
        Self {
            channels: color.map(|value| [value; DOTS]),
            collision: [0; DOTS],
        }
    }

    pub(super) fn from_dots(dot_at: impl Fn(Cell) -> Dot) -> Self {
        let dots: [Dot; DOTS] = array::from_fn(|index| dot_at(place_of(index)));
        Self {
            channels: array::from_fn(|channel| dots.map(|dot| dot.channels[channel])),
            collision: dots.map(|dot| dot.collision),
        }
    }

    pub(super) fn dot(&self, place: Cell) -> Dot {
        let index = index_of(place);
        Dot {
            channels: self.color(index),
            collision: self.collision[index],
        }
    }

    fn color(&self, index: usize) -> [u8; 4] {
        array::from_fn(|channel| self.channels[channel][index])
    }

    fn alpha(&self) -> &Plane {
        &self.channels[ALPHA]
    }

    pub(super) fn draw_over(&mut self, top: &TilePicture) {
        for (own, above) in self.channels.iter_mut().zip(&top.channels) {
            for ((own, above), alpha) in own.iter_mut().zip(above).zip(top.alpha()) {
                let showing_through = u16::from(*own) * u16::from(255 - alpha) / 255;
                *own = above.saturating_add(showing_through as u8);
            }
        }
        self.collision = array::from_fn(|index| self.collision[index].max(top.collision[index]));
    }

    fn darkened(&self, percent: u16) -> Self {
        let mut dark = self.clone();
        for value in dark.channels[..ALPHA].as_flattened_mut() {
            *value = (u16::from(*value) * percent / 100) as u8;
        }
        dark
    }

    /// For each dot, the greatest difference in any channel.
    fn distances(&self, other: &TilePicture) -> Plane {
        let mut distances = [0; DOTS];
        for (own, other) in self.channels.iter().zip(&other.channels) {
            for index in 0..DOTS {
                distances[index] = distances[index].max(own[index].abs_diff(other[index]));
            }
        }
        distances
    }

    /// How far the dot's colour is from the nearest one in `other`.
    pub(super) fn distance_of_dot(&self, place: Cell, other: &TilePicture) -> u8 {
        let distances = other.distances(&Self::plain(self.color(index_of(place))));
        distances.into_iter().min().unwrap_or(u8::MAX)
    }

    /// False if both have one and the same flat colour. Such pictures are most likely placeholders,
    /// and say nothing about their tiles.
    pub(super) fn can_be_compared_with(&self, other: &TilePicture) -> bool {
        !self.is_flat() || self.channels != other.channels
    }

    pub(super) fn is_dark_and_flat(&self) -> bool {
        let first = self.color(0);
        let is_dark = first[ALPHA] > OPAQUE && first[..ALPHA].iter().all(|&channel| channel < 110);
        if !is_dark {
            return false;
        }
        let distances = self.distances(&Self::plain(first));
        distances.iter().all(|&distance| distance <= 4)
    }

    /// Whether it is one plain colour, as in a game's first sketches. Such a picture has no edges
    /// to match.
    pub(super) fn is_flat(&self) -> bool {
        self.channels.iter().all(|plane| *plane == [plane[0]; DOTS])
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.alpha().iter().all(|&alpha| alpha > OPAQUE)
    }

    /// The percentage of the cell that it hides.
    pub(super) fn cover(&self) -> u32 {
        sum(self.alpha()) * 100 / (255 * DOTS as u32)
    }

    /// Whether it seems to be a part of a larger picture with a clear background.
    pub(super) fn is_cut_out(&self) -> bool {
        Side::ALL.into_iter().any(|side| self.is_cut_at(side))
    }

    /// Whether such a picture seems to go on beyond this side.
    pub(super) fn is_cut_at(&self, side: Side) -> bool {
        let opaque_dots = edge(side).filter(|&place| self.alpha()[index_of(place)] > OPAQUE);
        opaque_dots.count() >= 3 && !self.is_opaque()
    }

    pub(super) fn is_invisible(&self) -> bool {
        self.alpha().iter().all(|&alpha| alpha < 32)
    }

    /// The mean distance between the dots at the same places.
    pub(super) fn distance(&self, other: &TilePicture) -> u32 {
        sum(&self.distances(other)) / DOTS as u32
    }

    /// The mean distance between the average colours of the quarters, which no fine texture
    /// changes.
    pub(super) fn coarse_distance(&self, other: &TilePicture) -> u32 {
        let mut greatest = [0; 4];
        for (own, other) in self.channels.iter().zip(&other.channels) {
            let mut differences = [0_i32; 4];
            for index in 0..DOTS {
                let quarter = place_of(index).divided(Cell::splat(SIDE / 2));
                differences[(2 * quarter.y + quarter.x) as usize] +=
                    i32::from(own[index]) - i32::from(other[index]);
            }
            greatest = array::from_fn(|quarter| {
                differences[quarter].unsigned_abs().max(greatest[quarter])
            });
        }
        greatest.iter().sum::<u32>() / DOTS as u32
    }

    /// The mean distance between the dots along one edge of both pictures.
    pub(super) fn edge_distance(&self, other: &TilePicture, side: Side) -> u32 {
        let distances = self.distances(other);
        edge(side)
            .map(|place| u32::from(distances[index_of(place)]))
            .sum::<u32>()
            / SIDE as u32
    }

    /// The mean distance between its edge on this side and the edge of `other` that would touch it.
    pub(super) fn seam_with(&self, other: &TilePicture, side: Side) -> u32 {
        self.edge_distance(&other.rolled(side, 1), side)
    }

    /// How much the picture changes in this direction, if it is repeated: over half its width, and
    /// from one dot to the next.
    pub(super) fn unevenness(&self, side: Side) -> u32 {
        self.distance(&self.rolled(side, SIDE / 2)) + self.distance(&self.rolled(side, 1))
    }

    /// The picture that lies `dots` further to this side, if this one is repeated.
    fn rolled(&self, side: Side, dots: i32) -> Self {
        Self::from_dots(|place| {
            let other = place + side.step() * dots;
            self.dot(Cell::new(
                other.x.rem_euclid(SIDE),
                other.y.rem_euclid(SIDE),
            ))
        })
    }

    /// For each opaque dot, the distance to the nearest colour of the palette. Other dots have 0.
    fn color_distances(&self, palette: &Colors) -> Plane {
        if palette.0.is_empty() {
            return [0; DOTS];
        }
        let mut nearest = [u8::MAX; DOTS];
        for &color in &palette.0 {
            let distances = self.distances(&Self::plain(color));
            nearest = array::from_fn(|index| nearest[index].min(distances[index]));
        }
        array::from_fn(|index| {
            if self.alpha()[index] > OPAQUE {
                nearest[index]
            } else {
                0
            }
        })
    }

    /// How far its colours are from those of the palette, wherever they are. The pieces of one
    /// material are near.
    pub(super) fn palette_distance(&self, palette: &Colors) -> u32 {
        let opaque = self.alpha().iter().filter(|&&alpha| alpha > OPAQUE).count() as u32;
        sum(&self.color_distances(palette)) / opaque.max(1)
    }

    /// The distance to the palette of the one colour that is furthest from it.
    pub(super) fn strangest_color(&self, palette: &Colors) -> u32 {
        self.color_distances(palette)
            .into_iter()
            .fold(0, u8::max)
            .into()
    }

    /// The percentage of dots that show `floor`, in light or in shadow.
    pub(super) fn share_showing(&self, floor: &TilePicture) -> usize {
        let dots_showing = |light: u16| {
            let distances = self.distances(&floor.darkened(light));
            distances.iter().filter(|&&distance| distance <= 10).count()
        };
        let most = (65..=100).step_by(5).map(dots_showing).max().unwrap_or(0);
        most * 100 / DOTS
    }

    /// How badly it would stand in for `wanted`. Large differences count for much more than small
    /// ones.
    pub(super) fn mismatch(&self, wanted: &TilePicture, weights: &Weights) -> u32 {
        weights.mean_square(&self.distances(wanted))
            + weights.mean_square(&differences(&self.collision, &wanted.collision)) / 8
    }

    /// How badly its shape alone matches `wanted`. In dark art, a hole in a wall has nearly the
    /// wall's colour.
    pub(super) fn shape_mismatch(&self, wanted: &TilePicture, weights: &Weights) -> u32 {
        weights.mean_square(&differences(self.alpha(), wanted.alpha()))
    }

    /// How badly its collision alone matches `wanted`.
    pub(super) fn collision_mismatch(&self, wanted: &TilePicture) -> u32 {
        sum(&differences(&self.collision, &wanted.collision))
    }
}

/// The colours of some pictures, each once.
pub(super) struct Colors(Vec<[u8; 4]>);

impl Colors {
    pub(super) fn of(pictures: impl IntoIterator<Item = Rc<TilePicture>>) -> Self {
        let mut colors = Vec::new();
        for picture in pictures {
            colors.extend((0..DOTS).map(|index| picture.color(index)));
        }
        colors.sort_unstable_by_key(|&color| u32::from_le_bytes(color));
        colors.dedup();
        Self(colors)
    }
}

/// How much each dot matters.
pub(super) struct Weights(Plane);

impl Weights {
    pub(super) fn new(weight_at: impl Fn(Cell) -> u8) -> Self {
        Self(array::from_fn(|index| weight_at(place_of(index))))
    }

    fn mean_square(&self, values: &Plane) -> u32 {
        let weighted = |(&value, &weight): (&u8, &u8)| u32::from(value).pow(2) * u32::from(weight);
        values.iter().zip(&self.0).map(weighted).sum::<u32>() / DOTS as u32
    }
}

fn sum(plane: &Plane) -> u32 {
    plane.iter().map(|&value| u32::from(value)).sum()
}

fn differences(first: &Plane, second: &Plane) -> Plane {
    array::from_fn(|index| first[index].abs_diff(second[index]))
}

/// The places of the dots along one side of a picture.
fn edge(side: Side) -> impl Iterator<Item = Cell> {
    Rect::of_size(Cell::splat(SIDE))
        .beside(side)
        .moved(side.opposite().step())
        .cells()
}

/// How many dots lie between this one and a side of the picture.
pub(super) fn steps_to(side: Side, place: Cell) -> i32 {
    match side {
        Side::Up => place.y,
        Side::Right => SIDE - 1 - place.x,
        Side::Down => SIDE - 1 - place.y,
        Side::Left => place.x,
    }
}

fn place_of(index: usize) -> Cell {
    Cell::new(index as i32 % SIDE, index as i32 / SIDE)
}

pub(super) fn index_of(place: Cell) -> usize {
    (place.y * SIDE + place.x) as usize
}
