//! Makes the palette of a theme that has no example, and paints with its brushes alone.

use std::collections::BTreeSet;

use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::tiles::{
    Blocker, Brush, Collision, Doors, Palette, Structure, Surface, SurfaceBrush, TileGrid,
    WallStyle,
};

use super::base_layers::require_grid;
use super::blockers::{WallBodies, Walls};
use super::brushes::BrushReader;
use super::door_layers::doors_of;
use super::themes::{ResolvedThemes, ThemePalette};
use crate::resources::{MapGenTheme, PropertyReader, TileSetReader};
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

impl ResolvedThemes {
    /// `specs` are the layers for floor, walls and decor.
    pub(super) fn brush_palette(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        read: &PropertyReader,
        specs: [LayerSpec; 3],
    ) -> Result<ThemePalette> {
        for spec in &specs {
            require_grid(&spec.tile_set, self.tiler.tile_grid)?;
        }
        let mut brushes = BrushReader {
            theme,
            tiles: specs
                .each_ref()
                .map(|spec| TileSetReader(spec.tile_set.clone())),
            read,
            warnings: &mut self.warnings,
        };
        let surface_brushes = if self.is_side_view {
            brushes.air_and_rock()?
        } else {
            brushes.floor_and_wall()?
        };
        let door_brushes = brushes.doors()?;
        let decor = brushes.decor()?;

        let [floor_spec, wall_spec, decor_spec] = specs;
        let surface = self.surface(theme, read, surface_brushes, floor_spec, wall_spec.clone())?;
        let veil_layer = self.veil_layer(&surface);
        let wall_layer = self.index_of(wall_spec.clone());
        // A decor layer of the game's own is claimed, and so cleared, even if there is no decor.
        let decor_layer = if decor.is_some() || !decor_spec.is_extra() {
            self.index_of(decor_spec)
        } else {
            0
        };
        let mut doors = doors_of(door_brushes, wall_layer);
        self.complete_doors(&mut doors, None, &wall_spec)?;
        let (blocker, wall_bodies) = self.blocker_for_brushes(&surface, &doors, wall_spec);
        Ok(ThemePalette {
            palette: Palette {
                doors,
                blocker,
                veil_layer,
                decor,
                decor_layer,
                ..Palette::of(Structure::Brushes(surface.into()))
            },
            wall_layer,
            example: None,
            wall_bodies,
        })
    }

    /// Gives the brushes for floor and wall their layers.
    fn surface(
        &mut self,
        theme: Option<&Gd<MapGenTheme>>,
        read: &PropertyReader,
        [floor, wall]: [SurfaceBrush; 2],
        floor_spec: LayerSpec,
        wall_spec: LayerSpec,
    ) -> Result<Surface> {
        let wall_draws_floor = matches!(floor, SurfaceBrush::None);
        let mut floor_layer = self.surface_layer(&floor, floor_spec.clone(), "FloorCorners", true);
        let wall_layer = self.surface_layer(&wall, wall_spec, "WallCorners", wall_draws_floor);

        let wants_floor_under_walls = theme.is_some_and(|theme| theme.bind().floor_under_walls);
        if wants_floor_under_walls && floor_layer == wall_layer {
            // A cell of a layer holds one tile, so the floor needs a layer behind the walls.
            let behind = ExtraLayer::named("Floor")
                .with("show_behind_parent", true)
                .with("y_sort_enabled", false);
            floor_layer = self.index_of(floor_spec.child(&floor_spec.tile_set, behind));
        }
        // A dual grid's walls end in the middle of a tile, where the floor must show.
        let needs_floor_under_walls = matches!(wall, SurfaceBrush::DualGrid(_));
        let floor_under_walls =
            floor_layer != wall_layer && (wants_floor_under_walls || needs_floor_under_walls);
        let style = theme.map_or(0, |theme| theme.bind().wall_style);
        Ok(Surface {
            floor,
            wall,
            floor_layer,
            wall_layer,
            floor_under_walls,
            wall_style: read.choice("wall_style", style, "WALL_", &WallStyle::ALL)?,
        })
    }

    /// The layer that the brush paints on. That is `spec`, except that a dual grid gets an extra
    /// layer called `name`, half a cell off. If it `draws_floor`, that layer lies under the doors.
    fn surface_layer(
        &mut self,
        brush: &SurfaceBrush,
        spec: LayerSpec,
        name: &str,
        draws_floor: bool,
    ) -> usize {
        if !matches!(brush, SurfaceBrush::DualGrid(_)) {
            return self.index_of(spec);
        }
        // The game's own layer is still claimed, and so cleared.
        if !spec.is_extra() {
            self.index_of(spec.clone());
        }
        let offset = if self.tiler.tile_grid == TileGrid::Square {
            Vector2::new(-0.5, -0.5)
        } else {
            Vector2::new(0.0, -0.5)
        };
        let extra = ExtraLayer {
            offset,
            ..ExtraLayer::named(name)
        };
        let extra = extra.with("show_behind_parent", draws_floor);
        self.index_of(spec.child(&spec.tile_set, extra))
    }

    /// A layer that lies over a dual grid of walls, for the tiles that hide secret doors.
    fn veil_layer(&mut self, surface: &Surface) -> Option<usize> {
        let is_dual_grid = matches!(surface.brush_of_walls(), SurfaceBrush::DualGrid(_));
        if !self.has_secret_doors || !is_dual_grid {
            return None;
        }
        let walls = &self.specs[surface.layer_of_walls()];
        let extra = ExtraLayer {
            name: "SecretCorners".into(),
            ..walls.extra.clone()?
        };
        let spec = walls.child(&walls.tile_set, extra.with("collision_enabled", false));
        Some(self.index_of(spec))
    }

    /// Walls with no collision at all get no blocker, since the game then does not use their
    /// physics.
    fn blocker_for_brushes(
        &mut self,
        surface: &Surface,
        doors: &Doors,
        host: LayerSpec,
    ) -> (Option<Blocker>, WallBodies) {
        let layer = surface.layer_of_walls();
        let brush = surface.brush_of_walls();
        let tile_set = TileSetReader(self.specs[layer].tile_set.clone());
        let tiles: BTreeSet<_> = brush.tiles().into_iter().collect();
        let mut colliding_tiles = Vec::new();
        let mut solid_tiles = BTreeSet::new();
        for &tile in &tiles {
            let collision = tile_set.collision(tile);
            if collision != Collision::None || tile_set.footprint(tile).is_solid {
                colliding_tiles.push((layer, tile));
            }
            if collision >= Collision::Whole {
                solid_tiles.insert((layer, tile));
            }
        }
        let bodies = WallBodies {
            tiles: colliding_tiles,
            host,
        };
        if bodies.tiles.is_empty() {
            return (None, bodies);
        }

        // A dual grid's tiles join up by themselves, and a scene's body is the game's own business.
        let is_on_cells = matches!(
            brush,
            SurfaceBrush::Cells(Brush::Tiles { .. } | Brush::Terrain(_))
        );
        let walls = Walls {
            may_leak: is_on_cells && solid_tiles.len() < tiles.len(),
            solid_tiles,
            is_wanted_anyway: self.has_painted_rooms || self.has_secret_doors || self.has_gates,
        };
        (self.blocker(walls, &bodies, doors), bodies)
    }
}
