//! Headless Chromium, driven from Node by Playwright.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{engine, files, workspace};

/// Generous, as WebGL is drawn in software.
const TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Browser {
    chromium: PathBuf,
    script: PathBuf,
}

impl Browser {
    /// Takes `CHROME_BIN` if it is set, or else searches PATH. Installs Playwright in `dir`.
    pub(crate) fn install(dir: &Path) -> Result<Self> {
        let chromium = match env::var_os("CHROME_BIN") {
            Some(name) => which::which(name).ok(),
            None => ["chromium", "google-chrome"]
                .into_iter()
                .find_map(|name| which::which(name).ok()),
        };
        let chromium =
            chromium.context("needs `apt install chromium`, or a browser at CHROME_BIN")?;
        let npm = which::which("npm").ok().context("needs Node.js and npm")?;

        files::copy_project(&workspace::path("tools/browser"), dir)?;
        let shell = Shell::new()?;
        shell.change_dir(dir);
        cmd!(shell, "{npm} install --loglevel=error --no-audit --no-fund")
            .quiet()
            .ignore_stdout()
            .run()?;
        Ok(Self {
            chromium,
            script: dir.join("play.mjs"),
        })
    }

    /// Plays an export until it says that it is done, and returns its console. Any warning fails
    /// it.
    pub(crate) fn play(
        &self,
        site: &Path,
        has_threads: bool,
        screenshot: &Path,
    ) -> Result<Vec<String>> {
        Shell::new()?.remove_path(screenshot)?;
        let mut command = Command::new("node");
        command
            .arg(&self.script)
            .arg("--browser")
            .arg(&self.chromium);
        command
            .arg("--site")
            .arg(site)
            .arg("--screenshot")
            .arg(screenshot);
        // Many hosts cannot isolate a page, so an export without threads must play without that.
        if has_threads {
            command.arg("--isolate");
        }
        engine::capture_clean(command, TIME_LIMIT)
    }
}
