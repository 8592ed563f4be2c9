//! The nodes that a view shows its cells on.

use godot::prelude::*;

use super::LayerSpec;
use super::grids::GridHost;
use crate::engine::{NodeRef, can_take_children, is_in_physics_callback};

#[derive(Clone)]
pub(crate) enum Hosts {
    /// Those of the assets, or copies of them. The first is the floor layer.
    Layers(Vec<LayerSpec>),
    Grid(GridHost),
}

impl Hosts {
    pub(crate) fn are_alive(&self) -> bool {
        self.nodes().iter().all(|node| node.get().is_some())
    }

    /// Whether the engine would let nodes be added to them and to the spawns' parent right now.
    pub(crate) fn can_change_tree(&self, spawn_parent: NodeRef<Node>) -> bool {
        let mut nodes = self
            .nodes()
            .into_iter()
            .chain([spawn_parent])
            .filter_map(NodeRef::get);
        !is_in_physics_callback() && nodes.all(|node| can_take_children(&node))
    }

    fn nodes(&self) -> Vec<NodeRef<Node>> {
        match self {
            Self::Layers(specs) => specs.iter().map(|spec| spec.host.upcast()).collect(),
            Self::Grid(host) => vec![host.node.upcast()],
        }
    }
}
