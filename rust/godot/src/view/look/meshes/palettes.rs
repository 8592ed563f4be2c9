//! Reads a theme for a GridMap: from its example, its brushes, or the names of its items.

use godot::prelude::*;
use mapgen_core::tiles::meshes::{
    Blockers, CELL, DoorMeshes, ExampleProblem, Kit, KitItems, MeshPalette, Model, Role, Shape,
};
use mapgen_core::{Result, Warning};

use super::built_in::{BuiltIn, Part};
use crate::resources::{BuiltScene, MapGenBrush, MapGenTheme, Models, PropertyReader, Source};

/// A floor may be this much smaller or larger than its cell.
const FIT: std::ops::RangeInclusive<i32> = CELL * 9 / 10..=CELL * 13 / 10;

/// The library that a theme's brushes pick from.
pub(super) enum Library {
    Own(Source),
    BuiltIn(BuiltIn),
}

pub(super) struct ThemeReader<'a> {
    pub theme: Option<&'a Gd<MapGenTheme>>,
    pub example: Option<&'a BuiltScene>,
    pub library: &'a Library,
    pub read: &'a PropertyReader,
    pub models: &'a mut Models,
}

/// Which doors have scenes, and so need no item unless a brush asks for one.
#[derive(Clone, Copy)]
pub(super) struct DoorScenes {
    pub doors: bool,
    pub locks: bool,
}

impl Library {
    pub(super) fn source(&self) -> &Source {
        match self {
            Self::Own(source) => source,
            Self::BuiltIn(built_in) => &built_in.sources[0],
        }
    }

    pub(super) fn add(&self, ids: &[i32], collides: bool, models: &mut Models) -> Vec<Model> {
        match self {
            Self::Own(source) if collides => models.add_all(source, ids),
            Self::Own(source) => models.add_all(&source.without_collision(), ids),
            Self::BuiltIn(built_in) => ids
                .iter()
                .map(|&id| built_in.add(id, collides, models))
                .collect(),
        }
    }

    /// The brush's items. It is empty if there is no brush, or one of tiles.
    pub(super) fn picked(
        &self,
        brush: Option<&Gd<MapGenBrush>>,
        read: &PropertyReader,
        name: &str,
    ) -> Result<Vec<i32>> {
        brush.map_or(Ok(Vec::new()), |brush| {
            brush.bind().read_items(&self.source().library, read, name)
        })
    }
}

impl ThemeReader<'_> {
    pub(super) fn kit(&mut self, warnings: &mut Vec<Warning>) -> Result<Kit> {
        let mut kit = match self.example {
            Some(example) => self.learn(example)?,
            None => self.kit_of_items(warnings)?,
        };
        let mut ceilings = self.picked("ceiling", true)?;
        // With the built-in items, a dungeon is open until a theme asks for its ceiling.
        if ceilings.is_empty() && self.example.is_none() && matches!(self.library, Library::Own(_))
        {
            ceilings = self.named(Role::Ceiling, true, Shape::covers_its_cell);
        }
        kit.set_ceiling(&ceilings, &self.models.shapes);
        Ok(kit)
    }

    /// A closed door can be walked through, as on tiles. A locked one gets a blocker.
    pub(super) fn palette(
        &mut self,
        kit: Kit,
        spare: &BuiltIn,
        blockers: Blockers,
        scenes: DoorScenes,
    ) -> Result<MeshPalette> {
        let own_frame = self.named(Role::OpenDoor, false, |_| true);
        let own_leaf = self.named(Role::Door, false, |_| true);
        let own_lock = self.named(Role::LockedDoor, false, |_| true);
        let mut or_spare = |own: Vec<Model>, part: Part| {
            if own.is_empty() {
                vec![spare.add(part as i32, false, self.models)]
            } else {
                own
            }
        };
        let has_own_leaf = !own_leaf.is_empty();
        let frame = if has_own_leaf {
            own_frame.clone()
        } else {
            or_spare(own_frame.clone(), Part::Lintel)
        };
        let leaf = or_spare(own_leaf, Part::Door);
        let lock = or_spare(own_lock, Part::LockedDoor);
        // A leaf that fills its cell comes with its frame, unless the two are made to be stacked.
        let frame_for = |leaf: &[Model], shapes: &[Shape]| {
            let overlaps = |&frame: &Model| shapes[frame].bottom < shapes[leaf[0]].top - CELL / 10;
            let is_whole = has_own_leaf
                && shapes[leaf[0]].length() >= *FIT.start()
                && frame.iter().all(overlaps);
            if is_whole { &[][..] } else { &frame[..] }
        };

        let mut door = |name: &str, has_scene: bool, leaf: &[Model]| -> Result<DoorMeshes> {
            let picked = self.picked(name, false)?;
            let fitter = kit.fitter(&self.models.shapes);
            Ok(match leaf {
                _ if has_scene || !picked.is_empty() => fitter.door_of(&[&picked]),
                [] => fitter.door_of(&[&frame]),
                _ => fitter.door_of(&[frame_for(leaf, fitter.shapes), leaf]),
            })
        };
        let closed_door = door("door", scenes.doors, &leaf)?;
        let open_door = door("open_door", scenes.doors, &[])?;
        let locked_door = door("locked_door", scenes.doors || scenes.locks, &lock)?;

        let decor = self.picked("decor", false)?;
        let density = self.theme.map_or(0.0, |theme| theme.bind().decor_density);
        let density = self.read.ratio("decor_density", density)?;
        let decor = kit
            .fitter(&self.models.shapes)
            .thing(&decor, false, blockers);
        Ok(MeshPalette {
            kit,
            closed_door,
            open_door,
            locked_door,
            decor: decor.map(|decor| (decor, density)),
        })
    }

    fn learn(&mut self, example: &BuiltScene) -> Result<Kit> {
        let refuse = |problem: String| self.read.error("example", "not understood", problem);
        let level = example.level(self.models).map_err(refuse)?;
        Kit::learn(&level, &self.models.shapes).map_err(|problem| match problem {
            ExampleProblem::NoWalls => refuse("its floor has no walls around it".into()),
            ExampleProblem::TooLong(model) => {
                let name = &self.models.shapes[model].name;
                refuse(format!(
                    "item \"{name}\" takes several cells. Make the cells as large as it is"
                ))
            }
        })
    }

    fn kit_of_items(&mut self, warnings: &mut Vec<Warning>) -> Result<Kit> {
        let mut items = KitItems {
            floors: self.picked("floor", true)?,
            walls: self.picked("wall", true)?,
            has_panels: self
                .brush("wall")
                .is_some_and(|brush| brush.bind().stands_on_edges()),
            floor_under_walls: self
                .theme
                .is_some_and(|theme| theme.bind().floor_under_walls),
        };
        if items.floors.is_empty() {
            items.floors = self.named_best(Role::Floor);
        }
        if items.walls.is_empty() {
            self.find_walls(&mut items);
        }
        let missing = if items.floors.is_empty() {
            "floor"
        } else {
            "wall"
        };
        let kit = Kit::of_items(&items, &self.models.shapes).ok_or_else(|| {
            let demand = format!("the MeshLibrary has no item named \"{missing}\" to use. Rename one, or pick it in this brush");
            self.read.error(missing, "not found", demand)
        })?;
        let floor = &self.models.shapes[items.floors[0]];
        if !FIT.contains(&floor.length()) {
            warnings.push(Warning::ItemMissesCell {
                item: floor.name.clone(),
                length: format!("{:.2}", self.models.in_units(floor.length())),
                cell: format!("{:.2}", self.models.cell_size.x),
            });
        }
        Ok(kit)
    }

    fn find_walls(&mut self, items: &mut KitItems) {
        if items.has_panels
            && let Library::BuiltIn(_) = self.library
        {
            items.walls =
                self.library
                    .add(&[Part::Panel as i32, Part::Post as i32], true, self.models);
            return;
        }
        items.walls = self.named_best(Role::Wall);
        items.has_panels |= items
            .walls
            .iter()
            .all(|&wall| self.models.shapes[wall].is_thin());
        if items.has_panels && !items.walls.is_empty() {
            items
                .walls
                .extend(self.named(Role::Corner, true, Shape::is_post));
            items
                .walls
                .extend(self.named(Role::Corner, true, Shape::is_corner));
        }
    }

    /// Those that are as long as a cell, if there are any.
    fn named_best(&mut self, role: Role) -> Vec<Model> {
        let fitting = self.named(role, true, |shape| FIT.contains(&shape.length()));
        if fitting.is_empty() {
            self.named(role, true, |_| true)
        } else {
            fitting
        }
    }

    fn named(&mut self, role: Role, collides: bool, suits: impl Fn(&Shape) -> bool) -> Vec<Model> {
        let (ids, names) = self.library.source().names();
        let found = role.find(&names, |index| {
            let model = self.library.add(&ids[index..=index], collides, self.models)[0];
            suits(&self.models.shapes[model])
        });
        let found: Vec<i32> = found.into_iter().map(|index| ids[index]).collect();
        self.library.add(&found, collides, self.models)
    }

    fn picked(&mut self, name: &str, collides: bool) -> Result<Vec<Model>> {
        let ids = self
            .library
            .picked(self.brush(name).as_ref(), self.read, name)?;
        Ok(self.library.add(&ids, collides, self.models))
    }

    fn brush(&self, name: &str) -> Option<Gd<MapGenBrush>> {
        self.theme?.get(name).try_to().ok()
    }
}
