//! Gives the brushes of spawn rules and the floors of room kinds their layers.

use godot::classes::TileSet;
use godot::prelude::*;
use mapgen_core::grid::{Cell, Rect, Side};
use mapgen_core::recipe::SpawnRule;
use mapgen_core::tiles::{
    Brush, KindFloor, PieceArt, PieceBrush, PieceView, Tile, TileGrid, pattern_size,
};
use mapgen_core::{Recipe, Result};

use super::base_layers::require_grid;
use super::blockers::BLOCKER;
use super::brushes::{BrushReader, PieceTiles};
use super::feature_bodies::BlockerShape;
use super::themes::ResolvedThemes;
use crate::resources::{
    MapGenBrush, MapGenRoomKind, MapGenSpawnRule, NamedEntry, PropertyReader, TileSetReader,
    tile_grid_of,
};
use crate::view::layers::layer_spec::{ExtraLayer, LayerSpec};

impl ResolvedThemes {
    pub(super) fn add_kind_floors(
        &mut self,
        recipe: &Recipe,
        resources: &[NamedEntry<MapGenRoomKind>],
    ) -> Result<()> {
        for (index, kind) in recipe.room_kinds.iter().enumerate() {
            let Some(entry) = resources.iter().find(|entry| entry.name == kind.role) else {
                continue;
            };
            let Some((brush, tile_set)) = self.with_tile_set(entry.floor())? else {
                continue;
            };
            let read = PropertyReader::named("room kind", &kind.role);
            let mut reader = BrushReader::with_tile_set(None, &tile_set, &read, &mut self.warnings);
            let brush = reader.kind_floor(&brush)?;
            let layer = self.index_of(self.flat_layer("RoomFloors", &tile_set)?);

            let floors = &mut self.tiler.furniture.floors;
            floors.resize(recipe.room_kinds.len(), None);
            floors[index] = Some(KindFloor { brush, layer });
            // The floor would hide decor, even if that collides.
            for palette in &mut self.tiler.palettes {
                if let Some(decor) = &mut palette.decor {
                    decor.keep_out_of_kind(index);
                }
            }
        }
        Ok(())
    }

    /// `resources` are named by their titles.
    pub(crate) fn add_furniture(
        &mut self,
        recipe: &Recipe,
        resources: &[NamedEntry<MapGenSpawnRule>],
    ) -> Result<()> {
        let rules = &recipe.spawn_rules;
        let mut pieces = vec![None; rules.len()];
        // Layers are drawn in the order that they are made in, so rugs come first.
        let mut order = Vec::from_iter(0..rules.len());
        order.sort_by_key(|&index| !lies_flat(&rules[index]));
        let standing = self.model_of_standing_layers();
        for index in order {
            let rule = &rules[index];
            let title = rule.title();
            if !rule.is_of_gate
                && let Some(entry) = resources.iter().find(|entry| entry.name == title)
            {
                pieces[index] = self.piece_brush(rule, entry, &standing)?;
            }
        }
        if pieces.iter().flatten().any(|it| it.blocker.is_some()) {
            self.tiler.furniture.blocker_layers =
                self.add_blocker_layers("FurnitureCollision", &[BlockerShape::WholeCell]);
        }
        self.tiler.furniture.set_pieces(pieces);
        Ok(())
    }

    /// `None` if the rule has no brush.
    fn piece_brush(
        &mut self,
        rule: &SpawnRule,
        entry: &NamedEntry<MapGenSpawnRule>,
        standing: &LayerSpec,
    ) -> Result<Option<PieceBrush>> {
        let Some((brush, tile_set)) = self.with_tile_set(entry.brush())? else {
            return Ok(None);
        };
        let read = PropertyReader::named("spawn rule", &entry.name);
        let mut reader = BrushReader::with_tile_set(None, &tile_set, &read, &mut self.warnings);
        let own = reader.piece(&brush)?;
        let tiles = TileSetReader(tile_set.clone());
        let base = if lies_flat(rule) {
            self.flat_layer("Rugs", &tile_set)?
        } else {
            self.layer_like(standing, "Furniture", &tile_set)?
        };

        let mut views = Vec::new();
        for facing in Side::ALL {
            // A facing that never comes needs no layers of its own.
            let mut drawn = [facing].into_iter().chain(Side::ALL);
            let drawn = drawn.find(|&side| rule.facings & 1 << side as i32 != 0);
            views.push(self.piece_view(rule, drawn.unwrap_or(facing), &own, &base)?);
        }
        // A scene's body is the game's own business.
        let has_body = |&tile: &Tile| tiles.outline(tile).is_some() || tiles.scene(tile).is_some();
        let needs_blocker = rule.blocks_movement && !own.tiles().iter().any(has_body);

        Ok(Some(PieceBrush {
            views,
            shown: entry.appears().into(),
            blocker: needs_blocker.then_some(BLOCKER),
        }))
    }

    fn piece_view(
        &mut self,
        rule: &SpawnRule,
        facing: Side,
        own: &PieceTiles,
        base: &LayerSpec,
    ) -> Result<PieceView> {
        let is_sideways = matches!(facing, Side::Left | Side::Right);
        let mut size = rule.footprint;
        if is_sideways {
            size = Cell::new(size.y, size.x);
        }
        let tiles = TileSetReader(base.tile_set.clone());
        let mut is_mirrored = false;
        let art = match own {
            PieceTiles::Patterns(patterns) => PieceArt::Patterns(best_fitting(patterns, size)),
            PieceTiles::Cells { front, side } => {
                let side = side.as_ref().filter(|_| is_sideways);
                is_mirrored = side.is_some() && facing == Side::Left;
                let brush = match side {
                    Some(variants) => Brush::Tiles {
                        variants: variants.clone(),
                        random_flip: false,
                    },
                    None => front.clone(),
                };
                let is_single = match brush {
                    Brush::Scene(_) => true,
                    Brush::Terrain(_) => false,
                    Brush::Tiles { .. } => brush.tiles().iter().any(|&it| tiles.is_large(it)),
                };
                if is_single {
                    PieceArt::Single(brush)
                } else {
                    PieceArt::Fill(brush)
                }
            }
        };

        let mut spec = base.clone();
        // The middle of an even side lies between two cells.
        if matches!(art, PieceArt::Single(_))
            && tile_grid_of(&base.tile_set)? == TileGrid::Square
            && let Some(extra) = &mut spec.extra
        {
            let shift = |side: i32| if side % 2 == 0 { 0.5 } else { 0.0 };
            extra.offset = Vector2::new(shift(size.x), shift(size.y));
        }
        let layer = self.index_of(spec.clone());
        if overhangs(&art, size)
            && let Some(extra) = &mut spec.extra
        {
            extra.name += "Tops";
        }
        Ok(PieceView {
            art,
            is_mirrored,
            layer,
            overhang_layer: self.index_of(spec),
        })
    }

    /// The brush and the TileSet that it picks from. `None` if there is no brush, or it is empty.
    pub(super) fn with_tile_set(
        &self,
        (brush, tile_set): (Option<Gd<MapGenBrush>>, Option<Gd<TileSet>>),
    ) -> Result<Option<(Gd<MapGenBrush>, Gd<TileSet>)>> {
        let Some(brush) = brush.filter(|brush| !brush.bind().is_empty()) else {
            return Ok(None);
        };
        let tile_set = tile_set.unwrap_or_else(|| self.specs[0].tile_set.clone());
        // Square tiles suit any grid, since their layer can be skewed onto it.
        if tile_grid_of(&tile_set)? != TileGrid::Square {
            require_grid(&tile_set, self.tiler.tile_grid)?;
        }
        Ok(Some((brush, tile_set)))
    }

    /// Furniture sorts with whatever the theme sorts, and else is drawn over the walls, since a
    /// tall piece stands before one.
    pub(super) fn model_of_standing_layers(&self) -> LayerSpec {
        let walls = &self.specs[self.wall_layer];
        let mut candidates = self.specs.iter().chain([walls]).rev();
        let model = match candidates.find(|spec| spec.is_y_sorted()) {
            Some(sorted) => sorted,
            None if self.wall_layer != 0 && !walls.is_extra() => walls,
            None => &self.over_floor,
        };
        let mut extra = ExtraLayer::default();
        if let Some(own) = &model.extra {
            let properties = own.properties.iter().cloned();
            extra.properties = properties.filter(|(name, _)| *name == "z_index").collect();
        }
        model.child(&model.tile_set, extra.with("y_sort_enabled", true))
    }

    pub(super) fn flat_layer(&self, name: &str, tile_set: &Gd<TileSet>) -> Result<LayerSpec> {
        self.layer_like(&self.over_floor, name, tile_set)
    }

    pub(super) fn layer_like(
        &self,
        model: &LayerSpec,
        name: &str,
        tile_set: &Gd<TileSet>,
    ) -> Result<LayerSpec> {
        let grid = self.tiler.tile_grid;
        let needs_skew = tile_grid_of(tile_set)? != grid;
        let extra = ExtraLayer {
            name: name.into(),
            square_on: needs_skew.then_some(grid),
            ..model.extra.clone().unwrap_or_default()
        };
        Ok(model.child(tile_set, extra))
    }
}

/// Whether other things may stand on its spawns.
fn lies_flat(rule: &SpawnRule) -> bool {
    !rule.occupies_cell && !rule.blocks_movement
}

fn overhangs(art: &PieceArt, footprint: Cell) -> bool {
    let PieceArt::Patterns(patterns) = art else {
        return false;
    };
    let mut sizes = patterns.iter().map(|pattern| pattern_size(pattern));
    sizes.any(|size| size.x > footprint.x || size.y > footprint.y)
}

/// The patterns whose size is nearest to the footprint's, with offsets from their corners. Art is
/// often taller than what it stands on, so the width counts more.
fn best_fitting(patterns: &[Vec<(Cell, Tile)>], footprint: Cell) -> Vec<Vec<(Cell, Tile)>> {
    let misfit = |pattern: &Vec<(Cell, Tile)>| {
        let difference = pattern_size(pattern) - footprint;
        (difference.x.abs(), difference.y < 0)
    };
    let least = patterns.iter().map(misfit).min();
    let mut best = patterns.to_vec();
    best.retain(|pattern| Some(misfit(pattern)) == least);
    for pattern in &mut best {
        let bounds = Rect::around(pattern.iter().map(|&(cell, _)| cell));
        let corner = bounds.map_or(Cell::default(), |bounds| bounds.min);
        for (cell, _) in pattern {
            *cell = *cell - corner;
        }
    }
    best
}
