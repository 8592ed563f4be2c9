//! The one error type, which every fallible call of the core and the binding returns.

use crate::grid::Cell;

/// Why a request was refused. The text is written for the game maker, and names the cause and the
/// fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{property} is {value}, but {demand}.")]
    Setting {
        property: String,
        value: String,
        demand: String,
    },
    #[error("Prefab \"{name}\": {problem}.")]
    Prefab { name: String, problem: String },
    #[error("Flow {slot}{subject}: {problem}.")]
    Flow {
        slot: u32,
        part: FlowPart,
        subject: String,
        problem: String,
    },
    #[error("The sketch cannot be used: {0}.")]
    Sketch(String),
    #[error(
        "The player of side_view {problem} cell {cell}, and there is no room for a foothold. \
         Enlarge the map, or widen what is drawn there."
    )]
    Unplayable { cell: Cell, problem: &'static str },
    #[error("The delta is refused: {0}.")]
    Delta(String),
    #[error("Cell {cell} {problem}.")]
    Edit { cell: Cell, problem: &'static str },
    #[error("The map has no {what} with id {id}.")]
    UnknownId { what: &'static str, id: i64 },
    #[error("The save cannot be loaded: {0}.")]
    Save(String),
    #[error("Generation was cancelled.")]
    Cancelled,
    #[error(
        "{0} changes the scene tree, so it must be called on the main thread. Use call_deferred()."
    )]
    WrongThread(&'static str),
    #[error("Generation stopped on a bug in the addon. Please report it, with the error above.")]
    WorkerDied,
}

/// Where a flow is at fault, for the graph editor to mark. Indices leave out the empty slots of an
/// array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowPart {
    Whole,
    Room(usize),
    Link(usize),
}

impl Error {
    pub fn setting(
        property: impl Into<String>,
        value: impl ToString,
        demand: impl Into<String>,
    ) -> Self {
        Self::Setting {
            property: property.into(),
            value: value.to_string(),
            demand: demand.into(),
        }
    }

    pub fn prefab(name: &str, problem: impl Into<String>) -> Self {
        Self::Prefab {
            name: name.into(),
            problem: problem.into(),
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
