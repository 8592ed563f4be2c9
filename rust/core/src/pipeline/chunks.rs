//! The area, the seeds and the edge crossings of one chunk. Endless worlds run the pipeline with
//! these.

use crate::draft::MapContext;
use crate::foundation::Seed;
use crate::grid::{Cell, Rect, Side};
use crate::recipe::Recipe;
use crate::stages::layout::{ZoneLayout, road_crossings};

/// An edge has one crossing for each stretch of this many cells, and at least one.
const SPACING: i32 = 32;
/// The least distance from a crossing to a corner of the chunk, or to the next one's share of the
/// edge.
const MARGIN: i32 = 4;

/// Chunk `coords` of a world. The recipe is checked, has no zones, and has a chunk's size as the
/// map's.
pub(crate) fn chunk_context(recipe: &Recipe, coords: Cell) -> MapContext {
    let world = recipe.root_seed().named("world");
    // The chunks of a side view are walled in, so that no jump depends on a neighbour.
    let rim = if recipe.is_side_view() {
        recipe.wall_thickness
    } else {
        0
    };
    let inner = Rect::of_size(recipe.size()).grown(-rim);
    // A wall and a lane for corridors lie between the rooms and the edge.
    let room_area = inner.grown(-recipe.wall_thickness - recipe.passage_width());
    MapContext {
        size: recipe.size(),
        inner,
        room_area,
        crossings: if recipe.has_outdoors() {
            road_crossings(recipe, world, coords)
        } else {
            crossings(recipe, world, room_area, coords)
        },
        is_side_view: recipe.is_side_view(),
        seed: world.named("chunks").at(coords),
        spawn_ids: Seed::new(0).at(coords),
        world: Some((world, coords * recipe.map_width)),
        cancelled: Default::default(),
    }
}

/// The floor that the chunk must have in its outermost cells. Each crossing depends only on the
/// edge that it lies on, so the two chunks there agree on it.
fn crossings(recipe: &Recipe, world: Seed, room_area: Rect, coords: Cell) -> Vec<Rect> {
    let side = recipe.map_width;
    let zone = &ZoneLayout::all_of(recipe)[0];
    let count = (side / SPACING).max(1);
    let width = recipe.passage_width() + i32::from(zone.is_organic);
    // The rock in a corner must be a whole wall, or it would be opened, and the ground with it.
    let margin = if recipe.is_side_view() {
        MARGIN.max(recipe.wall_thickness)
    } else {
        MARGIN
    };
    let mut crossings = Vec::new();
    for edge in Side::ALL {
        // An edge is named after the chunk to its right, or below it.
        let is_far = matches!(edge, Side::Right | Side::Down);
        let owner = if is_far { coords + edge.step() } else { coords };
        let rng = &mut world
            .named(if edge.is_sideways() { "left" } else { "top" })
            .at(owner)
            .rng();
        // A crossing in line with a door makes a straight corridor.
        let doors = zone.layout.door_offsets(room_area, edge, width);
        for share in 0..count {
            let from = side * share / count + margin;
            let to = side * (share + 1) / count - margin;
            let in_line: Vec<i32> = doors
                .iter()
                .copied()
                .filter(|x| (from..=to - width).contains(x))
                .collect();
            let x = rng
                .pick(&in_line)
                .unwrap_or_else(|| rng.between(from, to - width));
            let depth = match &recipe.side_view {
                Some(jumper) => {
                    (recipe.wall_thickness + recipe.body_size).max(jumper.footprint().y + 2)
                }
                None => recipe.body_size,
            };
            let crossing = Rect::new(
                Cell::new(x, if is_far { side - depth } else { 0 }),
                Cell::new(width, depth),
            );
            crossings.push(if edge.is_sideways() {
                crossing.transposed()
            } else {
                crossing
            });
        }
    }
    crossings
}
