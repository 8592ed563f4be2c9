//! How each attempt at a layout gets prefabs to face the right way. The later the attempt, the less
//! it asks for, and the last cannot fail.

use crate::grid::Rect;
use crate::pipeline::retries::LayoutAttempt;

/// The attempts of one kind together have about this many cells.
const CELLS_OF_ATTEMPTS: i64 = 1 << 20;
const MOST_BY_CHANCE: i64 = 24;
const MOST_DEMANDING: i64 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directing {
    /// No prefab has a direction.
    Needless,
    /// They are joined like any prefab, and must happen to lie between two parts of the map.
    ByChance,
    /// They are joined by their ways in, and each must find a way out.
    AllWaysOut,
    /// The same, but a way out may stay shut.
    SomeWaysOut,
    NoWaysOut,
}

/// How many attempts there are of the kinds that may fail.
#[derive(Clone, Copy)]
pub(super) struct DirectingAttempts {
    by_chance: i64,
    demanding: i64,
}

impl DirectingAttempts {
    /// Organic floor goes all round a prefab, so there chance would never do.
    pub(super) fn new(area: Rect, has_organic_floor: bool) -> Self {
        let affordable = CELLS_OF_ATTEMPTS / area.area();
        Self {
            by_chance: if has_organic_floor {
                0
            } else {
                affordable.min(MOST_BY_CHANCE)
            },
            demanding: affordable.min(MOST_DEMANDING),
        }
    }

    pub(super) fn count(self) -> i64 {
        self.by_chance + self.demanding
    }

    pub(super) fn at(self, attempt: LayoutAttempt) -> Directing {
        if attempt.is_last() {
            Directing::NoWaysOut
        } else if attempt.number <= self.by_chance {
            Directing::ByChance
        } else if attempt.number <= self.count() {
            Directing::AllWaysOut
        } else {
            Directing::SomeWaysOut
        }
    }
}
