//! Which of a prefab's entrances are its ways in, and which its ways out.

use super::symbols::Flaw;
use super::{Gate, PrefabDirection};
use crate::foundation::is_default;
use crate::grid::{Cell, Rect};

/// The entrances of a prefab with a direction. Both lists are empty for any other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ways {
    pub ins: Vec<Gate>,
    pub outs: Vec<Gate>,
}

impl Ways {
    /// If only the ways in are named, all other entrances are ways out, and the reverse.
    pub(super) fn of(
        direction: &PrefabDirection,
        gates: &[Gate],
        bounds: Rect,
    ) -> Result<Self, Flaw> {
        if is_default(direction) {
            return Ok(Self::default());
        }
        let gates_at = |cells: &[Cell]| -> Vec<Gate> {
            let nearest = |&cell: &Cell| {
                // A marker may lie anywhere in the depth of a thick wall.
                let gap = |gate: &Gate| {
                    let cell = bounds.clamp(cell);
                    gate.passage(bounds).clamp(cell).manhattan(cell)
                };
                gates.iter().copied().min_by_key(gap)
            };
            cells.iter().filter_map(nearest).collect()
        };
        let all_but = |named: &[Gate]| -> Vec<Gate> {
            let others = gates.iter().filter(|gate| !named.contains(gate));
            others.copied().collect()
        };
        let mut ins = gates_at(&direction.in_cells);
        let mut outs = gates_at(&direction.out_cells);
        if let Some(side) = direction.in_side {
            ins.extend(gates.iter().filter(|gate| gate.side == side));
            if ins.is_empty() {
                let problem = "entrance_in_side names a side that has no entrance. Put a + there";
                return Err(Flaw::whole(problem));
            }
        }
        if let Some(both) = ins.iter().find(|gate| outs.contains(gate)) {
            let problem = "this entrance is marked as both the way in and the way out";
            return Err(Flaw::at(both.span.min, problem));
        }
        if ins.is_empty() {
            ins = all_but(&outs);
        } else if outs.is_empty() {
            outs = all_but(&ins);
        }
        // A room with nothing but ways out has to be entered by one of them.
        if ins.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self { ins, outs })
    }

    pub(crate) fn has_direction(&self) -> bool {
        !self.ins.is_empty()
    }

    pub(crate) fn converted(&self, convert: impl Fn(Gate) -> Gate) -> Self {
        Self {
            ins: self.ins.iter().copied().map(&convert).collect(),
            outs: self.outs.iter().copied().map(&convert).collect(),
        }
    }
}
