//! The most memory that the largest map takes. Counting slows allocation, so this is a binary of its own.

mod support;

use mapgen_core::generate;
use mapgen_core::recipe::Algorithm;
use peak_alloc::PeakAlloc;
use support::{row, square};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    for algorithm in Algorithm::ALL {
        row(&format!("memory: {algorithm:?}, peak at 4096x4096"), "B/cell", Some(24.0), || {
            HEAP.reset_peak_usage();
            let map = generate(&square(algorithm, 4096), &mut ()).expect("the recipe is valid");
            HEAP.peak_usage() as f64 / map.bounds().area() as f64
        });
    }
}
