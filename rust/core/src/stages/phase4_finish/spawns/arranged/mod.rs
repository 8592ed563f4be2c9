//! Applies the rules that furnish: those with footprints, facings, pairs or tables, and those of
//! room kinds.
//!
//! A pattern makes *offers*, which are the places that it would like filled, best first. The purse
//! tells what to buy next, and the fitter takes the first offer that is in nothing's way.

mod by_example;
mod fitter;
mod floor_plan;
mod frame;
mod offers;
mod patterns;
mod purse;
mod run;

pub(super) use by_example::furnish_by_example;
pub(super) use fitter::PieceFitter;
pub(super) use floor_plan::FloorPlans;
pub(super) use run::ArrangedRun;
