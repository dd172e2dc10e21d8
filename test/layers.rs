//! The rules of layering that Cargo can't enforce. Cargo forbids a cycle between crates, and these
//! tests forbid one between the files of a crate, and I/O in a pass.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

use crate::support::files_under;

/// The driver and the tools. `main.rs` stands for the executable, with `cli` and `sdk`.
const CRATES_THAT_DO_IO: &[&str] = &["doc", "dotnet", "eval", "files", "lsp", "main.rs", "make"];

#[test]
fn no_files_of_a_crate_import_each_other() {
    let mut faults = Vec::new();
    for (name, root) in crates() {
        let cycles = cycles(&Crate::read(&root).imports());
        faults.extend(cycles.iter().map(|cycle| format!("in {name}, {cycle}")));
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn only_the_driver_and_the_tools_opt_out_of_the_ban_on_io() {
    // The lints of `clippy.toml`, the groups that hold them, and a file that would replace it.
    let opts_out = |file: &Path| {
        let text = fs::read_to_string(file).unwrap();
        let lints = [
            "disallowed_",
            "clippy::style",
            "clippy::all",
            "allow(warnings",
        ];
        lints.iter().any(|lint| text.contains(lint))
            || file.ends_with("clippy.toml")
            || (file.ends_with("Cargo.toml") && !text.contains("[lints]\nworkspace = true"))
    };
    let mut found = BTreeSet::new();
    for (name, root) in crates() {
        let mut files: Vec<_> = (Crate::read(&root).modules.into_values())
            .map(|module| module.file)
            .collect();
        let settings = ["Cargo.toml", "clippy.toml"].map(|file| root.with_file_name(file));
        files.extend(settings.into_iter().filter(|file| file.exists()));
        if files.iter().any(|file| opts_out(file)) {
            found.insert(name);
        }
    }
    assert_eq!(Vec::from_iter(found), CRATES_THAT_DO_IO);
}

#[test]
fn a_cycle_is_found_through_re_exports_and_macros() {
    let cycles_with = |second: &str| {
        let project = crate::support::Project::with(&[
            ("lib.rs", "mod a; mod b; pub use a::A; pub use b::*;"),
            ("a.rs", "use super::B; pub struct A(B);"),
            ("b.rs", second),
        ]);
        cycles(&Crate::read(&project.path("lib.rs")).imports())
    };
    assert!(cycles_with("pub struct B;").is_empty());
    assert_eq!(
        cycles_with("pub struct B; fn f() { vec![crate::A(B)]; }"),
        ["a.rs uses B of b.rs, which uses A of a.rs"]
    );
}

/// The name and the root file of each crate under `src`.
fn crates() -> Vec<(String, PathBuf)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut crates = vec![("main.rs".to_owned(), source.join("main.rs"))];
    for file in files_under(&source) {
        if let Some(folder) = file.parent().filter(|_| file.ends_with("Cargo.toml")) {
            let name = folder
                .strip_prefix(&source)
                .expect("it is under src")
                .display()
                .to_string();
            crates.push((name, folder.join("lib.rs")));
        }
    }
    crates
}

/// For each file, the other files whose items it names, with one such item.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

/// Describes the shortest cycle through each file that no earlier description mentions.
fn cycles(imports: &Imports) -> Vec<String> {
    let (mut descriptions, mut mentioned) = (Vec::new(), BTreeSet::new());
    for start in imports.keys() {
        let Some(cycle) = shortest_cycle(imports, start).filter(|_| !mentioned.contains(start))
        else {
            continue;
        };
        let step = |pair: &[&String]| format!("uses {} of {}", imports[pair[0]][pair[1]], pair[1]);
        let steps: Vec<_> = cycle.windows(2).map(step).collect();
        descriptions.push(format!("{start} {}", steps.join(", which ")));
        mentioned.extend(cycle);
    }
    descriptions
}

/// A breadth-first search. The path starts and ends with `start`.
fn shortest_cycle<'a>(imports: &'a Imports, start: &'a String) -> Option<Vec<&'a String>> {
    let (mut paths, mut seen) = (vec![vec![start]], BTreeSet::new());
    while !paths.is_empty() {
        for path in std::mem::take(&mut paths) {
            for next in imports[*path.last()?].keys().filter(|it| seen.insert(*it)) {
                let longer = [&path[..], &[next]].concat();
                if next == start {
                    return Some(longer);
                }
                paths.push(longer);
            }
        }
    }
    None
}

/// The segments of a Rust path, such as `super::graph::Node`.
type Segments = Vec<String>;

struct Crate {
    folder: PathBuf,
    /// By their paths from the root.
    modules: BTreeMap<Segments, Module>,
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    items: BTreeSet<String>,
    /// What each `use` brings in, and under what name. That of a glob is `*`.
    uses: Vec<(String, Segments)>,
    /// The paths in its code and its private `use` items. To re-export a name is not to mention it.
    mentions: BTreeSet<Segments>,
}

/// What a path stands for.
enum Meaning {
    Module(Segments),
    Item { module: Segments, name: String },
}

impl Crate {
    fn read(root: &Path) -> Crate {
        let folder = root.parent().expect("it is a file");
        let mut it = Crate {
            folder: folder.into(),
            modules: BTreeMap::new(),
        };
        it.add_module(Vec::new(), root, &parse(root));
        it
    }

    fn add_module(&mut self, path: Segments, file: &Path, items: &[Item]) {
        let mut module = Module {
            file: file.into(),
            ..Module::default()
        };
        for item in items {
            let Item::Mod(child) = item else {
                module.items.extend(names_defined_by(item));
                module.visit_item(item);
                continue;
            };
            let child_path = [&path[..], &[child.ident.to_string()]].concat();
            if let Some((_, items)) = &child.content {
                self.add_module(child_path, file, items);
            } else {
                let stem = self.folder.join(child_path.join("/"));
                let files = [stem.with_extension("rs"), stem.join("mod.rs")];
                let file = files
                    .iter()
                    .find(|it| it.exists())
                    .expect("the module has a file");
                self.add_module(child_path, file, &parse(file));
            }
        }
        self.modules.insert(path, module);
    }

    fn imports(&self) -> Imports {
        let file_of = |module: &Segments| {
            let file = self.modules[module].file.strip_prefix(&self.folder);
            file.expect("it is in the crate").display().to_string()
        };
        let mut imports = Imports::new();
        for (path, module) in &self.modules {
            let imported = imports.entry(file_of(path)).or_default();
            for mention in &module.mentions {
                for meaning in self.resolve(path, mention, &[]) {
                    if let Meaning::Item { module, name } = meaning {
                        imported.insert(file_of(&module), name);
                    }
                }
            }
            imported.remove(&file_of(path));
        }
        imports
    }

    /// All that `path` may mean in a module, since a function and a module can share a name.
    /// `open` has the names that are being looked up, as a `use` may lead back to itself.
    fn resolve(
        &self,
        from: &Segments,
        path: &[String],
        open: &[(&Segments, &str)],
    ) -> Vec<Meaning> {
        let Some((first, rest)) = path.split_first() else {
            return vec![Meaning::Module(from.clone())];
        };
        let mut meanings = self.look_up(from, first, open);
        let is_module = |meaning: &Meaning| matches!(meaning, Meaning::Module(_));
        if !rest.is_empty() && meanings.iter().any(is_module) {
            meanings.retain(is_module);
        }
        let follow = |meaning| match meaning {
            Meaning::Module(module) => self.resolve(&module, rest, open),
            item @ Meaning::Item { .. } => vec![item],
        };
        meanings.into_iter().flat_map(follow).collect()
    }

    fn look_up(&self, from: &Segments, name: &str, open: &[(&Segments, &str)]) -> Vec<Meaning> {
        match name {
            "crate" => return vec![Meaning::Module(Vec::new())],
            "self" => return vec![Meaning::Module(from.clone())],
            "super" => return vec![Meaning::Module(from[..from.len() - 1].to_vec())],
            _ => {}
        }
        let (module, mut meanings) = (&self.modules[from], Vec::new());
        let child = [&from[..], &[name.to_owned()]].concat();
        if self.modules.contains_key(&child) {
            meanings.push(Meaning::Module(child));
        }
        if module.items.contains(name) {
            let (module, name) = (from.clone(), name.to_owned());
            meanings.push(Meaning::Item { module, name });
        }
        if open.contains(&(from, name)) {
            return meanings;
        }
        let open = [open, &[(from, name)]].concat();
        for (_, path) in module.uses.iter().filter(|(alias, _)| alias == name) {
            meanings.extend(self.resolve(from, path, &open));
        }
        if meanings.is_empty() {
            for (_, path) in module.uses.iter().filter(|(alias, _)| alias == "*") {
                meanings.extend(self.resolve(from, &[path, &[name.into()][..]].concat(), &open));
            }
        }
        meanings
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).expect("the file is readable");
    syn::parse_file(&text).expect("the file is Rust").items
}

/// A macro such as `define_index_type!` is taken to define each name that follows `struct` or `enum`.
fn names_defined_by(item: &Item) -> Vec<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        Item::Macro(it) => {
            let text = it.mac.tokens.to_string();
            let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
            let types = (words.windows(2)).filter(|pair| matches!(pair[0], "struct" | "enum"));
            let own = it.ident.iter().map(ToString::to_string);
            return own.chain(types.map(|pair| pair[1].into())).collect();
        }
        _ => return Vec::new(),
    };
    vec![name.to_string()]
}

impl Module {
    fn add_uses(&mut self, mut path: Segments, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.add_uses(path, &it.tree);
            }
            UseTree::Group(it) => {
                return (it.items.iter()).for_each(|tree| self.add_uses(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.uses.push(("*".into(), path)),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        self.uses.push((name, path));
    }

    /// The arguments of a macro aren't parsed, so whatever looks like a path counts as one.
    fn mention_paths_in(&mut self, tokens: TokenStream) {
        let (mut path, mut punctuation) = (Vec::new(), String::new());
        for token in tokens {
            match &token {
                TokenTree::Punct(it) => {
                    punctuation.push(it.as_char());
                    continue;
                }
                TokenTree::Ident(_) if punctuation == "." => {}
                TokenTree::Ident(name) => {
                    if punctuation != "::" {
                        self.mentions.insert(std::mem::take(&mut path));
                    }
                    path.push(name.to_string());
                }
                TokenTree::Group(group) => self.mention_paths_in(group.stream()),
                TokenTree::Literal(_) => {}
            }
            punctuation.clear();
        }
        self.mentions.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let first_new = self.uses.len();
        self.add_uses(Vec::new(), &item.tree);
        if matches!(item.vis, Visibility::Inherited) {
            let paths = self.uses[first_new..].iter().map(|(_, path)| path.clone());
            self.mentions.extend(paths);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|it| it.ident.to_string());
        self.mentions.insert(segments.collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.mention_paths_in(invocation.tokens.clone());
        visit::visit_macro(self, invocation);
    }
}
