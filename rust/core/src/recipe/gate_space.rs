//! The space that a recipe's gates need at the map's edge, and the checks of them.

use std::collections::BTreeSet;

use super::{MapGate, PropertyReader, Recipe, SpawnRule};
use crate::foundation::{Error, Result};
use crate::grid::{Rect, Side};

const MAX_GATES: usize = 64;
/// The widest that a gate's passage is beyond its porch, which is also the widest doorway.
const MAX_PASSAGE_WIDTH: i32 = 5;
/// The lines of cells that a mouth has: the map's outermost, and the floor beside that.
pub(crate) const MOUTH_DEPTH: i32 = 2;

impl Recipe {
    /// The recipe with one spawn rule for each gate, after all others. A gate's instance is that
    /// rule's only spawn, so whatever serves spawns serves gates too.
    pub(super) fn with_gate_rules(mut self) -> Self {
        self.spawn_rules.retain(|rule| !rule.is_of_gate);
        for gate in &self.map_gates {
            self.spawn_rules.push(SpawnRule {
                name: gate.name.clone(),
                is_of_gate: true,
                count: 0,
                occupies_cell: false,
                ..SpawnRule::default()
            });
        }
        self
    }

    /// The gate's width, raised to `body_size`. A shaft of a side view must also have room for footholds.
    pub(crate) fn porch_width(&self, gate: &MapGate) -> i32 {
        let of_shaft = if gate.side.is_sideways() {
            1
        } else {
            self.jumping_width()
        };
        gate.width.max(self.body_size).max(of_shaft)
    }

    pub(crate) fn gate_passage_width(&self, gate: &MapGate) -> i32 {
        self.porch_width(gate).min(MAX_PASSAGE_WIDTH)
    }

    /// The cells from the edge to the arrival cell. A body there is a whole cell from the mouth.
    pub(crate) fn arrival_depth(&self) -> i32 {
        MOUTH_DEPTH + 1 + self.body_size / 2
    }

    /// The cells from the edge to the porch's last line.
    pub(crate) fn porch_depth(&self) -> i32 {
        let behind_body = self.arrival_depth() + self.body_size / 2;
        behind_body.max(self.wall_thickness)
    }

    /// The cells from the edge to the nearest line in which a passage may turn.
    pub(crate) fn lane_depth(&self) -> i32 {
        self.wall_thickness.max(MOUTH_DEPTH + 1)
    }

    /// Where floor may be, apart from the gates' own. A side with gates leaves space for their
    /// porches, and for a lane along it.
    pub(crate) fn inside_gates(&self) -> Rect {
        let mut inner = Rect::of_size(self.size()).grown(-self.wall_thickness);
        inner.min.y += self.gate_margin(Side::Up);
        inner.end.x -= self.gate_margin(Side::Right);
        inner.end.y -= self.gate_margin(Side::Down);
        inner.min.x += self.gate_margin(Side::Left);
        inner
    }

    /// How many lines of cells the gates of a side take from the map.
    pub(super) fn gate_margin(&self, side: Side) -> i32 {
        let margin_of = |gate| {
            let lane_end = self.lane_depth() + self.gate_passage_width(gate);
            lane_end.max(self.porch_depth() + 1)
        };
        let margin = self.gates_on(side).map(margin_of).max().unwrap_or(0);
        // Gates that share a side may have to join each other, behind their porches.
        if self.gates_on(side).count() > 1 {
            margin + self.wall_thickness + self.body_size
        } else {
            margin
        }
    }

    pub(crate) fn gates_on(&self, side: Side) -> impl Iterator<Item = &MapGate> {
        self.map_gates.iter().filter(move |gate| gate.side == side)
    }

    /// The cells along the side that its gates leave over, with a wall between each two.
    pub(crate) fn spare_length_of(&self, side: Side) -> i32 {
        let length = self.inside_gates().beside(side).area() as i32;
        let wall = self.wall_thickness;
        let widths = self
            .gates_on(side)
            .map(|gate| self.porch_width(gate) + wall);
        length + wall - widths.sum::<i32>()
    }

    /// Checks what does not depend on the map's size.
    pub(super) fn check_gates(&self) -> Result<()> {
        let count = self.map_gates.len();
        PropertyReader::default().at_most("The size of map_gates", count, MAX_GATES)?;
        let mut names = BTreeSet::new();
        let mut ends = [("is_start", None), ("is_exit", None)];
        for gate in &self.map_gates {
            if !names.insert(&gate.name) {
                let value = format!("\"{}\" twice", gate.name);
                return Err(Error::setting(
                    "A name in map_gates",
                    value,
                    "must be unique",
                ));
            }
            let read = PropertyReader::named("gate", &gate.name);
            if gate.width < 1 {
                return Err(read.error("width", gate.width, "must be at least 1"));
            }
            if gate.is_start && gate.is_exit {
                let demand = "so is is_start, and a map's start and exit are apart. Turn one off";
                return Err(read.error("is_exit", "on", demand));
            }
            for ((property, owner), is_on) in ends.iter_mut().zip([gate.is_start, gate.is_exit]) {
                if is_on && let Some(other) = owner.replace(&gate.name) {
                    let demand = format!("gate \"{other}\" has it too. Only one gate may");
                    return Err(read.error(property, "on", demand));
                }
            }
        }
        Ok(())
    }

    /// Checks that each side is long enough for its gates.
    pub(super) fn check_gates_fit(&self) -> Result<()> {
        for side in Side::ALL {
            let mut free = self.inside_gates().beside(side).area() as i32;
            for (others, gate) in self.gates_on(side).enumerate() {
                if self.porch_width(gate) <= free {
                    free -= self.porch_width(gate) + self.wall_thickness;
                    continue;
                }
                let size = if side.is_sideways() {
                    "map_height"
                } else {
                    "map_width"
                };
                let beside = if others > 0 {
                    " beside the other gates"
                } else {
                    ""
                };
                let demand = format!(
                    "its side has space for only {} cells{beside}. Lower it, or raise {size}",
                    free.max(0)
                );
                let read = PropertyReader::named("gate", &gate.name);
                return Err(read.error("width", gate.width, demand));
            }
        }
        Ok(())
    }
}
