//! A hash of the map as generated. Saves and golden tests compare it.

use super::{CellState, Map};
use crate::foundation::hash_bytes;
use crate::grid::{Cell, Grid};

impl Map {
    /// Sixteen hex digits that identify the map as generated. `docs/reference/formats.md` gives the byte
    /// layout.
    pub fn fingerprint(&self) -> String {
        let hash = self
            .fingerprint
            .get_or_init(|| hash_bytes(self.identifying_bytes()));
        format!("{hash:016x}")
    }

    fn identifying_bytes(&self) -> Vec<u8> {
        let cells = self.generated_cells();
        let mut bytes = bytes_of(cells.size()).to_vec();
        bytes.extend(cells.values().iter().map(|&state| state as u8));
        if let Some(ends) = self.ends {
            bytes.extend(bytes_of(ends.start));
            bytes.extend(bytes_of(ends.exit));
        }
        for room in &self.rooms.list {
            bytes.extend(bytes_of(room.rect.min));
            bytes.extend(bytes_of(room.rect.size()));
            bytes.extend(bytes_of(room.center));
        }
        for lock in &self.locks {
            bytes.extend(bytes_of(lock.key));
        }
        for spawn in &self.spawns {
            bytes.extend(spawn.id.to_le_bytes());
            bytes.extend(bytes_of(spawn.cell));
        }
        if let Some(mut features) = self.features.clone() {
            for (&cell, &id) in &self.changes.original_features {
                features[cell] = id;
            }
            bytes.extend(features.values());
        }
        for secret in &self.secret_doors {
            bytes.extend(bytes_of(secret.passage.min));
            bytes.extend(bytes_of(secret.passage.size()));
        }
        bytes
    }

    /// The cells with every seal and edit undone.
    fn generated_cells(&self) -> Grid<CellState> {
        let mut cells = self.cells.clone();
        for (&cell, &state) in &self.changes.seals.covered {
            cells[cell] = state;
        }
        for (&cell, &state) in &self.changes.original_states {
            cells[cell] = state;
        }
        cells
    }
}

/// `x` and then `y`, each as 32 bits in little-endian order.
fn bytes_of(cell: Cell) -> [u8; 8] {
    (u64::from(cell.y as u32) << 32 | u64::from(cell.x as u32)).to_le_bytes()
}
