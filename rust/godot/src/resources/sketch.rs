//! The MapGenSketch resource.

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use mapgen_core::Error;
use mapgen_core::grid::Grid;
use mapgen_core::recipe::{MAX_SKETCH_ROOMS, Sketch, SketchCell, SketchRoom};

use super::PropertyReader;
use super::entries::clean;
use super::sketch_canvas::{EXIT, START};
use crate::engine::to_cell;

/// A layout of your own, for the whole map or a part of it.
///
/// Extend it, override [method _draw], and set [member MapGenerator.sketch]. The algorithm fills
/// the cells that stay [constant FREE]. Loose parts are then joined, and rooms, locks, features and
/// spawns are made as usual. With [code]@tool[/code], the editor's preview shows it. A save holds
/// what was drawn, and loads without the script.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenSketch {
    base: Base<Resource>,
}

#[godot_api]
impl MapGenSketch {
    /// Called once for each map, on a sketch that is all [constant FREE]. Take every random number
    /// from [param rng], which comes from the seed and the depth. The other methods work only in
    /// here. An error keeps the old map.
    #[func(virtual, gd_self)]
    fn draw(_this: Gd<Self>, size: Vector2i, rng: Gd<RandomNumberGenerator>) {
        _ = (size, rng);
    }

    /// Makes a cell [constant FREE], [constant FLOOR], [constant ROCK] or [constant SOLID]. Outside
    /// the map it does nothing.
    #[func]
    fn set_cell(&self, cell: Vector2i, kind: i64) {
        self.fill_rect(Rect2i::new(cell, Vector2i::ONE), kind);
    }

    /// What has been drawn on the cell. Outside the map it is [constant SOLID].
    #[func]
    fn get_cell(&self, cell: Vector2i) -> i64 {
        self.on_canvas(|canvas| {
            let kind = canvas.kinds.get(to_cell(cell));
            Ok(kind.map_or(SketchCell::Solid as i64, i64::from))
        })
    }

    /// Like [method set_cell], for each cell of the rectangle.
    #[func]
    fn fill_rect(&self, rect: Rect2i, kind: i64) {
        self.on_canvas(|canvas| {
            let read = PropertyReader::default();
            let kind = read.choice("kind", kind, "MapGenSketch", &SketchCell::ALL)?;
            canvas.fill(canvas.clip(rect), kind);
            Ok(())
        })
    }

    /// Sets every cell at once, which is much faster than [method set_cell]. [param bytes] has one
    /// kind for each cell of the map, at the index `y * width + x`.
    #[func]
    fn set_cells(&self, bytes: PackedByteArray) {
        self.on_canvas(|canvas| {
            let cells = canvas.kinds.values().len();
            if bytes.len() != cells {
                let demand = format!("the map has {cells} cells");
                return Err(Error::setting("The size of bytes", bytes.len(), demand));
            }
            let largest = bytes.as_slice().iter().copied().max().unwrap_or(0);
            let kinds = 0..=SketchCell::Solid as i64;
            PropertyReader::default().range("A byte", i64::from(largest), kinds)?;
            canvas.kinds.values_mut().copy_from_slice(bytes.as_slice());
            canvas.features = None;
            Ok(())
        })
    }

    /// Fills the rectangle with floor, and makes it one room with this role. Gaps in its wall get
    /// doors. Rooms must not touch. Other floor is cut into chambers.
    #[func]
    fn add_room(&self, rect: Rect2i, #[opt(default = &StringName::default())] role: StringName) {
        self.on_canvas(|canvas| {
            let clipped = canvas.clip(rect);
            if clipped.is_empty() {
                return Err(Error::setting(
                    "A room",
                    rect,
                    "must have a cell on the map",
                ));
            }
            let count = canvas.rooms.len() + 1;
            PropertyReader::default().range("The number of rooms", count, 1..=MAX_SKETCH_ROOMS)?;
            canvas.fill(clipped, SketchCell::Floor);
            canvas.rooms.push(SketchRoom {
                corner: clipped.min,
                size: clipped.size(),
                role: clean(role),
            });
            Ok(())
        })
    }

    /// Makes the cell floor, with the feature of this name from [member MapGenerator.map_features]
    /// on it. A tunnel that has to cross a feature that cannot be walked on becomes that feature's
    /// [member MapGenFeature.bridge].
    #[func]
    fn set_feature(&self, cell: Vector2i, name: StringName) {
        self.set_cell(cell, SketchCell::Floor as i64);
        self.on_canvas(|canvas| {
            let id = Sketch::feature_named(&canvas.known_features, &clean(name))?;
            let size = canvas.kinds.size();
            let cell = to_cell(cell);
            if canvas.kinds.bounds().contains(cell) {
                let features = canvas.features.get_or_insert_with(|| Grid::new(size, 0));
                features[cell] = id;
            }
            Ok(())
        })
    }

    /// Makes the cell floor, and puts the map's start there. Without it, the start is chosen as
    /// usual.
    #[func]
    fn set_start(&self, cell: Vector2i) {
        self.on_canvas(|canvas| canvas.set_end(START, to_cell(cell)))
    }

    /// Makes the cell floor, and puts the map's exit there. Without it, the exit is chosen as
    /// usual.
    #[func]
    fn set_exit(&self, cell: Vector2i) {
        self.on_canvas(|canvas| canvas.set_end(EXIT, to_cell(cell)))
    }
}
