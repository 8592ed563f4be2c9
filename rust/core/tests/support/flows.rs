//! The graphs that flows are tested and timed on. Every room is one of five boxes with one entrance a side.

use mapgen_core::Recipe;
use mapgen_core::recipe::{Algorithm, Flow, FlowLink, FlowRoom, LinkKind, Prefab};

/// Each graph of `graphs.txt`, on a map of 40 + 30 x sqrt(rooms) cells a side.
pub(crate) fn recipes() -> impl Iterator<Item = (&'static str, Recipe)> {
    include_str!("graphs.txt")
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, links)| (name, recipe_of(links)))
}

/// `links` is like "0-1 1-2".
pub(crate) fn recipe_of(links: &str) -> Recipe {
    let link = |(from, to): (&str, &str)| FlowLink {
        from: from.into(),
        to: to.into(),
        kind: LinkKind::Open,
        key_room: String::new(),
    };
    let count = 1 + links
        .split([' ', '-'])
        .filter_map(|room| room.parse::<i32>().ok())
        .max()
        .unwrap_or(0);
    let flow = Flow {
        rooms: (0..count)
            .map(|room| FlowRoom::new(&room.to_string(), "box"))
            .collect(),
        links: links
            .split(' ')
            .filter_map(|pair| pair.split_once('-'))
            .map(link)
            .collect(),
        ..Flow::default()
    };
    let side = 40 + (900 * count).isqrt();
    let prefabs = [(7, 7), (9, 7), (11, 9), (13, 9), (15, 11)]
        .map(room)
        .into();
    Recipe {
        algorithm: Algorithm::Flow,
        map_width: side,
        map_height: side,
        max_rooms: count,
        prefabs,
        flows: vec![flow],
        ..Recipe::default()
    }
}

fn room((width, height): (usize, usize)) -> Prefab {
    let half = "#".repeat(width / 2 + 1);
    let floor = ".".repeat(width);
    let wall = format!("{half}+{half}\n");
    let rows = format!("#{floor}#\n").repeat(height / 2);
    let cells = format!("{wall}{rows}+{floor}+\n{rows}{wall}");
    Prefab {
        name: width.to_string(),
        role: "box".into(),
        cells,
        allow_rotation: true,
        ..Prefab::default()
    }
}
