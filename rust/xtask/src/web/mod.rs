//! The parts of `cargo xtask check-web`. What runs in the game and in Node is in
//! `tools/web_check/`.

mod browser;
mod fingerprints;
mod sample;
mod template;

pub(crate) use browser::Browser;
pub(crate) use fingerprints::Fingerprints;
pub(crate) use sample::Sample;
pub(crate) use template::Template;
