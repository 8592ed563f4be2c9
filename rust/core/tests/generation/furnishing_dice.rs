//! Random room kinds, arrangements and tables.

use mapgen_core::recipe::{KindPlacement, Placement, RoomKind, SpawnEntry, SpawnRule};
use mapgen_core::{Ratio, Recipe};

use crate::dice::Dice;

impl Dice {
    pub(crate) fn furnish(&mut self, recipe: &mut Recipe) {
        let mut rules = Vec::new();
        for role in ["a", "0", "combat"]
            .into_iter()
            .take(self.pick(&[0, 1, 2, 3]))
        {
            recipe.room_kinds.push(self.kind(role));
            rules.extend(self.arranged_rules(role));
        }
        if recipe.spawn_rules.is_empty() {
            rules.extend(self.arranged_rules(""));
        }
        recipe.spawn_rules.splice(0..0, rules);
        if recipe.room_kinds.len() > 1 {
            self.add_example(recipe, 1);
        }
    }

    fn kind(&mut self, role: &str) -> RoomKind {
        let min_count = self.pick(&[0, 0, 1, 4]);
        RoomKind {
            role: role.into(),
            placement: self
                .pick(&[&KindPlacement::ALL[..], &[KindPlacement::Anywhere; 8]].concat()),
            weight: Ratio::percent(self.pick(&[0, 100, 100, 500])),
            min_count,
            max_count: self.pick(&[-1, -1, min_count, min_count + 2]),
            min_cells: self.pick(&[0, 0, 20]),
            max_cells: self.pick(&[-1, -1, 60]),
            min_depth: self.pick(&[0, 0, 0, 1]),
            zone_name: self.pick(&["", "", "", "", "", "0"]).into(),
            ..RoomKind::default()
        }
    }

    fn arranged_rules(&mut self, kind: &str) -> Vec<SpawnRule> {
        use Placement::{Anywhere, Beside, ByWall, Corner, Focus, Rows};
        let mut rules = Vec::new();
        for index in 0..self.between(1, 5) {
            let mut rule = self.rule(&index.to_string());
            // Most filters leave a rule nothing to place.
            if self.between(0, 3) > 0 {
                rule = SpawnRule {
                    name: rule.name,
                    placement: self.pick(&[Anywhere, Beside, ByWall, Corner, Focus, Rows]),
                    count: self.pick(&[-1, 1, 4, 20]),
                    blocks_movement: self.pick(&[true, true, false]),
                    spacing: rule.spacing,
                    ..SpawnRule::default()
                };
            }
            if index == 0 && rule.placement == Beside {
                rule.placement = Rows;
            }
            rules.push(SpawnRule {
                kind: kind.into(),
                beside_rule: self.between(0, (index - 1).max(0)).to_string(),
                footprint: self
                    .pick(&[[1, 1], [1, 1], [2, 1], [1, 2], [3, 2], [7, 1]])
                    .into(),
                mirrored: self.pick(&[false, false, true]),
                facings: self.pick(&[15, 15, 15, 4, 10, 7]),
                entries: (0..self.pick(&[0, 0, 1, 3]))
                    .map(|index| self.entry(index))
                    .collect(),
                growth_with_distance: Ratio::percent(self.pick(&[0, 0, 0, 200, -100])),
                ..rule
            });
        }
        rules
    }

    fn entry(&mut self, index: i32) -> SpawnEntry {
        let min_pack = self.pick(&[1, 1, 3]);
        SpawnEntry {
            name: index.to_string(),
            weight: Ratio::percent(self.pick(&[50, 100, 400])),
            cost: self.pick(&[1, 1, 3]),
            min_pack,
            max_pack: min_pack + self.pick(&[0, 2]),
            max_count: self.pick(&[-1, -1, 0, 4]),
            min_depth: self.pick(&[0, 0, 1]),
            ..SpawnEntry::default()
        }
    }
}
