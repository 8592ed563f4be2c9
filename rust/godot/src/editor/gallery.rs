//! Makes thumbnails of many seeds on a worker thread, for `gallery.gd`.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use godot::prelude::*;
use mapgen_core::map::Metrics;
use mapgen_core::{Recipe, Result};

use crate::engine::{CancelToken, NodeRef, Task, Workers, catch_panic};
use crate::nodes::generator::MapGenerator;
use crate::results::MapPicture;

/// A larger map is shrunk to about so many pixels a side.
const SIDE: u32 = 256;

/// Few, since a sketch is drawn for each seed on the main thread.
const SEEDS_AT_ONCE: usize = 4;

type Thumbnail = (i64, Result<(MapPicture, Metrics)>);

pub(super) struct Gallery {
    generator: NodeRef<MapGenerator>,
    recipe: Recipe,
    seeds: RefCell<Range<i64>>,
    batch: RefCell<Option<Task<Vec<Thumbnail>>>>,
    workers: Workers,
}

impl Gallery {
    pub(super) fn new(generator: &Gd<MapGenerator>, recipe: Recipe, seeds: Range<i64>) -> Self {
        let (batch, workers) = Default::default();
        Self {
            generator: NodeRef::to(generator),
            recipe,
            seeds: seeds.into(),
            batch,
            workers,
        }
    }

    fn start_batch(&self) -> Option<Task<Vec<Thumbnail>>> {
        let seeds: Vec<i64> = self
            .seeds
            .borrow_mut()
            .by_ref()
            .take(SEEDS_AT_ONCE)
            .collect();
        let draw = |seed| {
            Some((
                seed,
                MapGenerator::with_sketch(
                    &self.generator.get()?,
                    Recipe {
                        seed,
                        ..self.recipe.clone()
                    },
                ),
            ))
        };
        let recipes: Vec<_> = seeds.into_iter().filter_map(draw).collect();
        // A script may seed its exported noise. Left at another seed's, that would look like an edit and restart all.
        if let Some(generator) = self
            .generator
            .get()
            .filter(|_| self.recipe.sketch.is_some() && !recipes.is_empty())
        {
            _ = MapGenerator::recipe(&generator);
        }
        (!recipes.is_empty()).then(|| {
            Task::start(Some(&self.workers), async move |token| {
                Ok(recipes
                    .iter()
                    .map(|(seed, recipe)| {
                        (
                            *seed,
                            recipe
                                .clone()
                                .and_then(|recipe| catch_panic(|| thumbnail(&recipe, token))),
                        )
                    })
                    .collect())
            })
        })
    }

    /// Those that have arrived since the last call. Each has `seed`, and either `error` or `image` and the metrics.
    pub(super) fn take(&self) -> Array<VarDictionary> {
        let arrived = self
            .batch
            .borrow()
            .as_ref()
            .map_or(Some(Ok(Vec::new())), |batch| batch.take(Duration::ZERO));
        if arrived.is_some() {
            self.batch.replace(self.start_batch());
        }
        let describe = |(seed, made): Thumbnail| {
            let mut entry = match made {
                Ok((picture, metrics)) => {
                    let mut entry = metrics_dictionary(metrics);
                    entry.set("image", &picture.to_image().to_variant());
                    entry
                }
                Err(error) => vdict! { "error" => error.to_string() },
            };
            entry.set("seed", seed);
            entry
        };
        arrived
            .into_iter()
            .flatten()
            .flatten()
            .map(describe)
            .collect()
    }
}

pub(super) fn metrics_dictionary(
    Metrics {
        rooms,
        main_path,
        loops,
        dead_ends,
        ..
    }: Metrics,
) -> VarDictionary {
    let numbers = [
        ("rooms", rooms),
        ("main_path", main_path),
        ("loops", loops),
        ("dead_ends", dead_ends),
    ];
    numbers
        .into_iter()
        .map(|(name, number)| (name.to_variant(), (number as i64).to_variant()))
        .collect()
}

fn thumbnail(recipe: &Recipe, mut token: &CancelToken) -> Result<(MapPicture, Metrics)> {
    let map = mapgen_core::generate(recipe, &mut token)?;
    let longest = recipe.map_width.max(recipe.map_height) as u32;
    let stride = longest.div_ceil(SIDE);
    Ok((
        MapPicture::shrunk(&map, stride as i32, (longest / stride / 48) as i32),
        map.metrics(),
    ))
}
