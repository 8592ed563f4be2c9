//! When the stages start over.
//!
//! A map whose main path is too short, or that has no place for a lock on an allowed side, is
//! *tried* again from another random stream. Within one try,
//! the layout is *attempted* again if something required could not be placed or reached.

use std::ops::RangeInclusive;

use crate::draft::MapContext;
use crate::foundation::{Error, Result, Warning};
use crate::map::Map;
use crate::recipe::{LockLimits, Recipe};
use crate::stages::survey::Survey;

pub(super) const LAYOUT_ATTEMPTS: i64 = 6;
/// The attempts that gates add. One fails only if the layout walls a gate off from its room.
pub(super) const ATTEMPTS_FOR_GATES: i64 = 18;
/// The attempts that a side view adds. One fails only where no foothold may be built.
pub(super) const ATTEMPTS_FOR_SIDE_VIEW: i64 = 10;
/// In so many attempts, the gate of a start or an exit must lead straight into its room.
const INSISTENT_ATTEMPTS: i64 = 4;
/// The tries of one map together have about this many cells, so a small map gets more than a large
/// one.
const CELLS_OF_ALL_TRIES: i64 = 1 << 23;
const TRIES: RangeInclusive<i64> = 4..=128;
/// The most tries that are made for the sake of `lock_sides`.
const TRIES_FOR_LOCKS: i64 = 8;

/// Why an attempt gave no map.
pub(super) enum Stop {
    Failed(Error),
    /// Something required could not be placed or reached: a prefab, the start, the exit, a gate or
    /// sketched floor. Never the outcome of the last attempt.
    LayoutFlawed {
        has_cut_off_sketch: bool,
    },
    /// The main path is too short, and an earlier try had one as long.
    Unpromising,
}

impl Stop {
    pub(super) const FLAWED: Self = Self::LayoutFlawed {
        has_cut_off_sketch: false,
    };
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Which attempt at the layout this is. A planner gets less ambitious as they go on.
#[derive(Clone, Copy)]
pub(super) struct LayoutAttempt {
    /// From 1.
    pub number: i64,
    last: i64,
    /// Whether an earlier attempt has left sketched floor unreachable.
    pub has_cut_off_sketch: bool,
}

impl LayoutAttempt {
    fn first_of(last: i64) -> Self {
        Self {
            number: 1,
            last,
            has_cut_off_sketch: false,
        }
    }

    pub(super) fn insists_on_own_rooms(self) -> bool {
        self.number <= INSISTENT_ATTEMPTS
    }

    /// Asks for another layout, or fails with `error` if this was the last.
    pub(super) fn give_up(self, error: Error) -> Stop {
        if self.is_last() {
            Stop::Failed(error)
        } else {
            Stop::FLAWED
        }
    }

    pub(super) fn is_last(self) -> bool {
        self.number == self.last
    }
}

/// What one run of the stages knows of those before it.
pub(super) struct Attempt {
    /// With the seed of this try.
    pub context: MapContext,
    pub layout: LayoutAttempt,
    min_main_path: usize,
    longest_surveyed: Option<usize>,
    /// Whether the main path of some try has had a step for each lock.
    had_steps_for_locks: bool,
}

impl Attempt {
    /// Locks and features cost most, and change the main path little. So a try goes on to them only
    /// if its path is long enough, or the longest so far.
    pub(super) fn require_promising(&mut self, survey: &Survey) -> std::result::Result<(), Stop> {
        let length = survey.rooms.main_path.len();
        if self.longest_surveyed.is_none_or(|longest| length > longest) {
            self.longest_surveyed = Some(length);
        } else if length < self.min_main_path {
            return Err(Stop::Unpromising);
        }
        Ok(())
    }

    /// Notes the main path before the locks. A way that is dug for one may shorten it, and features
    /// must have no say in which try is kept.
    pub(super) fn note_steps(&mut self, survey: &Survey, recipe: &Recipe) {
        self.had_steps_for_locks |= survey.rooms.main_path.len() > recipe.lock_count as usize;
    }
}

/// The first map whose main path is long enough or, with a warning, the one with the longest.
pub(super) async fn best_map(
    recipe: &Recipe,
    context: &MapContext,
    most_attempts: i64,
    mut run_stages: impl AsyncFnMut(&mut Attempt) -> std::result::Result<Map, Stop>,
) -> Result<Map> {
    let wanted = if recipe.uses_flows() {
        0
    } else {
        recipe.min_main_path as usize
    };
    let tries = (CELLS_OF_ALL_TRIES / context.inner.area()).clamp(*TRIES.start(), *TRIES.end());
    let path_length = |map: &Map| map.rooms.main_path.len();
    let mut attempt = Attempt {
        context: context.clone(),
        layout: LayoutAttempt::first_of(most_attempts),
        min_main_path: wanted,
        longest_surveyed: None,
        had_steps_for_locks: false,
    };

    let first = try_once(&mut attempt, &mut run_stages).await?;
    let mut best = first.expect("the first try is the longest so far");
    // A flow's own search has kept to the sides.
    let limits_sides = LockLimits::of(recipe).limits_sides() && !recipe.uses_flows();
    let wanted_locks = if limits_sides && attempt.had_steps_for_locks {
        recipe.lock_count as usize
    } else {
        0
    };
    let merit = |map: &Map| {
        (
            path_length(map).min(wanted),
            map.locks.len().min(wanted_locks),
            !has_needlessly_near_exit(map),
        )
    };
    for retry in 1..tries {
        let lacks_locks = best.locks.len() < wanted_locks && retry < TRIES_FOR_LOCKS;
        if path_length(&best) >= wanted && !lacks_locks && !has_needlessly_near_exit(&best) {
            break;
        }
        attempt.context.seed = context.seed.named("retry").numbered(retry);
        match try_once(&mut attempt, &mut run_stages).await {
            Ok(Some(map)) if merit(&map) > merit(&best) => best = map,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The first map is valid, so a later try that fails only counts as a short one.
            _ => {}
        }
    }
    let longest = path_length(&best);
    if longest < wanted {
        best.warnings.push(Warning::MainPathTooShort {
            longest,
            wanted,
            tries,
        });
    }
    Ok(best)
}

fn has_needlessly_near_exit(map: &Map) -> bool {
    let is_near_exit = |warning: &Warning| matches!(warning, Warning::ExitBesideStart { .. });
    map.recipe.revision.retries_a_near_exit() && map.warnings.iter().any(is_near_exit)
}

/// Attempts layouts until one is sound. `None` if the try was given up as unpromising.
async fn try_once(
    attempt: &mut Attempt,
    run_stages: &mut impl AsyncFnMut(&mut Attempt) -> std::result::Result<Map, Stop>,
) -> Result<Option<Map>> {
    attempt.layout = LayoutAttempt::first_of(attempt.layout.last);
    let longest_before = attempt.longest_surveyed;
    loop {
        match run_stages(attempt).await {
            Ok(map) => return Ok(Some(map)),
            Err(Stop::Unpromising) => return Ok(None),
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::LayoutFlawed { has_cut_off_sketch }) => {
                attempt.longest_surveyed = longest_before;
                attempt.layout.number += 1;
                attempt.layout.has_cut_off_sketch |= has_cut_off_sketch;
            }
        }
    }
}
