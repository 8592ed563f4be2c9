//! How a room kind's example is read. A theme does that, and keeps the result.

use std::rc::Rc;

use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use mapgen_core::{Recipe, Result};

use super::example::ExampleFurniture;
use super::{MapGenRoomKind, MapGenTheme, NamedEntry, PropertyReader};
use crate::engine::at_end_of_frame;

/// A theme that only reads `example`. In a game it does so while that loads, since only the main
/// thread can read the tiles' pictures, and `build()` on another relies on the result.
pub(super) fn reader_of(example: Gd<PackedScene>) -> Gd<MapGenTheme> {
    let mut reader = MapGenTheme::new_gd();
    reader.bind_mut().example = Some(example);
    let id = reader.instance_id();
    let read_ahead = move || {
        if let Ok(reader) = Gd::<MapGenTheme>::try_from_instance_id(id) {
            // A mistake is reported when a map is made.
            let _ = reader.bind().example_furniture(&PropertyReader::default());
        }
    };
    if !is_main_thread() {
        at_end_of_frame(read_ahead);
    } else if !Engine::singleton().is_editor_hint() {
        read_ahead();
    }
    reader
}

impl NamedEntry<MapGenRoomKind> {
    /// Gives the recipe's kind the rooms of its example, and puts the rules of their pieces before
    /// its own. `themes` are the generator's.
    pub(crate) fn add_example_to(
        &self,
        recipe: &mut Recipe,
        themes: &[Gd<MapGenTheme>],
    ) -> Result<()> {
        let (Some(reader), Some(kind)) = (self.reader(themes), recipe.kind_named(&self.name))
        else {
            return Ok(());
        };
        let read = PropertyReader::named("room kind", &self.name);
        let Some(plan) = reader.bind().furniture_plan(&read)? else {
            return Ok(());
        };
        let (rooms, rules) = plan.for_kind(&self.name)?;
        recipe.room_kinds[kind].example = rooms;
        let place = recipe
            .spawn_rules
            .iter()
            .take_while(|rule| rule.is_of_example)
            .count();
        recipe.spawn_rules.splice(place..place, rules);
        Ok(())
    }

    /// `None` without an example that can be read.
    pub(crate) fn example_furniture(
        &self,
        themes: &[Gd<MapGenTheme>],
    ) -> Option<Rc<ExampleFurniture>> {
        let reader = self.reader(themes)?;
        let furniture = reader.bind().example_furniture(&PropertyReader::default());
        furniture.ok()?
    }

    /// One of `themes` that has the same example reads it, so that its marks hold here too.
    fn reader(&self, themes: &[Gd<MapGenTheme>]) -> Option<Gd<MapGenTheme>> {
        let kind = self.resource.bind();
        let own = kind.example_reader.as_ref()?;
        let has_it = |theme: &&Gd<MapGenTheme>| {
            let theme = theme.bind();
            theme.example == kind.example && theme.has_hints()
        };
        Some(themes.iter().find(has_it).unwrap_or(own).clone())
    }
}
