//! Reads the generator's properties into a recipe.

use godot::classes::{Engine, TileMapLayer};
use godot::prelude::*;
use mapgen_core::recipe::{Algorithm, CorridorStyle, Flow, Jumper, Revision, Sketch, SpawnRule};
use mapgen_core::{Error, Recipe, Result};

use super::MapGenerator;
use crate::engine::{NodeRef, to_cell};
use crate::resources::{PropertyReader, draw_sketch, entries};

impl MapGenerator {
    /// The recipe of the present settings. The node must not be bound, since a sketch's `_draw` and
    /// a painted room's `_init` run in here.
    pub(crate) fn recipe(this: &Gd<Self>) -> Result<Recipe> {
        let check = |recipe: &Recipe| {
            mapgen_core::validate(&Recipe {
                sketch: None,
                ..recipe.clone()
            })
        };
        let recipe = Self::undrawn_recipe(this)?;
        let recipe = Self::with_thick_walls(this, recipe, false, check);
        Self::with_sketch(this, recipe)
    }

    /// Draws the sketch for the recipe's seed and depth, unless the recipe would ignore it.
    pub(crate) fn with_sketch(this: &Gd<Self>, recipe: Recipe) -> Result<Recipe> {
        if recipe.sketch.is_none() || recipe.uses_flows() {
            return Ok(recipe);
        }
        let script = this.bind().sketch.clone();
        let layer = this.bind().painted_sketch()?;
        let sketch = Some(draw_sketch(script, layer, &recipe)?);
        // The sketch's script may have freed the node.
        if this.is_instance_valid() {
            Ok(Recipe { sketch, ..recipe })
        } else {
            Err(Error::Cancelled)
        }
    }

    /// The recipe before its sketch is drawn, and before the themes have thickened its walls.
    pub(crate) fn undrawn_recipe(this: &Gd<Self>) -> Result<Recipe> {
        let side_view = Self::read_side_view(this)?;
        let mut recipe = this
            .bind()
            .recipe_without_prefabs(side_view)?
            .with_implied_content();
        let themes = Self::themes_in_use(this, false);
        for kind in entries(&this.bind().room_kinds) {
            kind.add_example_to(&mut recipe, &themes)?;
        }
        let prefabs = Vec::from_iter(entries(&this.bind().prefabs));
        let features = this.bind().features().for_view_of(&recipe);
        let prefabs = prefabs
            .into_iter()
            .map(|prefab| prefab.read(&features, &recipe))
            .collect::<Result<_>>()?;
        // A painted room's `_init` may have freed the node.
        if this.is_instance_valid() {
            Ok(Recipe { prefabs, ..recipe })
        } else {
            Err(Error::Cancelled)
        }
    }

    fn has_sketch(&self) -> Result<bool> {
        Ok(self.sketch.is_some() || self.painted_sketch()?.get().is_some())
    }

    /// The `sketch_layer`, unless it was deleted in the editor and only lives on in the undo
    /// history.
    fn painted_sketch(&self) -> Result<NodeRef<TileMapLayer>> {
        let Some(layer) = self.sketch_layer.get() else {
            return Ok(NodeRef::default());
        };
        let targets = [
            ("floor_layer", self.floor_layer),
            ("wall_layer", self.wall_layer),
            ("decor_layer", self.decor_layer),
        ];
        for (name, target) in targets {
            if target == self.sketch_layer {
                let problem = format!("sketch_layer is also {name}, whose cells a map erases");
                return Err(Error::Sketch(problem));
            }
        }
        let is_deleted = Engine::singleton().is_editor_hint()
            && self.base().is_inside_tree()
            && !layer.is_inside_tree();
        if is_deleted {
            return Ok(NodeRef::default());
        }
        Ok(self.sketch_layer)
    }

    /// The flows, if the algorithm uses them. Otherwise none, so that they are neither checked nor
    /// saved.
    pub(super) fn read_flows(&self) -> Result<Vec<Flow>> {
        if self.algorithm != Algorithm::Flow as i64 {
            return Ok(Vec::new());
        }
        let mut flows = Vec::new();
        for (slot, flow) in self.flows.0.iter_shared().enumerate() {
            if let Some(flow) = flow {
                flows.push(flow.bind().read(slot)?);
            }
        }
        Ok(flows)
    }

    /// The kinds' rules come first, so that furniture stands before anything is scattered.
    fn read_rules(&self) -> Result<Vec<SpawnRule>> {
        let mut rules = Vec::new();
        for kind in entries(&self.room_kinds) {
            rules.extend(kind.read_rules()?);
        }
        for rule in entries(&self.spawn_rules) {
            rules.push(rule.read("")?);
        }
        Ok(rules)
    }

    fn recipe_without_prefabs(&self, side_view: Option<Jumper>) -> Result<Recipe> {
        let read = PropertyReader::default();

        Ok(Recipe {
            revision: Revision::NEWEST,
            seed: self.seed,
            depth: read.int("depth", self.depth)?,
            algorithm: read.choice("algorithm", self.algorithm, "ALGORITHM_", &Algorithm::ALL)?,
            side_view,
            map_width: read.int("map_width", self.map_width)?,
            map_height: read.int("map_height", self.map_height)?,
            wall_thickness: read.int("wall_thickness", self.wall_thickness)?,
            body_size: read.int("body_size", self.body_size)?,
            max_rooms: read.int("max_rooms", self.max_rooms)?,
            rooms_per_depth: read.int("rooms_per_depth", self.rooms_per_depth)?,
            room_min_size: read.int("room_min_size", self.room_min_size)?,
            room_max_size: read.int("room_max_size", self.room_max_size)?,
            room_shapes: read.int("room_shapes", self.room_shapes)?,
            grid_room_size: to_cell(self.grid_room_size),
            grid_branching: read.ratio("grid_branching", self.grid_branching)?,
            corridor_style: read.choice(
                "corridor_style",
                self.corridor_style,
                "CORRIDOR_",
                &CorridorStyle::ALL,
            )?,
            corridor_width: read.int("corridor_width", self.corridor_width)?,
            straighten_corridors: self.straighten_corridors,
            loop_ratio: read.ratio("loop_ratio", self.loop_ratio)?,
            place_doors: self.place_doors,
            door_chance: read.ratio("door_chance", self.door_chance)?,
            secret_doors: read.int("secret_doors", self.secret_doors)?,
            align_stairs: self.align_stairs,
            cave_fill: read.ratio("cave_fill", self.cave_fill)?,
            cave_smoothing: read.int("cave_smoothing", self.cave_smoothing)?,
            coverage: read.ratio("coverage", self.coverage)?,
            growth_chance: read.ratio("growth_chance", self.growth_chance)?,
            land_scale: read.int("land_scale", self.land_scale)?,
            island: self.island,
            zones: entries(&self.zones)
                .map(|zone| zone.read())
                .collect::<Result<_>>()?,
            prefabs: Vec::new(),
            flows: self.read_flows()?,
            sketch: self.has_sketch()?.then(Sketch::default),
            min_main_path: read.int("min_main_path", self.min_main_path)?,
            map_features: self.features().read()?,
            map_gates: entries(&self.map_gates)
                .map(|gate| gate.read())
                .collect::<Result<_>>()?,
            room_kinds: entries(&self.room_kinds)
                .map(|kind| kind.read())
                .collect::<Result<_>>()?,
            spawn_rules: self.read_rules()?,
            lock_count: read.int("lock_count", self.lock_count)?,
            lock_doorways: read.int("lock_doorways", self.lock_doorways)?,
            lock_sides: read.int("lock_sides", self.lock_sides)?,
        })
    }
}
