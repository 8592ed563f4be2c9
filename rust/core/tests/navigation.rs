//! The navigation mesh against plain geometry.

use std::collections::BTreeMap;

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellKind;
use mapgen_core::navigation::{Inset, Mesh, Patch};
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Level, Map, Recipe, generate};

type Point = [f64; 2];

/// Puts the map astride the origin, where blocks meet and coordinates change sign.
const ORIGIN: Cell = Cell::new(-37, -29);
const INSETS: [[f64; 2]; 6] = [
    [0.0, 0.0],
    [0.25, 0.25],
    [0.125, 0.375],
    [0.5, 0.25],
    [0.75, 0.75],
    [1.25, 1.0],
];

/// A mesh, and the patches that a follower of its updates would hold.
struct Follower {
    mesh: Mesh,
    patches: BTreeMap<Cell, Patch>,
}

impl Follower {
    fn of(map: &Map, insets: [f64; 2]) -> Self {
        let mesh = Mesh::new(insets.map(|cells| Inset::new(cells, 0.01)));
        let mut follower = Self {
            mesh,
            patches: BTreeMap::new(),
        };
        follower.update(map, map.bounds());
        follower
    }

    fn update(&mut self, map: &Map, area: Rect) -> usize {
        let walkable = |window: Rect| {
            let mut cells = Grid::new(window.size(), false);
            window
                .cells()
                .for_each(|c| cells[c - window.min] = map.state(c - ORIGIN).is_walkable());
            cells
        };
        self.mesh.invalidate(area.moved(ORIGIN));
        let mut rebuilt = 0;
        while self.mesh.is_stale() {
            let blocks = self.mesh.rebuild(3, walkable);
            self.patches
                .extend(blocks.iter().map(|&block| (block, self.mesh.patch(block))));
            rebuilt += blocks.len();
        }
        self.patches.retain(|_, patch| !patch.polygons.is_empty());
        rebuilt
    }

    fn polygons(&self) -> Vec<Vec<Point>> {
        let points = |patch: &Patch, polygon: &[i32]| {
            polygon
                .iter()
                .map(|&i| patch.vertices[i as usize])
                .collect()
        };
        self.patches
            .values()
            .flat_map(|patch| patch.polygons.iter().map(|p| points(patch, p)))
            .collect()
    }
}

fn map_of(algorithm: Algorithm) -> Map {
    let recipe = Recipe {
        algorithm,
        seed: 5,
        map_width: 75,
        map_height: 60,
        lock_count: 1,
        ..Recipe::default()
    };
    generate(&recipe, &mut ()).unwrap()
}

fn has_clearance(map: &Map, [x, y]: Point, [dx, dy]: [f64; 2]) -> bool {
    let cell =
        |x: f64, y: f64| Rect::of_cell(Cell::new(x.floor() as i32, y.floor() as i32) - ORIGIN);
    cell(x - dx, y - dy)
        .union(cell(x + dx, y + dy))
        .cells()
        .all(|cell| map.state(cell).is_walkable())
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

#[test]
fn the_mesh_covers_once_exactly_the_points_with_clearance() {
    for (algorithm, insets) in Algorithm::ALL
        .into_iter()
        .zip(INSETS)
        .chain(INSETS.map(|i| (Algorithm::Caves, i)))
    {
        let map = map_of(algorithm);
        let polygons = Follower::of(&map, insets).polygons();
        for (n, cell) in map.bounds().moved(ORIGIN).cells().enumerate().step_by(2) {
            // Odd sixteenths lie on no line of the mesh.
            let point = [(cell.x, n % 8), (cell.y, n / 2 % 7)]
                .map(|(c, k)| f64::from(c) + (2 * k + 1) as f64 / 16.0);
            let covering = polygons
                .iter()
                .filter(|p| edges(p).all(|(a, b)| turn(a, b, point) > 0.0))
                .count();
            assert_eq!(
                covering,
                usize::from(has_clearance(&map, point, insets)),
                "{point:?} at {insets:?}"
            );
        }
    }
}

#[test]
fn every_edge_is_shared_whole_or_faces_a_wall() {
    for (algorithm, insets) in Algorithm::ALL
        .into_iter()
        .flat_map(|a| INSETS.map(|insets| (a, insets)))
    {
        let map = map_of(algorithm);
        let polygons = Follower::of(&map, insets).polygons();
        assert!(
            polygons
                .iter()
                .all(|polygon| turn(polygon[0], polygon[1], polygon[2]) > 0.0)
        );
        let key =
            |a: Point, b: Point| [a, b].map(|point| point.map(|value| (value * 1024.0) as i64));
        let all: BTreeMap<_, _> = polygons
            .iter()
            .flat_map(|p| edges(p))
            .map(|(a, b)| (key(a, b), (a, b)))
            .collect();
        for &(a, b) in all.values() {
            let outward = [b[1] - a[1], a[0] - b[0]].map(|value| value.clamp(-0.01, 0.01));
            let beyond = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * 0.4321 + outward[axis]);
            assert_eq!(
                all.contains_key(&key(b, a)),
                has_clearance(&map, beyond, insets),
                "{a:?} to {b:?}"
            );
        }
    }
}

#[test]
fn edits_rebuild_a_few_blocks_and_match_a_fresh_mesh() {
    for insets in INSETS {
        let mut map = Level::new(map_of(Algorithm::Caves));
        let mut follower = Follower::of(&map, insets);
        let mut edits = 0;
        let mut rebuilt = 0;
        for cell in map.bounds().grown(-1).cells().step_by(23) {
            let kind = if map.state(cell).is_passable() {
                CellKind::Wall
            } else {
                CellKind::Floor
            };
            if map.set_cell(cell, kind).is_ok() {
                edits += 1;
                rebuilt += follower.update(&map, Rect::of_cell(cell));
                assert_eq!(
                    follower.polygons(),
                    Follower::of(&map, insets).polygons(),
                    "after {cell}"
                );
            }
        }
        assert!(
            edits > 100 && rebuilt < edits * 2,
            "{rebuilt} blocks for {edits} edits"
        );
    }
}

#[test]
fn a_room_grid_takes_far_fewer_polygons_than_cells() {
    let map = map_of(Algorithm::RoomGrid);
    let floor = map
        .cells()
        .values()
        .iter()
        .filter(|state| state.is_walkable())
        .count();
    assert!(Follower::of(&map, [0.25; 2]).polygons().len() * 10 < floor);
}

#[test]
fn insets_round_up_to_keep_corners_apart() {
    let inset = |cells| Inset::new(cells, 0.125);
    assert_eq!(
        [0.01, 0.45, 0.51, 0.99].map(inset),
        [0.0625, 0.5, 0.5625, 1.0].map(inset)
    );
    assert_eq!(
        [-1.0, f64::NAN, f64::INFINITY].map(inset),
        [0.0, 0.0, Inset::MAX_CELLS].map(inset)
    );
    assert!(inset(0.43).fits(1) && !inset(0.45).fits(1) && inset(0.45).fits(2));
}
