//! The second step: turns a reading into a table that has a piece for every situation.

mod backdrop;
mod corners;
mod marked;
mod material;
mod mitre;
mod pattern;
mod pieces;
mod samples;
mod shape;
mod stand_ins;
mod straights;
mod variety;

use super::autotile::Autotile;
use super::level::ExampleLevel;
use super::reading::Reading;
use super::situation::{Band, FloorPlan};
use super::table::Table;
use crate::grid::{BitGrid, Side};
pub(super) use backdrop::filling;
use pieces::PieceChooser;
use samples::Samples;
use shape::WallShape;

/// Rock is learned from up to this many cells behind the walls.
const ROCK_DEPTH: i32 = 4;

pub(super) struct Lesson {
    pub table: Table,
    /// The least `wall_thickness` at which the walls of two rooms do not overlap.
    pub thickness: i32,
    /// For each side of a room, how many cells of wall lie there.
    pub reach: [i32; 4],
    /// The percentage of the example's straight walls that the table would paint as they are.
    pub explained: usize,
}

pub(super) fn floor_and_walls(
    level: &ExampleLevel,
    reading: &Reading,
    autotiles: &[Autotile],
) -> Lesson {
    let shape = WallShape::measure(level, reading, autotiles);
    let cells = reading
        .floor
        .grown(shape.bands.depth() + ROCK_DEPTH)
        .shared_with(&reading.teaching);
    let plan = FloorPlan::new(reading.floor.clone(), shape.bands);
    let samples = Samples::new(level, reading, &plan, &cells);
    let mut pieces = PieceChooser::new(level, &samples, shape, autotiles);
    pieces.choose_floor(&reading.paving);
    pieces.choose_rock(reading.is_in_the_open());
    pieces.choose_straight_walls(reading.is_in_the_open());
    pieces.choose_marked_walls();
    for band in shape.bands.all() {
        pieces.complete(band);
    }
    let thickness = if pieces.is_one_piece_all_round() {
        shape.bands.face_height + 1
    } else {
        shape.thickness()
    };
    let mut reach = shape.rings.map(|rings| rings.max(1));
    reach[Side::Up as usize] += shape.bands.face_height;
    let explained = pieces.share_explained();
    let mut table = pieces.into_table();
    variety::learn(level, &samples, &mut table);
    Lesson {
        table,
        thickness,
        reach,
        explained,
    }
}

/// A feature is learned as walls are: its edge is a ring around the dry floor, and its middle is
/// the rock.
pub(super) fn feature(
    level: &ExampleLevel,
    reading: &Reading,
    autotiles: &[Autotile],
    cells: &BitGrid,
) -> Table {
    let shape = WallShape::ONE_RING;
    let plan = FloorPlan::new(reading.floor.without(cells), shape.bands);
    let samples = Samples::new(level, reading, &plan, cells);
    let mut pieces = PieceChooser::new(level, &samples, shape, autotiles);
    pieces.choose_floor(&reading.paving);
    pieces.choose_middle_of_feature();
    pieces.choose_straight_walls(false);
    pieces.complete(Band::Ring(1));
    let mut table = pieces.into_table();
    variety::learn(level, &samples, &mut table);
    table
}
