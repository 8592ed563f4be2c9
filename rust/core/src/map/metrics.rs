//! The numbers that sum up a map, which the editor's status line and gallery show.

use super::Map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metrics {
    pub rooms: usize,
    /// The links that join the rooms. A network of corridors with n rooms on it counts as n - 1.
    pub links: usize,
    /// The rooms on the shortest route from the start to the exit.
    pub main_path: usize,
    /// The independent loops that lead through rooms.
    pub loops: usize,
    pub dead_ends: usize,
}

impl Map {
    pub fn metrics(&self) -> Metrics {
        let rooms = &self.rooms.list;
        let graph = &self.rooms.graph;
        let corridor_networks = graph.node_count() - rooms.len();
        Metrics {
            rooms: rooms.len(),
            links: graph.edge_count().saturating_sub(corridor_networks),
            main_path: self.rooms.main_path.len(),
            loops: (graph.edge_count() + 1).saturating_sub(graph.node_count()),
            dead_ends: rooms.iter().filter(|room| room.is_dead_end()).count(),
        }
    }
}
