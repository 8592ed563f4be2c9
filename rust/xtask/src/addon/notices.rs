//! `THIRD_PARTY_NOTICES.md`, written from what Cargo links into the library.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::Shell;

use crate::workspace;

const PREFACE: &str = "\
# Third-party notices

The addon's libraries contain the crates below. Ship this file and `LICENSE` with your game.

godot-rust (the `godot*` crates) is used unchanged, under the Mozilla Public License 2.0. That licence
covers its own files, not your game. Its source, like that of every crate here, is at the address given.

The libraries also contain the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust).
Released desktop ones are linked by Zig, which adds its compiler runtime (MIT, https://ziglang.org), LLVM's
libunwind (Apache-2.0 WITH LLVM-exception, https://llvm.org) and, on Windows, the start-up code of
mingw-w64 (ZPL-2.1, https://www.mingw-w64.org). The Android NDK adds LLVM's libunwind and compiler runtime,
and Bionic's start-up code (BSD-2-Clause, https://android.googlesource.com/platform/bionic). Emscripten
(MIT, https://emscripten.org) links the web ones.

| Crate | Version | Licence | Source |
|---|---|---|---|
";

/// The gdext crates name this licence, but do not carry its text.
const MPL: &str = include_str!("../../licenses/MPL-2.0.txt");

pub(super) fn write() -> Result<String> {
    let mut notices = PREFACE.to_owned();
    let mut users_of_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in linked_packages()? {
        let field = |key| {
            package[key]
                .as_str()
                .with_context(|| format!("{} has no {key}", package["id"]))
        };
        let name = field("name")?;
        let licence = field("license")?;
        writeln!(
            notices,
            "| {name} | {} | {licence} | {} |",
            field("version")?,
            field("repository")?
        )?;

        let mut texts = licence_texts(&Path::new(field("manifest_path")?).with_file_name(""))?;
        texts.extend((licence == "MPL-2.0").then(|| MPL.to_owned()));
        ensure!(
            !texts.is_empty(),
            "the crate {name} carries no licence text"
        );
        for text in texts {
            users_of_text
                .entry(text.trim_end().replace('\r', ""))
                .or_default()
                .push(name.to_owned());
        }
    }
    let mut sections: Vec<_> = users_of_text
        .into_iter()
        .map(|(text, users)| (users, text))
        .collect();
    sections.sort();
    for (mut users, text) in sections {
        users.dedup();
        write!(
            notices,
            "\n## {}\n\n```text\n{text}\n```\n",
            users.join(", ")
        )?;
    }
    Ok(notices)
}

/// The metadata of others' crates that end up in the library, on any platform.
fn linked_packages() -> Result<Vec<Value>> {
    let tree = workspace::cargo(&Shell::new()?, "tree")
        .args([
            "--package=mapgen-godot",
            "--edges=normal,no-proc-macro",
            "--target=all",
            "--prefix=none",
        ])
        .read()?;
    let mut packages: Vec<Value> =
        serde_json::from_value(workspace::metadata()?["packages"].take())?;
    packages.retain(|package| {
        let [name, version] =
            ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        let entry = format!("{name} v{version}");
        !package["source"].is_null() && tree.lines().any(|line| line == entry)
    });
    Ok(packages)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICEN", "COPY", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            texts.push(fs::read_to_string(entry.path())?);
        }
    }
    Ok(texts)
}
