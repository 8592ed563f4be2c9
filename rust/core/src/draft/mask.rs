//! The cells that are decided before any stage runs. The sketch stage sets them.
//!
//! Other stages know nothing of sketches. They ask the draft where they may build and dig, and it
//! answers with the mask in mind. Without a mask, every cell is free.

use std::rc::Rc;

use super::Draft;
use crate::grid::{BitGrid, Cell, Rect};
use crate::recipe::FeatureId;

pub(crate) struct Mask {
    /// Where no layout and no prefab may build.
    pub reserved: BitGrid,
    /// The reserved cells that must be walkable.
    pub floor: BitGrid,
    /// The reserved cells that nothing may ever dig.
    pub solid: BitGrid,
    /// The reserved cells that have a feature. Those that cannot be walked on are not `floor`.
    pub features: Vec<(Cell, FeatureId)>,
    /// The bounds of the rooms that will be made of `floor`.
    pub rooms: Vec<Rect>,
}

#[derive(Default)]
pub(super) struct FixedCells {
    mask: Option<Rc<Mask>>,
    spared_by_tunnels: Option<BitGrid>,
    features: Vec<(Cell, FeatureId)>,
    lakes: Option<BitGrid>,
}

impl Draft {
    /// Keeps the layouts and the prefabs off the mask's reserved cells.
    pub(crate) fn apply_mask(&mut self, mask: Rc<Mask>) {
        self.floor.keep_out.add(&mask.reserved);
        self.fixed.mask = Some(mask);
    }

    /// For the outdoors, whose land goes on over the reserved cells.
    pub(crate) fn mask(&self) -> Option<Rc<Mask>> {
        self.fixed.mask.clone()
    }

    /// Digs the mask's floor, and lets corridors and tunnels through all but its solid cells.
    pub(crate) fn open_mask(&mut self) {
        if let Some(mask) = &self.fixed.mask {
            self.floor.keep_out.remove(&mask.reserved);
            self.floor.keep_out.add(&mask.solid);
            self.floor.organic.add(&mask.floor);
        }
    }

    /// Keeps tunnels out of this rock. Later stages may still dig it.
    pub(crate) fn spare_from_tunnels(&mut self, cells: BitGrid) {
        self.fixed.spared_by_tunnels = Some(cells);
    }

    /// `lakes` are the cells of those features that cannot be walked on.
    pub(crate) fn fix_features(&mut self, features: Vec<(Cell, FeatureId)>, lakes: BitGrid) {
        self.fixed.features = features;
        self.fixed.lakes = Some(lakes);
    }

    /// The cells where no room may be built.
    pub(crate) fn reserved_cells(&self) -> BitGrid {
        match &self.fixed.mask {
            Some(mask) => mask.reserved.clone(),
            None => BitGrid::new(self.size()),
        }
    }

    /// The cells of `area` that a layout may fill, at least `margin` cells from any reserved one.
    pub(crate) fn free_cells(&self, area: Rect, margin: i32) -> BitGrid {
        let mut cells = BitGrid::filled(self.size(), area);
        if let Some(mask) = &self.fixed.mask {
            cells.remove(&mask.reserved.grown(margin));
        }
        cells
    }

    /// The cells that must stay as they are, floor or rock.
    pub(crate) fn unchangeable_cells(&self) -> BitGrid {
        let mut cells = BitGrid::new(self.size());
        if let Some(mask) = &self.fixed.mask {
            cells.add(&mask.solid);
            cells.add(&mask.floor);
        }
        cells
    }

    /// Takes out of `cells` those that can get no new feature.
    pub(crate) fn keep_free_for_features(&self, cells: &mut BitGrid) {
        if let Some(mask) = &self.fixed.mask {
            cells.remove(&mask.solid);
        }
        if let Some(land) = self.land() {
            cells.remove(&land.country.without(&self.floor()));
            cells.remove(&land.roads);
        }
        for &(cell, _) in &self.fixed.features {
            cells.set(cell, false);
        }
    }

    /// Whether there is floor that must not be filled in.
    pub(crate) fn has_fixed_floor(&self) -> bool {
        self.fixed
            .mask
            .as_ref()
            .is_some_and(|mask| !mask.floor.is_empty())
    }

    pub(crate) fn has_solid_in(&self, rect: Rect) -> bool {
        self.fixed
            .mask
            .as_ref()
            .is_some_and(|mask| mask.solid.any_in(rect))
    }

    pub(crate) fn has_fixed_floor_in(&self, rect: Rect) -> bool {
        self.fixed
            .mask
            .as_ref()
            .is_some_and(|mask| mask.floor.any_in(rect))
    }

    #[inline]
    pub(crate) fn is_spared_from_tunnels(&self, rect: Rect) -> bool {
        self.fixed
            .spared_by_tunnels
            .as_ref()
            .is_some_and(|cells| cells.any_in(rect))
    }

    /// The features that lie on the map before the features' own stage.
    pub(crate) fn fixed_features(&self) -> &[(Cell, FeatureId)] {
        &self.fixed.features
    }

    /// The cells of the fixed features that cannot be walked on. `None` without a mask.
    pub(crate) fn fixed_lakes(&self) -> Option<&BitGrid> {
        self.fixed.lakes.as_ref()
    }

    /// Whether a room may lie open to the floor around it, as a clearing or a drawn room can.
    pub(crate) fn may_have_rooms_without_walls(&self) -> bool {
        self.fixed.mask.is_some() || self.land().is_some()
    }
}
