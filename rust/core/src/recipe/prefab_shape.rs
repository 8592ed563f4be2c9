//! Reads a prefab into floor, walls and gates for the prefab stage, and checks that they make a
//! room.

use super::symbols::{Flaw, PrefabText, Symbol, SymbolGrid};
use super::{Feature, FeatureId, Gate, Marker, MinWidths, Orientation, Prefab, Ways, feature_id};
use crate::foundation::Error;
use crate::grid::{BitGrid, Cell, Rect, Regions, Side};
use crate::search::{connected_parts, walking};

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
    /// In a side view, the cells on which the player can get to stand. The prefab stage finds them.
    pub ground: Vec<Cell>,
    /// The entrances that corridors may use.
    pub gates: Vec<Gate>,
    pub ways: Ways,
    /// Whether corridors must keep to one entrance, whatever the placement is.
    pub is_dead_end: bool,
    /// The top left cells of the places where a body fits, but which it cannot get to.
    pub closed_off: Vec<Cell>,
    pub markers: Vec<Marker>,
    pub orientations: Vec<Orientation>,
}

impl PrefabShape {
    pub(crate) fn of(prefab: &Prefab, min: MinWidths, features: &[Feature]) -> Result<Self, Error> {
        Self::read(prefab, min, features).map_err(|Flaw { cell, problem }| {
            let message = match cell {
                Some(cell) => format!("line {}, column {}: {problem}", cell.y + 1, cell.x + 1),
                None => problem,
            };
            Error::prefab(&prefab.name, message)
        })
    }

    /// Leaves corridors one way in, and no other entrance.
    pub(crate) fn keep_to_way_in(&mut self) {
        if self.ways.has_direction() {
            self.gates.retain(|gate| self.ways.ins.contains(gate));
            self.is_dead_end = true;
        }
    }

    /// Keeps corridors off the ways in, if there is a way out.
    pub(crate) fn keep_off_ways_in(&mut self) {
        if !self.ways.outs.is_empty() {
            self.gates.retain(|gate| !self.ways.ins.contains(gate));
        }
    }

    fn read(prefab: &Prefab, min: MinWidths, all_features: &[Feature]) -> Result<Self, Flaw> {
        let PrefabText {
            symbols,
            mut markers,
            feature_cells,
        } = PrefabText::parse(&prefab.cells, all_features)?;

        let mut floor = symbols.cells_of(&[Symbol::Floor]);
        // The bounds include floor that a feature makes unwalkable, so they are measured first.
        let floor_extent = floor.extent();
        let mut features = Vec::new();
        for marker in feature_cells.iter().chain(&prefab.features) {
            let id = feature_at(marker, &symbols, all_features)?;
            if !all_features[usize::from(id) - 1].walkable {
                floor.set(marker.cell, false);
            }
            features.push((marker.cell, id));
        }
        let floor_bounds = match floor_extent {
            Some(extent) if floor.count() > 1 => extent,
            _ => return Err(Flaw::whole("it needs at least two floor cells (.)")),
        };
        check_connected(&floor)?;

        let walls = symbols.cells_of(&[Symbol::Wall, Symbol::Entrance]);
        let bounds = walls
            .cells()
            .map(Rect::of_cell)
            .fold(floor_bounds.grown(min.wall), Rect::union);
        let gates = find_gates(&symbols, &floor, bounds)?;

        let all_positions = floor.clone().square_corners(min.body);
        let reached_positions = positions_in_reach(&all_positions, &floor, &gates, min.body)?;
        let closed_off = all_positions.without(&reached_positions).cells().collect();
        let reached = reached_positions.squares(min.body);
        let middle = floor_bounds.center();
        let center = reached
            .cells()
            .min_by_key(|cell| cell.distance_squared(middle))
            .unwrap_or(middle);

        for marker in &prefab.markers {
            if !floor.has(marker.cell) {
                let problem = format!("marker \"{}\" is not on floor", marker.name);
                return Err(Flaw::whole(problem));
            }
            markers.push(marker.clone());
        }
        Ok(Self {
            floor,
            features,
            walls,
            bounds,
            center,
            reached,
            ground: Vec::new(),
            ways: Ways::of(&prefab.direction, &gates, bounds)?,
            is_dead_end: false,
            gates,
            closed_off,
            markers,
            orientations: allowed_orientations(prefab),
        })
    }
}

/// The id of the feature that the marker names. The marker must be on floor.
fn feature_at(
    marker: &Marker,
    symbols: &SymbolGrid,
    features: &[Feature],
) -> Result<FeatureId, Flaw> {
    let Marker { name, cell } = marker;
    match feature_id(features, name) {
        Some(id) if symbols.at(*cell) == Symbol::Floor => Ok(id),
        _ => Err(Flaw::whole(format!(
            "feature \"{name:.40}\" is unknown, or is not on floor"
        ))),
    }
}

fn check_connected(floor: &BitGrid) -> Result<(), Flaw> {
    let parts = connected_parts(&walking(floor));
    if let Some(run) = parts.runs.all().iter().find(|run| run.label > 0) {
        let problem = "this floor is cut off from the rest. Join the two parts";
        return Err(Flaw::at(run.rect().min, problem));
    }
    Ok(())
}

/// A gate for each connected group of `+`. There must be at least one.
fn find_gates(symbols: &SymbolGrid, floor: &BitGrid, bounds: Rect) -> Result<Vec<Gate>, Flaw> {
    let entrances = Regions::of(&symbols.cells_of(&[Symbol::Entrance]));
    if entrances.areas.is_empty() {
        let problem = "it has no entrance. Put a + in its outer wall, or a Marker2D named entrance";
        return Err(Flaw::whole(problem));
    }
    let mut gates = Vec::new();
    for cells in entrances.cells() {
        let Some(gate) = gate_of(&cells, symbols, floor, bounds) else {
            let problem =
                "an entrance needs floor behind it, wall at both ends and a straight way out";
            return Err(Flaw::at(cells[0], problem));
        };
        gates.push(gate);
    }
    Ok(gates)
}

/// The gate that a connected group of `+` makes, if the group is a rectangle that leads straight
/// from the floor to the outside.
fn gate_of(cells: &[Cell], symbols: &SymbolGrid, floor: &BitGrid, bounds: Rect) -> Option<Gate> {
    let group = Rect::around(cells.iter().copied())?;
    if group.area() != cells.len() as i64 {
        return None;
    }
    // For each side that the group might lead out by, the gate is its innermost line of cells.
    let mut candidates = Side::ALL.map(|side| Gate {
        span: group.beside(side.opposite()).moved(side.step()),
        side,
    });
    // Where a group can be read both ways, it is a wide entrance rather than a deep one.
    candidates.sort_by_key(|gate| gate.span != group);

    let is_clear = |cell: Cell| group.contains(cell) || symbols.at(cell) == Symbol::Outside;
    let is_solid = |cell: Cell| matches!(symbols.at(cell), Symbol::Wall | Symbol::Outside);
    candidates.into_iter().find(|gate| {
        let way_out = gate.passage(bounds);
        let right_flank = way_out.beside(gate.side.clockwise());
        let left_flank = way_out.beside(gate.side.clockwise().opposite());
        floor.all_in(gate.inside(1))
            && way_out.cells().all(is_clear)
            && right_flank.cells().all(is_solid)
            && left_flank.cells().all(is_solid)
    })
}

/// The positions that a body can get to from the entrances. A position is the top left cell of a
/// place where the body fits. Each entrance must let the body in, and lead to the others.
fn positions_in_reach(
    all_positions: &BitGrid,
    floor: &BitGrid,
    gates: &[Gate],
    body: i32,
) -> Result<BitGrid, Flaw> {
    let regions = connected_parts(&walking(all_positions));
    let region_behind = |gate: &Gate| regions.runs.label_at(gate.inside(body).min);
    let first_region = gates.first().and_then(region_behind);
    for gate in gates {
        let width = gate.width();
        let problem = if width < body {
            format!("this entrance is {width} wide, but body_size is {body}. Widen it")
        } else if !floor.all_in(gate.inside(body)) {
            format!("body_size is {body}, so this entrance needs floor that deep behind it")
        } else if region_behind(gate) != first_region {
            format!(
                "body_size is {body}, and the way from this entrance to the first is narrower. \
                 Widen it"
            )
        } else {
            continue;
        };
        return Err(Flaw::at(gate.span.min, problem));
    }
    Ok(regions.to_bits(floor.size(), |region| Some(region) == first_region))
}

fn allowed_orientations(prefab: &Prefab) -> Vec<Orientation> {
    let mut orientations = Vec::new();
    for mirrored in [false, true] {
        for quarter_turns in 0..4 {
            let is_allowed =
                (prefab.allow_mirror || !mirrored) && (prefab.allow_rotation || quarter_turns == 0);
            if is_allowed {
                orientations.push(Orientation {
                    mirrored,
                    quarter_turns,
                });
            }
        }
    }
    orientations
}

impl Prefab {
    /// Whether its cells make a room that can be entered.
    pub fn has_valid_cells(&self) -> bool {
        PrefabShape::of(self, MinWidths::ONE, &[]).is_ok()
    }
}
