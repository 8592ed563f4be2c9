//! Draws the overlay's diagram in a map's cells, on any tile shape. Sizes are in tiles.

use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{ImageTexture, RenderingServer, ThemeDb};
use godot::prelude::*;
use mapgen_core::grid::Cell;

use crate::engine::ChildCanvasItem;
use crate::results::MapPicture;
use crate::view::TileGeometry;

/// Above the spawns, which are added to the scene after the overlay.
const Z_INDEX: i32 = 100;
/// Text is rendered at this size, and then scaled.
const FONT_SIZE: i32 = 48;
const SHADE: Color = Color::from_rgba(0.05, 0.04, 0.08, 0.9);

pub(super) struct DrawingItem {
    canvas: ChildCanvasItem,
    /// The textures that were drawn, held here because the server does not keep them alive.
    textures: Vec<Gd<ImageTexture>>,
    placement: (Transform2D, Color),
}

impl DrawingItem {
    pub(super) fn under(parent: Rid) -> Self {
        let canvas = ChildCanvasItem::new(parent, Z_INDEX);
        RenderingServer::singleton()
            .canvas_item_set_default_texture_filter(canvas.0, CanvasItemTextureFilter::NEAREST);
        Self {
            canvas,
            textures: Vec::new(),
            placement: (Transform2D::IDENTITY, Color::WHITE),
        }
    }

    pub(super) fn place(&mut self, transform: Transform2D, tint: Color) {
        // Any call to the server makes an idle editor redraw.
        if self.placement != (transform, tint) {
            self.placement = (transform, tint);
            RenderingServer::singleton().canvas_item_set_self_modulate(self.canvas.0, tint);
            RenderingServer::singleton().canvas_item_set_transform(self.canvas.0, transform);
        }
    }
}

/// Draws in the floor layer's own space.
pub(super) struct Pen<'a> {
    item: &'a mut DrawingItem,
    rid: Rid,
    geometry: &'a TileGeometry,
    plane: Transform2D,
    /// The side of a square with the area of one tile, in pixels.
    tile: real,
    server: Gd<RenderingServer>,
}

impl<'a> Pen<'a> {
    pub(super) fn new(item: &'a mut DrawingItem, geometry: &'a TileGeometry) -> Self {
        let plane = geometry.plane();
        let server = RenderingServer::singleton();
        Self {
            rid: item.canvas.0,
            item,
            geometry,
            plane,
            tile: plane.determinant().abs().sqrt(),
            server,
        }
    }

    pub(super) fn picture(&mut self, picture: &MapPicture) {
        let Some(texture) = picture.to_texture() else {
            return;
        };
        let area = Rect2::new(Vector2::ZERO, texture.get_size());
        self.server
            .canvas_item_add_set_transform(self.rid, self.plane);
        self.server
            .canvas_item_add_texture_rect(self.rid, area, texture.get_rid());
        self.server
            .canvas_item_add_set_transform(self.rid, Transform2D::IDENTITY);
        self.item.textures.push(texture);
    }

    /// Lines between the top left corners of cells.
    pub(super) fn edges(&mut self, ends: &[[Cell; 2]], color: Color, width: real) {
        let corner = |cell: &Cell| self.plane * Vector2::new(cell.x as real, cell.y as real);
        let points = ends.as_flattened().iter().map(corner).collect();
        self.segments(points, color, width);
    }

    /// Lines between any points, which are given in cells.
    pub(super) fn strokes(&mut self, ends: &[[Vector2; 2]], color: Color, width: real) {
        let points = ends
            .as_flattened()
            .iter()
            .map(|&point| self.plane * point)
            .collect();
        self.segments(points, color, width);
    }

    /// Lines between the middles of cells.
    pub(super) fn lines(&mut self, ends: &[[Cell; 2]], color: Color, width: real) {
        let middle = |&cell: &Cell| self.geometry.cell_to_local(cell);
        let points = ends.as_flattened().iter().map(middle).collect();
        self.segments(points, color, width);
    }

    pub(super) fn disc(&mut self, cell: Cell, color: Color, radius: real) {
        let middle = self.geometry.cell_to_local(cell);
        for (color, radius) in [(SHADE, radius + 0.12), (color, radius)] {
            self.server
                .canvas_item_add_circle(self.rid, middle, radius * self.tile, color);
        }
    }

    pub(super) fn diamond(&mut self, cell: Cell, color: Color, radius: real) {
        let middle = self.geometry.cell_to_local(cell);
        for (color, radius) in [(SHADE, radius + 0.16), (color, radius)] {
            let tips = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT];
            let tips = tips.map(|tip| middle + tip * radius * self.tile);
            self.server
                .canvas_item_add_polygon(self.rid, &tips.into(), &[color].into());
        }
    }

    /// Draws text centred `lift` tiles above the cell.
    pub(super) fn text(&mut self, cell: Cell, lift: real, text: &str, color: Color, height: real) {
        let Some(font) = ThemeDb::singleton().get_fallback_font() else {
            return;
        };
        let rid = self.rid;
        let scale = Vector2::splat(height * self.tile / FONT_SIZE as real);
        let middle = self.geometry.cell_to_local(cell) + Vector2::UP * lift * self.tile;
        let width = font.get_string_size_ex(text).font_size(FONT_SIZE).done().x;
        let start = Vector2::new(-width / 2.0, FONT_SIZE as real * 0.36);
        self.server.canvas_item_add_set_transform(
            rid,
            Transform2D::IDENTITY.scaled(scale).translated(middle),
        );
        font.draw_string_outline_ex(rid, start, text)
            .font_size(FONT_SIZE)
            .size(14)
            .modulate(SHADE)
            .done();
        font.draw_string_ex(rid, start, text)
            .font_size(FONT_SIZE)
            .modulate(color)
            .done();
        self.server
            .canvas_item_add_set_transform(rid, Transform2D::IDENTITY);
    }

    fn segments(&mut self, ends: PackedVector2Array, color: Color, width: real) {
        if !ends.is_empty() {
            let colors = [color].into();
            let width = width * self.tile;
            self.server
                .canvas_item_add_multiline_ex(self.rid, &ends, &colors)
                .width(width)
                .done();
        }
    }
}
