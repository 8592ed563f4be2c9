//! The items that one map may show. The core knows each by its index and its shape.

use std::f32::consts::FRAC_PI_2;

use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;
use mapgen_core::tiles::meshes::{CELL, Model, Shape};

use super::shapes::shape_of;

/// What a GridMap must have to show an item.
#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    pub library: Gd<MeshLibrary>,
    /// The GridMap's `cell_scale`.
    pub scale: real,
    pub collides: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Item {
    /// An index into the sources, for an even and for an odd number of quarter turns.
    pub sources: [usize; 2],
    pub id: i32,
    /// The GridMap's index of its orientation, for each number of quarter turns.
    pub orientations: [i32; 4],
}

pub(crate) struct Models {
    pub cell_size: Vector3,
    /// How far above the foot of level 0 the core's heights begin.
    pub origin_height: real,
    pub sources: Vec<Source>,
    /// These two have an entry for each model.
    pub items: Vec<Item>,
    pub shapes: Vec<Shape>,
}

impl Source {
    pub(crate) fn of(library: Gd<MeshLibrary>) -> Self {
        Self {
            library,
            scale: 1.0,
            collides: true,
        }
    }

    pub(crate) fn without_collision(&self) -> Self {
        Self {
            collides: false,
            ..self.clone()
        }
    }

    /// The ids of its items, and their names.
    pub(crate) fn names(&self) -> (Vec<i32>, Vec<String>) {
        let ids = self.library.get_item_list().to_vec();
        let names = ids
            .iter()
            .map(|&id| self.library.get_item_name(id).to_string())
            .collect();
        (ids, names)
    }
}

impl Models {
    pub(crate) fn new(cell_size: Vector3, origin_height: real) -> Self {
        Self {
            cell_size,
            origin_height,
            sources: Vec::new(),
            items: Vec::new(),
            shapes: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, source: &Source, id: i32) -> Model {
        self.add_tilted([source; 2], id, Basis::IDENTITY)
    }

    pub(crate) fn add_all(&mut self, source: &Source, ids: &[i32]) -> Vec<Model> {
        ids.iter().map(|&id| self.add(source, id)).collect()
    }

    /// `sources` are for an even and an odd number of turns, and `tilt` is how it lies before those.
    pub(crate) fn add_tilted(&mut self, sources: [&Source; 2], id: i32, tilt: Basis) -> Model {
        // Only a node can look an orientation up.
        let grid = GridMap::new_alloc();
        let orientations = [0, 1, 2, 3]
            .map(|turns| grid.get_orthogonal_index_from_basis(quarter_turns(turns) * tilt));
        grid.free();
        let item = Item {
            sources: sources.map(|source| self.index_of(source)),
            id,
            orientations,
        };
        if let Some(known) = self.items.iter().position(|&other| other == item) {
            return known;
        }
        let size = self.cell_size;
        let to_cells = Basis::from_scale(
            Vector3::splat(sources[0].scale) / Vector3::new(size.x, size.x, size.z),
        );
        let mut shape = shape_of(&sources[0].library, id, to_cells * tilt, size.y / size.x);
        shape.collides &= sources[0].collides;
        self.items.push(item);
        self.shapes.push(shape);
        self.items.len() - 1
    }

    /// The index of the source, which is added if it is new.
    pub(crate) fn index_of(&mut self, source: &Source) -> usize {
        self.sources
            .iter()
            .position(|known| known == source)
            .unwrap_or_else(|| {
                self.sources.push(source.clone());
                self.sources.len() - 1
            })
    }

    /// A height or a length along x in the core's units, in those of the GridMap.
    pub(crate) fn in_units(&self, length: i32) -> real {
        length as real * self.cell_size.x / CELL as real
    }
}

/// Clockwise, as seen from above.
pub(crate) fn quarter_turns(turns: u8) -> Basis {
    let exact = Basis::from_axis_angle(Vector3::UP, -FRAC_PI_2 * real::from(turns));
    Basis::from_rows(
        exact.rows[0].round(),
        exact.rows[1].round(),
        exact.rows[2].round(),
    )
}
