//! The parts of a map that a game maker has fixed, by script or by painting. A sketch is plain
//! data, so a worker thread or a save does not need the script.

use serde::{Deserialize, Serialize};

use super::{Feature, NO_FEATURE, feature_id};
use crate::foundation::{Error, Result, is_default};
use crate::grid::{BitGrid, Cell, Rect};

pub const MAX_SKETCH_ROOMS: usize = 10_000;

/// The numbers are `MapGenSketch`'s constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SketchCell {
    Free = 0,
    Floor = 1,
    Rock = 2,
    Solid = 3,
}

impl SketchCell {
    pub const ALL: [Self; 4] = [Self::Free, Self::Floor, Self::Rock, Self::Solid];
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sketch {
    /// The cells in reading order, as runs of one [`SketchCell`]. Each number is 4 times the length
    /// of a run, plus its kind. Cells after the last run are free.
    pub runs: Vec<u32>,
    /// The cells' features in reading order. Each number is 256 times the length of a run, plus its
    /// [`FeatureId`](super::FeatureId).
    #[serde(default, skip_serializing_if = "is_default")]
    pub feature_runs: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Vec<SketchRoom>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<Cell>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: Option<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SketchRoom {
    pub corner: Cell,
    pub size: Cell,
    pub role: String,
}

impl SketchRoom {
    pub fn rect(&self) -> Rect {
        Rect::new(self.corner, self.size)
    }

    /// Whether the room has at least one cell, and lies inside the map. It does not call `rect`,
    /// which could overflow on numbers that are not checked yet.
    fn fits_on_map(&self, map_size: Cell) -> bool {
        if !Rect::of_size(map_size).contains(self.corner) {
            return false;
        }
        let space = map_size - self.corner;
        (1..=space.x).contains(&self.size.x) && (1..=space.y).contains(&self.size.y)
    }
}

impl Sketch {
    /// `kinds` has a [`SketchCell`] for each cell. `features` has a feature's id for each cell, or
    /// is empty.
    pub fn of_cells(kinds: &[u8], features: &[u8]) -> Self {
        let runs = kinds
            .chunk_by(u8::eq)
            .map(|run| run.len() as u32 * 4 + u32::from(run[0] % 4))
            .collect();
        let feature_runs = features
            .chunk_by(u8::eq)
            .map(|run| run.len() as u64 * 256 + u64::from(run[0]))
            .collect();
        Self {
            runs,
            feature_runs,
            ..Self::default()
        }
    }

    /// The id of a feature that a sketch names.
    pub fn feature_named(features: &[Feature], name: &str) -> Result<u8> {
        if name.is_empty() {
            return Ok(NO_FEATURE);
        }
        feature_id(features, name).ok_or_else(|| {
            Error::Sketch(format!(
                "it names the feature \"{name:.40}\", which is not in map_features"
            ))
        })
    }

    pub(super) fn check(&self, size: Cell, feature_count: usize) -> Result<()> {
        let bounds = Rect::of_size(size);
        self.check_runs(bounds.area(), feature_count)?;
        self.check_ends(bounds)?;
        self.check_rooms(size)
    }

    fn check_runs(&self, map_area: i64, feature_count: usize) -> Result<()> {
        let cells: u64 = self.runs.iter().map(|run| u64::from(run / 4)).sum();
        let feature_cells = self
            .feature_runs
            .iter()
            .map(|run| run / 256)
            .fold(0, u64::saturating_add);
        if cells.max(feature_cells) > map_area as u64 {
            return refuse(format!("it has more cells than the map's {map_area}"));
        }
        let has_unknown_feature = |run: &u64| run % 256 > feature_count as u64;
        if self.feature_runs.iter().any(has_unknown_feature) {
            return refuse("it has a feature that is not in map_features".into());
        }
        Ok(())
    }

    fn check_ends(&self, bounds: Rect) -> Result<()> {
        for end in [self.start, self.exit].into_iter().flatten() {
            if !bounds.contains(end) {
                return refuse(format!("its start or exit at {end} lies outside the map"));
            }
        }
        if let Some(start) = self.start
            && self.exit == Some(start)
        {
            return refuse(format!("its start and its exit are both at {start}"));
        }
        Ok(())
    }

    fn check_rooms(&self, map_size: Cell) -> Result<()> {
        if self.rooms.is_empty() {
            return Ok(());
        }
        if self.rooms.len() > MAX_SKETCH_ROOMS {
            return refuse(format!("it can have at most {MAX_SKETCH_ROOMS} rooms"));
        }
        let mut taken = BitGrid::new(map_size);
        for room in &self.rooms {
            let SketchRoom { corner, size, .. } = room;
            if !room.fits_on_map(map_size) {
                return refuse(format!(
                    "its room at {corner} of size {size} is empty, or not inside the map"
                ));
            }
            if taken.any_in(room.rect().grown(1)) {
                return refuse(format!(
                    "its room at {corner} touches an earlier one. Leave a wall between them"
                ));
            }
            taken.fill(room.rect());
        }
        Ok(())
    }
}

fn refuse(problem: String) -> Result<()> {
    Err(Error::Sketch(problem))
}
