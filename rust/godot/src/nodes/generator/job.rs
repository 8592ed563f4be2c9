//! Takes one request to a finished scene, all at once or a slice a frame. The scheduler decides
//! when it runs.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use godot::prelude::Gd;
use mapgen_core::{Error, Result};

use super::request::{Request, Timing};
use super::shown_maps::ShownMaps;
use crate::results::GeneratedMap;
use crate::view::{Limit, MapView};

/// The share of the progress that building the map makes up.
const BUILDING_SHARE: f64 = 0.1;
/// The shares of erasing the old maps, painting, and adding instances.
const LATER_SHARES: [f64; 3] = [0.25, 0.55, 0.09];

pub(super) enum JobStep {
    /// Go on in the next frame. Holds the share that is done.
    NextFrame(f64),
    /// Go on at the end of this frame.
    EndOfFrame,
    Done,
}

pub(super) struct Job {
    pub timing: Timing,
    /// An error here comes from the request on ready. It waits for the end of the frame as a map
    /// would, so that a newer request can drop it.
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
    /// The game's code runs in here, and may end the job. Its view is then halted, and the rest
    /// does nothing.
    pub(super) fn advance(
        &self,
        maps: &ShownMaps,
        commit: impl FnOnce(Gd<GeneratedMap>, &Request) -> Rc<MapView>,
    ) -> Result<JobStep> {
        let had_begun = self.has_begun.replace(true);
        if !had_begun && self.request.is_err() {
            return Ok(JobStep::EndOfFrame);
        }
        let request = self.request.as_ref().map_err(Error::clone)?;
        require_layers(request)?;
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
                for old in &maps.old() {
                    old.surface.wipe();
                }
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

        Ok(next_step(work_left(maps, view), *workload))
    }
}

/// Fails if the game has freed a layer that the request paints.
fn require_layers(request: &Request) -> Result<()> {
    if !request.assets.hosts().are_alive() {
        let demand = "it must last until the map is complete";
        return Err(Error::setting("A layer to paint", "freed", demand));
    }
    Ok(())
}

/// `Done` if no work is left. Otherwise the progress counts the phases up to the first that is
/// unfinished.
fn next_step(work_left: [usize; 3], workload: [usize; 3]) -> JobStep {
    let mut progress = BUILDING_SHARE;
    for (phase, share) in LATER_SHARES.into_iter().enumerate() {
        let left = work_left[phase];
        let total = workload[phase].max(left).max(1);
        progress += share * (1.0 - left as f64 / total as f64);
        if left > 0 {
            return JobStep::NextFrame(progress);
        }
    }
    JobStep::Done
}

/// The work that is left in each phase, in the order of `LATER_SHARES`.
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
