//! What the overlay draws of a map.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid};
use mapgen_core::map::{CellState, RoomId};

use super::pen::Pen;
use super::replay::Replay;
use crate::results::{MapPicture, distinct_color};

/// Of a larger map, the rooms and spawns nearest to the start are drawn, as the frame rate would not bear all.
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
}

/// Draws one layer, given the ids of the rooms to mark.
type DrawPart<D> = fn(&mut D, &Map, &[RoomId]);

pub(super) struct Diagram<'a> {
    pub pen: Pen<'a>,
    pub layers: ShownParts,
}

impl Diagram<'_> {
    /// The picture hides the finished tiles. Each layer joins in once there is something for it to describe.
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
        let layers = self.layers;
        let parts: [(bool, DrawPart<Self>); 7] = [
            (layers.zones, Self::zones),
            (layers.links, Self::links),
            (layers.main_path, Self::main_path),
            (layers.rooms, Self::rooms),
            (layers.spawns, Self::spawns),
            (layers.locks, Self::locks),
            (layers.steps, Self::steps),
        ];
        parts
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .for_each(|(_, draw)| draw(&mut self, map, &rooms));
    }

    fn zones(&mut self, map: &Map, _: &[RoomId]) {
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
        self.pen
            .picture(&MapPicture::of_cells(map.bounds(), |cell| {
                map.zone_at(cell).map_or(0, |zone| tints[zone])
            }));
        for (index, zone) in zones.iter().enumerate() {
            let rooms = map.rooms().list.iter().filter(|room| room.zone == index);
            if let Some(top) = rooms.min_by_key(|room| room.rect.min.y) {
                self.pen.text(
                    Cell::new(top.center.x, top.rect.min.y),
                    2.0,
                    &zone.name,
                    distinct_color(index),
                    3.5,
                );
            }
        }
    }

    fn links(&mut self, map: &Map, ids: &[RoomId]) {
        let rooms = map.rooms();
        let pairs = ids.iter().flat_map(|&id| {
            rooms
                .neighbors(id)
                .into_iter()
                .map(move |other| [id, other])
        });
        let lines = pairs
            .filter(|[id, other]| id < other)
            .map(|pair| pair.map(|id| rooms[id].center));
        self.pen.lines(&lines.collect::<Vec<_>>(), LINK, 0.2);
    }

    fn main_path(&mut self, map: &Map, _: &[RoomId]) {
        let rooms = map.rooms();
        let lines = rooms
            .main_path
            .array_windows()
            .map(|pair| pair.map(|id| rooms[id].center));
        self.pen.lines(&lines.collect::<Vec<_>>(), MAIN_PATH, 0.5);
    }

    fn rooms(&mut self, map: &Map, ids: &[RoomId]) {
        let ends: Vec<_> = map
            .ends()
            .iter()
            .flat_map(|ends| [(ends.start, START), (ends.exit, EXIT)])
            .collect();
        let edges: Vec<_> = ids.iter().flat_map(|&id| outline(map, id)).collect();
        self.pen.edges(&edges, ROOM, 0.2);
        ids.iter()
            .for_each(|&id| self.pen.disc(map.rooms()[id].center, ROOM, 0.4));
        for (cell, color) in ends {
            map.rooms()
                .id_at(cell)
                .into_iter()
                .for_each(|id| self.pen.edges(&outline(map, id), color, 0.45));
            self.pen.disc(cell, color, 0.9);
        }
        for room in ids.iter().map(|&id| &map.rooms()[id]) {
            let Some(label) = &room.label else { continue };
            // A long name shrinks, to keep off the next room's. A letter is about half as wide as it is high.
            let fitting =
                2.0 * (room.rect.width() + 2) as real / label.name.chars().count() as real;
            self.pen.text(
                room.center,
                -1.8,
                &label.name,
                Color::WHITE,
                (0.9 * fitting).clamp(1.0, 2.0),
            );
        }
    }

    fn spawns(&mut self, map: &Map, _: &[RoomId]) {
        for spawn in nearest_to_start(map, map.spawns().map(|spawn| (spawn.cell, spawn))) {
            self.pen
                .diamond(spawn.cell, distinct_color(spawn.rule), 0.4);
        }
    }

    fn locks(&mut self, map: &Map, _: &[RoomId]) {
        for secret in map
            .secret_doors()
            .iter()
            .filter(|secret| map.state(secret.door.min) == CellState::Wall)
        {
            secret
                .passage
                .cells()
                .for_each(|cell| self.pen.diamond(cell, SECRET, 0.6));
            self.pen.text(secret.door.min, -1.8, "secret", SECRET, 2.0);
        }
        for (id, lock) in map
            .locks()
            .iter()
            .enumerate()
            .filter(|(_, lock)| map.is_locked(lock))
        {
            let color = distinct_color(id);
            lock.doors
                .iter()
                .for_each(|&door| self.pen.diamond(door, color, 0.8));
            self.pen.disc(lock.key, color, 0.6);
            let words = if lock.is_shortcut {
                ["shortcut"].as_slice()
            } else {
                &["lock", "key"]
            };
            for (&cell, word) in lock.doors.first().into_iter().chain([&lock.key]).zip(words) {
                self.pen
                    .text(cell, -1.8, &format!("{word} {id}"), color, 2.0);
            }
        }
    }

    fn steps(&mut self, map: &Map, ids: &[RoomId]) {
        for room in ids.iter().map(|&id| &map.rooms()[id]) {
            self.pen.text(
                room.center,
                1.8,
                &room.steps_from_start.to_string(),
                Color::WHITE,
                2.4,
            );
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
    map.rooms()
        .cells(id)
        .for_each(|cell| floor[cell - rect.min] = true);
    let is_floor = |cell: Cell| floor.get(cell - rect.min) == Some(true);
    let right = Cell::new(1, 0);
    let down = Cell::new(0, 1);
    let sides = rect
        .grown(1)
        .cells()
        .flat_map(|cell| [(cell, down, right), (cell, right, down)]);
    let borders = sides.filter(|&(cell, across, _)| is_floor(cell) != is_floor(cell - across));
    borders
        .map(|(cell, _, along)| [cell, cell + along])
        .collect()
}
