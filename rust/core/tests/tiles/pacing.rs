//! The size and the order of slices, against an engine whose costs are made up.

use std::collections::BTreeSet;

use mapgen_core::grid::{Cell, Rect};
use mapgen_core::tiles::Pace;
use mapgen_core::tiles::schedule::{Blocks, PaintSchedule};

/// The share of the budget that each of 40 slices takes, if `fitting` tiles take all of it.
fn shares(pace: &mut Pace, fitting: f64) -> Vec<f64> {
    let slice = |_| {
        let share = pace.allowance as f64 / fitting;
        *pace = pace.after(pace.allowance, share);
        share
    };
    (0..40).map(slice).collect()
}

#[test]
fn pace_settles_just_under_the_budget_on_any_machine() {
    for fitting in [50.0, 256.0, 3000.0, 100_000.0] {
        let shares = shares(&mut { Pace::FIRST }, fitting);
        assert!(
            shares[20..].iter().all(|share| (0.75..0.9).contains(share)),
            "{fitting}: {shares:?}"
        );
        assert!(
            fitting < 256.0 || shares.iter().all(|&share| share <= 1.0),
            "{fitting}: {shares:?}"
        );
    }
}

#[test]
fn pace_is_back_in_budget_two_slices_after_tiles_cost_four_times_as_much() {
    let mut pace = Pace::FIRST;
    shares(&mut pace, 4000.0);
    let shares = shares(&mut pace, 1000.0);
    assert!(
        shares[0] > 3.0 && shares[2..].iter().all(|&share| share <= 1.0),
        "{shares:?}"
    );
}

#[test]
fn one_stall_halves_the_pace_and_a_short_slice_leaves_it() {
    assert_eq!(Pace::FIRST.after(256, 500.0).allowance, 128);
    assert_eq!(Pace::FIRST.after(3, 0.01).allowance, 256);
    assert_eq!(Pace::FIRST.after(256, 0.0).allowance, 384);
    assert!(
        (0..50)
            .fold(Pace::FIRST, |pace, _| pace.after(1, f64::INFINITY))
            .allowance
            > 0
    );
}

#[test]
fn slices_paint_each_block_of_each_layer_once_from_the_focus_outwards() {
    let area = Rect::new(Cell::new(-40, -5), Cell::new(300, 170));
    let focus = Cell::new(200, 100);
    // A full layer, a sparse one and an empty one.
    let tiles = |block: Cell| vec![256, usize::from((block.x + block.y) % 3 == 0), 0];
    let blocks = area.blocks(16).cells();
    let expected: BTreeSet<_> = blocks
        .flat_map(|at| {
            (0..3)
                .filter(move |&layer| tiles(at)[layer] > 0)
                .map(move |l| (l, at))
        })
        .collect();
    for allowance in [1, 300, 2000] {
        let mut schedule = PaintSchedule::new(3);
        let mut painted = Vec::new();
        schedule.add(
            Blocks::SQUARE.covering(area).cells(),
            Blocks::SQUARE,
            Blocks::SQUARE.at(focus),
        );
        while schedule.blocks_left() > 0 {
            let before = schedule.blocks_left();
            let (layer, blocks, _) = schedule.next_slice(|_| allowance, tiles);
            assert!(
                blocks
                    .iter()
                    .map(|&block| tiles(block)[layer])
                    .sum::<usize>()
                    < allowance + 256
            );
            assert!(schedule.blocks_left() <= before);
            painted.extend(blocks.into_iter().map(|block| (layer, block)));
        }
        assert!(Blocks::SQUARE.area(painted[0].1).contains(focus));
        assert_eq!(painted.len(), expected.len());
        assert_eq!(BTreeSet::from_iter(painted), expected);
    }
}
