//! The first step: says what each cell of an example is. Users can see the result, and correct it
//! with marks.

mod clue;
mod doors;
mod doubt;
mod enclosure;
mod faces;
mod marks;
mod materials;
mod open_ends;
mod pools;
mod props;
mod walls;

use std::collections::{BTreeMap, BTreeSet};

pub use doors::{Door, DoorLook};
pub use doubt::Doubt;

use super::Label;
use super::level::{ExampleLevel, Stack};
use crate::grid::{BitGrid, Cell};
use crate::tiles::LayerTile;
use crate::tiles::painting::BLANK;
use clue::Clue;
use marks::Marks;

/// What each cell of an example is. All grids have the painting's size.
pub struct Reading {
    /// Empty if no floor was found. It goes on under props and features, and out through open ends.
    pub(super) floor: BitGrid,
    /// The stack that most of the floor has.
    pub(super) paving: Stack,
    /// The cells that show how plain floor and walls look.
    pub(super) teaching: BitGrid,
    /// The cells that show how deep the walls are: the `teaching` cells, and the doors with their
    /// frames, which are as deep as the wall that they stand in.
    pub(super) showing_depth: BitGrid,
    pub(super) features: BTreeMap<String, BitGrid>,
    door: Option<DoorLook>,
    pub(super) doubt: Option<Doubt>,
    /// The cells of each label. Each grid overrules the grids before it.
    labelled: Vec<(Label, BitGrid)>,
    corner: Cell,
}

impl Reading {
    pub fn of(level: &ExampleLevel) -> Self {
        let painting = &level.painting;
        let painted = painting.cells_where(|stack| stack != BLANK);
        let mut marks = Marks::of(level);
        let mut reading = Self {
            floor: BitGrid::new(painted.size()),
            paving: Stack::new(),
            teaching: BitGrid::filled(painted.size(), painting.painted_area().grown(1)),
            showing_depth: BitGrid::new(painted.size()),
            features: BTreeMap::new(),
            door: None,
            doubt: None,
            labelled: Vec::new(),
            corner: painting.corner,
        };
        let rooms = walls::find_rooms(level, &marks).or_else(|| walls::open_country(level, &marks));
        let Some(mut rooms) = rooms else {
            let solid = painting.cells_where(|stack| painting.is_solid(stack));
            reading.labelled = vec![(Label::Ignore, painted), (Label::Wall, solid)];
            reading.labelled.extend(marks.into_labels());
            return reading;
        };

        faces::take_from_floor(level, &marks, &mut rooms);
        let unseen_walls = props::add_unseen_walls_to_floor(level, &marks, &mut rooms);
        let props = props::add_to_floor(level, &marks, &mut rooms);
        pools::add_edges(level, &mut marks, &mut rooms, &props);
        let doors = doors::close(level, &marks, &mut rooms);

        reading.labelled = vec![
            (Label::Wall, painted),
            (Label::Floor, rooms.floor.clone()),
            (Label::Prop, props.clone()),
            (Label::Door, doors.cells.clone()),
        ];
        let other_walls = materials::other_walls(level, &marks, &rooms);
        let unpainted = open_ends::extend_floor(level, &mut rooms);
        let door_frames = doors::with_frames(level, &doors.cells, &rooms);
        for left_out in [
            &other_walls,
            &unseen_walls,
            &props,
            &unpainted,
            &marks.ignored,
            &marks.props,
            &marks.all_features(),
        ] {
            reading.teaching.remove(left_out);
        }
        reading.showing_depth = reading.teaching.clone();
        reading.teaching.remove(&door_frames);
        reading.floor = rooms.floor;
        reading.paving = painting.stacks[rooms.paving].clone();
        reading.features = marks.features.clone();
        reading.door = doors.look;
        reading.doubt = rooms.doubt;
        reading.labelled.extend(marks.into_labels());
        reading
    }

    /// Whether its walls stand in open air or under a sky, as in a side view, and do not frame
    /// rooms.
    pub(super) fn is_in_the_open(&self) -> bool {
        self.paving.is_empty() || self.doubt == Some(Doubt::NotEnclosed)
    }

    pub fn door(&self) -> Option<&DoorLook> {
        self.door.as_ref()
    }

    /// The label of each of the scene's cells. A cell with no tile is left out, unless it is floor
    /// or has a mark.
    pub fn labels(&self) -> BTreeMap<Cell, &Label> {
        let mut labels = BTreeMap::new();
        for (label, cells) in &self.labelled {
            labels.extend(cells.cells().map(|cell| (cell + self.corner, label)));
        }
        labels
    }
}

/// The tiles of a painted room that are the face of its wall, though they do not collide.
pub fn faces_without_collision(level: &ExampleLevel) -> BTreeSet<LayerTile> {
    let painting = &level.painting;
    let solid = painting.cells_where(|stack| painting.is_solid(stack));
    let marks = Marks::of(level);
    let Some(mut rooms) = enclosure::find(painting, solid.clone(), &marks.floor, Clue::Collision)
    else {
        return BTreeSet::new();
    };
    faces::take_from_floor(level, &marks, &mut rooms);
    let top_tiles = |cells: &BitGrid| -> BTreeSet<LayerTile> {
        cells
            .cells()
            .filter_map(|cell| painting.stack(cell).last().copied())
            .collect()
    };
    let of_faces = top_tiles(&rooms.walls.without(&solid));
    let of_floor = top_tiles(&rooms.floor);
    of_faces.difference(&of_floor).copied().collect()
}
