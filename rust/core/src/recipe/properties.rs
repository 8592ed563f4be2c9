//! Converts and checks single properties, and names their owner in errors. Validation and the
//! binding share it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Placement;
use super::limits::MAX_DEPTH;
use crate::foundation::{Error, Ratio, Result};
use crate::grid::Side;

/// Reads the properties of one node or resource. The default is for the generator's own.
#[derive(Default)]
pub struct PropertyReader {
    /// The words that follow a property's name in a message, such as ` of zone "cave"`.
    owner: String,
}

impl PropertyReader {
    pub fn named(kind: &str, name: &str) -> Self {
        Self::titled(&format!("{kind} \"{name}\""))
    }

    pub fn titled(title: &str) -> Self {
        Self {
            owner: format!(" of {title}"),
        }
    }

    /// What messages call the property.
    pub fn title_of(&self, property: &str) -> String {
        format!("{property}{}", self.owner)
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
        if range.contains(&value) {
            return Ok(());
        }
        let demand = format!("must be from {} to {}", range.start(), range.end());
        Err(self.error(name, value, demand))
    }

    /// Narrows one of the engine's 64-bit integers to the core's 32 bits.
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
        if let Ok(index) = usize::try_from(value)
            && let Some(&choice) = all.get(index)
        {
            return Ok(choice);
        }
        let last = all.len() - 1;
        let demand = format!("must be one of the {prefix} constants, from 0 to {last}");
        Err(self.error(property, value, demand))
    }

    /// A spawn rule's `placement`, by the number of its constant.
    pub fn placement(&self, value: i64) -> Result<Placement> {
        let numbers = Placement::ALL.map(|placement| placement as i64);
        if let Some(index) = numbers.iter().position(|&number| number == value) {
            return Ok(Placement::ALL[index]);
        }
        let stretches: Vec<String> = numbers
            .chunk_by(|a, b| a + 1 == *b)
            .map(|stretch| match stretch {
                [first, .., last] => format!("from {first} to {last}"),
                _ => stretch[0].to_string(),
            })
            .collect();
        let demand = format!(
            "must be one of the PLACE_ constants, {}",
            stretches.join(", or ")
        );
        Err(self.error("placement", value, demand))
    }

    /// The side that one of the `DOOR_` constants stands for.
    pub fn side(&self, property: &str, value: i64) -> Result<Side> {
        let side = Side::ALL
            .into_iter()
            .find(|side| i64::from(side.flag()) == value);
        let demand = "must be one of the DOOR_ constants: 1, 2, 4 or 8";
        side.ok_or_else(|| self.error(property, value, demand))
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

    /// Checks that the first property does not exceed the second. Each is a name and a value.
    pub(crate) fn ordered(
        &self,
        (low_name, low): (&str, i32),
        (high_name, high): (&str, i32),
    ) -> Result<()> {
        if low <= high {
            return Ok(());
        }
        let demand = format!("must not exceed {high_name} ({high})");
        Err(self.error(low_name, low, demand))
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

/// Checks that an array has at most `most` entries, and that their names are unique.
pub(super) fn check_array<'a>(
    array: &str,
    most: usize,
    names: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    PropertyReader::default().at_most(&format!("The size of {array}"), names.len(), most)?;
    let mut seen = BTreeSet::new();
    for name in names {
        let is_new = seen.insert(name);
        if !is_new {
            return Err(Error::setting(
                format!("A name in {array}"),
                format!("\"{name}\" twice"),
                "must be unique",
            ));
        }
    }
    Ok(())
}
