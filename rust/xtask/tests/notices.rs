//! The addon's third-party notices are committed, so they must be kept in step with `Cargo.lock`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

const NOTICES: &str = "addons/map_generator/THIRD_PARTY_NOTICES.md";

/// The third-party crates that the library is built from on any platform, as `NAME vVERSION`.
/// Macro crates count, since cargo-about lists them too.
fn used_crates(repository: &Path) -> Result<BTreeSet<String>> {
    let shell = Shell::new()?;
    shell.change_dir(repository);
    let cargo = env!("CARGO");
    let tree = cmd!(shell, "{cargo} tree --package=mapgen-godot --target=all")
        .args(["--edges=normal", "--prefix=none"])
        .read()?;

    let mut crates = BTreeSet::new();
    for line in tree.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        if let [name, version, ..] = words[..]
            && !name.starts_with("mapgen-")
        {
            crates.insert(format!("{name} {version}"));
        }
    }
    Ok(crates)
}

/// The crates in the table of the notices, as `NAME vVERSION`.
fn listed_crates(notices: &str) -> BTreeSet<String> {
    let rows = notices
        .lines()
        .skip_while(|line| !line.starts_with("|---"))
        .skip(1);
    let mut crates = BTreeSet::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        crates.insert(format!("{} v{}", cells[1], cells[2]));
    }
    crates
}

#[test]
fn notices_list_the_crates_of_the_library() -> Result<()> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let used = used_crates(&repository)?;
    let listed = listed_crates(&fs::read_to_string(repository.join(NOTICES))?);

    let missing: Vec<_> = used.difference(&listed).collect();
    let unused: Vec<_> = listed.difference(&used).collect();
    assert!(
        missing.is_empty() && unused.is_empty(),
        "{NOTICES} is out of date: run `cargo notices`, which needs cargo-about \
         (see CONTRIBUTING.md)\nnot listed: {missing:?}\nno longer used: {unused:?}"
    );
    Ok(())
}
