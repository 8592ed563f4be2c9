//! Running Windows programs on Linux.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace;

pub(crate) struct Wine {
    folder: PathBuf,
}

impl Wine {
    /// Makes a folder for Wine, with the one DLL of Windows that Debian 12's Wine lacks.
    pub(crate) fn prepare() -> Result<Self> {
        which::which("wine")
            .ok()
            .context("needs `apt install wine wine64`")?;
        let shell = Shell::new()?;
        let folder = shell.create_dir(workspace::target_dir()?.join("wine"))?;
        let source = workspace::path("tools/bcryptprimitives.c");
        let dll = folder.join("bcryptprimitives.dll");
        cmd!(
            shell,
            "cargo-zigbuild zig cc -- -target x86_64-windows-gnu -shared {source} -o {dll}"
        )
        .quiet()
        .run()
        .context("needs `pip install cargo-zigbuild \"ziglang<0.16\"`")?;
        Ok(Self { folder })
    }

    pub(crate) fn environment(&self) -> [(&'static str, OsString); 3] {
        [
            ("WINEPREFIX", self.folder.join("prefix").into()),
            ("WINEPATH", self.folder.clone().into()),
            ("WINEDEBUG", "-all".into()),
        ]
    }

    /// Runs a project with a Godot for Windows.
    pub(crate) fn headless(&self, godot: &Path, project: &Path) -> Command {
        let mut command = Command::new("wine");
        command.envs(self.environment());
        command
            .arg(godot)
            .args(["--headless", "--path"])
            .arg(project);
        command
    }
}
