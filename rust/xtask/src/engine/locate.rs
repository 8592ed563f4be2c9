//! Finding an installed Godot that is new enough.

use std::env;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::Godot;

const OLDEST: (u32, u32) = (4, 4);

impl Godot {
    /// Takes `GODOT4_BIN` if it is set, or else searches PATH.
    pub(super) fn locate() -> Result<Option<Self>> {
        if let Some(name) = env::var_os("GODOT4_BIN")
            && !name.is_empty()
        {
            let binary = which::which(&name).unwrap_or_else(|_| name.into());
            let godot = Self::at(&binary).context("GODOT4_BIN does not name a usable Godot")?;
            return Ok(Some(godot));
        }
        for name in ["godot4", "godot"] {
            let Ok(binary) = which::which(name) else {
                continue;
            };
            match Self::at(&binary) {
                Ok(godot) => return Ok(Some(godot)),
                Err(error) => eprintln!("Passing over a Godot on PATH: {error:#}"),
            }
        }
        Ok(None)
    }

    /// Asks the binary for its version, and refuses one that is too old.
    pub(super) fn at(binary: &Path) -> Result<Self> {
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
