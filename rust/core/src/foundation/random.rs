//! Seeds and random draws, for the stages and for tile choice. Every released map depends on these
//! exact numbers.

use rand_core::RngCore;
use rand_pcg::Pcg32;
use unicode_normalization::UnicodeNormalization;

use super::{EXACT_IN_JSON, Ratio};
use crate::grid::{Cell, Rect};

/// The root of a family of independent random streams and position hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seed(u64);

impl Seed {
    pub(crate) fn new(value: i64) -> Self {
        Self(scramble(value as u64))
    }

    /// The seed of one stage, zone or rule, so that its draws never shift another's.
    pub(crate) fn named(self, name: &str) -> Self {
        self.numbered(hash_bytes(name.bytes()) as i64)
    }

    pub(crate) fn numbered(self, number: i64) -> Self {
        let offset = (number as u64).wrapping_mul(0xd134_2543_de82_ef95);
        Self(scramble(self.0.wrapping_add(offset)))
    }

    pub(crate) fn at(self, cell: Cell) -> Self {
        self.numbered(i64::from(cell.y) << 32 | i64::from(cell.x as u32))
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// This seed as a number in `0..limit`.
    pub(crate) fn below(self, limit: u32) -> u32 {
        (((self.0 >> 32) * u64::from(limit)) >> 32) as u32
    }

    pub(crate) fn rng(self) -> Rng {
        Rng(Pcg32::new(self.0, scramble(self.0)))
    }
}

/// The SplitMix64 step: a bijection that spreads each input bit over the output.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// 64-bit FNV-1a.
pub(crate) fn hash_bytes(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// The seed that a player's text stands for, whatever its letter case and outer spaces.
///
/// A whole number means itself. Other text gives a number below 2^53.
pub fn seed_from_text(text: &str) -> i64 {
    // Pasted text often brings invisible marks along, and a keyboard may type an accent apart from
    // its letter.
    let is_invisible = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    let plain: String = text.trim_matches(is_invisible).nfkc().collect();
    if let Ok(number) = plain.parse() {
        return number;
    }
    let hash = hash_bytes(plain.to_lowercase().bytes());
    (scramble(hash) % EXACT_IN_JSON) as i64
}

/// A stream of draws. The range arithmetic is ours, since a library's may change between versions.
pub(crate) struct Rng(Pcg32);

impl Rng {
    /// A number in `0..limit`, or 0 if that is empty. The bias is below `limit / 2^32`.
    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(limit)) >> 32) as u32
    }

    /// A number in `low..=high`.
    pub(crate) fn between(&mut self, low: i32, high: i32) -> i32 {
        debug_assert!(low <= high);
        low + self.below((high - low + 1) as u32) as i32
    }

    pub(crate) fn index(&mut self, len: usize) -> usize {
        self.below(len as u32) as usize
    }

    pub(crate) fn coin(&mut self) -> bool {
        self.below(2) == 1
    }

    pub(crate) fn chance(&mut self, odds: Ratio) -> bool {
        i64::from(self.below(Ratio::ONE.millionths() as u32)) < odds.millionths()
    }

    pub(crate) fn cell_in(&mut self, rect: Rect) -> Cell {
        Cell::new(
            self.between(rect.min.x, rect.end.x - 1),
            self.between(rect.min.y, rect.end.y - 1),
        )
    }

    /// A rectangle of `size` somewhere in `bounds`, which must be large enough.
    pub(crate) fn rect_in(&mut self, bounds: Rect, size: Cell) -> Rect {
        let corners = Rect {
            min: bounds.min,
            end: bounds.end - size + Cell::splat(1),
        };
        Rect::new(self.cell_in(corners), size)
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.index(items.len())).copied()
    }

    /// The index of one weight, drawn in proportion to it. `None` if all are zero.
    pub(crate) fn weighted(&mut self, weights: &[i64]) -> Option<usize> {
        let total: i64 = weights.iter().sum();
        let mut ticket = ((i128::from(self.0.next_u32()) * i128::from(total)) >> 32) as i64;
        for (index, weight) in weights.iter().enumerate() {
            ticket -= weight;
            if ticket < 0 {
                return Some(index);
            }
        }
        None
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.index(i + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_seeds_ignore_how_the_text_was_typed() {
        for typed in ["  Café ", "CAFÉ\r\n", "\u{feff}cafe\u{301}", "\u{a0}café"] {
            assert_eq!(seed_from_text(typed), seed_from_text("café"), "{typed:?}");
        }
        assert_ne!(seed_from_text("cafe"), seed_from_text("café"));
    }

    #[test]
    fn whole_numbers_mean_themselves() {
        assert_eq!([" 42 ", "+42", "042", "４２"].map(seed_from_text), [42; 4]);
        assert_eq!(seed_from_text("-9223372036854775808"), i64::MIN);
    }

    #[test]
    fn text_seeds_are_frozen() {
        let expected = [417820519497520, 5191981287251218, 232252734484288];
        assert_eq!(["", "dragon", "2026-12-25"].map(seed_from_text), expected);
    }
}
