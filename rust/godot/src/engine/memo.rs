//! Hands a result from the main thread to the others, for work that only the main thread can do in
//! full.

use std::sync::{Mutex, PoisonError};

/// The latest result, with a hash of what it was made from.
#[derive(Default)]
pub(crate) struct Memo<T>(Mutex<Option<(u64, T)>>);

impl<T: Clone> Memo<T> {
    pub(crate) fn get(&self, key: u64) -> Option<T> {
        let latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some((known_key, value)) if *known_key == key => Some(value.clone()),
            _ => None,
        }
    }

    pub(crate) fn set(&self, key: u64, value: T) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((key, value));
    }
}
