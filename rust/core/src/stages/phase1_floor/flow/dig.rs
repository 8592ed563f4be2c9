//! Writes a finished layout into the draft.

use super::LaidOutFlow;

use super::plan::DirectedLink;
use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::RoomLabel;
use crate::recipe::{Gate, MinWidths, Shape};
use crate::stages::Observer;
use crate::stages::layout::shapes::{center_of, fill_gaps, parts_of};

use crate::stages::prefab_site::PrefabSite;

impl LaidOutFlow<'_> {
    /// Room `n` of the plan becomes room `n` of the draft.
    pub(crate) fn build_rooms(&self, draft: &mut Draft, shapes: &[Shape], rng: &mut Rng) {
        let pins = [self.plan.start, self.plan.exit]
            .into_iter()
            .zip(self.pins.into_iter().flatten());
        for (index, room) in self.layout.rooms.iter().flatten().enumerate() {
            let template = &self.templates[index];
            let bounds = room.bounds.moved(self.offset);
            let gates: Vec<Gate> = room
                .doors
                .iter()
                .map(|(_, door)| door.gate.moved(self.offset))
                .collect();
            let pin = pins
                .clone()
                .find(|&(end, _)| end == index)
                .map(|(_, pin)| pin);
            match template.prefab {
                Some(parsed) => PrefabSite::at(
                    parsed,
                    template.poses[room.pose].orientation,
                    bounds.min,
                )
                .build(draft, 0, Joining::Corridors),
                None => {
                    let interior = bounds.grown(-draft.wall_thickness());
                    let shaped = shaped_floor(
                        rng.pick(shapes).unwrap_or(Shape::Rectangle),
                        interior,
                        &gates,
                        draft.min_widths(),
                        rng,
                    );
                    let (floor, center) = shaped
                        .filter(|(floor, _)| {
                            pin.is_none_or(|pin| floor.has(pin - interior.min))
                                && self.plan.keys_in(index) < 2
                        })
                        .unwrap_or_else(|| {
                            (
                                BitGrid::filled(interior.size(), Rect::of_size(interior.size())),
                                interior.center(),
                            )
                        });
                    draft.dig_patch(FloorKind::Room, &floor, interior.min);
                    draft.add_room(DraftRoom::new(
                        interior,
                        draft.wall_thickness(),
                        pin.unwrap_or(center),
                        0,
                        Joining::Corridors,
                    ));
                }
            }
            let source = &self.flow.rooms[self.plan.rooms[index]];
            let label = RoomLabel {
                name: source.name.clone(),
                role: source.role.clone(),
            };
            draft.mark_planned(index, label, gates);
        }
        let centers = [self.plan.start, self.plan.exit].map(|room| draft.rooms()[room].center);
        let [start, exit] = self.pins.unwrap_or(centers);
        draft.fix_ends(Some(start), Some(exit));
    }

    pub(crate) fn dig_corridors(&self, draft: &mut Draft, observer: &mut dyn Observer) {
        for (arc, corridor) in self.layout.corridors.iter().flatten() {
            let mut parts: Vec<Rect> = corridor
                .parts
                .iter()
                .map(|part| part.moved(self.offset))
                .collect();
            // A corridor that narrows or bends right after a wide doorway, or doubles back, can leave thin rock within itself.
            let is_wide = || {
                parts.iter().any(|part| part.width().min(part.height()) > 1)
                    || parts[0].area() * parts[parts.len() - 1].area() > 1
            };
            if draft.wall_thickness() > 1 && !parts.is_empty() || corridor.bends > 0 && is_wide() {
                let bounds = parts.iter().copied().fold(parts[0], Rect::union);
                let mut floor = BitGrid::new(bounds.size());
                parts
                    .iter()
                    .for_each(|part| floor.fill(part.moved(bounds.min * -1)));
                fill_gaps(&mut floor, draft.wall_thickness());
                parts = floor
                    .without(&draft.keep_out().cropped(bounds))
                    .rows()
                    .map(|row| row.moved(bounds.min))
                    .collect();
            }
            parts.extend([*arc, arc ^ 1].map(|arc| self.doorway(arc).1));
            parts
                .iter()
                .for_each(|&part| draft.dig(FloorKind::Corridor, part));
            observer.dug(&parts);
        }
    }

    /// The gate that the arc leaves by, and the way through its wall, in the map's cells.
    pub(super) fn doorway(&self, arc: DirectedLink) -> (Gate, Rect) {
        let room = self.layout.rooms[self.plan.tail(arc)]
            .as_ref()
            .expect("the layout is finished");
        let gate = room.door(arc).gate.moved(self.offset);
        (gate, gate.passage(room.bounds.moved(self.offset)))
    }
}

/// The floor, from the corner of `interior`, with an alcove to each gate, and its centre on the map. `None` if the
/// shape lies beside a gate's way in.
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
    let mut floor = BitGrid::new(interior.size());
    parts
        .iter()
        .for_each(|part| floor.fill(part.moved(interior.min * -1)));
    let drawn = floor.clone();
    for gate in gates.iter().map(|gate| gate.moved(interior.min * -1)) {
        let reaches =
            |&depth: &i32| drawn.all_in(gate.inside(min.body).moved(gate.side.step() * -depth));
        floor.fill(
            gate.inside((0..interior.width().max(interior.height())).find(reaches)? + min.body),
        );
    }
    fill_gaps(&mut floor, min.wall);
    Some((floor, center_of(&parts, interior)))
}
