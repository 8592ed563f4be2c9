//! Paths, sight and the navigation mesh on hexagons, against plain geometry.

use std::collections::{BTreeMap, BTreeSet};

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::navigation::{Inset, Mesh};
use mapgen_core::search::{HexagonSteps, Hexagons, distance_map, find_path};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// In a plane where the hexagons are regular, and their middles are 1 apart.
type Point = [f64; 2];

const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// From cluttered to nearly bare.
fn scenes() -> impl Strategy<Value = Grid<CellState>> {
    (3..14, 3..14, 3..40).prop_flat_map(|(width, height, rarity)| {
        prop::collection::vec(0..rarity, (width * height) as usize).prop_map(move |draws| {
            let mut cells = Grid::new(Cell::new(width, height), CellState::Floor);
            for (cell, draw) in cells.bounds().cells().zip(draws) {
                if draw == 0 {
                    cells[cell] = CellState::Wall;
                }
            }
            cells
        })
    })
}

fn is_floor(cells: &Grid<CellState>, cell: Cell) -> bool {
    cells.get(cell) == Some(CellState::Floor)
}

fn middle(cell: Cell, upright: bool) -> Point {
    let [along, row] = if upright {
        [cell.y, cell.x]
    } else {
        [cell.x, cell.y]
    };
    let shift = f64::from(row.rem_euclid(2)) / 2.0;
    [f64::from(along) + shift, f64::from(row) * ROW_HEIGHT]
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn touch(a: Cell, b: Cell, upright: bool) -> bool {
    (distance(middle(a, upright), middle(b, upright)) - 1.0).abs() < 1e-6
}

fn naive_steps(source: Cell, upright: bool, is_open: impl Fn(Cell) -> bool) -> BTreeMap<Cell, i32> {
    let mut steps = BTreeMap::new();
    let mut front = vec![source];
    for count in 0.. {
        front.retain(|&cell| is_open(cell) && *steps.entry(cell).or_insert(count) == count);
        let around = |&from: &Cell| {
            from.ring()
                .into_iter()
                .filter(move |&to| touch(from, to, upright))
        };
        let next: BTreeSet<Cell> = front.iter().flat_map(around).collect();
        if next.is_empty() {
            break;
        }
        front = Vec::from_iter(next);
    }
    steps
}

/// How far the point lies outside a hexagon, in distances from its middle to its sides.
fn clearance(point: Point, middle: Point) -> f64 {
    let x = (point[0] - middle[0]).abs();
    let y = (point[1] - middle[1]).abs();
    2.0 * x.max(x / 2.0 + y * ROW_HEIGHT) - 1.0
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon
        .iter()
        .copied()
        .zip(polygon.iter().copied().cycle().skip(1))
}

fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The polygons of the cells, moved by `origin`.
fn polygons(cells: &Grid<CellState>, origin: Cell, upright: bool, inset: f64) -> Vec<Vec<Point>> {
    let mut mesh = Mesh::on_hexagons(Hexagons { upright }, Inset::new(inset, 0.01));
    mesh.invalidate(cells.bounds().moved(origin));
    let blocks = mesh.rebuild(usize::MAX, |window: Rect| {
        let mut open = Grid::new(window.size(), false);
        for cell in window.cells() {
            open[cell - window.min] = is_floor(cells, cell - origin);
        }
        open
    });
    let mut polygons = Vec::new();
    for patch in blocks.into_iter().map(|block| mesh.patch(block)) {
        for indices in &patch.polygons {
            let mut polygon = Vec::new();
            for &index in indices {
                let [x, y] = patch.vertices[index as usize];
                let [along, row] = if upright { [y, x] } else { [x, y] };
                polygon.push([along - 0.25, (row - 0.5) * ROW_HEIGHT]);
            }
            if upright {
                polygon.reverse();
            }
            polygons.push(polygon);
        }
    }
    polygons
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_and_distances_step_between_touching_hexagons(cells in scenes(), upright: bool) {
        let exits = HexagonSteps(&cells, Hexagons { upright });
        let from = cells.bounds().center();
        let naive = naive_steps(from, upright, |cell| is_floor(&cells, cell));
        let distances = distance_map(&exits, &[from], &[]);
        for to in cells.bounds().cells() {
            let steps = naive.get(&to).copied().unwrap_or(-1);
            prop_assert_eq!(distances[to], steps);
            let path = find_path(&exits, from, to, &[]);
            prop_assert_eq!(path.len() as i32 - 1, steps);
            prop_assert!(path.array_windows().all(|&[a, b]| touch(a, b, upright)));
        }
    }

    #[test]
    fn sight_is_mutual_and_agrees_with_lines(cells in scenes(), upright: bool) {
        let hexagons = Hexagons { upright };
        let a = cells.bounds().center();
        let view = hexagons.field_of_view(&cells, a, i32::MAX);
        let steps = naive_steps(a, upright, |cell| cells.bounds().contains(cell));
        let near: Vec<Cell> = view.iter().copied().filter(|cell| steps[cell] <= 3).collect();
        prop_assert_eq!(hexagons.field_of_view(&cells, a, 3), near);
        for b in cells.bounds().cells() {
            let sees = view.contains(&b);
            prop_assert_eq!(hexagons.has_line_of_sight(&cells, a, b), sees);
            if !is_floor(&cells, a) || !is_floor(&cells, b) {
                continue;
            }
            prop_assert_eq!(hexagons.has_line_of_sight(&cells, b, a), sees);
            // A line that runs exactly between two cells may pass on either side, but not weave.
            let [from, to] = [a, b].map(|cell| middle(cell, upright));
            let is_free = |nudge: f64| (1..steps[&b]).all(|step| {
                let share = f64::from(step) / f64::from(steps[&b]);
                let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
                let point = [from[0] + dx * share - dy * nudge, from[1] + dy * share + dx * nudge];
                let gap = |cell: &Cell| distance(middle(*cell, upright), point);
                let all = cells.bounds().grown(1).cells();
                is_floor(&cells, all.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap())
            });
            prop_assert_eq!(is_free(1e-6) || is_free(-1e-6), sees, "{} to {}", a, b);
        }
    }

    #[test]
    fn the_mesh_covers_once_the_points_with_clearance_and_shares_whole_edges(
        cells in scenes(),
        upright: bool,
        inset in prop::sample::select(vec![0.0, 0.25, 0.375, 0.5, 0.75, 1.0, 1.5, 2.0]),
    ) {
        // Astride the origin, where blocks meet and coordinates change sign.
        let origin = Cell::new(-5, -4);
        let area = cells.bounds().moved(origin);
        let polygons = polygons(&cells, origin, upright, inset);
        let walls = area.grown(2).cells().filter(|&cell| !is_floor(&cells, cell - origin));
        let walls: Vec<Point> = walls.map(|cell| middle(cell, upright)).collect();
        let is_free = |point| walls.iter().all(|&wall| clearance(point, wall) > inset);
        for cell in area.cells() {
            let [x, y] = middle(cell, upright);
            for [dx, dy] in [[0.013, 0.021], [0.317, 0.111], [-0.171, 0.403], [-0.437, -0.213]] {
                let point = [x + dx, y + dy];
                let covers = |polygon: &&Vec<Point>| edges(polygon).all(|(a, b)| turn(a, b, point) > 0.0);
                prop_assert_eq!(polygons.iter().filter(covers).count(), usize::from(is_free(point)));
            }
        }
        let key = |a: Point, b: Point| [a, b].map(|point| point.map(f64::to_bits));
        let all: BTreeSet<_> = polygons.iter().flat_map(|polygon| edges(polygon)).map(|(a, b)| key(a, b)).collect();
        for (a, b) in polygons.iter().flat_map(|polygon| edges(polygon)) {
            let outward = [b[1] - a[1], a[0] - b[0]];
            let beyond = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * 0.4321 + outward[axis] * 1e-3);
            prop_assert_eq!(all.contains(&key(b, a)), is_free(beyond), "{:?} to {:?}", a, b);
        }
    }
}
