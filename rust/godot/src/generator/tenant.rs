//! A generator under a streamer lends its settings and layers, and makes no map of its own.

use std::rc::{Rc, Weak};

use godot::global::Error as Code;
use godot::prelude::*;
use mapgen_core::{Error, Result};

use super::MapGenerator;
use super::order::{Order, Timing};
use crate::engine::NodeRef;

/// What a generator knows of its streamer.
pub(crate) trait Tenant {
    /// The streamer's node, unless it has moved on to another generator.
    fn node_if_renting(&self, generator: NodeRef<MapGenerator>) -> Option<Gd<Node>>;

    /// Starts a world from the generator's settings. Unless `at_once`, its first chunks keep to the budget too.
    fn generate(&self, at_once: bool) -> Result<()>;

    fn clear(&self);
}

impl MapGenerator {
    pub(crate) fn let_to(&self, tenant: Weak<dyn Tenant>) {
        self.director.tenant.replace(Some(tenant));
    }

    pub(crate) fn streamer(&self) -> Option<Gd<Node>> {
        self.tenant()?.node_if_renting(NodeRef::to(&self.to_gd()))
    }

    pub(crate) fn remove_own_map(this: &Gd<Self>) {
        Self::director(this).clear();
    }

    /// The chunks around the viewer are loaded.
    pub(crate) fn world_arrived(this: &Gd<Self>) {
        let director = Self::director(this);
        if director.awaits_world.take() {
            director.herald.end(Ok(()));
        }
    }

    /// The world has ended. This runs none of the game's code.
    pub(crate) fn world_lost(&self) {
        if self.director.awaits_world.take() {
            self.director.herald.end_next_frame(Error::Cancelled);
        }
    }

    pub(super) fn tenant(&self) -> Option<Rc<dyn Tenant>> {
        let tenant = self.director.tenant.borrow().as_ref()?.upgrade();
        tenant.filter(|tenant| tenant.node_if_renting(NodeRef::to(&self.to_gd())).is_some())
    }

    /// Makes a new map or, under a streamer, a new world.
    pub(super) fn request_new(this: &Gd<Self>, timing: Timing) -> Code {
        let (director, tenant, node) = (Self::director(this), this.bind().tenant(), NodeRef::to(this));
        match tenant.map(|tenant| tenant.generate(timing == Timing::Now)) {
            None => director.request(Order::from_settings(this, timing), timing),
            Some(Err(error)) => director.request(Err(error), timing),
            Some(Ok(())) => {
                node.get().inspect(|node| node.bind().record(None));
                director.herald.catch_up();
                // A handler of an older request may have made one of its own.
                if director.awaits_world.replace(true) {
                    director.herald.end(Err(Error::Cancelled));
                }
                Code::OK
            }
        }
    }

    pub(super) fn require_no_tenant(&self) -> Result<()> {
        let demand = "it has no map of its own. Call the streamer's save_state() and load_state()";
        self.tenant()
            .map_or(Ok(()), |_| Err(Error::setting("The generator", "used by a MapGenStreamer", demand)))
    }
}
