//! How the time of generation grows with the map.

mod support;

use std::hint::black_box;

use cpu_time::ThreadTime;
use mapgen_core::recipe::Algorithm;
use mapgen_core::{Recipe, generate};
use support::{furnished, row, square};

const ROUNDS: i64 = 9;

fn main() {
    for algorithm in Algorithm::ALL {
        for (small, large) in [(100, 316), (324, 1024), (1295, 4096)] {
            let title = format!("scaling: {algorithm:?}, {large}x{large} over {small}x{small}");
            row(&title, "x", Some(14.0), || {
                let maps = (1024 / i64::from(large)).max(1);
                let (small, large) = (square(algorithm, small), square(algorithm, large));
                median(|round| milliseconds(&large, round, maps) / milliseconds(&small, round, 10 * maps))
            });
        }
    }
    for algorithm in Algorithm::ALL {
        let plain = square(algorithm, 1024);
        for (recipe, extra) in [(plain.clone(), ""), (furnished(plain), ", locks and spawns")] {
            let title = format!("generate: {algorithm:?}, 1024x1024{extra}");
            row(&title, "ms", None, || median(|round| milliseconds(&recipe, round, 1)));
        }
    }
}

fn median(measure: impl Fn(i64) -> f64) -> f64 {
    let mut values: Vec<f64> = (0..ROUNDS).map(measure).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean processor time of one map, over seeds that no other round uses.
fn milliseconds(recipe: &Recipe, round: i64, maps: i64) -> f64 {
    let start = ThreadTime::now();
    for seed in round * maps..(round + 1) * maps {
        black_box(generate(&Recipe { seed, ..recipe.clone() }, &mut ()).expect("the recipe is valid"));
    }
    start.elapsed().as_secs_f64() * 1000.0 / maps as f64
}
