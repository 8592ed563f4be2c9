//! Fractions in whole millionths, so that no decision depends on floating point. Recipes and stages
//! use them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ratio(i64);

impl Ratio {
    pub const ZERO: Ratio = Ratio(0);
    pub const ONE: Ratio = Ratio(1_000_000);

    pub const fn percent(percent: i64) -> Self {
        Self(percent * 10_000)
    }

    pub const fn whole(number: i64) -> Self {
        Self::percent(number * 100)
    }

    /// The nearest ratio, or `None` for NaN and the infinities.
    pub fn from_f64(value: f64) -> Option<Self> {
        value
            .is_finite()
            .then(|| Self((value * 1e6).round() as i64))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1e6
    }

    pub(crate) const fn from_millionths(millionths: i64) -> Self {
        Self(millionths)
    }

    pub(crate) const fn millionths(self) -> i64 {
        self.0
    }

    /// This share of `amount`, to the nearest whole number.
    pub(crate) fn of(self, amount: i64) -> i64 {
        ((i128::from(self.0) * i128::from(amount) + 500_000) / 1_000_000) as i64
    }

    pub(crate) fn times(self, other: Ratio) -> Ratio {
        Self(self.of(other.0))
    }
}

/// In millionths, as a save holds it.
impl From<Ratio> for i64 {
    fn from(ratio: Ratio) -> i64 {
        ratio.0
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}
