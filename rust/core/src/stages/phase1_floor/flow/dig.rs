//! Writes a finished layout into the draft.

use super::corridor::Corridor;
use super::laid_out::LaidOutFlow;
use super::plan::reversed;
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Ends, RoomLabel};
use crate::recipe::{Gate, MinWidths, Shape};
use crate::stages::Observer;
use crate::stages::layout::shapes::{center_of, fill_gaps, parts_of};
use crate::stages::prefab_site::PrefabSite;

impl LaidOutFlow<'_> {
    /// Room `n` of the plan becomes room `n` of the draft.
    pub(crate) fn build_rooms(&self, draft: &mut Draft, shapes: &[Shape], rng: &mut Rng) {
        for (index, room) in self.layout.rooms.iter().flatten().enumerate() {
            let template = &self.templates[index];
            let bounds = room.bounds.moved(self.offset);
            let gates: Vec<Gate> = room
                .doors
                .iter()
                .map(|(_, door)| door.gate.moved(self.offset))
                .collect();
            if let Some(parsed) = template.prefab {
                let orientation = template.poses[room.pose].orientation;
                PrefabSite::at(parsed, orientation, bounds.min).build(draft, 0, Joining::Corridors);
            } else {
                let shape = rng.pick(shapes).unwrap_or(Shape::Rectangle);
                self.build_generated_room(draft, index, bounds, shape, &gates, rng);
            }
            let source = &self.flow.rooms[self.plan.rooms[index]];
            let label = RoomLabel {
                name: source.name.clone(),
                role: source.role.clone(),
            };
            draft.mark_planned(index, label, gates);
        }
        let ends = self.pins.unwrap_or_else(|| Ends {
            start: draft.rooms()[self.plan.start].center,
            exit: draft.rooms()[self.plan.exit].center,
        });
        draft.fix_ends(Some(ends.start), Some(ends.exit));
    }

    /// The room becomes a rectangle if `shape` misses a gate or the room's pin, or if the room
    /// must hold several keys.
    fn build_generated_room(
        &self,
        draft: &mut Draft,
        room: usize,
        bounds: Rect,
        shape: Shape,
        gates: &[Gate],
        rng: &mut Rng,
    ) {
        let wall = draft.wall_thickness();
        let interior = bounds.grown(-wall);
        let pin = self.pin_in(room);
        let is_usable = |floor: &BitGrid| {
            pin.is_none_or(|pin| floor.has(pin - interior.min)) && self.plan.keys_in(room) < 2
        };
        let (floor, center) = match shaped_floor(shape, interior, gates, draft.min_widths(), rng) {
            Some((floor, center)) if is_usable(&floor) => (floor, center),
            _ => {
                let rectangle = BitGrid::filled(interior.size(), Rect::of_size(interior.size()));
                (rectangle, interior.center())
            }
        };
        draft.dig_patch(FloorKind::Room, &floor, interior.min);
        let center = pin.unwrap_or(center);
        draft.add_room(DraftRoom::new(
            interior,
            wall,
            center,
            0,
            Joining::Corridors,
        ));
    }

    /// The cell of the aligned stairs that lie in this room, if any do.
    fn pin_in(&self, room: usize) -> Option<Cell> {
        let pins = self.pins?;
        if room == self.plan.start {
            Some(pins.start)
        } else if room == self.plan.exit {
            Some(pins.exit)
        } else {
            None
        }
    }

    pub(crate) fn dig_corridors(&self, draft: &mut Draft, observer: &mut dyn Observer) {
        for (arc, corridor) in self.layout.corridors.iter().flatten() {
            let mut parts: Vec<Rect> = corridor
                .parts
                .iter()
                .map(|part| part.moved(self.offset))
                .collect();
            if may_leave_thin_rock(corridor, draft.wall_thickness()) {
                parts = without_thin_rock(&parts, draft);
            }
            for leaving in [*arc, reversed(*arc)] {
                let (_, passage) = self.doorway(leaving);
                parts.push(passage);
            }
            for &part in &parts {
                draft.dig(FloorKind::Corridor, part);
            }
            observer.dug(&parts);
        }
    }
}

/// A corridor can leave thin rock between its own parts, where it doubles back, or where it narrows
/// or bends right after a wide doorway.
fn may_leave_thin_rock(corridor: &Corridor, wall: i32) -> bool {
    let parts = &corridor.parts;
    if parts.is_empty() {
        return false;
    }
    if wall > 1 {
        return true;
    }
    let is_wide = |part: &Rect| part.width().min(part.height()) > 1;
    let has_wide_mouth = parts[0].area() * parts[parts.len() - 1].area() > 1;
    corridor.bends > 0 && (has_wide_mouth || parts.iter().any(is_wide))
}

/// The cells of `parts`, and the rock between them that is thinner than a wall, as rows.
fn without_thin_rock(parts: &[Rect], draft: &Draft) -> Vec<Rect> {
    let bounds = parts.iter().copied().fold(parts[0], Rect::union);
    let mut floor = cells_of(parts, bounds);
    fill_gaps(&mut floor, draft.wall_thickness());
    floor
        .without(&draft.keep_out().cropped(bounds))
        .rows()
        .map(|row| row.moved(bounds.min))
        .collect()
}

/// A room's floor in this shape, with an alcove that leads to each gate, and the room's centre.
/// The floor counts from the corner of `interior`, and the centre is a cell of the map.
///
/// `None` for a rectangle, and if the way straight in from some gate misses the shape.
fn shaped_floor(
    shape: Shape,
    interior: Rect,
    gates: &[Gate],
    min: MinWidths,
    rng: &mut Rng,
) -> Option<(BitGrid, Cell)> {
    if shape == Shape::Rectangle {
        return None;
    }
    let parts = parts_of(shape, interior, min.body, rng);
    let bare_shape = cells_of(&parts, interior);
    let mut floor = bare_shape.clone();
    let longer_side = interior.width().max(interior.height());
    for gate in gates {
        let gate = gate.moved(interior.min * -1);
        let meets_shape_at = |&depth: &i32| {
            bare_shape.all_in(gate.inside(min.body).moved(gate.side.step() * -depth))
        };
        let depth = (0..longer_side).find(meets_shape_at)?;
        floor.fill(gate.inside(depth + min.body));
    }
    fill_gaps(&mut floor, min.wall);
    Some((floor, center_of(&parts, interior)))
}

/// The cells of `parts`, in a grid that counts from the corner of `bounds`.
fn cells_of(parts: &[Rect], bounds: Rect) -> BitGrid {
    let mut cells = BitGrid::new(bounds.size());
    for part in parts {
        cells.fill(part.moved(bounds.min * -1));
    }
    cells
}
