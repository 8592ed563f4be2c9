//! Draws the moves between the ledges of a side view.

use godot::prelude::*;
use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect};
use mapgen_core::jumping::{Move, MoveKind};

use super::pen::Pen;

/// Only the ledges this near to the start are looked at. More would cost too much frame rate.
const RADIUS: i32 = 128;
const JUMP: Color = Color::from_rgba(0.55, 1.0, 0.6, 0.9);
const FALL: Color = Color::from_rgba(1.0, 0.6, 0.4, 0.6);
const SEGMENTS: i32 = 8;

pub(super) fn draw(pen: &mut Pen, map: &Map) {
    let start = map.ends().map(|ends| ends.start).unwrap_or_default();
    let mut jumps = Vec::new();
    let mut falls = Vec::new();
    for step in map.links_in(Rect::of_cell(start).grown(RADIUS)) {
        // The many long jumps downwards would hide the level.
        let is_a_dive = step.kind == MoveKind::Jump && step.to.y > step.from.y + 1;
        match step.kind {
            _ if is_a_dive => {}
            MoveKind::Jump => jumps.extend(arc(step)),
            MoveKind::Fall => falls.extend(corner(step)),
            MoveKind::Climb | MoveKind::Walk => jumps.push([middle(step.from), middle(step.to)]),
        }
    }
    pen.strokes(&falls, FALL, 0.1);
    pen.strokes(&jumps, JUMP, 0.1);
}

fn arc(step: Move) -> impl Iterator<Item = [Vector2; 2]> {
    let from = middle(step.from);
    let to = middle(step.to);
    let lift = (to.y - from.y).abs() + 1.0 + (to.x - from.x).abs() / 4.0;
    let point = move |segment: i32| {
        let share = segment as real / SEGMENTS as real;
        from.lerp(to, share) + Vector2::UP * 2.0 * lift * share * (1.0 - share)
    };
    (0..SEGMENTS).map(move |segment| [point(segment), point(segment + 1)])
}

/// Off the ledge, and then straight down.
fn corner(step: Move) -> [[Vector2; 2]; 2] {
    let edge = middle(Cell::new(step.to.x, step.from.y));
    [[middle(step.from), edge], [edge, middle(step.to)]]
}

fn middle(cell: Cell) -> Vector2 {
    Vector2::new(cell.x as real + 0.5, cell.y as real + 0.5)
}
