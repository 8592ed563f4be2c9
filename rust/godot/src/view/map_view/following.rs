//! How a view with a `paint_radius` keeps its tiles and instances around the viewer.

use std::time::Duration;

use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect};

use super::{Limit, MapView, Slice};
use crate::engine::NodeRef;
use crate::view::ShownChunks;

/// The cells around the viewer that are painted at once, whatever the budget.
const URGENT_RADIUS: i32 = 4;

impl MapView {
    pub(crate) fn follows_a_viewer(&self) -> bool {
        self.window.is_some()
    }

    /// `None` if the whole map is shown.
    pub(crate) fn shown_chunks(&self) -> Option<ShownChunks> {
        Some(self.window.as_ref()?.borrow().chunks.clone())
    }

    /// Decides what is to be shown. With no viewer, that stays where it is. It runs none of the game's code.
    pub(crate) fn look_at(&self, viewer: NodeRef<Node2D>) {
        let Some((window, floor)) = self
            .window
            .as_ref()
            .zip(self.geometry())
            .filter(|_| !self.is_leaving())
        else {
            return;
        };
        floor.cell_of(viewer).inspect(|&cell| self.viewer.set(cell));
        let sealed = self.subject.with_map(|map| {
            map.sealed_rooms()
                .iter()
                .map(|&id| map.rooms()[id].rect.grown(map.recipe().wall_thickness))
                .collect()
        });
        let Some(new) = window.borrow_mut().move_to(self.viewer.get(), sealed) else {
            return;
        };
        let window = window.borrow();
        let blocks = self.writer.blocks;
        let mut unpainted = self.unpainted.borrow_mut();
        unpainted.take(|block| !window.blocks.contains(&block));
        new.iter().for_each(|&block| self.writer.refund(block));
        unpainted.add(
            new,
            blocks,
            blocks.at(floor.tile_grid.to_layer(self.viewer.get())),
        );
        self.spawner.hide(&floor, &window.chunks);
        self.spawner.show(&window.chunks);
    }

    /// Does one frame's painting or erasing, and first of all gives the viewer ground to stand on.
    pub(crate) fn keep_up(&self, budget: Duration) {
        let Some(window) = self.window.as_ref().filter(|_| !self.is_leaving()) else {
            return;
        };
        let near = Rect::of_cell(self.viewer.get()).grown(URGENT_RADIUS);
        let limit = Limit::Frame(budget);
        let urgent = window.borrow().blocks_of(near);
        let backlog = window.borrow().to_erase.len();
        let missing = self
            .unpainted
            .borrow_mut()
            .take(|block| urgent.contains(block));
        (0..self.spawner.hurry_rooms(near)).for_each(|_| _ = self.add_instance(false));
        if !missing.is_empty() && !self.is_leaving() {
            missing.iter().for_each(|&block| self.writer.refund(block));
            self.read(|cells| {
                missing
                    .into_iter()
                    .for_each(|block| self.writer.draw(self.block_tiles(cells, block)))
            });
            self.writer.update();
        } else if backlog > self.blocks_to_paint() + self.instances_to_add().min(1) {
            self.do_slice(limit, || {
                let allowance = self.allowance(Slice::Erase, limit);
                let mut erased = 0;
                while erased < allowance
                    && let Some(block) = window.borrow_mut().to_erase.pop_first()
                {
                    erased += self.writer.erase_block(block);
                }
                (Slice::Erase, erased)
            });
        } else if !self.is_complete() {
            self.advance(limit);
        }
    }

    /// Whether the layers may have a tile at these coordinates.
    pub(super) fn shows(&self, coords: Cell) -> bool {
        let block = self.writer.blocks.at(coords);
        let window = self.window.as_ref().map(|window| window.borrow());
        window
            .is_none_or(|window| window.blocks.contains(&block) || window.to_erase.contains(&block))
    }
}
