//! What every companion node uses to follow a generator's map or a streamer's world.

mod cell_texture;
mod cells;
mod companion;
mod source;

pub(crate) use cell_texture::{CellTexture, cell_at, cells_under, corner_of};
pub(crate) use cells::{CellChanges, ChangeTracker, FollowedCells};
pub(crate) use companion::Companion;
pub(crate) use source::{Source, generator_of, plane_of, streamer_of, warnings};
