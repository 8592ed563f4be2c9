//! What a flow's graph must be like, whatever the seed. Each error names the room or the link at
//! fault.

use super::faces;
use super::plan::FlowGraph;
use super::templates::RoomPool;
use crate::foundation::{FlowPart, Result};
use crate::recipe::{Flow, LinkKind};

impl Flow {
    /// The checks that need no other settings, for a flow that is edited on its own.
    pub fn validate(&self) -> Result<()> {
        self.check()?;
        check_graph(self)?;
        Ok(())
    }
}

/// Returns the flow's graph, with one copy of each room.
pub(super) fn check_graph(flow: &Flow) -> Result<FlowGraph> {
    let plan = FlowGraph::of(flow)?;
    check_links(flow, &plan)?;
    check_optional_rooms(flow, &plan)?;
    check_connected(flow, &plan)?;
    check_winnable(flow, &plan)?;
    check_winnable_without_secrets(flow, &plan)?;
    check_no_crossings(flow, &plan)?;
    Ok(plan)
}

/// If a room's role has prefabs, one of them must suit each copy that a seed can ask for.
pub(super) fn check_prefabs(flow: &Flow, plan: &FlowGraph, pool: &RoomPool) -> Result<()> {
    for copies in 1..=2 {
        let counts: Vec<usize> = flow
            .rooms
            .iter()
            .map(|room| copies.clamp(room.min_count, room.max_count) as usize)
            .collect();
        let plan = plan.with_copies(&counts);
        for (room, arcs) in plan.arcs().iter().enumerate() {
            let source = plan.rooms[room];
            let role = &flow.rooms[source].role;
            if let Some(problem) = prefab_problem(pool, role, arcs.len(), plan.keys_in(room)) {
                return Err(flow.error(FlowPart::Room(source), problem));
            }
        }
    }
    Ok(())
}

/// Why none of the role's prefabs suits a room. `None` if one does, or if the role has no prefabs.
fn prefab_problem(pool: &RoomPool, role: &str, links: usize, keys: usize) -> Option<String> {
    let most_entrances = pool
        .with_role(role)
        .map(|parsed| parsed.shape.gates.len())
        .max()?;
    if most_entrances < links {
        Some(format!(
            "it has {links} links, but no prefab with the role \"{role}\" has more than \
             {most_entrances} entrances"
        ))
    } else if pool.suited(role, links, keys).next().is_none() {
        Some(format!(
            "no prefab with the role \"{role}\" has floor enough for its {keys} keys"
        ))
    } else {
        None
    }
}

fn check_links(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    for (index, link) in plan.links.iter().enumerate() {
        let part = FlowPart::Link(index);
        if link.ends[0] == link.ends[1] {
            return Err(flow.error(part, "a room cannot be linked to itself"));
        }
        let earlier_links = &plan.links[..index];
        if earlier_links.iter().any(|other| other.joins(link.ends)) {
            return Err(flow.error(part, "these two rooms have another link already"));
        }
    }
    Ok(())
}

fn check_optional_rooms(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    for (room, arcs) in plan.arcs().iter().enumerate() {
        if flow.rooms[room].min_count != 0 {
            continue;
        }
        let demand = if room == plan.start || room == plan.exit || plan.keys_in(room) > 0 {
            "cannot be the start, the exit or a key's room"
        } else if arcs.len() > 2 || arcs.iter().any(|&arc| !plan.is_open(arc)) {
            "can have at most two links, and only open ones"
        } else {
            continue;
        };
        let problem = format!("with a min_count of 0 it may be left out, so it {demand}");
        return Err(flow.error(FlowPart::Room(room), problem));
    }
    Ok(())
}

/// Links of any kind must lead to every room.
fn check_connected(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    let mut all_open = plan.clone();
    for link in &mut all_open.links {
        link.kind = LinkKind::Open;
    }
    if let Some(room) = all_open.play(true).turns.iter().position(Option::is_none) {
        let problem = "it is cut off, as no links lead to it from the start";
        return Err(flow.error(FlowPart::Room(room), problem));
    }
    Ok(())
}

/// A player who finds every secret must get to every room.
fn check_winnable(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    let turns = plan.play(true).turns;
    let is_reached = |room: usize| turns[room].is_some();
    for (index, link) in plan.links.iter().enumerate() {
        if let Some(key) = link.key
            && !is_reached(key)
            && link.ends.into_iter().any(is_reached)
        {
            let problem = format!(
                "its key in \"{}\" lies behind its own lock, or behind one that cannot be opened \
                 first",
                flow.rooms[key].name
            );
            return Err(flow.error(FlowPart::Link(index), problem));
        }
    }
    if let Some(room) = turns.iter().position(Option::is_none) {
        let problem = "it is cut off, as a shortcut opens only from its from side";
        return Err(flow.error(FlowPart::Room(room), problem));
    }
    Ok(())
}

/// A player who finds no secret must still get to every key, and to the exit.
fn check_winnable_without_secrets(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    let turns = plan.play(false).turns;
    for (index, link) in plan.links.iter().enumerate() {
        if let Some(key) = link.key
            && turns[key].is_none()
        {
            let problem = format!(
                "its key in \"{}\" cannot be reached without a secret door",
                flow.rooms[key].name
            );
            return Err(flow.error(FlowPart::Link(index), problem));
        }
    }
    if turns[plan.exit].is_none() {
        let problem = "it is the exit, and cannot be reached without a secret door";
        return Err(flow.error(FlowPart::Room(plan.exit), problem));
    }
    Ok(())
}

fn check_no_crossings(flow: &Flow, plan: &FlowGraph) -> Result<()> {
    // Two copies of a room are the hardest case. More copies only lengthen the link between the
    // two, and fewer only shorten links. Neither makes a crossing.
    let counts: Vec<usize> = flow
        .rooms
        .iter()
        .map(|room| room.max_count.min(2) as usize)
        .collect();
    let plan = plan.with_copies(&counts);
    let Err(crossing) = faces::blocks(&plan) else {
        return Ok(());
    };
    let link = plan.links[crossing];
    let part = match link.source {
        Some(source) => FlowPart::Link(source),
        None => FlowPart::Room(plan.rooms[link.ends[0]]),
    };
    let problem = "the flow cannot lie flat, as corridors would cross here. Remove a link near it";
    Err(flow.error(part, problem))
}
