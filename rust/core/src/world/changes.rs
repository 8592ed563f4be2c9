//! The changes of a [`Map`], in world cells and across chunk borders. The streamer's methods call them.

use super::World;
use crate::foundation::{Error, Result};
use crate::grid::Cell;
use crate::map::{CellKind, CellState, Change, Map, TOUCHES_FLOOR};

impl World {
    /// Sets a cell, and grows wall around new floor.
    pub fn set_cell(&mut self, cell: Cell, kind: CellKind) -> Result<()> {
        self.require_inside(cell)?;
        if kind == CellKind::Empty
            && cell
                .ring()
                .into_iter()
                .any(|other| self.state(other).is_walled_in())
        {
            return Err(Error::Edit {
                cell,
                problem: TOUCHES_FLOOR,
            });
        }
        self.edit_cell(cell, |map, local| map.set_cell(local, kind))?;
        for other in cell.ring() {
            if CellState::from(kind).is_walled_in() && self.state(other) == CellState::Empty {
                self.edit_cell(other, |map, local| map.set_cell(local, CellKind::Wall))?;
            }
        }
        Ok(())
    }

    /// Opens or closes the whole doorway that `cell` is part of.
    pub fn set_door_open(&mut self, cell: Cell, open: bool) -> Result<()> {
        self.require_inside(cell)?;
        let unchanged = if open {
            CellState::Door
        } else {
            CellState::OpenDoor
        };
        // A doorway that was built in play may cross a border.
        let mut parts = vec![cell];
        while let Some(part) = parts.pop() {
            let changed = self.edit_cell(part, |map, local| map.set_door_open(local, open))?;
            parts.extend(
                changed
                    .into_iter()
                    .flat_map(Cell::neighbors)
                    .filter(|&c| self.state(c) == unchanged),
            );
        }
        Ok(())
    }

    pub fn set_feature(&mut self, cell: Cell, name: &str) -> Result<()> {
        self.require_inside(cell)?;
        self.edit_cell(cell, |map, local| map.set_feature(local, name))
            .map(drop)
    }

    /// Secret doors keep away from a chunk's edge, so no wall has to grow beyond it.
    pub fn reveal(&mut self, cell: Cell) -> Result<()> {
        self.require_inside(cell)?;
        self.edit_cell(cell, Map::reveal).map(drop)
    }

    /// Cells outside the world are passed over.
    pub fn mark_explored(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if let Some((map, local)) = self
                .locate(cell)
                .filter(|(map, local)| !map.is_explored(*local))
            {
                map.mark_explored([local]);
                self.history.explored.record(cell);
            }
        }
    }

    pub fn remove_spawn(&mut self, id: i64) -> Result<()> {
        self.edit_spawn(id, |map| map.remove_spawn(id))?;
        self.history.edits.record(Change::SpawnRemoved(id));
        Ok(())
    }

    pub fn set_spawn_state(&mut self, id: i64, state: &str) -> Result<()> {
        self.edit_spawn(id, |map| map.set_spawn_state(id, state))?;
        self.history.edits.record(Change::SpawnState(id));
        Ok(())
    }

    pub fn spawn_state(&mut self, id: i64) -> &str {
        let home = self.spawn_homes.get(&id).copied();
        home.and_then(|coords| self.chunk(coords))
            .map_or("", |map| map.spawn_state(id))
    }

    fn require_inside(&self, cell: Cell) -> Result<()> {
        let inside = self.chunks().grown(-1).contains(self.chunk_of(cell));
        if inside {
            Ok(())
        } else {
            Err(Error::Edit {
                cell,
                problem: "is at or past the end of the world",
            })
        }
    }

    /// Applies `edit` to the cell's chunk. Returns the world cells that it changed.
    fn edit_cell(
        &mut self,
        cell: Cell,
        edit: impl FnOnce(&mut Map, Cell) -> Result<()>,
    ) -> Result<Vec<Cell>> {
        let Some((map, local)) = self.locate(cell) else {
            return Ok(Vec::new());
        };
        let before = map.history().edits.revision();
        edit(map, local).map_err(|error| match error {
            Error::Edit { problem, .. } => Error::Edit { cell, problem },
            other => other,
        })?;
        let edited = map
            .history()
            .edits
            .since(before)
            .into_iter()
            .flatten()
            .filter_map(Change::edited_cell);
        let changed: Vec<Cell> = edited.map(|changed| changed + (cell - local)).collect();
        changed
            .iter()
            .for_each(|&cell| self.history.edits.record(Change::Cell(cell)));
        Ok(changed)
    }

    /// A spawn is known if its chunk is in the cache, or if it was changed before.
    fn edit_spawn(&mut self, id: i64, edit: impl FnOnce(&mut Map) -> Result<()>) -> Result<()> {
        let unknown = || Error::UnknownId {
            what: "loaded spawn",
            id,
        };
        let cached = || {
            self.cache
                .all_finished()
                .find(|(_, map)| map.has_spawn(id))
                .map(|(coords, _)| coords)
        };
        let home = self
            .spawn_homes
            .get(&id)
            .copied()
            .or_else(cached)
            .ok_or_else(unknown)?;
        self.spawn_homes.insert(id, home);
        edit(self.chunk_mut(home).ok_or_else(unknown)?)
    }
}
