//! Gives each gate its spawn, which stands in the gate's mouth.

use crate::draft::MapContext;
use crate::foundation::EXACT_IN_JSON;
use crate::grid::Rect;
use crate::map::{Doorway, Map, RoomId, Spawn};

pub(crate) fn place_at_gates(map: &mut Map, context: &MapContext) {
    let first_rule = map.recipe.spawn_rules.len() - map.recipe.map_gates.len();
    for gate in &map.gates {
        // A gate may have the name of a spawn rule, and must still have an id of its own.
        let name = &map.recipe.map_gates[gate.index].name;
        let id = context.spawn_ids.named("gates").named(name).bits() % EXACT_IN_JSON;
        let cell = gate.threshold().center();
        let spawn = Spawn {
            id: id as i64,
            rule: first_rule + gate.index,
            entry: None,
            cell,
            rect: Rect::of_cell(cell),
            facing: gate.side.opposite(),
            room: map.room_of_gate(gate).unwrap_or(RoomId(0)),
            lock: None,
            doorway: Some(Doorway {
                rect: gate.mouth(),
                is_upright: gate.side.is_sideways(),
            }),
        };
        map.spawns.push(spawn);
    }
}
