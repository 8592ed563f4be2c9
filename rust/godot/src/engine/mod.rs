//! Small tools for working with Godot, which know nothing of the addon's classes.

mod addon;
mod convert;
mod each_frame;
mod frames;
mod list;
mod node_ref;
mod nodes;
mod task;

pub(crate) use addon::addon_file;
pub(crate) use convert::{code_of, to_cell, to_cells, to_rect, to_vector, to_vectors};
pub(crate) use each_frame::{Clockwork, EachFrame};
pub(crate) use frames::{at_end_of_frame, connect_quietly, is_in_physics_callback, next_frame};
pub(crate) use list::List;
pub(crate) use node_ref::NodeRef;
pub(crate) use nodes::{can_take_children, descendants, global_transform, instantiate, transform_within};
pub(crate) use task::{Task, Tether, join_abandoned_tasks};
