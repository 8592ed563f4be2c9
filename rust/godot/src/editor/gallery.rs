//! Thumbnails for many seeds of one recipe, made on a worker thread.

use std::ops::Range;
use std::sync::mpsc;

use godot::prelude::*;
use mapgen_core::{Recipe, Result};

use super::facts::Facts;
use crate::engine::{Task, Tether};
use crate::results::Picture;

/// A larger map is shrunk to about so many pixels a side.
const SIDE: u32 = 256;

pub(super) struct Gallery {
    thumbnails: mpsc::Receiver<(i64, Result<(Picture, Facts)>)>,
    _worker: Task<()>,
}

impl Gallery {
    pub(super) fn start(recipe: Recipe, seeds: Range<i64>) -> Self {
        let (sender, thumbnails) = mpsc::channel();
        let worker = Task::start(move |tether| {
            let mut made =
                seeds.clone().map(|seed| (seed, thumbnail(&Recipe { seed, ..recipe.clone() }, tether)));
            _ = made.try_for_each(|thumbnail| sender.send(thumbnail).ok());
        });
        Self { thumbnails, _worker: worker }
    }

    /// Those that have arrived since the last call. Each has `seed`, and either `error` or `image` and the facts.
    pub(super) fn take(&self) -> Array<VarDictionary> {
        let describe = |(seed, made): (i64, Result<(Picture, Facts)>)| {
            let mut entry = match made {
                Ok((picture, facts)) => {
                    let mut entry = facts.to_dictionary();
                    entry.set("image", &picture.to_image().to_variant());
                    entry
                }
                Err(error) => vdict! { "error" => error.to_string() },
            };
            entry.set("seed", seed);
            entry
        };
        self.thumbnails.try_iter().map(describe).collect()
    }
}

fn thumbnail(recipe: &Recipe, mut tether: &Tether) -> Result<(Picture, Facts)> {
    let map = mapgen_core::generate(recipe, &mut tether)?;
    let longest = recipe.map_width.max(recipe.map_height) as u32;
    let stride = longest.div_ceil(SIDE);
    Ok((Picture::shrunk(&map, stride as i32, (longest / stride / 48) as i32), Facts::of(&map)))
}
