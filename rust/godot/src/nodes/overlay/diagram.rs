//! What the overlay draws of a map.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid};
use mapgen_core::map::{CellState, RoomId};

use super::jumps;
use super::pen::Pen;
use super::replay::Replay;
use crate::results::{MapPicture, distinct_color};

/// At most this many rooms and this many spawns are drawn, nearest to the start first. More would
/// cost too much frame rate.
const MOST_MARKS: usize = 1000;

const ROOM: Color = Color::from_rgb(0.45, 0.8, 1.0);
const LINK: Color = Color::from_rgba(0.45, 0.8, 1.0, 0.55);
const MAIN_PATH: Color = Color::from_rgb(1.0, 0.85, 0.3);
const SECRET: Color = Color::from_rgb(0.75, 0.45, 0.95);
const START: Color = Color::from_rgb(0.3, 0.85, 0.4);
const EXIT: Color = Color::from_rgb(0.95, 0.3, 0.3);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShownParts {
    pub rooms: bool,
    pub links: bool,
    pub main_path: bool,
    pub steps: bool,
    pub zones: bool,
    pub locks: bool,
    pub spawns: bool,
    pub jumps: bool,
}

pub(super) struct Diagram<'a> {
    pub pen: Pen<'a>,
    pub layers: ShownParts,
}

impl Diagram<'_> {
    /// Draws a step of the replay as a picture that hides the finished tiles. The diagram appears
    /// over it with the doors, and the spawns with the last step.
    pub(super) fn draw_step(mut self, replay: &Replay, step: u32) {
        self.pen.picture(&replay.picture(step));
        if replay.has_doors(step) {
            self.layers.spawns &= step == replay.step_count();
            self.draw(&replay.map);
        }
    }

    pub(super) fn draw(mut self, map: &Map) {
        let rooms = map.rooms().iter().map(|(id, room)| (room.center, id));
        let rooms = nearest_to_start(map, rooms);
        if self.layers.zones {
            self.zones(map);
        }
        if self.layers.links {
            self.links(map, &rooms);
        }
        if self.layers.jumps {
            jumps::draw(&mut self.pen, map);
        }
        if self.layers.main_path {
            self.main_path(map);
        }
        if self.layers.rooms {
            self.rooms(map, &rooms);
            self.ends(map);
            self.room_names(map, &rooms);
        }
        if self.layers.spawns {
            self.spawns(map);
        }
        if self.layers.locks {
            self.secret_doors(map);
            self.locks(map);
        }
        if self.layers.steps {
            self.steps(map, &rooms);
        }
    }

    fn zones(&mut self, map: &Map) {
        let zones = map.recipe().zones_in_use();
        if zones.is_empty() {
            return;
        }
        let tints: Vec<_> = (0..zones.len())
            .map(|zone| {
                distinct_color(zone)
                    .with_alpha(0.16)
                    .to_u32(ColorChannelOrder::RGBA)
            })
            .collect();
        let tint_at = |cell| map.zone_at(cell).map_or(0, |zone| tints[zone]);
        self.pen
            .picture(&MapPicture::of_cells(map.bounds(), tint_at));
        for (index, zone) in zones.iter().enumerate() {
            let rooms = map.rooms().list.iter().filter(|room| room.zone == index);
            if let Some(top) = rooms.min_by_key(|room| room.rect.min.y) {
                let cell = Cell::new(top.center.x, top.rect.min.y);
                self.pen
                    .text(cell, 2.0, &zone.name, distinct_color(index), 3.5);
            }
        }
    }

    fn links(&mut self, map: &Map, ids: &[RoomId]) {
        let rooms = map.rooms();
        let mut lines = Vec::new();
        for &id in ids {
            for other in rooms.neighbors(id) {
                if id < other {
                    lines.push([rooms[id].center, rooms[other].center]);
                }
            }
        }
        self.pen.lines(&lines, LINK, 0.2);
    }

    fn main_path(&mut self, map: &Map) {
        let rooms = map.rooms();
        let lines = rooms
            .main_path
            .array_windows()
            .map(|pair| pair.map(|id| rooms[id].center));
        self.pen.lines(&lines.collect::<Vec<_>>(), MAIN_PATH, 0.5);
    }

    fn rooms(&mut self, map: &Map, ids: &[RoomId]) {
        let edges: Vec<_> = ids.iter().flat_map(|&id| outline(map, id)).collect();
        self.pen.edges(&edges, ROOM, 0.2);
        for &id in ids {
            self.pen.disc(map.rooms()[id].center, ROOM, 0.4);
        }
    }

    /// Marks the start and the exit, and outlines their rooms.
    fn ends(&mut self, map: &Map) {
        let Some(ends) = map.ends() else { return };
        for (cell, color) in [(ends.start, START), (ends.exit, EXIT)] {
            if let Some(id) = map.rooms().id_at(cell) {
                self.pen.edges(&outline(map, id), color, 0.45);
            }
            self.pen.disc(cell, color, 0.9);
        }
    }

    fn room_names(&mut self, map: &Map, ids: &[RoomId]) {
        for room in ids.iter().map(|&id| &map.rooms()[id]) {
            let Some(label) = &room.label else { continue };
            // A long name shrinks, to keep off the next room's. A letter is about half as wide as
            // it is high.
            let fitting =
                2.0 * (room.rect.width() + 2) as real / label.name.chars().count() as real;
            let height = (0.9 * fitting).clamp(1.0, 2.0);
            self.pen
                .text(room.center, -1.8, &label.name, Color::WHITE, height);
        }
    }

    fn spawns(&mut self, map: &Map) {
        for spawn in nearest_to_start(map, map.spawns().map(|spawn| (spawn.cell, spawn))) {
            self.pen
                .diamond(spawn.cell, distinct_color(spawn.rule), 0.4);
        }
    }

    /// Marks the secret doors that are still hidden.
    fn secret_doors(&mut self, map: &Map) {
        for secret in map.secret_doors() {
            if map.state(secret.door.min) != CellState::Wall {
                continue;
            }
            for cell in secret.passage.cells() {
                self.pen.diamond(cell, SECRET, 0.6);
            }
            self.pen.text(secret.door.min, -1.8, "secret", SECRET, 2.0);
        }
    }

    /// Marks the doors and the key of each lock that is still closed.
    fn locks(&mut self, map: &Map) {
        for (id, lock) in map.locks().iter().enumerate() {
            if !map.is_locked(lock) {
                continue;
            }
            let color = distinct_color(id);
            for &door in &lock.doors {
                self.pen.diamond(door, color, 0.8);
            }
            self.pen.disc(lock.key, color, 0.6);
            let words = if lock.is_shortcut {
                ["shortcut"].as_slice()
            } else {
                &["lock", "key"]
            };
            // The first word goes on the first door, and the second on the key.
            let labelled = lock.doors.iter().take(1).chain([&lock.key]);
            for (&cell, word) in labelled.zip(words) {
                self.pen
                    .text(cell, -1.8, &format!("{word} {id}"), color, 2.0);
            }
        }
    }

    fn steps(&mut self, map: &Map, ids: &[RoomId]) {
        for room in ids.iter().map(|&id| &map.rooms()[id]) {
            let steps = room.steps_from_start.to_string();
            self.pen.text(room.center, 1.8, &steps, Color::WHITE, 2.4);
        }
    }
}

fn nearest_to_start<T>(map: &Map, things: impl Iterator<Item = (Cell, T)>) -> Vec<T> {
    let start = map.ends().map(|ends| ends.start).unwrap_or_default();
    let mut things = Vec::from_iter(things);
    things.sort_by_key(|(cell, _)| cell.distance_squared(start));
    things
        .into_iter()
        .take(MOST_MARKS)
        .map(|(_, thing)| thing)
        .collect()
}

/// The edges between a room's floor and all else.
fn outline(map: &Map, id: RoomId) -> Vec<[Cell; 2]> {
    let rect = map.rooms()[id].rect;
    let mut floor = Grid::new(rect.size(), false);
    for cell in map.rooms().cells(id) {
        floor[cell - rect.min] = true;
    }
    let is_floor = |cell: Cell| floor.get(cell - rect.min) == Some(true);
    let right = Cell::new(1, 0);
    let down = Cell::new(0, 1);
    let mut edges = Vec::new();
    for cell in rect.grown(1).cells() {
        // The cell's top edge, and then its left edge.
        if is_floor(cell) != is_floor(cell - down) {
            edges.push([cell, cell + right]);
        }
        if is_floor(cell) != is_floor(cell - right) {
            edges.push([cell, cell + down]);
        }
    }
    edges
}
