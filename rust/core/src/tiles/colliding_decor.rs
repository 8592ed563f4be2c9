//! Tells a map's searches where the tiler puts decor that collides.

use std::collections::{BTreeMap, BTreeSet};

use super::{Decor, MapCells, Tile, TileGrid};
use crate::grid::{Cell, Rect};
use crate::map::{Map, SolidDecor, SolidTile};

/// The decor of one theme.
#[derive(Debug)]
pub struct ZoneDecor {
    pub decor: Decor,
    /// For each tile that collides, flips included, the cells that it blocks, counted from its own.
    pub blocked: BTreeMap<Tile, Rect>,
}

#[derive(Debug)]
pub struct CollidingDecor {
    /// One for each of the tiler's palettes. `None` if none of its decor collides.
    pub zones: Vec<Option<ZoneDecor>>,
    /// For each of the recipe's prefabs, the places where it shows its own tiles and no decor.
    pub painted_places: Vec<BTreeSet<Cell>>,
    pub tile_grid: TileGrid,
}

impl SolidDecor for CollidingDecor {
    fn tiles_in(&self, map: &Map, origin: Cell, area: Rect) -> Vec<SolidTile> {
        let mut cells = MapCells::of(map);
        cells.origin = origin;
        let near = area.grown(self.reach()).intersection(map.bounds());
        near.cells()
            .filter_map(|cell| self.tile_at(&cells, cell))
            .filter(|tile| tile.blocked.intersects(area))
            .collect()
    }

    fn reach(&self) -> i32 {
        let reaches = self.zones.iter().flatten().map(|zone| zone.decor.reach());
        reaches.max().unwrap_or(0)
    }
}

impl CollidingDecor {
    fn tile_at(&self, cells: &MapCells, cell: Cell) -> Option<SolidTile> {
        let zone = match &self.zones[..] {
            [only] => only,
            zones => zones.get(cells.map.zone_at(cell).unwrap_or(0))?,
        };
        let zone = zone.as_ref()?;
        let (tile, footprint) = zone.decor.generated_at(cells, self.tile_grid, cell)?;
        let covered = zone.blocked.get(&tile)?.moved(cell);
        // Only the footprint is known to cut nothing off.
        let blocked = covered.intersection(footprint);
        if self.is_painted(cells.map, cell) {
            return None;
        }
        Some(SolidTile { blocked, footprint })
    }

    fn is_painted(&self, map: &Map, cell: Cell) -> bool {
        let room = map.rooms().id_at(cell);
        let Some(prefab) = room.and_then(|id| map.rooms()[id].prefab.as_ref()) else {
            return false;
        };
        self.painted_places
            .get(prefab.index)
            .is_some_and(|places| places.contains(&prefab.place_of(cell)))
    }
}
