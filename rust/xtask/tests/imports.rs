//! The rules of `docs/architecture.md` on imports: layers point one way, and files form no circle.
//! Unit tests may import anything.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, Meta, UseTree, Visibility};
use walkdir::WalkDir;

// Each layer may import only those before it.
const CORE_LAYERS: &str = "grid foundation search recipe jumping map navigation tiles draft stages pipeline level world save";
const GODOT_LAYERS: &str = "engine resources results view nodes editor";

#[test]
fn imports_point_one_way() {
    check_layers("core", CORE_LAYERS);
    check_layers("godot", GODOT_LAYERS);
}

#[test]
fn core_has_no_circle_of_imports() {
    let circles = circles(&read_sources("core"));
    assert!(
        circles.is_empty(),
        "files in rust/core/src import each other in a circle:\n\n{}",
        circles.join("\n")
    );
}

/// The text of each file, by its path in `src`, such as `grid/mod.rs`.
type Sources = BTreeMap<String, String>;

fn read_sources(folder: &str) -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{folder}/src"));
    let mut sources = Sources::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let file = path.strip_prefix(&root).unwrap().to_string_lossy();
            sources.insert(file.replace('\\', "/"), fs::read_to_string(&path).unwrap());
        }
    }
    sources
}

fn check_layers(folder: &str, layers: &str) {
    let layers: Vec<&str> = layers.split(' ').collect();
    let mut sources = read_sources(folder);
    sources.remove("lib.rs");
    for (file, source) in &sources {
        let layer = file.split(['/', '.']).next().unwrap();
        let Some(index) = layers.iter().position(|&name| name == layer) else {
            panic!("{folder}: {file} is in no layer");
        };
        // Unit tests end their file.
        let code = source.split("#[cfg(test)]").next().unwrap();
        for later in &layers[index + 1..] {
            assert!(
                !code.contains(&format!("crate::{later}")),
                "{folder}: {file} imports {later}"
            );
        }
    }
}

/// Describes each group of files that import each other, with a line for each import in it.
fn circles(sources: &Sources) -> Vec<String> {
    let tree = ModuleTree::read(sources);
    let graph = tree.imports_between_files();
    let mut circles = Vec::new();
    for mut files in tarjan_scc(&graph) {
        files.sort();
        let mut lines = String::new();
        for from in &files {
            for to in files.iter().filter(|to| graph.contains_edge(from, to)) {
                lines += &format!("{from} -> {to}\n");
            }
        }
        if !lines.is_empty() {
            circles.push(lines);
        }
    }
    circles.sort();
    circles
}

/// The names that lead from the crate's root to a module.
type ModulePath = Vec<String>;

/// One name that a `use` item brings in.
struct Import {
    /// The name in the importing module, or `*`.
    name: String,
    /// As it is written, such as `super`, `grid`, `Cell`.
    path: Vec<String>,
}

struct ModuleFacts {
    file: String,
    imports: Vec<Import>,
}

/// Every module of a crate, apart from its tests.
struct ModuleTree<'a> {
    sources: &'a Sources,
    modules: BTreeMap<ModulePath, ModuleFacts>,
    /// The module that is being read.
    current: ModulePath,
}

impl<'a> ModuleTree<'a> {
    fn read(sources: &'a Sources) -> Self {
        let mut tree = Self {
            sources,
            modules: BTreeMap::new(),
            current: ModulePath::new(),
        };
        tree.read_file("lib.rs");
        tree
    }

    fn read_file(&mut self, file: &str) {
        let syntax = syn::parse_file(&self.sources[file])
            .unwrap_or_else(|error| panic!("cannot parse {file}: {error}"));
        self.add_current_module(file.to_owned());
        self.visit_file(&syntax);
    }

    fn add_current_module(&mut self, file: String) {
        let imports = Vec::new();
        self.modules
            .insert(self.current.clone(), ModuleFacts { file, imports });
    }

    /// Has no edges between a file and the `mod.rs` of a folder that contains it.
    fn imports_between_files(&self) -> DiGraphMap<&str, ()> {
        let mut graph = DiGraphMap::new();
        for (module, facts) in &self.modules {
            for import in &facts.imports {
                let Some(origin) = self.resolve(module, &import.path) else {
                    continue;
                };
                let from = facts.file.as_str();
                let to = self.modules[&origin].file.as_str();
                if from != to && !heads_folder_of(from, to) && !heads_folder_of(to, from) {
                    graph.add_edge(from, to, ());
                }
            }
        }
        graph
    }

    /// The module that defines what `path` names in `start`, or `None` if it is another crate's.
    fn resolve(&self, start: &[String], path: &[String]) -> Option<ModulePath> {
        let mut module = start.to_vec();
        for (index, name) in path.iter().enumerate() {
            let child = [module.as_slice(), std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => module.truncate(module.len() - 1),
                "self" => {}
                _ if self.modules.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                _ => {
                    let imports = &self.modules[&module].imports;
                    match imports.iter().find(|import| import.name == *name) {
                        Some(re_export) => module = self.resolve(&module, &re_export.path)?,
                        None => break,
                    }
                }
            }
        }
        Some(module)
    }
}

impl Visit<'_> for ModuleTree<'_> {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if is_for_tests(&item.attrs) {
            return;
        }
        let parent_file = self.modules[&self.current].file.clone();
        self.current.push(item.ident.to_string());
        let path = self.current.join("/");
        if item.content.is_some() {
            self.add_current_module(parent_file);
            visit::visit_item_mod(self, item);
        } else if self.sources.contains_key(&format!("{path}.rs")) {
            self.read_file(&format!("{path}.rs"));
        } else {
            self.read_file(&format!("{path}/mod.rs"));
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if is_for_tests(&item.attrs) {
            return;
        }
        let facts = self.modules.get_mut(&self.current).unwrap();
        let is_re_export = !matches!(item.vis, Visibility::Inherited);
        for import in flatten(&item.tree, &[]) {
            assert!(
                !(is_re_export && import.name == "*"),
                "{} re-exports with `*`, which could hide a circle: list the names",
                facts.file
            );
            facts.imports.push(import);
        }
    }
}

/// The imports of a `use` item, or of the part of one that follows `prefix`.
fn flatten(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let path_to = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
    let (name, path) = match tree {
        UseTree::Path(step) => return flatten(&step.tree, &path_to(&step.ident)),
        UseTree::Group(group) => {
            let branches = group.items.iter();
            return branches
                .flat_map(|branch| flatten(branch, prefix))
                .collect();
        }
        UseTree::Name(leaf) if leaf.ident == "self" => {
            (prefix[prefix.len() - 1].clone(), prefix.to_vec())
        }
        UseTree::Name(leaf) => (leaf.ident.to_string(), path_to(&leaf.ident)),
        UseTree::Rename(leaf) => (leaf.rename.to_string(), path_to(&leaf.ident)),
        UseTree::Glob(_) => ("*".to_owned(), prefix.to_vec()),
    };
    vec![Import { name, path }]
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        _ => false,
    })
}

/// Whether `head` is the `mod.rs` or `lib.rs` of a folder that contains `file`.
fn heads_folder_of(head: &str, file: &str) -> bool {
    let head = Path::new(head);
    let is_head = head.ends_with("mod.rs") || head.ends_with("lib.rs");
    is_head && Path::new(file).starts_with(head.parent().unwrap())
}

/// A crate in which `door` imports `room`, and `room` imports `shapes/square` by a re-export.
fn circles_with_square(square: &str) -> Vec<String> {
    let files = [
        (
            "lib.rs",
            "mod door; mod room; mod shapes; pub use door::Door;",
        ),
        ("door.rs", "use std::fmt; use crate::room::Room;"),
        ("room.rs", "use super::shapes::{self, Block};"),
        (
            "shapes/mod.rs",
            "mod square; pub use square::Square as Block;",
        ),
        ("shapes/square.rs", square),
    ];
    let sources = files.map(|(file, text)| (file.to_owned(), text.to_owned()));
    circles(&sources.into())
}

#[test]
fn circle_is_found_through_re_exports() {
    let expected = "door.rs -> room.rs\n\
                    room.rs -> shapes/square.rs\n\
                    shapes/square.rs -> door.rs\n";
    for square in [
        "use crate::Door;",
        "use super::super::door::*;",
        "fn area() { use crate::Door; }",
        "mod inner { use crate::{door::{Door}}; }",
    ] {
        assert_eq!(circles_with_square(square), [expected], "{square}");
    }
}

#[test]
fn tests_and_enclosing_modules_make_no_circle() {
    for square in [
        "",
        "use super::DefinedInShapes;",
        "use smallvec::smallvec;",
        "#[cfg(test)] mod tests { use crate::Door; }",
        "#[cfg(test)] mod tests;",
    ] {
        assert!(circles_with_square(square).is_empty(), "{square}");
    }
}
