//! Finds the edges of a marked feature, which have other tiles than its middle.

use super::enclosure::Enclosures;
use super::marks::{Marks, top_tile};
use crate::grid::BitGrid;
use crate::recipe::{LADDER, PLATFORM};
use crate::tiles::example::level::{ExampleLevel, NEAR_IN_ATLAS};
use crate::tiles::painting::{BLANK, StackId, commonest};

/// An edge shows the middle in at least this percentage of its cell.
const LEAST_SHOWING: usize = 25;

/// Adds each feature's edges to its marked cells, and makes the whole feature floor.
pub(super) fn add_edges(
    level: &ExampleLevel,
    marks: &mut Marks,
    rooms: &mut Enclosures,
    props: &BitGrid,
) {
    let settled = marks.settled();
    for (name, cells) in &mut marks.features {
        // A foothold is one line of tiles, and has no edges around it.
        if name != PLATFORM && name != LADDER {
            let mut edges = only_around(level, rooms, props, cells);
            edges.add(&showing_the_middle(level, rooms, cells));
            cells.add(&edges.without(&settled));
        }
        rooms.floor.add(cells);
        rooms.walls.remove(cells);
    }
}

/// The cells around the pool whose stacks lie nowhere else.
fn only_around(
    level: &ExampleLevel,
    rooms: &Enclosures,
    props: &BitGrid,
    pool: &BitGrid,
) -> BitGrid {
    let painting = &level.painting;
    let mut elsewhere = vec![false; painting.stacks.len()];
    elsewhere[BLANK] = true;
    let near = pool.grown(2);
    for cell in painting.painted_area().cells() {
        if !near.has(cell) && !props.has(cell) {
            elsewhere[painting.stack_id(cell)] = true;
        }
    }
    // A wall that happens to stand by the pool has nothing but the outside or more wall behind it.
    let beside_floor = rooms.floor.without(pool).dilated();
    let edges = painting.cells_where(|stack| !elsewhere[stack] && stack != rooms.paving);
    let outside = painting
        .cells_where(|stack| stack == BLANK && stack != rooms.paving)
        .dilated();
    edges
        .shared_with(&pool.dilated())
        .shared_with(&beside_floor)
        .without(&outside)
}

/// The cells on the floor or around the pool whose tiles look like the pool's middle in part. A
/// puddle or a stream consists of such edges alone.
fn showing_the_middle(level: &ExampleLevel, rooms: &Enclosures, pool: &BitGrid) -> BitGrid {
    let ExampleLevel { painting, art, .. } = level;
    let pool_tiles = pool
        .cells()
        .filter_map(|cell| top_tile(painting.stack(cell)));
    let Some(((middle_layer, middle_tile), _)) = commonest(pool_tiles) else {
        return BitGrid::new(pool.size());
    };
    let middle = art.picture(&[(middle_layer, middle_tile)]);
    let share_of_middle =
        |stack: StackId| art.picture(&painting.stacks[stack]).share_showing(&middle);
    let least = LEAST_SHOWING + share_of_middle(rooms.paving);
    let edges = painting.cells_where(|stack| {
        let Some((layer, tile)) = top_tile(&painting.stacks[stack]) else {
            return false;
        };
        layer == middle_layer
            && tile.distance_in_atlas(middle_tile) <= NEAR_IN_ATLAS
            && !art.picture(&painting.stacks[stack]).is_flat()
            && share_of_middle(stack) >= least
    });
    let mut in_reach = pool.dilated();
    in_reach.add(&rooms.floor);
    edges.shared_with(&in_reach)
}
