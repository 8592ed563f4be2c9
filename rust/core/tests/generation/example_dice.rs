//! Random rooms that are furnished by hand.

use mapgen_core::Recipe;
use mapgen_core::grid::{Cell, Rect, Side};
use mapgen_core::recipe::{ExampleThing, FurnishedRoom, SpawnRule};

use crate::dice::Dice;

impl Dice {
    /// Gives the kind an example of single things, heaps and rows.
    pub(crate) fn add_example(&mut self, recipe: &mut Recipe, kind: usize) {
        let size = Cell::new(self.between(3, 14), self.between(3, 12));
        let mut rules = Vec::new();
        let mut things = Vec::new();
        let mut held: Vec<Rect> = Vec::new();
        for piece in 0..self.between(1, 10) as usize {
            let occupies_cell = self.pick(&[true, true, true, false]);
            let footprint = Cell::new(self.pick(&[1, 1, 2, 3]), self.pick(&[1, 1, 2]));
            rules.push(SpawnRule {
                name: format!("piece {piece}"),
                kind: recipe.room_kinds[kind].role.clone(),
                is_of_example: true,
                footprint,
                occupies_cell,
                blocks_movement: occupies_cell && self.pick(&[true, true, false]),
                ..SpawnRule::default()
            });
            let free = size - footprint;
            let first = Cell::new(self.between(0, free.x), self.between(0, free.y));
            let step = self.pick(&Side::ALL).step() * self.between(1, 3);
            for index in 0..self.pick(&[1, 1, 2, 6]) {
                let rect = Rect::new(first + step * index, footprint);
                let is_free = !occupies_cell || !held.iter().any(|other| other.intersects(rect));
                if is_free && Rect::of_size(size).encloses(rect) {
                    held.extend(Some(rect).filter(|_| occupies_cell));
                    things.push(thing_at(piece, rect, size));
                }
            }
        }
        recipe.room_kinds[kind].example = vec![FurnishedRoom { size, things }];
        recipe.spawn_rules.splice(0..0, rules);
    }
}

/// In a rectangular room of this size.
pub(crate) fn thing_at(piece: usize, rect: Rect, size: Cell) -> ExampleThing {
    let has_wall = |side: &Side| !Rect::of_size(size).encloses(rect.moved(side.step()));
    ExampleThing {
        piece,
        look: piece,
        at: rect.min,
        walls: Side::ALL.into_iter().filter(has_wall).map(Side::flag).sum(),
    }
}
