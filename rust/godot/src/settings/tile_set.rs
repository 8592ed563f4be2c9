//! Reading a TileSet into the core's tables.

use godot::classes::tile_set::{CellNeighbor, TileOffsetAxis, TileShape};
use godot::classes::{TileData, TileSet, TileSetAtlasSource, TileSetScenesCollectionSource, TileSetSource};
use godot::prelude::*;
use mapgen_core::tiles::{Lattice, Layout, TerrainMode, TerrainSet, TerrainTile, Tile};
use mapgen_core::{Error, Ratio, Result};

/// The engine's peering bit for each direction of a cell's ring.
const SQUARE_RING: [CellNeighbor; 8] = [
    CellNeighbor::TOP_SIDE,
    CellNeighbor::TOP_RIGHT_CORNER,
    CellNeighbor::RIGHT_SIDE,
    CellNeighbor::BOTTOM_RIGHT_CORNER,
    CellNeighbor::BOTTOM_SIDE,
    CellNeighbor::BOTTOM_LEFT_CORNER,
    CellNeighbor::LEFT_SIDE,
    CellNeighbor::TOP_LEFT_CORNER,
];
const ISOMETRIC_RING: [CellNeighbor; 8] = [
    CellNeighbor::TOP_RIGHT_SIDE,
    CellNeighbor::RIGHT_CORNER,
    CellNeighbor::BOTTOM_RIGHT_SIDE,
    CellNeighbor::BOTTOM_CORNER,
    CellNeighbor::BOTTOM_LEFT_SIDE,
    CellNeighbor::LEFT_CORNER,
    CellNeighbor::TOP_LEFT_SIDE,
    CellNeighbor::TOP_CORNER,
];

pub(crate) fn lattice_of(tile_set: &Gd<TileSet>) -> Result<Lattice> {
    let layout = Layout::ALL[tile_set.get_tile_layout().ord() as usize % Layout::ALL.len()];
    let upright = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    match tile_set.get_tile_shape() {
        TileShape::SQUARE => Ok(Lattice::Square),
        TileShape::ISOMETRIC => Ok(Lattice::Isometric { layout, upright }),
        TileShape::HEXAGON if layout == Layout::Stacked => Ok(Lattice::Hexagon { upright }),
        TileShape::HEXAGON => Err(Error::setting(
            "The TileSet's tile_layout",
            format!("{layout:?}"),
            "hexagons must be Stacked",
        )),
        _ => Err(Error::setting(
            "The TileSet's tile_shape",
            "Half-Offset Square",
            "must be Square, Isometric or Hexagon",
        )),
    }
}

/// A TileSet, with questions that never make the engine print an error.
#[derive(Clone, PartialEq)]
pub(crate) struct Tiles(pub Gd<TileSet>);

pub(crate) struct Atlas {
    id: u16,
    source: Gd<TileSetAtlasSource>,
}

pub(crate) struct AtlasTile {
    pub tile: Tile,
    data: Gd<TileData>,
}

impl Tiles {
    pub(crate) fn atlas(&self, id: i32) -> Option<Atlas> {
        self.source(id).map(|source| Atlas { id: id as u16, source })
    }

    pub(crate) fn scenes(&self, id: i32) -> Option<Vec<Tile>> {
        let source = self.source::<TileSetScenesCollectionSource>(id)?;
        let ids = (0..source.get_scene_tiles_count()).map(|index| source.get_scene_tile_id(index));
        Some(ids.map(|scene| Tile { source: id as u16, atlas: [0, 0], alternative: scene as u16 }).collect())
    }

    /// Every atlas tile and alternative, by source and then in reading order.
    pub(crate) fn all(&self) -> impl Iterator<Item = AtlasTile> {
        let ids = (0..self.0.get_source_count()).map(|index| self.0.get_source_id(index));
        ids.filter_map(|id| self.atlas(id)).flat_map(Atlas::into_tiles)
    }

    pub(crate) fn collides(&self, data: &Gd<TileData>) -> bool {
        (0..self.0.get_physics_layers_count()).any(|layer| data.get_collision_polygons_count(layer) > 0)
    }

    pub(crate) fn is_solid(&self, tile: &AtlasTile) -> bool {
        self.collides(&tile.data)
    }

    /// `None` if there is no such terrain set.
    pub(crate) fn terrain_count(&self, set: i32) -> Option<i32> {
        (0..self.0.get_terrain_sets_count()).contains(&set).then(|| self.0.get_terrains_count(set))
    }

    /// The set and index of the first terrain of this name, in any letter case.
    pub(crate) fn terrain_named(&self, name: &str) -> Option<(i32, i32)> {
        (0..self.0.get_terrain_sets_count())
            .flat_map(|set| (0..self.0.get_terrains_count(set)).map(move |terrain| (set, terrain)))
            .find(|&(set, terrain)| self.terrain_name(set, terrain).trim().eq_ignore_ascii_case(name))
    }

    pub(crate) fn terrain_name(&self, set: i32, terrain: i32) -> String {
        self.0.get_terrain_name(set, terrain).to_string()
    }

    pub(crate) fn terrain_set(&self, set: i32) -> Result<TerrainSet> {
        let ring = match lattice_of(&self.0)? {
            Lattice::Square => SQUARE_RING,
            Lattice::Isometric { .. } => ISOMETRIC_RING,
            Lattice::Hexagon { .. } => {
                let demand = "terrains need Square or Isometric tiles. Give the theme MODE_TILES brushes";
                return Err(Error::setting("The TileSet's tile_shape", "Hexagon", demand));
            }
        };
        let mode = TerrainMode::ALL[self.0.get_terrain_set_mode(set).ord() as usize % TerrainMode::ALL.len()];
        let tiles = self.all().filter(|tile| tile.data.get_terrain_set() == set).map(|tile| {
            let bit = |to| if mode.uses(to) { tile.data.get_terrain_peering_bit(ring[to]) } else { -1 };
            let (terrain, bits) = (tile.data.get_terrain(), std::array::from_fn(bit));
            TerrainTile { tile: tile.tile, probability: tile.probability(), terrain, bits }
        });
        Ok(TerrainSet { mode, tiles: tiles.collect() })
    }

    /// A layer stores a source's id in 16 bits.
    fn source<T: Inherits<TileSetSource>>(&self, id: i32) -> Option<Gd<T>> {
        let exists = i16::try_from(id).is_ok() && self.0.has_source(id);
        exists.then(|| self.0.get_source(id))??.try_cast().ok()
    }
}

impl Atlas {
    pub(crate) fn tile(&self, coords: Vector2i, alternative: i32) -> Option<AtlasTile> {
        let data = self.source.has_tile(coords).then(|| self.source.get_tile_data(coords, alternative))??;
        let atlas = [coords.x as u16, coords.y as u16];
        Some(AtlasTile { tile: Tile { source: self.id, atlas, alternative: alternative as u16 }, data })
    }

    fn into_tiles(self) -> Vec<AtlasTile> {
        let source = &self.source;
        let mut places: Vec<_> =
            (0..source.get_tiles_count()).map(|index| source.get_tile_id(index)).collect();
        places.sort_by_key(|coords| (coords.y, coords.x));
        let alternatives = |coords| {
            let count = source.get_alternative_tiles_count(coords);
            (0..count).map(move |index| (coords, source.get_alternative_tile_id(coords, index)))
        };
        places.into_iter().flat_map(alternatives).filter_map(|(coords, id)| self.tile(coords, id)).collect()
    }
}

impl AtlasTile {
    pub(crate) fn probability(&self) -> Ratio {
        Ratio::from_f64(self.data.get_probability().into()).unwrap_or(Ratio::ONE)
    }
}
