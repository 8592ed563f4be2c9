//! Which of the prefabs' markers a spawn rule asks for.

use super::{Placement, Recipe, SpawnRule};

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
