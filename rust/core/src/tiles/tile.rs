//! One tile of a TileSet, with its flips and turns.

/// A tile as a TileMapLayer stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub source: u16,
    pub atlas: [u16; 2],
    /// The alternative's id and the three transform bits, or a scene tile's id.
    pub alternative: u16,
}

impl Tile {
    pub const FLIP_H: u16 = 1 << 12;
    pub const FLIP_V: u16 = 1 << 13;
    pub const TRANSPOSE: u16 = 1 << 14;

    /// The tile without its transform bits, as its TileSet knows it.
    pub fn untransformed(self) -> Tile {
        Tile {
            alternative: self.alternative & !(Self::FLIP_H | Self::FLIP_V | Self::TRANSPOSE),
            ..self
        }
    }

    pub fn toggled(self, bits: u16) -> Tile {
        Tile {
            alternative: self.alternative ^ bits,
            ..self
        }
    }

    /// The tile as it looks after these flips. The engine transposes first, so earlier flips trade
    /// axes.
    pub(super) fn flipped(self, flips: u16) -> Tile {
        let flips_differ =
            (self.alternative & Self::FLIP_H == 0) != (self.alternative & Self::FLIP_V == 0);
        let trades_axes = flips & Self::TRANSPOSE != 0 && flips_differ;
        let flipped = self.toggled(flips);
        if trades_axes {
            flipped.toggled(Self::FLIP_H | Self::FLIP_V)
        } else {
            flipped
        }
    }

    /// How many tiles apart the two lie in their atlas. A tile of another source counts as far
    /// away.
    pub(super) fn distance_in_atlas(self, other: Tile) -> i32 {
        let columns = self.atlas[0].abs_diff(other.atlas[0]);
        let rows = self.atlas[1].abs_diff(other.atlas[1]);
        i32::from(columns.max(rows)) + 16 * i32::from(self.source.abs_diff(other.source))
    }

    /// The tile after a quarter turn clockwise.
    pub(super) fn turned(self) -> Tile {
        self.flipped(Self::TRANSPOSE | Self::FLIP_H)
    }
}
