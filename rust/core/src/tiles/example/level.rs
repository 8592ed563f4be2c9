//! What the binding tells the core about an example: its tiles, its layers, its nodes and the
//! user's marks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::picture::Colors;
use super::{Label, TilePicture};
use crate::grid::{Cell, Side};
use crate::tiles::{Collision, LayerTile, Painting, TerrainSet, Tile};

/// The tiles of one cell, in the order of drawing.
pub(super) type Stack = Vec<LayerTile>;

pub struct ExampleLevel<'a> {
    pub painting: Painting,
    pub layers: Vec<LayerFacts>,
    pub nodes: Vec<NodeFacts>,
    pub art: Art<'a>,
    /// The user's marks, by their cells in the scene.
    pub marks: BTreeMap<Cell, Label>,
    /// The tiles of the theme's floor brush.
    pub floor_tiles: BTreeSet<LayerTile>,
    pub is_isometric: bool,
}

impl<'a> ExampleLevel<'a> {
    /// A square level about which nothing is known but its tiles.
    pub fn new(painting: Painting, art: Art<'a>) -> Self {
        Self {
            painting,
            layers: Vec::new(),
            nodes: Vec::new(),
            art,
            marks: BTreeMap::new(),
            floor_tiles: BTreeSet::new(),
            is_isometric: false,
        }
    }
}

/// What a name in the scene says that something is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Unknown,
    Wall,
    Door,
    /// It tells the game where things are, or cannot be seen.
    Marker,
}

#[derive(Default)]
pub struct LayerFacts {
    pub purpose: Purpose,
    pub terrains: Vec<TerrainSet>,
}

/// A node that can be seen, and might be a door.
#[derive(Clone, Copy)]
pub struct NodeFacts {
    /// The scene's cell under the middle of its picture's lower part.
    pub cell: Cell,
    pub purpose: Purpose,
    /// Equal for nodes that are drawn with the same pictures.
    pub look_hash: u64,
}

#[derive(Clone, Default)]
pub struct TileFacts {
    pub picture: TilePicture,
    pub collision: Collision,
    /// Whether it is a platform of a side view, which then counts as having no collision.
    pub is_one_way: bool,
    /// Whether its custom data or the name of its terrain calls it a wall.
    pub is_called_wall: bool,
    /// Equal for tiles that a game cannot tell apart by their custom data. A scene tile has one of
    /// its own.
    pub data_hash: u64,
}

/// The TileSets of an example's layers. Only the tiles that matter are asked about.
pub trait TileSets {
    fn facts(&self, tile: LayerTile) -> TileFacts;
    /// Every tile in the atlases of the layer's TileSet.
    fn tiles_of(&self, layer: usize) -> Vec<Tile>;
    /// Whether the pictures of two tiles have the same size and origin.
    fn have_one_frame(&self, layer: usize, tiles: [Tile; 2]) -> bool;
}

/// Answers questions about tiles and stacks, and asks the TileSets only once.
pub struct Art<'a> {
    pub(super) tile_sets: &'a dyn TileSets,
    facts: RefCell<HashMap<LayerTile, Rc<TileFacts>>>,
    pictures: RefCell<HashMap<Stack, Rc<TilePicture>>>,
}

/// The greatest distances between two variants of one tile: dot by dot, in their average colours,
/// and along each edge.
const VARIANT_DISTANCE: u32 = 16;
const VARIANT_COARSE_DISTANCE: u32 = 6;
const VARIANT_EDGE_DISTANCE: u32 = 22;
/// The palettes of two pieces of one material are nearer than this.
pub(super) const MATERIAL_DISTANCE: u32 = 14;
/// Tiles that lie further apart than this in their atlas are seldom of one material.
pub(super) const NEAR_IN_ATLAS: i32 = 6;

impl<'a> Art<'a> {
    pub fn new(tile_sets: &'a dyn TileSets) -> Self {
        Self {
            tile_sets,
            facts: RefCell::default(),
            pictures: RefCell::default(),
        }
    }

    pub(super) fn facts(&self, tile: LayerTile) -> Rc<TileFacts> {
        self.facts
            .borrow_mut()
            .entry(tile)
            .or_insert_with(|| self.tile_sets.facts(tile).into())
            .clone()
    }

    pub(super) fn picture(&self, stack: &[LayerTile]) -> Rc<TilePicture> {
        if let Some(known) = self.pictures.borrow().get(stack) {
            return known.clone();
        }
        let mut picture = TilePicture::default();
        for &tile in stack {
            picture.draw_over(&self.facts(tile).picture);
        }
        let picture = Rc::new(picture);
        self.pictures
            .borrow_mut()
            .insert(stack.to_vec(), picture.clone());
        picture
    }

    pub fn collides(&self, stack: &[LayerTile]) -> bool {
        stack
            .iter()
            .any(|&tile| self.facts(tile).collision != Collision::None)
    }

    /// Whether one stack could take the other's place without a seam.
    pub(super) fn look_alike(&self, first: &[LayerTile], second: &[LayerTile]) -> bool {
        if first == second {
            return true;
        }
        let have_one_top_tile = first.last() == second.last();
        let first = self.picture(first);
        let second = self.picture(second);
        (have_one_top_tile || first.can_be_compared_with(&second))
            && first.distance(&second) <= VARIANT_DISTANCE
            && first.coarse_distance(&second) <= VARIANT_COARSE_DISTANCE
            && Side::ALL
                .into_iter()
                .all(|side| first.edge_distance(&second, side) <= VARIANT_EDGE_DISTANCE)
    }

    /// Whether the stack is `floor` with a crack, an edge or a shadow, and so does not cover it.
    pub(super) fn shows(&self, stack: &[LayerTile], floor: &[LayerTile]) -> bool {
        let own = self.picture(stack);
        let wanted = self.picture(floor);
        if !own.can_be_compared_with(&wanted) {
            return top_layer(stack) == top_layer(floor);
        }
        own.share_showing(&wanted) >= 35 || self.look_alike(stack, floor)
    }

    /// How far the colours of the stack's top tile are from those of the other's.
    pub(super) fn material_distance(&self, stack: &[LayerTile], other: &[LayerTile]) -> u32 {
        let own = self.picture(top_of(stack));
        let palette = Colors::of([self.picture(top_of(other))]);
        own.palette_distance(&palette)
    }
}

pub(super) fn top_layer(stack: &[LayerTile]) -> Option<usize> {
    stack.last().map(|&(layer, _)| layer)
}

/// The stack's top tile, as a stack of its own.
pub(super) fn top_of(stack: &[LayerTile]) -> &[LayerTile] {
    &stack[stack.len().saturating_sub(1)..]
}
