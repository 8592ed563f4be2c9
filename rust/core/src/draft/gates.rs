//! The gates that have been dug in a draft's outer wall.

use super::Draft;
use crate::map::PlacedGate;

impl Draft {
    pub(crate) fn map_gates(&self) -> &[PlacedGate] {
        &self.map_gates
    }

    /// Keeps later diggers out of the gate's porch. The caller digs its floor.
    pub(crate) fn add_map_gate(&mut self, gate: PlacedGate) {
        let with_walls = gate.porch.widened(gate.side, self.wall_thickness());
        self.floor
            .keep_out
            .fill(with_walls.intersection(self.floor.keep_out.bounds()));
        self.map_gates.push(gate);
    }

    /// In a side view, the player arrives on the bottom of a level porch, and by the wall of a
    /// shaft.
    pub(crate) fn lower_arrivals(&mut self) {
        for gate in &mut self.map_gates {
            if gate.side.is_sideways() {
                gate.arrival.y = gate.porch.end.y - 1;
            } else {
                gate.arrival.x = gate.porch.min.x;
            }
        }
    }

    /// Keeps locks and their walls out of the gates' passages, once all are dug.
    pub(crate) fn protect_map_gates(&mut self) {
        self.map_gates.sort_by_key(|gate| gate.index);
        for &part in self.map_gates.iter().flat_map(|gate| &gate.parts) {
            self.floor.keep_out.fill(part.grown(1));
        }
    }
}
