//! Which scene each spawn gets: that of its table's entry, or else that of its rule.

use godot::prelude::*;
use mapgen_core::map::Spawn;
use mapgen_core::{Recipe, Result};

use super::example_pieces::ExamplePieces;
use crate::resources::{InstanceSetup, MapGenGate, MapGenSpawnRule, NamedEntry, PieceFit};

/// One item for each rule of the recipe that has no table, and one for each entry of the others.
#[derive(Default)]
pub(crate) struct SpawnScenes {
    pub list: Vec<SpawnScene>,
    /// For each rule, the index of its first item.
    firsts: Vec<usize>,
}

pub(crate) struct SpawnScene {
    pub scene: Option<Gd<PackedScene>>,
    /// An index into the recipe's spawn rules.
    pub rule: usize,
    /// The entry's name, or else the rule's.
    pub name: String,
    pub setup: InstanceSetup,
    /// For a piece of an example, which need not stand in the middle of its footprint.
    pub fit: Option<PieceFit>,
}

impl SpawnScenes {
    /// `resources` are named by their titles.
    pub(super) fn read(
        recipe: &Recipe,
        resources: &[NamedEntry<MapGenSpawnRule>],
        gates: &[NamedEntry<MapGenGate>],
    ) -> Result<Self> {
        let mut scenes = Self::default();
        for (index, rule) in recipe.spawn_rules.iter().enumerate() {
            let first = scenes.list.len();
            scenes.firsts.push(first);
            let title = rule.title();
            let mut names: Vec<&String> = rule.entries.iter().map(|entry| &entry.name).collect();
            if names.is_empty() {
                names.push(&rule.name);
            }
            for name in names {
                scenes.list.push(SpawnScene {
                    scene: None,
                    rule: index,
                    name: name.clone(),
                    setup: InstanceSetup::default(),
                    fit: None,
                });
            }
            for item in &mut scenes.list[first..] {
                if rule.is_of_gate {
                    item.fill_from_gate(gates)?;
                } else if let Some(resource) = resources.iter().find(|it| it.name == title) {
                    item.fill_from_rule(resource, !rule.entries.is_empty())?;
                }
            }
        }
        Ok(scenes)
    }

    pub(crate) fn add_pieces(&mut self, recipe: &Recipe, pieces: &ExamplePieces) {
        for item in &mut self.list {
            let rule = &recipe.spawn_rules[item.rule];
            if rule.is_of_example
                && let Some(piece) = pieces.of(rule)
            {
                item.scene = Some(piece.scene.clone());
                item.fit = Some(piece.fit);
            }
        }
    }

    pub(crate) fn of(&self, spawn: &Spawn) -> &SpawnScene {
        &self.list[self.index_of(spawn)]
    }

    /// An index into `list`.
    pub(crate) fn index_of(&self, spawn: &Spawn) -> usize {
        self.firsts[spawn.rule] + spawn.entry.unwrap_or(0)
    }
}

impl SpawnScene {
    /// What its instances are called in place of their scene's root: a `name` among the properties,
    /// or else the name of their gate.
    pub(crate) fn given_name(&self, recipe: &Recipe) -> Option<String> {
        let is_named_gate =
            recipe.spawn_rules[self.rule].is_of_gate && self.name.parse::<usize>().is_err();
        let name = match self.setup.properties.get("name") {
            Some(name) => name.to_string(),
            None if is_named_gate => self.name.clone(),
            None => return None,
        };
        Some(GString::from(&name).validate_node_name().to_string()).filter(|name| !name.is_empty())
    }

    fn fill_from_gate(&mut self, gates: &[NamedEntry<MapGenGate>]) -> Result<()> {
        if let Some(gate) = gates.iter().find(|gate| gate.name == self.name) {
            self.scene = gate.scene()?;
            self.setup = gate.setup()?;
        }
        Ok(())
    }

    /// An entry's scene and properties win over its rule's.
    fn fill_from_rule(&mut self, rule: &NamedEntry<MapGenSpawnRule>, is_entry: bool) -> Result<()> {
        let table = if is_entry { rule.table() } else { Vec::new() };
        let entry = table.iter().find(|entry| entry.name == self.name);
        let entry_scene = entry
            .map(|entry| entry.scene(&rule.name))
            .transpose()?
            .flatten();
        self.scene = entry_scene.or(rule.scene()?);
        self.setup = rule.setup(self.scene.as_ref())?;
        if let Some(entry) = entry {
            self.setup
                .properties
                .extend(entry.properties(&rule.name, self.scene.as_ref())?);
        }
        Ok(())
    }
}
