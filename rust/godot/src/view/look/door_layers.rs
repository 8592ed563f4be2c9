//! Gives each theme doors and locks that can be seen: its brushes', its example's, or else the
//! addon's own.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::tiles::{
    Brush, Door, DoorBrush, DoorPart, DoorTiles, Doors, Tile, TileGrid, UprightDoor, Variants,
    WallDirection,
};
use mapgen_core::{Error, Result};

use super::door_scenes;
use crate::engine::addon_file;
use crate::resources::{ExampleLayer, ExampleLook, TileSetReader};
use crate::view::ResolvedThemes;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

const STAND_IN_TILE_SET: &str = "themes/door_tiles.tres";

/// The addon's own door tiles, by their column in its atlas. The second row has the door and the
/// lock for walls that run from top to bottom.
#[derive(Clone, Copy, PartialEq)]
enum StandIn {
    Door,
    Lock,
    Padlock,
}

impl ResolvedThemes {
    /// Fills in what `doors` lacks. New layers are like `over_walls`.
    pub(super) fn complete_doors(
        &mut self,
        doors: &mut Doors,
        look: Option<&ExampleLook>,
        over_walls: &LayerSpec,
    ) -> Result<()> {
        // A game that spawns its own doors wants no others beneath them.
        doors.skips_unlocked = doors.closed.is_empty() && self.has_lock_spawns;
        if doors.closed.is_empty()
            && !self.has_door_spawns
            && let Some(look) = look
        {
            doors.closed = self.doors_of_example(look, over_walls);
        }
        if doors.locked.is_empty() {
            let kind = if doors.closed.is_empty() {
                StandIn::Lock
            } else {
                StandIn::Padlock
            };
            doors.locked = doors.closed.clone();
            doors.locked.push(self.stand_in(kind, over_walls)?);
        }
        if doors.closed.is_empty() && !self.has_door_spawns {
            doors.closed.push(self.stand_in(StandIn::Door, over_walls)?);
        }
        Ok(())
    }

    fn doors_of_example(&mut self, look: &ExampleLook, over_walls: &LayerSpec) -> Vec<DoorPart> {
        let Some(drawn) = look.reading.door() else {
            return Vec::new();
        };
        let mut parts = Vec::new();
        for direction in [WallDirection::LeftToRight, WallDirection::TopToBottom] {
            let Some((door, is_turned)) = door_scenes::door_for(drawn, direction) else {
                continue;
            };
            if let Door::Tiles(tiles) = door
                && door_scenes::is_one_cell(tiles)
            {
                for &(_, (source, tile)) in tiles {
                    let source = &look.scene.layers[source];
                    let part = self.door_of_tile(source, tile, is_turned, over_walls);
                    parts.push(DoorPart {
                        only_in: Some(direction),
                        ..part
                    });
                }
            } else {
                let tile_set = look
                    .door_scenes
                    .get_or_init(|| door_scenes::tile_set(&look.scene, drawn));
                parts.push(DoorPart {
                    layer: self.door_layer("DoorScenes", tile_set, over_walls),
                    tiles: DoorTiles::Fitted(door_scenes::tiles_for(direction)),
                    only_in: Some(direction),
                });
            }
        }
        parts
    }

    /// One tile of a door that the example has on its layer `source`.
    fn door_of_tile(
        &mut self,
        source: &ExampleLayer,
        mut tile: Tile,
        is_turned: bool,
        over_walls: &LayerSpec,
    ) -> DoorPart {
        let tile_set = &source.tiles.tile_set;
        let layer = self.door_layer(&format!("{}Doors", source.name), tile_set, over_walls);
        if is_turned && TileSetReader(tile_set.clone()).can_turn(tile) {
            tile = self.tiler.tile_grid.quarter_turned(tile);
        }
        DoorPart::brush(layer, one_tile(tile, tile))
    }

    fn stand_in(&mut self, kind: StandIn, over_walls: &LayerSpec) -> Result<DoorPart> {
        let path = addon_file(STAND_IN_TILE_SET);
        let demand = || {
            format!(
                "the built-in {path} cannot be loaded. Restore it, or give the theme door brushes"
            )
        };
        let tile_set =
            try_load(&path).map_err(|_| Error::setting("The theme's door", "not set", demand()))?;
        let tile_in_row = |row: u16| Tile {
            source: 0,
            atlas: [kind as u16, row],
            alternative: 0,
        };
        let side_row = if kind == StandIn::Padlock { 0 } else { 1 };
        let brush = one_tile(tile_in_row(0), tile_in_row(side_row));
        let mut spec = door_spec("StandInDoors", &tile_set, over_walls);
        if let Some(extra) = &mut spec.extra {
            let grid = self.tiler.tile_grid;
            extra.square_on = if grid == TileGrid::Square {
                None
            } else {
                Some(grid)
            };
            // A door scene is a child of its layer, and must not cover the padlock.
            extra
                .properties
                .retain(|(name, _)| *name != "show_behind_parent");
        }
        Ok(DoorPart::brush(self.index_of(spec), brush))
    }

    fn door_layer(&mut self, name: &str, tile_set: &Gd<TileSet>, over_walls: &LayerSpec) -> usize {
        self.index_of(door_spec(name, tile_set, over_walls))
    }
}

/// The doors that the theme's brushes for closed, open and locked doors paint on `layer`.
pub(super) fn doors_of(brushes: [Option<DoorBrush>; 3], layer: usize) -> Doors {
    let [closed, open, locked] = brushes.map(|brush| match brush {
        Some(brush) => vec![DoorPart::brush(layer, brush)],
        None => Vec::new(),
    });
    Doors {
        closed,
        open,
        locked,
        skips_unlocked: false,
    }
}

/// A layer for doors has no collision. The doors of most examples collide, but a body must be able
/// to walk through those of a map.
fn door_spec(name: &str, tile_set: &Gd<TileSet>, over_walls: &LayerSpec) -> LayerSpec {
    let extra = ExtraLayer {
        name: name.into(),
        ..over_walls.extra.clone().unwrap_or_default()
    };
    over_walls.child(tile_set, extra.with("collision_enabled", false))
}

fn one_tile(front: Tile, side: Tile) -> DoorBrush {
    DoorBrush {
        brush: Brush::Tiles {
            variants: Variants::only(front),
            random_flip: false,
        },
        upright: UprightDoor::Own(Variants::only(side)),
    }
}
