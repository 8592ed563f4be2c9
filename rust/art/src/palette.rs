//! Colours, and the letters that stand for them in the text sprites.

/// Red, green, blue and straight alpha.
pub(crate) type Colour = [u8; 4];

pub(crate) const CLEAR: Colour = [0; 4];

/// The inside of solid rock. All themes share it, so that their zones meet without a seam.
pub(crate) const DEEP_ROCK: Colour = rgb(0x14111b);

pub(crate) const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, 255]
}

pub(crate) const fn faded([red, green, blue, _]: Colour, alpha: u8) -> Colour {
    [red, green, blue, alpha]
}

/// `top` laid over `bottom`.
pub(crate) fn over(top: Colour, bottom: Colour) -> Colour {
    let top_share = u32::from(top[3]) * 255;
    let bottom_share = u32::from(bottom[3]) * u32::from(255 - top[3]);
    let total = top_share + bottom_share;
    if total == 0 {
        return CLEAR;
    }
    let mix = |i: usize| {
        ((u32::from(top[i]) * top_share + u32::from(bottom[i]) * bottom_share) / total) as u8
    };
    [mix(0), mix(1), mix(2), (total / 255) as u8]
}

/// The shades of one material, darkest first.
#[derive(Clone, Copy)]
pub(crate) struct Ramp(pub(crate) &'static [u32]);

impl Ramp {
    /// A level out of range gives the darkest or the lightest shade, so that shading can add and
    /// subtract freely.
    pub(crate) fn shade(self, level: i32) -> Colour {
        rgb(self.0[level.clamp(0, self.0.len() as i32 - 1) as usize])
    }
}

/// The colour of one character of a text sprite. A capital is the darker shade of its letter.
pub(crate) fn ink(letter: char) -> Colour {
    match letter {
        '.' => CLEAR,
        // Shadow and light let the ground through, so one sprite suits every theme.
        '-' => faded(DEEP_ROCK, 70),
        '=' => faded(DEEP_ROCK, 150),
        '+' => faded(ink('w'), 40),
        '*' => faded(ink('w'), 110),
        'k' => DEEP_ROCK,
        'w' => rgb(0xf6f2e8),
        'b' => rgb(0xd8cdb4), // bone
        'B' => rgb(0x9c917f),
        'i' => rgb(0xb4c0d2), // iron
        'I' => rgb(0x737f9b),
        'j' => rgb(0x414760),
        't' => rgb(0xc48a4e), // timber
        'T' => rgb(0x98602f),
        'u' => rgb(0x5c3622),
        'y' => rgb(0xffe884), // gold and flame
        'Y' => rgb(0xf2b23c),
        'o' => rgb(0xe8722a),
        'O' => rgb(0xa86a24),
        'p' => rgb(0xffa3a0), // red
        'r' => rgb(0xd8434a),
        'R' => rgb(0x8c2540),
        'l' => rgb(0xb0e468), // green
        'g' => rgb(0x62b04c),
        'G' => rgb(0x2f7246),
        'm' => rgb(0x668748), // moss
        'M' => rgb(0x44603e),
        'c' => rgb(0xb4f6f0), // crystal and water
        'C' => rgb(0x48c2d2),
        'n' => rgb(0x25708f),
        'a' => rgb(0x548ce6), // azure
        'A' => rgb(0x304ea2),
        'v' => rgb(0xa87ade), // violet
        'V' => rgb(0x6846a0),
        's' => rgb(0xf5c396), // skin
        'S' => rgb(0xcf8f6a),
        '1' => rgb(0x37323f), // stone, darkest first
        '2' => rgb(0x5b5563),
        '3' => rgb(0x837c85),
        '4' => rgb(0xaaa3a3),
        '5' => rgb(0xd0c9c0),
        _ => panic!("no colour for {letter:?}"),
    }
}
