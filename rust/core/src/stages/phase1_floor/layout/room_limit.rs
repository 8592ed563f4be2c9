//! The check that the rooms which the settings ask for can fit in the map.

use std::fmt::Display;

use crate::foundation::{Error, Result};
use crate::grid::Cell;

/// The largest room that the map has space for, and the property to raise for a larger one.
pub(crate) struct RoomLimit {
    pub size: Cell,
    pub property: &'static str,
}

impl RoomLimit {
    /// Blames the `value` of `property` if a room of `size` cannot fit.
    pub(super) fn require(&self, size: Cell, property: &str, value: impl Display) -> Result<()> {
        let width = self.size.x.max(0);
        let height = self.size.y.max(0);
        if size.x <= width && size.y <= height {
            return Ok(());
        }
        let demand = format!(
            "a room can be at most {width} by {height} here. Lower it, or raise {}",
            self.property
        );
        Err(Error::setting(property, value, demand))
    }
}
