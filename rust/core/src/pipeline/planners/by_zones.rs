//! The entries of the pipeline for every algorithm but flows. Each zone is filled by its own
//! layout, and the stages after it make the best of whatever floor there is.

use crate::draft::{Draft, MapContext};
use crate::foundation::{Error, Result, Rng, Seed};
use crate::map::{Lock, SecretDoor};
use crate::pipeline::plan::{Plan, Planner};
use crate::pipeline::retries::{LayoutAttempt, Stop};
use crate::recipe::Recipe;
use crate::stages::connect::{self, ConnectSettings};
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;
use crate::stages::layout::{self, ZoneLayout};
use crate::stages::locks::{self, LockSettings};
use crate::stages::prefab_site::PrefabCopy;
use crate::stages::prefabs::{self, Prefabs};
use crate::stages::sketch::{DecodedSketch, RoomEntry};
use crate::stages::survey::Survey;
use crate::stages::{Observer, secrets, stairs};

pub(super) struct ZonePlanner<'a> {
    recipe: &'a Recipe,
    zones: &'a [ZoneLayout],
    prefabs: &'a Prefabs<'a>,
    sketch: Option<DecodedSketch<'a>>,
}

/// What an attempt gives up, so that it succeeds where the earlier ones have failed.
#[derive(Clone, Copy)]
struct Concessions {
    /// The required prefabs take the places that validation has found, which always works.
    packs_prefabs: bool,
    /// The layouts build nothing, as on a narrow map their rooms can wall in what was sketched.
    leaves_zones_empty: bool,
    drawn_room_entry: RoomEntry,
}

impl<'a> ZonePlanner<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        zones: &'a [ZoneLayout],
        prefabs: &'a Prefabs<'a>,
        context: &MapContext,
    ) -> Self {
        Self {
            recipe,
            zones,
            prefabs,
            sketch: DecodedSketch::of(recipe, context.inner),
        }
    }

    fn concessions(&self, attempt: LayoutAttempt) -> Concessions {
        let has_drawn_rooms = self.sketch.as_ref().is_some_and(DecodedSketch::has_rooms);
        Concessions {
            // Packed prefabs would lie across a sketch.
            packs_prefabs: attempt.is_last() && self.sketch.is_none(),
            leaves_zones_empty: attempt.is_last() && attempt.has_cut_off_sketch,
            drawn_room_entry: match attempt.number {
                1 if has_drawn_rooms => RoomEntry::MiddleOfWall,
                2 if has_drawn_rooms => RoomEntry::OffCorners,
                _ => RoomEntry::Anywhere,
            },
        }
    }
}

impl Planner for ZonePlanner<'_> {
    fn lay_out(&self, draft: &mut Draft, attempt: LayoutAttempt) -> Box<dyn Plan + '_> {
        let concessions = self.concessions(attempt);
        let seed = draft.context().seed.numbered(attempt.number);
        let mut prefab_rng = seed.named("prefabs").rng();
        let copies = self.prefabs.choose_copies(self.zones, &mut prefab_rng);

        if let Some(ends) = stairs::aligned_ends(self.recipe) {
            draft.fix_ends(Some(ends.start), Some(ends.exit));
        }
        if let Some(sketch) = &self.sketch {
            sketch.reserve(draft);
        }
        if !concessions.packs_prefabs {
            stairs::place_prefabs(draft, &copies, self.zones, &mut prefab_rng);
        }
        if !concessions.leaves_zones_empty {
            layout::fill(
                draft,
                self.zones,
                &copies,
                concessions.packs_prefabs,
                seed.named("layout"),
            );
        }
        Box::new(ZonePlan {
            planner: self,
            attempt,
            concessions,
            seed,
            copies,
            prefab_rng,
        })
    }
}

struct ZonePlan<'a> {
    planner: &'a ZonePlanner<'a>,
    attempt: LayoutAttempt,
    concessions: Concessions,
    seed: Seed,
    /// The prefabs that the map should get.
    copies: Vec<PrefabCopy<'a>>,
    prefab_rng: Rng,
}

impl Plan for ZonePlan<'_> {
    fn place_prefabs(&mut self, draft: &mut Draft) {
        if self.concessions.packs_prefabs {
            self.planner.prefabs.place_packed(draft);
        } else {
            prefabs::place(
                draft,
                &self.copies,
                self.planner.zones,
                &mut self.prefab_rng,
            );
        }
    }

    fn connect(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop> {
        let ZonePlanner {
            recipe,
            zones,
            sketch,
            ..
        } = self.planner;
        draft.open_mask();
        stairs::dig_ends(draft);
        if let Some(sketch) = sketch {
            sketch.steer_tunnels(draft, self.concessions.drawn_room_entry);
        }
        connect::connect(
            draft,
            zones,
            ConnectSettings::of(recipe),
            self.seed,
            observer,
        );
        match sketch {
            Some(sketch) => self.finish_sketch(sketch, draft)?,
            None => layout::warn_of_room_counts(draft, zones),
        }
        prefabs::warn_of_loose_rooms(draft, zones);
        self.require_prefabs_and_ends(draft)
    }

    fn check_ends(&self, draft: &mut Draft, survey: &Survey) -> Result<()> {
        if let Some(warning) = self.planner.prefabs.warning_of_near_exit(&survey.rooms) {
            draft.warn(warning);
        }
        stairs::check_ends(
            draft,
            stairs::aligned_ends(self.planner.recipe),
            survey.ends,
        );
        match &self.planner.sketch {
            Some(sketch) => sketch.check_ends(draft, survey.ends),
            None => Ok(()),
        }
    }

    fn place_locks(&self, draft: &mut Draft, survey: &mut Survey) -> Vec<Lock> {
        locks::place(draft, survey, LockSettings::of(self.planner.recipe))
    }

    fn hide_secrets(
        &self,
        draft: &mut Draft,
        landmarks: &Landmarks,
        features: &LaidFeatures,
    ) -> Vec<SecretDoor> {
        let recipe = self.planner.recipe;
        secrets::place(
            draft,
            landmarks,
            &features.covered,
            recipe.secret_doors as usize,
            recipe.passage_width(),
        )
    }
}

impl ZonePlan<'_> {
    fn finish_sketch(
        &self,
        sketch: &DecodedSketch,
        draft: &mut Draft,
    ) -> std::result::Result<(), Stop> {
        let is_steered = self.concessions.drawn_room_entry != RoomEntry::Anywhere;
        if is_steered && !sketch.has_all_floor(draft) {
            // The steering is to blame, and not the rooms of the layout.
            return Err(Stop::LayoutFlawed {
                has_cut_off_sketch: false,
            });
        }
        match sketch.finish(draft) {
            Ok(()) => Ok(()),
            Err(error) if self.attempt.is_last() => Err(error.into()),
            Err(_) => Err(Stop::LayoutFlawed {
                has_cut_off_sketch: true,
            }),
        }
    }

    /// The last attempt may lose a fixed end, which only warns, but no required prefab.
    fn require_prefabs_and_ends(&self, draft: &Draft) -> std::result::Result<(), Stop> {
        let missing = self.planner.prefabs.first_missing(draft);
        let is_flawed = missing.is_some() || !stairs::have_floor(draft);
        if is_flawed && !self.attempt.is_last() {
            return Err(Stop::LayoutFlawed {
                has_cut_off_sketch: false,
            });
        }
        let Some(prefab) = missing else { return Ok(()) };
        let problem = if self.planner.sketch.is_some() {
            "it found no place among the sketch's free cells. Leave more of them, or lower \
             min_count"
        } else {
            "it could not be joined to the map. Enlarge the map, or lower min_count"
        };
        Err(Error::prefab(&prefab.name, problem).into())
    }
}
