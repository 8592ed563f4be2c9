//! Running Windows programs on Linux.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace;

pub(crate) struct Wine {
    prefix: PathBuf,
}

impl Wine {
    /// Makes a Windows for Wine, with the one DLL of Windows that Debian 12's Wine lacks.
    pub(crate) fn prepare() -> Result<Self> {
        which::which("wine")
            .ok()
            .context("needs `apt install wine wine64`")?;
        let shell = Shell::new()?;
        let wine = Self {
            prefix: shell.create_dir(workspace::target_dir()?.join("wine"))?,
        };
        cmd!(shell, "wine wineboot")
            .envs(wine.environment())
            .quiet()
            .ignore_stderr()
            .run()?;

        // Godot looks for what a library needs only beside it and in the system's folder.
        let source = workspace::path("tools/bcryptprimitives.c");
        let dll = wine
            .prefix
            .join("drive_c/windows/system32/bcryptprimitives.dll");
        cmd!(
            shell,
            "cargo-zigbuild zig cc -- -target x86_64-windows-gnu -shared {source} -o {dll}"
        )
        .quiet()
        .run()
        .context("needs `pip install cargo-zigbuild \"ziglang<0.16\"`")?;
        Ok(wine)
    }

    pub(crate) fn environment(&self) -> [(&'static str, OsString); 2] {
        [
            ("WINEPREFIX", self.prefix.clone().into()),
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
