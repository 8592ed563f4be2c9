//! What the benchmarks share: the maps they make, the filter and the table.

use mapgen_core::recipe::{Algorithm, SpawnRule};
use mapgen_core::{Ratio, Recipe};

/// A square map with as many rooms to the cell as the default one.
pub(crate) fn square(algorithm: Algorithm, side: i32) -> Recipe {
    let max_rooms = (side * side * 3 + 500) / 1000;
    Recipe {
        algorithm,
        map_width: side,
        map_height: side,
        max_rooms,
        ..Recipe::default()
    }
}

/// The same map as a game would have it, with locks, chests and enemies.
pub(crate) fn furnished(recipe: Recipe) -> Recipe {
    let chests = SpawnRule {
        name: "chest".into(),
        count: 20,
        blocks_movement: true,
        ..SpawnRule::default()
    };
    let enemies = SpawnRule {
        count: 0,
        density: Ratio::percent(1),
        min_start_distance: 10,
        ..SpawnRule::default()
    };
    Recipe {
        lock_count: 3,
        spawn_rules: vec![chests, enemies],
        ..recipe
    }
}

/// Measures and prints one row, unless the command line has a filter that its title does not match.
pub(crate) fn row(title: &str, unit: &str, at_most: Option<f64>, measure: impl FnOnce() -> f64) {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .unwrap_or_default();
    if !title.to_lowercase().contains(&filter.to_lowercase()) {
        return;
    }
    let value = measure();
    let verdict = at_most.map_or(String::new(), |most| {
        format!(
            "{:<18} {}",
            format!("at most {most}"),
            if value <= most { "met" } else { "MISSED" }
        )
    });
    println!(
        "{}",
        format!("  {title:<56} {value:10.2} {unit:<6} {verdict}").trim_end()
    );
}
