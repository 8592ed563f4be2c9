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

/// A larger map is shrunk to about this many pixels a side.
const SIDE: u32 = 256;

/// A batch is small, since a sketch is drawn for each seed on the main thread.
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
        Self {
            generator: NodeRef::to(generator),
            recipe,
            seeds: seeds.into(),
            batch: RefCell::default(),
            workers: Workers::default(),
        }
    }

    /// The thumbnails that have arrived since the last call. Each has `seed`, and either `error` or
    /// `image` and the metrics.
    pub(super) fn take(&self) -> Array<VarDictionary> {
        let arrived = match &*self.batch.borrow() {
            Some(batch) => batch.take(Duration::ZERO),
            None => Some(Ok(Vec::new())),
        };
        let Some(arrived) = arrived else {
            return Array::new();
        };
        self.batch.replace(self.start_batch());
        let thumbnails = arrived.unwrap_or_default();
        thumbnails.into_iter().map(thumbnail_dictionary).collect()
    }

    /// `None` once no seed is left, or if the generator was freed.
    fn start_batch(&self) -> Option<Task<Vec<Thumbnail>>> {
        let recipes = self.next_recipes();
        if recipes.is_empty() {
            return None;
        }
        // Draw the sketch for the generator's own seed again. A script may seed its exported noise,
        // and noise left at another seed would look like an edit and restart the gallery.
        if self.recipe.sketch.is_some()
            && let Some(generator) = self.generator.get()
        {
            _ = MapGenerator::recipe(&generator);
        }
        Some(Task::start(Some(&self.workers), async move |token| {
            let mut thumbnails = Vec::new();
            for (seed, recipe) in &recipes {
                let made = match recipe {
                    Ok(recipe) => catch_panic(|| thumbnail(recipe, token)),
                    Err(error) => Err(error.clone()),
                };
                thumbnails.push((*seed, made));
            }
            Ok(thumbnails)
        }))
    }

    /// Takes the next batch of seeds, and returns each with its recipe.
    fn next_recipes(&self) -> Vec<(i64, Result<Recipe>)> {
        let seeds: Vec<i64> = self
            .seeds
            .borrow_mut()
            .by_ref()
            .take(SEEDS_AT_ONCE)
            .collect();
        let mut recipes = Vec::new();
        for seed in seeds {
            // Looked up for each seed, since the sketch's script may free the generator.
            if let Some(generator) = self.generator.get() {
                let recipe = Recipe {
                    seed,
                    ..self.recipe.clone()
                };
                recipes.push((seed, MapGenerator::with_sketch(&generator, recipe)));
            }
        }
        recipes
    }
}

fn thumbnail_dictionary((seed, made): Thumbnail) -> VarDictionary {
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
}

pub(super) fn metrics_dictionary(metrics: Metrics) -> VarDictionary {
    vdict! {
        "rooms" => metrics.rooms as i64,
        "main_path" => metrics.main_path as i64,
        "loops" => metrics.loops as i64,
        "dead_ends" => metrics.dead_ends as i64,
    }
}

fn thumbnail(recipe: &Recipe, mut token: &CancelToken) -> Result<(MapPicture, Metrics)> {
    let map = mapgen_core::generate(recipe, &mut token)?;
    let longest = recipe.map_width.max(recipe.map_height) as u32;
    let stride = longest.div_ceil(SIDE);
    let mark_radius = longest / stride / 48;
    let picture = MapPicture::shrunk(&map, stride as i32, mark_radius as i32);
    Ok((picture, map.metrics()))
}
