//! Deals with the land that no road has reached. An islet is bridged or sunk, and a glade in the
//! mountains is opened or filled.

use petgraph::unionfind::UnionFind;

use super::network::Stop;
use super::road_builder::{RoadBuilder, Until};
use crate::draft::FloorKind;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::search::{connected_parts, walking};

/// The longest bridge that is built for an islet alone.
const LONGEST_SPAN: i32 = 10;

/// A straight way from one part of the land to another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    length: i32,
    positions: Rect,
    parts: [u32; 2],
}

pub(super) fn join_or_sink(builder: &mut RoadBuilder, stops: &[Stop], land_scale: i32) {
    let draft = &*builder.draft;
    let positions = draft.body_positions(draft.floor());
    let parts = connected_parts(&walking(&positions));
    let count = parts.areas.len();
    let Some(main) = (0..count)
        .max_by_key(|&part| parts.areas[part])
        .filter(|_| count > 1)
    else {
        return;
    };
    let is_needed = needed_parts(builder, &parts);
    let hill = land_scale.min(64) as u32;
    let is_worth =
        |part: usize, area: u32| part == main || is_needed[part] || parts.areas[part] >= area;

    let mut spans = spans_between(builder, &positions, &parts, main as u32, |part| {
        is_worth(part as usize, hill / 2)
    });
    spans.sort_unstable();
    let mut joined = UnionFind::new(count);
    spans.retain(|span| joined.union(span.parts[0] as usize, span.parts[1] as usize));

    // A group of parts is kept if one of them is worth a long road.
    let mut is_kept = vec![false; count];
    for part in (0..count).filter(|&part| is_worth(part, hill * 4)) {
        is_kept[joined.find(part)] = true;
    }
    let size = positions.size();
    let body = draft.body_size();
    let kept = parts.to_bits(size, |part| is_kept[joined.find(part as usize)]);
    let sunk = builder.land.cells.without(&kept.squares(body));
    builder.draft.fill_in_cells(FloorKind::Organic, &sunk);

    for span in spans
        .iter()
        .filter(|span| is_kept[joined.find(span.parts[0] as usize)])
    {
        let Rect { min, end } = span.positions;
        for cell in (Rect {
            min,
            end: end + Cell::splat(body - 1),
        })
        .cells()
        {
            builder.open_up(cell);
        }
    }
    // The groups that hold a site have their roads. Any that are left over get tunnels later.
    let mut is_served = is_kept.iter().map(|is_kept| !is_kept).collect::<Vec<_>>();
    for stop in stops {
        if let Some(part) = parts.runs.label_at(stop.door_towards(stop.center)) {
            is_served[joined.find(part as usize)] = true;
        }
    }
    for run in parts.runs.all() {
        let group = joined.find(run.label as usize);
        let cell = run.rect().center();
        if !is_served[group]
            && builder.is_passable(cell)
            && !builder.draft.context().cancelled.is_set()
        {
            is_served[group] = true;
            if let Some(stop) = stops
                .iter()
                .min_by_key(|stop| stop.center.distance_squared(cell))
            {
                builder.lay(cell, stop.door_towards(cell), Until::AnyRoad);
            }
        }
    }
}

/// For each part, whether it has more than bare land: a room, a sketch's floor or another zone's.
fn needed_parts(builder: &RoadBuilder, parts: &Regions) -> Vec<bool> {
    let draft = &*builder.draft;
    let mut needed = draft.floor().without(&builder.land.cells);
    needed.add(draft.room_floor());
    needed.add(&draft.unchangeable_cells());
    for end in draft.fixed_ends().into_iter().flatten() {
        needed.set(end, true);
    }
    let extent = Cell::splat(draft.body_size() - 1);
    let mut is_needed = vec![false; parts.areas.len()];
    for run in parts.runs.all() {
        is_needed[run.label as usize] |= needed.any_in(run.rect().union(run.rect().moved(extent)));
    }
    is_needed
}

/// The short, straight ways that lead from a part other than `main` to another.
fn spans_between(
    builder: &RoadBuilder,
    positions: &BitGrid,
    parts: &Regions,
    main: u32,
    is_wanted: impl Fn(u32) -> bool,
) -> Vec<Span> {
    let mut spans = Vec::new();
    for run in parts
        .runs
        .all()
        .iter()
        .filter(|run| run.label != main && is_wanted(run.label))
    {
        for from in run.cells() {
            for side in Side::ALL {
                let at = |steps: i32| from + side.step() * steps;
                let is_gap =
                    |steps: i32| !positions.has(at(steps)) && builder.is_passable(at(steps));
                if let Some(length) = (1..=LONGEST_SPAN).find(|&steps| !is_gap(steps))
                    && length > 1
                    && let Some(other) = parts.runs.label_at(at(length))
                    && other != run.label
                    && is_wanted(other)
                {
                    spans.push(Span {
                        length,
                        positions: Rect::of_cell(at(1)).union(Rect::of_cell(at(length - 1))),
                        parts: [run.label, other],
                    });
                }
            }
        }
    }
    spans
}
