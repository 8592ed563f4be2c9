//! Where along its side each gate should lie. This is known before the layout, so that the start
//! and the exit can be built near their gates.

use crate::foundation::{Rng, Seed};
use crate::grid::{Cell, Rect, Side};
use crate::recipe::{MapGate, Recipe};

/// Of so many draws, the one is taken that has the start and the exit furthest apart.
const DRAWS: usize = 6;
/// About how far inside the floor's bounds the room of a start or an exit has its middle.
const END_INSET: i32 = 4;

/// For each of the recipe's gates, the porch that it would have if nothing were in the way.
pub(crate) struct GateSites<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) porches: Vec<Rect>,
}

impl<'a> GateSites<'a> {
    pub(crate) fn choose(recipe: &'a Recipe, seed: Seed) -> Self {
        let rng = &mut seed.named("gates").rng();
        let mut best = Self::draw(recipe, rng);
        for _ in 1..DRAWS {
            let other = Self::draw(recipe, rng);
            if other.distance_of_ends() > best.distance_of_ends() {
                best = other;
            }
        }
        best
    }

    /// Spreads the gates of each side evenly in their order, and shifts each a little.
    fn draw(recipe: &'a Recipe, rng: &mut Rng) -> Self {
        let mut porches = Vec::new();
        let mut taken = [0; 4];
        for gate in &recipe.map_gates {
            let count = recipe.gates_on(gate.side).count() as i32;
            let spare = recipe.spare_length_of(gate.side) / count;
            let before = &mut taken[gate.side as usize];
            let shift = rng.between(spare / 5, spare - spare / 5);
            porches.push(porch_at(recipe, gate, *before + shift));
            *before += recipe.porch_width(gate) + recipe.wall_thickness + spare;
        }
        Self { recipe, porches }
    }

    fn distance_of_ends(&self) -> i32 {
        match self.ends([None, None]) {
            [Some(start), Some(exit)] => start.manhattan(exit),
            _ => 0,
        }
    }

    /// Where the layout should have the start and the exit: near their gates, or else as `others`
    /// say, as far as the gates leave floor there.
    pub(crate) fn ends(&self, others: [Option<Cell>; 2]) -> [Option<Cell>; 2] {
        let inner = self.recipe.inside_gates();
        let most_inset = (inner.width().min(inner.height()) - 1) / 2;
        let middles = inner.grown(-most_inset.min(END_INSET + self.recipe.body_size));
        let clear_of_gates = |cell| {
            if self.porches.is_empty() {
                cell
            } else {
                inner.clamp(cell)
            }
        };
        let [mut start, mut exit] = others.map(|end| end.map(clear_of_gates));
        for (gate, porch) in self.recipe.map_gates.iter().zip(&self.porches) {
            if gate.is_start {
                start = Some(middles.clamp(porch.center()));
            } else if gate.is_exit {
                exit = Some(middles.clamp(porch.center()));
            }
        }
        [
            start,
            exit.filter(|_| exit != start || self.porches.is_empty()),
        ]
    }
}

/// The gate's porch, `offset` cells from the first place that its side has.
pub(super) fn porch_at(recipe: &Recipe, gate: &MapGate, offset: i32) -> Rect {
    let inner = recipe.inside_gates();
    let depth = recipe.porch_depth();
    let width = recipe.porch_width(gate);
    let far = recipe.size() - Cell::splat(1 + depth);
    let corner = match gate.side {
        Side::Up => Cell::new(inner.min.x + offset, 1),
        Side::Right => Cell::new(far.x, inner.min.y + offset),
        Side::Down => Cell::new(inner.min.x + offset, far.y),
        Side::Left => Cell::new(1, inner.min.y + offset),
    };
    if gate.side.is_sideways() {
        Rect::new(corner, Cell::new(depth, width))
    } else {
        Rect::new(corner, Cell::new(width, depth))
    }
}
