//! The settings that shape corridors.

use crate::foundation::Ratio;
use crate::recipe::{CorridorStyle, Recipe, Revision};

#[derive(Clone, Copy)]
pub(crate) struct ConnectSettings {
    pub(super) style: CorridorStyle,
    pub(super) width: i32,
    pub(super) straighten: bool,
    pub(super) loop_ratio: Ratio,
    pub(super) revision: Revision,
}

impl ConnectSettings {
    pub(crate) fn of(recipe: &Recipe) -> Self {
        Self {
            style: recipe.corridor_style,
            width: recipe.passage_width(),
            straighten: recipe.straighten_corridors,
            loop_ratio: recipe.loop_ratio,
            revision: recipe.revision,
        }
    }
}
