//! Walls up the doorways that a lock may not have, with the corridors that led only to them.

use crate::draft::Draft;
use crate::grid::{BitGrid, Rect, Regions, Side};

/// A doorway of a barrier.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    pub door: Rect,
    /// The way from the start's side to the exit's.
    pub way: Side,
}

/// `floor` without these doorways. The cells in `kept` stay floor.
pub(super) fn without_doorways(
    draft: &Draft,
    floor: &BitGrid,
    doorways: &[Passing],
    kept: &BitGrid,
) -> BitGrid {
    let mut corridors = draft.corridors().without(draft.organic());
    corridors.remove(&draft.unchangeable_cells());
    let mut mason = Mason {
        floor: floor.clone(),
        corridors,
        spared: draft.room_floor().clone(),
        thickness: draft.wall_thickness(),
    };
    mason.spared.add(kept);
    // A gate's passage looks like a blind corridor.
    for &part in draft.map_gates().iter().flat_map(|gate| &gate.parts) {
        mason.spared.fill(part);
        mason.corridors.erase(part);
    }
    for doorway in doorways {
        mason.floor.erase(doorway.door);
        mason.fill_stub(doorway.door, doorway.way);
        mason.fill_stub(doorway.door, doorway.way.opposite());
    }
    mason.fill_blind_corridors(&floor.without(&mason.floor));
    mason.floor
}

struct Mason {
    floor: BitGrid,
    corridors: BitGrid,
    spared: BitGrid,
    thickness: i32,
}

impl Mason {
    /// Fills the passage beyond `tip`, round its bends, until it forks or widens. Organic floor is
    /// filled only as deep as a wall is thick.
    fn fill_stub(&mut self, mut tip: Rect, mut way: Side) {
        for depth in 1.. {
            let line = tip.beside(way);
            let may_fill = depth < self.thickness || self.corridors.all_in(line);
            if may_fill && self.is_plain_stretch(line, way) {
                self.floor.erase(line);
                tip = line;
                continue;
            }
            let corner = line.extended(way, line.area() as i32 - 1);
            let Some(onwards) = self.way_out_of_bend(corner) else {
                return;
            };
            self.floor.erase(corner);
            tip = corner;
            way = onwards;
        }
    }

    /// Whether the line lies across a passage, from wall to wall.
    fn is_plain_stretch(&self, line: Rect, way: Side) -> bool {
        self.floor.all_in(line)
            && !self.spared.any_in(line)
            && self.floor.count_in(line.widened(way, 1)) == line.area()
    }

    /// The one side on which a square of corridor still has floor.
    fn way_out_of_bend(&self, square: Rect) -> Option<Side> {
        let is_corridor = self.floor.all_in(square) && self.corridors.all_in(square);
        if !is_corridor || self.spared.any_in(square) {
            return None;
        }
        let mut open = Side::ALL
            .into_iter()
            .filter(|&side| self.floor.any_in(square.beside(side)));
        let only = open.next()?;
        open.next().is_none().then_some(only)
    }

    /// Fills each network of corridors that touches the `filled` cells and has one way in at most.
    fn fill_blind_corridors(&mut self, filled: &BitGrid) {
        let corridors = self.floor.shared_with(&self.corridors);
        let networks = Regions::of(&corridors);
        let beside_other_floor = self.floor.without(&corridors).with_neighbors();
        let mut ways_in = vec![0; networks.areas.len()];
        for mouth in Regions::of(&corridors.shared_with(&beside_other_floor)).cells() {
            if let Some(network) = networks.runs.label_at(mouth[0]) {
                ways_in[network as usize] += 1;
            }
        }
        let beside_filled = filled.with_neighbors();
        let mut is_cut = vec![false; networks.areas.len()];
        let mut is_spared = vec![false; networks.areas.len()];
        for run in networks.runs.all() {
            is_cut[run.label as usize] |= beside_filled.any_in(run.rect());
            is_spared[run.label as usize] |= self.spared.any_in(run.rect());
        }
        let blind = networks.to_bits(self.floor.size(), |network| {
            let network = network as usize;
            is_cut[network] && !is_spared[network] && ways_in[network] <= 1
        });
        self.floor.remove(&blind);
    }
}
