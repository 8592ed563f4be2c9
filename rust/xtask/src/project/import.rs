//! Importing a project, which takes seconds, only when something has changed.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Project;
use crate::engine::{self, Godot, Severity};
use crate::files;

/// Generous, as a user's project may have many assets.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

pub(super) fn refresh(project: &Project, godot: &Godot) -> Result<()> {
    let stamp_file = project.data_dir().join("map_generator_import_stamp");
    if fs::read_to_string(&stamp_file).ok() == Some(stamp(project, godot)?) {
        return Ok(());
    }

    eprintln!("Importing {}", project.dir().display());
    let mut command = godot.headless(project.dir());
    command.arg("--import");
    let (ending, lines) = engine::capture(command, TIME_LIMIT)?;
    // A project's own faults are worth showing, but they are no reason to refuse the install.
    let errors: Vec<_> = lines
        .iter()
        .filter(|line| Severity::is_error(line))
        .collect();
    for line in &errors {
        eprintln!("{line}");
    }
    ending
        .require_success()
        .with_context(|| format!("the import failed:\n{}", lines.join("\n")))?;

    if errors.is_empty() {
        // The stamp is computed again, since the import writes files of its own.
        fs::write(stamp_file, stamp(project, godot)?)?;
    }
    Ok(())
}

/// A digest of everything that the outcome of an import depends on.
fn stamp(project: &Project, godot: &Godot) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    godot.version().hash(&mut hasher);
    for file in files::list(project.dir())? {
        let path = project.dir().join(&file);
        if path.starts_with(project.data_dir()) {
            continue;
        }
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("so" | "dll" | "dylib") => {}
            Some("gd") => {
                if let Some(header) = global_class_header(&path) {
                    (file, header).hash(&mut hasher);
                }
            }
            _ => {
                let state = fs::metadata(path)
                    .ok()
                    .map(|data| (data.len(), data.modified().ok()));
                (file, state).hash(&mut hasher);
            }
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// The lines that declare a script's global class, if it has one. An import records nothing else of
/// a script.
fn global_class_header(script: &Path) -> Option<String> {
    let source = fs::read_to_string(script).ok()?;
    if !source.contains("class_name ") {
        return None;
    }
    let header = source
        .lines()
        .filter(|line| line.contains("class_name ") || line.starts_with("extends "));
    Some(header.collect())
}
