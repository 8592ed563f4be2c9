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
    /// The floor of rooms and halls, and all of each prefab's bounds but for its outer wall.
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

impl Cluster<'_> {
    pub(super) fn has_room_for(&self, parts: &[Rect], offset: Cell) -> bool {
        let mut moved = parts.iter().map(|part| part.moved(offset));
        moved.all(|part| !self.draft.keep_out().any_in(part) && self.space.all_in(part))
    }

    /// Whether the site's passage can be dug so far, with a whole wall on both sides.
    pub(super) fn can_dig(&self, site: &Site, length: i32) -> bool {
        let room = &self.draft.rooms()[site.room];
        let own_wall = if room.prefab.is_some() {
            site.depth - self.draft.wall_thickness()
        } else {
            0
        };
        let outer = site
            .gate
            .span
            .moved(site.gate.side.step() * own_wall)
            .extended(site.gate.side, length - own_wall - 1);
        let walled = self.with_walls(outer, site.gate.side);
        !self.floor.any_in(walled)
            && self.draft.context().inner.encloses(outer)
            && (room.prefab.is_none()
                || room.admits(site.gate) && !room.opened.contains(&site.gate))
    }

    /// Attaches the room at the site, through a passage of `length`, if one of a few doorways lets it fit.
    pub(super) fn attach_room(
        &mut self,
        outline: &Outline,
        site: &Site,
        length: i32,
        rng: &mut Rng,
    ) -> bool {
        let side = site.gate.side.opposite();
        let MinWidths { body, .. } = self.draft.min_widths();
        let width = site.gate.width();
        let last = outline.floor.bounds().beside(side).area() as i32 - width;
        // Doors look best away from the corners.
        let margin = i32::from(last >= 2);
        let passage = site.passage(length);
        for _ in 0..(last + 1).min(3) {
            let Some(gate) = outline.gate(side, rng.between(margin, last - margin), width, body)
            else {
                continue;
            };
            let offset = passage.beside(site.gate.side).min - gate.inside(1).min;
            let is_clear = |part: &Rect| {
                !self
                    .with_walls(passage, side)
                    .intersects(part.moved(offset))
            };
            if self.has_room_for(&outline.parts, offset) && outline.parts.iter().all(is_clear) {
                let room = self.add_room(outline, offset);
                self.dig(site, length, room);
                return true;
            }
        }
        false
    }

    /// The same for a prefab, by one of its entrances.
    pub(super) fn attach_prefab(&mut self, prefab: PrefabSite, site: &Site) -> bool {
        let wall = self.draft.wall_thickness();
        let way = site.gate.side;
        for gate in prefab.gates().filter(|gate| gate.side == way.opposite()) {
            let own = gate.passage(prefab.bounds()).area() as i32 / gate.width();
            let length = site.depth + own - wall;
            // Two doors need a cell between them, and a single one goes through a wall of the usual thickness.
            let length = if length == wall {
                length
            } else {
                length.max(wall + 2)
            };
            let moved = prefab.moved(site.passage(length).beside(way).min - gate.inside(1).min);
            let fits = gate.width() == site.gate.width()
                && self.has_room_for(&[moved.bounds().grown(-wall)], Cell::default())
                && self.can_dig(site, length);
            if fits {
                moved.build(self.draft, self.zone, Joining::Tunnels);
                let room = self.draft.rooms().len() - 1;
                let opened = moved
                    .gates()
                    .find(|own| own.span.intersects(site.passage(length)));
                if let Some(gate) = opened {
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
    pub(super) fn adopt_prefab(&mut self, index: usize) {
        let room = &self.draft.rooms()[index];
        self.floor.fill(room.interior());
        let site = |&gate: &Gate| Site {
            room: index,
            gate,
            depth: gate.passage(room.bounds).area() as i32 / gate.width(),
        };
        self.sites.extend(room.gates.iter().flatten().map(site));
    }

    pub(super) fn add_room(&mut self, outline: &Outline, offset: Cell) -> usize {
        let room = self.draft.rooms().len();
        let MinWidths { wall, body } = self.draft.min_widths();
        let parts: Vec<Rect> = outline
            .parts
            .iter()
            .map(|part| part.moved(offset))
            .collect();
        for row in outline.floor.rows().map(|row| row.moved(offset)) {
            self.floor.fill(row);
            self.draft.dig(FloorKind::Room, row);
            row.cells()
                .for_each(|cell| self.owners.set(cell, room as u32 + 1));
        }
        let bounds = outline.floor.bounds();
        let mut outer_gates = Vec::new();
        for side in Side::ALL {
            let wide = outline.gates(side, self.door_width, body);
            let gates = if wide.is_empty() {
                outline.gates(side, body, body)
            } else {
                wide
            };
            self.sites.extend(gates.iter().map(|gate| Site {
                room,
                gate: gate.moved(offset),
                depth: wall,
            }));
            // Tunnels from other zones, prefabs and chunks enter where the room touches its bounds.
            let length = bounds.beside(side).area() as i32;
            let mut offsets: Vec<i32> = (0..=length - body).collect();
            offsets.sort_by_key(|offset| (2 * offset + body - length).abs());
            let mut narrow = offsets
                .into_iter()
                .filter_map(|offset| outline.gate(side, offset, body, body));
            outer_gates.extend(
                narrow
                    .find(|gate| !bounds.intersects(gate.span))
                    .map(|gate| gate.moved(offset)),
            );
        }
        let plain = DraftRoom::new(
            bounds.moved(offset),
            wall,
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

    fn with_walls(&self, passage: Rect, way: Side) -> Rect {
        let wall = self.draft.wall_thickness();
        passage
            .extended(way.clockwise(), wall)
            .extended(way.clockwise().opposite(), wall)
    }
}
