//! What a game maker's script or paint has fixed of a map. It is data, so a worker or a save needs no script.

use serde::{Deserialize, Serialize};

use super::{Feature, feature_id};
use crate::foundation::is_default;
use crate::foundation::{Error, Result};
use crate::grid::{Cell, Rect};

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
    /// The cells in reading order. Each number is 4 times the length of a run, plus its kind. The rest is free.
    pub runs: Vec<u32>,
    /// Likewise, with 256 times the length plus a [`FeatureId`](super::FeatureId).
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
}

impl Sketch {
    /// From a [`SketchCell`] for each cell, and a feature's id for each cell or for none.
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
        let unknown = || {
            Error::Sketch(format!(
                "it names the feature \"{name:.40}\", which is not in map_features"
            ))
        };
        if name.is_empty() {
            Ok(0)
        } else {
            feature_id(features, name).ok_or_else(unknown)
        }
    }

    pub(super) fn check(&self, size: Cell, features: usize) -> Result<()> {
        let bounds = Rect::of_size(size);
        let refuse = |problem: String| Err(Error::Sketch(problem));
        let cells: u64 = self.runs.iter().map(|run| u64::from(run / 4)).sum();
        let covered = self
            .feature_runs
            .iter()
            .fold(0, |sum: u64, run| sum.saturating_add(run / 256));
        if cells.max(covered) > bounds.area() as u64 {
            return refuse(format!(
                "it has more cells than the map's {}",
                bounds.area()
            ));
        } else if self
            .feature_runs
            .iter()
            .any(|run| run % 256 > features as u64)
        {
            return refuse("it has a feature that is not in map_features".into());
        } else if let Some(end) = self
            .start
            .into_iter()
            .chain(self.exit)
            .find(|&end| !bounds.contains(end))
        {
            return refuse(format!("its start or exit at {end} lies outside the map"));
        } else if let Some(cell) = self.start.filter(|_| self.start == self.exit) {
            return refuse(format!("its start and its exit are both at {cell}"));
        } else if self.rooms.len() > MAX_SKETCH_ROOMS {
            return refuse(format!("it can have at most {MAX_SKETCH_ROOMS} rooms"));
        }
        let mut taken = crate::grid::BitGrid::new(if self.rooms.is_empty() {
            Cell::default()
        } else {
            size
        });
        for room in &self.rooms {
            let space = if bounds.contains(room.corner) {
                size - room.corner
            } else {
                Cell::default()
            };
            if !Rect::new(Cell::splat(1), space).contains(room.size) {
                return refuse(format!(
                    "its room at {} of size {} is empty, or not inside the map",
                    room.corner, room.size
                ));
            } else if taken.any_in(room.rect().grown(1)) {
                return refuse(format!(
                    "its room at {} touches an earlier one. Leave a wall between them",
                    room.corner
                ));
            }
            taken.fill(room.rect());
        }
        Ok(())
    }
}
