//! A texture with one texel for each cell near the view, and a rectangle that a shader draws from it.
//!
//! Fog and minimap both draw this way, so neither costs more on a larger map.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::world::REACH;

use super::land::News;
use super::source::Source;

/// The bits of a texel above the cell's state. `cell_texture.gdshaderinc` reads them.
const EXPLORED: u8 = 8;
const IN_SIGHT: u8 = 16;
/// The texture follows the view in steps of so many cells.
const STEP: i32 = 32;

pub(super) struct CellTexture {
    /// An item of its own leaves the node's `material` and `_draw` to the game.
    item: Rid,
    material: Gd<ShaderMaterial>,
    texture: Gd<ImageTexture>,
    area: Rect,
    texels: Grid<u8>,
    in_sight: Vec<Cell>,
    needs_upload: bool,
    /// What was last sent to the engine. Sending it again would keep an idle editor redrawing.
    drawn: Option<(Rect, Transform2D)>,
}

impl CellTexture {
    /// `fragment` continues the code in `cell_texture.gdshaderinc`.
    pub(super) fn new(parent: Rid, z_index: i32, fragment: &str) -> Self {
        let mut shader = Shader::new_gd();
        shader.set_code(&[include_str!("cell_texture.gdshaderinc"), fragment].concat());
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);

        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, parent);
        server.canvas_item_set_material(item, material.get_rid());
        server.canvas_item_set_z_index(item, z_index);
        server.canvas_item_set_draw_behind_parent(item, true);
        // The item jumps when the texture moves on, which must not be smoothed.
        server.canvas_item_set_interpolated(item, false);
        Self {
            item,
            material,
            texture: ImageTexture::new_gd(),
            area: Rect::default(),
            texels: Grid::new(Cell::default(), 0),
            in_sight: Vec::new(),
            needs_upload: true,
            drawn: None,
        }
    }

    pub(super) fn set_uniform(&mut self, name: &str, value: impl ToGodot) {
        let value = value.to_variant();
        if self.material.get_shader_parameter(name) != value {
            self.material.set_shader_parameter(name, &value);
        }
    }

    /// Brings the texels up to date, and makes them cover the land in `view`.
    pub(super) fn follow(&mut self, source: &Source, news: &News, view: Rect) {
        let land = &source.land;
        let wanted = in_steps(view).intersection(source.extent);
        let wanted = if wanted.is_empty() { Rect::of_cell(view.min) } else { wanted };
        if news.is_fresh || wanted != self.area {
            (self.area, self.texels, self.needs_upload) = (wanted, land.sample(wanted, texel), true);
            return;
        }
        for changed in news.changed.iter().copied().chain(news.explored.iter().copied().map(Rect::of_cell)) {
            let part = changed.intersection(self.area);
            if !part.is_empty() {
                let texels = land.sample(part, texel);
                part.cells().for_each(|cell| self.texels[cell - self.area.min] = texels[cell - part.min]);
                self.needs_upload = true;
            }
        }
    }

    pub(super) fn set_in_sight(&mut self, cells: &[Cell]) {
        self.in_sight = cells.to_vec();
        self.needs_upload = true;
    }

    /// Draws the shader over the cells of `cover`. `plane` takes cells to the parent's coordinates.
    pub(super) fn draw(&mut self, cover: Rect, plane: Transform2D) {
        if std::mem::take(&mut self.needs_upload) {
            self.upload();
        }
        let cover = in_steps(cover).moved(self.area.min * -1);
        let transform = plane.translated_local(corner_of(self.area.min));
        if self.drawn != Some((cover, transform)) {
            self.drawn = Some((cover, transform));
            let mut server = RenderingServer::singleton();
            server.canvas_item_clear(self.item);
            server.canvas_item_set_transform(self.item, transform);
            let rect = Rect2::new(corner_of(cover.min), corner_of(cover.size()));
            server.canvas_item_add_rect(self.item, rect, Color::WHITE);
        }
    }

    fn upload(&mut self) {
        let mut texels = self.texels.clone();
        for &cell in self.in_sight.iter().filter(|&&cell| self.area.contains(cell)) {
            texels[cell - self.area.min] |= EXPLORED | IN_SIGHT;
        }
        let size = texels.size();
        let image = Image::create_from_data(size.x, size.y, false, Format::R8, &texels.values().into());
        if self.texture.get_size() == corner_of(size) {
            self.texture.update(image.as_ref());
        } else {
            self.texture.set_image(image.as_ref());
            self.material.set_shader_parameter("cells", &self.texture.to_variant());
        }
    }
}

impl Drop for CellTexture {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.item);
    }
}

/// The cells that `rect` overlaps, given the `plane` that takes cells to its coordinates.
pub(super) fn cells_under(rect: Rect2, plane: Transform2D) -> Rect {
    let cells = plane.affine_inverse() * rect;
    Rect::of_cell(cell_at(cells.position)).union(Rect::of_cell(cell_at(cells.end())))
}

/// The cell that holds a point of the plane of cells. Far points give a cell at the end of the world.
pub(super) fn cell_at(point: Vector2) -> Cell {
    [point.x, point.y].map(|value| (value.floor() as i32).clamp(-REACH, REACH)).into()
}

pub(super) fn corner_of(cell: Cell) -> Vector2 {
    Vector2::new(cell.x as real, cell.y as real)
}

fn in_steps(area: Rect) -> Rect {
    let steps = area.blocks(STEP);
    Rect { min: steps.min * STEP, end: steps.end * STEP }
}

fn texel(map: &Map, cell: Cell) -> u8 {
    map.state(cell) as u8 | if map.is_explored(cell) { EXPLORED } else { 0 }
}
