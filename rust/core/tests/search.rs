//! Sight and paths against naive searches, on random cells.

use std::collections::{BTreeMap, BTreeSet};

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::search::{
    DiagonalSteps, Exits, Ground, SideSteps, distance_map, field_of_view, find_path,
    has_line_of_sight,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const STATES: [CellState; 6] = [
    CellState::Empty,
    CellState::Wall,
    CellState::Door,
    CellState::LockedDoor,
    CellState::OpenDoor,
    CellState::Floor,
];

/// Open at the edges, like a chunk, and from cluttered to nearly bare.
fn scenes() -> impl Strategy<Value = Grid<CellState>> {
    (2..18, 2..18, 7..40usize).prop_flat_map(|(width, height, rarity)| {
        prop::collection::vec(0..rarity, (width * height) as usize).prop_map(move |draws| {
            let mut cells = Grid::new(Cell::new(width, height), CellState::Floor);
            cells
                .bounds()
                .cells()
                .zip(draws)
                .for_each(|(cell, draw)| cells[cell] = STATES[draw.min(5)]);
            cells
        })
    })
}

fn is_walkable(cells: &Grid<CellState>, cell: Cell) -> bool {
    matches!(
        cells.get(cell),
        Some(CellState::Floor | CellState::Door | CellState::OpenDoor)
    )
}

fn is_clear(cells: &Grid<CellState>, cell: Cell) -> bool {
    matches!(
        cells.get(cell),
        Some(CellState::Floor | CellState::OpenDoor)
    )
}

fn step_length(cells: &Grid<CellState>, from: Cell, to: Cell, diagonal: bool) -> Option<f64> {
    let swept = Rect::of_cell(from).union(Rect::of_cell(to));
    let allowed = from.distance_squared(to) == 1 || diagonal && from.distance_squared(to) == 2;
    (allowed && swept.cells().all(|cell| is_walkable(cells, cell)))
        .then(|| (from.distance_squared(to) as f64).sqrt())
}

/// Relaxes every step until nothing improves.
fn naive_lengths(cells: &Grid<CellState>, sources: &[Cell], diagonal: bool) -> BTreeMap<Cell, f64> {
    let mut lengths: BTreeMap<Cell, f64> = sources
        .iter()
        .filter(|&&cell| is_walkable(cells, cell))
        .map(|&cell| (cell, 0.0))
        .collect();
    loop {
        let before = lengths.clone();
        for (&from, length) in &before {
            for to in from.ring() {
                if let Some(step) = step_length(cells, from, to, diagonal) {
                    let best = lengths.entry(to).or_insert(f64::MAX);
                    *best = best.min(length + step);
                }
            }
        }
        if lengths == before {
            return lengths;
        }
    }
}

/// For each row that the line between two centres crosses, the one or two cells nearest to it.
fn cells_on_line(from: Cell, to: Cell) -> Vec<[Cell; 2]> {
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
    let point = |step: i32, nudge: f64| {
        let along = |a: i32, b: i32| {
            (f64::from(a) + f64::from((b - a) * step) / f64::from(steps) + nudge).round()
        };
        Cell::new(along(from.x, to.x) as i32, along(from.y, to.y) as i32)
    };
    (1..steps)
        .map(|step| [point(step, -1e-6), point(step, 1e-6)])
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_are_legal_and_shortest(cells in scenes(), diagonal: bool) {
        let from = cells.bounds().center();
        let lengths = naive_lengths(&cells, &[from], diagonal);
        for to in cells.bounds().grown(1).cells() {
            let path = if diagonal {
                find_path(&DiagonalSteps(&cells), from, to, &[])
            } else {
                find_path(&SideSteps(&cells), from, to, &[])
            };
             let Some(shortest) = lengths.get(&to) else {
                prop_assert_eq!(path, []);
                continue;
            };
            prop_assert_eq!((path.first(), path.last()), (Some(&from), Some(&to)));
            let length: Option<f64> =
                path.windows(2).map(|step| step_length(&cells, step[0], step[1], diagonal)).sum();
            prop_assert!(length.is_some_and(|length| (length - shortest).abs() < 1e-6), "{path:?}");
        }
    }

    #[test]
    fn distances_count_from_the_nearest_source(
        cells in scenes(),
        sources in prop::collection::vec((-1..12, -1..12).prop_map(|(x, y)| Cell::new(x, y)), 0..5),
    ) {
        let steps = distance_map(&SideSteps(&cells), &sources, &[]);
        let lengths = naive_lengths(&cells, &sources, false);
        for cell in cells.bounds().cells() {
            prop_assert_eq!(steps[cell], lengths.get(&cell).map_or(-1, |&length| length as i32));
        }
    }

    #[test]
    fn sight_is_mutual_and_agrees_with_lines(cells in scenes()) {
        let views: BTreeMap<Cell, BTreeSet<Cell>> =
            cells.bounds().cells().map(|cell| (cell, field_of_view(&cells, cell, 99).into_iter().collect())).collect();
        for (&a, view) in &views {
            for b in cells.bounds().cells() {
                let sees = view.contains(&b);
                prop_assert_eq!(has_line_of_sight(&cells, a, b), sees, "{} to {}", a, b);
                if is_clear(&cells, a) && is_clear(&cells, b) {
                    prop_assert_eq!(views[&b].contains(&a), sees, "{} and {}", a, b);
                    // A line that runs exactly between two cells may pass on either side, but not weave.
                    let line = cells_on_line(a, b);
                    let is_free = |side: usize| line.iter().all(|pair| is_clear(&cells, pair[side]));
                    prop_assert_eq!(is_free(0) || is_free(1), sees, "{} to {}", a, b);
                }
            }
        }
    }

    #[test]
    fn a_radius_only_trims_the_view(cells in scenes(), radius in 0..9) {
        let origin = cells.bounds().center();
        let mut expected = field_of_view(&cells, origin, i32::MAX);
        expected.retain(|cell| (cell.distance_squared(origin) as f64).sqrt().round() <= f64::from(radius));
        prop_assert_eq!(field_of_view(&cells, origin, radius), expected);
    }
}

#[test]
fn a_rectangular_room_shows_all_its_walls_and_nothing_behind_them() {
    for size in [
        Cell::new(1, 9),
        Cell::new(3, 3),
        Cell::new(21, 4),
        Cell::new(12, 13),
    ] {
        let room = Rect::new(Cell::splat(3), size);
        let mut cells = Grid::new(size + Cell::splat(6), CellState::Floor);
        room.grown(1)
            .cells()
            .filter(|&cell| !room.contains(cell))
            .for_each(|c| cells[c] = CellState::Wall);
        for origin in room.cells() {
            assert_eq!(
                field_of_view(&cells, origin, 99),
                room.grown(1).cells().collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn questions_from_outside_the_map_have_empty_answers() {
    let cells = Grid::new(Cell::splat(8), CellState::Floor);
    let inside = Cell::splat(4);
    for outside in [
        Cell::splat(-1),
        Cell::splat(i32::MAX),
        Cell::new(i32::MIN, 3),
    ] {
        assert_eq!(field_of_view(&cells, outside, 5), []);
        assert_eq!(find_path(&DiagonalSteps(&cells), outside, inside, &[]), []);
        assert!(
            !has_line_of_sight(&cells, inside, outside)
                && !has_line_of_sight(&cells, outside, inside)
        );
    }
    assert_eq!(field_of_view(&cells, inside, -1), []);
}

/// Any moves at all between the cells of a small square: one-way, far, and of uneven cost.
#[derive(Debug)]
struct Jumps(Vec<(Cell, Cell, u32)>);

impl Exits for Jumps {
    fn bounds(&self) -> Rect {
        Rect::square(Cell::splat(-2), 4)
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.bounds().contains(cell)
    }

    fn for_each_exit(&self, cell: Cell, mut visit: impl FnMut(Cell, u32)) {
        for &(from, to, cost) in &self.0 {
            if from == cell {
                visit(to, cost);
            }
        }
    }

    fn highest_cost(&self) -> u32 {
        8
    }
}

impl Jumps {
    fn naive_costs(&self, source: Cell) -> BTreeMap<Cell, u32> {
        let mut costs = BTreeMap::from([(source, 0)]);
        for _ in self.bounds().cells() {
            for &(from, to, cost) in &self.0 {
                if let Some(&before) = costs.get(&from) {
                    let best = costs.entry(to).or_insert(u32::MAX);
                    *best = (before + cost).min(*best);
                }
            }
        }
        costs
    }

    fn cost_of(&self, path: &[Cell]) -> u32 {
        let cheapest = |&[from, to]: &[Cell; 2]| {
            let moves = self.0.iter().filter(|jump| (jump.0, jump.1) == (from, to));
            moves
                .map(|jump| jump.2)
                .min()
                .expect("the path keeps to the exits")
        };
        path.array_windows().map(cheapest).sum()
    }
}

fn jumps() -> impl Strategy<Value = Jumps> {
    let cell = || (-2..2, -2..2).prop_map(|(x, y)| Cell::new(x, y));
    prop::collection::vec((cell(), cell(), 1..=8u32), 10..60).prop_map(Jumps)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_and_distances_follow_one_way_exits(jumps in jumps()) {
        let source = Cell::new(-1, 1);
        let costs = jumps.naive_costs(source);
        let distances = distance_map(&jumps, &[source], &[]);
        for cell in jumps.bounds().cells() {
            let expected = costs.get(&cell).map_or(-1, |&cost| cost as i32);
            prop_assert_eq!(distances[cell - jumps.bounds().min], expected);
            let path = find_path(&jumps, source, cell, &[]);
            if expected < 0 {
                prop_assert!(path.is_empty());
            } else {
                prop_assert_eq!((path[0], path[path.len() - 1]), (source, cell));
                prop_assert_eq!(jumps.cost_of(&path) as i32, expected);
            }
        }
    }
}

#[test]
fn many_costly_searches_leave_nothing_behind_for_the_next() {
    struct Swamp;
    impl Ground for Swamp {
        fn bounds(&self) -> Rect {
            Rect::of_size(Cell::new(100, 1))
        }
        fn cost(&self, cell: Cell) -> u32 {
            if self.bounds().contains(cell) {
                4000
            } else {
                0
            }
        }
        fn highest_cost(&self) -> u32 {
            4000
        }
    }
    // Their costs add up to more than the search can tell apart without clearing them.
    for round in 0..800 {
        let mut ends = [Cell::new(round % 5, 0), Cell::new(99, 0)];
        ends.rotate_left(round as usize % 2);
        let path = find_path(&SideSteps(&Swamp), ends[0], ends[1], &[]);
        assert_eq!(path.len() as i32, 100 - round % 5);
    }
}
