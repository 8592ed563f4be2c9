//! What a flow's graph must be like, whatever the seed. Each error names the room or the link at fault.

use super::faces;
use super::plan::Plan;
use super::templates::RoomPool;
use crate::foundation::{FlowPart, Result};
use crate::recipe::{Flow, LinkKind};

/// Returns the flow's graph, with one copy of each room.
pub(super) fn check_graph(flow: &Flow) -> Result<Plan> {
    let plan = Plan::of(flow)?;
    for (index, link) in plan.links.iter().enumerate() {
        if link.ends[0] == link.ends[1] {
            return Err(flow.error(FlowPart::Link(index), "a room cannot be linked to itself"));
        } else if plan.links[..index]
            .iter()
            .any(|earlier| earlier.joins(link.ends))
        {
            return Err(flow.error(
                FlowPart::Link(index),
                "these two rooms have another link already",
            ));
        }
    }
    check_optional_rooms(flow, &plan)?;
    check_winnable(flow, &plan)?;
    // Fewer copies only shorten links, which never makes a crossing.
    let longest = plan.with_copies(&Vec::from_iter(
        flow.rooms.iter().map(|room| room.max_count.min(2) as usize),
    ));
    match faces::blocks(&longest) {
        Ok(_) => Ok(plan),
        Err(link) => {
            let link = longest.links[link];
            let part = link
                .source
                .map_or(FlowPart::Room(longest.rooms[link.ends[0]]), FlowPart::Link);
            Err(flow.error(
                part,
                "the flow cannot lie flat, as corridors would cross here. Remove a link near it",
            ))
        }
    }
}

/// Each copy that a seed can ask for must have a prefab with enough entrances, if its role has prefabs.
pub(super) fn check_prefabs(flow: &Flow, plan: &Plan, pool: &RoomPool) -> Result<()> {
    for copies in 1..=2 {
        let counts = flow
            .rooms
            .iter()
            .map(|room| copies.clamp(room.min_count, room.max_count) as usize);
        let plan = plan.with_copies(&counts.collect::<Vec<_>>());
        for (room, arcs) in plan.arcs().iter().enumerate() {
            let source = plan.rooms[room];
            let links = arcs.len();
            let keys = plan.keys_in(room);
            let role = &flow.rooms[source].role;
            let problem = match pool
                .with_role(role)
                .map(|parsed| parsed.shape.gates.len())
                .max()
            {
                Some(most) if most < links => format!(
                    "it has {links} links, but no prefab with the role \"{role}\" has more than {most} entrances"
                ),
                Some(_) if pool.suited(role, links, keys).next().is_none() => {
                    format!(
                        "no prefab with the role \"{role}\" has floor enough for its {keys} keys"
                    )
                }
                _ => continue,
            };
            return Err(flow.error(FlowPart::Room(source), problem));
        }
    }
    Ok(())
}

fn check_optional_rooms(flow: &Flow, plan: &Plan) -> Result<()> {
    for (room, arcs) in plan
        .arcs()
        .iter()
        .enumerate()
        .filter(|&(room, _)| flow.rooms[room].min_count == 0)
    {
        let demand = if [plan.start, plan.exit].contains(&room) || plan.keys_in(room) > 0 {
            "cannot be the start, the exit or a key's room"
        } else if arcs.len() > 2
            || arcs
                .iter()
                .any(|&arc| plan.links[arc / 2].kind != LinkKind::Open)
        {
            "can have at most two links, and only open ones"
        } else {
            continue;
        };
        return Err(flow.error(
            FlowPart::Room(room),
            format!("with a min_count of 0 it may be left out, so it {demand}"),
        ));
    }
    Ok(())
}

fn check_winnable(flow: &Flow, plan: &Plan) -> Result<()> {
    let all = plan.play(true).turns;
    let in_sight = plan.play(false).turns;
    let keys = || {
        plan.links
            .iter()
            .enumerate()
            .filter_map(|(index, link)| Some((index, link, link.key?)))
    };
    let mut unlocked = plan.clone();
    unlocked
        .links
        .iter_mut()
        .for_each(|link| link.kind = LinkKind::Open);
    if let Some(room) = unlocked.play(true).turns.iter().position(Option::is_none) {
        return Err(flow.error(
            FlowPart::Room(room),
            "it is cut off, as no links lead to it from the start",
        ));
    }
    if let Some((index, _, key)) = keys().find(|&(_, link, key)| {
        all[key].is_none() && link.ends.iter().any(|&end| all[end].is_some())
    }) {
        let problem = format!(
            "its key in \"{}\" lies behind its own lock, or behind one that cannot be opened first",
            flow.rooms[key].name
        );
        return Err(flow.error(FlowPart::Link(index), problem));
    }
    if let Some(room) = all.iter().position(Option::is_none) {
        return Err(flow.error(
            FlowPart::Room(room),
            "it is cut off, as a shortcut opens only from its from side",
        ));
    }
    if let Some((index, _, key)) = keys().find(|&(.., key)| in_sight[key].is_none()) {
        let problem = format!(
            "its key in \"{}\" cannot be reached without a secret door",
            flow.rooms[key].name
        );
        return Err(flow.error(FlowPart::Link(index), problem));
    }
    match in_sight[plan.exit] {
        Some(_) => Ok(()),
        None => Err(flow.error(
            FlowPart::Room(plan.exit),
            "it is the exit, and cannot be reached without a secret door",
        )),
    }
}
