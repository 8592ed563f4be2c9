//! The layout of `ALGORITHM_BSP`: a room in each leaf of a binary partition, and a link between
//! each two siblings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use async_trait::async_trait;

use super::algorithm::Layout;
use super::area::ZoneArea;
use super::room_limit::RoomLimit;
use super::room_style::RoomStyle;
use super::rooms::scatter;
use crate::draft::Draft;
use crate::foundation::{Result, Rng};
use crate::grid::{Cell, Rect};
use crate::recipe::{Recipe, Zone};

/// A leaf on a zone's wavy border may need several tries to find space.
const ATTEMPTS_PER_LEAF: usize = 12;

struct Partition {
    /// The space of the node's rooms. Siblings lie a corridor's width and two walls apart.
    space: Rect,
    /// The index of the first child. The second follows it.
    children: Option<usize>,
}

pub(super) struct Bsp {
    style: RoomStyle,
}

impl Bsp {
    pub(super) fn of(zone: &Zone, recipe: &Recipe) -> Self {
        Self {
            style: RoomStyle::of(zone, recipe),
        }
    }
}

#[async_trait(?Send)]
impl Layout for Bsp {
    async fn fill(&self, draft: &mut Draft, area: &ZoneArea<'_>, rng: &mut Rng) -> Option<Cell> {
        let built = self.style.build_around_ends(draft, area, rng);
        if area.rooms > built {
            partition(draft, area, area.rooms - built, &self.style, rng);
        }
        None
    }

    fn check(&self, limit: &RoomLimit) -> Result<()> {
        self.style.check(limit)
    }
}

fn partition(draft: &mut Draft, area: &ZoneArea, rooms: usize, style: &RoomStyle, rng: &mut Rng) {
    let nodes = split(area.room_bounds(draft), rooms, style, rng);
    // The centres of the rooms under each node.
    let mut centers: Vec<Vec<Cell>> = vec![Vec::new(); nodes.len()];
    // Children come after their parents, so going backwards visits them first.
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(child) = node.children {
            let mut first = std::mem::take(&mut centers[child]);
            let second = std::mem::take(&mut centers[child + 1]);
            if let Some((from, to)) = facing_pair(&first, &second, rng) {
                draft.require_link(from, to);
            }
            first.extend(second);
            centers[index] = first;
        } else if let Some(center) = place_room(draft, area, node.space, style, rng) {
            centers[index] = vec![center];
        }
    }
    // A leaf may lie beyond a zone's wavy border. Its room goes wherever there is space.
    let leaves = nodes.len().div_ceil(2);
    let missing = leaves - centers[0].len();
    scatter(draft, area, missing, style, rng);
}

/// Halves the largest leaf until there are so many `leaves`, or none can be halved.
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

/// Cuts `space` across its longer side, if both parts can hold a room.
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
    if usable < 2 * least {
        return None;
    }
    let cut = wide.min.x + rng.between(least, usable - least);
    let first = Rect {
        end: Cell::new(cut, wide.end.y),
        ..wide
    };
    let second = Rect {
        min: Cell::new(cut + style.wide_gap, wide.min.y),
        ..wide
    };
    Some([turn(first), turn(second)])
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

/// The centres of two rooms that lie near each other on opposite sides of a cut, at a random place
/// along it.
fn facing_pair(first: &[Cell], second: &[Cell], rng: &mut Rng) -> Option<(Cell, Cell)> {
    let nearest = |centers: &[Cell], to: Cell| {
        centers
            .iter()
            .copied()
            .min_by_key(|center| center.distance_squared(to))
    };
    let across = nearest(second, rng.pick(first)?)?;
    let back = nearest(first, across)?;
    Some((back, nearest(second, back)?))
}
