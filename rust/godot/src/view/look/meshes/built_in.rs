//! The built-in MeshLibrary, fitted to any cell. It also stands in for what another library lacks.

use godot::classes::{BoxShape3D, MeshLibrary, PrimitiveMesh, StandardMaterial3D};
use godot::prelude::*;
use mapgen_core::tiles::meshes::Model;
use mapgen_core::{Error, Result};

use crate::engine::addon_file;
use crate::resources::{Models, Source};

const FILE: &str = "themes/meshes.tres";
/// Marks the file's library, and its fitted copies.
const BUILT_IN: &str = "_map_generator_built_in";
/// The file is made for a new GridMap: its cells, how high its walls are, and how far its floor lies
/// below the origin.
const CELL: real = 2.0;
const WALL_HEIGHT: real = 3.0;
const ORIGIN_HEIGHT: real = 1.0;

/// The ids of the file's items.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Floor = 0,
    Wall = 1,
    Panel = 2,
    Post = 3,
    Door = 5,
    Lintel = 6,
    LockedDoor = 7,
    Crate = 8,
    Pillar = 9,
    /// It is pale, so that it can be tinted.
    Slab = 10,
}

pub(super) struct BuiltIn {
    /// For an even and an odd number of turns, which differ if the cells are oblong.
    pub sources: [Source; 2],
    /// Whether the libraries are copies, to which items may be added.
    are_copies: bool,
}

pub(crate) fn is_built_in(library: &Gd<MeshLibrary>) -> bool {
    library.has_meta(BUILT_IN)
}

pub(crate) fn built_in_library() -> Result<Gd<MeshLibrary>> {
    let path = addon_file(FILE);
    try_load(&path).map_err(|_| {
        Error::setting(
            "The built-in MeshLibrary",
            "missing",
            format!("a GridMap needs {path}. Export it with the game"),
        )
    })
}

impl BuiltIn {
    /// With its floor at the foot of level 0, in a GridMap whose origins are this high.
    pub(super) fn for_grid(cell_size: Vector3, origin_height: real) -> Result<Self> {
        if (cell_size.x, cell_size.z, origin_height) == (CELL, CELL, ORIGIN_HEIGHT) {
            let source = Source::of(built_in_library()?);
            return Ok(Self {
                sources: [source.clone(), source],
                are_copies: false,
            });
        }
        let height = cell_size.x.min(cell_size.z) * WALL_HEIGHT / CELL;
        Self::fitted(cell_size, height, -origin_height)
    }

    /// With walls of this height, and its floor at `surface`.
    pub(super) fn fitted(cell_size: Vector3, wall_height: real, surface: real) -> Result<Self> {
        let file = built_in_library()?;
        let copy = |x: real, z: real| {
            let scale = Vector3::new(x / CELL, wall_height / WALL_HEIGHT, z / CELL);
            let origin = Vector3::UP * (surface + ORIGIN_HEIGHT * scale.y);
            Source::of(fitted_copy(&file, scale, origin))
        };
        let even = copy(cell_size.x, cell_size.z);
        let odd = if cell_size.x == cell_size.z {
            even.clone()
        } else {
            copy(cell_size.z, cell_size.x)
        };
        Ok(Self {
            sources: [even, odd],
            are_copies: true,
        })
    }

    pub(super) fn add(&self, id: i32, collides: bool, models: &mut Models) -> Model {
        let [even, odd] = self
            .sources
            .clone()
            .map(|source| Source { collides, ..source });
        models.add_tilted([&even, &odd], id, Basis::IDENTITY)
    }

    /// The part's collision, with nothing to see.
    pub(super) fn invisible(&self, part: Part, models: &mut Models) -> Model {
        let seen = self.add(part as i32, true, models);
        let hidden = self.add(self.copy_item(part, |_| None), true, models);
        models.shapes[hidden] = models.shapes[seen].clone();
        hidden
    }

    pub(super) fn tinted(
        &self,
        part: Part,
        color: Color,
        collides: bool,
        models: &mut Models,
    ) -> Model {
        let tint = |mesh: Gd<PrimitiveMesh>| {
            let mut material = mesh
                .get_material()?
                .try_cast::<StandardMaterial3D>()
                .ok()?
                .duplicate_resource();
            material.set_albedo(color.with_alpha(1.0));
            let mut mesh = mesh.duplicate_resource();
            mesh.set_material(&material);
            Some(mesh)
        };
        self.add(self.copy_item(part, tint), collides, models)
    }

    /// Adds an item like `part` with another mesh, and returns its id.
    fn copy_item(
        &self,
        part: Part,
        change: impl Fn(Gd<PrimitiveMesh>) -> Option<Gd<PrimitiveMesh>>,
    ) -> i32 {
        debug_assert!(self.are_copies, "the file's library is shared");
        let original = part as i32;
        let id = self.sources[0].library.get_last_unused_item_id();
        let mesh = self.sources[0]
            .library
            .get_item_mesh(original)
            .and_then(|mesh| change(mesh.try_cast().ok()?));
        for mut library in self.sources.iter().map(|source| source.library.clone()) {
            if library.get_item_list().contains(id) {
                continue;
            }
            let (transform, shapes) = (
                library.get_item_mesh_transform(original),
                library.get_item_shapes(original),
            );
            library.create_item(id);
            library.set_item_mesh_transform(id, transform);
            library.set_item_shapes(id, &shapes);
            if let Some(mesh) = &mesh {
                library.set_item_mesh(id, mesh);
            }
        }
        id
    }
}

/// Physics cannot stretch a shape, so each gets a new box.
fn fitted_copy(file: &Gd<MeshLibrary>, scale: Vector3, origin: Vector3) -> Gd<MeshLibrary> {
    let fit = Transform3D::new(Basis::from_scale(scale), origin);
    let mut copy = MeshLibrary::new_gd();
    copy.set_meta(BUILT_IN, &true.to_variant());
    for &id in file.get_item_list().as_slice() {
        copy.create_item(id);
        copy.set_item_name(id, &file.get_item_name(id));
        if let Some(mesh) = file.get_item_mesh(id) {
            copy.set_item_mesh(id, &mesh);
        }
        copy.set_item_mesh_transform(id, fit * file.get_item_mesh_transform(id));
        let shapes = file.get_item_shapes(id);
        if let Some(Ok(own)) = shapes.get(0).map(|shape| shape.try_to::<Gd<BoxShape3D>>()) {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(own.get_size() * scale);
            let place = fit * shapes.at(1).to::<Transform3D>().origin;
            copy.set_item_shapes(
                id,
                &varray![&shape, Transform3D::new(Basis::IDENTITY, place)],
            );
        }
    }
    copy
}
