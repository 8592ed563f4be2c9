//! Saves and deltas on their way between a level and a script, for generators and streamers alike.

use godot::prelude::*;
use mapgen_core::level::{Pieces, check_delta_length};
use mapgen_core::{Level, Result, Savable, Save, check_save_length};

use crate::resources::FeatureList;

pub(crate) fn save_of(level: &Level<impl Savable>, with_explored: bool) -> Save {
    let save = Save::of(level);
    if with_explored {
        save
    } else {
        save.without_explored()
    }
}

/// Refuses a text that is too long, before it is copied.
pub(crate) fn save_text(text: &GString) -> Result<String> {
    check_save_length(text.len())?;
    Ok(text.to_string())
}

/// A save holds no colours, so its features get those of the node's `features`.
pub(crate) fn parse_save<P: Savable>(text: &str, features: &FeatureList) -> Result<Save> {
    let mut save = Save::parse::<P>(text)?;
    for feature in &mut save.recipe.map_features {
        features.color(feature);
    }
    Ok(save)
}

pub(crate) fn apply_delta(level: &mut Level<impl Pieces>, text: &GString) -> Result<()> {
    check_delta_length(text.len())?;
    level.apply_delta(&text.to_string())
}

/// The delta for the node to emit with `delta_ready` now, if there is one. If nothing is connected
/// to the signal, no delta is made, so that the game's saves need not hold a delta's number.
pub(crate) fn delta_to_send(node: &Node, level: &mut Level<impl Pieces>) -> Result<Option<String>> {
    if node.has_connections("delta_ready") {
        return level.take_delta();
    }
    level.discard_unsent();
    Ok(None)
}
