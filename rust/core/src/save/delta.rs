//! The text that carries changes in play from a host to its guests. `docs/multiplayer.md` describes it.
//!
//! A delta tells what things are now, and not what was done to them. So it does no harm where a guest has some already.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{MAX_SAVE_BYTES, check_save_length};
use crate::foundation::{Error, Result, hash_bytes};
use crate::grid::{Cell, Rect};
use crate::map::{CellState, Change, DeltaNumbers, Map, stretches};
use crate::recipe::{FeatureId, NO_FEATURE};

/// Each chunk that a delta touches may have to be built.
const MAX_CHUNKS: usize = 1024;
const MAX_CELLS: i64 = 1 << 24;
/// The hex digits of the checksum, which come first.
const CHECKSUM: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Delta {
    /// The fingerprint.
    map: String,
    number: u32,
    /// `x`, `y`, a length, and what that stretch of the row is now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cells: Vec<(i32, i32, i32, (CellState, FeatureId))>,
    /// A cell of the spawn's map or chunk, its id, whether it is removed, and its state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spawns: Vec<(Cell, i64, bool, String)>,
    /// A room, and whether it is sealed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<(u32, bool)>,
}

/// A map or a world, whose changes can be sent and received.
pub trait Deltas {
    /// The same on every machine that has generated it.
    fn identity(&mut self) -> String;
    fn delta_numbers(&mut self) -> &mut DeltaNumbers;
    /// The cells of the map or the chunk that holds `cell`, found without building it. `None` outside.
    fn part_at(&self, cell: Cell) -> Option<Rect>;
    /// That map or chunk, and the cell's place in it.
    fn locate(&mut self, cell: Cell) -> Option<(&mut Map, Cell)>;
    /// A cell of the map or the chunk that a changed spawn belongs to.
    fn home_of(&self, spawn_id: i64) -> Cell;
    /// Hears of a change that was made to the part at `home`.
    fn note(&mut self, change: Change, home: Cell);

    /// The next delta, which tells the outcome of these changes.
    fn write_delta(&mut self, changes: &BTreeSet<Change>) -> Result<String> {
        let mut delta = Delta {
            map: self.identity(),
            number: self.delta_numbers().send(),
            ..Delta::default()
        };
        let mut cells = Vec::new();
        for &change in changes {
            match change {
                Change::Cell(cell) => cells.extend(
                    self.locate(cell)
                        .map(|(map, at)| (cell, (map.unsealed_state(at), map.feature_id(at)))),
                ),
                Change::SpawnRemoved(id) | Change::SpawnState(id) => {
                    let home = self.home_of(id);
                    delta.spawns.extend(self.locate(home).map(|(map, _)| {
                        (home, id, map.is_removed(id), map.spawn_state(id).into())
                    }));
                }
                Change::Sealing(room) => delta.rooms.extend(
                    self.locate(Cell::default())
                        .map(|(map, _)| (room.0, map.sealed_rooms().contains(&room))),
                ),
            }
        }
        delta.cells = stretches(cells.into_iter());
        let json = serde_json::to_string(&delta).expect("a delta holds only plain data");
        let too_large = |_| {
            Error::setting(
                "One frame's changes",
                "too large for a delta",
                "guests need them. Send them save_state()",
            )
        };
        check_save_length(CHECKSUM + json.len())
            .and_then(|()| check_extent(self, &delta))
            .map_err(too_large)?;
        Ok(checksum(&json) + &json)
    }

    /// Applies a delta whole, or not at all. Returns what it changed, which for an old one is nothing.
    fn apply_delta(&mut self, text: &str) -> Result<Vec<Change>> {
        let delta = parse(text)?;
        let expected = self.delta_numbers().expected();
        if delta.map != self.identity() {
            return refuse(format!(
                "it is meant for another map, whose fingerprint is {:.16}",
                delta.map
            ));
        } else if delta.number > expected {
            return refuse(format!(
                "it is number {}, but {expected} has not arrived. Load the host's save_state()",
                delta.number
            ));
        } else if delta.number < expected {
            return Ok(Vec::new());
        }
        check_extent(self, &delta)?;
        check_cells(self, &delta)?;
        check_ids(self, &delta)?;
        self.delta_numbers().receive();
        Ok(apply(self, &delta))
    }
}

impl Deltas for Map {
    fn identity(&mut self) -> String {
        self.fingerprint()
    }

    fn delta_numbers(&mut self) -> &mut DeltaNumbers {
        &mut self.changes.delta_numbers
    }

    fn part_at(&self, cell: Cell) -> Option<Rect> {
        Some(self.bounds()).filter(|bounds| bounds.contains(cell))
    }

    fn locate(&mut self, cell: Cell) -> Option<(&mut Map, Cell)> {
        self.bounds().contains(cell).then_some((self, cell))
    }

    fn home_of(&self, _: i64) -> Cell {
        Cell::default()
    }

    /// A map keeps its own history.
    fn note(&mut self, _: Change, _: Cell) {}
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Delta(cause.into()))
}

fn checksum(json: &str) -> String {
    let hash = hash_bytes(json.bytes());
    format!("{:08x}", (hash ^ hash >> 32) as u32)
}

/// For callers who can tell a text's length before they have copied it.
pub fn check_delta_length(length: usize) -> Result<()> {
    check_save_length(length).or_else(|_| {
        refuse(format!(
            "it is too large, at more than {} MiB",
            MAX_SAVE_BYTES >> 20
        ))
    })
}

fn parse(text: &str) -> Result<Delta> {
    check_delta_length(text.len())?;
    match text
        .trim_start_matches('\u{feff}')
        .trim()
        .split_at_checked(CHECKSUM)
    {
        Some((sum, json)) if sum == checksum(json) => serde_json::from_str(json)
            .or_else(|error| refuse(format!("it is damaged ({:.200})", error.to_string()))),
        _ => refuse("it is damaged or cut short, or does not come from delta_ready"),
    }
}

fn cells_of(delta: &Delta) -> impl Iterator<Item = (Cell, (CellState, FeatureId))> {
    delta
        .cells
        .iter()
        .flat_map(|&(x, y, length, value)| (x..x + length).map(move |x| (Cell::new(x, y), value)))
}

/// Bounds the work, before any chunk is built.
fn check_extent(target: &(impl Deltas + ?Sized), delta: &Delta) -> Result<()> {
    let mut parts = BTreeSet::new();
    let mut total = 0;
    let mut next_free = Cell::splat(i32::MIN);
    let homes = delta.spawns.iter().map(|(home, ..)| (*home, 1, false));
    for (first, length, is_stretch) in delta
        .cells
        .iter()
        .map(|&(x, y, length, _)| (Cell::new(x, y), length, true))
        .chain(homes)
    {
        let end = Cell::new(first.x.saturating_add(length), first.y);
        if length < 1 || is_stretch && first < std::mem::replace(&mut next_free, end) {
            return refuse(format!("it is damaged, as cell {first} is out of order"));
        }
        total += i64::from(length);
        let mut cell = first;
        while cell.x < end.x {
            let Some(part) = target.part_at(cell) else {
                return refuse(format!("cell {cell} is outside the map"));
            };
            parts.insert(part);
            cell.x = part.end.x;
            if parts.len() > MAX_CHUNKS || total > MAX_CELLS {
                return refuse(format!(
                    "it is too large, with more than {MAX_CHUNKS} chunks or {MAX_CELLS} cells"
                ));
            }
        }
    }
    Ok(())
}

/// The map must stay closed, and get no lock that it was not generated with.
fn check_cells(target: &mut (impl Deltas + ?Sized), delta: &Delta) -> Result<()> {
    let rows: BTreeMap<Cell, (i32, CellState)> = delta
        .cells
        .iter()
        .map(|&(x, y, length, (state, _))| (Cell::new(x, y), (length, state)))
        .collect();
    let new_state = |cell: Cell| {
        let (first, &(length, state)) = rows.range(..=cell).next_back()?;
        (first.y == cell.y && cell.x < first.x + length).then_some(state)
    };
    for (cell, (state, feature)) in cells_of(delta) {
        let mut after = |cell| {
            new_state(cell).or_else(|| target.locate(cell).map(|(map, at)| map.unsealed_state(at)))
        };
        let leaks = match state {
            CellState::Wall => false,
            CellState::Empty => cell
                .ring()
                .into_iter()
                .filter_map(&mut after)
                .any(CellState::is_walled_in),
            _ => cell
                .ring()
                .into_iter()
                .any(|other| after(other).is_none_or(|state| state == CellState::Empty)),
        };
        let Some((map, at)) = target.locate(cell) else {
            continue;
        };
        let problem = if leaks {
            "would leave the map open"
        } else if state == CellState::LockedDoor && map.generated_state(at) != state {
            "becomes a locked door"
        } else if feature != NO_FEATURE
            && (state != CellState::Floor || map.recipe().feature(feature).is_none())
        {
            "gets a feature that it cannot have"
        } else {
            continue;
        };
        return refuse(format!("cell {cell} {problem}"));
    }
    Ok(())
}

fn check_ids(target: &mut (impl Deltas + ?Sized), delta: &Delta) -> Result<()> {
    for &(home, id, ..) in &delta.spawns {
        if !target
            .locate(home)
            .is_some_and(|(map, _)| map.has_spawn(id))
        {
            return refuse(format!("the map has no spawn with id {id}"));
        }
    }
    for &(room, _) in &delta.rooms {
        if !target
            .locate(Cell::default())
            .is_some_and(|(map, _)| map.ends().is_some() && map.room_id(room.into()).is_some())
        {
            return refuse(format!("the map has no room with id {room}"));
        }
    }
    Ok(())
}

fn apply(target: &mut (impl Deltas + ?Sized), delta: &Delta) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut edit = |cell: Cell, edit: &dyn Fn(&mut Map, Cell) -> Result<()>| {
        let Some((map, at)) = target.locate(cell) else {
            return;
        };
        let before = map.history().edits.revision();
        edit(map, at).expect("the delta was checked");
        let own = map
            .history()
            .edits
            .since(before)
            .unwrap_or_default()
            .to_vec();
        for change in own.into_iter().map(|change| {
            change
                .edited_cell()
                .map_or(change, |own| Change::Cell(own + (cell - at)))
        }) {
            target.note(change, cell);
            changes.push(change);
        }
    };
    for (cell, (state, feature)) in cells_of(delta) {
        edit(cell, &|map, at| {
            map.overwrite(at, state, feature);
            Ok(())
        });
    }
    for (home, id, is_removed, state) in &delta.spawns {
        edit(*home, &|map, _| {
            map.set_spawn_state(*id, state).and_then(|()| {
                if *is_removed {
                    map.remove_spawn(*id)
                } else {
                    Ok(())
                }
            })
        });
    }
    for &(room, is_sealed) in &delta.rooms {
        edit(Cell::default(), &|map, _| {
            map.set_room_sealed(room.into(), is_sealed)
        });
    }
    changes
}
