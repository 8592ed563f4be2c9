//! An undirected graph for rooms and their links. It is stored in flat arrays, which halves the
//! time that a large search waits on memory.

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// Where each node's neighbours start in `neighbors`, and then where the last one's end.
    starts: Vec<u32>,
    neighbors: Vec<u32>,
}

impl Graph {
    pub(crate) fn new(nodes: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let arcs = edges.flat_map(|(a, b)| [(a, b), (b, a)]);
        let mut starts = vec![0; nodes + 1];
        for (from, _) in arcs.clone() {
            starts[from] += 1;
        }
        // Summing up the counts gives the end of each node's part of `neighbors`.
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        // Each part is filled backwards, which moves its entry in `starts` from its end to its
        // start.
        let mut neighbors = vec![0; starts[nodes] as usize];
        for (from, to) in arcs {
            starts[from] -= 1;
            neighbors[starts[from] as usize] = to as u32;
        }
        Self { starts, neighbors }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.neighbors.len() / 2
    }

    pub(crate) fn neighbors(&self, node: usize) -> impl Iterator<Item = usize> {
        let own = self.starts[node] as usize..self.starts[node + 1] as usize;
        self.neighbors[own].iter().map(|&other| other as usize)
    }
}
