//! One file for each command.

pub(crate) mod bench;
pub(crate) mod check_package;
pub(crate) mod check_types;
pub(crate) mod check_web;
pub(crate) mod check_windows;
pub(crate) mod cross_check;
pub(crate) mod demo;
pub(crate) mod install;
pub(crate) mod package;
pub(crate) mod playtest;
pub(crate) mod test;
