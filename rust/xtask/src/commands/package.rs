//! `cargo xtask package`

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::addon::Addon;
use crate::cross::Toolchain;
use crate::platform::Platform;
use crate::{files, portability, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Fail rather than skip a platform
    #[arg(long)]
    all: bool,
    /// Pack only the library that the other commands build, which may not load on older systems
    #[arg(long, conflicts_with = "all")]
    local: bool,
}

pub(crate) fn run(options: &Options) -> Result<ExitCode> {
    let mut toolchains = Vec::new();
    let mut skipped = Vec::new();
    for platform in Platform::ALL.into_iter().filter(|_| !options.local) {
        match Toolchain::find(platform) {
            Ok(toolchain) => toolchains.push((platform, toolchain)),
            Err(error) => skipped.push(format!("{}: {error:#}", platform.name())),
        }
    }
    ensure!(!options.all || skipped.is_empty(), "a toolchain is missing\n{}", skipped.join("\n"));

    let (addon, label, contents) = if toolchains.is_empty() {
        (Addon::build()?, "local", "this machine's own build, unchecked and not for release".to_owned())
    } else {
        let libraries: Result<Vec<_>> = toolchains.iter().map(build_checked).collect();
        let names: Vec<_> = toolchains.iter().map(|(platform, _)| platform.name()).collect();
        (Addon::with_libraries(libraries?)?, env!("CARGO_PKG_VERSION"), names.join(", "))
    };
    let zip = workspace::path(&format!("dist/map_generator-{label}.zip"));
    files::update(&zip, &addon.into_zip()?)?;

    skipped.iter().for_each(|reason| println!("Skipped {reason}"));
    println!("Wrote {} with {contents}", zip.display());
    Ok(ExitCode::SUCCESS)
}

fn build_checked((platform, toolchain): &(Platform, Toolchain)) -> Result<(Platform, Vec<u8>)> {
    eprintln!("Building for {}", platform.name());
    let path = toolchain.build_library()?;
    let library = files::read(&path)?;
    portability::check(*platform, &library).with_context(|| format!("cannot ship {}", path.display()))?;
    Ok((*platform, library))
}
