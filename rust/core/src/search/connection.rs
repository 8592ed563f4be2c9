//! What is joined to what. The bounds of the exits must begin at (0, 0).
//!
//! Each check is right for any exits, and has a much faster way for plain ones.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::exits::{Exits, open_set};
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions};

/// The parts within which every cell can be reached from every other.
pub(crate) fn connected_parts(exits: &impl Exits) -> Regions {
    if exits.are_plain() {
        Regions::of(&open_set(exits))
    } else {
        parts_by_exits(exits, None)
    }
}

/// Whether at most `moves` moves lead from one cell to another.
pub(crate) fn joins_within(exits: &impl Exits, from: Cell, to: Cell, moves: i32) -> bool {
    if exits.are_plain() {
        return side_steps_join(&open_set(exits), from, to, moves);
    }
    let mut reached = BTreeSet::from([from]);
    let mut newest = vec![from];
    for _ in 0..moves {
        for cell in std::mem::take(&mut newest) {
            exits.for_each_exit(cell, |next, _| {
                if reached.insert(next) {
                    newest.push(next);
                }
            });
        }
    }
    reached.contains(&to)
}

/// Whether blocking the cell might split its part. For plain exits only the eight cells around it
/// are looked at, so a harmless cell may be refused, but a harmful one is never allowed.
#[inline]
pub(crate) fn is_sole_passage(exits: &impl Exits, cell: Cell) -> bool {
    if !exits.are_plain() {
        let before = parts_by_exits(exits, None).areas.len();
        let after = parts_by_exits(exits, Some(cell)).areas.len();
        return after > before;
    }
    let open = cell.ring().map(|other| exits.is_open(other));
    // Each stretch of open ring cells that includes a side ends at exactly one such side.
    let ends_a_stretch =
        |&side: &usize| open[side] && !(open[(side + 1) % 8] && open[(side + 2) % 8]);
    (0..8).step_by(2).filter(ends_a_stretch).count() > 1
}

/// [`joins_within`] for plain exits. It spreads over 64 cells at a time, and only within the window
/// that a walk of `steps` between the two cells cannot leave.
fn side_steps_join(open: &BitGrid, from: Cell, to: Cell, steps: i32) -> bool {
    let window = Rect::of_cell(from)
        .union(Rect::of_cell(to))
        .grown(steps / 2);
    let open = open.cropped(window);
    let mut reached = BitGrid::filled(window.size(), Rect::of_cell(from - window.min));
    for _ in 0..steps {
        reached = reached.with_neighbors();
        reached.keep(&open);
        if reached.has(to - window.min) {
            return true;
        }
    }
    false
}

/// The strongly connected components of the graph of all exits, without the `blocked` cell.
fn parts_by_exits(exits: &impl Exits, blocked: Option<Cell>) -> Regions {
    let bounds = exits.bounds();
    let mut graph = DiGraph::<Cell, ()>::new();
    let mut nodes: Grid<Option<NodeIndex>> = Grid::new(bounds.size(), None);
    for cell in bounds.cells() {
        if exits.is_open(cell) && Some(cell) != blocked {
            nodes[cell] = Some(graph.add_node(cell));
        }
    }
    for node in graph.node_indices() {
        exits.for_each_exit(graph[node], |next, _| {
            if let Some(other) = nodes[next] {
                graph.add_edge(node, other, ());
            }
        });
    }

    let components = kosaraju_scc(&graph);
    let mut labels = Grid::new(bounds.size(), None);
    for (label, component) in (0..).zip(&components) {
        for &node in component {
            labels[graph[node]] = Some(label);
        }
    }
    Regions::from_labels(&labels, components.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::Seed;
    use crate::search::walking;

    /// Side steps that do not say that they are plain. With `can_climb` off, none leads up.
    struct FollowedSteps<'a> {
        open: &'a BitGrid,
        can_climb: bool,
    }

    impl Exits for FollowedSteps<'_> {
        fn bounds(&self) -> Rect {
            self.open.bounds()
        }

        fn is_open(&self, cell: Cell) -> bool {
            self.open.has(cell)
        }

        fn for_each_exit(&self, cell: Cell, mut visit: impl FnMut(Cell, u32)) {
            for next in cell.neighbors() {
                if self.open.has(next) && (self.can_climb || next.y >= cell.y) {
                    visit(next, 1);
                }
            }
        }

        fn highest_cost(&self) -> u32 {
            1
        }
    }

    fn scattered(seed: i64) -> BitGrid {
        let mut rng = Seed::new(seed).rng();
        BitGrid::from_cells(Cell::new(9, 7), |_| rng.below(3) > 0)
    }

    #[test]
    fn the_short_cuts_for_plain_exits_agree_with_following_each_exit() {
        for seed in 0..40 {
            let open = scattered(seed);
            let plain = walking(&open);
            let followed = FollowedSteps {
                open: &open,
                can_climb: true,
            };
            assert_eq!(
                connected_parts(&plain).runs.all(),
                connected_parts(&followed).runs.all()
            );
            assert_eq!(
                connected_parts(&plain).areas,
                connected_parts(&followed).areas
            );
            let first = open.cells().next().unwrap();
            for cell in open.cells() {
                assert_eq!(
                    joins_within(&plain, first, cell, 8),
                    joins_within(&followed, first, cell, 8)
                );
                assert!(is_sole_passage(&plain, cell) || !is_sole_passage(&followed, cell));
            }
        }
    }

    #[test]
    fn one_way_exits_do_not_join_two_parts() {
        let open = BitGrid::filled(Cell::new(3, 2), Rect::of_size(Cell::new(3, 2)));
        let falling = FollowedSteps {
            open: &open,
            can_climb: false,
        };
        assert_eq!(connected_parts(&falling).areas, [3, 3]);
        assert!(joins_within(&falling, Cell::new(0, 0), Cell::new(2, 1), 3));
        assert!(!joins_within(
            &falling,
            Cell::new(2, 1),
            Cell::new(0, 0),
            99
        ));
        assert!(is_sole_passage(&falling, Cell::new(1, 0)));
        assert!(!is_sole_passage(&falling, Cell::new(0, 0)));
    }
}
