//! Learns how many tiles fit into a frame's budget. The binding's view times each slice, and
//! reports it here.
//!
//! A clock cannot end a slice, because most of its cost comes afterwards, in the layer's update.

/// The share of a budget to aim for, which leaves room for a slice that runs slow.
const AIM: f64 = 0.85;
/// A slice may always have this many tiles, however slow the last one was.
const LEAST_ALLOWANCE: usize = 16;

#[derive(Clone, Copy)]
pub struct Pace {
    /// How many tiles the next slice may have.
    pub allowance: usize,
}

impl Pace {
    pub const FIRST: Self = Self { allowance: 256 };

    /// The pace after a slice of `tiles` took `share` of the budget. A short slice is no reason to
    /// speed up.
    pub fn after(self, tiles: usize, share: f64) -> Self {
        let allowance = self.allowance as f64;
        let fitting = tiles as f64 * AIM / share;
        let is_short = 2 * tiles < self.allowance && share < AIM;
        let next = if is_short {
            allowance
        } else {
            fitting.clamp(0.5 * allowance, 1.5 * allowance)
        };
        Self {
            allowance: (next as usize).max(LEAST_ALLOWANCE),
        }
    }
}
