//! The Marker2D nodes of a room's scene, and what their names make of them.

use godot::classes::{Marker2D, TileMapLayer};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::TileGrid;

use crate::engine::{descendants, to_cell, transform_within};

#[derive(Clone)]
pub(crate) struct MarkerNode {
    pub name: String,
    /// From the scene's root. Errors give this, since many nodes may have one name.
    pub path: String,
    pub cell: Cell,
}

impl MarkerNode {
    /// The scene's Marker2D nodes, each with its cell on the layer `grid`.
    pub(super) fn all_in(
        root: &Gd<Node>,
        grid: &Gd<TileMapLayer>,
        tile_grid: TileGrid,
    ) -> Vec<Self> {
        let to_grid = transform_within(&grid.clone().upcast(), Some(root)).affine_inverse();
        let mut markers = Vec::new();
        for node in descendants(root) {
            if node.clone().try_cast::<Marker2D>().is_ok() {
                let position = to_grid * transform_within(&node, Some(root)).origin;
                markers.push(Self {
                    name: node.get_name().to_string(),
                    path: root.get_path_to(&node).to_string(),
                    cell: tile_grid.to_cell(to_cell(grid.local_to_map(position))),
                });
            }
        }
        markers
    }

    pub(super) fn is_entrance(&self) -> bool {
        self.name.to_lowercase().starts_with("entrance")
    }

    /// Whether it is an entrance whose name goes on with this word, as "entrance_in2" and
    /// "EntranceIn" do with "in", and "entrance_inner" does not.
    pub(super) fn is_way(&self, word: &str) -> bool {
        let name = self.name.to_lowercase();
        let after_entrance = name.strip_prefix("entrance").unwrap_or_default();
        let after_word = after_entrance
            .trim_start_matches([' ', '_', '-'])
            .strip_prefix(word);
        after_word.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    }
}
