//! The rooms that an accretion has so far, and how one more is tried against their walls.

use super::outline::Outline;
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect, Side, SparseGrid};
use crate::recipe::{Gate, MinWidths};
use crate::stages::prefab_site::PrefabSite;

/// A place in a room's wall where another room might be attached.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// An index into the draft's rooms.
    pub room: usize,
    pub gate: Gate,
    /// The cells from the gate to the outside of the room's wall.
    pub depth: i32,
}

pub(super) struct Cluster<'a> {
    pub draft: &'a mut Draft,
    pub zone: usize,
    pub door_width: i32,
    /// Where a room may have floor.
    pub space: BitGrid,
    /// The floor of rooms and halls, and all that lies within the outer wall of each prefab.
    pub floor: BitGrid,
    /// For each floor cell of a generated room, 1 more than the room's index.
    pub owners: SparseGrid,
    pub sites: Vec<Site>,
    /// The pairs of rooms that have a way between them.
    pub links: Vec<(usize, usize)>,
}

impl Site {
    /// The cells from the gate on, `length` deep.
    pub(super) fn passage(&self, length: i32) -> Rect {
        self.gate.span.extended(self.gate.side, length - 1)
    }
}

impl<'a> Cluster<'a> {
    /// Begins with the sites of the prefabs that the zone has already.
    pub(super) fn new(draft: &'a mut Draft, zone: usize, door_width: i32) -> Self {
        let space = floor_space(draft, zone);
        let mut floor = draft.floor();
        floor.add(&draft.reserved_cells());
        let owners = SparseGrid::new(draft.size());
        let mut cluster = Self {
            draft,
            zone,
            door_width,
            space,
            floor,
            owners,
            sites: Vec::new(),
            links: Vec::new(),
        };
        for index in 0..cluster.draft.rooms().len() {
            let room = &cluster.draft.rooms()[index];
            if room.prefab.is_none() {
                continue;
            }
            if room.zone == zone {
                cluster.adopt_prefab(index);
            } else {
                cluster.floor.fill(room.interior());
            }
        }
        cluster
    }

    /// How many rooms the draft has, in all zones.
    pub(super) fn room_count(&self) -> usize {
        self.draft.rooms().len()
    }

    pub(super) fn has_room_for(&self, parts: &[Rect], offset: Cell) -> bool {
        let mut moved = parts.iter().map(|part| part.moved(offset));
        moved.all(|part| !self.draft.keep_out().any_in(part) && self.space.all_in(part))
    }

    /// Whether the site's passage can be dug `length` deep, with a whole wall on both sides.
    pub(super) fn can_dig(&self, site: &Site, length: i32) -> bool {
        let room = &self.draft.rooms()[site.room];
        let gate = site.gate;
        // A prefab's gate may lie in a recess. `floor` covers that, so the check begins beyond it.
        let recess = if room.prefab.is_some() {
            site.depth - self.draft.wall_thickness()
        } else {
            0
        };
        let outer = gate
            .span
            .moved(gate.side.step() * recess)
            .extended(gate.side, length - recess - 1);
        let walled = self.with_walls(outer, gate.side);
        if self.floor.any_in(walled) || !self.draft.context().inner.encloses(outer) {
            return false;
        }
        room.prefab.is_none() || (room.admits(gate) && !room.opened.contains(&gate))
    }

    /// Attaches the room at the site, through a passage of `length`, if one of a few doorways lets
    /// it fit.
    pub(super) fn attach_room(
        &mut self,
        outline: &Outline,
        site: &Site,
        length: i32,
        rng: &mut Rng,
    ) -> bool {
        let side = site.gate.side.opposite();
        let body = self.draft.body_size();
        let width = site.gate.width();
        let last_offset = outline.side_length(side) - width;
        // Doors look best away from the corners.
        let margin = i32::from(last_offset >= 2);
        let passage = site.passage(length);
        for _ in 0..(last_offset + 1).min(3) {
            let gate = if self.keeps_to_floor_level(side) {
                rng.pick(&outline.gates_at_floor_level(side, width, body))
            } else {
                outline.gate(side, rng.between(margin, last_offset - margin), width, body)
            };
            let Some(gate) = gate else {
                continue;
            };
            let offset = passage.beside(site.gate.side).min - gate.inside(1).min;
            let walled = self.with_walls(passage, side);
            let is_clear = |part: &Rect| !walled.intersects(part.moved(offset));
            if self.has_room_for(&outline.parts, offset) && outline.parts.iter().all(is_clear) {
                let room = self.add_room(outline, offset);
                self.dig(site, length, room);
                return true;
            }
        }
        false
    }

    /// Attaches the prefab at the site, if one of its entrances lets it fit.
    pub(super) fn attach_prefab(&mut self, prefab: PrefabSite, site: &Site) -> bool {
        let wall = self.draft.wall_thickness();
        let way = site.gate.side;
        for gate in prefab.gates().filter(|gate| gate.side == way.opposite()) {
            let prefab_depth = depth_of(gate, prefab.bounds());
            let mut length = site.depth + prefab_depth - wall;
            // A passage as long as the wall is thick has one door. Any other has two, which need a
            // cell between them.
            if length != wall {
                length = length.max(wall + 2);
            }
            let passage = site.passage(length);
            let moved = prefab.moved(passage.beside(way).min - gate.inside(1).min);
            let fits = gate.width() == site.gate.width()
                && self.has_room_for(&[moved.bounds().grown(-wall)], Cell::default())
                && self.can_dig(site, length);
            if fits {
                moved.build(self.draft, self.zone, Joining::Tunnels);
                let room = self.room_count() - 1;
                if let Some(gate) = moved.gates().find(|own| own.span.intersects(passage)) {
                    self.draft.mark_opened(room, gate);
                }
                self.adopt_prefab(room);
                self.dig(site, length, room);
                return true;
            }
        }
        false
    }

    /// Lets other rooms grow onto a prefab that is in the draft.
    fn adopt_prefab(&mut self, index: usize) {
        let room = &self.draft.rooms()[index];
        self.floor.fill(room.interior());
        for &gate in room.gates.iter().flatten() {
            self.sites.push(Site {
                room: index,
                gate,
                depth: depth_of(gate, room.bounds),
            });
        }
    }

    /// Builds the outline, moved by `offset`. Returns the room's index.
    pub(super) fn add_room(&mut self, outline: &Outline, offset: Cell) -> usize {
        let room = self.room_count();
        for row in outline.floor.rows() {
            let row = row.moved(offset);
            self.floor.fill(row);
            self.draft.dig(FloorKind::Room, row);
            for x in row.min.x..row.end.x {
                self.owners.set(Cell::new(x, row.min.y), room as u32 + 1);
            }
        }
        self.add_sites(room, outline, offset);

        // Tunnels from other zones, prefabs and chunks enter where the room touches its bounds.
        let outer_gates = Side::ALL
            .into_iter()
            .filter_map(|side| {
                outline.outer_gate(
                    side,
                    self.draft.body_size(),
                    self.keeps_to_floor_level(side),
                )
            })
            .map(|gate| gate.moved(offset))
            .collect();
        let parts = outline
            .parts
            .iter()
            .map(|part| part.moved(offset))
            .collect();
        let plain = DraftRoom::new(
            outline.floor.bounds().moved(offset),
            self.draft.wall_thickness(),
            outline.center + offset,
            self.zone,
            Joining::Tunnels,
        );
        self.draft.add_room(DraftRoom {
            parts,
            gates: Some(outer_gates),
            ..plain
        });
        room
    }

    /// Adds a site at each doorway of a new room. A side with no space for a door of full width
    /// gets doorways as wide as a body.
    fn add_sites(&mut self, room: usize, outline: &Outline, offset: Cell) {
        let MinWidths { wall, body } = self.draft.min_widths();
        for side in Side::ALL {
            let gates_of = |width| {
                if self.keeps_to_floor_level(side) {
                    outline.gates_at_floor_level(side, width, body)
                } else {
                    outline.gates(side, width, body)
                }
            };
            let mut gates = gates_of(self.door_width);
            if gates.is_empty() {
                gates = gates_of(body);
            }
            // A wall has few doorways at floor level, and they must not be drawn less often for that.
            if self.keeps_to_floor_level(side) {
                gates = gates.repeat(outline.side_length(side) as usize);
            }
            self.sites.extend(gates.iter().map(|gate| Site {
                room,
                gate: gate.moved(offset),
                depth: wall,
            }));
        }
    }

    /// Digs the passage from the site to the floor of `room`.
    pub(super) fn dig(&mut self, site: &Site, length: i32, room: usize) {
        let passage = site.passage(length);
        let way = site.gate.side;
        let far_end = Gate {
            span: passage.beside(way).moved(way.opposite().step()),
            side: way.opposite(),
        };
        self.floor.fill(passage);
        self.draft.add_passage(passage, [site.room, room]);
        if length == self.draft.wall_thickness() && length > 1 {
            // The door goes in the lower end, where a tall wall has its face.
            let upper_end = std::cmp::min_by_key(site.gate, far_end, |end| end.span);
            self.draft.add_doorless_end(upper_end);
        }
        if self.draft.rooms()[site.room].prefab.is_some() {
            self.draft.mark_opened(site.room, site.gate);
        }
        self.links.push((site.room, room));
    }

    fn keeps_to_floor_level(&self, side: Side) -> bool {
        self.draft.is_side_view() && side.is_sideways()
    }

    fn with_walls(&self, passage: Rect, way: Side) -> Rect {
        let wall = self.draft.wall_thickness();
        passage
            .extended(way.clockwise(), wall)
            .extended(way.clockwise().opposite(), wall)
    }
}

/// The number of cells from the gate to the outside of a room with these `bounds`.
fn depth_of(gate: Gate, bounds: Rect) -> i32 {
    gate.passage(bounds).area() as i32 / gate.width()
}

/// The zone's cells that may be floor. A lane stays free along other zones and reserved cells, for
/// the tunnels that join them.
fn floor_space(draft: &Draft, zone: usize) -> BitGrid {
    let lane = draft.wall_thickness() + draft.body_size();
    let mut space = draft.free_cells(draft.context().room_area, lane);
    if draft.zone_areas().len() > 1 {
        let other_zones = draft.zone_areas()[zone].map(|cells| !cells.own);
        space.remove(&other_zones.grown(lane));
    }
    space
}
