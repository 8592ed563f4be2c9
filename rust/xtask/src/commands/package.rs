//! `cargo xtask package`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::addon::{Addon, libraries_in};
use crate::cross::Toolchain;
use crate::platform::Platform;
use crate::{files, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Fail rather than skip a platform
    #[arg(long)]
    all: bool,
    /// Build only these platforms, and fail rather than skip one
    #[arg(long, num_args = 1.., value_name = "PLATFORM", conflicts_with = "all")]
    only: Vec<Platform>,
    /// Take the libraries that these packages hold, and do not build them again
    #[arg(long, num_args = 1.., value_name = "ZIP")]
    reuse: Vec<PathBuf>,
    /// Pack only the library that the other commands build, which may not load on older systems
    #[arg(long, conflicts_with_all = ["all", "only", "reuse"])]
    local: bool,
}

impl Options {
    fn asks_for(&self, platform: Platform) -> bool {
        !self.local && (self.only.is_empty() || self.only.contains(&platform))
    }
}

pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    let mut libraries = Vec::new();
    for zip in &options.reuse {
        let reused =
            libraries_in(zip).with_context(|| format!("cannot reuse {}", zip.display()))?;
        libraries.extend(reused);
    }

    let mut toolchains = Vec::new();
    let mut skipped = Vec::new();
    for platform in Platform::ALL {
        let is_reused = libraries.iter().any(|(reused, _)| *reused == platform);
        if is_reused || !options.asks_for(platform) {
            continue;
        }
        match Toolchain::find(platform) {
            Ok(toolchain) => toolchains.push((platform, toolchain)),
            Err(error) => skipped.push(format!("{}: {error:#}", platform.name())),
        }
    }
    let may_skip = !options.all && options.only.is_empty();
    ensure!(
        may_skip || skipped.is_empty(),
        "a toolchain is missing\n{}",
        skipped.join("\n")
    );
    for (platform, toolchain) in toolchains {
        libraries.push((platform, toolchain.build_library()?));
    }

    let summary = write_package(libraries)?;
    for reason in skipped {
        println!("Skipped {reason}");
    }
    println!("{summary}");
    Ok(ExitCode::SUCCESS)
}

/// Writes the zip, and returns a line that says so. With no libraries, it packs a local build.
fn write_package(libraries: Vec<(Platform, Vec<u8>)>) -> Result<String> {
    if libraries.is_empty() {
        let contents = "this machine's own build, unchecked and not for release";
        return write_zip(Addon::build()?, "local", contents);
    }
    let names: Vec<_> = libraries.iter().map(describe).collect();
    let addon = Addon::with_libraries(libraries)?;
    write_zip(addon, env!("CARGO_PKG_VERSION"), &names.join(", "))
}

fn write_zip(addon: Addon, label: &str, contents: &str) -> Result<String> {
    let zip = workspace::path(&format!("dist/map_generator-{label}.zip"));
    files::update(&zip, &addon.into_zip()?)?;
    Ok(format!("Wrote {} with {contents}", zip.display()))
}

fn describe((platform, library): &(Platform, Vec<u8>)) -> String {
    format!("{} ({:.1} MB)", platform.name(), library.len() as f64 / 1e6)
}
