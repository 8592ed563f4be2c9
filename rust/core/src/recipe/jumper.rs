//! The player of a side view, in cells and seconds.

use serde::{Deserialize, Serialize};

use super::PropertyReader;
use crate::foundation::{Ratio, Result};
use crate::grid::Cell;

/// The most cells that a body may take. On a wider one, a capsule could slide off a ledge that
/// holds a box.
const MAX_FOOTPRINT: Cell = Cell::new(3, 4);
/// What a gap must have more than the body, in thousandths of a cell.
const PLAY: Cell = Cell::new(125, 62);
const MAX_JUMP_HEIGHT: i64 = 32;
const MAX_SPEED: Ratio = Ratio::whole(200);
const MAX_ACCELERATION: Ratio = Ratio::whole(100_000);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Jumper {
    pub run_speed: Ratio,
    pub jump_speed: Ratio,
    pub gravity: Ratio,
    pub body_width: Ratio,
    pub body_height: Ratio,
    /// For speeding up and for braking, in the air too. 0 is at once.
    pub acceleration: Ratio,
    /// 0 is no limit.
    pub max_fall_speed: Ratio,
    pub climbs_ladders: bool,
    pub drops_through: bool,
}

impl Default for Jumper {
    /// The defaults of the resource, on tiles of 16 pixels.
    fn default() -> Self {
        let cells = |pixels: i64| Ratio::from_millionths(pixels * 1_000_000 / 16);
        Self {
            run_speed: cells(130),
            jump_speed: cells(300),
            gravity: cells(980),
            body_width: cells(10),
            body_height: cells(14),
            acceleration: Ratio::ZERO,
            max_fall_speed: Ratio::ZERO,
            climbs_ladders: false,
            drops_through: false,
        }
    }
}

impl Jumper {
    /// The cells of the smallest gap that the body passes without scraping.
    pub fn footprint(&self) -> Cell {
        self.cells_with(PLAY)
    }

    /// The cells of the smallest gap that the body could ever get into.
    pub(crate) fn tightest_gap(&self) -> Cell {
        self.cells_with(Cell::default())
    }

    fn cells_with(&self, play: Cell) -> Cell {
        let cells = |length: Ratio, play: i32| {
            let thousandths = (length.millionths() / 1000).clamp(0, 1_000_000) as i32;
            (thousandths + play + 999) / 1000
        };
        Cell::new(
            cells(self.body_width, play.x),
            cells(self.body_height, play.y),
        )
    }

    /// The height of a perfect jump.
    pub fn jump_height(&self) -> Ratio {
        let speed = self.jump_speed.millionths();
        Ratio::from_millionths(speed * speed / (2 * self.gravity.millionths()))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let read = PropertyReader::titled("side_view");
        let least = Ratio::percent(10);
        let speeds = [
            ("run_speed", self.run_speed, least, MAX_SPEED),
            ("jump_speed", self.jump_speed, Ratio::ZERO, MAX_SPEED),
            (
                "max_fall_speed",
                self.max_fall_speed,
                Ratio::ZERO,
                MAX_ACCELERATION,
            ),
        ];
        let accelerations = [
            ("gravity", self.gravity, least, MAX_ACCELERATION),
            (
                "acceleration",
                self.acceleration,
                Ratio::ZERO,
                MAX_ACCELERATION,
            ),
        ];
        if self.gravity <= Ratio::ZERO {
            let demand = "a side view needs gravity that pulls down. Raise it, or empty side_view";
            return Err(read.error("gravity", "not above 0", demand));
        }
        for (numbers, unit) in [
            (&speeds[..], "a second"),
            (&accelerations, "a second squared"),
        ] {
            for &(name, value, low, high) in numbers {
                if !(low..=high).contains(&value) {
                    let demand = format!("must be from {low} to {high} cells {unit}");
                    return Err(read.error(name, format!("{value} cells {unit}"), demand));
                }
            }
        }
        let height = self.jump_height();
        if height > Ratio::whole(MAX_JUMP_HEIGHT) {
            let demand = format!(
                "may be at most {MAX_JUMP_HEIGHT}. Lower jump_speed, raise gravity, or use larger \
                 tiles"
            );
            let value = format!("{:.1} cells high", height.to_f64());
            return Err(read.error("The jump", value, demand));
        }
        self.check_body(&read)
    }

    fn check_body(&self, read: &PropertyReader) -> Result<()> {
        let footprint = self.footprint();
        let demand = if self.body_width.min(self.body_height) < Ratio::percent(1) {
            "must have a width and a height"
        } else if footprint.x > MAX_FOOTPRINT.x || footprint.y > MAX_FOOTPRINT.y {
            "may be at most 2.875 x 3.938. Make it smaller, or use larger tiles"
        } else {
            return Ok(());
        };
        let value = format!("{} x {} cells", self.body_width, self.body_height);
        Err(read.error("body", value, demand))
    }
}
