//! What generation promises, checked on finished maps by naive code that shares nothing with the generator.

#[macro_use]
mod support;

mod checks;
mod dice;
mod example_dice;
mod furnishing_dice;
#[path = "../support/flows.rs"]
mod graphs;
#[path = "../support/room_kinds.rs"]
mod kinds;

mod corridors;
mod decor;
mod deltas;
mod edits;
mod features;
mod flows;
mod furnishing;
mod furnishing_by_example;
mod gates;
mod guarantees;
mod limited_locks;
mod limits;
mod locks;
mod organic;
mod outdoor_dice;
mod outdoor_sites;
mod outdoor_worlds;
mod outdoors;
mod platformer;
mod prefabs;
mod room_grid;
mod room_kinds;
mod rooms;
mod saves;
mod seals;
mod side_view;
mod side_view_dice;
mod side_view_worlds;
mod sketches;
mod spawn_tables;
mod spawns;
mod warnings;
mod widths;
mod zones;
