//! The ranges that settings must keep to. `docs/compatibility.md` lists them for users.

use std::ops::RangeInclusive;

use crate::foundation::Ratio;

pub const MAX_SPAWNS: usize = 100_000;
pub const MAX_WALL_THICKNESS: i32 = 8;
pub const MAX_PREFAB_SIDE: i32 = 256;
pub const CHUNK_SIZES: RangeInclusive<i32> = 16..=256;

pub(super) const MAX_ROOMS: i32 = 100_000;
pub(super) const MAX_DEPTH: i32 = 1_000_000;
pub(super) const MAP_SIDES: RangeInclusive<i32> = 8..=4096;
pub(super) const ROOM_SIDES: RangeInclusive<i32> = 3..=4094;
pub(super) const SHARE: RangeInclusive<Ratio> = Ratio::ZERO..=Ratio::ONE;

/// Whether `depth` lies between the two limits. A `max_depth` of -1 is no limit.
pub(super) fn is_within_depths(depth: i32, min_depth: i32, max_depth: i32) -> bool {
    depth >= min_depth && (max_depth == -1 || depth <= max_depth)
}

/// The flags of all four sides.
pub(super) const ALL_SIDES: i32 = 15;
