//! `cargo xtask check-web TEMPLATE...`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::addon::Addon;
use crate::cross::Toolchain;
use crate::engine::Godot;
use crate::platform::Platform;
use crate::project::{Fingerprints, Sample};
use crate::web::{Browser, Template};
use crate::{files, golden, library, workspace};

pub(crate) fn run(templates: &[PathBuf]) -> Result<ExitCode> {
    // Look for every tool first, so that a missing one is reported before the long builds.
    let templates: Vec<_> = templates
        .iter()
        .map(|path| Template::open(path))
        .collect::<Result<_>>()?;
    let without_threads = Toolchain::find(Platform::WebNoThreads)?;
    let godot = Godot::locate_or_fetch()?;
    let folder = workspace::target_dir()?.join("check-web");
    let browser = Browser::install(&folder.join("browser"))?;

    let mut libraries = vec![(Platform::host()?, files::read(&library::build()?)?)];
    for platform in Platform::ALL {
        if templates
            .iter()
            .any(|template| template.platform == platform)
        {
            libraries.push((platform, Toolchain::find(platform)?.build_library()?));
        }
    }
    let sample = Sample::install(
        &folder.join("sample"),
        &Addon::with_libraries(libraries)?,
        &godot,
    )?;
    let expected = Fingerprints::read(&sample.run_here()?)?;

    for template in &templates {
        let name = template.name();
        eprintln!("Playing the sample with {name}");
        let site = folder.join(&name);
        let screenshot = folder.join(format!("{name}.png"));
        sample
            .export_for_web(&template.preset(), &site)
            .with_context(|| format!("the export with {name} failed"))?;
        let console = browser
            .play(&site, template.has_threads(), &screenshot)
            .context(name.clone())?;
        Fingerprints::read(&console)?
            .require_same_as(&expected)
            .context(name)?;
        for figure in console
            .iter()
            .filter_map(|line| line.strip_prefix("speed "))
        {
            println!("{figure}");
        }
        println!(
            "The sample plays, and its {} maps match. See {}",
            expected.len(),
            screenshot.display()
        );
    }

    golden::run(&Shell::new()?, &without_threads, "node")?;
    println!("The golden maps match on wasm32.");
    Ok(ExitCode::SUCCESS)
}
