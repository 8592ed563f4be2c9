//! The MapGenJumper resource, and how its pixels become the recipe's cells.

use godot::prelude::*;
use mapgen_core::Result;
use mapgen_core::recipe::Jumper;

use super::PropertyReader;

/// The player of a side view, in the numbers of your own script.
///
/// Give one to [member MapGenerator.side_view], and each map is a platformer level that this player
/// can finish. From wherever they land, they can get to the exit, the keys and the spawns, and back,
/// with no need for perfect timing. The numbers are in pixels and seconds, and are turned into cells
/// by the size of the tiles on the screen.
///
/// The player must be able to steer in the air. A jump may be up to 32 cells high, but no level asks
/// for more than 8 cells up or 12 across.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenJumper {
    /// The top speed to the side, on the ground and in the air.
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "px/s"))]
    #[init(val = 130.0)]
    run_speed: f64,
    /// The upward speed at the start of a full jump. Its sign does not matter.
    #[export(range = (0.0, 1500.0, 1.0, or_greater, or_less, suffix = "px/s"))]
    #[init(val = 300.0)]
    jump_speed: f64,
    /// How quickly the player falls. If your script falls harder than it rises, give the greater.
    #[export(range = (1.0, 5000.0, 1.0, or_greater, suffix = "px/s²"))]
    #[init(val = 980.0)]
    gravity: f64,
    /// The size of the collision shape, a box or an upright capsule. It may be up to 2.875 cells wide
    /// and 3.938 high. Passages are made large enough for it.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:px")]
    #[init(val = Vector2::new(10.0, 14.0))]
    body: Vector2,
    /// How quickly the player gains and loses speed to the side. If these differ, or it is less in
    /// the air, give the least. 0 means at once.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "px/s²"))]
    acceleration: f64,
    /// The top speed of a fall. 0 means no limit.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px/s"))]
    max_fall_speed: f64,
    /// If true, the player can climb wherever their body overlaps the feature `ladder`, and high
    /// places get ladders.
    #[export]
    climbs_ladders: bool,
    /// If true, the player can drop through a one-way platform. Otherwise each one leaves a way
    /// down beside it.
    #[export]
    drops_through: bool,

    base: Base<Resource>,
}

impl MapGenJumper {
    /// `cell` is the size of a cell, in pixels.
    pub(crate) fn read(&self, cell: Vector2) -> Result<Jumper> {
        let read = PropertyReader::titled("side_view");
        let across = |name, pixels: f64| read.ratio(name, pixels / f64::from(cell.x));
        let down = |name, pixels: f64| read.ratio(name, pixels / f64::from(cell.y));
        Ok(Jumper {
            run_speed: across("run_speed", self.run_speed)?,
            jump_speed: down("jump_speed", self.jump_speed.abs())?,
            gravity: down("gravity", self.gravity)?,
            body_width: across("body", self.body.x.into())?,
            body_height: down("body", self.body.y.into())?,
            acceleration: across("acceleration", self.acceleration)?,
            max_fall_speed: down("max_fall_speed", self.max_fall_speed)?,
            climbs_ladders: self.climbs_ladders,
            drops_through: self.drops_through,
        })
    }
}
