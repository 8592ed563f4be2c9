//! How kinds and rules refer to each other, and the checks of footprints and tables.

use super::furnished_room::check_example;
use super::limits::ALL_SIDES;
use super::properties::check_array;
use super::room_kind::{MAX_REQUIRED_ROOMS, MAX_ROOM_KINDS};
use super::spawn_entry::MAX_ENTRIES;
use super::{Placement, PropertyReader, Recipe, SpawnRule};
use crate::foundation::{Ratio, Result};

const MAX_RULES_OF_A_KIND: usize = 64;
const MAX_FOOTPRINT_SIDE: i32 = 32;

impl Recipe {
    /// The index of the room kind with this role.
    pub fn kind_named(&self, role: &str) -> Option<usize> {
        self.room_kinds.iter().position(|kind| kind.role == role)
    }

    /// The index of the rule whose spawns this one stands beside. A rule of the same kind comes
    /// before one of the generator's, and that before a kind's rule that is named by its title.
    pub(crate) fn anchor_of(&self, rule: &SpawnRule) -> Option<usize> {
        if rule.placement != Placement::Beside {
            return None;
        }
        let find = |kind: &str, name: &str| {
            let is_it = |other: &SpawnRule| other.name == name && other.kind == kind;
            self.spawn_rules.iter().position(is_it)
        };
        find(&rule.kind, &rule.beside_rule)
            .or_else(|| find("", &rule.beside_rule))
            .or_else(|| {
                let (kind, name) = rule.beside_rule.split_once('/')?;
                find(kind, name)
            })
    }

    pub(super) fn check_furnishing(&self) -> Result<()> {
        self.check_kinds()?;
        for rule in self.spawn_rules.iter().filter(|rule| rule.is_arranged()) {
            self.check_arrangement(rule)?;
            check_table(rule)?;
        }
        self.check_anchors()
    }

    fn check_kinds(&self) -> Result<()> {
        let read = PropertyReader::default();
        let roles = self.room_kinds.iter().map(|kind| &kind.role);
        check_array("room_kinds", MAX_ROOM_KINDS, roles)?;
        for kind in &self.room_kinds {
            kind.check()?;
            let array = format!("spawn_rules of room kind \"{}\"", kind.role);
            let names = self.rule_names_of(&kind.role);
            check_array(&array, MAX_RULES_OF_A_KIND, names.into_iter())?;
            check_example(&kind.role, &kind.example, &self.spawn_rules)?;
        }
        let required = self.room_kinds.iter().map(|kind| kind.min_count).sum();
        read.at_most(
            "The sum of the room kinds' min_count",
            required,
            MAX_REQUIRED_ROOMS,
        )
    }

    /// The names of a kind's rules or, for "", of the generator's own.
    pub(super) fn rule_names_of(&self, kind: &str) -> Vec<&String> {
        let rules = self
            .spawn_rules
            .iter()
            .filter(|rule| rule.kind == kind && !rule.is_of_gate && !rule.is_of_example);
        rules.map(|rule| &rule.name).collect()
    }

    fn check_arrangement(&self, rule: &SpawnRule) -> Result<()> {
        let read = PropertyReader::named("spawn rule", &rule.title());
        read.range("footprint.x", rule.footprint.x, 1..=MAX_FOOTPRINT_SIDE)?;
        read.range("footprint.y", rule.footprint.y, 1..=MAX_FOOTPRINT_SIDE)?;
        if !(1..=ALL_SIDES).contains(&rule.facings) {
            let demand = "must hold one or more of the four DOOR_ flags";
            return Err(read.error("facings", rule.facings, demand));
        }
        let growths = Ratio::whole(-1)..=Ratio::whole(100);
        read.range("growth_with_distance", rule.growth_with_distance, growths)?;
        if rule.kind.is_empty() {
            return Ok(());
        }
        let Some(kind) = self.kind_named(&rule.kind) else {
            return Err(read.error("The kind", &rule.kind, "room_kinds has no such role"));
        };
        let most = self.room_kinds[kind].max_cells;
        if most > 0 && !rule.is_of_example && rule.size().x * rule.size().y > most {
            let demand = format!("can never fit in the kind's max_cells ({most}). Raise that");
            return Err(read.error("footprint", rule.footprint, demand));
        }
        Ok(())
    }

    fn check_anchors(&self) -> Result<()> {
        let rules = &self.spawn_rules;
        let anchors: Vec<Option<usize>> = rules.iter().map(|rule| self.anchor_of(rule)).collect();
        for (index, rule) in rules.iter().enumerate() {
            if rule.placement != Placement::Beside {
                continue;
            }
            let refuse = |demand: &str| {
                let read = PropertyReader::named("spawn rule", &rule.title());
                Err(read.error("beside_rule", format!("\"{}\"", rule.beside_rule), demand))
            };
            if anchors[index].is_none() {
                return refuse("must be the rule_name of another spawn rule");
            }
            let chain = std::iter::successors(anchors[index], |&other| anchors[other]);
            if chain.take(rules.len()).any(|other| other == index) {
                return refuse(
                    "that leads back to this rule in a circle. Give one of them another placement",
                );
            }
        }
        Ok(())
    }
}

fn check_table(rule: &SpawnRule) -> Result<()> {
    if rule.entries.is_empty() {
        return Ok(());
    }
    let title = rule.title();
    let names = rule.entries.iter().map(|entry| &entry.name);
    check_array(
        &format!("entries of spawn rule \"{title}\""),
        MAX_ENTRIES,
        names,
    )?;
    for entry in &rule.entries {
        entry.check(&title)?;
    }
    if rule.entries.iter().all(|entry| entry.weight == Ratio::ZERO) {
        let read = PropertyReader::named("spawn rule", &title);
        return Err(read.error("The weight of all entries", 0, "one must be above 0"));
    }
    Ok(())
}
