//! Room kinds, footprints, facings and tables. That nothing is cut off is checked with the spawns.

use std::collections::BTreeMap;

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Rect, Side};
use mapgen_core::map::{CellState, Spawn};
use mapgen_core::recipe::{KindPlacement, Placement, SpawnRule};

use crate::support::is_wall_or_rim;
use crate::support::{Cells, is_open, open_cells, parts, walk};

pub(super) fn check(map: &Map) {
    check_kinds(map);
    let arranged = |spawn: &&Spawn| rule_of(map, spawn).is_arranged();
    // A missing key is added whatever its rule allows.
    let is_no_key = |spawn: &&Spawn| rule_of(map, spawn).placement != Placement::Key;
    let pieces: Vec<&Spawn> = map.spawns().filter(arranged).filter(is_no_key).collect();
    if pieces.is_empty() {
        return;
    }
    for piece in &pieces {
        check_pose(map, piece);
    }
    // The pieces of a side view face the camera.
    if !map.recipe().is_side_view() {
        check_fronts(map, &pieces);
    }
    check_amounts(map, &pieces);
    check_space(map, &pieces);
}

pub(crate) fn rule_of<'a>(map: &'a Map, spawn: &Spawn) -> &'a SpawnRule {
    &map.recipe().spawn_rules[spawn.rule]
}

/// The cells just outside one side.
pub(crate) fn beyond(rect: Rect, step: Cell) -> Vec<Cell> {
    rect.moved(step)
        .cells()
        .filter(|&cell| !rect.contains(cell))
        .collect()
}

fn check_kinds(map: &Map) {
    let ends = map.ends().unwrap();
    for (index, kind) in map.recipe().room_kinds.iter().enumerate() {
        let mut drawn = 0;
        for (id, room) in map.rooms().iter() {
            let planned = room.label.as_ref().map_or("", |label| &label.role);
            let has_it = room.kind == Some(index);
            ensure!(map, !has_it || room.prefab.is_none(), "a prefab has a kind");
            let is_plain_in_mission = map.mission().is_some()
                && planned == "combat"
                && map.recipe().room_kinds.iter().all(|it| it.role != planned);
            if !planned.is_empty() && !is_plain_in_mission {
                let should = planned == kind.role && room.prefab.is_none();
                ensure!(map, has_it == should, "{id:?} is planned as {planned}");
            } else if has_it {
                drawn += 1;
                let is_in_place = match kind.placement {
                    KindPlacement::Anywhere => true,
                    KindPlacement::DeadEnd => room.is_dead_end(),
                    KindPlacement::Start => map.start_room() == Some(id),
                    KindPlacement::Exit => map.exit_room() == Some(id),
                    KindPlacement::MainPath => map.rooms().main_path.contains(&id),
                    KindPlacement::Secret => {
                        let seen = map.bounds().cells().filter(|&cell| map.is_passable(cell));
                        !walk(ends.start, &seen.collect()).contains_key(&room.center)
                    }
                };
                let area = room.area as i32;
                let has_size =
                    area >= kind.min_cells && (kind.max_cells <= 0 || area <= kind.max_cells);
                let has_depth = map.recipe().depth >= kind.min_depth;
                ensure!(
                    map,
                    is_in_place && has_size && has_depth,
                    "{id:?} does not suit {kind:?}"
                );
                let role = if is_plain_in_mission {
                    planned
                } else {
                    &kind.role
                };
                ensure!(map, map.role_of(room) == role, "{id:?} lacks its role");
            }
        }
        ensure!(
            map,
            kind.max_count < 0 || drawn <= kind.max_count,
            "too many of {kind:?}"
        );
    }
}

fn check_pose(map: &Map, piece: &Spawn) {
    let rule = rule_of(map, piece);
    let size = match piece.facing {
        _ if rule.is_of_example => rule.size(),
        Side::Up | Side::Down => rule.size(),
        Side::Left | Side::Right => Cell::new(rule.size().y, rule.size().x),
    };
    ensure!(
        map,
        piece.rect.size() == size && piece.rect.contains(piece.cell),
        "{piece:?} is misshapen"
    );
    ensure!(
        map,
        rule.facings & i32::from(piece.facing.flag()) != 0,
        "{piece:?} cannot face so"
    );
    ensure!(
        map,
        piece.entry.is_some() != rule.entries.is_empty(),
        "{piece:?} has the wrong entry"
    );
    let kind = map.rooms()[piece.room].kind;
    let role = kind.map_or("", |kind| &map.recipe().room_kinds[kind].role);
    ensure!(
        map,
        rule.kind.is_empty() || rule.kind == role,
        "{piece:?} is in a {role}"
    );
    if rule.placement.allows_several_cells() {
        let is_floor = |cell| {
            map.state(cell) == CellState::Floor
                && (is_open(map, cell) || !rule.on_feature.is_empty())
        };
        ensure!(
            map,
            piece.rect.cells().all(is_floor),
            "{piece:?} is off the floor"
        );
    }
    match rule.placement {
        Placement::Beside if map.recipe().is_side_view() => {
            let is_anchor = |other: &Spawn| {
                rule_of(map, other).name == rule.beside_rule
                    && other.rect.intersects(piece.rect.grown(1))
            };
            ensure!(
                map,
                map.spawns().any(is_anchor),
                "{piece:?} is beside nothing"
            );
        }
        _ if map.recipe().is_side_view() => {}
        Placement::ByWall | Placement::Corner => {
            let behind = beyond(piece.rect, piece.facing.step() * -1);
            ensure!(
                map,
                behind.iter().all(|&cell| is_wall_or_rim(map, piece, cell)),
                "{piece:?} has no wall behind it"
            );
        }
        Placement::Beside => {
            let front = beyond(piece.rect, piece.facing.step());
            let is_faced = |other: &Spawn| {
                rule_of(map, other).name == rule.beside_rule
                    && front.iter().any(|&cell| other.rect.contains(cell))
            };
            ensure!(map, map.spawns().any(is_faced), "{piece:?} faces nothing");
        }
        _ => {}
    }
}

/// A body that sets out from the start gets to the front of each solid piece.
fn check_fronts(map: &Map, pieces: &[&Spawn]) {
    let body = map.recipe().body_size;
    let solids = map
        .spawns()
        .filter(|spawn| rule_of(map, spawn).blocks_movement);
    let blocked: Cells = solids.flat_map(|spawn| spawn.rect.cells()).collect();
    ensure!(
        map,
        blocked.iter().all(|&cell| map.move_cost(cell) == 0),
        "a path may cross a solid piece"
    );
    let free = &open_cells(map) - &blocked;
    let fits = |&corner: &Cell| {
        Rect::square(corner, body)
            .cells()
            .all(|cell| free.contains(&cell))
    };
    let start = map.ends().unwrap().start;
    let has_start = |part: &Cells| {
        part.iter()
            .any(|&corner| Rect::square(corner, body).contains(start))
    };
    let positions = parts(free.iter().copied().filter(fits).collect());
    let reached: Cells = positions
        .into_iter()
        .filter(has_start)
        .flatten()
        .flat_map(|corner| Rect::square(corner, body).cells())
        .collect();
    for piece in pieces {
        let rule = rule_of(map, piece);
        if !rule.blocks_movement || !is_open(map, piece.cell) {
            continue;
        }
        let is_reached = |side: Side| {
            beyond(piece.rect, side.step())
                .iter()
                .any(|cell| reached.contains(cell))
        };
        let is_seat = rule.placement == Placement::Beside;
        ensure!(
            map,
            is_reached(piece.facing) || (is_seat && Side::ALL.into_iter().any(is_reached)),
            "nobody gets to the front of {piece:?}"
        );
    }
}

fn check_amounts(map: &Map, pieces: &[&Spawn]) {
    let mut per_room = BTreeMap::new();
    let mut per_entry = BTreeMap::new();
    let mut spent = BTreeMap::new();
    for piece in pieces {
        let rule = rule_of(map, piece);
        let in_room = per_room.entry((piece.rule, piece.room)).or_insert(0);
        *in_room += 1;
        ensure!(
            map,
            rule.max_per_room == 0 || *in_room <= rule.max_per_room,
            "{piece:?} is one too many"
        );
        let Some(entry) = piece.entry.map(|index| &rule.entries[index]) else {
            continue;
        };
        let run = (piece.rule, (!rule.kind.is_empty()).then_some(piece.room));
        let count = per_entry.entry((run, piece.entry)).or_insert(0);
        *count += 1;
        ensure!(
            map,
            entry.max_count < 0 || *count <= entry.max_count,
            "{piece:?} passes its cap"
        );
        ensure!(
            map,
            map.recipe().depth >= entry.min_depth,
            "{piece:?} comes too early"
        );
        let total = spent.entry(run).or_insert(0);
        *total += entry.cost;
        let extras = [
            rule.density,
            rule.growth_per_depth,
            rule.growth_with_distance,
        ];
        let is_fixed = rule.count >= 0 && extras.iter().all(|extra| extra.to_f64() <= 0.0);
        ensure!(
            map,
            !is_fixed || *total <= rule.count,
            "{piece:?} passes the budget"
        );
    }
    for (&(rule, room), count) in &per_room {
        let rule = &map.recipe().spawn_rules[rule];
        let is_paired = rule.mirrored && rule.placement.allows_pairs();
        ensure!(
            map,
            !is_paired || count % 2 == 0,
            "{room:?} has half a pair"
        );
    }
}

/// The members of a pack stand together, whatever the rule's distances.
fn check_space(map: &Map, pieces: &[&Spawn]) {
    for piece in pieces {
        let rule = rule_of(map, piece);
        let has_packs = rule.entries.iter().any(|entry| entry.max_pack > 1);
        if has_packs || (rule.spacing == 0 && rule.clearance == 0) {
            continue;
        }
        for other in pieces.iter().filter(|other| other.id != piece.id) {
            let is_near = other.cell.distance_squared(piece.cell) < i64::from(rule.spacing).pow(2);
            ensure!(
                map,
                other.rule != piece.rule || !is_near,
                "{piece:?} lacks spacing"
            );
            let is_in_clearance = rule.clearance > 0
                && other
                    .rect
                    .intersects(super::spawns::clearance_of(map, piece));
            ensure!(
                map,
                !is_in_clearance || !rule_of(map, other).occupies_cell,
                "{piece:?} lacks clearance"
            );
        }
    }
}
