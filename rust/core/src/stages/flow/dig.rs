//! Writes a finished layout into the draft, and turns its links into locks and secret doors.

use super::LaidOutFlow;
use super::corridor::Corridor;
use super::plan::DirectedLink;
use crate::foundation::Rng;
use crate::grid::{BitGrid, Cell, Rect};
use crate::map::{Ends, Lock, RoomId, RoomLabel, Rooms, SecretDoor};
use crate::recipe::{Gate, LinkKind, MinWidths, Placement, Shape};
use crate::stages::Observer;
use crate::stages::draft::{Draft, DraftRoom, Joining};
use crate::stages::layout::shapes::{center_of, fill_gaps, parts_of};
use crate::stages::locks::key_cell;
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
                    let interior = bounds.grown(-draft.min.wall);
                    let shaped = shaped_floor(
                        rng.pick(shapes).unwrap_or(Shape::Rectangle),
                        interior,
                        &gates,
                        draft.min,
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
                    draft.room_floor.paste(&floor, interior.min, true);
                    draft.add_room(DraftRoom::new(
                        interior,
                        draft.min.wall,
                        pin.unwrap_or(center),
                        0,
                        Joining::Corridors,
                    ));
                }
            }
            let built = &mut draft.rooms[index];
            let source = &self.flow.rooms[self.plan.rooms[index]];
            built.label = Some(Box::new(RoomLabel {
                name: source.name.clone(),
                role: source.role.clone(),
            }));
            built
                .prefab
                .iter_mut()
                .for_each(|placed| placed.placement = Placement::Anywhere);
            built.opened = gates;
        }
        let centers = [self.plan.start, self.plan.exit].map(|room| draft.rooms[room].center);
        draft.fixed_ends = self.pins.unwrap_or(centers).map(Some);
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
            if draft.min.wall > 1 && !parts.is_empty() || corridor.bends > 0 && is_wide() {
                let bounds = parts.iter().copied().fold(parts[0], Rect::union);
                let mut floor = BitGrid::new(bounds.size());
                parts
                    .iter()
                    .for_each(|part| floor.fill(part.moved(bounds.min * -1)));
                fill_gaps(&mut floor, draft.min.wall);
                parts = floor
                    .without(&draft.keep_out.cropped(bounds))
                    .rows()
                    .map(|row| row.moved(bounds.min))
                    .collect();
            }
            parts.extend([*arc, arc ^ 1].map(|arc| self.doorway(arc).1));
            parts.iter().for_each(|&part| draft.corridors.fill(part));
            observer.dug(&parts);
        }
    }

    /// The keyed locks in the order of play, and then the shortcuts.
    pub(crate) fn locks(&self, draft: &Draft, rooms: &Rooms, ends: Ends) -> Vec<Lock> {
        let play = self.plan.play(true);
        let rng = &mut draft.context.seed.named("keys").rng();
        let (keyed, shortcuts): (Vec<usize>, _) = play
            .opened
            .iter()
            .partition(|&&link| self.plan.links[link].key.is_some());
        let shortcut = |&link: &usize| {
            let (gate, _) = self.doorway(2 * link);
            Lock {
                doors: gate.span.cells().collect(),
                key: gate.inside(1).center(),
                is_shortcut: true,
            }
        };
        let shortcuts: Vec<Lock> = shortcuts.iter().map(shortcut).collect();
        if keyed.is_empty() {
            return shortcuts;
        }
        let mut free = draft.floor_in_reach();
        let mut locks = Vec::new();
        [ends.start, ends.exit]
            .into_iter()
            .chain(shortcuts.iter().map(|lock| lock.key))
            .for_each(|cell| free.set(cell, false));
        for link in keyed {
            let key = key_cell(
                rooms,
                RoomId(self.plan.links[link].key.unwrap_or(0) as u32),
                &free,
                ends,
                rng,
            );
            free.set(key, false);
            // The lock is on the room that it guards.
            let (gate, _) = self.doorway(self.arc_of_play(link, &play.turns) ^ 1);
            locks.push(Lock {
                doors: gate.span.cells().collect(),
                key,
                is_shortcut: false,
            });
        }
        [locks, shortcuts].concat()
    }

    /// A straight corridor is hidden whole. Otherwise it is the doorway of the room that a player comes to first.
    pub(crate) fn secret_doors(&self) -> Vec<SecretDoor> {
        let links = (0..self.plan.links.len())
            .filter(|&link| self.plan.links[link].kind == LinkKind::Secret);
        let turns = std::cell::LazyCell::new(|| self.plan.play(true).turns);
        let secret = |link: usize| {
            let arc = self.arc_of_play(link, &turns);
            let [(gate, near), (other, far)] = [arc, arc ^ 1].map(|arc| self.doorway(arc));
            let is_within = |corridor: &Corridor| {
                corridor
                    .parts
                    .iter()
                    .all(|part| near.union(far).encloses(part.moved(self.offset)))
            };
            let is_straight = self.layout.corridors[link]
                .as_ref()
                .is_some_and(|(_, corridor)| corridor.bends == 0 && is_within(corridor));
            SecretDoor {
                passage: if is_straight && gate.width() == other.width() {
                    near.union(far)
                } else {
                    near
                },
                door: gate.span,
            }
        };
        links.map(secret).collect()
    }

    /// The link, from the room that is entered first.
    fn arc_of_play(&self, link: usize, turns: &[Option<usize>]) -> DirectedLink {
        let [from, to] = self.plan.links[link].ends;
        2 * link + usize::from(turns[to] < turns[from])
    }

    /// The gate that the arc leaves by, and the way through its wall, in the map's cells.
    fn doorway(&self, arc: DirectedLink) -> (Gate, Rect) {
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
