//! Which of a wall's eight neighbours are wall too.

/// Godot's name for each peering bit, and the neighbour that it stands for.
const BITS: [(&str, (i32, i32)); 8] = [
    ("right_side", (1, 0)),
    ("bottom_right_corner", (1, 1)),
    ("bottom_side", (0, 1)),
    ("bottom_left_corner", (-1, 1)),
    ("left_side", (-1, 0)),
    ("top_left_corner", (-1, -1)),
    ("top_side", (0, -1)),
    ("top_right_corner", (1, -1)),
];

/// One bit for each entry of `BITS`, lowest first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Neighbours(u8);

impl Neighbours {
    /// Straight walls with a front face: a room's north wall, and a thin wall between two rooms.
    pub(crate) const FACING: [Self; 2] = [Self(0b1111_0001), Self(0b0001_0001)];

    /// The other straight walls: a room's south, west and east wall, and a thin north-south wall.
    pub(crate) const FACELESS: [Self; 4] =
        [Self(0b0001_1111), Self(0b0111_1100), Self(0b1100_0111), Self(0b0100_0100)];

    /// The 47 cases in which a corner is set only together with both of its sides.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        const CORNERS: u8 = 0b1010_1010;
        let valid = |bits: &u8| bits & CORNERS & !(bits.rotate_left(1) & bits.rotate_right(1)) == 0;
        (0..=u8::MAX).filter(valid).map(Self)
    }

    /// Whether the cell at this offset is wall. The tile's own cell is.
    pub(crate) fn is_wall(self, dx: i32, dy: i32) -> bool {
        (dx, dy) == (0, 0) || self.set_bits().any(|(_, offset)| offset == (dx, dy))
    }

    pub(crate) fn peering_bits(self) -> impl Iterator<Item = &'static str> {
        self.set_bits().map(|(name, _)| name)
    }

    fn set_bits(self) -> impl Iterator<Item = (&'static str, (i32, i32))> {
        (0..8).filter(move |i| self.0 >> i & 1 == 1).map(|i| BITS[i])
    }
}
