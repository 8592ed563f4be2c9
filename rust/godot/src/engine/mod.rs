//! Small tools for working with Godot. Every other module uses them, and they know none of the
//! addon's classes.

mod addon;
mod canvas_item;
mod change_counter;
mod convert;
mod each_frame;
mod enums;
mod frames;
mod labels;
mod list;
mod memo;
mod messages;
mod node_ref;
mod nodes;
mod optional_array;

mod scene_copy;
mod script_errors;
mod state_machine;
mod task;
mod viewers;

pub(crate) use addon::addon_file;
pub(crate) use canvas_item::ChildCanvasItem;
pub(crate) use change_counter::ChangeCounter;
pub(crate) use convert::{
    atlas_coords, code_of, to_cell, to_cells, to_code, to_kind, to_rect, to_text, to_tile,
    to_vector, to_vectors,
};
pub(crate) use each_frame::{EachFrame, FrameLoop, running_nodes};
pub(crate) use enums::{Enumerator, register_enum, register_flags};
pub(crate) use frames::{
    Deferred, Wakeup, any_thread_callable, at_end_of_frame, connect_quietly, has_threads,
    is_in_physics_callback, next_frame, require_tree_access,
};
pub(crate) use labels::{NodeLabels, leave_groups};
pub(crate) use list::List;
pub(crate) use memo::Memo;
pub(crate) use messages::{LastError, WarnOnce, log_error};
pub(crate) use node_ref::NodeRef;
pub(crate) use nodes::{
    all_children, can_take_children, count_in, descendants, global_transform, global_transform_3d,
    instantiate, is_guest, is_stored, root_is, stored_properties, transform_within, vacate_name,
};
pub(crate) use optional_array::OptionalArray;

pub(crate) use scene_copy::{
    collision_outline, instantiate_without_scripts, original_class, original_scene_name,
    pack_without_scripts, scene_without_scripts,
};
pub(crate) use script_errors::first_error_in;
pub(crate) use state_machine::StateMachine;
pub(crate) use task::{CancelToken, Task, Workers, catch_panic, join_abandoned_tasks};
pub(crate) use viewers::viewers_of;
