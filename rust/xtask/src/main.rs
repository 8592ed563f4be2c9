//! Builds, installs, tests, measures and packages the addon. Run it as `cargo xtask`.

mod addon;
mod commands;
mod cross;
mod engine;
mod files;
mod golden;
mod judge;
mod library;
mod platform;
mod portability;
mod project;
mod wasm;
mod web;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Builds, installs, tests, measures and packages the addon.
///
/// Godot 4.4 or later is found through GODOT4_BIN or PATH. If there is none, one is downloaded on
/// Debian.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the sample; with no display, print its map as text
    Demo {
        /// Arguments for Godot, after `--`
        #[arg(last = true)]
        godot_args: Vec<String>,
    },
    /// Run the Rust tests, then the in-engine tests
    Test(commands::test::Options),
    /// Run the in-engine benchmarks, then the core's
    Bench {
        /// Run only the benchmarks whose name contains this
        filter: Option<String>,
    },
    /// Have a bot play random games, alone and as host and guest, and fail if it gets stuck
    Playtest {
        /// How many games
        #[arg(default_value_t = 5000)]
        games: u32,
    },
    /// Build the addon and install it in a Godot project
    Install {
        /// The folder that holds project.godot
        dir: PathBuf,
    },
    /// Have Godot reject untyped declarations in the addon's and the sample's GDScript
    CheckTypes,
    /// Write the release zip to dist/, with each platform's library whose toolchain is installed
    Package(commands::package::Options),
    /// Unzip a package into an empty project and generate a map; on Linux, export and run it too
    CheckPackage {
        /// The package
        zip: PathBuf,
    },
    /// Play the sample in headless Chromium, compare its maps with this machine's, and run the
    /// golden maps on wasm32
    CheckWeb {
        /// Web export templates that can load extensions, such as web_dlink_nothreads_release.zip
        #[arg(required = true)]
        templates: Vec<PathBuf>,
    },
    /// Run a package's DLL in Godot under Wine: compare its maps with this machine's, and run the
    /// in-engine game tests
    CheckWindows(commands::check_windows::Options),
    /// Run the golden maps for arm64 under qemu-user, and for Windows under Wine
    CrossCheck,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Demo { godot_args } => commands::demo::run(&godot_args),
        Task::Test(options) => commands::test::run(&options),
        Task::Bench { filter } => commands::bench::run(filter.as_deref()),
        Task::Playtest { games } => commands::playtest::run(games),
        Task::Install { dir } => commands::install::run(&dir),
        Task::CheckTypes => commands::check_types::run(),
        Task::Package(options) => commands::package::run(&options),
        Task::CheckPackage { zip } => commands::check_package::run(&zip),
        Task::CheckWeb { templates } => commands::check_web::run(&templates),
        Task::CheckWindows(options) => commands::check_windows::run(&options),
        Task::CrossCheck => commands::cross_check::run(),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
