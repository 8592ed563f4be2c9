//! Gives each theme doors and locks that can be seen: its brushes', its example's, or else the addon's own.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::tiles::{
    Brush, Door, DoorBrush, DoorPart, DoorTiles, Doors, Tile, TileGrid, UprightDoor, Variants,
    WallDirection,
};
use mapgen_core::{Error, Result};

use super::door_scenes;
use crate::engine::addon_file;
use crate::resources::{ExampleLook, TileSetReader};
use crate::view::ResolvedThemes;
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

const STAND_IN_TILE_SET: &str = "themes/door_tiles.tres";

/// The columns of the stand-ins. The second row has them for walls that run from top to bottom.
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
        if doors.closed.is_empty() && !self.has_door_spawns {
            doors.closed = look
                .map(|look| self.doors_of_example(look, over_walls))
                .unwrap_or_default();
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
            let only_in = Some(direction);
            match door_scenes::door_for(drawn, direction) {
                Some((Door::Tiles(tiles), is_turned)) if door_scenes::is_one_cell(tiles) => {
                    for &(_, (source, tile)) in tiles {
                        let source = &look.scene.layers[source];
                        let layer = self.door_layer(
                            &format!("{}Doors", source.name),
                            &source.tiles.tile_set,
                            over_walls,
                        );
                        let can_turn = TileSetReader(source.tiles.tile_set.clone()).can_turn(tile);
                        let tile = if is_turned && can_turn {
                            self.tiler.tile_grid.quarter_turned(tile)
                        } else {
                            tile
                        };
                        parts.push(DoorPart {
                            layer,
                            tiles: DoorTiles::Brush(one_tile(tile, tile)),
                            only_in,
                        });
                    }
                }
                Some(_) => {
                    let tile_set = look
                        .door_scenes
                        .get_or_init(|| door_scenes::tile_set(&look.scene, drawn));
                    let layer = self.door_layer("DoorScenes", tile_set, over_walls);
                    parts.push(DoorPart {
                        layer,
                        tiles: DoorTiles::Fitted(door_scenes::tiles_for(direction)),
                        only_in,
                    });
                }
                None => {}
            }
        }
        parts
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
        let tile = |row: u16| Tile {
            source: 0,
            atlas: [kind as u16, row],
            alternative: 0,
        };
        let brush = one_tile(tile(0), tile(u16::from(kind != StandIn::Padlock)));
        let mut spec = door_spec("StandInDoors", &tile_set, over_walls);
        if let Some(extra) = &mut spec.extra {
            extra.square_on = Some(self.tiler.tile_grid).filter(|&grid| grid != TileGrid::Square);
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

/// An example's doors mostly collide, and a map's can be walked through.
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
