//! Finds an example's doors: what is marked or named so, and odd tiles or a node in a gap of a
//! wall.

use std::collections::BTreeMap;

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
/// A stack on more cells than this is no door, unless a name or a mark says so.
const MOST_DOORS: usize = 16;

/// The doors that a map gets. At least one of the two is `Some`.
#[derive(Clone, Debug, PartialEq)]
pub struct DoorLook {
    /// For a wall that runs from left to right.
    pub front: Option<Door>,
    /// For a wall that runs from top to bottom.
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

/// How a door was found. A later variant is preferred to an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DoorEvidence {
    Tiles,
    Node,
    MarkedTiles,
    MarkedNode,
}

/// One door in the example. The order of the fields breaks ties between doors.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DoorSighting {
    evidence: DoorEvidence,
    is_in_side_wall: bool,
    door: Door,
}

/// Finds the doors. One that stands in a wall becomes a part of that wall, so that its neighbours
/// are not taken for corners.
pub(super) fn close(level: &ExampleLevel, marks: &Marks, rooms: &mut Enclosures) -> FoundDoors {
    let painting = &level.painting;
    let mut cells = painting.cells_where(|stack| is_on_door_layer(level, &painting.stacks[stack]));
    cells.add(&odd_tiles_in_gaps(level, rooms));
    cells.remove(&marks.settled());
    cells.remove(&marks.props);
    cells.remove(&marks.ignored);
    cells.add(&marks.doors);

    let mut sightings = doors_of_tiles(level, marks, rooms, &cells);
    for (sighting, area) in doors_of_nodes(level, marks, rooms) {
        sightings.push(sighting);
        cells.fill(area);
    }

    let in_gaps: Vec<Cell> = cells
        .cells()
        .filter(|&cell| fills_a_gap(&cells, cell, rooms))
        .collect();
    for cell in in_gaps {
        rooms.floor.set(cell, false);
        rooms.walls.set(cell, true);
    }
    FoundDoors {
        cells,
        look: best_look(&tally(sightings)),
    }
}

fn is_on_door_layer(level: &ExampleLevel, stack: &[LayerTile]) -> bool {
    stack
        .iter()
        .any(|&(layer, _)| level.layers[layer].purpose == Purpose::Door)
}

/// The small groups of `cells` whose tiles can serve as a door.
fn doors_of_tiles(
    level: &ExampleLevel,
    marks: &Marks,
    rooms: &Enclosures,
    cells: &BitGrid,
) -> Vec<DoorSighting> {
    let mut sightings = Vec::new();
    for group in Regions::of(cells).cells() {
        let area = Rect::around(group.iter().copied()).unwrap_or_default();
        if area.width().max(area.height()) > WIDEST_DOOR {
            continue;
        }
        let tiles = door_tiles(level, rooms, &group, area.min);
        let is_marked = marks.doors.has(group[0]);
        // A door that leads nowhere is a hole in the wall around it, and would look odd by itself.
        let is_niche = !is_marked
            && !is_on_door_layer(level, level.painting.stack(group[0]))
            && !leads_through(level, rooms, area);
        if tiles.is_empty() || is_niche {
            continue;
        }
        let evidence = if is_marked {
            DoorEvidence::MarkedTiles
        } else {
            DoorEvidence::Tiles
        };
        sightings.push(DoorSighting {
            evidence,
            is_in_side_wall: is_in_side_wall(rooms, area),
            door: Door::Tiles(tiles),
        });
    }
    sightings
}

/// The nodes that are doors, each with the cells that it closes.
fn doors_of_nodes(
    level: &ExampleLevel,
    marks: &Marks,
    rooms: &Enclosures,
) -> Vec<(DoorSighting, Rect)> {
    let cell_of = |node: &NodeFacts| node.cell - level.painting.corner;
    let doorway_at = |node: &NodeFacts| {
        let (gap, _) = gap_at(cell_of(node), |other| !rooms.walls.has(other), rooms)?;
        is_doorway(rooms, gap).then_some(gap)
    };
    // A bush or a villager may happen to stand in a doorway, but most nodes of its look do not.
    let places = tally(
        level
            .nodes
            .iter()
            .map(|node| (node.look_hash, doorway_at(node).is_some())),
    );
    let keeps_to_doorways = |node: &NodeFacts| {
        let in_doorways = places.get(&(node.look_hash, true));
        let elsewhere = places.get(&(node.look_hash, false));
        in_doorways > elsewhere
    };
    let has_doorways = rooms.paving != BLANK && rooms.doubt != Some(Doubt::NotEnclosed);

    let mut doors = Vec::new();
    for (index, node) in level.nodes.iter().enumerate() {
        let cell = cell_of(node);
        let doorway = doorway_at(node);
        let is_marked = marks.doors.has(cell);
        let is_door = if is_marked {
            true
        } else if node.purpose == Purpose::Door {
            let near = Rect::of_cell(cell).grown(2);
            rooms.walls.any_in(near) && rooms.floor.any_in(near)
        } else {
            doorway.is_some() && has_doorways && keeps_to_doorways(node)
        };
        if !is_door || marks.props.has(cell) || marks.ignored.has(cell) {
            continue;
        }
        let area = doorway.unwrap_or(Rect::of_cell(cell));
        let evidence = if is_marked {
            DoorEvidence::MarkedNode
        } else {
            DoorEvidence::Node
        };
        let sighting = DoorSighting {
            evidence,
            is_in_side_wall: is_in_side_wall(rooms, area),
            door: Door::Node(index),
        };
        doors.push((sighting, area));
    }
    doors
}

/// For each direction of wall, the door with the best evidence, and of those the commonest.
fn best_look(counts: &BTreeMap<DoorSighting, usize>) -> Option<DoorLook> {
    if counts.is_empty() {
        return None;
    }
    let best_door = |is_in_side_wall: bool| {
        let (best, _) = counts
            .iter()
            .filter(|(sighting, _)| sighting.is_in_side_wall == is_in_side_wall)
            .max_by_key(|&(sighting, &count)| (sighting.evidence, count))?;
        Some(best.door.clone())
    };
    Some(DoorLook {
        front: best_door(false),
        side: best_door(true),
    })
}

/// The doors, and the cells around them whose stacks no other wall has.
pub(super) fn with_frames(level: &ExampleLevel, doors: &BitGrid, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let around = doors.dilated().without(&rooms.floor);
    let other_walls = rooms.walls.without(&around);
    let elsewhere = tally(other_walls.cells().map(|cell| painting.stack_id(cell)));
    let mut frames = around.without(&painting.cells_where(|stack| elsewhere.contains_key(&stack)));
    frames.add(&doors.without(&rooms.floor));
    frames
}

/// The tiles of a door without the ground or the wall behind it. There are none if they do not
/// stand out.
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
        if own.is_empty()
            && let Some(&top) = stack.last()
        {
            own.push(top);
        }
        is_seen |= shows_on_floor(level, &own, paving);
        tiles.extend(own.into_iter().map(|tile| (cell - corner, tile)));
    }
    // Some games close a doorway with more wall, which would be no door to look at.
    let is_mostly_wall = || {
        let like_wall = cells
            .iter()
            .filter(|&&cell| looks_like_nearby_wall(level, rooms, cells, cell));
        2 * like_wall.count() > cells.len()
    };
    if is_seen && !is_mostly_wall() {
        tiles
    } else {
        Vec::new()
    }
}

/// Whether the tiles can be seen when they are drawn over the paving. Where the pictures say
/// nothing, they are taken to show.
fn shows_on_floor(level: &ExampleLevel, tiles: &[LayerTile], paving: &[LayerTile]) -> bool {
    let picture = level.art.picture(tiles);
    let floor = level.art.picture(paving);
    if !picture.can_be_compared_with(&floor) {
        return true;
    }
    let over_floor = [paving, tiles].concat();
    !picture.is_invisible() && level.art.picture(&over_floor).distance(&floor) > 2
}

/// Whether one cell of a door looks like a wall nearby that is no part of the door.
fn looks_like_nearby_wall(
    level: &ExampleLevel,
    rooms: &Enclosures,
    door: &[Cell],
    cell: Cell,
) -> bool {
    let own = level.painting.stack(cell);
    let near = Rect::of_cell(cell).grown(WIDEST_DOOR);
    near.cells()
        .filter(|other| rooms.walls.has(*other) && !door.contains(other))
        .any(|wall| level.art.look_alike(own, level.painting.stack(wall)))
}

/// The cells whose stacks lie nowhere but in gaps of walls, and are neither floor nor wall to look
/// at.
fn odd_tiles_in_gaps(level: &ExampleLevel, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    let counts = painting.stack_counts();
    let main_wall = main_wall(level, rooms);
    let candidates = rooms
        .floor
        .with_neighbors()
        .shared_with(&rooms.walls.with_neighbors());
    let mut doors = BitGrid::new(rooms.floor.size());
    for cell in candidates.cells() {
        let stack = painting.stack_id(cell);
        let is_rare = stack != BLANK && stack != rooms.paving && counts[stack] <= MOST_DOORS;
        if is_rare && stands_in_doorway(level, rooms, &main_wall, cell) {
            doors.set(cell, true);
        }
    }
    let in_doorways = painting.stack_counts_in(doors.cells());
    doors.keep(&painting.cells_where(|stack| in_doorways[stack] == counts[stack]));

    let mut whole_doors = BitGrid::new(doors.size());
    for cell in doors.cells() {
        whole_doors.set(cell, fills_a_gap(&doors, cell, rooms));
    }
    whole_doors
}

/// Whether the cell lies in a doorway of the main wall, and shows something other than floor.
fn stands_in_doorway(
    level: &ExampleLevel,
    rooms: &Enclosures,
    main_wall: &BitGrid,
    cell: Cell,
) -> bool {
    let is_solid = rooms.walls.has(cell);
    let gap = if is_solid {
        solid_gap_at(level, rooms, cell)
    } else {
        gap_at(cell, |other| !rooms.walls.has(other), rooms)
    };
    let Some((gap, through)) = gap else {
        return false;
    };
    let along = through.clockwise();
    let has_post = |side: Side| main_wall.has(gap.beside(side).min);
    if !has_post(along) || !has_post(along.opposite()) {
        return false;
    }
    let paving = &level.painting.stacks[rooms.paving];
    let is_floor = !is_solid && level.art.look_alike(level.painting.stack(cell), paving);
    is_doorway(rooms, gap) && !is_floor
}

/// Whether the cell is in a short line of `doors` that reaches from wall to wall.
fn fills_a_gap(doors: &BitGrid, cell: Cell, rooms: &Enclosures) -> bool {
    gap_at(cell, |other| doors.has(other), rooms).is_some()
}

/// The walls on the layer that most of them are on, which furniture seldom is. It is empty for an
/// open level, which has no doorways.
fn main_wall(level: &ExampleLevel, rooms: &Enclosures) -> BitGrid {
    let painting = &level.painting;
    if rooms.doubt == Some(Doubt::NotEnclosed) {
        return BitGrid::new(rooms.walls.size());
    }
    let rim = rooms.walls.shared_with(&rooms.floor.with_neighbors());
    let layers = rim.cells().map(|cell| top_layer(painting.stack(cell)));
    let Some((layer, _)) = commonest(layers) else {
        return BitGrid::new(rooms.walls.size());
    };
    let on_layer = painting.cells_where(|stack| top_layer(&painting.stacks[stack]) == layer);
    rooms.walls.shared_with(&on_layer)
}

/// A short piece of a wall between two floors that is of another material than the wall on both
/// sides of it.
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
    let (gap, through) = gap_at(cell, is_alike, rooms)?;
    let joins_floors = rooms.floor.all_in(gap.beside(through))
        && rooms.floor.all_in(gap.beside(through.opposite()));
    joins_floors.then_some((gap, through))
}

/// The short line of cells that pass the test and end at a wall both ways, and a way to walk
/// through it.
fn gap_at(
    cell: Cell,
    is_in_gap: impl Fn(Cell) -> bool,
    rooms: &Enclosures,
) -> Option<(Rect, Side)> {
    if !is_in_gap(cell) {
        return None;
    }
    [Side::Right, Side::Down].into_iter().find_map(|along| {
        let cells_towards = |way: Side| {
            (1..=WIDEST_DOOR)
                .take_while(|&steps| is_in_gap(cell + way.step() * steps))
                .count() as i32
        };
        let back = along.opposite();
        let gap = Rect::of_cell(cell)
            .extended(along, cells_towards(along))
            .extended(back, cells_towards(back));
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

/// Whether the gap opens into a room through a straight wall, as a corridor or a mountain pass does
/// not.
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
    let percent_wall = |side: Side| {
        let beside = door.beside(side).extended(side, 2);
        100 * rooms.walls.count_in(beside) / beside.area()
    };
    let above_and_below = percent_wall(Side::Up) + percent_wall(Side::Down);
    let left_and_right = percent_wall(Side::Left) + percent_wall(Side::Right);
    above_and_below > left_and_right
}
