//! Reads the terrain bits of an example's stacks from their pictures. Each dot shows the marked
//! ground whose colours it is nearest to.

use std::collections::BTreeMap;

use super::level::ExampleLevel;
use super::picture::SIDE;
use crate::foundation::Ratio;
use crate::grid::{Cell, Grid, Rect};
use crate::tiles::painting::{BLANK, StackId, commonest, tally};
use crate::tiles::{TerrainMode, TerrainSet, TerrainTile, Tile};

/// A dot that is further than this from the colours of every ground shows none, as foam does.
const SAME_COLOR: u8 = 22;
/// A stack is a variant of a ground if this percentage of its dots show that, and an edge if that
/// many show one of two.
const VARIANT_PERCENT: usize = 88;
const EDGE_PERCENT: usize = 55;

/// Which terrain each dot of a stack shows.
type Dots = Grid<Option<i32>>;

/// `middles` has the plain stack of each terrain. With none, the set has one tile that paints
/// nothing, so that the example's floor shows.
pub(super) fn made_up_set(level: &ExampleLevel, middles: &[StackId]) -> TerrainSet {
    let counts = level.painting.stack_counts();
    let tile_of = |stack: StackId, terrain: i32, bits: [i32; 8]| TerrainTile {
        tile: Tile {
            source: 0,
            atlas: [stack as u16, 0],
            alternative: 0,
        },
        probability: Ratio::whole(counts[stack].max(1) as i64),
        is_solid: false,
        terrain,
        bits,
    };
    let mut tiles = Vec::new();
    for (terrain, &stack) in (0..).zip(if middles.is_empty() {
        &[BLANK]
    } else {
        middles
    }) {
        tiles.push(tile_of(stack, terrain, [terrain; 8]));
    }

    let mut edges: BTreeMap<[i32; 2], Vec<(StackId, Dots)>> = BTreeMap::new();
    let stacks = (0..counts.len().min(u16::MAX.into())).filter(|_| !middles.is_empty());
    for stack in stacks.filter(|stack| *stack != BLANK && !middles.contains(stack)) {
        let dots = dots_of(level, stack, middles);
        let shown = tally(dots.values().iter().flatten().copied());
        let percent = shown.values().sum::<usize>() * 100 / dots.values().len();
        let is_solid = |stack: StackId| level.painting.is_solid(stack);
        let is_variant_of = |terrain: i32| {
            shown[&terrain] * 100 >= VARIANT_PERCENT * dots.values().len()
                && is_solid(stack) == is_solid(middles[terrain as usize])
        };
        match shown_at_rim(&dots)[..] {
            [only] if is_variant_of(only) => tiles.push(tile_of(stack, only, [only; 8])),
            [a, b] if percent >= EDGE_PERCENT => {
                edges.entry([a, b]).or_default().push((stack, dots))
            }
            _ => {}
        }
    }
    // All edges between two grounds belong to one of them: the one that most have in their middle.
    for ([a, b], stacks) in edges {
        let middle = Rect::square(Cell::splat(SIDE / 2 - 1), 2);
        let in_middles = stacks
            .iter()
            .flat_map(|(_, dots)| middle.cells().filter_map(|place| dots[place]));
        let [own, other] = if commonest(in_middles).is_some_and(|it| it.0 == b) {
            [b, a]
        } else {
            [a, b]
        };
        for (stack, dots) in stacks {
            tiles.push(tile_of(stack, own, bits_of(&dots, own, other)));
        }
    }
    TerrainSet {
        mode: TerrainMode::CornersAndSides,
        tiles,
    }
}

fn dots_of(level: &ExampleLevel, stack: StackId, middles: &[StackId]) -> Dots {
    let picture_of = |stack: StackId| level.art.picture(&level.painting.stacks[stack]);
    let picture = picture_of(stack);
    let grounds: Vec<_> = middles.iter().map(|&middle| picture_of(middle)).collect();
    let mut dots = Grid::new(Cell::splat(SIDE), None);
    for place in dots.bounds().cells() {
        let distances = grounds
            .iter()
            .map(|ground| picture.distance_of_dot(place, ground));
        let nearest = distances
            .zip(0..)
            .min()
            .filter(|&(distance, _)| distance <= SAME_COLOR);
        dots[place] = nearest.map(|(_, terrain)| terrain);
    }
    dots
}

/// The terrains that fill a corner or a side, or the middle, in ascending order.
fn shown_at_rim(dots: &Dots) -> Vec<i32> {
    let parts = (0..8).map(part_towards).chain([dots.bounds().grown(-2)]);
    let most_of =
        |part: Rect| commonest(part.cells().filter_map(|place| dots[place])).map(|it| it.0);
    tally(parts.filter_map(most_of)).into_keys().collect()
}

/// The outermost dots in a direction of the ring.
fn part_towards(direction: usize) -> Rect {
    let Cell { x, y } = Cell::RING[direction];
    let span = |way: i32| match way {
        -1 => (0, 1),
        0 => (2, SIDE - 4),
        _ => (SIDE - 1, 1),
    };
    let [(left, width), (top, height)] = [x, y].map(span);
    Rect::new(Cell::new(left, top), Cell::new(width, height))
}

/// A side goes on if any of it does, since an edge may end half way along it. A corner goes on only
/// if the sides beside it do.
fn bits_of(dots: &Dots, own: i32, other: i32) -> [i32; 8] {
    let goes_on = |direction: usize| {
        part_towards(direction % 8)
            .cells()
            .any(|place| dots[place] == Some(own))
    };
    std::array::from_fn(|direction| {
        let has_sides = direction % 2 == 0 || (goes_on(direction - 1) && goes_on(direction + 1));
        if goes_on(direction) && has_sides {
            own
        } else {
            other
        }
    })
}
