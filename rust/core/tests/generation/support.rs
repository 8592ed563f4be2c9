//! Recipes, maps and naive searches for all topics.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mapgen_core::grid::Cell;
use mapgen_core::map::{CellState, RoomId, Spawn};
use mapgen_core::recipe::{Algorithm, Feature, Placement, Prefab, SpawnRule, Zone};
use mapgen_core::{Level, Map, Recipe, generate};

/// `assert!` that shows the map and its recipe.
macro_rules! ensure {
    ($map:expr, $holds:expr, $($message:tt)+) => {
        if !$holds {
            $crate::support::fail(&$map, format!($($message)+))
        }
    };
}

#[track_caller]
pub(crate) fn fail(map: &Map, message: String) -> ! {
    panic!(
        "{message}\n{}\n{}",
        map.to_ascii(),
        serde_json::to_string(map.recipe()).unwrap()
    )
}

pub(crate) type Cells = BTreeSet<Cell>;

/// Every algorithm but `ALGORITHM_FLOW`.
pub(crate) fn unplanned_algorithms() -> Vec<Algorithm> {
    Algorithm::ALL
        .into_iter()
        .filter(|&algorithm| algorithm != Algorithm::Flow)
        .collect()
}

/// Every algorithm but `ALGORITHM_OUTDOORS`, which has no corridors, and locks only where it is narrow.
pub(crate) fn indoor_algorithms() -> impl Iterator<Item = Algorithm> {
    Algorithm::ALL
        .into_iter()
        .filter(|&algorithm| algorithm != Algorithm::Outdoors)
}

pub(crate) fn is_indoors(map: &Map) -> bool {
    !map.recipe().has_outdoors()
}

pub(crate) const SHRINE: &str = "\
###+###
#.....#
+..a..+
#.....#
###+###";

/// Has no symmetry, so each of its eight orientations looks different.
pub(crate) const HOOK: &str = "\
#####
#b..#
#...####
+.#...c#
#......#
#####+##";

pub(crate) fn recipe(algorithm: Algorithm) -> Recipe {
    Recipe {
        algorithm,
        ..Recipe::default()
    }
}

pub(crate) fn zone(name: &str, algorithm: Algorithm) -> Zone {
    Zone {
        name: name.into(),
        algorithm,
        ..Zone::default()
    }
}

pub(crate) fn prefab(name: &str, cells: &str, placement: Placement) -> Prefab {
    Prefab {
        name: name.into(),
        role: name.into(),
        cells: cells.into(),
        placement,
        ..Prefab::default()
    }
}

pub(crate) fn rule(name: &str, placement: Placement, count: i32) -> SpawnRule {
    SpawnRule {
        name: name.into(),
        placement,
        count,
        ..SpawnRule::default()
    }
}

/// A map that can be edited.
pub(crate) fn build(recipe: &Recipe) -> Level<Map> {
    Level::new(generated(recipe))
}

fn generated(recipe: &Recipe) -> Map {
    generate(recipe, &mut ())
        .unwrap_or_else(|error| panic!("{error}\n{}", serde_json::to_string(recipe).unwrap()))
}

/// The maps of the first `count` seeds.
pub(crate) fn maps(recipe: Recipe, count: i64) -> impl Iterator<Item = Map> {
    (0..count).map(move |seed| {
        generated(&Recipe {
            seed,
            ..recipe.clone()
        })
    })
}

/// The maps of the first `count` seeds of each algorithm.
pub(crate) fn maps_of_all_algorithms(recipe: Recipe, count: i64) -> impl Iterator<Item = Map> {
    Algorithm::ALL.into_iter().flat_map(move |algorithm| {
        maps(
            Recipe {
                algorithm,
                ..recipe.clone()
            },
            count,
        )
    })
}

/// The same without `ALGORITHM_FLOW`, which treats locks and prefabs in a way of its own.
pub(crate) fn maps_of_unplanned_algorithms(
    recipe: Recipe,
    count: i64,
) -> impl Iterator<Item = Map> {
    unplanned_algorithms()
        .into_iter()
        .flat_map(move |algorithm| {
            maps(
                Recipe {
                    algorithm,
                    ..recipe.clone()
                },
                count,
            )
        })
}

pub(crate) fn keys(map: &Map) -> Vec<Cell> {
    map.locks()
        .iter()
        .filter(|lock| !lock.is_shortcut)
        .map(|lock| lock.key)
        .collect()
}

/// The message with which the recipe is refused.
pub(crate) fn refusal(recipe: &Recipe) -> String {
    let Err(error) = generate(recipe, &mut ()) else {
        panic!("accepted: {recipe:?}")
    };
    assert_eq!(mapgen_core::validate(recipe), Err(error.clone()));
    error.to_string()
}

#[track_caller]
pub(crate) fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{message:?} should mention {parts:?}"
    );
}

pub(crate) fn cells_where(map: &Map, wanted: impl Fn(CellState) -> bool) -> Cells {
    map.bounds()
        .cells()
        .filter(|&cell| wanted(map.state(cell)))
        .collect()
}

/// Whether the cell can be walked on once locks and secret doors are open.
pub(crate) fn is_open(map: &Map, cell: Cell) -> bool {
    map.state(cell).is_passable() && map.feature(cell).is_none_or(|feature| feature.walkable)
        || is_secret(map, cell)
}

pub(crate) fn is_secret(map: &Map, cell: Cell) -> bool {
    map.secret_doors()
        .iter()
        .any(|secret| secret.passage.contains(cell))
}

pub(crate) fn open_cells(map: &Map) -> Cells {
    map.bounds()
        .cells()
        .filter(|&cell| is_open(map, cell))
        .collect()
}

/// Whether a feature may have changed the floor that the layouts made.
pub(crate) fn is_reshaped(map: &Map) -> bool {
    map.has_features() || !map.secret_doors().is_empty()
}

/// The features of the addon's `features` folder, in the order water, lava, chasm, grass, rubble and pillars.
pub(crate) fn ready_made_features() -> Vec<Feature> {
    serde_json::from_str(include_str!("../ready_made_features.json")).unwrap()
}

/// The floor of the gates' passages.
pub(crate) fn gate_cells(map: &Map) -> Cells {
    let parts = map.gates().iter().flat_map(|gate| &gate.parts);
    parts.flat_map(|part| part.cells()).collect()
}

/// Whether the cell is a gate's arrival, which lies in a passage though it may be the start or the exit.
pub(crate) fn is_arrival(map: &Map, cell: Cell) -> bool {
    map.gates().iter().any(|gate| gate.arrival == cell)
}

/// Whether a prefab has a way in.
pub(crate) fn has_directions(map: &Map) -> bool {
    map.recipe()
        .prefabs
        .iter()
        .any(|prefab| prefab.direction.in_side.is_some())
}

/// Doors and corridors.
pub(crate) fn outside_rooms(map: &Map) -> Cells {
    open_cells(map)
        .into_iter()
        .filter(|&cell| map.rooms().id_at(cell).is_none())
        .collect()
}

/// The steps from `origin` to all that can be reached.
pub(crate) fn steps<T: Copy + Ord, I: IntoIterator<Item = T>>(
    origin: T,
    next: impl Fn(T) -> I,
) -> BTreeMap<T, i32> {
    let mut known = BTreeMap::from([(origin, 0)]);
    let mut queue = VecDeque::from([(origin, 0)]);
    while let Some((from, distance)) = queue.pop_front() {
        for to in next(from) {
            known.entry(to).or_insert_with(|| {
                queue.push_back((to, distance + 1));
                distance + 1
            });
        }
    }
    known
}

pub(crate) fn walk(origin: Cell, cells: &Cells) -> BTreeMap<Cell, i32> {
    steps(origin, |cell| {
        cell.neighbors()
            .into_iter()
            .filter(|next| cells.contains(next))
    })
}

/// The parts of `cells` that are connected under 4-way movement.
pub(crate) fn parts(mut cells: Cells) -> Vec<Cells> {
    let mut parts = Vec::new();
    while let Some(first) = cells.pop_first() {
        let mut part = vec![first];
        for i in 0.. {
            let Some(&cell) = part.get(i) else { break };
            part.extend(
                cell.neighbors()
                    .into_iter()
                    .filter(|next| cells.remove(next)),
            );
        }
        parts.push(Cells::from_iter(part));
    }
    parts
}

/// The open cells just outside the room.
pub(crate) fn beside_room(map: &Map, id: RoomId) -> Cells {
    let beside = map.rooms().cells(id).flat_map(Cell::neighbors);
    beside
        .filter(|&cell| is_open(map, cell) && map.rooms().id_at(cell) != Some(id))
        .collect()
}

pub(crate) fn warnings(map: &Map) -> Vec<String> {
    map.warnings().iter().map(ToString::to_string).collect()
}

/// Whether the room is a clearing, and the cell is land outside it that is no road.
pub(crate) fn is_rim(map: &Map, id: RoomId, cell: Cell) -> bool {
    map.rooms()[id].is_clearing
        && map.rooms().id_at(cell) != Some(id)
        && map.state(cell) == CellState::Floor
        && !map.is_road(cell)
}

pub(crate) fn is_wall_or_rim(map: &Map, spawn: &Spawn, cell: Cell) -> bool {
    map.state(cell) == CellState::Wall || is_rim(map, spawn.room, cell)
}
