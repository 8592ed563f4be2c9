//! How a companion binds itself for work, which its methods and its frame loop all go through.

use godot::prelude::*;

use super::Source;
use crate::engine::{EachFrame, NodeRef};

pub(crate) trait Companion: EachFrame {
    /// Its `generator` property.
    fn followed(&self) -> NodeRef<Node>;

    /// Makes a map or a world that is due, and only then binds the node for `work`. The game's code
    /// runs in the first part, and may call or free the node.
    fn update<T: Default>(this: &Gd<Self>, work: impl FnOnce(&mut Self) -> T) -> T {
        let node = NodeRef::to(this);
        let followed = this.bind().followed();
        Source::start_if_due(&this.clone().upcast(), followed);
        match node.get() {
            Some(mut node) => work(&mut node.bind_mut()),
            None => T::default(),
        }
    }

    fn source(&self) -> Option<Source> {
        Source::find(&self.to_gd().upcast(), self.followed())
    }
}
