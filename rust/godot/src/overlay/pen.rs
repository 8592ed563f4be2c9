//! Drawing in a map's cells, on any tile shape. Sizes are in tiles.

use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{ImageTexture, RenderingServer, ThemeDb};
use godot::prelude::*;
use mapgen_core::grid::Cell;

use crate::results::Picture;
use crate::scene::Geometry;

/// Above the spawns, which are added to the scene after the overlay.
const Z_INDEX: i32 = 100;
/// Text is rendered at this size, and then scaled.
const FONT_SIZE: i32 = 48;
const SHADE: Color = Color::from_rgba(0.05, 0.04, 0.08, 0.9);

/// A canvas item of its own, which leaves the node's `_draw` to the game.
pub(super) struct Item {
    rid: Rid,
    /// The server does not keep them alive.
    textures: Vec<Gd<ImageTexture>>,
    transform: Transform2D,
}

impl Item {
    pub(super) fn under(parent: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.canvas_item_create();
        server.canvas_item_set_parent(rid, parent);
        server.canvas_item_set_z_index(rid, Z_INDEX);
        server.canvas_item_set_interpolated(rid, false);
        server.canvas_item_set_default_texture_filter(rid, CanvasItemTextureFilter::NEAREST);
        Self { rid, textures: Vec::new(), transform: Transform2D::IDENTITY }
    }

    pub(super) fn place(&mut self, transform: Transform2D) {
        // Any call to the server makes an idle editor redraw.
        if std::mem::replace(&mut self.transform, transform) != transform {
            RenderingServer::singleton().canvas_item_set_transform(self.rid, transform);
        }
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

/// Draws in the floor layer's own space.
pub(super) struct Pen<'a> {
    item: &'a mut Item,
    geometry: &'a Geometry,
    plane: Transform2D,
    tile: real,
    server: Gd<RenderingServer>,
}

impl<'a> Pen<'a> {
    pub(super) fn new(item: &'a mut Item, geometry: &'a Geometry) -> Self {
        let plane = geometry.plane();
        Self {
            item,
            geometry,
            plane,
            tile: plane.determinant().abs().sqrt(),
            server: RenderingServer::singleton(),
        }
    }

    pub(super) fn picture(&mut self, picture: &Picture) {
        let Some(texture) = picture.to_texture() else { return };
        let area = Rect2::new(Vector2::ZERO, texture.get_size());
        self.server.canvas_item_add_set_transform(self.item.rid, self.plane);
        self.server.canvas_item_add_texture_rect(self.item.rid, area, texture.get_rid());
        self.server.canvas_item_add_set_transform(self.item.rid, Transform2D::IDENTITY);
        self.item.textures.push(texture);
    }

    /// Lines between the top left corners of cells.
    pub(super) fn edges(&mut self, ends: &[[Cell; 2]], color: Color, width: real) {
        let corner = |cell: &Cell| self.plane * Vector2::new(cell.x as real, cell.y as real);
        self.segments(ends.as_flattened().iter().map(corner).collect(), color, width);
    }

    /// Lines between the middles of cells.
    pub(super) fn lines(&mut self, ends: &[[Cell; 2]], color: Color, width: real) {
        let middle = |&cell: &Cell| self.geometry.cell_to_local(cell);
        self.segments(ends.as_flattened().iter().map(middle).collect(), color, width);
    }

    pub(super) fn disc(&mut self, cell: Cell, color: Color, radius: real) {
        let middle = self.geometry.cell_to_local(cell);
        for (color, radius) in [(SHADE, radius + 0.12), (color, radius)] {
            self.server.canvas_item_add_circle(self.item.rid, middle, radius * self.tile, color);
        }
    }

    pub(super) fn diamond(&mut self, cell: Cell, color: Color, radius: real) {
        let middle = self.geometry.cell_to_local(cell);
        for (color, radius) in [(SHADE, radius + 0.16), (color, radius)] {
            let tips = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT];
            let tips = tips.map(|tip| middle + tip * radius * self.tile);
            self.server.canvas_item_add_polygon(self.item.rid, &tips.into(), &[color].into());
        }
    }

    /// Centred `lift` tiles above the cell.
    pub(super) fn text(&mut self, cell: Cell, lift: real, text: &str, color: Color, height: real) {
        let Some(font) = ThemeDb::singleton().get_fallback_font() else { return };
        let (rid, scale) = (self.item.rid, Vector2::splat(height * self.tile / FONT_SIZE as real));
        let middle = self.geometry.cell_to_local(cell) + Vector2::UP * lift * self.tile;
        let width = font.get_string_size_ex(text).font_size(FONT_SIZE).done().x;
        let start = Vector2::new(-width / 2.0, FONT_SIZE as real * 0.36);
        self.server
            .canvas_item_add_set_transform(rid, Transform2D::IDENTITY.scaled(scale).translated(middle));
        font.draw_string_outline_ex(rid, start, text).font_size(FONT_SIZE).size(14).modulate(SHADE).done();
        font.draw_string_ex(rid, start, text).font_size(FONT_SIZE).modulate(color).done();
        self.server.canvas_item_add_set_transform(rid, Transform2D::IDENTITY);
    }

    fn segments(&mut self, ends: PackedVector2Array, color: Color, width: real) {
        if !ends.is_empty() {
            let colors = [color].into();
            self.server
                .canvas_item_add_multiline_ex(self.item.rid, &ends, &colors)
                .width(width * self.tile)
                .done();
        }
    }
}
