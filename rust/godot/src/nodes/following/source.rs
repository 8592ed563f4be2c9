//! Finds what a companion follows, and where its cells lie.

use std::time::Duration;

use godot::prelude::*;
use mapgen_core::grid::Rect;

use super::cells::FollowedCells;
use crate::engine::NodeRef;
use crate::nodes::generator::MapGenerator;
use crate::nodes::streamer::{BudgetTimer, MapGenStreamer};
use crate::view::{Geometry, ShownChunks};

/// What painting leaves of the default frame budget.
const BESIDE_PAINTING: Duration = Duration::from_micros(600);

/// The map or world that a companion follows. It holds nodes, so it is looked up when needed and
/// never kept.
pub(crate) struct Source {
    pub cells: FollowedCells,
    /// The cells worth drawing. After a teleport, it leaves out the far chunks that have yet to be
    /// unloaded.
    pub extent: Rect,
    /// Takes cells to flat positions. Cell (0, 0) reaches from (0, 0) to (1, 1).
    pub plane: Transform2D,
    /// A companion's time in this frame, while the map is being shown within a frame budget.
    pub allowance: Option<Duration>,
    pub geometry: Geometry,
    shown: Option<ShownChunks>,
    /// Charges the time for which this source lives to the stream's frame budget.
    _timer: Option<BudgetTimer>,
}

impl Source {
    /// `None` while there is no map, or the companion is outside the tree.
    pub(super) fn find(companion: &Node, setting: NodeRef<Node>) -> Option<Self> {
        if !companion.is_inside_tree() {
            return None;
        }
        Self::find_anywhere(companion, setting)
    }

    /// Like `find`, but it works outside the tree too. It is for questions that need no viewport
    /// and no `World2D`.
    pub(crate) fn find_anywhere(companion: &Node, setting: NodeRef<Node>) -> Option<Self> {
        match streamer_of(companion, setting) {
            Some(streamer) => Self::of_world(&streamer),
            None => Self::of_map(&generator_of(companion, setting)?),
        }
    }

    /// Makes the map or the world that `generate_on_ready` asks for, if that has yet to happen.
    pub(super) fn start_if_due(companion: &Node, setting: NodeRef<Node>) {
        if let Some(streamer) = streamer_of(companion, setting) {
            MapGenStreamer::stream(&streamer);
        } else if let Some(generator) = generator_of(companion, setting) {
            MapGenerator::get_map(generator);
        }
    }

    fn of_map(generator: &Gd<MapGenerator>) -> Option<Self> {
        let view = generator.bind().shown_view()?;
        let map = view.subject.map()?;
        let geometry = view.surface.geometry()?;
        let extent = map.bind().map.bounds();
        let is_busy = generator.bind().is_generating() || view.follows_a_viewer();
        let allowance = is_busy.then_some(BESIDE_PAINTING);
        let cells = FollowedCells::Map(map, None);
        let plane = plane_of(&geometry)?;
        Some(Self {
            cells,
            extent,
            plane,
            allowance,
            geometry,
            shown: view.shown_chunks(),
            _timer: None,
        })
    }

    fn of_world(streamer: &Gd<MapGenStreamer>) -> Option<Self> {
        let stream = streamer.bind().running_stream()?;
        let geometry = stream.geometry()?;
        Some(Self {
            cells: FollowedCells::World(stream.world.clone()),
            extent: stream.extent(),
            plane: plane_of(&geometry)?,
            allowance: stream.budget.spare(),
            geometry,
            shown: None,
            _timer: Some(stream.budget.start_timer()),
        })
    }

    /// Leaves out the part of a map that `paint_radius` leaves out.
    pub(crate) fn only_shown(mut self) -> Self {
        if let FollowedCells::Map(_, part) = &mut self.cells {
            *part = self.shown.take();
        }
        self
    }
}

/// The streamer that the companion follows, directly or through its generator.
pub(crate) fn streamer_of(companion: &Node, setting: NodeRef<Node>) -> Option<Gd<MapGenStreamer>> {
    let followed = setting.or_parent_of(companion)?;
    if let Ok(streamer) = followed.try_cast() {
        return Some(streamer);
    }
    let streamer = generator_of(companion, setting)?.bind().streamer()?;
    streamer.try_cast().ok()
}

/// The generator that the companion follows, directly or through a streamer.
pub(crate) fn generator_of(companion: &Node, setting: NodeRef<Node>) -> Option<Gd<MapGenerator>> {
    let followed = setting.or_parent_of(companion)?;
    match followed.try_cast::<MapGenStreamer>() {
        Ok(streamer) => streamer.bind().find_generator(),
        Err(other) => other.try_cast().ok(),
    }
}

/// The transform from cells to the canvas, without the stagger of hexagons. `None` if the
/// tiles are scaled to nothing.
pub(crate) fn plane_of(geometry: &Geometry) -> Option<Transform2D> {
    let plane = geometry.plane();
    let is_usable = plane.is_finite() && plane.determinant().abs() > 1e-4;
    is_usable.then_some(plane)
}

/// The configuration warnings of every companion.
pub(crate) fn warnings(companion: &Node, setting: NodeRef<Node>) -> PackedStringArray {
    let mut warnings = PackedStringArray::new();
    if generator_of(companion, setting).is_none() {
        warnings.push(
            "There is nothing to follow. Make this node a child of a MapGenerator or a \
             MapGenStreamer, or set generator to one.",
        );
    }
    warnings
}
