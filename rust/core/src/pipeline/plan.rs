//! The entries of the pipeline that depend on how the map is planned.

use async_trait::async_trait;

use super::retries::{LayoutAttempt, Stop};
use crate::draft::Draft;
use crate::foundation::Result;
use crate::map::{Lock, SecretDoor};
use crate::recipe::Flow;
use crate::stages::Observer;
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;
use crate::stages::survey::Survey;

/// One way to plan maps, with what it has read from the recipe.
#[async_trait(?Send)]
pub(super) trait Planner {
    /// The layout stage. Returns what the later stages of this attempt follow.
    async fn lay_out<'s>(
        &'s self,
        draft: &mut Draft,
        attempt: LayoutAttempt,
    ) -> Result<Box<dyn Plan + 's>>;

    /// How often a layout may be attempted. The last attempt gives a map or an error.
    fn most_attempts(&self) -> i64;
}

/// The later stages of one attempt, in the order in which they are called.
pub(super) trait Plan {
    fn place_prefabs(&mut self, draft: &mut Draft);

    /// Makes the floor one connected region.
    fn connect(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop>;

    /// Digs the gates, and the ways out of prefabs that lack one.
    fn dig_openings(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop>;

    /// Warns where the start or the exit is not as the game maker wished.
    fn check_ends(&self, draft: &mut Draft, survey: &Survey) -> Result<()>;

    fn place_locks(&self, draft: &mut Draft, survey: &mut Survey) -> Vec<Lock>;

    fn hide_secrets(
        &self,
        draft: &mut Draft,
        landmarks: &Landmarks,
        features: &LaidFeatures,
    ) -> Vec<SecretDoor>;

    /// Fails if the finished floor leads backwards into a prefab.
    fn check_directions(
        &self,
        _: &mut Draft,
        _: &Landmarks,
        _: &[SecretDoor],
    ) -> std::result::Result<(), Stop> {
        Ok(())
    }

    /// The flow that was invented for the map, if any.
    fn mission(&self) -> Option<Flow> {
        None
    }
}
