//! Plays a side view with the naive platformer, opening one lock after another.

use mapgen_core::Map;
use mapgen_core::grid::{Cell, Grid, Side};
use mapgen_core::map::Spawn;
use mapgen_core::recipe::Placement;

use crate::platformer::{Platformer, Tile, tile_of};

pub(super) fn check(map: &Map) {
    if map.recipe().is_side_view() {
        for opened in 0..=map.locks().len() {
            check_with_locks_opened(map, opened);
        }
        check_things_are_held(map);
    }
}

fn check_with_locks_opened(map: &Map, opened: usize) {
    let ends = map.ends().unwrap();
    let mut game = Platformer::of(map);
    let mut goals = Vec::new();
    if let Some(lock) = map.locks().get(opened) {
        let locked = map.locks()[opened..]
            .iter()
            .flat_map(|lock| lock.doors.clone());
        for cell in locked.chain(map.hidden_cells()) {
            game.tiles[cell] = Tile::Rock;
        }
        // The next key of a flow may lie behind a later shortcut.
        let is_due = !map.recipe().uses_flows() || is_open_to(&game, ends.start, lock.key);
        goals.extend(Some(lock.key).filter(|_| is_due && !lock.is_shortcut));
    } else {
        goals.push(ends.exit);
        goals.extend(map.gates().iter().map(|gate| gate.arrival));
        goals.extend(
            map.spawns()
                .filter(|spawn| is_ordinary(map, spawn))
                .map(foot_of),
        );
    }

    let start = game.spots_on(ends.start).next();
    ensure!(map, start.is_some(), "the start is not on ground");
    let spots = game.spots_around(start.unwrap());
    let missed = |reached: &Grid<bool>| {
        let is_missed = |goal: &&Cell| !game.spots_on(**goal).any(|spot| reached[spot]);
        goals.iter().find(is_missed).copied()
    };
    let trap = |returning: &Grid<bool>| spots.iter().copied().find(|&spot| !returning[spot]);
    let is_enough = |reached: &Grid<bool>, returning: &Grid<bool>| {
        [missed(reached).is_none(), trap(returning).is_none()]
    };
    let [reached, returning] = game.explore(start.unwrap(), &spots, is_enough);
    let trap = trap(&returning).map(|spot| Cell::new(spot.x / 2, spot.y));
    ensure!(
        map,
        trap.is_none(),
        "trapped at {trap:?} with {opened} locks open, among {:?}",
        solids(map)
    );
    ensure!(
        map,
        missed(&reached).is_none(),
        "cannot get to {:?} with {opened} locks open, among {:?}",
        missed(&reached),
        solids(map)
    );
}

fn solids(map: &Map) -> Vec<[i32; 2]> {
    map.bounds()
        .cells()
        .filter(|&cell| map.has_solid_at(cell))
        .map(Into::into)
        .collect()
}

fn is_open_to(game: &Platformer, from: Cell, to: Cell) -> bool {
    let spots = game
        .spots_on(from)
        .next()
        .map(|start| game.spots_around(start));
    game.spots_on(to)
        .any(|spot| spots.as_ref().is_some_and(|spots| spots.contains(&spot)))
}

/// Whether it must stand on ground, and leaves its cell free for the player.
fn is_ordinary(map: &Map, spawn: &Spawn) -> bool {
    must_stand(map, spawn) && !map.has_solid_at(foot_of(spawn))
}

fn must_stand(map: &Map, spawn: &Spawn) -> bool {
    use Placement::{Air, Ceiling, Door, Doorway, Lock, Marker};
    let rule = &map.recipe().spawn_rules[spawn.rule];
    ![Air, Ceiling, Door, Doorway, Lock, Marker].contains(&rule.placement)
        && !rule.is_of_gate
        && (!rule.is_of_example || rule.blocks_movement)
        && tile_of(map, foot_of(spawn)) != Tile::Deadly
}

fn foot_of(spawn: &Spawn) -> Cell {
    Cell::new(spawn.cell.x, spawn.rect.end.y - 1)
}

fn check_things_are_held(map: &Map) {
    let supports = |cell| [Tile::Rock, Tile::Platform].contains(&tile_of(map, cell));
    let down = Side::Down.step();
    let ends = map.ends().unwrap();
    ensure!(
        map,
        supports(ends.start + down) && supports(ends.exit + down),
        "an end is in the air"
    );
    for spawn in map.spawns() {
        let mut beneath =
            (spawn.rect.min.x..spawn.rect.end.x).map(|x| Cell::new(x, spawn.rect.end.y));
        let is_held = match map.recipe().spawn_rules[spawn.rule].placement {
            _ if tile_of(map, spawn.cell) == Tile::Deadly => true,
            Placement::Ceiling => tile_of(map, spawn.rect.min - down) == Tile::Rock,
            Placement::Air => !beneath.all(supports),
            _ => !must_stand(map, spawn) || beneath.all(supports),
        };
        ensure!(map, is_held, "{spawn:?} is not held as its rule asks");
    }
    for (_, room) in map.rooms().iter() {
        let turns = room
            .prefab
            .as_ref()
            .map_or(0, |placed| placed.orientation.quarter_turns);
        ensure!(map, turns == 0, "the prefab at {} is turned", room.center);
    }
}
