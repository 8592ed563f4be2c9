//! Converts and checks single properties, and names their owner in errors. Validation and the binding share it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::limits::MAX_DEPTH;
use crate::foundation::{Error, Ratio, Result};

/// For the properties of one node or resource. It holds the words that follow a property's name in a message, of
/// which the generator's own have none.
#[derive(Default)]
pub struct PropertyReader(String);

impl PropertyReader {
    pub fn named(kind: &str, name: &str) -> Self {
        Self::titled(&format!("{kind} \"{name}\""))
    }

    pub fn titled(title: &str) -> Self {
        Self(format!(" of {title}"))
    }

    /// What messages call the property.
    pub fn title_of(&self, property: &str) -> String {
        format!("{property}{}", self.0)
    }

    pub fn error(&self, property: &str, value: impl Display, demand: impl Into<String>) -> Error {
        Error::setting(self.title_of(property), value, demand)
    }

    pub fn range<T: PartialOrd + Display>(
        &self,
        name: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<()> {
        let demand = || format!("must be from {} to {}", range.start(), range.end());
        if range.contains(&value) {
            Ok(())
        } else {
            Err(self.error(name, value, demand()))
        }
    }

    /// The engine's integers have 64 bits, and the core's 32.
    pub fn int(&self, property: &str, value: i64) -> Result<i32> {
        value
            .try_into()
            .map_err(|_| self.error(property, value, "must be far nearer to 0"))
    }

    pub fn ratio(&self, property: &str, value: f64) -> Result<Ratio> {
        Ratio::from_f64(value).ok_or_else(|| self.error(property, value, "must be a finite number"))
    }

    /// One of the constants that begin with `prefix`, which count from 0 in the order of `all`.
    pub fn choice<T: Copy>(
        &self,
        property: &str,
        value: i64,
        prefix: &str,
        all: &[T],
    ) -> Result<T> {
        let demand = || {
            format!(
                "must be one of the {prefix} constants, from 0 to {}",
                all.len() - 1
            )
        };
        let choice = usize::try_from(value).ok().and_then(|index| all.get(index));
        choice
            .copied()
            .ok_or_else(|| self.error(property, value, demand()))
    }

    pub(super) fn at_most<T: PartialOrd + Display>(
        &self,
        name: &str,
        value: T,
        most: T,
    ) -> Result<()> {
        if value <= most {
            Ok(())
        } else {
            Err(self.error(name, value, format!("must be at most {most}")))
        }
    }

    pub(crate) fn ordered(
        &self,
        (lower, low): (&str, i32),
        (upper, high): (&str, i32),
    ) -> Result<()> {
        let demand = || format!("must not exceed {upper} ({high})");
        if low <= high {
            Ok(())
        } else {
            Err(self.error(lower, low, demand()))
        }
    }

    pub(super) fn depths(&self, min: i32, max: i32) -> Result<()> {
        self.range("min_depth", min, 0..=MAX_DEPTH)?;
        self.range("max_depth", max, -1..=MAX_DEPTH)?;
        if max == -1 {
            Ok(())
        } else {
            self.ordered(("min_depth", min), ("max_depth", max))
        }
    }
}
