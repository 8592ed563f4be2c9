//! The nodes that a game maker adds to a scene.

pub(crate) mod generator;
mod streamer;

// The companions: each shows or serves what a generator or a streamer has made, and finds it
// through `following`.
mod fog;
mod following;
mod minimap;
mod navigation;
mod overlay;
mod room_tracker;
mod scenery;
mod wall_reach;
