//! Which cells and markers a spawn rule asks for.

use super::{Placement, Recipe, SpawnRule};

/// The settings of a rule that decide which cells suit it, whatever else has been spawned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct CellFilter<'a> {
    pub placement: Placement,
    pub min_start_distance: i32,
    pub room_role: &'a str,
    pub zone_name: &'a str,
    pub on_feature: &'a str,
    pub marker: MarkerFilter<'a>,
}

impl SpawnRule {
    pub(crate) fn cell_filter<'a>(&'a self, recipe: &'a Recipe) -> CellFilter<'a> {
        CellFilter {
            placement: self.placement,
            min_start_distance: self.min_start_distance,
            room_role: &self.room_role,
            zone_name: &self.zone_name,
            on_feature: &self.on_feature,
            marker: MarkerFilter::of(self, recipe),
        }
    }
}

/// Which of the prefabs' markers a rule asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MarkerFilter<'a> {
    /// Empty matches every marker.
    name: &'a str,
    copies: NumberedCopies<'a>,
}

/// Which of "enemy2" and "enemy_3" match the name "enemy". The editor names copies so.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NumberedCopies<'a> {
    /// Those that none of these rules names, since a named one was numbered on purpose.
    Unnamed(&'a [SpawnRule]),
    /// Only in the first revision.
    All,
    /// Only in the first revision, and for rules of other placements.
    None,
}

impl Recipe {
    /// The first rule that asks for this marker of a prefab with this role.
    pub fn rule_for_marker(&self, marker: &str, role: &str) -> Option<&SpawnRule> {
        self.spawn_rules.iter().find(|rule| {
            rule.placement == Placement::Marker
                && (rule.room_role.is_empty() || rule.room_role == role)
                && MarkerFilter::of(rule, self).matches(marker)
        })
    }
}

impl<'a> MarkerFilter<'a> {
    pub(crate) fn of(rule: &'a SpawnRule, recipe: &'a Recipe) -> Self {
        let copies = if rule.placement != Placement::Marker {
            NumberedCopies::None
        } else if recipe.revision.matches_numbered_markers() {
            NumberedCopies::Unnamed(&recipe.spawn_rules)
        } else if rule.matches_numbered {
            NumberedCopies::All
        } else {
            NumberedCopies::None
        };
        Self {
            name: &rule.marker,
            copies,
        }
    }

    pub(crate) fn matches(self, marker: &str) -> bool {
        if self.name.is_empty() || self.name == marker {
            return true;
        }
        let Some(suffix) = marker.strip_prefix(self.name) else {
            return false;
        };
        let is_digit = |character: char| character.is_ascii_digit();
        let number = suffix.trim_start_matches([' ', '_', '-']);
        if number.is_empty() || !number.chars().all(is_digit) {
            return false;
        }
        match self.copies {
            NumberedCopies::Unnamed(rules) => {
                // "slot12" is no copy of "slot1".
                let continues_a_number = self.name.ends_with(is_digit) && number == suffix;
                let names_it =
                    |rule: &SpawnRule| rule.placement == Placement::Marker && rule.marker == marker;
                !continues_a_number && !rules.iter().any(names_it)
            }
            NumberedCopies::All => true,
            NumberedCopies::None => false,
        }
    }
}
