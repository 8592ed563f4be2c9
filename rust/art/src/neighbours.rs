//! Which of a tile's eight neighbours are of its own terrain.

/// Godot's names for the peering bits, clockwise from the east.
const BITS: [&str; 8] = [
    "right_side",
    "bottom_right_corner",
    "bottom_side",
    "bottom_left_corner",
    "left_side",
    "top_left_corner",
    "top_side",
    "top_right_corner",
];

/// One bit for each entry of `BITS`, lowest first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Neighbours(u8);

impl Neighbours {
    pub(crate) const SURROUNDED: Self = Self(u8::MAX);

    /// Straight walls with a front face: a room's north wall, and a thin wall between two rooms.
    pub(crate) const FACING: [Self; 2] = [Self(0b1111_0001), Self(0b0001_0001)];

    /// The other straight walls: a room's south, west and east wall, and a thin north-south wall.
    pub(crate) const FACELESS: [Self; 4] = [
        Self(0b0001_1111),
        Self(0b0111_1100),
        Self(0b1100_0111),
        Self(0b0100_0100),
    ];

    /// The straight edges of an area: its south, north, east and west one.
    pub(crate) const EDGES: [Self; 4] = [
        Self::FACING[0],
        Self::FACELESS[0],
        Self::FACELESS[1],
        Self::FACELESS[2],
    ];

    /// The outer and the inner corners of an area, which take turns along a diagonal edge.
    pub(crate) const CORNERS: [Self; 8] = [
        Self(0b0000_0111),
        Self(0b0001_1100),
        Self(0b0111_0000),
        Self(0b1100_0001),
        Self(0b1111_1101),
        Self(0b1111_0111),
        Self(0b1101_1111),
        Self(0b0111_1111),
    ];

    /// The straight pieces of a line one cell wide: east to west, and north to south.
    pub(crate) const LINES: [Self; 2] = [Self::FACING[1], Self::FACELESS[3]];

    /// The 47 cases in which a corner is set only together with both of its sides.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        const CORNERS: u8 = 0b1010_1010;
        let is_valid = |bits: &u8| {
            let between_set_bits = bits.rotate_left(1) & bits.rotate_right(1);
            bits & CORNERS & !between_set_bits == 0
        };
        (0..=u8::MAX).filter(is_valid).map(Self)
    }

    /// Whether the cell at this offset is of the same terrain. True for the offset (0, 0).
    pub(crate) fn is_alike(self, dx: i32, dy: i32) -> bool {
        let bit_at = [[5, 6, 7], [4, 0, 0], [3, 2, 1]];
        (dx, dy) == (0, 0) || self.has(bit_at[(dy + 1) as usize][(dx + 1) as usize])
    }

    pub(crate) fn peering_bits(self) -> impl Iterator<Item = &'static str> {
        (0..BITS.len())
            .filter(move |&bit| self.has(bit))
            .map(|bit| BITS[bit])
    }

    fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }
}
