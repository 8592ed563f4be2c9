//! Finds an example's doors: what is marked or named so, and odd tiles or a node in a gap of a wall.

use super::Doubt;
use super::enclosure::Enclosures;
use super::marks::Marks;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::tiles::LayerTile;
use crate::tiles::example::level::{
    ExampleLevel, MATERIAL_DISTANCE, NodeFacts, Purpose, top_layer,
};
use crate::tiles::painting::{BLANK, commonest, tally};

const WIDEST_DOOR: i32 = 3;
/// A stack that an example has more of is no door, unless a name or a mark says so.
const MOST_DOORS: usize = 16;

/// The doors that a map gets. At least one of the two is there.
#[derive(Clone, Debug, PartialEq)]
pub struct DoorLook {
    /// For a wall that runs from left to right.
    pub front: Option<Door>,
    /// For one that runs from top to bottom.
    pub side: Option<Door>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Door {
    /// Each tile with its offset from the door's top left cell.
    Tiles(Vec<(Cell, LayerTile)>),
    /// An index into the level's nodes.
    Node(usize),
}

pub(super) struct FoundDoors {
    pub cells: BitGrid,
    pub look: Option<DoorLook>,
}

/// A door that stands in a wall becomes a part of that wall, so that its neighbours are not taken for corners.
pub(super) fn close(level: &ExampleLevel, marks: &Marks, rooms: &mut Enclosures) -> FoundDoors {
    let painting = &level.painting;
    let on_door_layer = |&(layer, _): &LayerTile| level.layers[layer].purpose == Purpose::Door;
    let mut cells = painting.cells_where(|stack| painting.stacks[stack].iter().any(on_door_layer));
    cells.add(&odd_tiles_in_gaps(level, rooms));
    cells.remove(&marks.settled());
    cells.remove(&marks.props);
    cells.remove(&marks.ignored);
    cells.add(&marks.doors);

    // Marked doors come first, then nodes, then the doors that the example has most of.
    let mut found: Vec<(u8, bool, Door)> = Vec::new();
    for group in Regions::of(&cells).cells() {
        let area = Rect::around(group.iter().copied()).unwrap_or_default();
        let is_small = area.width().max(area.height()) <= WIDEST_DOOR;
        let tiles = if is_small {
            door_tiles(level, rooms, &group, area.min)
        } else {
            Vec::new()
        };
        // A door that leads nowhere is a hole in the wall around it, and would look odd by itself.
        let is_niche = !marks.doors.has(group[0])
            && !painting.stack(group[0]).iter().any(on_door_layer)
            && !leads_through(level, rooms, area);
        if !tiles.is_empty() && !is_niche {
            let rank = if marks.doors.has(group[0]) { 2 } else { 0 };
            found.push((rank, is_in_side_wall(rooms, area), Door::Tiles(tiles)));
        }
    }
    let mut labelled = cells.clone();
    let doorway_at = |node: &NodeFacts| {
        let gap = gap_at(
            node.cell - painting.corner,
            |other| !rooms.walls.has(other),
            rooms,
        );
        gap.filter(|&(gap, _)| is_doorway(rooms, gap))
    };
    // A bush or a villager may happen to stand in a gap, but most of their like do not.
    let places = tally(
        level
            .nodes
            .iter()
            .map(|node| (node.look_hash, doorway_at(node).is_some())),
    );
    let keeps_to_doorways = |node: &NodeFacts| {
        places.get(&(node.look_hash, true)) > places.get(&(node.look_hash, false))
    };
    let has_doorways = rooms.paving != BLANK && rooms.doubt != Some(Doubt::NotEnclosed);
    for (index, node) in level.nodes.iter().enumerate() {
        let cell = node.cell - painting.corner;
        let is_by_a_wall = rooms.walls.any_in(Rect::of_cell(cell).grown(2))
            && rooms.floor.any_in(Rect::of_cell(cell).grown(2));
        let gap = doorway_at(node);
        let is_door = match node.purpose {
            _ if marks.doors.has(cell) => true,
            Purpose::Door => is_by_a_wall,
            _ => gap.is_some() && has_doorways && keeps_to_doorways(node),
        };
        if is_door && !marks.props.has(cell) && !marks.ignored.has(cell) {
            let area = gap.map_or(Rect::of_cell(cell), |(gap, _)| gap);
            found.push((
                if marks.doors.has(cell) { 3 } else { 1 },
                is_in_side_wall(rooms, area),
                Door::Node(index),
            ));
            labelled.fill(area);
        }
    }

    let in_gaps = labelled
        .cells()
        .filter(|&cell| gap_at(cell, |other| labelled.has(other), rooms).is_some());
    for cell in in_gaps.collect::<Vec<_>>() {
        rooms.floor.set(cell, false);
        rooms.walls.set(cell, true);
    }
    let counts = tally(found);
    let best = |in_side_wall: bool| {
        let facing = counts
            .iter()
            .filter(|((_, side, _), _)| *side == in_side_wall);
        facing
            .max_by_key(|&(&(rank, ..), &count)| (rank, count))
            .map(|((.., door), _)| door.clone())
    };
    let look = DoorLook {
        front: best(false),
        side: best(true),
    };
    FoundDoors {
        cells: labelled,
        look: Some(look).filter(|_| !counts.is_empty()),
    }
}

/// The doors, and the cells around them whose stacks no other wall has.
pub(super) fn with_frames(level: &ExampleLevel, doors: &BitGrid, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let around = doors.dilated().without(&rooms.floor);
    let elsewhere = tally(
        rooms
            .walls
            .without(&around)
            .cells()
            .map(|cell| painting.stack_id(cell)),
    );
    let mut frames = around.without(&painting.cells_where(|stack| elsewhere.contains_key(&stack)));
    frames.add(&doors.without(&rooms.floor));
    frames
}

/// The tiles of a door without the ground or the wall behind it. There are none if they do not stand out.
fn door_tiles(
    level: &ExampleLevel,
    rooms: &Enclosures,
    cells: &[Cell],
    corner: Cell,
) -> Vec<(Cell, LayerTile)> {
    let paving = &level.painting.stacks[rooms.paving];
    let mut tiles = Vec::new();
    let mut is_seen = false;
    for &cell in cells {
        let stack = level.painting.stack(cell);
        let mut own: Vec<LayerTile> = stack.to_vec();
        own.retain(|&(layer, _)| level.layers[layer].purpose == Purpose::Door);
        if own.is_empty() {
            own.extend(stack.last());
        }
        let picture = level.art.picture(&own);
        let floor = level.art.picture(paving);
        let over_floor = [paving.as_slice(), &own].concat();
        is_seen |= !picture.can_be_compared_with(&floor)
            || !picture.is_invisible() && level.art.picture(&over_floor).distance(&floor) > 2;
        tiles.extend(own.into_iter().map(|tile| (cell - corner, tile)));
    }
    // Some games close a doorway with more wall, which would be no door to look at.
    let is_wall_like = |&cell: &Cell| {
        let mut near = Rect::of_cell(cell)
            .grown(WIDEST_DOOR)
            .cells()
            .filter(|other| rooms.walls.has(*other) && !cells.contains(other));
        near.any(|other| {
            level
                .art
                .look_alike(level.painting.stack(cell), level.painting.stack(other))
        })
    };
    if is_seen && 2 * cells.iter().filter(|cell| is_wall_like(cell)).count() <= cells.len() {
        tiles
    } else {
        Vec::new()
    }
}

/// The cells whose stacks lie nowhere but in gaps of walls, and are neither floor nor wall to look at.
fn odd_tiles_in_gaps(level: &ExampleLevel, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let counts = painting.stack_counts();
    let near_floor = rooms.floor.with_neighbors();
    let main_wall = main_wall(level, rooms);
    let mut doors = BitGrid::new(rooms.floor.size());
    for cell in near_floor
        .shared_with(&rooms.walls.with_neighbors())
        .cells()
    {
        let stack = painting.stack_id(cell);
        if stack == BLANK || stack == rooms.paving || counts[stack] > MOST_DOORS {
            continue;
        }
        let is_solid = rooms.walls.has(cell);
        let gap = if is_solid {
            solid_gap_at(level, rooms, cell)
        } else {
            gap_at(cell, |other| !rooms.walls.has(other), rooms)
        };
        let Some((gap, through)) = gap else { continue };
        let posts =
            [through.clockwise(), through.clockwise().opposite()].map(|side| gap.beside(side).min);
        if !posts.into_iter().all(|post| main_wall.has(post)) {
            continue;
        }
        let is_floor = !is_solid
            && level
                .art
                .look_alike(&painting.stacks[stack], &painting.stacks[rooms.paving]);
        doors.set(cell, is_doorway(rooms, gap) && !is_floor);
    }
    let in_gaps = tally(doors.cells().map(|cell| painting.stack_id(cell)));
    doors.keep(&painting.cells_where(|stack| in_gaps.get(&stack) == Some(&counts[stack])));
    let fills_its_gap = |&cell: &Cell| gap_at(cell, |other| doors.has(other), rooms).is_some();
    let mut whole_doors = BitGrid::new(doors.size());
    doors
        .cells()
        .filter(fills_its_gap)
        .for_each(|cell| whole_doors.set(cell, true));
    whole_doors
}

/// The walls on the layer that most of them are on, which furniture seldom is. An open level has no doorways.
fn main_wall(level: &ExampleLevel, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let rim = rooms.walls.shared_with(&rooms.floor.with_neighbors());
    let layer = commonest(rim.cells().map(|cell| top_layer(painting.stack(cell))))
        .filter(|_| rooms.doubt != Some(Doubt::NotEnclosed));
    rooms.walls.shared_with(&painting.cells_where(|stack| {
        layer.is_some_and(|(layer, _)| top_layer(&painting.stacks[stack]) == layer)
    }))
}

/// A short piece of a wall between two floors that is of another material than the wall on both sides of it.
fn solid_gap_at(level: &ExampleLevel, rooms: &Enclosures, cell: Cell) -> Option<(Rect, Side)> {
    let own = level.painting.stack(cell);
    let is_alike = |other: Cell| {
        let stack = level.painting.stack(other);
        let has_pictures = level
            .art
            .picture(own)
            .can_be_compared_with(&level.art.picture(stack));
        rooms.walls.has(other)
            && (stack == own
                || has_pictures && level.art.material_distance(own, stack) <= MATERIAL_DISTANCE)
    };
    let is_floor = |cells: Rect| rooms.floor.all_in(cells);
    gap_at(cell, is_alike, rooms).filter(|&(gap, through)| {
        is_floor(gap.beside(through)) && is_floor(gap.beside(through.opposite()))
    })
}

/// The short line of cells that pass the test and end at a wall both ways, and a way to walk through it.
fn gap_at(
    cell: Cell,
    is_in_gap: impl Fn(Cell) -> bool,
    rooms: &Enclosures,
) -> Option<(Rect, Side)> {
    if !is_in_gap(cell) {
        return None;
    }
    [Side::Right, Side::Down].into_iter().find_map(|along| {
        let reach = |way: Side| {
            (1..=WIDEST_DOOR)
                .take_while(|&steps| is_in_gap(cell + way.step() * steps))
                .count() as i32
        };
        let back = along.opposite();
        let gap = Rect::of_cell(cell)
            .extended(along, reach(along))
            .extended(back, reach(back));
        let has_posts =
            rooms.walls.all_in(gap.beside(along)) && rooms.walls.all_in(gap.beside(back));
        (has_posts && gap.area() <= WIDEST_DOOR.into()).then_some((gap, along.clockwise()))
    })
}

/// Whether neither a wall nor furniture stands before the gap or behind it.
fn leads_through(level: &ExampleLevel, rooms: &Enclosures, gap: Rect) -> bool {
    let is_furniture = |cell: Cell| {
        rooms.floor.has(cell) && level.painting.is_solid(level.painting.stack_id(cell))
    };
    let is_open = |side: Side| {
        !rooms.walls.any_in(gap.beside(side)) && !gap.beside(side).cells().any(is_furniture)
    };
    [Side::Up, Side::Left]
        .into_iter()
        .any(|side| is_open(side) && is_open(side.opposite()))
}

/// Whether the gap opens into a room through a straight wall, as a corridor or a mountain pass does not.
fn is_doorway(rooms: &Enclosures, gap: Rect) -> bool {
    Side::ALL.into_iter().any(|side| {
        let mouth = gap.beside(side);
        let flanks = [side.clockwise(), side.clockwise().opposite()];
        rooms.floor.all_in(mouth)
            && flanks
                .into_iter()
                .all(|flank| rooms.floor.any_in(mouth.beside(flank)))
    })
}

/// Whether there is more wall above and below the door than to its left and right.
fn is_in_side_wall(rooms: &Enclosures, door: Rect) -> bool {
    let walled = |side: Side| {
        let beside = door.beside(side).extended(side, 2);
        100 * rooms.walls.count_in(beside) / beside.area()
    };
    walled(Side::Up) + walled(Side::Down) > walled(Side::Left) + walled(Side::Right)
}
