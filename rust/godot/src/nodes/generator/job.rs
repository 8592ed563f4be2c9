//! Takes one request to a finished scene, all at once or a slice a frame. The scheduler decides when it runs.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use mapgen_core::{Error, Result};

use super::request::{Request, Timing};
use super::shown_maps::ShownMaps;
use crate::results::GeneratedMap;
use crate::view::{Limit, MapView};
use godot::prelude::Gd;

/// The shares of the progress: for building, and then for erasing, painting and adding instances.
const BUILDING_SHARE: f64 = 0.1;
const LATER_SHARES: [f64; 3] = [0.25, 0.55, 0.09];

pub(super) enum JobStep {
    /// With the share that is done.
    NextFrame(f64),
    EndOfFrame,
    Done,
}

pub(super) struct Job {
    pub timing: Timing,
    /// An error on ready waits for the end of the frame as a map would, so that a newer request can drop it.
    request: Result<Request>,
    has_begun: Cell<bool>,
    /// The view of its map, and the work that was left when that became the current one.
    committed: OnceCell<(Rc<MapView>, [usize; 3])>,
}

impl Job {
    pub(super) fn new(request: Result<Request>, timing: Timing) -> Self {
        Self {
            timing,
            request,
            has_begun: false.into(),
            committed: OnceCell::new(),
        }
    }

    /// Whether its map has become the current one.
    pub(super) fn is_committed(&self) -> bool {
        self.committed.get().is_some()
    }

    /// Does this frame's work. `commit` is called once, to make the map the current one.
    ///
    /// The game's code runs in here, and may end the job. Its view is then halted, and the rest does nothing.
    pub(super) fn advance(
        &self,
        maps: &ShownMaps,
        commit: impl FnOnce(Gd<GeneratedMap>, &Request) -> Rc<MapView>,
    ) -> Result<JobStep> {
        if !self.has_begun.replace(true) && self.request.is_err() {
            return Ok(JobStep::EndOfFrame);
        }
        let request = self.request.as_ref().map_err(Error::clone)?;
        if request
            .assets
            .themes
            .specs
            .iter()
            .any(|spec| spec.host.get().is_none())
        {
            let demand = "it must last until the map is complete";
            return Err(Error::setting("A layer to paint", "freed", demand));
        }
        let is_new = !self.is_committed();
        let (view, workload) = match self.committed.get() {
            Some(committed) => committed,
            None => {
                let Some(built) = request.map.take() else {
                    return Ok(JobStep::NextFrame(BUILDING_SHARE * request.map.progress()));
                };
                let view = commit(built?, request);
                self.committed
                    .get_or_init(|| (view.clone(), work_left(maps, &view)))
            }
        };

        if request.limit == Limit::None {
            if is_new {
                maps.old().iter().for_each(|old| old.surface.wipe());
                view.paint_all();
                if self.timing == Timing::OnReady || !view.can_change_tree() {
                    return Ok(JobStep::EndOfFrame);
                }
            }
            maps.remove_old(Limit::None);
            view.advance(Limit::None);
        } else if is_new {
            // Committing was this frame's work.
            return Ok(JobStep::NextFrame(BUILDING_SHARE));
        } else if maps.old().is_empty() {
            view.advance(request.limit);
        } else {
            maps.remove_old(request.limit);
        }

        let mut progress = BUILDING_SHARE;
        for ((share, left), &all) in LATER_SHARES.iter().zip(work_left(maps, view)).zip(workload) {
            progress += share * (1.0 - left as f64 / all.max(left).max(1) as f64);
            if left > 0 {
                return Ok(JobStep::NextFrame(progress));
            }
        }
        Ok(JobStep::Done)
    }
}

/// In the order of `LATER_SHARES`.
fn work_left(maps: &ShownMaps, view: &MapView) -> [usize; 3] {
    let old = maps
        .old()
        .iter()
        .map(|old| old.surface.blocks_to_erase())
        .sum();
    [
        old,
        view.surface.blocks_to_paint(),
        view.instances.work_left(),
    ]
}
