//! The three themes, and the sets of tiles that each is made of.

mod cave;
mod dungeon;
mod temple;

use crate::canvas::Canvas;
use crate::neighbours::Neighbours;
use crate::tile::{Role, Tile};

pub(crate) struct Theme {
    pub(crate) name: &'static str,
    pub(crate) terrain_name: &'static str,
    pub(crate) terrain_colour: &'static str,
    pub(crate) decor_density: f32,
    /// In atlas order. Wall variants come last, so that adding one moves no other tile.
    pub(crate) groups: Vec<Vec<Tile>>,
}

/// In the order of their source ids.
pub(crate) fn all() -> [Theme; 3] {
    [dungeon::theme(), cave::theme(), temple::theme()]
}

/// Draws a wall tile. Tiles of any two seeds join.
type Wall = fn(Neighbours, i32) -> Canvas;

/// A weight, and the function that adds something to a wall's face.
type Ornament = (f32, fn(&Canvas) -> Canvas);

pub(crate) fn walls(wall: Wall) -> Vec<Tile> {
    Neighbours::all()
        .map(|case| Tile {
            role: Role::Wall(case),
            probability: 1.0,
            image: wall(case, 0),
        })
        .collect()
}

/// More tiles for the straight walls, where repetition would show.
pub(crate) fn wall_variants(wall: Wall, ornaments: &[Ornament]) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for case in Neighbours::FACING.into_iter().chain(Neighbours::FACELESS) {
        for seed in 1..=2 {
            tiles.push(Tile {
                role: Role::Wall(case),
                probability: 1.0,
                image: wall(case, seed),
            });
        }
    }
    for case in Neighbours::FACING {
        for &(probability, add) in ornaments {
            tiles.push(Tile {
                role: Role::Wall(case),
                probability,
                image: add(&wall(case, 0)),
            });
        }
    }
    tiles
}

pub(crate) fn floors(variants: impl IntoIterator<Item = (f32, Canvas)>) -> Vec<Tile> {
    variants
        .into_iter()
        .map(|(probability, image)| Tile {
            role: Role::Floor,
            probability,
            image,
        })
        .collect()
}

fn decor(sprites: &[(f32, &str)]) -> Vec<Tile> {
    let tile = |&(probability, text)| Tile {
        role: Role::Decor,
        probability,
        image: Canvas::centred(text),
    };
    sprites.iter().map(tile).collect()
}
