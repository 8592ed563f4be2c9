//! Finding a Godot that is new enough, or saying how to get one.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use super::Godot;
use crate::workspace;

const OLDEST: (u32, u32) = (4, 4);

impl Godot {
    /// Takes `GODOT4_BIN` if it is set, or else searches PATH. On Debian it unpacks a private copy.
    pub(crate) fn locate() -> Result<Self> {
        if let Some(name) = env::var_os("GODOT4_BIN").filter(|name| !name.is_empty()) {
            let binary = which::which(&name).unwrap_or_else(|_| name.into());
            return Self::at(&binary).context("GODOT4_BIN does not name a usable Godot");
        }
        for binary in ["godot4", "godot"]
            .into_iter()
            .filter_map(|name| which::which(name).ok())
        {
            match Self::at(&binary) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Passing over a Godot on PATH: {error:#}"),
            }
        }
        let system = system_name();
        if system == "debian" {
            return Self::at(&unpack_from_debian()?);
        }
        bail!(
            "found no Godot 4.4 or later. Set GODOT4_BIN to its binary, or install it:\n    {}",
            install_line(&system)
        )
    }

    fn at(binary: &Path) -> Result<Self> {
        let binary = path::absolute(binary)?;
        let shell = Shell::new()?;
        // Godot 3 prints its version and then exits with a failure.
        let output = cmd!(shell, "{binary} --headless --version")
            .ignore_status()
            .ignore_stderr()
            .read()?;
        let (version, number) = output
            .lines()
            .find_map(|line| Some((line.trim().to_owned(), major_and_minor(line)?)))
            .with_context(|| format!("{} printed no Godot version", binary.display()))?;
        ensure!(
            number >= OLDEST,
            "{} is Godot {version}, but the addon needs 4.4 or later",
            binary.display()
        );
        Ok(Self {
            binary,
            version,
            number,
        })
    }
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// The Linux distribution, or else the operating system.
fn system_name() -> String {
    let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
    let id = release.lines().find_map(|line| line.strip_prefix("ID="));
    id.unwrap_or(env::consts::OS).trim_matches('"').to_owned()
}

fn install_line(system: &str) -> &'static str {
    match system {
        "windows" => "winget install GodotEngine.GodotEngine",
        "macos" => "brew install --cask godot",
        "arch" | "manjaro" => "sudo pacman -S godot",
        "fedora" => "sudo dnf install godot",
        _ => {
            "flatpak install --user flathub org.godotengine.Godot && \
             export GODOT4_BIN=~/.local/share/flatpak/exports/bin/org.godotengine.Godot"
        }
    }
}

fn unpack_from_debian() -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .filter(|cache| !cache.is_empty())
        .map(PathBuf::from);
    let cache = cache
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("HOME is not set")?;
    let prefix = cache.join("godot4-debian");
    if !prefix.join(".complete").exists() {
        eprintln!(
            "Found no Godot 4.4 or later. Downloading Debian testing's and unpacking it in {}.\n\
             This happens once, and leaves the system's own packages as they are.",
            prefix.display()
        );
    }
    let shell = Shell::new()?;
    let script = workspace::path("tools/get-godot");
    let binary = cmd!(shell, "bash {script} {prefix}").read();
    Ok(binary
        .context("cannot unpack Godot; install 4.4 or later yourself and set GODOT4_BIN")?
        .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        let is_usable = |version| major_and_minor(version) >= Some(OLDEST);
        assert!(
            ["4.4.stable.official", "4.10.1.stable", "5.0.dev"]
                .into_iter()
                .all(is_usable)
        );
        assert!(
            !["4.3.stable", "3.6.1.stable", "Usage: godot", ""]
                .into_iter()
                .any(is_usable)
        );
    }
}
