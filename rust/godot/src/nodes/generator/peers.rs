//! Holds back an instance's MultiplayerSynchronizers until a guest has that instance too.
//!
//! The engine names a node to each peer only once. If the guest is still loading the map then, or
//! the node's chunk is not near its viewer, the synchronizer never starts. So each guest tells the
//! host which instances it has, and the host shows it only those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::multiplayer_synchronizer::VisibilityUpdateMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{MultiplayerSpawner, MultiplayerSynchronizer};
use godot::prelude::*;

use super::MapGenerator;
use crate::engine::{
    NodeRef, any_thread_callable, at_end_of_frame, connect_quietly, descendants, is_guest,
    next_frame,
};
use crate::view::SpawnKey;

const HOST: i32 = 1;
/// One message holds so many keys, which fits any transport's buffer.
const KEYS_PER_FRAME: usize = 1024;
/// The host believes a guest up to so many instances.
const MOST_KEYS: usize = 1 << 18;

/// The engine may ask a synchronizer's filter from any thread.
#[derive(Clone, Default)]
pub(super) struct Peers(Arc<Mutex<PeerState>>);

#[derive(Default)]
struct PeerState {
    /// How many instances of each spawn are in this machine's tree. An old one may still be there.
    own: BTreeMap<SpawnKey, i32>,
    /// The spawns that a guest has yet to tell the host about.
    untold: BTreeSet<SpawnKey>,
    /// On the host: what each guest has.
    of_guests: BTreeMap<i32, BTreeSet<SpawnKey>>,
    /// On the host: the guests that were asked for all that they have.
    asked: BTreeSet<i32>,
}

#[godot_api(secondary)]
impl MapGenerator {
    /// Internal. The host asks a guest for all of its synchronized instances.
    #[func(gd_self)]
    fn _ask_for_instances(this: Gd<Self>) {
        let peers = Self::scheduler(&this).peers.clone();
        let own: Vec<SpawnKey> = peers.state().own.keys().copied().collect();
        for key in own {
            peers.tell_soon(NodeRef::to(&this), key);
        }
    }

    /// Internal. A guest tells the host which synchronized instances it has gained and lost.
    #[func(gd_self)]
    fn _tell_instances(this: Gd<Self>, present: PackedInt64Array, absent: PackedInt64Array) {
        let Some(multiplayer) = this.get_multiplayer() else {
            return;
        };
        let connected = multiplayer.get_peers();
        let peers = Self::scheduler(&this).peers.clone();
        let mut state = peers.state();
        state
            .of_guests
            .retain(|&guest, _| connected.contains(guest));
        let keys = state
            .of_guests
            .entry(multiplayer.get_remote_sender_id())
            .or_default();
        for &key in absent.as_slice() {
            keys.remove(&SpawnKey(key));
        }
        let room_left = MOST_KEYS - keys.len();
        keys.extend(
            present
                .as_slice()
                .iter()
                .take(room_left)
                .map(|&key| SpawnKey(key)),
        );
    }
}

/// Lets other machines call the two methods above.
pub(super) fn allow_calls(generator: &mut Node) {
    let config = vdict! {
        "rpc_mode" => RpcMode::ANY_PEER.ord(),
        "transfer_mode" => TransferMode::RELIABLE.ord(),
    };
    for method in ["_ask_for_instances", "_tell_instances"] {
        generator.rpc_config(method, &config.to_variant());
    }
}

impl Peers {
    /// To be called before the instance is added to `parent`.
    pub(super) fn watch(
        &self,
        generator: NodeRef<MapGenerator>,
        instance: &Gd<Node>,
        parent: &Gd<Node>,
        key: SpawnKey,
    ) {
        if is_copied_by_a_spawner(instance, parent) {
            return;
        }
        for (signal, change) in [("tree_entered", 1), ("tree_exiting", -1)] {
            let peers = self.clone();
            let count = any_thread_callable("count_instance", move |_| {
                peers.count(key, change);
                peers.tell_soon(generator, key);
            });
            connect_quietly(
                instance.clone().upcast(),
                signal,
                &count,
                ConnectFlags::from_ord(0),
            );
        }
        for node in descendants(instance) {
            let Ok(mut synchronizer) = node.try_cast::<MultiplayerSynchronizer>() else {
                continue;
            };
            let peers = self.clone();
            let filter = any_thread_callable("peer_has_instance", move |arguments| {
                let peer = arguments.first().and_then(|peer| peer.try_to().ok());
                peers.may_see(generator, peer.unwrap_or(HOST), key)
            });
            synchronizer.add_visibility_filter(&filter);
            if synchronizer.get_visibility_update_mode() == VisibilityUpdateMode::NONE {
                synchronizer.set_visibility_update_mode(VisibilityUpdateMode::IDLE);
            }
        }
    }

    /// Peer 0 stands for all peers.
    fn may_see(&self, generator: NodeRef<MapGenerator>, peer: i32, key: SpawnKey) -> bool {
        let is_host = generator
            .get()
            .is_some_and(|node| node.is_inside_tree() && !is_guest(&node));
        if peer == HOST || !is_host {
            return true;
        }
        // The guest may have had its instances before it was connected.
        if peer != 0 && self.state().asked.insert(peer) {
            at_end_of_frame(move || ask(generator, peer));
        }
        let state = self.state();
        state
            .of_guests
            .get(&peer)
            .is_some_and(|keys| keys.contains(&key))
    }

    fn count(&self, key: SpawnKey, change: i32) {
        let mut state = self.state();
        let count = state.own.entry(key).or_default();
        *count += change;
        if *count == 0 {
            state.own.remove(&key);
        }
    }

    fn tell_soon(&self, generator: NodeRef<MapGenerator>, key: SpawnKey) {
        let mut state = self.state();
        if state.untold.is_empty() {
            let peers = self.clone();
            at_end_of_frame(move || peers.tell_host(generator));
        }
        state.untold.insert(key);
    }

    fn tell_host(self, generator: NodeRef<MapGenerator>) {
        let mut state = self.state();
        let Some(mut node) = generator.get().filter(|node| is_connected_to(node, HOST)) else {
            state.untold.clear();
            return;
        };
        let mut present = PackedInt64Array::new();
        let mut absent = PackedInt64Array::new();
        for _ in 0..KEYS_PER_FRAME {
            match state.untold.pop_first() {
                Some(key) if state.own.contains_key(&key) => present.push(key.0),
                Some(key) => absent.push(key.0),
                None => break,
            }
        }
        let has_more = !state.untold.is_empty();
        drop(state);
        node.rpc_id(HOST.into(), "_tell_instances", vslice![present, absent]);
        if has_more {
            next_frame(move || self.tell_host(generator));
        }
    }

    fn state(&self) -> MutexGuard<'_, PeerState> {
        self.0
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

fn ask(generator: NodeRef<MapGenerator>, guest: i32) {
    if let Some(mut node) = generator.get().filter(|node| is_connected_to(node, guest)) {
        node.rpc_id(guest.into(), "_ask_for_instances", &[]);
    }
}

fn is_connected_to(node: &Node, peer: i32) -> bool {
    node.get_multiplayer().is_some_and(|multiplayer| {
        multiplayer.has_multiplayer_peer() && multiplayer.get_peers().contains(peer)
    })
}

/// Whether a MultiplayerSpawner makes the instance on the other machines. It then starts the
/// synchronizers itself, and would never copy an instance that they hide.
fn is_copied_by_a_spawner(instance: &Gd<Node>, parent: &Gd<Node>) -> bool {
    let scene = instance.get_scene_file_path();
    let watchers = parent.get_signal_connection_list("child_entered_tree");
    watchers.iter_shared().any(|connection| {
        let watcher = connection.at("callable").to::<Callable>().object();
        let Some(Ok(spawner)) = watcher.map(Gd::try_cast::<MultiplayerSpawner>) else {
            return false;
        };
        let mut scenes = 0..spawner.get_spawnable_scene_count();
        scenes.any(|index| spawner.get_spawnable_scene(index) == scene)
    })
}
