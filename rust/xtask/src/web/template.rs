//! A web export template.

use std::io::{Cursor, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::files;
use crate::platform::Platform;
use crate::wasm::Module;

/// A template that can load extensions.
pub(crate) struct Template {
    path: PathBuf,
    /// Which of the two web libraries it loads.
    pub platform: Platform,
}

impl Template {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let engine = engine_in(files::read(path)?)
            .with_context(|| format!("{} is not a web template", path.display()))?;
        let engine = Module::parse(&engine)?;
        ensure!(
            engine.is_linkable,
            "{} cannot load extensions; take one with dlink in its name",
            path.display()
        );
        Ok(Self {
            path: path::absolute(path)?,
            platform: engine.platform(),
        })
    }

    pub(crate) fn name(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub(crate) fn has_threads(&self) -> bool {
        self.platform == Platform::WebThreads
    }

    /// An `export_presets.cfg` whose preset "Web" uses this template.
    pub(crate) fn preset(&self) -> String {
        let path = &self.path;
        let has_threads = self.has_threads();
        format!(
            r#"[preset.0]
name="Web"
platform="Web"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release={path:?}
variant/extensions_support=true
variant/thread_support={has_threads}
"#
        )
    }
}

fn engine_in(zip: Vec<u8>) -> Result<Vec<u8>> {
    let mut engine = Vec::new();
    ZipArchive::new(Cursor::new(zip))?
        .by_name("godot.wasm")?
        .read_to_end(&mut engine)?;
    Ok(engine)
}
