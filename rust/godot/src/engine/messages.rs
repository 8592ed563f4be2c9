//! How the nodes and `GeneratedMap` tell the game maker of errors and warnings.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use godot::prelude::*;
use mapgen_core::{Error, Result};

/// `godot_error!` is a statement, so a closure or a match arm calls this.
pub(crate) fn log_error(error: &(impl Display + ?Sized)) {
    godot_error!("{error}");
}

/// Logs each warning once, since a game may generate on every floor and every retry.
#[derive(Default)]
pub(crate) struct WarnOnce(RefCell<BTreeSet<String>>);

impl WarnOnce {
    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item: Display>) {
        for warning in warnings {
            let text = warning.to_string();
            let is_new = self.0.borrow_mut().insert(text.clone());
            if is_new {
                godot_warn!("{text}");
            }
        }
    }
}

/// The answer to `get_last_error`. It has a lock, because `build` may be called from any thread.
#[derive(Default)]
pub(crate) struct LastError(Mutex<String>);

impl LastError {
    pub(crate) fn text(&self) -> String {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Keeps and logs the result's error, or forgets the last one.
    pub(crate) fn report<T>(&self, result: Result<T>) -> Result<T> {
        match &result {
            Ok(_) => self.set(None),
            Err(error) => self.log(error),
        }
        result
    }

    pub(crate) fn log(&self, error: &Error) {
        self.set(Some(error));
        // A refused edit, such as a player digging where it is not allowed, is normal play. The
        // other errors are the game maker's to fix.
        if !matches!(error, Error::Edit { .. }) {
            godot_error!("{error}");
        }
    }

    pub(crate) fn set(&self, error: Option<&Error>) {
        let text = error.map(Error::to_string).unwrap_or_default();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = text;
    }
}
