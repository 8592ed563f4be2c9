//! How the binding watches generation, for progress, cancellation and the overlay's replay.

use crate::foundation::CancelFlag;
use crate::grid::Rect;

/// The stages of generation, in the order they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Zones,
    Layout,
    Prefabs,
    Connect,
    Survey,
    Locks,
    Features,
    Secrets,
    Footholds,
    Walls,
    Spawns,
}

impl Stage {
    pub const COUNT: usize = Self::Spawns as usize + 1;

    /// The share of the stages that come before this one.
    pub fn progress(self) -> f64 {
        f64::from(self as u8) / Self::COUNT as f64
    }
}

/// Is told how generation goes on, and may cancel it. Pass `()` where nobody watches.
pub trait Observer {
    /// Called before each stage; `false` cancels. A second [`Stage::Zones`] means that the map
    /// starts over.
    fn begin(&mut self, _stage: Stage) -> bool {
        true
    }

    /// Once the flag is set, long stages end early, and the map is cancelled.
    fn cancel_flag(&self) -> CancelFlag {
        CancelFlag::default()
    }

    /// A corridor, a tunnel or a door between two rooms was dug.
    fn dug(&mut self, _parts: &[Rect]) {}
}

impl Observer for () {}

/// For work that may be cancelled, but is not watched.
impl Observer for CancelFlag {
    fn cancel_flag(&self) -> CancelFlag {
        self.clone()
    }
}
