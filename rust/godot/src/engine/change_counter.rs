//! Notices edits to resources, so that examples and the preview can tell when a TileSet must be
//! read again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::frames::{any_thread_callable, connect_quietly};

/// Counts the `changed` signals of some resources, until it is dropped.
#[derive(Default)]
pub(crate) struct ChangeCounter {
    count: Arc<AtomicU64>,
    connections: Vec<Connection>,
}

struct Connection {
    resource: Gd<Resource>,
    handler: Callable,
}

impl ChangeCounter {
    /// Starts listening to `resources`, and stops listening to any others.
    pub(crate) fn watch(&mut self, resources: impl IntoIterator<Item = Gd<Resource>>) {
        let resources: Vec<_> = resources.into_iter().collect();
        self.connections
            .retain(|connection| resources.contains(&connection.resource));
        for resource in resources {
            let is_connected = self
                .connections
                .iter()
                .any(|connection| connection.resource == resource);
            if !is_connected {
                self.connect(resource);
            }
        }
    }

    pub(crate) fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }

    fn connect(&mut self, resource: Gd<Resource>) {
        let count = self.count.clone();
        let handler = any_thread_callable("map_generator_changed", move |_| {
            count.fetch_add(1, Relaxed);
        });
        connect_quietly(
            resource.clone().upcast(),
            "changed",
            &handler,
            ConnectFlags::default(),
        );
        self.connections.push(Connection { resource, handler });
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.resource.disconnect("changed", &self.handler);
    }
}
