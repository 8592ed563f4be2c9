//! A scene whose room was built in GridMaps, as an example or as a prefab.

use std::collections::HashMap;

use godot::classes::{GridMap, Marker3D};
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::Marker;
use mapgen_core::tiles::Painting;
use mapgen_core::tiles::meshes::{BuiltLevel, BuiltRoom, CELL, Model, Piece};

use super::models::{Models, Source, quarter_turns};
use super::shapes::{from_above, length};
use crate::engine::{count_in, descendants, global_transform_3d, instantiate_without_scripts};

/// Why a scene cannot be read, as the end of a sentence.
type Problem = String;

pub(crate) struct BuiltScene {
    /// That of the GridMap with the most items, which gives the grid.
    pub cell_size: Vector3,
    pub source: Source,
    /// From the space of that GridMap to the scene's.
    pub grid_transform: Transform3D,
    grids: Vec<BuiltGrid>,
    /// Each Marker3D's name, and its place in the space of the grid.
    markers: Vec<(String, Vector3)>,
}

struct BuiltGrid {
    source: Source,
    /// Each item's id, and its place in the space of the scene's grid.
    items: Vec<(i32, Transform3D)>,
}

pub(crate) fn is_built_in_3d(scene: &Gd<PackedScene>) -> bool {
    count_in(scene, "GridMap") > 0
}

impl BuiltScene {
    pub(crate) fn read(scene: &Gd<PackedScene>) -> Result<Self, Problem> {
        let root = instantiate_without_scripts(scene).unwrap_or_else(Node::new_alloc);
        let built = Self::of_instance(&root);
        root.free();
        built.ok_or_else(|| "its GridMaps are empty. Build a room, and save the scene".into())
    }

    /// Adds its items to `models`.
    pub(crate) fn level(&self, models: &mut Models) -> Result<BuiltLevel, Problem> {
        let [own, wanted] = [self.cell_size, models.cell_size].map(|size| (size.x, size.z));
        if own != wanted {
            return Err(format!(
                "its cells are {own:?} m, but those of the generator's GridMap are {wanted:?}"
            ));
        }
        let mut pieces = Vec::new();
        for grid in &self.grids {
            let mut known = HashMap::new();
            for &(id, place) in &grid.items {
                let turn = place.basis.rows.map(|row| row.round().to_vector3i());
                let &mut (model, turns) = known
                    .entry((id, turn))
                    .or_insert_with(|| untilted(models, &grid.source, id, turn));
                pieces.push(self.piece(
                    model,
                    turns,
                    place.origin - Vector3::UP * models.origin_height,
                    models.cell_size.y,
                ));
            }
        }
        let size = Rect::around(pieces.iter().map(|&(cell, _)| cell))
            .unwrap_or_default()
            .size();
        if size.x.max(size.y) > Painting::MAX_SIDE {
            return Err(format!(
                "it can be at most {} cells a side",
                Painting::MAX_SIDE
            ));
        }
        BuiltLevel::read(&pieces, &models.shapes).ok_or_else(|| {
            "it has no floor. That needs items which cover their cells, with air above".into()
        })
    }

    pub(crate) fn room(&self, models: &mut Models) -> Result<BuiltRoom, Problem> {
        let entrances = self.markers.iter().filter(|(name, _)| is_entrance(name));
        let point_of = |(_, place): &(String, Vector3)| {
            from_above(*place / self.cell_size) - Cell::splat(CELL / 2)
        };
        let entrances: Vec<Cell> = entrances.map(point_of).collect();
        Ok(BuiltRoom::new(
            self.level(models)?,
            &entrances,
            &models.shapes,
        ))
    }

    /// The markers on the room's floor, by their place in its text.
    pub(crate) fn markers_in(&self, room: &BuiltRoom) -> Vec<Marker> {
        let mut markers = Vec::new();
        for (name, place) in &self.markers {
            let cell = self.cell_at(*place);
            if !is_entrance(name) && room.has_floor(cell) {
                markers.push(Marker {
                    name: name.clone(),
                    cell: cell - room.bounds.min,
                });
            }
        }
        markers
    }

    fn of_instance(root: &Gd<Node>) -> Option<Self> {
        let nodes = descendants(root);
        let grids = nodes
            .iter()
            .filter_map(|node| node.clone().try_cast::<GridMap>().ok());
        let grids: Vec<_> = grids
            .filter(|grid| grid.is_visible() && grid.get_mesh_library().is_some())
            .collect();
        let main = grids
            .iter()
            .rev()
            .max_by_key(|grid| grid.get_used_cells().len())?;
        let grid_transform = global_transform_3d(&main.clone().upcast());
        if main.get_used_cells().is_empty() || grid_transform.basis.determinant() == 0.0 {
            return None;
        }
        let in_grid = |node: &Gd<Node>| grid_transform.affine_inverse() * global_transform_3d(node);
        let markers = nodes
            .iter()
            .filter(|&node| node.clone().try_cast::<Marker3D>().is_ok());
        Some(Self {
            cell_size: main.get_cell_size(),
            source: source_of(main),
            grid_transform,
            grids: grids
                .iter()
                .map(|grid| BuiltGrid::of(grid, in_grid(&grid.clone().upcast())))
                .collect(),
            markers: markers
                .map(|node| (node.get_name().to_string(), in_grid(node).origin))
                .collect(),
        })
    }

    fn cell_at(&self, place: Vector3) -> Cell {
        let cell = (place / self.cell_size).floor().to_vector3i();
        Cell::new(cell.x, cell.z)
    }

    fn piece(&self, model: Model, turns: u8, origin: Vector3, level_height: real) -> (Cell, Piece) {
        let cell = self.cell_at(origin);
        let middle = Vector3::new(cell.x as real + 0.5, 0.0, cell.y as real + 0.5);
        let level = (origin.y / level_height + 0.001).floor();
        let piece = Piece {
            model,
            level: level as i32,
            lift: length((origin.y - level * level_height) / self.cell_size.x),
            turns,
            offset: from_above(origin / self.cell_size - middle),
        };
        (cell, piece)
    }
}

impl BuiltGrid {
    fn of(grid: &Gd<GridMap>, transform: Transform3D) -> Self {
        let source = source_of(grid);
        let known = source.library.get_item_list();
        let mut items = Vec::new();
        for cell in grid.get_used_cells().iter_shared() {
            let place = Transform3D::new(grid.get_cell_item_basis(cell), grid.map_to_local(cell));
            items.push((grid.get_cell_item(cell), transform * place));
        }
        items.retain(|&(id, _)| known.contains(id));
        Self { source, items }
    }
}

fn source_of(grid: &Gd<GridMap>) -> Source {
    Source {
        library: grid.get_mesh_library().unwrap_or_default(),
        scale: grid.get_cell_scale(),
        collides: grid.get_collision_layer() != 0,
    }
}

/// Splits an orientation into quarter turns and a tilt, which is the same for all four turns.
fn untilted(models: &mut Models, source: &Source, id: i32, rows: [Vector3i; 3]) -> (Model, u8) {
    let [x, y, z] = rows.map(Vector3i::to_vector3);
    let tilt_after = |turns: u8| quarter_turns(turns).transposed() * Basis::from_rows(x, y, z);
    let likeness = |&turns: &u8| {
        let [x, _, z] = tilt_after(turns).rows.map(Vector3::to_vector3i);
        (x.x, z.z, x.y, x.z)
    };
    let turns = (0..4).max_by_key(likeness).unwrap_or(0);
    (models.add_tilted([source; 2], id, tilt_after(turns)), turns)
}

fn is_entrance(name: &str) -> bool {
    name.to_lowercase().starts_with("entrance")
}
