//! Gives a recipe the wall thickness that its themes' art needs.

use godot::prelude::*;
use mapgen_core::{Recipe, Result, Warning};

use super::MapGenerator;

impl MapGenerator {
    /// The greatest wall thickness that a theme in use needs.
    fn thickness_of_themes(this: &Gd<Self>, is_world: bool) -> i32 {
        Self::themes_in_use(this, is_world)
            .iter()
            .map(|theme| theme.bind().wall_thickness())
            .max()
            .unwrap_or(1)
    }

    /// Raises `wall_thickness` as far as the themes need and `check` allows. A map may be too small
    /// for thick walls, and is then better made with thinner ones than refused.
    pub(crate) fn with_thick_walls(
        this: &Gd<Self>,
        recipe: Recipe,
        is_world: bool,
        check: impl Fn(&Recipe) -> Result<()>,
    ) -> Recipe {
        let wanted = Self::thickness_of_themes(this, is_world);
        // A setting that is out of range must still be refused.
        if wanted <= recipe.wall_thickness || recipe.wall_thickness < 1 {
            return recipe;
        }
        let mut first_refusal = None;
        for wall_thickness in (recipe.wall_thickness..=wanted).rev() {
            let thicker = Recipe {
                wall_thickness,
                ..recipe.clone()
            };
            match check(&thicker) {
                Ok(()) => {
                    if let Some(cause) = first_refusal {
                        let warning = Warning::NoRoomForWalls {
                            wanted,
                            has: wall_thickness,
                            cause,
                        };
                        this.bind().thickness_warnings.warn([warning]);
                    }
                    return thicker;
                }
                Err(error) => {
                    first_refusal.get_or_insert(error.to_string());
                }
            }
        }
        recipe
    }
}
