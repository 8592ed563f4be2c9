//! The settings that shape corridors.

use crate::foundation::Ratio;
use crate::recipe::{CorridorStyle, Recipe};

#[derive(Clone, Copy)]
pub(crate) struct ConnectSettings {
    pub(super) style: CorridorStyle,
    pub(super) width: i32,
    pub(super) straighten: bool,
    pub(super) loop_ratio: Ratio,
}

impl ConnectSettings {
    pub(crate) fn of(recipe: &Recipe) -> Self {
        let Recipe {
            corridor_style: style,
            straighten_corridors: straighten,
            loop_ratio,
            ..
        } = *recipe;
        Self {
            style,
            width: recipe.passage_width(),
            straighten,
            loop_ratio,
        }
    }
}
