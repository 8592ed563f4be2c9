//! One file for each command.

pub(crate) mod bench;
pub(crate) mod check_types;
pub(crate) mod demo;
pub(crate) mod install;
pub(crate) mod test;
