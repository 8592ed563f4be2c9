//! Joins the tiles that show one thing, such as the four of a bed.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{Cell, Side};
use crate::tiles::example::level::Art;
use crate::tiles::{LayerTile, Tile};

/// The tiles of each thing. They are on one layer.
pub(super) fn things_of(
    tiles: &BTreeSet<(Cell, LayerTile)>,
    art: &Art,
) -> Vec<Vec<(Cell, LayerTile)>> {
    let by_place: BTreeMap<(usize, Cell), Tile> = tiles
        .iter()
        .map(|&(cell, (layer, tile))| ((layer, cell), tile))
        .collect();
    let mut left = by_place.clone();
    let mut things = Vec::new();
    while let Some(((layer, first), tile)) = left.pop_first() {
        let tile_at = |cell: Cell| by_place.get(&(layer, cell)).map(|&tile| (layer, tile));
        let mut thing = vec![(first, (layer, tile))];
        let mut next = 0;
        while let Some(&(cell, _)) = thing.get(next) {
            for side in Side::ALL {
                let other = cell + side.step();
                if left.contains_key(&(layer, other))
                    && are_joined(&tile_at, cell, side, art)
                    && let Some(tile) = left.remove(&(layer, other))
                {
                    thing.push((other, (layer, tile)));
                }
            }
            next += 1;
        }
        thing.sort();
        things.push(thing);
    }
    things
}

fn are_joined(
    tile_at: &impl Fn(Cell) -> Option<LayerTile>,
    cell: Cell,
    side: Side,
    art: &Art,
) -> bool {
    let step = side.step();
    let (Some(own), Some(other)) = (tile_at(cell), tile_at(cell + step)) else {
        return false;
    };
    if own != other {
        return continues(own, other, side, art);
    }
    // Equal tiles are things of their own, as barrels are, unless they fill an area, as those of a
    // rug do, or lie between two ends, as those of a long table do.
    let fills_area = [side.clockwise(), side.clockwise().opposite()]
        .iter()
        .any(|aside| {
            let beside = cell + aside.step();
            tile_at(beside) == Some(own) && tile_at(beside + step) == Some(own)
        });
    let has_end = |way: Side| {
        let mut line = (1..).map(|count| tile_at(cell + way.step() * count));
        let end = line.find(|&tile| tile != Some(own)).flatten();
        end.is_some_and(|end| continues(own, end, way, art))
    };
    fills_area || (has_end(side) && has_end(side.opposite()))
}

/// Whether `other` goes on with the picture of `own`, on that side of it.
fn continues(own: LayerTile, other: LayerTile, side: Side, art: &Art) -> bool {
    let place = |(_, tile): LayerTile| Cell::new(tile.atlas[0].into(), tile.atlas[1].into());
    let are_neighbors = own.1.source == other.1.source && place(own) + side.step() == place(other);
    are_neighbors
        || (art.picture(&[own]).is_cut_at(side) && art.picture(&[other]).is_cut_at(side.opposite()))
}
