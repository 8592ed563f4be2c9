//! Small nodes that follow a generator or a streamer: fog, navigation and the minimap.

mod cell_texture;
mod fog;
mod land;
mod minimap;
mod navigation;
mod source;
