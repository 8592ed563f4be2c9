//! Spreads each of the user's marks to the cells that have the same tiles.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{BitGrid, Cell};
use crate::recipe::PLATFORM;
use crate::tiles::LayerTile;
use crate::tiles::example::Label;
use crate::tiles::example::level::ExampleLevel;

/// The cells that the marks give each label to.
pub(super) struct Marks {
    pub floor: BitGrid,
    pub walls: BitGrid,
    pub doors: BitGrid,
    pub props: BitGrid,
    pub ignored: BitGrid,
    pub features: BTreeMap<String, BitGrid>,
}

impl Marks {
    /// Where cells with the same tiles have different marks, the nearest mark wins.
    pub(super) fn of(level: &ExampleLevel) -> Self {
        let painting = &level.painting;
        let size = painting.cells.size();
        let area = painting.painted_area();
        let node_cells: BTreeSet<Cell> = level.nodes.iter().map(|node| node.cell).collect();
        let mut on_nodes = BTreeMap::new();
        let mut by_tile = BTreeMap::<Option<LayerTile>, Vec<(Cell, &Label)>>::new();
        for (&place, label) in &level.marks {
            let cell = place - painting.corner;
            if !area.contains(cell) {
                continue;
            }
            // On a node, these marks mean the node, and not the floor that it stands on.
            if node_cells.contains(&place)
                && matches!(label, Label::Door | Label::Prop | Label::Ignore)
            {
                on_nodes.insert(cell, label);
            } else {
                let tile = top_tile(painting.stack(cell));
                by_tile.entry(tile).or_default().push((cell, label));
            }
        }

        let mut marks = Self {
            floor: BitGrid::new(size),
            walls: BitGrid::new(size),
            doors: BitGrid::new(size),
            props: BitGrid::new(size),
            ignored: BitGrid::new(size),
            features: BTreeMap::new(),
        };
        for (&cell, label) in &on_nodes {
            marks.cells_of(label).set(cell, true);
        }
        let is_platform = |stack: usize| {
            let stack = &painting.stacks[stack];
            stack.iter().any(|&tile| level.art.facts(tile).is_one_way)
                && !level.art.collides(stack)
                && !by_tile.contains_key(&top_tile(stack))
        };
        let platforms = painting.cells_where(is_platform);
        // One-way tiles that never lie side by side are a slope or an ornament.
        if platforms.rows().any(|row| row.width() > 1) {
            marks.features.insert(PLATFORM.into(), platforms);
        } else {
            marks.props.add(&platforms);
        }
        if by_tile.is_empty() {
            return marks;
        }
        // Where all marks on a tile agree, one is enough, which shortens the search for the
        // nearest.
        for given in by_tile.values_mut() {
            let (_, first_label) = given[0];
            if given.iter().all(|&(_, label)| label == first_label) {
                given.truncate(1);
            }
        }
        for cell in area.cells().filter(|cell| !on_nodes.contains_key(cell)) {
            let Some(given) = by_tile.get(&top_tile(painting.stack(cell))) else {
                continue;
            };
            let nearest = given
                .iter()
                .min_by_key(|(other, _)| other.distance_squared(cell));
            if let Some((_, label)) = nearest {
                marks.cells_of(label).set(cell, true);
            }
        }
        marks
    }

    pub(super) fn all_features(&self) -> BitGrid {
        let mut all = BitGrid::new(self.floor.size());
        for cells in self.features.values() {
            all.add(cells);
        }
        all
    }

    /// The cells that are marked as floor, wall, door or a feature. No guess may overrule those
    /// marks.
    pub(super) fn settled(&self) -> BitGrid {
        let mut settled = self.all_features();
        for cells in [&self.floor, &self.walls, &self.doors] {
            settled.add(cells);
        }
        settled
    }

    pub(super) fn into_labels(self) -> impl Iterator<Item = (Label, BitGrid)> {
        let plain = Label::PLAIN.into_iter().zip([
            self.floor,
            self.walls,
            self.doors,
            self.props,
            self.ignored,
        ]);
        let features = self
            .features
            .into_iter()
            .map(|(name, cells)| (Label::Feature(name), cells));
        plain.chain(features)
    }

    fn cells_of(&mut self, label: &Label) -> &mut BitGrid {
        match label {
            Label::Floor => &mut self.floor,
            Label::Wall => &mut self.walls,
            Label::Door => &mut self.doors,
            Label::Prop => &mut self.props,
            Label::Ignore => &mut self.ignored,
            // Outdoors, an example's floor is the meadow, and its walls are the mountains.
            Label::Feature(name) if name.eq_ignore_ascii_case("meadow") => &mut self.floor,
            Label::Feature(name) if name.eq_ignore_ascii_case("mountain") => &mut self.walls,
            Label::Feature(name) => self
                .features
                .entry(name.clone())
                .or_insert_with(|| BitGrid::new(self.floor.size())),
        }
    }
}

/// The stack's top tile without its flips. The ground under a wall often varies, so only the top
/// tile says what a cell is.
pub(super) fn top_tile(stack: &[LayerTile]) -> Option<LayerTile> {
    stack
        .last()
        .map(|&(layer, tile)| (layer, tile.untransformed()))
}
