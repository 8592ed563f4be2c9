//! Describes a layer for the tile writer to paint: one of the game's own, or an extra one that is
//! made for a map.

use godot::classes::{StaticBody2D, TileMapLayer, TileSet};
use godot::prelude::*;
use mapgen_core::grid::Cell;
use mapgen_core::tiles::TileGrid;

use crate::engine::{NodeLabels, NodeRef, leave_groups};
use crate::view::{LayerLook, TileGeometry};

/// Marks an extra layer, or a node that stands in for a part of a layer.
pub(crate) const EXTRA: &str = "_map_generator_extra";
/// Marks a layer that is y-sorted only for the sake of its extra layers.
const SORTS_EXTRAS: &str = "_map_generator_sorts_extras";

/// A layer to paint, and the TileSet that it must have.
#[derive(Clone, PartialEq)]
pub(crate) struct LayerSpec {
    pub host: NodeRef<TileMapLayer>,
    pub tile_set: Gd<TileSet>,
    /// If set, the tiles go to an internal child of `host`, made for the purpose.
    pub extra: Option<ExtraLayer>,
    /// Whether the host must be y-sorted while the map lasts. Without that, its y-sorted extra
    /// layers would not sort with any node outside the host.
    pub sorts_extras: bool,
    /// Whether the host's cells are a baked map, of which nothing may show beside another.
    pub is_baked: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct ExtraLayer {
    pub name: String,
    /// How far it lies off its host's grid, in tiles.
    pub offset: Vector2,
    /// The host's grid, if this layer has square tiles and the host has not. Each tile is then
    /// skewed onto one cell.
    pub square_on: Option<TileGrid>,
    /// The properties in which it differs from its host.
    pub properties: Vec<(StringName, Variant)>,
    pub labels: NodeLabels,
    /// Whether its tiles are the addon's own, which are never seen.
    pub only_collides: bool,
}

impl ExtraLayer {
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub(crate) fn with(mut self, property: &str, value: impl ToGodot) -> Self {
        self.properties.push((property.into(), value.to_variant()));
        self
    }

    /// Whether the layer has a value of its own for this property of its host.
    pub(crate) fn overrides(&self, property: &StringName) -> bool {
        self.properties.iter().any(|(own, _)| own == property)
    }

    /// A layer that behaves like `host` and lies on its grid, whatever the size of its own tiles.
    pub(crate) fn create(
        &self,
        host: &Gd<TileMapLayer>,
        look: &LayerLook,
        tile_set: &Gd<TileSet>,
    ) -> Gd<TileMapLayer> {
        let mut layer = look.new_layer();
        let size_of = |tile_set: &Gd<TileSet>| tile_set.get_tile_size().to_vector2();
        let grid_size = size_of(host.get_tile_set().as_ref().unwrap_or(tile_set));
        layer.set_name(&self.name);
        layer.set_scale(grid_size / size_of(tile_set));
        layer.set_position(self.offset * grid_size);
        if let Some(tile_grid) = self.square_on
            && let Some(host_tile_set) = host.get_tile_set()
        {
            let geometry = TileGeometry {
                layer: host.clone(),
                tile_set: host_tile_set,
                tile_grid,
            };
            layer.set_transform(
                geometry
                    .plane()
                    .translated_local(self.offset)
                    .scaled_local(Vector2::ONE / size_of(tile_set)),
            );
        }

        self.labels.put_on(&mut layer);
        layer.set_meta(EXTRA, &true.to_variant());
        for (property, value) in &self.properties {
            layer.set(property, value);
        }
        layer.set_tile_set(tile_set);
        layer
    }
}

impl LayerSpec {
    pub(crate) fn on(layer: &Gd<TileMapLayer>, tile_set: Gd<TileSet>) -> Self {
        Self {
            host: NodeRef::to(layer),
            tile_set,
            extra: None,
            is_baked: false,
            sorts_extras: false,
        }
    }

    pub(crate) fn is_y_sorted(&self) -> bool {
        let mut own = self.own_properties().iter();
        match own.find(|(name, _)| *name == "y_sort_enabled") {
            Some((_, value)) => value.booleanize(),
            None => self.host.get().is_some_and(|host| host.is_y_sort_enabled()),
        }
    }

    /// False for an extra layer whose collision is turned off.
    pub(crate) fn may_collide(&self) -> bool {
        self.own_properties()
            .iter()
            .all(|(name, value)| *name != "collision_enabled" || value.booleanize())
    }

    pub(crate) fn is_extra(&self) -> bool {
        self.extra.is_some()
    }

    /// This layer's own coordinates for those of its host.
    pub(crate) fn own_coords(&self, coords: Cell) -> Cell {
        self.extra
            .as_ref()
            .and_then(|extra| extra.square_on)
            .map_or(coords, |grid| grid.to_cell(coords))
    }

    /// An extra layer on the same host.
    pub(crate) fn child(&self, tile_set: &Gd<TileSet>, extra: ExtraLayer) -> Self {
        Self {
            host: self.host,
            tile_set: tile_set.clone(),
            extra: Some(extra),
            is_baked: false,
            sorts_extras: false,
        }
    }

    /// It must be an extra layer.
    pub(crate) fn without_collision(&self) -> Self {
        let extra = self.extra.clone();
        Self {
            extra: extra.map(|extra| extra.with("collision_enabled", false)),
            ..self.clone()
        }
    }

    /// Empty unless it is an extra layer.
    fn own_properties(&self) -> &[(StringName, Variant)] {
        match &self.extra {
            Some(extra) => &extra.properties,
            None => &[],
        }
    }
}

/// Turns the layer's y-sort on for its extra layers, or back off if that is why it was on.
pub(crate) fn set_sorts_extras(layer: &mut Gd<TileMapLayer>, sorts: bool) {
    if sorts && !layer.is_y_sort_enabled() {
        layer.set_meta(SORTS_EXTRAS, &true.to_variant());
        layer.set_y_sort_enabled(true);
    } else if !sorts && layer.has_meta(SORTS_EXTRAS) {
        layer.remove_meta(SORTS_EXTRAS);
        layer.set_y_sort_enabled(false);
    }
}

/// Queues a node that is marked as [`EXTRA`] to be freed. It stops colliding at once, since its
/// bodies must be gone by the time that the next map is announced.
pub(crate) fn discard(mut extra: Gd<Node>) {
    extra.queue_free();
    leave_groups(&mut extra);
    if let Ok(mut body) = extra.clone().try_cast::<StaticBody2D>() {
        body.set_collision_layer(0);
        body.set_collision_mask(0);
    } else if let Ok(mut layer) = extra.try_cast::<TileMapLayer>() {
        layer.clear();
        layer.set_enabled(false);
        layer.update_internals();
    }
}
