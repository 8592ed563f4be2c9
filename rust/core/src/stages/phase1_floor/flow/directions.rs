//! Which links of a flow must use a prefab's way in, and which its way out.

use std::collections::VecDeque;

use super::plan::{DirectedLink, FlowGraph, both_arcs, link_of, reversed};
use super::templates::Template;
use crate::recipe::{Gate, LinkKind, Ways};

/// What an arc asks of the entrance that it leaves its room by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DoorWish {
    Any,
    WayIn,
    WayOut,
    NoWayIn,
}

impl DoorWish {
    pub(super) fn allows(self, gate: Gate, ways: &Ways) -> bool {
        match self {
            Self::Any => true,
            Self::WayIn => ways.ins.contains(&gate),
            Self::WayOut => ways.outs.contains(&gate),
            Self::NoWayIn => !ways.ins.contains(&gate),
        }
    }
}

/// A wish for each arc. The links of a room lie in a fixed order around it, so with three or more
/// it may be impossible to suit them all. Unless it `is_strict`, those ask only for the way in.
pub(super) fn door_wishes(
    plan: &FlowGraph,
    templates: &[Template],
    is_strict: bool,
) -> Vec<DoorWish> {
    let mut wishes = vec![DoorWish::Any; 2 * plan.links.len()];
    let has_direction = |template: &Template| template.poses[0].ways.has_direction();
    if !templates.iter().any(has_direction) {
        return wishes;
    }
    let entries = first_entries(plan);
    let way_back = |&arc: &DirectedLink| entries[plan.tail(arc)];
    let to_exit: Vec<DirectedLink> = std::iter::successors(entries[plan.exit], way_back).collect();

    for (room, arcs) in plan.arcs().into_iter().enumerate() {
        let pose = &templates[room].poses[0];
        if !pose.ways.has_direction() {
            continue;
        }
        let back = entries[room].map(reversed);
        if let Some(back) = back {
            wishes[back] = DoorWish::WayIn;
        }
        if arcs.len() > 2 && !is_strict {
            continue;
        }
        let onward: Vec<DirectedLink> = arcs.into_iter().filter(|&arc| Some(arc) != back).collect();
        let other_gates = pose
            .gates
            .iter()
            .filter(|gate| !pose.ways.ins.contains(gate));
        if onward.len() <= other_gates.count() {
            for &arc in &onward {
                wishes[arc] = DoorWish::NoWayIn;
            }
        }
        let main = onward.iter().find(|arc| to_exit.contains(arc));
        if let Some(&arc) = main.or(onward.first())
            && !pose.ways.outs.is_empty()
        {
            wishes[arc] = DoorWish::WayOut;
        }
    }
    wishes
}

/// For each room but the start, the arc by which a player first gets there: over the fewest links,
/// through locks in the order that they open, and through secret doors last.
fn first_entries(plan: &FlowGraph) -> Vec<Option<DirectedLink>> {
    let arcs = plan.arcs();
    let secrets = (0..plan.links.len()).filter(|&link| plan.links[link].kind == LinkKind::Secret);
    let shut: Vec<usize> = plan.play(true).opened.into_iter().chain(secrets).collect();
    let mut entries = vec![None; plan.rooms.len()];
    let mut queue = VecDeque::from([plan.start]);
    let is_reached = |entries: &[Option<DirectedLink>], room: usize| {
        room == plan.start || entries[room].is_some()
    };
    loop {
        while let Some(room) = queue.pop_front() {
            for &arc in &arcs[room] {
                if plan.is_open(arc) && !is_reached(&entries, plan.head(arc)) {
                    entries[plan.head(arc)] = Some(arc);
                    queue.push_back(plan.head(arc));
                }
            }
        }
        let leads_on = |&arc: &DirectedLink| {
            let link = plan.links[link_of(arc)];
            let is_one_way = link.kind == LinkKind::Shortcut && plan.tail(arc) != link.ends[0];
            !is_one_way
                && is_reached(&entries, plan.tail(arc))
                && !is_reached(&entries, plan.head(arc))
        };
        let Some(arc) = shut.iter().flat_map(|&link| both_arcs(link)).find(leads_on) else {
            return entries;
        };
        entries[plan.head(arc)] = Some(arc);
        queue.push_back(plan.head(arc));
    }
}
