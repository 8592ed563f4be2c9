//! The ready-made room kinds: their furniture, their floors and their rules.

mod easel;
mod files;
mod floors;
mod kind;
mod kinds;
mod sheet;

pub(crate) use files::resource;
pub(crate) use kinds::all;
pub(crate) use sheet::Sheet;
