//! Positions in 64 bits, for the far parts of an endless world.

use std::ops::{Add, Sub};

use godot::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct PrecisePoint {
    pub x: f64,
    pub y: f64,
}

impl PrecisePoint {
    /// The nearest position that the engine can hold.
    pub(crate) fn rounded(self) -> Vector2 {
        Vector2::new(self.x as real, self.y as real)
    }

    /// Where the transform takes this point.
    pub(crate) fn after(self, transform: Transform2D) -> Self {
        let a = Self::from(transform.a);
        let b = Self::from(transform.b);
        let turned = Self {
            x: a.x * self.x + b.x * self.y,
            y: a.y * self.x + b.y * self.y,
        };
        turned + transform.origin.into()
    }

    /// The point that the transform takes to this one.
    pub(crate) fn before(self, transform: Transform2D) -> Self {
        let a = Self::from(transform.a);
        let b = Self::from(transform.b);
        let turned = self - transform.origin.into();
        let determinant = a.x * b.y - a.y * b.x;
        Self {
            x: (b.y * turned.x - b.x * turned.y) / determinant,
            y: (a.x * turned.y - a.y * turned.x) / determinant,
        }
    }
}

impl From<Vector2> for PrecisePoint {
    fn from(vector: Vector2) -> Self {
        Self {
            x: vector.x.into(),
            y: vector.y.into(),
        }
    }
}

impl Add for PrecisePoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for PrecisePoint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}
