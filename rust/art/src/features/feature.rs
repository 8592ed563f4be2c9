//! A feature's tiles, and where each lies in its image.

use crate::canvas::{Canvas, TILE};
use crate::neighbours::Neighbours;
use crate::palette::Colour;

/// The number of frames in every animation.
pub(crate) const FRAMES: i32 = 4;

const TILES_PER_ROW: usize = 8;

pub(crate) struct Feature {
    pub(crate) name: &'static str,
    /// Stands for the feature on a minimap, and in the TileSet editor.
    pub(crate) colour: Colour,
    pub(crate) body: Body,
    /// Frames a second, if its tiles have several.
    pub(crate) speed: Option<f32>,
    pub(crate) tiles: Vec<Tile>,
}

/// What a feature's tiles stop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Body {
    Open,
    /// Stops bodies, anywhere in the cell.
    Pit,
    /// Holds bodies from above, along the top of the cell.
    Platform,
    /// Stops bodies and light, within this polygon.
    Solid(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Terrain(Neighbours),
    Plain,
    /// A plain tile that may be mirrored either way.
    Flippable,
    /// Takes a plain tile's place where the feature runs up and down.
    Upright,
}

pub(crate) struct Tile {
    pub(crate) role: Role,
    /// Its weight among the tiles of the same role.
    pub(crate) probability: f32,
    pub(crate) frames: Vec<Canvas>,
}

impl Tile {
    pub(crate) fn still(role: Role, probability: f32, image: Canvas) -> Self {
        Self {
            role,
            probability,
            frames: vec![image],
        }
    }

    /// Its width and height in the atlas, in cells.
    pub(super) fn cells(&self) -> (usize, usize) {
        let (width, height) = self.frames[0].size();
        ((width / TILE) as usize, (height / TILE) as usize)
    }
}

/// The 47 patterns, then variants where repetition would show: the centre and the straight edges.
/// `draw` gives the frames for a pattern and a seed. Tiles of any two seeds must join.
pub(crate) fn terrain(draw: impl Fn(Neighbours, i32) -> Vec<Canvas>) -> Vec<Tile> {
    let centres = [Neighbours::SURROUNDED; 5];
    let edges = Neighbours::EDGES.into_iter().flat_map(|edge| [edge; 3]);
    let cases = Neighbours::all().chain(centres).chain(edges);
    cases
        .zip(1..)
        .map(|(case, seed)| Tile {
            role: Role::Terrain(case),
            probability: 1.0,
            frames: draw(case, seed),
        })
        .collect()
}

impl Feature {
    /// A tile's later frames lie to its right, where Godot looks for them.
    pub(crate) fn image(&self) -> Canvas {
        let rows: Vec<Vec<&Canvas>> = self
            .tiles
            .chunks(TILES_PER_ROW)
            .map(|row| row.iter().flat_map(|tile| &tile.frames).collect())
            .collect();
        Canvas::sheet(&rows)
    }

    /// Every tile with its atlas coordinates.
    pub(super) fn placed_tiles(&self) -> impl Iterator<Item = (usize, usize, &Tile)> {
        self.tiles.iter().enumerate().map(|(index, tile)| {
            let (columns, rows) = tile.cells();
            let x = index % TILES_PER_ROW * tile.frames.len() * columns;
            let y = index / TILES_PER_ROW * rows;
            (x, y, tile)
        })
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.tiles.iter().any(|tile| tile.role == role)
    }

    pub(super) fn is_terrain(&self) -> bool {
        self.has(Role::Terrain(Neighbours::SURROUNDED))
    }

    pub(crate) fn colour_text(&self) -> String {
        let [red, green, blue, _] = self.colour.map(|part| f32::from(part) / 255.0);
        format!("Color({red:.2}, {green:.2}, {blue:.2}, 1)")
    }
}
