//! Converts between a set and a byte for each cell.

use super::BitGrid;
use crate::grid::Cell;

impl BitGrid {
    /// The cells whose byte has this bit. `bytes` has one for each cell, in reading order.
    pub(crate) fn from_bytes(size: Cell, bytes: &[u8], bit: u32) -> Self {
        Self::from_words(size, |Cell { x, y }| {
            let start = (y * size.x + x) as usize;
            let length = (size.x - x).min(64) as usize;
            let (eights, rest) = bytes[start..start + length].as_chunks::<8>();
            let mut word = 0;
            for (index, &eight) in eights.iter().enumerate() {
                // The product gathers one bit of each byte in its highest byte.
                let bits = u64::from_le_bytes(eight) >> bit & 0x0101_0101_0101_0101;
                word |= (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
            }
            for (index, byte) in (8 * eights.len()..).zip(rest) {
                word |= u64::from(byte >> bit & 1) << index;
            }
            word
        })
    }

    /// Adds `amount` to the byte of every cell in the set. `bytes` has one for each cell, row by
    /// row.
    pub(crate) fn add_to_bytes(&self, bytes: &mut [u8], amount: u8) {
        let byte_rows = bytes.chunks_mut(self.size.x as usize);
        for (words, byte_row) in self.words.chunks(self.stride).zip(byte_rows) {
            for (&word, bytes) in words.iter().zip(byte_row.chunks_mut(64)) {
                if word != 0 {
                    add_where_set(word, bytes, amount);
                }
            }
        }
    }
}

/// Adds `amount` to each of up to 64 bytes whose bit is set in `word`, eight bytes at a time.
#[inline]
fn add_where_set(word: u64, bytes: &mut [u8], amount: u8) {
    /// The eight bits of the index, each in a byte of its own.
    const SPREAD: [u64; 256] = {
        let mut table = [0; 256];
        let mut bits = 1;
        while bits < 256 {
            table[bits] = table[bits >> 1] << 8 | bits as u64 & 1;
            bits += 1;
        }
        table
    };
    let (octets, rest) = bytes.as_chunks_mut();
    for (octet, bits) in octets.iter_mut().zip(word.to_le_bytes()) {
        let amounts = SPREAD[usize::from(bits)] * u64::from(amount);
        *octet = (u64::from_le_bytes(*octet) + amounts).to_le_bytes();
    }
    for (byte, bit) in rest.iter_mut().zip(octets.len() * 8..) {
        *byte += (word >> bit & 1) as u8 * amount;
    }
}
