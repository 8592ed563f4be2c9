//! Where a view's instances go, and what outlasts the view: the *strays*.
//!
//! A stray is an instance that is still there when its view goes. The game has given it another
//! parent, or it has walked out of its chunk. A later view of the same map takes it over, and makes
//! no second one.

use std::cell::{Cell as StdCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;

use super::drops::Drops;
use super::slot::{Instance, SpawnKey};
use crate::engine::NodeRef;

/// The generator, as a site sees it.
pub(crate) trait SiteOwner {
    /// For an instance with a MultiplayerSynchronizer, before it enters `parent`.
    fn synchronize(&self, instance: &Gd<Node>, parent: &Gd<Node>, key: SpawnKey);

    /// Tells the game of an instance, before it enters the tree. The game's code runs in here.
    fn announce(&self, instance: NodeRef<Node>);

    /// The nodes that are never drops. `None` if drops are not to be cleared.
    fn nodes_to_spare(&self) -> Option<Vec<Gd<Node>>>;
}

/// The chunks of a world share one site.
#[derive(Clone, Default)]
pub(crate) struct SpawnSite {
    pub parent: NodeRef<Node>,
    pub(super) owner: Option<Rc<dyn SiteOwner>>,
    drops: Rc<Drops>,
    strays: Rc<Strays>,
    number: u64,
    /// Whether it also takes over the strays of earlier sites.
    goes_on: bool,
}

/// The strays of one generator.
#[derive(Default)]
pub(crate) struct Strays {
    by_key: RefCell<BTreeMap<SpawnKey, Stray>>,
    sites_made: StdCell<u64>,
}

#[derive(Clone, Copy)]
struct Stray {
    instance: Instance,
    spawn_id: i64,
    site: u64,
}

impl Strays {
    /// A site for a new map or world or, with `goes_on`, for one that has been played before.
    pub(crate) fn site(
        self: &Rc<Self>,
        parent: NodeRef<Node>,
        owner: Rc<dyn SiteOwner>,
        goes_on: bool,
    ) -> SpawnSite {
        self.by_key
            .borrow_mut()
            .retain(|_, stray| stray.instance.living().is_some());
        self.sites_made.update(|count| count + 1);
        SpawnSite {
            parent,
            owner: Some(owner),
            drops: Rc::default(),
            strays: self.clone(),
            number: self.sites_made.get(),
            goes_on,
        }
    }
}

impl SpawnSite {
    /// For a map that is not played.
    pub(crate) fn under(parent: NodeRef<Node>) -> Self {
        Self {
            parent,
            ..Self::default()
        }
    }

    /// Frees the strays that have only walked out of their chunk, if `must_go` says so of the node
    /// and its spawn's id.
    pub(crate) fn free_wanderers(&self, must_go: impl Fn(&Gd<Node>, i64) -> bool) {
        self.strays.by_key.borrow_mut().retain(|_, stray| {
            if let Some(mut node) = stray.instance.if_ours()
                && stray.site == self.number
                && must_go(&node, stray.spawn_id)
            {
                node.queue_free();
            }
            stray.instance.living().is_some()
        });
    }

    pub(crate) fn stray_of(&self, spawn_id: i64) -> Option<Gd<Node>> {
        let strays = self.strays.by_key.borrow();
        let is_it = |stray: &&Stray| stray.site == self.number && stray.spawn_id == spawn_id;
        strays.values().find(is_it)?.instance.living()
    }

    /// To be called before any instance is added. What joins the parent from now on is a drop.
    pub(crate) fn begin(&self) {
        if self.owner.is_some() {
            self.drops.begin(self.parent);
        }
    }

    pub(crate) fn clear_drops(&self) {
        self.drops
            .end(self.parent, || self.owner.as_ref()?.nodes_to_spare());
    }

    pub(super) fn add_stray(&self, key: SpawnKey, spawn_id: i64, instance: Instance) {
        let stray = Stray {
            instance,
            spawn_id,
            site: self.number,
        };
        self.strays.by_key.borrow_mut().insert(key, stray);
    }

    /// A stray with no parent at all is left alone, as it may be a dead enemy in a pool.
    pub(super) fn take_stray(&self, key: SpawnKey) -> Option<Instance> {
        let stray = self.strays.by_key.borrow_mut().remove(&key)?;
        stray.instance.living()?.get_parent()?;
        (self.goes_on || stray.site == self.number).then_some(stray.instance)
    }
}
