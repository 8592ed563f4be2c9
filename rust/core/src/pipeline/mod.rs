//! Checks a recipe, and runs the stages in order. The binding, saves and endless worlds call it.

mod chunks;

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

pub(crate) use chunks::chunk_context;

use crate::foundation::{Error, Result, Seed, Warning, steps};
use crate::grid::Rect;
use crate::map::{Changes, Ends, Map, Rooms};
use crate::recipe::Recipe;
use crate::stages::connect::{self, ConnectSettings};
use crate::stages::context::MapContext;
use crate::stages::draft::Draft;
use crate::stages::flow::{Flows, LaidOutFlow};
use crate::stages::layout::{self, RoomLimit, ZoneLayout};
use crate::stages::lock_levels::Landmarks;
use crate::stages::locks::{self, LockSettings};
use crate::stages::prefabs::{self, Prefabs};
use crate::stages::sketch::{self, SketchCells};
use crate::stages::{Observer, Stage, features, secrets, spawns, stairs, survey, walls, zones};

/// Layouts tried for the required prefabs. Without a sketch, the last attempt packs them, which always works.
const ATTEMPTS: i64 = 6;
/// The maps that are tried for `min_main_path`: as many as have so many cells together, within this range.
const CELLS_FOR_RETRIES: i64 = 1 << 23;
const TRIES: RangeInclusive<i64> = 4..=128;

/// What is read from a recipe once, for every try.
struct Inputs<'a> {
    recipe: &'a Arc<Recipe>,
    layouts: &'a [ZoneLayout],
    prefabs: &'a Prefabs<'a>,
    flows: Option<Flows<'a>>,
    sketch: Option<Rc<SketchCells>>,
}

/// A map whose floor is joined and whose rooms are known.
struct Surveyed<'a> {
    draft: Draft,
    level: Option<LaidOutFlow<'a>>,
    rooms: Rooms,
    ends: Option<Ends>,
}

/// Checks a recipe without generating it. [`generate`] accepts exactly what this accepts, for any seed.
pub fn validate(recipe: &Recipe) -> Result<()> {
    let (_, prefabs) = prepare(recipe, &map_context(recipe)?)?;
    flows_of(recipe, &prefabs).map(drop)
}

pub fn generate(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    steps::finish(generate_in_steps(recipe, observer))
}

/// The same, with a pause before each stage, each feature and each spawn rule.
pub async fn generate_in_steps(recipe: &Recipe, observer: &mut dyn Observer) -> Result<Map> {
    let context = MapContext {
        cancelled: observer.cancel_flag(),
        ..map_context(recipe)?
    };
    run_stages(&Arc::new(recipe.clone()), &context, observer).await
}

/// A map whose main path is too short is made again from another stream. Only the one that is kept gets spawns.
pub(crate) async fn run_stages(
    recipe: &Arc<Recipe>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let (layouts, prefabs) = prepare(recipe, context)?;
    let inputs = Inputs {
        recipe,
        layouts: &layouts,
        prefabs: &prefabs,
        flows: flows_of(recipe, &prefabs)?,
        sketch: sketch::read(recipe, context.inner),
    };
    let wanted = if recipe.uses_flows() {
        0
    } else {
        recipe.min_main_path as usize
    };
    let tries = (CELLS_FOR_RETRIES / context.inner.area()).clamp(*TRIES.start(), *TRIES.end());

    // Locks and features cost most, and change the path little. So only a promising try gets that far.
    let mut longest_surveyed = 0;
    let mut is_promising = |length: usize| {
        let is_longest = length > longest_surveyed;
        longest_surveyed = longest_surveyed.max(length);
        is_longest || length >= wanted
    };
    let first = survey_map(&inputs, context, observer).await?;
    is_promising(first.rooms.main_path.len());
    let mut map = finish_map(first, recipe, observer).await?;
    for retry in 1..tries {
        if map.rooms.main_path.len() >= wanted {
            break;
        }
        let context = MapContext {
            seed: context.seed.named("retry").numbered(retry),
            ..context.clone()
        };
        match survey_map(&inputs, &context, observer).await {
            Ok(other) if is_promising(other.rooms.main_path.len()) => {
                let other = finish_map(other, recipe, observer).await?;
                map = if other.rooms.main_path.len() > map.rooms.main_path.len() {
                    other
                } else {
                    map
                };
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The first map is valid, so a later try that fails only counts as a short one.
            _ => {}
        }
    }
    let longest = map.rooms.main_path.len();
    map.warnings
        .extend((longest < wanted).then_some(Warning::MainPathTooShort {
            longest,
            wanted,
            tries,
        }));

    begin(observer, Stage::Spawns).await?;
    spawns::place(&mut map, &recipe.spawn_rules, context).await;
    if context.cancelled.is_set() {
        Err(Error::Cancelled)
    } else {
        Ok(map)
    }
}

/// The stages up to the survey.
async fn survey_map<'a>(
    inputs: &Inputs<'a>,
    context: &MapContext,
    observer: &mut dyn Observer,
) -> Result<Surveyed<'a>> {
    let Inputs {
        recipe,
        layouts,
        prefabs,
        ..
    } = *inputs;

    begin(observer, Stage::Zones).await?;
    let areas = zones::divide(context.size, layouts, context.seed.named("zones")).into();
    let mut draft = Draft::new(context, areas, recipe.min_widths());
    let level = match &inputs.flows {
        Some(flows) => Some(follow_flow(&mut draft, flows, recipe, observer).await?),
        None => dig_floor(&mut draft, inputs, observer)
            .await
            .map(|()| None)?,
    };

    begin(observer, Stage::Survey).await?;
    let (rooms, ends) = survey::survey(&draft);
    draft.warnings.extend(prefabs.warning_of_near_exit(&rooms));
    draft.warnings.extend(
        stairs::aligned_ends(recipe)
            .zip(ends)
            .into_iter()
            .flat_map(|(wanted, ends)| stairs::warnings(wanted, ends)),
    );
    sketch::check_ends(&mut draft, ends)?;
    Ok(Surveyed {
        draft,
        level,
        rooms,
        ends,
    })
}

/// The stages after the survey, but for the spawns.
async fn finish_map(
    surveyed: Surveyed<'_>,
    recipe: &Arc<Recipe>,
    observer: &mut dyn Observer,
) -> Result<Map> {
    let Surveyed {
        mut draft,
        level,
        mut rooms,
        ends,
    } = surveyed;

    begin(observer, Stage::Locks).await?;
    let locks = ends.map_or_else(Vec::new, |ends| match &level {
        Some(level) => level.locks(&draft, &rooms, ends),
        None => locks::place(&mut draft, &mut rooms, ends, LockSettings::of(recipe)),
    });
    let landmarks = Landmarks {
        ends,
        locks: &locks,
        doorways: &draft.doorways(),
    };

    begin(observer, Stage::Features).await?;
    draft.chosen_start = ends.map(|ends| ends.start);
    let (features, covered) = features::place(&mut draft, &rooms, &landmarks, recipe).await;

    begin(observer, Stage::Secrets).await?;
    let secret_doors = match (&level, recipe.secret_doors as usize) {
        (Some(level), _) => level.secret_doors(),
        (None, 0) => Vec::new(),
        (None, count) => secrets::place(
            &mut draft,
            &landmarks,
            &covered,
            count,
            recipe.passage_width(),
        ),
    };
    if features.is_some() || !secret_doors.is_empty() {
        rooms = survey::revise(&mut draft, &rooms, ends, &locks, &secret_doors);
    }

    begin(observer, Stage::Walls).await?;
    Ok(Map {
        recipe: recipe.clone(),
        cells: walls::build(
            &draft,
            &landmarks,
            &covered,
            &secret_doors,
            walls::door_share(recipe),
        ),
        features,
        secret_doors,
        areas: draft.areas,
        has_border: draft.context.world.is_none(),
        rooms,
        ends,
        locks,
        mission: level.and_then(LaidOutFlow::into_mission),
        spawns: Vec::new(),
        warnings: draft.warnings,
        changes: Changes::default(),
        fingerprint: OnceLock::new(),
    })
}

/// The floor starts over if a required prefab, a fixed end or drawn floor finds no place or no way in.
async fn dig_floor(
    draft: &mut Draft,
    inputs: &Inputs<'_>,
    observer: &mut dyn Observer,
) -> Result<()> {
    let Inputs {
        recipe,
        layouts,
        prefabs,
        ..
    } = *inputs;
    let aligned = stairs::aligned_ends(recipe);
    let mut has_cut_off_the_sketch = false;
    for attempt in 1..=ATTEMPTS {
        // Packed prefabs would lie across a sketch.
        let seed = draft.context.seed.numbered(attempt);
        let is_last = attempt == ATTEMPTS && inputs.sketch.is_none();
        if attempt > 1 {
            *draft = Draft::new(&draft.context, draft.areas.clone(), draft.min);
        }
        draft.fixed_ends = [
            aligned.map(|ends| ends.start),
            aligned.map(|ends| ends.exit),
        ];
        sketch::reserve(draft, inputs.sketch.clone());
        let prefab_rng = &mut seed.named("prefabs").rng();
        let copies = prefabs.choose_copies(layouts, prefab_rng);

        begin(observer, Stage::Layout).await?;
        if !is_last {
            stairs::place_prefabs(draft, &copies, layouts, prefab_rng);
        }
        // On a narrow map, rooms can wall in what was drawn.
        if attempt < ATTEMPTS || !has_cut_off_the_sketch {
            layout::fill(draft, layouts, &copies, is_last, seed.named("layout"));
        }

        begin(observer, Stage::Prefabs).await?;
        match is_last {
            true => prefabs.place_packed(draft),
            false => prefabs::place(draft, &copies, layouts, prefab_rng),
        }
        sketch::add_floor(draft);
        stairs::make_room(draft);

        begin(observer, Stage::Connect).await?;
        let is_steered = sketch::steer_tunnels(draft, recipe, attempt);
        connect::connect(draft, layouts, ConnectSettings::of(recipe), seed, observer);
        if is_steered && !sketch::has_all_floor(draft) {
            continue;
        }
        let finished = sketch::finish(draft, recipe);
        has_cut_off_the_sketch |= finished.is_err();
        if finished.is_err() && attempt < ATTEMPTS {
            continue;
        }
        finished?;
        if prefabs.require_min_counts(draft).is_ok() && stairs::have_floor(draft) {
            break;
        }
    }
    if inputs.sketch.is_none() {
        layout::warn_of_room_counts(draft, layouts);
    }
    prefabs::warn_of_loose_rooms(draft, layouts);
    prefabs.require_min_counts(draft)
}

/// What takes the place of [`dig_floor`] under `ALGORITHM_FLOW`.
async fn follow_flow<'a>(
    draft: &mut Draft,
    flows: &Flows<'a>,
    recipe: &Recipe,
    observer: &mut dyn Observer,
) -> Result<LaidOutFlow<'a>> {
    begin(observer, Stage::Layout).await?;
    let seed = draft.context.seed.named("flow");
    let level = flows.lay_out(stairs::aligned_ends(recipe), seed, &mut draft.warnings);

    begin(observer, Stage::Prefabs).await?;
    level.build_rooms(draft, &recipe.shapes(), &mut seed.named("shapes").rng());

    begin(observer, Stage::Connect).await?;
    level.dig_corridors(draft, observer);
    Ok(level)
}

fn flows_of<'a>(recipe: &'a Recipe, prefabs: &'a Prefabs) -> Result<Option<Flows<'a>>> {
    recipe
        .uses_flows()
        .then(|| Flows::of(recipe, &prefabs.list))
        .transpose()
}

/// Reads the layouts and the prefabs from a checked recipe, and refuses those that cannot fit.
pub(crate) fn prepare<'a>(
    recipe: &'a Recipe,
    context: &MapContext,
) -> Result<(Vec<ZoneLayout>, Prefabs<'a>)> {
    let property = if context.world.is_some() {
        "chunk_size"
    } else {
        "map_width and map_height"
    };
    let layouts = ZoneLayout::all_of(recipe);
    let limit = RoomLimit {
        size: context.room_area.size(),
        property,
    };
    layouts
        .iter()
        .try_for_each(|zone| zone.layout.check(&limit))?;
    Ok((layouts, Prefabs::of(recipe, context.inner)?))
}

fn map_context(recipe: &Recipe) -> Result<MapContext> {
    recipe.check()?;
    let size = recipe.size();
    let seed = recipe.root_seed();
    let spawn_ids = Seed::new(0);
    let inner = Rect::of_size(size).grown(-recipe.wall_thickness);
    Ok(MapContext {
        size,
        inner,
        room_area: inner,
        crossings: Vec::new(),
        seed,
        spawn_ids,
        world: None,
        cancelled: Default::default(),
    })
}

async fn begin(observer: &mut dyn Observer, stage: Stage) -> Result<()> {
    steps::pause().await;
    if observer.begin(stage) && !observer.cancel_flag().is_set() {
        Ok(())
    } else {
        Err(Error::Cancelled)
    }
}
