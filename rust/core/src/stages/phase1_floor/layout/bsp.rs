//! The layout of `ALGORITHM_BSP`: a room in each leaf of a binary partition, and a link between each two siblings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rooms::scatter;
use super::shapes::RoomStyle;
use super::{Layout, RoomLimit, ZoneArea};
use crate::draft::Draft;
use crate::foundation::{Result, Rng};
use crate::grid::{Cell, Rect};

/// A leaf on a zone's wavy border may need several tries to find space.
const ATTEMPTS_PER_LEAF: usize = 12;

struct Partition {
    /// The space of the node's rooms. Siblings lie a corridor's width and two walls apart.
    space: Rect,
    /// The index of the first child. The second follows it.
    children: Option<usize>,
}

pub(super) struct Bsp(pub RoomStyle);

impl Layout for Bsp {
    fn fill(&self, draft: &mut Draft, area: &ZoneArea, rng: &mut Rng) -> Option<Cell> {
        let built = self.0.build_around_ends(draft, area, rng);
        if area.rooms > built {
            partition(draft, area, area.rooms - built, &self.0, rng);
        }
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.0.check(limit)
    }
}

fn partition(draft: &mut Draft, area: &ZoneArea, rooms: usize, style: &RoomStyle, rng: &mut Rng) {
    let nodes = split(
        area.bounds.intersection(draft.context().room_area),
        rooms,
        style,
        rng,
    );
    // Children come after their parents, so going backwards finds both ready.
    let mut centers: Vec<Vec<Cell>> = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        centers[index] = match node.children {
            None => place_room(draft, area, node.space, style, rng)
                .into_iter()
                .collect(),
            Some(child) => {
                let [mut first, second] =
                    [child, child + 1].map(|child| std::mem::take(&mut centers[child]));
                if let Some((from, to)) = facing_pair(&first, &second, rng) {
                    draft.require_link(from, to);
                }
                first.extend(second);
                first
            }
        };
    }
    // A leaf may lie beyond a zone's wavy border. Its room goes wherever there is space.
    let missing = nodes.len().div_ceil(2) - centers[0].len();
    scatter(draft, area, missing, style, rng);
}

fn split(space: Rect, leaves: usize, style: &RoomStyle, rng: &mut Rng) -> Vec<Partition> {
    let mut nodes = vec![Partition {
        space,
        children: None,
    }];
    let mut largest = BinaryHeap::from([(space.area(), Reverse(0))]);
    while nodes.len() < 2 * leaves - 1 {
        let Some((_, Reverse(index))) = largest.pop() else {
            break;
        };
        let Some(halves) = halve(nodes[index].space, style, rng) else {
            continue;
        };
        nodes[index].children = Some(nodes.len());
        for space in halves {
            largest.push((space.area(), Reverse(nodes.len())));
            nodes.push(Partition {
                space,
                children: None,
            });
        }
    }
    nodes
}

fn halve(space: Rect, style: &RoomStyle, rng: &mut Rng) -> Option<[Rect; 2]> {
    let turn = |rect: Rect| {
        if space.width() >= space.height() {
            rect
        } else {
            rect.transposed()
        }
    };
    let wide = turn(space);
    let usable = wide.width() - style.wide_gap;
    // Cuts near an end would leave slivers, and a tree as deep as it has leaves.
    let least = style.min_side.max(usable / 4);
    (usable >= 2 * least).then(|| {
        let cut = wide.min.x + rng.between(least, usable - least);
        let first = Rect {
            end: Cell::new(cut, wide.end.y),
            ..wide
        };
        let second = Rect {
            min: Cell::new(cut + style.wide_gap, wide.min.y),
            ..wide
        };
        [first, second].map(turn)
    })
}

fn place_room(
    draft: &mut Draft,
    area: &ZoneArea,
    space: Rect,
    style: &RoomStyle,
    rng: &mut Rng,
) -> Option<Cell> {
    let mut proposals = (0..ATTEMPTS_PER_LEAF).filter_map(|_| style.propose(space, rng));
    let rect = proposals.find(|&rect| area.has_space(draft, rect, style.least_gap))?;
    Some(style.build(draft, area, rect, rng))
}

/// A room from each side that lie near each other, at a random place along the cut.
fn facing_pair(first: &[Cell], second: &[Cell], rng: &mut Rng) -> Option<(Cell, Cell)> {
    let nearest = |centers: &[Cell], to: Cell| {
        centers
            .iter()
            .copied()
            .min_by_key(|c| c.distance_squared(to))
    };
    let across = nearest(second, rng.pick(first)?)?;
    let back = nearest(first, across)?;
    Some((back, nearest(second, back)?))
}
