//! How the player of a side view moves: the one model behind the stages' guarantee and the paths
//! in play.
//!
//! A body takes a *footprint* of whole cells. Its *position* is the cell of its feet: the middle
//! one, or the left of two. The model is cautious. A real body can make every move that it lists,
//! and more.

mod block_grid;
mod flight;
mod jumps;
mod ledges;
pub(crate) mod mending;
mod moves;
mod obstacles;
mod path;
mod terrain;

pub(crate) use block_grid::BlockGrid;
pub use flight::{Flight, MAX_REACH, MAX_RISE};
pub(crate) use ledges::{Direction, LedgeGraph};
pub(crate) use moves::Mover;
pub use moves::{Move, MoveKind};
pub(crate) use obstacles::Footing;
pub use path::PathMove;
pub(crate) use path::find_jump_path;
pub(crate) use terrain::{Block, Terrain};
