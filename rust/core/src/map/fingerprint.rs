use super::Map;
use crate::grid::Cell;
use crate::random::hash_bytes;

impl Map {
    /// Sixteen hex digits that identify the map as generated. `docs/saves.md` gives the byte layout.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", self.fingerprint.get_or_init(|| hash_bytes(self.identifying_bytes())))
    }

    fn identifying_bytes(&self) -> Vec<u8> {
        let mut cells = self.cells.clone();
        self.changes.originals().for_each(|(cell, state)| cells[cell] = state);
        let mut bytes = pair(cells.size()).to_vec();
        bytes.extend(cells.values().iter().map(|&state| state as u8));
        bytes.extend(self.ends.iter().flat_map(|ends| [ends.start, ends.exit]).flat_map(pair));
        bytes.extend(
            self.rooms
                .list
                .iter()
                .flat_map(|room| [room.rect.min, room.rect.size(), room.center])
                .flat_map(pair),
        );
        bytes.extend(self.locks.iter().flat_map(|lock| pair(lock.key)));
        bytes.extend(
            self.spawns.iter().flat_map(|spawn| [spawn.id.to_le_bytes(), pair(spawn.cell)]).flatten(),
        );
        bytes
    }
}

fn pair(cell: Cell) -> [u8; 8] {
    (u64::from(cell.y as u32) << 32 | u64::from(cell.x as u32)).to_le_bytes()
}
