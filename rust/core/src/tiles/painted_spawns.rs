//! Which spawns are painted as tiles or meshes, and when they appear.

use crate::grid::{Cell, Rect};
use crate::map::{Change, Map, RoomId, Spawn};

/// When a painted spawn appears. In a chunk, all do at once.
#[derive(Clone, Copy, PartialEq)]
pub enum PieceShown {
    Always,
    OnceEntered,
    OnceCleared,
}

#[derive(Clone, Default)]
pub struct PaintedSpawns {
    /// One for each of the recipe's spawn rules, or none at all if no rule is painted.
    rules: Vec<Option<PieceShown>>,
    /// How far from its footprint a spawn may be painted.
    reach: i32,
}

impl PaintedSpawns {
    pub fn new(mut rules: Vec<Option<PieceShown>>, reach: i32) -> Self {
        if rules.iter().all(Option::is_none) {
            rules.clear();
        }
        Self { rules, reach }
    }

    /// The areas of `map` in which the change adds or removes a painted spawn.
    pub fn affected_by(&self, map: &Map, change: Change) -> Vec<Rect> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let changed = match change {
            Change::SpawnRemoved(id) => {
                let index = map.spawn_index().with_id(id);
                Vec::from_iter(index.map(|index| &map.generated_spawns()[index]))
            }
            Change::Entered(room) => self.waiting_in(map, room),
            _ => Vec::new(),
        };
        changed
            .into_iter()
            .filter(|spawn| self.paints_rule(spawn.rule))
            .map(|spawn| spawn.area().grown(self.reach))
            .collect()
    }

    pub fn paints_rule(&self, rule: usize) -> bool {
        self.moment_of(rule).is_some()
    }

    /// Whether some of the room's spawns are yet to appear at this moment.
    pub fn has_unshown(&self, map: &Map, room: RoomId, moment: PieceShown) -> bool {
        self.waiting_in(map, room).into_iter().any(|spawn| {
            self.moment_of(spawn.rule) == Some(moment)
                && !self.shows(map, spawn)
                && !map.is_removed(spawn.id)
        })
    }

    /// The spawns that are shown now, and may reach onto the cell.
    #[inline]
    pub(super) fn shown_near<'a>(&self, map: &'a Map, cell: Cell) -> Vec<&'a Spawn> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let near = map
            .spawn_index()
            .touching(Rect::of_cell(cell).grown(self.reach))
            .into_iter();
        near.map(|index| &map.generated_spawns()[index])
            .filter(|spawn| self.shows(map, spawn))
            .collect()
    }

    fn moment_of(&self, rule: usize) -> Option<PieceShown> {
        *self.rules.get(rule)?
    }

    fn shows(&self, map: &Map, spawn: &Spawn) -> bool {
        let is_due = match self.moment_of(spawn.rule) {
            None => return false,
            Some(PieceShown::Always) => true,
            Some(PieceShown::OnceEntered) => map.visit(spawn.room).is_some(),
            Some(PieceShown::OnceCleared) => map.is_cleared(spawn.room),
        };
        (is_due || !map.has_border) && !map.is_removed(spawn.id)
    }

    /// The room's painted spawns that wait, or did so.
    fn waiting_in<'a>(&self, map: &'a Map, room: RoomId) -> Vec<&'a Spawn> {
        let waits = |rule| {
            self.moment_of(rule)
                .is_some_and(|moment| moment != PieceShown::Always)
        };
        if !map.has_border || !(0..self.rules.len()).any(waits) {
            return Vec::new();
        }
        // A door's spawn lies in the room's wall.
        let walls = map.recipe().wall_thickness;
        let area = map.rooms()[room].rect.grown(walls);
        let near = map.spawn_index().touching(area).into_iter();
        near.map(|index| &map.generated_spawns()[index])
            .filter(|spawn| spawn.room == room && waits(spawn.rule))
            .collect()
    }
}
