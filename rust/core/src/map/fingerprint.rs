//! A hash of the map as generated. Saves and golden tests compare it.

use super::Map;
use crate::foundation::hash_bytes;
use crate::grid::Cell;

impl Map {
    /// Sixteen hex digits that identify the map as generated. `docs/saves.md` gives the byte layout.
    pub fn fingerprint(&self) -> String {
        format!(
            "{:016x}",
            self.fingerprint
                .get_or_init(|| hash_bytes(self.identifying_bytes()))
        )
    }

    fn identifying_bytes(&self) -> Vec<u8> {
        let mut cells = self.cells.clone();
        for (&cell, &state) in self
            .changes
            .seals
            .covered
            .iter()
            .chain(&self.changes.original_states)
        {
            cells[cell] = state;
        }
        let mut bytes = pair(cells.size()).to_vec();
        bytes.extend(cells.values().iter().map(|&state| state as u8));
        bytes.extend(
            self.ends
                .iter()
                .flat_map(|ends| [ends.start, ends.exit])
                .flat_map(pair),
        );
        let rooms = self
            .rooms
            .list
            .iter()
            .flat_map(|room| [room.rect.min, room.rect.size(), room.center]);
        bytes.extend(
            rooms
                .chain(self.locks.iter().map(|lock| lock.key))
                .flat_map(pair),
        );
        bytes.extend(
            self.spawns
                .iter()
                .flat_map(|it| [it.id.to_le_bytes(), pair(it.cell)])
                .flatten(),
        );
        if let Some(mut features) = self.features.clone() {
            self.changes
                .original_features
                .iter()
                .for_each(|(&cell, &id)| features[cell] = id);
            bytes.extend(features.values());
        }
        bytes.extend(
            self.secret_doors
                .iter()
                .flat_map(|secret| [secret.passage.min, secret.passage.size()])
                .flat_map(pair),
        );
        bytes
    }
}

fn pair(cell: Cell) -> [u8; 8] {
    (u64::from(cell.y as u32) << 32 | u64::from(cell.x as u32)).to_le_bytes()
}
