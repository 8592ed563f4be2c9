//! A texture with one texel for each cell near the view, and a rectangle that a shader draws from
//! it.
//!
//! Fog and minimap both draw this way, so neither costs more on a larger map.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::world::REACH;

use super::cells::CellChanges;
use super::source::Source;
use crate::engine::ChildCanvasItem;
use crate::results::state_shown_at;

/// The bits of a texel above the cell's state. `cell_texture.gdshaderinc` reads them.
const EXPLORED: u8 = 8;
const IN_SIGHT: u8 = 16;
/// The texture follows the view in steps of this many cells.
const STEP: i32 = 32;

pub(crate) struct CellTexture {
    item: ChildCanvasItem,
    material: Gd<ShaderMaterial>,
    texture: Gd<ImageTexture>,
    area: Rect,
    /// Two bytes for each cell: its state with the `EXPLORED` bit, and its feature. `IN_SIGHT` is
    /// added on upload.
    texels: Grid<[u8; 2]>,
    in_sight: Vec<Cell>,
    needs_upload: bool,
    /// What was last sent to the engine. Sending it again would keep an idle editor redrawing.
    drawn: Option<(Rect, Transform2D)>,
}

impl CellTexture {
    /// `fragment` continues the code in `cell_texture.gdshaderinc`.
    pub(crate) fn new(parent: Rid, z_index: i32, fragment: &str) -> Self {
        let mut shader = Shader::new_gd();
        shader.set_code(&[include_str!("cell_texture.gdshaderinc"), fragment].concat());
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);

        let item = ChildCanvasItem::new(parent, z_index);
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_material(item.0, material.get_rid());
        server.canvas_item_set_draw_behind_parent(item.0, true);
        Self {
            item,
            material,
            texture: ImageTexture::new_gd(),
            area: Rect::default(),
            texels: Grid::new(Cell::default(), [0; 2]),
            in_sight: Vec::new(),
            needs_upload: true,
            drawn: None,
        }
    }

    pub(crate) fn set_uniform(&mut self, name: &str, value: impl ToGodot) {
        let value = value.to_variant();
        if self.material.get_shader_parameter(name) != value {
            self.material.set_shader_parameter(name, &value);
        }
    }

    /// Brings the texels up to date, and makes them cover the cells in `view`.
    pub(crate) fn follow(&mut self, source: &Source, changes: &CellChanges, view: Rect) {
        let wanted = in_steps(view).intersection(source.extent);
        let wanted = if wanted.is_empty() {
            Rect::of_cell(view.min)
        } else {
            wanted
        };
        if changes.is_reset || wanted != self.area {
            self.area = wanted;
            self.texels = source.cells.sample(wanted, texel);
            self.needs_upload = true;
            return;
        }
        for changed in changes.changed.iter().chain(&changes.explored) {
            let part = changed.intersection(self.area);
            if !part.is_empty() {
                let texels = source.cells.sample(part, texel);
                for cell in part.cells() {
                    self.texels[cell - self.area.min] = texels[cell - part.min];
                }
                self.needs_upload = true;
            }
        }
    }

    pub(crate) fn set_in_sight(&mut self, cells: &[Cell]) {
        self.in_sight = cells.to_vec();
        self.needs_upload = true;
    }

    /// Draws the shader over the cells of `cover`. `plane` takes cells to the parent's coordinates.
    pub(crate) fn draw(&mut self, cover: Rect, plane: Transform2D) {
        if self.needs_upload {
            self.needs_upload = false;
            self.upload();
        }
        let cover = in_steps(cover).moved(self.area.min * -1);
        let transform = plane.translated_local(corner_of(self.area.min));
        if self.drawn != Some((cover, transform)) {
            self.drawn = Some((cover, transform));
            let mut server = RenderingServer::singleton();
            server.canvas_item_clear(self.item.0);
            server.canvas_item_set_transform(self.item.0, transform);
            let rect = Rect2::new(corner_of(cover.min), corner_of(cover.size()));
            server.canvas_item_add_rect(self.item.0, rect, Color::WHITE);
        }
    }

    fn upload(&mut self) {
        let mut texels = self.texels.clone();
        for &cell in &self.in_sight {
            if self.area.contains(cell) {
                texels[cell - self.area.min][0] |= EXPLORED | IN_SIGHT;
            }
        }
        let size = texels.size();
        let bytes = texels.values().as_flattened().into();
        let image = Image::create_from_data(size.x, size.y, false, Format::RG8, &bytes);
        if self.texture.get_size() == corner_of(size) {
            self.texture.update(image.as_ref());
        } else {
            self.texture.set_image(image.as_ref());
            self.material
                .set_shader_parameter("cells", &self.texture.to_variant());
        }
    }
}

/// The cells that `rect` overlaps, given the `plane` that takes cells to its coordinates.
pub(crate) fn cells_under(rect: Rect2, plane: Transform2D) -> Rect {
    let cells = plane.affine_inverse() * rect;
    Rect::of_cell(cell_at(cells.position)).union(Rect::of_cell(cell_at(cells.end())))
}

/// The cell that holds a point of the plane of cells. Far points give a cell at the end of the
/// world.
pub(crate) fn cell_at(point: Vector2) -> Cell {
    let to_whole = |value: real| (value.floor() as i32).clamp(-REACH, REACH);
    Cell::new(to_whole(point.x), to_whole(point.y))
}

pub(crate) fn corner_of(cell: Cell) -> Vector2 {
    Vector2::new(cell.x as real, cell.y as real)
}

/// Grows `area` until its edges lie on multiples of `STEP`.
fn in_steps(area: Rect) -> Rect {
    let steps = area.blocks(STEP);
    Rect {
        min: steps.min * STEP,
        end: steps.end * STEP,
    }
}

fn texel(map: &Map, cell: Cell) -> [u8; 2] {
    let explored = if map.is_explored(cell) { EXPLORED } else { 0 };
    [
        state_shown_at(map, cell) as u8 | explored,
        map.feature_shown_at(cell),
    ]
}
