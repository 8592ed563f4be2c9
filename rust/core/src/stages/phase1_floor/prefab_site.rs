//! Parsed prefabs, and their places in the map. The prefab stage shares these with the layouts that
//! place prefabs.

use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect};
use crate::map::PlacedPrefab;
use crate::recipe::{Gate, Marker, MinWidths, Orientation, Placement, Prefab, PrefabShape, Ways};

/// A prefab's settings beside its parsed cells.
#[derive(Clone)]
pub(crate) struct ParsedPrefab<'a> {
    /// An index into the recipe's prefabs.
    pub index: usize,
    pub prefab: &'a Prefab,
    pub shape: PrefabShape,
}

/// One copy of a prefab that the map should get.
#[derive(Clone, Copy)]
pub(crate) struct PrefabCopy<'a> {
    pub parsed: &'a ParsedPrefab<'a>,
    pub zone: usize,
}

/// The copies that are not in the draft yet.
pub(crate) fn unplaced<'a>(copies: &[PrefabCopy<'a>], draft: &Draft) -> Vec<PrefabCopy<'a>> {
    let mut copies = copies.to_vec();
    for room in draft.rooms() {
        let Some(placed) = &room.prefab else {
            continue;
        };
        // The room stands for one copy of its prefab, if possible one that was meant for its zone.
        let built = (0..copies.len())
            .filter(|&index| copies[index].parsed.index == placed.index)
            .min_by_key(|&index| copies[index].zone != room.zone);
        if let Some(index) = built {
            copies.remove(index);
        }
    }
    copies
}

/// A prefab, turned and moved to a place in the map.
#[derive(Clone, Copy)]
pub(crate) struct PrefabSite<'a> {
    pub parsed: &'a ParsedPrefab<'a>,
    pub orientation: Orientation,
    offset: Cell,
}

impl<'a> PrefabSite<'a> {
    /// The prefab with the top left corner of its bounds at `corner`.
    pub(crate) fn at(parsed: &'a ParsedPrefab<'a>, orientation: Orientation, corner: Cell) -> Self {
        Self {
            parsed,
            orientation,
            offset: corner - orientation.apply_to_rect(parsed.shape.bounds).min,
        }
    }

    pub(crate) fn moved(self, by: Cell) -> Self {
        Self {
            offset: self.offset + by,
            ..self
        }
    }

    /// Where one of the prefab's own cells lies in the map.
    pub(crate) fn locate(&self, cell: Cell) -> Cell {
        self.orientation.apply(cell) + self.offset
    }

    pub(crate) fn center(&self) -> Cell {
        self.locate(self.parsed.shape.center)
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.locate_rect(self.parsed.shape.bounds)
    }

    pub(crate) fn gates(&self) -> impl Iterator<Item = Gate> {
        let gates = self.parsed.shape.gates.iter();
        gates.map(|&gate| self.locate_gate(gate))
    }

    pub(crate) fn ways(&self) -> Ways {
        self.parsed
            .shape
            .ways
            .converted(|gate| self.locate_gate(gate))
    }

    fn locate_gate(&self, gate: Gate) -> Gate {
        self.orientation.apply_to_gate(gate).moved(self.offset)
    }

    /// The prefab at the map's corner, in a random one of the orientations that it allows.
    pub(crate) fn turned(parsed: &'a ParsedPrefab<'a>, rng: &mut Rng) -> Self {
        let orientation = rng.pick(&parsed.shape.orientations).unwrap_or_default();
        Self::at(parsed, orientation, Cell::default())
    }

    /// Adds the room to the draft, whose cells there must be free.
    pub(crate) fn build(&self, draft: &mut Draft, zone: usize, joining: Joining) {
        let shape = &self.parsed.shape;
        let MinWidths { wall, body } = draft.min_widths();
        for cell in shape.floor.cells() {
            draft.dig(FloorKind::Room, Rect::of_cell(self.locate(cell)));
        }
        // A body's position is its top left cell, which is another of its cells after a turn.
        let locate_body = |&position: &Cell| self.locate_rect(Rect::square(position, body)).min;
        draft.close_off(shape.closed_off.iter().map(locate_body));

        let placement = self.parsed.prefab.placement;
        let interior = self.bounds().grown(-wall);
        draft.add_room(DraftRoom {
            gates: Some(self.gates().collect()),
            dead_end: shape.is_dead_end
                || matches!(placement, Placement::DeadEnd | Placement::Exit),
            prefab: Some(Box::new(self.to_placed())),
            ..DraftRoom::new(interior, wall, self.center(), zone, joining)
        });
    }

    /// What the finished map keeps of the prefab.
    fn to_placed(self) -> PlacedPrefab {
        let shape = &self.parsed.shape;
        let locate_marker = |marker: &Marker| Marker {
            name: marker.name.clone(),
            cell: self.locate(marker.cell),
        };
        PlacedPrefab {
            index: self.parsed.index,
            placement: self.parsed.prefab.placement,
            orientation: self.orientation,
            offset: self.offset,
            ground: shape.ground.iter().map(|&cell| self.locate(cell)).collect(),
            markers: shape.markers.iter().map(locate_marker).collect(),
            ways: self.ways(),
            walls: shape.walls.cells().map(|cell| self.locate(cell)).collect(),
            features: shape
                .features
                .iter()
                .map(|&(cell, id)| (self.locate(cell), id))
                .collect(),
        }
    }

    fn locate_rect(&self, rect: Rect) -> Rect {
        self.orientation.apply_to_rect(rect).moved(self.offset)
    }
}
