//! Which room roles a recipe plans for, so that settings which ask for another can be reported.

use super::mission::ROLES;
use crate::recipe::{Flow, Recipe};

impl Recipe {
    /// Whether a flow, a mission at some depth or the sketch can have a room with this role.
    pub(crate) fn has_planned_role(&self, role: &str) -> bool {
        if !self.uses_flows() {
            return self
                .sketch
                .as_ref()
                .is_some_and(|sketch| sketch.rooms.iter().any(|room| room.role == role));
        }
        let may_invent_mission = !self.flows.iter().any(Flow::serves_every_depth);
        if may_invent_mission && ROLES.contains(&role) {
            return true;
        }
        self.flows
            .iter()
            .flat_map(|flow| &flow.rooms)
            .any(|room| room.role == role)
    }
}
