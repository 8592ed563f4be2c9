//! What a generator does when its views, or its streamer's, make an instance or clear their drops.

use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::scheduler::RequestScheduler;
use super::{MapGenerator, Origin};
use crate::engine::{NodeRef, running_nodes, viewers_of};
use crate::results::GeneratedSpawn;
use crate::view::{SiteOwner, SpawnKey, SpawnSite};

struct OwningGenerator {
    node: NodeRef<MapGenerator>,
    scheduler: Weak<RequestScheduler>,
}

impl OwningGenerator {
    /// `None` also while the node is being destroyed, when its id is still valid.
    fn get(&self) -> Option<Gd<MapGenerator>> {
        self.scheduler.upgrade()?;
        self.node.get()
    }
}

impl MapGenerator {
    pub(crate) fn spawn_site(&self, origin: Origin) -> SpawnSite {
        let owner = Rc::new(OwningGenerator {
            node: NodeRef::to(&self.to_gd()),
            scheduler: Rc::downgrade(&self.scheduler),
        });
        let goes_on = origin == Origin::EarlierPlay;
        self.scheduler
            .strays
            .site(self.parent_for_spawns(), owner, goes_on)
    }
}

impl SiteOwner for OwningGenerator {
    fn synchronize(&self, instance: &Gd<Node>, parent: &Gd<Node>, key: SpawnKey) {
        if let Some(generator) = self.get() {
            MapGenerator::scheduler(&generator)
                .peers
                .watch(self.node, instance, parent, key);
        }
    }

    fn announce(&self, instance: NodeRef<Node>) {
        let Some(generator) = self.get() else { return };
        let streamer = generator.bind().streamer();
        let senders = [Some(generator.upcast::<Node>()), streamer];
        // A handler may free any of them.
        for sender in senders.map(|node| node.as_ref().map(NodeRef::to).unwrap_or_default()) {
            if let Some(mut sender) = sender.get()
                && sender.has_connections("instance_created")
                && let Some(node) = instance.get()
            {
                let spawn = GeneratedSpawn::of_instance(&node);
                sender.emit_signal("instance_created", vslice![node, spawn]);
            }
        }
    }

    fn nodes_to_spare(&self) -> Option<Vec<Gd<Node>>> {
        let generator = self.get().filter(|node| node.bind().clears_drops)?;
        let mut spared = running_nodes();
        let mut viewers = generator.bind().viewers();
        for node in &spared {
            let viewer = node.get("viewer").try_to::<Gd<Node2D>>();
            let viewer = viewer.as_ref().map(NodeRef::to).unwrap_or_default();
            let group = node.get("viewer_group").try_to().unwrap_or_default();
            let viewer_3d = node.get("viewer_3d").try_to::<Gd<Node3D>>();
            let viewer_3d = viewer_3d.as_ref().map(NodeRef::to).unwrap_or_default();
            viewers.extend(viewers_of(node, viewer, viewer_3d, &group));
        }
        spared.extend(viewers.into_iter().filter_map(NodeRef::get));
        let own = generator.bind();
        for layer in [
            own.floor_layer,
            own.wall_layer,
            own.decor_layer,
            own.sketch_layer,
        ] {
            spared.extend(layer.get().map(Gd::upcast));
        }
        spared.extend(own.grid_map.upcast().get());
        spared.extend(own.limited_camera.get().map(Gd::upcast));
        Some(spared)
    }
}
