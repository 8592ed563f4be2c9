//! What generation promises, checked on finished maps by naive code that shares nothing with the generator.

#[macro_use]
mod support;

mod checks;
mod dice;
#[path = "../support/flows.rs"]
mod graphs;

mod corridors;
mod decor;
mod deltas;
mod edits;
mod features;
mod flows;
mod gates;
mod guarantees;
mod limited_locks;
mod limits;
mod locks;
mod organic;
mod prefabs;
mod room_grid;
mod rooms;
mod saves;
mod seals;
mod sketches;
mod spawns;
mod warnings;
mod widths;
mod zones;
