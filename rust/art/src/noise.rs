//! Repeatable randomness, in integers so that every platform draws the same pixels.

/// A number below `bound` that depends only on the arguments.
pub(crate) fn roll(seed: i32, x: i32, y: i32, bound: u32) -> i32 {
    let mut hash = 0x9e37_79b9_u32;
    for part in [seed, x, y] {
        hash = (hash ^ part as u32).wrapping_mul(0x85eb_ca6b);
        hash ^= hash >> 15;
    }
    ((hash.wrapping_mul(0xc2b2_ae35) >> 16) % bound) as i32
}
