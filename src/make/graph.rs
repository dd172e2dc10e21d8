//! Follows imports from the files on the command line to every source that the build needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use base::source::{Source, Span};
use bind::{Unit, Units};
use indexmap::{IndexMap, IndexSet};
use ir::LibraryName;
use rayon::prelude::*;

use super::Fallible;
use super::cache::{Digest, digest_of};
use super::files::{cannot_read, folder_of};
use super::host::{Answers, RecordingHost, World, source_digest, source_name};
use super::symbols::distinct_names;

pub struct Graph {
    /// The files named on the command line.
    pub named_sources: Vec<Arc<Source>>,
    /// Each comes after those that it imports.
    pub nodes: IndexMap<LibraryName, Node>,
}

/// A library or program that has a source.
pub struct Node {
    pub unit: Unit,
    /// A library has one. A program has each named file that holds a part of it.
    pub files: Vec<Arc<File>>,
    /// Without any that are missing or that close a cycle.
    pub imports: Vec<LibraryName>,
}

/// What the declarations in a file were read from.
#[derive(Clone)]
pub struct File {
    pub source: Arc<Source>,
    pub included: Vec<Arc<Source>>,
    pub answers: Answers,
}

impl File {
    pub fn digest(&self) -> Digest {
        digest_of(&(source_digest(&self.source), &self.answers))
    }
}

impl Graph {
    /// Adds the folders and libraries of `paths` to `world`.
    pub fn discover(
        paths: &[PathBuf],
        world: &mut World,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Fallible<Graph> {
        let named_sources = read_named(paths, world)?;
        let named = parse_named(&named_sources, world);
        Ok(Graph {
            nodes: Graph::nodes_from(named, world, diagnostics),
            named_sources,
        })
    }

    /// As [`Graph::discover`], for the units of a form that is being evaluated.
    pub fn of_units(
        source: &Arc<Source>,
        units: Units,
        world: &mut World,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Graph {
        let names = units.libraries.iter().map(|unit| unit.name.clone());
        world.named_libraries.extend(names);
        let file = File {
            source: source.clone(),
            included: Vec::new(),
            answers: Answers::new(),
        };
        Graph {
            nodes: Graph::nodes_from(vec![(file, units)], world, diagnostics),
            named_sources: Vec::new(),
        }
    }

    fn nodes_from(
        named: Vec<(File, Units)>,
        world: &World,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> IndexMap<LibraryName, Node> {
        let mut discovery = Discovery {
            world,
            diagnostics,
            definitions: BTreeMap::new(),
            searched: BTreeMap::new(),
            path: IndexMap::new(),
            nodes: IndexMap::new(),
        };
        let mut roots = Vec::new();
        for (file, units) in named {
            roots.extend(discovery.define(file, units));
        }
        // Libraries start in the order in which the program imports them.
        roots.sort_by_key(|name| !name.is_program());
        discovery.find_imports_of(roots.clone());
        for root in &roots {
            discovery.visit(root);
        }
        discovery.nodes
    }

    pub fn program(&self) -> Option<&Node> {
        self.nodes.get(&LibraryName::default())
    }
}

fn read_named(paths: &[PathBuf], world: &World) -> Fallible<Vec<Arc<Source>>> {
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    let paths: IndexSet<_> = paths.iter().map(PathBuf::as_path).collect();
    let file_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let names = distinct_names(paths.iter().map(|&path| (file_name(path), path)));
    for (path, name) in paths.into_iter().zip(names) {
        match world.files.read_source(path, &name) {
            Ok(source) => sources.push(source),
            Err(error) => errors.push(cannot_read(path, &error)),
        }
    }
    if errors.is_empty() {
        Ok(sources)
    } else {
        Err(errors)
    }
}

fn parse_named(sources: &[Arc<Source>], world: &mut World) -> Vec<(File, Units)> {
    let parsed: Vec<_> = sources
        .par_iter()
        .map(|source| parse(source, world))
        .collect();
    let mut folders = IndexSet::new();
    for (file, units) in &parsed {
        let names = units.libraries.iter().map(|unit| &unit.name);
        world.named_libraries.extend(names.clone().cloned());
        folders.insert(library_folder(Path::new(file.source.path()), names).to_path_buf());
    }
    folders.extend(world.library_folders.drain(..));
    world.library_folders = folders.into_iter().collect();

    // A `cond-expand` may have asked for a library that only now can be found.
    let settle = |(file, units): (File, Units)| {
        let is_settled = RecordingHost::new(world, &|_, _| None).agrees_with(&file.answers);
        if is_settled {
            (file, units)
        } else {
            parse(&file.source, world)
        }
    };
    parsed.into_par_iter().map(settle).collect()
}

/// The folder that holds a file, or `x` if the file is `x/a/b.sld` and defines `(a b)`.
pub fn library_folder<'a, 'b>(
    file: &'a Path,
    mut libraries: impl Iterator<Item = &'b LibraryName>,
) -> &'a Path {
    let conventional = libraries.find(|name| file.ends_with(source_name(name)));
    let root = conventional.and_then(|name| file.ancestors().nth(name.0.len()));
    root.unwrap_or(folder_of(file))
}

pub fn parse(source: &Arc<Source>, world: &World) -> (File, Units) {
    let edited = world.files.edited();
    if let Some(earlier) = edited.and_then(|view| view.parsed(source))
        && RecordingHost::new(world, &|_, _| None).agrees_with(&earlier.0.answers)
    {
        return Arc::unwrap_or_clone(earlier);
    }
    let host = RecordingHost::new(world, &|_, _| None);
    let units = bind::find_units(source, &host);
    let file = File {
        source: source.clone(),
        included: host.included.take(),
        answers: host.answers.take(),
    };
    if let Some(view) = edited {
        view.keep_parsed(&file, &units);
    }
    (file, units)
}

struct Discovery<'a> {
    world: &'a World<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The units that have been parsed and not yet visited.
    definitions: BTreeMap<LibraryName, (Unit, Vec<Arc<File>>)>,
    /// The libraries that were looked for in folders, and the path of any file that was there.
    searched: BTreeMap<LibraryName, Option<String>>,
    /// The units being visited, each with its import of the next.
    path: IndexMap<LibraryName, Span>,
    nodes: IndexMap<LibraryName, Node>,
}

impl Discovery<'_> {
    /// Returns the names of the units that are new.
    fn define(&mut self, file: File, units: Units) -> Vec<LibraryName> {
        self.diagnostics.extend(units.diagnostics);
        let file = Arc::new(file);
        let mut names = Vec::new();
        for unit in units.libraries.into_iter().chain(units.program) {
            if unit.name.is_program()
                && let Some((program, files)) = self.definitions.get_mut(&unit.name)
            {
                program.append(unit);
                files.push(file.clone());
            } else if let Some(error) = self.clash(&unit) {
                self.diagnostics.push(error);
            } else {
                names.push(unit.name.clone());
                self.definitions
                    .insert(unit.name.clone(), (unit, vec![file.clone()]));
            }
        }
        names
    }

    fn clash(&self, unit: &Unit) -> Option<Diagnostic> {
        let Unit { name, span, .. } = unit;
        let twice = |message: String| Diagnostic::new(Code::DuplicateLibrary, message).at(span);
        if let Some((first, _)) = self.definitions.get(name) {
            let error = twice(format!("library {name} is defined twice"));
            return Some(error.label(&first.span, "the first is here"));
        }
        if self.world.standard.has(name) {
            return Some(twice(format!("library {name} is part of Feersum")));
        }
        if name.is_clr() {
            return Some(twice(format!("{name} is the name of a .NET type")));
        }
        let (assembly, _) = self.world.references.holders(name).next()?;
        let error = twice(format!("library {name} would be linked twice"));
        Some(error.note(format!("it is also in {}", assembly.path.display())))
    }

    /// Parses the files of all that `frontier` imports, and so on, a generation at a time.
    fn find_imports_of(&mut self, mut frontier: Vec<LibraryName>) {
        let world = self.world;
        let mut seen: BTreeSet<_> = frontier.iter().cloned().collect();
        while !frontier.is_empty() {
            let importers = frontier
                .iter()
                .filter_map(|name| self.definitions.get(name));
            let imports = importers
                .flat_map(|(unit, _)| unit.imports())
                .map(|(name, _)| name);
            frontier = imports.filter(|name| seen.insert(name.clone())).collect();

            let found: Vec<_> = (frontier.par_iter())
                .filter(|name| !self.definitions.contains_key(name) && !world.is_importable(name))
                .map(|name| {
                    (
                        name,
                        world.search(name).map(|source| Ok(parse(&source?, world))),
                    )
                })
                .collect();
            for (name, found) in found {
                let path = match found {
                    None => None,
                    Some(Err(error)) => {
                        self.diagnostics.push(error);
                        None
                    }
                    Some(Ok((file, units))) => {
                        let path = file.source.path().to_owned();
                        self.define(
                            file,
                            Units {
                                program: None,
                                ..units
                            },
                        );
                        Some(path)
                    }
                };
                self.searched.insert(name.clone(), path);
            }
        }
    }

    /// Moves a unit into the graph, after all that it imports.
    fn visit(&mut self, name: &LibraryName) {
        let Some((unit, files)) = self.definitions.remove(name) else {
            return;
        };
        let mut imports = Vec::new();
        for (import, span) in unit.imports() {
            self.path.insert(name.clone(), span.clone());
            self.visit(&import);
            if let Some(start) = self.path.get_index_of(&import) {
                self.diagnostics.push(self.cycle(start));
            } else if self.nodes.contains_key(&import) || self.world.importable(&import).is_some() {
                imports.push(import);
            } else if let Err(faults) = self.world.standard.try_library(&import) {
                self.diagnostics.extend(faults);
            } else {
                self.diagnostics.push(self.missing(&import, &span));
            }
            self.path.pop();
        }
        self.nodes.insert(
            name.clone(),
            Node {
                unit,
                files,
                imports,
            },
        );
    }

    fn cycle(&self, start: usize) -> Diagnostic {
        let cycle = &self.path[start..];
        let names: Vec<_> = cycle
            .keys()
            .chain(cycle.keys().take(1))
            .map(ToString::to_string)
            .collect();
        let message = format!("libraries import each other: {}", names.join(" -> "));
        let steps = cycle.values().zip(names.windows(2));
        steps.fold(
            Diagnostic::new(Code::ImportCycle, message),
            |error, (span, step)| error.label(span, format!("{} imports {}", step[0], step[1])),
        )
    }

    fn missing(&self, name: &LibraryName, span: &Span) -> Diagnostic {
        if name.is_clr()
            && let Err(reason) = self.world.references.types.library(name)
        {
            return Diagnostic::new(Code::MissingType, reason).at(span);
        }
        let mut error =
            Diagnostic::new(Code::MissingLibrary, format!("cannot find library {name}")).at(span);
        if self.world.standard.has(name) {
            return error.note("it is internal to Feersum");
        }
        if let Some(Some(path)) = self.searched.get(name) {
            return error.note(format!("{path} does not define it"));
        }
        for path in self.world.candidates(name) {
            error = error.note(format!("looked for {}", path.display()));
        }
        for assembly in self.world.references.assemblies() {
            error = error.note(format!("looked in {}", assembly.path.display()));
        }
        match self.world.standard.library_spelt_like(name) {
            Some(near) => error.note(format!("did you mean {near}?")),
            None => error,
        }
    }
}
