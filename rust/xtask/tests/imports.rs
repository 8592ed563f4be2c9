//! The layers of `docs/architecture.md`: a module imports only those before it.

use std::fs;
use std::path::Path;

fn sources_in(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources_in(&entry.unwrap().path()))
            .collect(),
        // Unit tests, which end their file, may use any module.
        Err(_) => fs::read_to_string(path)
            .unwrap()
            .split("#[cfg(test)]")
            .take(1)
            .map(String::from)
            .collect(),
    }
}

fn check_layers(folder: &str, layers: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(folder)
        .join("src");
    let layers: Vec<&str> = layers.split(' ').collect();
    assert_eq!(
        fs::read_dir(&root).unwrap().count(),
        layers.len() + 1,
        "{folder} has a module with no layer"
    );
    for (index, layer) in layers.iter().enumerate() {
        for source in sources_in(&root.join(layer)) {
            for later in &layers[index + 1..] {
                assert!(
                    !source.contains(&format!("crate::{later}")),
                    "{folder}: {layer} imports {later}"
                );
            }
        }
    }
}

#[test]
fn imports_point_one_way() {
    check_layers(
        "core",
        "grid foundation recipe map navigation search tiles stages pipeline save world",
    );
    check_layers("godot", "engine resources results view nodes editor");
}
