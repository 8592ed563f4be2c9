//! The parts of `cargo xtask check-web`. What runs in Node is in `tools/browser/`.

mod browser;
mod template;

pub(crate) use browser::Browser;
pub(crate) use template::Template;
