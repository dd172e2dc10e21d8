//! The libraries that the site describes, and what the names in their comments refer to.

use std::collections::{HashMap, HashSet};

use base::diagnostic::Diagnostic;
use bind::{Defined, Home};
use indexmap::IndexMap;
use ir::{LibraryName, Name};
use make::Options;
use parse::written_symbol;

use super::paths;
use crate::describer::library_comment;
use crate::survey::{Surveyed, survey, survey_standard};
use crate::{Description, Descriptions, Kind};

pub struct Reference {
    /// The user's and then the standard ones, which are here even if they have no page.
    libraries: IndexMap<LibraryName, Library>,
    /// For each title of a library or an export, the index of the first library with a page for it.
    by_title: HashMap<String, usize>,
}

pub struct Library {
    pub name: LibraryName,
    pub is_standard: bool,
    has_page: bool,
    pub text: String,
    /// Without those that users can't import.
    pub imports: Vec<LibraryName>,
    /// Sorted by name.
    pub exports: Vec<Export>,
    /// The index of the first export of each definition.
    by_home: HashMap<Home, usize>,
}

pub struct Export {
    pub name: Name,
    pub home: Home,
    pub description: Description,
    /// For a record type, its procedures.
    pub members: Vec<Home>,
}

impl Reference {
    /// Binds the libraries in the files of `options`, and the standard ones that are needed.
    pub fn gather(options: &Options, shows_standard: bool) -> Result<Reference, Vec<Diagnostic>> {
        let own = survey(options)?;
        let imports = own.iter().flat_map(|it| it.unit.imports());
        let imports: HashSet<_> = imports.map(|(name, _)| name).collect();
        let standard = survey_standard(|name| shows_standard || imports.contains(name))?;
        Ok(Reference::new(&own, &standard, shows_standard))
    }

    fn new(own: &[Surveyed], standard: &[Surveyed], shows_standard: bool) -> Reference {
        let mut descriptions = Descriptions::of_standard(standard);
        own.iter().for_each(|it| descriptions.add(&it.bound));
        let members = record_members(own.iter().chain(standard));

        let own = own.iter().filter(|it| !it.unit.name.is_program());
        let public = standard.iter().filter(|it| !it.unit.name.is_internal());
        let units = own.map(|it| (it, false)).chain(public.map(|it| (it, true)));
        let mut libraries = IndexMap::new();
        for (surveyed, is_standard) in units {
            let mut library = Library::new(surveyed, &descriptions, &members);
            library
                .imports
                .retain(|import| !is_standard || !import.is_internal());
            library.is_standard = is_standard;
            library.has_page = shows_standard || !is_standard;
            libraries.entry(library.name.clone()).or_insert(library);
        }
        libraries.sort_by_cached_key(|name, library| {
            let is_extension = &*name.0[0] == "feersum";
            (library.is_standard, is_extension, natural_order(name))
        });

        let mut by_title = HashMap::new();
        for (index, library) in libraries.values().enumerate().filter(|(_, it)| it.has_page) {
            for title in library
                .exports
                .iter()
                .map(Export::title)
                .chain([library.title()])
            {
                by_title.entry(title).or_insert(index);
            }
        }
        Reference {
            libraries,
            by_title,
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = &Library> {
        self.libraries.values().filter(|library| library.has_page)
    }

    pub fn library_url(&self, name: &LibraryName) -> Option<String> {
        self.libraries
            .get(name)?
            .has_page
            .then(|| paths::page(name))
    }

    /// The other library that `library` has an export from, and its export there.
    pub fn origin(&self, library: &Library, home: &Home) -> Option<(&Library, &Export)> {
        if home.library == library.name {
            return None;
        }
        let names = [&home.library].into_iter().chain(&library.imports);
        let mut candidates = names.filter_map(|name| self.libraries.get(name));
        candidates.find_map(|other| Some((other, other.export_of(home)?)))
    }

    /// Where a name links to from the page of `library`, in a comment that `author` holds.
    pub fn resolve(&self, title: &str, library: &Library, author: &LibraryName) -> Option<String> {
        let home = Home {
            library: author.clone(),
            name: title.into(),
        };
        let author = self.libraries.get(author).unwrap_or(library);
        let nearest = [library, author].into_iter();
        if let Some((holder, export)) = nearest
            .clone()
            .find_map(|it| Some((it, it.export_of(&home)?)))
        {
            return holder.url_of(export);
        }
        let imported = author
            .imports
            .iter()
            .filter_map(|name| self.libraries.get(name));
        let anywhere = self
            .by_title
            .get(title)
            .map(|&index| &self.libraries[index]);
        let mut candidates = nearest.chain(imported).chain(anywhere);
        match candidates.find_map(|it| Some((it, it.export_named(title)?))) {
            Some((holder, export)) => holder.url_of(export),
            None => anywhere
                .filter(|it| it.title() == title)
                .map(|it| paths::page(&it.name)),
        }
    }
}

impl Library {
    fn new(
        Surveyed { unit, bound, .. }: &Surveyed,
        descriptions: &Descriptions,
        members: &HashMap<&Home, Vec<Home>>,
    ) -> Library {
        let exports = bound.externs.exported_homes().map(|(name, home)| {
            // A compiled library keeps no comments.
            let unknown = || Description::new(Kind::Compiled, vec![written_symbol(name)]);
            let description = descriptions.get(&home, name).unwrap_or_else(unknown);
            let members = members
                .get(&home)
                .filter(|_| description.kind == Kind::RecordType);
            Export {
                name: name.clone(),
                description,
                members: members.cloned().unwrap_or_default(),
                home,
            }
        });
        let exports: Vec<_> = exports.collect();
        let homes = exports.iter().map(|export| export.home.clone());
        Library {
            name: unit.name.clone(),
            is_standard: false,
            has_page: true,
            text: library_comment(&unit.span).unwrap_or_default(),
            imports: unit.imports().into_iter().map(|(name, _)| name).collect(),
            by_home: homes.zip(0..exports.len()).rev().collect(),
            exports,
        }
    }

    pub fn title(&self) -> String {
        library_title(&self.name)
    }

    pub fn url_of(&self, export: &Export) -> Option<String> {
        self.has_page.then(|| paths::url(&self.name, &export.name))
    }

    pub fn export_of(&self, home: &Home) -> Option<&Export> {
        Some(&self.exports[*self.by_home.get(home)?])
    }

    fn export_named(&self, name: &str) -> Option<&Export> {
        let index = self.exports.binary_search_by_key(&name, |it| &it.name);
        Some(&self.exports[index.ok()?])
    }
}

impl Export {
    pub fn title(&self) -> String {
        written_symbol(&self.name)
    }
}

/// The name as an `import` writes it.
pub fn library_title(name: &LibraryName) -> String {
    let parts = name.0.iter().map(|part| match part.parse::<u64>() {
        Ok(number) if number.to_string() == **part => number.to_string(),
        _ => written_symbol(part),
    });
    format!("({})", parts.collect::<Vec<_>>().join(" "))
}

/// Puts `(srfi 8)` before `(srfi 13)`.
fn natural_order(name: &LibraryName) -> Vec<(Option<u64>, Name)> {
    let parts = name.0.iter();
    parts
        .map(|part| (part.parse().ok(), part.clone()))
        .collect()
}

/// For the first name that each form defines, the others. A record type is the first of its form.
fn record_members<'a>(units: impl Iterator<Item = &'a Surveyed>) -> HashMap<&'a Home, Vec<Home>> {
    let same_form = |a: &Defined, b: &Defined| a.form.address() == b.form.address();
    let forms = units.flat_map(|unit| unit.bound.defined.chunk_by(same_form));
    let members = forms.filter_map(|names| {
        let mut homes = names.iter().filter_map(|name| name.home.as_ref());
        Some((homes.next()?, homes.cloned().collect()))
    });
    members.collect()
}
