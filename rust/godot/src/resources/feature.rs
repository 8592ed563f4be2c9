//! The MapGenFeature resource, and how the generator reads it into a recipe.

use godot::classes::TileSet;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mapgen_core::recipe::{Feature, FeatureShape, MAX_FEATURES, RankRange};
use mapgen_core::{Recipe, Result};

use super::entries::{clean, show_name};
use super::{
    MapGenBrush, Named, NamedEntry, PropertyReader, entries, hide_unless, ready_made_feature,
};
use crate::engine::List;

/// Something that lies on floor cells, such as water, lava, grass or pillars. Outdoors, biomes,
/// trees and roads are features too.
///
/// Add it to [member MapGenerator.map_features]. The addon's `features` folder has ready-made ones.
/// A feature never cuts off floor, opens a way round a lock, or covers the start, the exit, a key
/// or a doorway.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct MapGenFeature {
    /// The name that scripts, spawn rules and saves know this feature by. Empty means its index in
    /// the array.
    #[export]
    #[var(set)]
    feature_name: GString,
    /// How it is laid on the map: a [enum Shape].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Patch,Lake,River,Pillars,None,Biome,Scatter,Road")]
    shape: i64,
    /// The part of the map that a biome takes, from the lowest cells to the highest. From 0 to 0.3 is
    /// the lowest 30% on every seed. A cell gets the first biome whose three ranges fit.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Vector2::new(0.0, 1.0))]
    height: Vector2,
    /// Like [member height], from the driest cells to the wettest.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Vector2::new(0.0, 1.0))]
    moisture: Vector2,
    /// Like [member height], from the coldest cells to the hottest.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Vector2::new(0.0, 1.0))]
    heat: Vector2,
    /// The name of the biome that a scatter lies on. Empty means all land that can be walked on.
    #[export]
    on_feature: GString,
    /// The least number of cells between two of a scatter, up to 32.
    #[export(range = (0.0, 32.0, 1.0, suffix = "cells"))]
    spacing: i64,
    /// Its share of the floor or, for a scatter, of its biome.
    #[export(range = (0.0, 1.0, 0.005))]
    #[init(val = 0.1)]
    coverage: f64,
    /// The cells in a typical patch, lake or clump, or the pillars in a room. A river is about a
    /// third of its square root wide.
    #[export(range = (1.0, 400.0, 1.0, or_greater, suffix = "cells"))]
    #[init(val = 30)]
    size: i64,
    /// The odds that a map has it. In an endless world, they are those of each piece.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    chance: f64,
    /// A walkable feature that rings this one.
    #[export]
    shore: Option<Gd<MapGenFeature>>,
    /// A walkable feature that may cross this one, where that saves a long walk or keeps the map
    /// whole.
    #[export]
    bridge: Option<Gd<MapGenFeature>>,

    #[export_group(name = "In Play")]
    /// If false, paths and navigation go round it, and it stops the bodies that the walls stop.
    /// Tiles of your own that have collision keep it instead.
    #[export]
    #[var(set)]
    #[init(val = true)]
    walkable: bool,
    /// If true, sight and fog end at it.
    #[export]
    blocks_sight: bool,
    /// How many steps it counts as to enter one of its cells, in paths and distance maps.
    #[export(range = (1.0, 100.0, 1.0))]
    #[init(val = 1)]
    move_cost: i64,

    #[export_group(name = "Look")]
    /// The TileSet of [member brush]. With none, it is the floor layer's. Its tiles are scaled to
    /// the map's.
    #[export]
    pub tile_set: Option<Gd<TileSet>>,
    /// Paints it over the floor. A bridge is drawn from left to right, with
    /// [member MapGenBrush.side_coords] for up and down. In a painted room, a tile of this brush is
    /// this feature. With none, a feature that is not [member walkable] is hatched in its
    /// [member color].
    #[export]
    pub brush: Option<Gd<MapGenBrush>>,
    /// Its colour on the minimap and in pictures.
    #[export]
    #[init(val = Color::from_rgb(0.5, 0.65, 0.4))]
    color: Color,
    /// One character for it, in a prefab's text and in [method GeneratedMap.to_ascii]. It cannot be
    /// a letter, a space or one of `#.+'<>`. If features share one, it means the first.
    #[export]
    symbol: GString,

    #[export_group(name = "Filters")]
    /// Only inside rooms of this role. Empty means anywhere but in prefabs.
    #[export]
    room_role: StringName,
    /// Only in the zone of this name. Empty means any.
    #[export]
    zone_name: GString,
    /// The first [member MapGenerator.depth] at which it appears.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    min_depth: i64,
    /// The last [member MapGenerator.depth] at which it appears. -1 is no limit.
    #[export(range = (-1.0, 100.0, 1.0, or_greater))]
    #[init(val = -1)]
    max_depth: i64,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MapGenFeature {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is = |shape: FeatureShape| self.shape == shape as i64;
        let is_placed = !is(FeatureShape::None);
        let comes_in_pieces = is_placed && !is(FeatureShape::Biome) && !is(FeatureShape::Road);
        let applies = match property.property_name.to_string().as_str() {
            "height" | "moisture" | "heat" => is(FeatureShape::Biome),
            "on_feature" | "spacing" => is(FeatureShape::Scatter),
            "coverage" | "size" | "chance" => comes_in_pieces,
            "shore" | "room_role" => comes_in_pieces && !is(FeatureShape::Scatter),
            "zone_name" | "min_depth" | "max_depth" => is_placed,
            "bridge" => !self.walkable && !is(FeatureShape::Pillars) && !is(FeatureShape::Scatter),
            "move_cost" => self.walkable,
            _ => true,
        };
        hide_unless(applies, property);
    }
}

#[godot_api]
impl MapGenFeature {
    /// Sets [member feature_name].
    #[func]
    fn set_feature_name(&mut self, feature_name: GString) {
        let old = std::mem::replace(&mut self.feature_name, feature_name.clone());
        show_name(&mut self.base_mut(), &old, &feature_name);
    }

    /// Sets [member shape].
    #[func]
    fn set_shape(&mut self, shape: i64) {
        self.shape = shape;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets [member walkable].
    #[func]
    fn set_walkable(&mut self, walkable: bool) {
        self.walkable = walkable;
        self.base_mut().notify_property_list_changed();
    }
}

impl Named for MapGenFeature {
    fn given_name(&self) -> &GString {
        &self.feature_name
    }
}

/// The features of `map_features`, followed by the shores and bridges that are not in that array
/// themselves.
pub(crate) struct FeatureList {
    pub entries: Vec<NamedEntry<MapGenFeature>>,
    /// How many of the entries are in `map_features`.
    listed: usize,
    /// For each entry, the names of its shore and its bridge. A name is empty if there is none.
    companions: Vec<[String; 2]>,
    /// Whether one-way tiles stand for the feature `platform`.
    pub is_side_view: bool,
}

impl FeatureList {
    pub(crate) fn of(list: &List<Option<Gd<MapGenFeature>>>) -> Self {
        let listed: Vec<_> = entries(list).collect();
        let mut features = Self {
            listed: listed.len(),
            entries: listed,
            companions: Vec::new(),
            is_side_view: false,
        };
        // The entries grow as shores and bridges are found. One too many is enough for the recipe
        // to be refused.
        for index in 0..=MAX_FEATURES {
            let Some(entry) = features.entries.get(index) else {
                break;
            };
            let owner = entry.name.clone();
            let feature = entry.resource.bind();
            let shore = feature.shore.clone();
            let bridge = if feature.walkable {
                None
            } else {
                feature.bridge.clone()
            };
            drop(feature);

            let shore = features.add_companion(shore, &owner, "shore");
            let bridge = features.add_companion(bridge, &owner, "bridge");
            features.companions.push([shore, bridge]);
        }
        features
    }

    /// Adds the feature that `owner` has in `property`, unless it is known already or its name is.
    /// Returns the name that it goes by, or "" if the property is empty.
    fn add_companion(
        &mut self,
        resource: Option<Gd<MapGenFeature>>,
        owner: &str,
        property: &str,
    ) -> String {
        let Some(resource) = resource else {
            return String::new();
        };
        if let Some(known) = self.entries.iter().find(|entry| entry.resource == resource) {
            return known.name.clone();
        }
        let mut name = clean(resource.bind().given_name());
        if name.is_empty() {
            name = format!("{owner}.{property}");
        }
        if self.named(&name).is_none() {
            self.entries.push(NamedEntry {
                slot: self.entries.len(),
                name: name.clone(),
                resource,
            });
        }
        name
    }

    pub(crate) fn for_view_of(self, recipe: &Recipe) -> Self {
        Self {
            is_side_view: recipe.is_side_view(),
            ..self
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Gd<MapGenFeature>> {
        self.entries
            .iter()
            .find(|entry| entry.name == name)
            .map(|entry| &entry.resource)
    }

    /// Gives the core's feature the colour of the resource with its name, or else that of the
    /// ready-made one, or else grey.
    pub(crate) fn color(&self, feature: &mut Feature) {
        let own = self.named(&feature.name).cloned();
        let resource = own.or_else(|| ready_made_feature(&feature.name));
        let color = resource.map_or(Color::GRAY, |resource| resource.bind().color);
        feature.color = color
            .clamp(Color::TRANSPARENT_BLACK, Color::WHITE)
            .to_u32(ColorChannelOrder::RGBA);
    }

    pub(crate) fn read(&self) -> Result<Vec<Feature>> {
        (0..self.entries.len())
            .map(|index| self.read_entry(index))
            .collect()
    }

    fn read_entry(&self, index: usize) -> Result<Feature> {
        let entry = &self.entries[index];
        let own = entry.resource.bind();
        let read = PropertyReader::named("feature", &entry.name);
        let mut shape = read.choice("shape", own.shape, "SHAPE_", &FeatureShape::ALL)?;
        // A feature that is only another's shore or bridge is not laid by itself.
        if index >= self.listed {
            shape = FeatureShape::None;
        }
        let [shore, bridge] = self.companions.get(index).cloned().unwrap_or_default();
        let range = |name: &str, ends: Vector2| -> Result<RankRange> {
            Ok([
                read.ratio(name, ends.x.into())?,
                read.ratio(name, ends.y.into())?,
            ])
        };
        let mut feature = Feature {
            name: entry.name.clone(),
            shape,
            coverage: read.ratio("coverage", own.coverage)?,
            size: read.int("size", own.size)?,
            chance: read.ratio("chance", own.chance)?,
            walkable: own.walkable,
            blocks_sight: own.blocks_sight,
            move_cost: read.int("move_cost", own.move_cost)?,
            shore,
            bridge,
            room_role: clean(&own.room_role),
            zone_name: clean(&own.zone_name),
            min_depth: read.int("min_depth", own.min_depth)?,
            max_depth: read.int("max_depth", own.max_depth)?,
            symbol: clean(&own.symbol),
            height: range("height", own.height)?,
            moisture: range("moisture", own.moisture)?,
            heat: range("heat", own.heat)?,
            on_feature: clean(&own.on_feature),
            spacing: read.int("spacing", own.spacing)?,
            color: 0,
        };
        self.color(&mut feature);
        Ok(feature)
    }
}
