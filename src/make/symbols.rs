//! Decides what compiled code calls the source files, and what the debug symbols say about them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use backend::{Bound, SourceFile, Symbols};
use base::Packed;
use base::source::Source;
use files::{full_path, without_dots};
use ir::{Module, Name};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::binding::graph::{File, Graph};
use crate::target::{Target, stem};

/// A source file that the build read.
#[derive(Clone)]
pub struct ReadSource {
    pub source: Arc<Source>,
    path: PathBuf,
    sha_256: [u8; 32],
}

impl ReadSource {
    pub fn new(path: &Path, source: &Arc<Source>, bytes: &[u8]) -> ReadSource {
        ReadSource {
            source: source.clone(),
            path: full_path(path),
            sha_256: Sha256::digest(bytes).into(),
        }
    }
}

pub fn file_name(assembly_file: &str) -> String {
    format!("{}.pdb", stem(assembly_file))
}

/// Lengthens the names of those of `files` that share one, such as `a/util.sld` and `b/util.sld`,
/// by as few folders as tell them apart. Compiled code knows a file by its name alone.
pub fn distinct_names<'a>(files: impl Iterator<Item = (String, &'a Path)>) -> Vec<String> {
    let parts = |path| -> Vec<_> {
        let path = full_path(path);
        let parts = path.iter().rev().take_while(|it| *it != MAIN_SEPARATOR_STR);
        parts.map(|it| it.to_string_lossy().into_owned()).collect()
    };
    let files: Vec<_> = files.map(|(name, path)| (name, parts(path))).collect();
    let mut by_name: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (name, parts) in &files {
        by_name.entry(name).or_default().insert(parts);
    }
    let distinct = |(name, own): &(String, Vec<String>)| {
        let others = by_name[name].iter().filter(|other| **other != own);
        let shared = others.map(|other| zip(own, *other).take_while(|(a, b)| a == b).count());
        let Some(shared) = shared.max() else {
            return name.clone();
        };
        let kept = own.iter().take(shared + 1).rev();
        kept.map(String::as_str).collect::<Vec<_>>().join("/")
    };
    files.iter().map(distinct).collect()
}

/// Gives sites names that each mean one file. Two libraries of different folders may each have
/// included a file of the same name. Returns the modules that change, each with its index.
pub fn tell_files_apart(
    libraries: &[Bound<'_>],
    graph: &Graph,
    read: &[ReadSource],
) -> Vec<(usize, Packed<Module>)> {
    let mut renamed: BTreeMap<&Name, Vec<(&Path, Name)>> = BTreeMap::new();
    for (source, name) in named(read).filter(|(it, name)| it.source.name() != name) {
        let namesakes = renamed.entry(source.source.name()).or_default();
        namesakes.push((&source.path, name));
    }
    if renamed.is_empty() {
        return Vec::new();
    }
    let rename = |(index, library): (usize, &Bound<'_>)| {
        let (mut module, mut is_changed) = (library.module.unpack(), false);
        let files = &graph.nodes.get(library.name)?.files;
        let root = |file: &Arc<File>| {
            let path = full_path(Path::new(file.source.path()));
            let depth = file.source.name().split('/').count();
            path.ancestors().nth(depth).map(Path::to_path_buf)
        };
        let roots: Vec<_> = files.iter().filter_map(root).collect();
        for site in &mut module.sites {
            let is_its_file = |path| {
                let mut paths = roots.iter().map(|root| root.join(&*site.file));
                paths.any(|it| without_dots(&it) == path)
            };
            let mut namesakes = renamed.get(&site.file).into_iter().flatten();
            if let Some((_, name)) = namesakes.find(|(path, _)| is_its_file(*path)) {
                (site.file, is_changed) = (name.clone(), true);
            }
        }
        is_changed.then(|| (index, Packed::new(&module)))
    };
    libraries
        .par_iter()
        .enumerate()
        .filter_map(rename)
        .collect()
}

/// Each source, and what sites call it after [`tell_files_apart`].
pub fn named(read: &[ReadSource]) -> impl Iterator<Item = (&ReadSource, Name)> {
    let files = read
        .iter()
        .map(|it| (it.source.name().to_string(), &*it.path));
    zip(read, distinct_names(files).into_iter().map(Name::from))
}

/// Only a Debug build tells where its sources are.
pub fn describe(target: &Target, read: &[ReadSource]) -> Symbols {
    let is_debug = target.is_debug;
    let describe = |(name, source): (Name, &ReadSource)| SourceFile {
        path: if is_debug {
            source.path.to_string_lossy().into()
        } else {
            name.to_string()
        },
        name,
        sha_256: source.sha_256,
    };
    let by_name: BTreeMap<_, _> = named(read).map(|(source, name)| (name, source)).collect();
    Symbols {
        file_name: file_name(&target.file_name),
        is_embedded: target.embeds_symbols,
        sources: by_name.into_iter().map(describe).collect(),
    }
}
