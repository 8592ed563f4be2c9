//! What a generator and its streamer call on each other. A generator with a streamer makes no map
//! of its own.

use std::rc::{Rc, Weak};

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::{Error, Result};

use super::MapGenerator;
use super::request::{Request, Timing};
use super::scheduler::Work;
use crate::engine::NodeRef;

/// What a generator knows of its streamer.
pub(crate) trait StreamerLink {
    /// The streamer's node, unless it has moved on to another generator.
    fn node_if_attached(&self, generator: NodeRef<MapGenerator>) -> Option<Gd<Node>>;

    /// Starts a world from the generator's settings. Unless `at_once`, its first chunks keep to the
    /// budget too.
    fn generate(&self, at_once: bool) -> Result<()>;

    fn clear(&self);
}

impl MapGenerator {
    pub(crate) fn attach_streamer(&self, link: Weak<dyn StreamerLink>) {
        self.scheduler.streamer.replace(Some(link));
    }

    pub(crate) fn streamer(&self) -> Option<Gd<Node>> {
        self.streamer_link()?
            .node_if_attached(NodeRef::to(&self.to_gd()))
    }

    pub(crate) fn remove_own_map(this: &Gd<Self>) {
        Self::scheduler(this).clear();
    }

    /// Closes the request for a world, now that the chunks around the viewer are loaded.
    pub(crate) fn world_arrived(this: &Gd<Self>) {
        let scheduler = Self::scheduler(this);
        if scheduler.awaits_world() {
            scheduler.state.replace(None);
            scheduler.signals.end(Ok(()));
        }
    }

    /// Cancels the request for a world, which has ended before it was loaded. This runs none of the
    /// game's code.
    pub(crate) fn world_lost(&self) {
        if self.scheduler.awaits_world() {
            self.scheduler.state.replace(None);
            self.scheduler.signals.end_next_frame(Error::Cancelled);
        }
    }

    pub(super) fn streamer_link(&self) -> Option<Rc<dyn StreamerLink>> {
        let link = self.scheduler.streamer.borrow().as_ref()?.upgrade()?;
        let is_attached = link.node_if_attached(NodeRef::to(&self.to_gd())).is_some();
        is_attached.then_some(link)
    }

    /// Makes a new map or, under a streamer, a new world.
    pub(super) fn request_new(this: &Gd<Self>, timing: Timing) -> Code {
        let scheduler = Self::scheduler(this);
        let link = this.bind().streamer_link();
        let node = NodeRef::to(this);
        let world_start = link.map(|link| link.generate(timing == Timing::Now));
        match world_start {
            None => scheduler.request(Request::from_settings(this, timing), timing),
            Some(Err(error)) => scheduler.request(Err(error), timing),
            Some(Ok(())) => {
                if let Some(node) = node.get() {
                    node.bind().last_error.set(None);
                }
                scheduler.signals.flush();
                scheduler.begin(Work::World);
                Code::OK
            }
        }
    }

    pub(super) fn require_no_streamer(&self) -> Result<()> {
        if self.streamer_link().is_none() {
            return Ok(());
        }
        let demand = "it has no map of its own. Call the streamer's save_state(), load_state() and \
                      apply_delta()";
        Err(Error::setting(
            "The generator",
            "used by a MapGenStreamer",
            demand,
        ))
    }
}
