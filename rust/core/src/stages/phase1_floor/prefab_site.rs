//! A prefab that is parsed, and laid down somewhere. The prefab stage and the layouts that place prefabs share it.

use crate::draft::{Draft, DraftRoom, FloorKind, Joining};
use crate::foundation::Rng;
use crate::grid::{Cell, Rect};
use crate::map::PlacedPrefab;
use crate::recipe::{Gate, Marker, MinWidths, Orientation, Placement, Prefab, PrefabShape};

/// A prefab's settings beside its parsed cells.
pub(crate) struct ParsedPrefab<'a> {
    /// In the recipe's prefabs.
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
    for (room, placed) in draft
        .rooms()
        .iter()
        .filter_map(|room| Some((room, room.prefab.as_ref()?)))
    {
        let own = (0..copies.len()).filter(|&copy| copies[copy].parsed.index == placed.index);
        own.min_by_key(|&copy| copies[copy].zone != room.zone)
            .map(|copy| copies.remove(copy));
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

    pub(crate) fn locate(&self, cell: Cell) -> Cell {
        self.orientation.apply(cell) + self.offset
    }

    pub(crate) fn center(&self) -> Cell {
        self.locate(self.parsed.shape.center)
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.orientation
            .apply_to_rect(self.parsed.shape.bounds)
            .moved(self.offset)
    }

    pub(crate) fn gates(&self) -> impl Iterator<Item = Gate> {
        let gates = self.parsed.shape.gates.iter();
        gates.map(|&gate| self.orientation.apply_to_gate(gate).moved(self.offset))
    }

    /// At the map's corner, in one of the orientations that it allows.
    pub(crate) fn turned(parsed: &'a ParsedPrefab<'a>, rng: &mut Rng) -> Self {
        Self::at(
            parsed,
            rng.pick(&parsed.shape.orientations).unwrap_or_default(),
            Cell::default(),
        )
    }

    /// Adds the room to the draft, whose cells there must be free.
    pub(crate) fn build(&self, draft: &mut Draft, zone: usize, joining: Joining) {
        let ParsedPrefab {
            index,
            prefab,
            shape,
        } = self.parsed;
        for cell in shape.floor.cells() {
            draft.dig(FloorKind::Room, Rect::of_cell(self.locate(cell)));
        }
        let marker = |marker: &Marker| Marker {
            name: marker.name.clone(),
            cell: self.locate(marker.cell),
        };
        let placed = PlacedPrefab {
            index: *index,
            placement: prefab.placement,
            orientation: self.orientation,
            offset: self.offset,
            markers: shape.markers.iter().map(marker).collect(),
            walls: shape.walls.cells().map(|cell| self.locate(cell)).collect(),
            features: shape
                .features
                .iter()
                .map(|&(cell, id)| (self.locate(cell), id))
                .collect(),
        };
        let MinWidths { wall, body } = draft.min_widths();
        let turned = |&corner: &Cell| {
            self.orientation
                .apply_to_rect(Rect::square(corner, body))
                .min
                + self.offset
        };
        draft.close_off(shape.closed_off.iter().map(turned));
        draft.add_room(DraftRoom {
            gates: Some(self.gates().collect()),
            dead_end: matches!(prefab.placement, Placement::DeadEnd | Placement::Exit),
            prefab: Some(Box::new(placed)),
            ..DraftRoom::new(
                self.bounds().grown(-wall),
                wall,
                self.center(),
                zone,
                joining,
            )
        });
    }
}
