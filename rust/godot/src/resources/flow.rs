//! The MapGenFlow resource with its rooms and links, and how the generator reads it into a recipe.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::Result;
use mapgen_core::recipe::{Flow, FlowLink, FlowRoom, LinkKind};

use super::entries::{clean, show_name};
use super::{Named, PropertyReader, entries, hide_unless};
use crate::engine::{List, to_text};

/// The plan of a level: its rooms, and how they join.
///
/// Add it to [member MapGenerator.flows], and choose [constant MapGenerator.ALGORITHM_FLOW]. Each
/// seed then lays out exactly these rooms and links in another way. Select it in the editor to draw
/// it as a graph.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenFlow {
    /// At most 256, with all their copies.
    #[export]
    rooms: List<Option<Gd<MapGenFlowRoom>>>,
    /// Each becomes one corridor. Two rooms can have one link between them.
    #[export]
    links: List<Option<Gd<MapGenFlowLink>>>,
    /// The name of the room with the start. Empty means the first room.
    #[export]
    start_room: GString,
    /// The name of the room with the exit. Empty means the last room.
    #[export]
    exit_room: GString,
    /// The first [member MapGenerator.depth] at which this flow is used.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which this flow is used. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    /// Its odds against the other flows of a depth. With 0 it is never used.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    weight: f64,
    base: Base<Resource>,
}

/// One room of a [MapGenFlow], or several in a row.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenFlowRoom {
    /// The name that links know it by, and its [member GeneratedRoom.room_name]. Empty means its
    /// index in the array.
    #[export]
    #[var(set)]
    room_name: GString,
    /// It is one of the prefabs with this [member MapGenPrefab.role], or a generated room if there
    /// is none. Spawn rules and features can ask for the role.
    #[export]
    role: StringName,
    /// The least number of copies, in a row. With 0 it may be left out, and its two links then
    /// join.
    #[export(range = (0.0, 10.0, 1.0, or_greater))]
    #[init(val = 1)]
    min_count: i64,
    /// The greatest number of copies. Links to the room arrive at the first, and links from it
    /// leave the last.
    #[export(range = (1.0, 10.0, 1.0, or_greater))]
    #[init(val = 1)]
    max_count: i64,
    base: Base<Resource>,
}

/// A way between two rooms of a [MapGenFlow].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenFlowLink {
    /// The name of one room.
    #[export]
    from: GString,
    /// The name of the other room.
    #[export]
    to: GString,
    /// What stands in the way: a [enum Kind].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Open,Locked,Secret,Shortcut")]
    kind: i64,
    /// With [constant LINK_LOCKED], the name of the room where the key lies.
    #[export]
    key_room: GString,
    base: Base<Resource>,
}

#[godot_api]
impl MapGenFlow {
    /// Appends a room to [member rooms], and returns it.
    #[func]
    fn add_room(
        &mut self,
        room_name: GString,
        #[opt(default = &StringName::default())] role: StringName,
    ) -> Gd<MapGenFlowRoom> {
        let mut room = MapGenFlowRoom::new_gd();
        room.bind_mut().set_room_name(room_name);
        room.bind_mut().role = role;
        self.rooms.0.push(&room);
        room
    }

    /// Appends a link to [member links], and returns it. [param kind] is a [enum LinkKind].
    #[func]
    fn add_link(
        &mut self,
        from: GString,
        to: GString,
        #[opt(default = 0)] kind: i64,
        #[opt(default = "")] key_room: GString,
    ) -> Gd<MapGenFlowLink> {
        let link = Gd::from_init_fn(|base| MapGenFlowLink {
            from,
            to,
            kind,
            key_room,
            base,
        });
        self.links.0.push(&link);
        link
    }
}

#[godot_api]
impl MapGenFlowRoom {
    /// Sets [member room_name].
    #[func]
    fn set_room_name(&mut self, room_name: GString) {
        let old = std::mem::replace(&mut self.room_name, room_name.clone());
        show_name(&mut self.base_mut(), &old, &room_name);
    }
}

#[godot_api]
impl MapGenFlowLink {
    /// Sets [member kind].
    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.kind = kind;
        self.base_mut().notify_property_list_changed();
    }
}

#[godot_api]
impl IResource for MapGenFlowLink {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "key_room" {
            hide_unless(self.kind == LinkKind::Locked as i64, property);
        }
    }
}

impl Named for MapGenFlowRoom {
    fn given_name(&self) -> &GString {
        &self.room_name
    }
}

impl MapGenFlow {
    /// Makes a resource of a mission that the generator invented, so that the game maker can edit
    /// it.
    pub(crate) fn of(mission: &Flow) -> Gd<Self> {
        let mut flow = Self::new_gd();
        for room in &mission.rooms {
            flow.bind_mut()
                .add_room(to_text(&room.name), StringName::from(&room.role));
        }
        for link in &mission.links {
            flow.bind_mut().add_link(
                to_text(&link.from),
                to_text(&link.to),
                link.kind as i64,
                to_text(&link.key_room),
            );
        }
        flow
    }

    /// `slot` is its index in the generator's array.
    pub(crate) fn read(&self, slot: usize) -> Result<Flow> {
        let read = PropertyReader::titled(&format!("flow {slot}"));
        let mut rooms = Vec::new();
        for entry in entries(&self.rooms) {
            let room = entry.resource.bind();
            rooms.push(FlowRoom {
                name: entry.name,
                role: clean(&room.role),
                min_count: read.int("min_count", room.min_count)?,
                max_count: read.int("max_count", room.max_count)?,
            });
        }
        let mut links = Vec::new();
        for link in self.links.0.iter_shared().flatten() {
            let link = link.bind();
            links.push(FlowLink {
                from: clean(&link.from),
                to: clean(&link.to),
                kind: read.choice("The kind of a link", link.kind, "LINK_", &LinkKind::ALL)?,
                key_room: clean(&link.key_room),
            });
        }
        Ok(Flow {
            slot: slot as u32,
            rooms,
            links,
            start_room: clean(&self.start_room),
            exit_room: clean(&self.exit_room),
            min_depth: read.int("min_depth", self.min_depth)?,
            max_depth: read.int("max_depth", self.max_depth)?,
            weight: read.ratio("weight", self.weight)?,
        })
    }
}
