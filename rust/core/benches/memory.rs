//! The most memory that the largest map takes. Counting slows allocation, so this is a binary of its own.

mod support;

use mapgen_core::generate;
use mapgen_core::recipe::Algorithm;
use peak_alloc::PeakAlloc;
use support::{furnished, row, square};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    for algorithm in Algorithm::ALL {
        let plain = square(algorithm, 4096);
        for (recipe, extra) in [
            (plain.clone(), ""),
            (furnished(plain), ", locks and spawns"),
        ] {
            row(
                &format!("memory: {algorithm:?}, 4096x4096{extra}"),
                "B/cell",
                Some(24.0),
                || {
                    HEAP.reset_peak_usage();
                    let map = generate(&recipe, &mut ()).expect("the recipe is valid");
                    HEAP.peak_usage() as f64 / map.bounds().area() as f64
                },
            );
        }
    }
}
