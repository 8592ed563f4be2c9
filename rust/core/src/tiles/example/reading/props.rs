//! Finds the solid things that stand on the floor, and are no part of its walls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::enclosure::Enclosures;
use super::marks::{Marks, top_tile};
use crate::grid::{BitGrid, Cell, Rect, Regions};
use crate::tiles::LayerTile;
use crate::tiles::example::level::{ExampleLevel, MATERIAL_DISTANCE, Purpose};

/// A larger group of solid cells that stands alone is a building or a block of wall.
const LARGEST_PROP: i32 = 3;
/// The materials of the walls are judged by this many of their commonest tiles.
const COMMON_WALL_TILES: usize = 12;

/// Moves the props from the walls to the floor, and returns their cells.
pub(super) fn add_to_floor(level: &ExampleLevel, marks: &Marks, rooms: &mut Enclosures) -> BitGrid {
    let near_floor = rooms.walls.shared_with(&rooms.floor.grown(LARGEST_PROP));
    let islands = small_islands(rooms);
    let mut foreign = of_other_materials(level, rooms, &near_floor, &islands);
    foreign.add(&marks.props);
    foreign.keep(&near_floor);
    foreign.remove(&marks.settled());

    // Props are taken away from the outside in, for as long as that opens no wall.
    let mut props = foreign.shared_with(&islands);
    for _ in 0..=2 * LARGEST_PROP {
        rooms.floor.add(&props);
        rooms.walls.remove(&props);
        for cell in foreign.without(&props).cells() {
            if juts_into_floor(rooms, cell) {
                props.set(cell, true);
                rooms.floor.set(cell, true);
                rooms.walls.set(cell, false);
            }
        }
    }

    props.add(&markers_on_floor(level, rooms).without(&marks.settled()));
    props
}

/// The cells whose top tile is neither one of the walls' own nor of their material.
fn of_other_materials(
    level: &ExampleLevel,
    rooms: &Enclosures,
    near_floor: &BitGrid,
    islands: &BitGrid,
) -> BitGrid {
    let painting = &level.painting;
    let structure = wall_tiles(level, rooms, near_floor, islands);
    let mut common: Vec<LayerTile> = structure.keys().copied().collect();
    common.sort_by_key(|tile| Reverse(structure[tile]));
    common.truncate(COMMON_WALL_TILES);

    let is_foreign = |tile: LayerTile| {
        let is_same_material = |&wall: &LayerTile| {
            wall.0 == tile.0 && level.art.material_distance(&[tile], &[wall]) <= MATERIAL_DISTANCE
        };
        !structure.contains_key(&tile) && !common.iter().any(is_same_material)
    };
    let mut foreign =
        painting.cells_where(|stack| top_tile(&painting.stacks[stack]).is_some_and(is_foreign));
    // An opaque tile on a layer of the walls that stands where a corner would is that corner,
    // whatever its colours.
    let is_like_wall = |stack: &[LayerTile]| {
        stack.last().is_some_and(|&top| {
            common.iter().any(|wall| wall.0 == top.0) && level.art.picture(&[top]).is_opaque()
        })
    };
    for cell in foreign.shared_with(near_floor).cells() {
        if is_outer_corner(rooms, cell) && is_like_wall(painting.stack(cell)) {
            foreign.set(cell, false);
        }
    }
    foreign
}

/// The floor cells with a tile on a marker layer, unless the paving is on that layer too.
fn markers_on_floor(level: &ExampleLevel, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let paving = &painting.stacks[rooms.paving];
    let is_marker = |&(layer, _): &LayerTile| {
        level.layers[layer].purpose == Purpose::Marker
            && paving.iter().all(|&(paved, _)| paved != layer)
    };
    let markers = painting.cells_where(|stack| painting.stacks[stack].iter().any(is_marker));
    markers.shared_with(&rooms.floor)
}

/// Walls that show nothing but floor, as where it is painted over a colliding backdrop, become
/// floor. Returns them.
pub(super) fn add_unseen_walls_to_floor(
    level: &ExampleLevel,
    marks: &Marks,
    rooms: &mut Enclosures,
) -> BitGrid {
    let painting = &level.painting;
    let paving = &painting.stacks[rooms.paving];
    let floor_tiles: BTreeSet<_> = rooms
        .floor
        .cells()
        .filter_map(|cell| painting.stack(cell).last())
        .collect();
    let is_unseen = |stack: &[LayerTile]| match stack {
        [_, .., top] => {
            floor_tiles.contains(top)
                || !level.art.collides(&[*top]) && level.art.look_alike(stack, paving)
        }
        _ => false,
    };
    let mut unseen = painting.cells_where(|stack| is_unseen(&painting.stacks[stack]));
    unseen.keep(&rooms.walls);
    unseen.keep(&rooms.floor.with_neighbors().with_neighbors());
    unseen.remove(&marks.settled());
    // If most walls show only floor, the pictures are at fault, or the walls are meant to be
    // unseen.
    let rim = rooms.floor.with_neighbors().shared_with(&rooms.walls);
    if 4 * unseen.shared_with(&rim).count() > 3 * rim.count() {
        return BitGrid::new(unseen.size());
    }
    rooms.floor.add(&unseen);
    rooms.walls.remove(&unseen);
    unseen
}

/// The groups of solid cells that have floor all round.
fn small_islands(rooms: &Enclosures) -> BitGrid {
    let groups = Regions::of(&rooms.floor.map(|cells| !cells.own));
    let is_small = |cells: &Vec<Cell>| {
        let size = Rect::around(cells.iter().copied())
            .unwrap_or_default()
            .size();
        size.x.max(size.y) <= LARGEST_PROP
    };
    let small: Vec<bool> = groups.cells().iter().map(is_small).collect();
    groups.to_bits(rooms.floor.size(), |group| small[group as usize])
}

/// The tiles that often stand where no prop could, and how many of each do.
fn wall_tiles(
    level: &ExampleLevel,
    rooms: &Enclosures,
    walls: &BitGrid,
    islands: &BitGrid,
) -> BTreeMap<LayerTile, usize> {
    // For each tile: how often it stands where no prop could, and how often it is seen at all.
    let mut counts = BTreeMap::<LayerTile, (usize, usize)>::new();
    for cell in walls.cells() {
        let Some(tile) = top_tile(level.painting.stack(cell)) else {
            continue;
        };
        let (as_wall, all) = counts.entry(tile).or_default();
        if !islands.has(cell) && !juts_into_floor(rooms, cell) {
            *as_wall += 1;
        }
        *all += 1;
    }
    let often = counts
        .into_iter()
        .filter(|&(_, (as_wall, all))| 3 * as_wall > all);
    often.map(|(tile, (as_wall, _))| (tile, as_wall)).collect()
}

/// Whether the floor wraps around one corner of the cell: along two sides, and nowhere else.
fn is_outer_corner(rooms: &Enclosures, cell: Cell) -> bool {
    const AROUND_UPPER_RIGHT: u8 = 0b1000_1111;
    let floor = rooms.floor.ring_of(cell);
    (0..4).any(|turns| floor == AROUND_UPPER_RIGHT.rotate_left(2 * turns))
}

/// Whether the cell has floor on two sides or more, and would join nothing new if it were floor
/// too.
fn juts_into_floor(rooms: &Enclosures, cell: Cell) -> bool {
    let floor = cell.ring_mask(|other| rooms.floor.has(other));
    let open = cell.ring_mask(|other| !rooms.walls.has(other));
    let stretches_of_floor = (floor & !floor.rotate_left(1)).count_ones();
    let sides_with_floor = (floor & 0b0101_0101).count_ones();
    floor == open && stretches_of_floor <= 1 && sides_with_floor >= 2
}
