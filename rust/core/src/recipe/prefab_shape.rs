//! Reads a prefab's text into floor, walls and gates, for the prefab stage.

use unicode_normalization::UnicodeNormalization;

use super::{
    Feature, FeatureId, Gate, MAX_PREFAB_SIDE, Marker, MinWidths, Orientation, Prefab, feature_id,
};
use crate::foundation::{Error, Result};
use crate::grid::{BitGrid, Cell, Grid, Rect, Regions, Side};
use crate::search::{connected_parts, walking};

/// What one character of a prefab stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Outside,
    Wall,
    Floor,
    Entrance,
}

/// A prefab's cells as drawn, with cell (0, 0) at the first line's first column.
pub struct SymbolGrid(pub Grid<Symbol>);

impl SymbolGrid {
    pub fn to_text(&self) -> String {
        let character = |symbol: &Symbol| match symbol {
            Symbol::Outside => ' ',
            Symbol::Wall => '#',
            Symbol::Floor => '.',
            Symbol::Entrance => '+',
        };
        self.0
            .rows()
            .map(|row| row.iter().map(character).collect())
            .collect::<Vec<String>>()
            .join("\n")
    }

    /// Returns the markers and the features' cells too. An error is the cell at fault, and what is wrong with it.
    fn parse(
        text: &str,
        features: &[Feature],
    ) -> std::result::Result<(Self, [Vec<Marker>; 2]), Flaw> {
        let mut feature_cells = Vec::new();
        let mut drawn = Vec::new();
        let mut markers = Vec::new();
        let text: String = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .nfc()
            .collect();
        for (y, line) in text.split(['\n', '\r']).enumerate() {
            for (x, character) in line.trim_end().chars().enumerate() {
                let cell = Cell::new(x as i32, y as i32);
                let symbol = match character {
                    ' ' | '\u{a0}' => continue,
                    '#' => Symbol::Wall,
                    '+' => Symbol::Entrance,
                    '.' => Symbol::Floor,
                    letter if letter.is_alphabetic() => {
                        markers.push(Marker {
                            name: letter.into(),
                            cell,
                        });
                        Symbol::Floor
                    }
                    '\t' => return Err(Flaw::at(cell, "a tab has no clear width. Use spaces")),
                    other => {
                        let known = "# is wall, . is floor, + is an entrance, a letter is a marker, and a feature in \
map_features may have a symbol";
                        let feature = features
                            .iter()
                            .find(|feature| feature.character() == Some(other));
                        let feature = feature.ok_or_else(|| {
                            Flaw::at(cell, format!("{other:?} has no meaning: {known}"))
                        })?;
                        feature_cells.push(Marker {
                            name: feature.name.clone(),
                            cell,
                        });
                        Symbol::Floor
                    }
                };
                if cell.x.max(cell.y) >= MAX_PREFAB_SIDE {
                    let problem = format!("a prefab can be at most {MAX_PREFAB_SIDE} cells a side");
                    return Err(Flaw::at(cell, problem));
                }
                drawn.push((cell, symbol));
            }
        }
        let bounds = Rect::around(drawn.iter().map(|(cell, _)| *cell));
        let bounds = bounds
            .ok_or_else(|| Flaw::whole("it is empty. Write its cells, or give it a scene"))?;
        let mut symbols = Grid::new(bounds.end, Symbol::Outside);
        drawn
            .into_iter()
            .for_each(|(cell, symbol)| symbols[cell] = symbol);
        Ok((Self(symbols), [markers, feature_cells]))
    }

    fn cells_of(&self, wanted: &[Symbol]) -> BitGrid {
        BitGrid::from_cells(self.0.size(), |cell| wanted.contains(&self.0[cell]))
    }

    fn at(&self, cell: Cell) -> Symbol {
        self.0.get(cell).unwrap_or(Symbol::Outside)
    }

    /// The gate that a connected group of `+` makes, if it leads straight from the floor to the outside.
    fn gate(&self, cells: &[Cell], floor: &BitGrid, bounds: Rect) -> Option<Gate> {
        let group = Rect::around(cells.iter().copied())
            .filter(|group| group.area() == cells.len() as i64)?;
        let innermost = |side: Side| Gate {
            span: group.beside(side.opposite()).moved(side.step()),
            side,
        };
        let mut gates = Side::ALL.map(innermost);
        // Where a group can be read both ways, it is a wide entrance rather than a deep one.
        gates.sort_by_key(|gate| gate.span != group);
        gates.into_iter().find(|gate| {
            let way_out = gate.passage(bounds);
            let flanks = [gate.side.clockwise(), gate.side.clockwise().opposite()];
            floor.all_in(gate.inside(1))
                && way_out
                    .cells()
                    .all(|cell| group.contains(cell) || self.at(cell) == Symbol::Outside)
                && flanks
                    .into_iter()
                    .flat_map(|flank| way_out.beside(flank).cells())
                    .all(|cell| matches!(self.at(cell), Symbol::Wall | Symbol::Outside))
        })
    }
}

struct Flaw {
    cell: Option<Cell>,
    problem: String,
}

impl Flaw {
    fn at(cell: Cell, problem: impl Into<String>) -> Self {
        Self {
            cell: Some(cell),
            problem: problem.into(),
        }
    }

    fn whole(problem: impl Into<String>) -> Self {
        Self {
            cell: None,
            problem: problem.into(),
        }
    }
}

/// A checked prefab, in the coordinates of its text.
#[derive(Clone, Debug)]
pub(crate) struct PrefabShape {
    /// The floor that can be walked on.
    pub floor: BitGrid,
    pub features: Vec<(Cell, FeatureId)>,
    pub walls: BitGrid,
    /// Everything drawn, and the walls that its floor needs.
    pub bounds: Rect,
    pub center: Cell,
    /// The floor that a body can get to.
    pub reached: BitGrid,
    pub gates: Vec<Gate>,
    /// The top left cells of the places where a body fits, but which it cannot get to.
    pub closed_off: Vec<Cell>,
    pub markers: Vec<Marker>,
    pub orientations: Vec<Orientation>,
}

impl PrefabShape {
    pub(crate) fn of(prefab: &Prefab, min: MinWidths, features: &[Feature]) -> Result<Self> {
        Self::read(prefab, min, features).map_err(|Flaw { cell, problem }| {
            let place = cell.map(|cell| format!("line {}, column {}: ", cell.y + 1, cell.x + 1));
            Error::prefab(&prefab.name, place.unwrap_or_default() + &problem)
        })
    }

    fn read(
        prefab: &Prefab,
        min: MinWidths,
        all_features: &[Feature],
    ) -> std::result::Result<Self, Flaw> {
        let (symbols, [mut markers, drawn]) = SymbolGrid::parse(&prefab.cells, all_features)?;
        let mut floor = symbols.cells_of(&[Symbol::Floor]);
        let extent = floor.extent();
        let mut features = Vec::new();
        for Marker { name, cell } in drawn.iter().chain(&prefab.features) {
            let id = feature_id(all_features, name).filter(|_| symbols.at(*cell) == Symbol::Floor);
            let id = id.ok_or_else(|| {
                Flaw::whole(format!(
                    "feature \"{name:.40}\" is unknown, or is not on floor"
                ))
            })?;
            floor.set(
                *cell,
                floor.has(*cell) && all_features[usize::from(id) - 1].walkable,
            );
            features.push((*cell, id));
        }
        let walls = symbols.cells_of(&[Symbol::Wall, Symbol::Entrance]);
        let floor_bounds = extent.filter(|_| floor.count() > 1);
        let floor_bounds =
            floor_bounds.ok_or_else(|| Flaw::whole("it needs at least two floor cells (.)"))?;
        if let Some(run) = connected_parts(&walking(&floor))
            .runs
            .all()
            .iter()
            .find(|run| run.label > 0)
        {
            return Err(Flaw::at(
                run.rect().min,
                "this floor is cut off from the rest. Join the two parts",
            ));
        }
        let bounds = walls
            .cells()
            .map(Rect::of_cell)
            .fold(floor_bounds.grown(min.wall), Rect::union);

        let entrances = Regions::of(&symbols.cells_of(&[Symbol::Entrance]));
        if entrances.areas.is_empty() {
            let problem =
                "it has no entrance. Put a + in its outer wall, or a Marker2D named entrance";
            return Err(Flaw::whole(problem));
        }
        let gate = |cells: &Vec<Cell>| {
            let problem =
                "an entrance needs floor behind it, wall at both ends and a straight way out";
            symbols
                .gate(cells, &floor, bounds)
                .ok_or_else(|| Flaw::at(cells[0], problem))
        };
        let gates: Vec<Gate> = entrances
            .cells()
            .iter()
            .map(gate)
            .collect::<std::result::Result<_, _>>()?;
        let reached = body_positions(&floor, &gates, min.body)?;
        let closed_off = floor
            .clone()
            .square_corners(min.body)
            .without(&reached)
            .cells()
            .collect();

        if let Some(stray) = prefab.markers.iter().find(|marker| !floor.has(marker.cell)) {
            return Err(Flaw::whole(format!(
                "marker \"{}\" is not on floor",
                stray.name
            )));
        }
        markers.extend(prefab.markers.iter().cloned());

        let middle = floor_bounds.center();
        let reached = reached.squares(min.body);
        let center = reached
            .cells()
            .min_by_key(|cell| cell.distance_squared(middle))
            .unwrap_or(middle);
        let allowed = (0..8)
            .filter(|i| (prefab.allow_mirror || *i < 4) && (prefab.allow_rotation || i % 4 == 0));
        let orientations = allowed
            .map(|i| Orientation {
                mirrored: i >= 4,
                quarter_turns: i % 4,
            })
            .collect();
        Ok(Self {
            floor,
            features,
            walls,
            bounds,
            center,
            reached,
            gates,
            closed_off,
            markers,
            orientations,
        })
    }
}

/// The top left cells of the places that a body can get to. Each entrance must let it in, and lead to the others.
fn body_positions(
    floor: &BitGrid,
    gates: &[Gate],
    body: i32,
) -> std::result::Result<BitGrid, Flaw> {
    let regions = connected_parts(&walking(&floor.clone().square_corners(body)));
    let region_behind = |gate: &Gate| regions.runs.label_at(gate.inside(body).min);
    for gate in gates {
        let problem = if gate.width() < body {
            format!(
                "this entrance is {} wide, but body_size is {body}. Widen it",
                gate.width()
            )
        } else if !floor.all_in(gate.inside(body)) {
            format!("body_size is {body}, so this entrance needs floor that deep behind it")
        } else if region_behind(gate) != region_behind(&gates[0]) {
            format!(
                "body_size is {body}, and the way from this entrance to the first is narrower. Widen it"
            )
        } else {
            continue;
        };
        return Err(Flaw::at(gate.span.min, problem));
    }
    Ok(regions.to_bits(floor.size(), |region| {
        Some(region) == gates.first().and_then(region_behind)
    }))
}

impl Prefab {
    /// Whether its cells make a room that can be entered.
    pub fn has_valid_cells(&self) -> bool {
        PrefabShape::of(self, MinWidths::ONE, &[]).is_ok()
    }
}
