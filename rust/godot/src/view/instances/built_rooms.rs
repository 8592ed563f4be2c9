//! The instances of prefabs that were built in GridMaps. They bring their lights, props and scripts.

use std::cell::Cell as StdCell;

use godot::classes::GridMap;
use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::Cell;
use mapgen_core::map::RoomId;
use mapgen_core::tiles::meshes::area_of;

use super::room_scenes::{RoomEntry, RoomScenes};
use crate::engine::{NodeRef, descendants, instantiate};
use crate::resources::quarter_turns;
use crate::view::look::meshes::RoomScene;
use crate::view::{GridHost, MeshThemes};

pub(in crate::view) struct BuiltRoomInstances {
    host: GridHost,
    rooms: Vec<PlacedScene>,
}

struct PlacedScene {
    entry: RoomEntry,
    /// From the scene's space to the host's.
    transform: Transform3D,
    root: StdCell<NodeRef<Node>>,
}

impl BuiltRoomInstances {
    pub(in crate::view) fn new(
        map: &Map,
        themes: &MeshThemes,
        scenes: &[Option<RoomScene>],
        host: GridHost,
    ) -> Self {
        let middle = |cell: Cell| {
            Vector3::new(cell.x as real + 0.5, 0.0, cell.y as real + 0.5) * themes.frame.cell_size
        };
        let mut rooms = Vec::new();
        for (id, placement) in map
            .rooms()
            .iter()
            .filter_map(|(id, room)| Some((id, room.prefab.as_ref()?)))
        {
            let (Some(room), Some(built)) =
                (&themes.rooms[placement.index], &scenes[placement.index])
            else {
                continue;
            };
            let rise = Vector3::UP
                * themes
                    .models
                    .in_units(themes.tiler.surface - room.surface());
            let first_cell = middle(placement.locate(Cell::default()) + host.corner) + rise;
            let on_map = Transform3D::new(
                quarter_turns(placement.orientation.quarter_turns),
                first_cell,
            );
            rooms.push(PlacedScene {
                entry: RoomEntry {
                    id,
                    scene: built.scene.clone(),
                    area: area_of(room, placement),
                },
                transform: on_map.translated_local(-middle(room.bounds.min))
                    * built.grid_transform.affine_inverse(),
                root: StdCell::default(),
            });
        }
        Self { host, rooms }
    }
}

impl RoomScenes for BuiltRoomInstances {
    fn entries(&self) -> Vec<RoomEntry> {
        self.rooms.iter().map(|room| room.entry.clone()).collect()
    }

    fn make(&self, index: usize, _: bool) -> Option<(Gd<Node>, NodeRef<Node>)> {
        let room = &self.rooms[index];
        let root = instantiate(&room.entry.scene)?;
        for node in descendants(&root) {
            if let Ok(mut grid) = node.try_cast::<GridMap>()
                && grid.is_visible()
            {
                grid.clear();
            }
        }
        if let Ok(mut spatial) = root.clone().try_cast::<Node3D>() {
            let own = spatial.get_transform();
            spatial.set_transform(room.transform * own);
        }
        room.root.set(NodeRef::to(&root));
        Some((root, self.host.node.upcast()))
    }

    fn root_of(&self, id: RoomId) -> Option<Gd<Node>> {
        self.rooms
            .iter()
            .find(|room| room.entry.id == id)?
            .root
            .get()
            .get()
    }
}
