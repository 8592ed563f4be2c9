//! The entries of the pipeline for every algorithm but flows. Each zone is filled by its own
//! layout, and the stages after it make the best of whatever floor there is.

use async_trait::async_trait;

use super::directing::{Directing, DirectingAttempts};
use crate::draft::{Draft, MapContext};
use crate::foundation::{Error, Result, Rng, Seed, Warning};
use crate::map::{Lock, SecretDoor};
use crate::pipeline::plan::{Plan, Planner};
use crate::pipeline::retries::{
    ATTEMPTS_FOR_GATES, ATTEMPTS_FOR_SIDE_VIEW, LAYOUT_ATTEMPTS, LayoutAttempt, Stop,
};
use crate::recipe::Recipe;
use crate::stages::connect::{self, ConnectSettings};
use crate::stages::features::LaidFeatures;
use crate::stages::landmarks::Landmarks;
use crate::stages::layout::{self, ZoneLayout};
use crate::stages::locks::{self, LockSettings};
use crate::stages::openings::sites::GateSites;
use crate::stages::openings::{gates, ways_out};
use crate::stages::prefab_site::PrefabCopy;
use crate::stages::prefabs::{self, Prefabs};
use crate::stages::sketch::{DecodedSketch, RoomEntry};
use crate::stages::survey::{self, Survey};
use crate::stages::{Observer, secrets, stairs};

pub(super) struct ZonePlanner<'a> {
    recipe: &'a Recipe,
    zones: &'a [ZoneLayout],
    prefabs: &'a Prefabs<'a>,
    sketch: Option<DecodedSketch<'a>>,
    /// The prefabs as they are joined by their ways in alone, if any has a direction.
    one_way_prefabs: Option<Prefabs<'a>>,
    directing: DirectingAttempts,
}

/// What an attempt gives up, so that it succeeds where the earlier ones have failed.
#[derive(Clone, Copy)]
struct Concessions {
    /// The required prefabs take the places that validation has found, which always works.
    packs_prefabs: bool,
    /// The layouts build nothing, as on a narrow map their rooms can wall in what was sketched.
    leaves_zones_empty: bool,
    drawn_room_entry: RoomEntry,
    directing: Directing,
}

impl<'a> ZonePlanner<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        zones: &'a [ZoneLayout],
        prefabs: &'a Prefabs<'a>,
        context: &MapContext,
    ) -> Self {
        let has_organic_floor = recipe.sketch.is_some() || zones.iter().any(|zone| zone.is_organic);
        Self {
            recipe,
            zones,
            prefabs,
            sketch: DecodedSketch::of(recipe, context.inner),
            one_way_prefabs: prefabs.kept_to_ways_in(),
            directing: DirectingAttempts::new(context.inner, has_organic_floor),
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
            directing: match self.one_way_prefabs {
                Some(_) => self.directing.at(attempt),
                None => Directing::Needless,
            },
        }
    }

    fn prefabs_for(&self, concessions: Concessions) -> &Prefabs<'a> {
        match &self.one_way_prefabs {
            Some(prefabs) if concessions.directing != Directing::ByChance => prefabs,
            _ => self.prefabs,
        }
    }
}

#[async_trait(?Send)]
impl Planner for ZonePlanner<'_> {
    async fn lay_out<'s>(
        &'s self,
        draft: &mut Draft,
        attempt: LayoutAttempt,
    ) -> Result<Box<dyn Plan + 's>> {
        let concessions = self.concessions(attempt);
        let seed = draft.context().seed.numbered(attempt.number);
        let mut prefab_rng = seed.named("prefabs").rng();
        let copies = self
            .prefabs_for(concessions)
            .choose_copies(self.zones, &mut prefab_rng);
        let sites = GateSites::choose(self.recipe, seed);

        if let Some(ends) = stairs::aligned_ends(self.recipe) {
            draft.fix_ends(Some(ends.start), Some(ends.exit));
        }
        let [start, exit] = sites.ends(draft.fixed_ends());
        draft.fix_ends(start, exit);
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
            )
            .await;
        }
        Ok(Box::new(ZonePlan {
            planner: self,
            attempt,
            concessions,
            seed,
            copies,
            prefab_rng,
            sites,
        }))
    }

    fn most_attempts(&self) -> i64 {
        let mut attempts = LAYOUT_ATTEMPTS;
        if !self.recipe.map_gates.is_empty() {
            attempts += ATTEMPTS_FOR_GATES;
        }
        if self.recipe.is_side_view() {
            attempts += ATTEMPTS_FOR_SIDE_VIEW;
        }
        if self.one_way_prefabs.is_some() {
            attempts += self.directing.count();
        }
        attempts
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
    sites: GateSites<'a>,
}

impl Plan for ZonePlan<'_> {
    fn place_prefabs(&mut self, draft: &mut Draft) {
        // No road leads to a chunk without sites, or it lies in the sea.
        if is_outdoor_chunk(draft) && draft.rooms().is_empty() {
            return;
        }
        if self.concessions.packs_prefabs {
            self.planner
                .prefabs_for(self.concessions)
                .place_packed(draft);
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
        connect::outdoors::join(draft, recipe, self.seed);
        if is_outdoor_chunk(draft) {
            return Ok(());
        }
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

    fn dig_openings(
        &self,
        draft: &mut Draft,
        observer: &mut dyn Observer,
    ) -> std::result::Result<(), Stop> {
        let insists = self.attempt.insists_on_own_rooms();
        gates::dig(draft, &self.sites, None, insists, observer)
            .map_err(|error| self.attempt.give_up(error))?;

        draft.merge_into_land();

        let directing = self.concessions.directing;
        if matches!(directing, Directing::Needless | Directing::NoWaysOut) {
            return Ok(());
        }
        let Some(ends) = survey::survey(draft).ends else {
            return Ok(());
        };
        let start = ends.at_gates(draft.map_gates()).start;
        let is_sound = if directing == Directing::ByChance {
            ways_out::are_all_passed_through(draft, start)
        } else {
            // The new ways must not move the start that they were chosen for.
            draft.fix_ends(Some(ends.start), draft.fixed_ends()[1]);
            ways_out::dig(draft, start, observer) || directing == Directing::SomeWaysOut
        };
        if is_sound { Ok(()) } else { Err(Stop::FLAWED) }
    }

    fn check_directions(
        &self,
        draft: &mut Draft,
        landmarks: &Landmarks,
        secrets: &[SecretDoor],
    ) -> std::result::Result<(), Stop> {
        if self.concessions.directing == Directing::Needless {
            return Ok(());
        }
        let Some(ends) = landmarks.ends else {
            return Ok(());
        };
        let start = ends.at_gates(draft.map_gates()).start;
        let mut floor = draft.floor();
        let mut is_sound = ways_out::are_all_entered_forwards(draft, &floor, start);
        if !secrets.is_empty() {
            for secret in secrets {
                floor.erase(secret.passage);
            }
            is_sound &= ways_out::are_all_entered_forwards(draft, &floor, start);
        }
        if is_sound {
            return Ok(());
        }
        if !self.attempt.is_last() {
            return Err(Stop::FLAWED);
        }
        draft.warn(Warning::PrefabEnteredBackwards);
        Ok(())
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
        let mut covered = features.covered.clone();
        if recipe.revision.keeps_secrets_off_drawn_lakes()
            && let Some(mask) = draft.mask()
        {
            for &(cell, _) in &mask.features {
                covered.set(cell, true);
            }
        }
        secrets::place(
            draft,
            landmarks,
            &covered,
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

/// Such a chunk need not be one region, and has nothing that is required.
fn is_outdoor_chunk(draft: &Draft) -> bool {
    draft.land().is_some() && draft.context().world.is_some()
}
