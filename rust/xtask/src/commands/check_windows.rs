//! `cargo xtask check-windows GODOT ZIP [FILTER]`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::addon::{Addon, libraries_in};
use crate::engine::{self, Godot, Wine};
use crate::judge::Tally;
use crate::platform::Platform;
use crate::project::{Fingerprints, Project, Sample};
use crate::{files, library, workspace};

/// An engine that was built without optimisation takes up to this many times as long.
const SLOWNESS: u32 = 10;
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Godot for Windows: the editor, or a debug export template that accepts --path
    godot: PathBuf,
    /// The package
    zip: PathBuf,
    /// Run only the tests whose name contains this
    filter: Option<String>,
}

pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    ensure!(
        options.godot.is_file(),
        "{} is not a file",
        options.godot.display()
    );
    let windows_library = libraries_in(&options.zip)?
        .into_iter()
        .find(|(platform, _)| *platform == Platform::Windows)
        .context("the package has no library for Windows")?;
    let wine = Wine::prepare()?;
    // This machine's Godot imports the projects, which an export template cannot do.
    let editor = Godot::locate_or_fetch()?;
    let own_library = (Platform::host()?, files::read(&library::build()?)?);
    let addon = Addon::with_libraries([own_library, windows_library])?;

    let folder = workspace::target_dir()?.join("check-windows");
    let sample = Sample::install(&folder, &addon, &editor)?;
    // If the library does not load, no script would ever end the game.
    let mut trial = wine.headless(&options.godot, sample.dir());
    trial.args(["--check-only", "--script", "res://sample_check/main.gd"]);
    engine::capture_clean(trial, TIME_LIMIT).context("the library did not load")?;
    let expected = Fingerprints::read(&sample.run_here()?)?;
    let output = engine::capture_clean(wine.headless(&options.godot, sample.dir()), TIME_LIMIT)?;
    Fingerprints::read(&output)?.require_same_as(&expected)?;
    println!("The {} maps match on Windows.", expected.len());

    Project::prepare_with("godot-project", &addon, &editor)?;
    let tests = Project::prepare_with("tests", &addon, &editor)?;
    let mut game = wine.headless(&options.godot, tests.dir());
    game.env("MAP_GENERATOR_SLOWNESS", SLOWNESS.to_string());
    game.args(["--script", "res://run.gd", "--"])
        .args(&options.filter);
    let mut tally = Tally::new(SLOWNESS, false);
    tally.run_suite(game, "the engine, outside any test")?;
    Ok(tally.close())
}
