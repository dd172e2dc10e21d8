//! The environments of one program, and the way from a form to its reply.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base::diagnostic::{Code, Diagnostic, Fallible, has_error};
use base::effort;
use base::source::{Source, Span};
use bind::{Additions, BoundForm, Host, Literals, TopLevel, Unit, Units};
use ir::{LibraryName, Name};
use parse::Syntax;
use rustc_hash::FxHashMap;

use super::code::Goal;
use super::live_libraries::LiveLibraries;
use super::program::Program;
use super::protocol::{Part, Reply};
use super::scripts::{Script, Scripts};
use super::settings::Settings;
use super::{code, deferral};

/// A sealed environment can always be made again from its imports.
const MOST_SEALED_ENVIRONMENTS: usize = 100;

pub struct Session {
    pub libraries: LiveLibraries,
    pub interaction: TopLevel,
    /// By their `import` forms.
    sealed: FxHashMap<String, TopLevel>,
    scripts: Scripts,
}

/// A form, and what to do with it.
struct Task<'a> {
    environment: &'a str,
    source: &'a Arc<Source>,
    forms: Vec<Syntax>,
    literals: Literals<'a>,
    goal: Goal,
    /// Whether the runtime keeps the code, if that is reusable.
    may_be_cached: bool,
    /// The libraries to compile again from their sources.
    reloaded: Vec<LibraryName>,
}

impl<'a> Task<'a> {
    fn run(environment: &'a str, source: &'a Arc<Source>, forms: Vec<Syntax>) -> Self {
        Task {
            environment,
            source,
            forms,
            literals: &|_| None,
            goal: Goal::Run,
            may_be_cached: true,
            reloaded: Vec::new(),
        }
    }
}

impl Session {
    /// The interaction environment starts as a program with no `import` does.
    pub fn new(settings: Settings, program: Program) -> Fallible<Session> {
        static FIRST: [OnceLock<Fallible<TopLevel>>; 2] = [const { OnceLock::new() }; 2];
        let has_overrides = matches!(&settings, Settings::Engine(it) if it.overrides);
        let mut session = Session {
            libraries: LiveLibraries::new(settings, program)?,
            interaction: TopLevel::default(),
            sealed: FxHashMap::default(),
            scripts: Scripts::default(),
        };
        let first = || effort::unsupervised(|| session.first_top_level(has_overrides));
        let first = FIRST[usize::from(has_overrides)]
            .get_or_init(first)
            .clone()?;
        session.interaction = first.nested(session.libraries.program.depth);
        Ok(session)
    }

    fn first_top_level(&mut self, has_overrides: bool) -> Fallible<TopLevel> {
        let (mut names, _) = (self.libraries).with_host(|host| host.implicit_libraries());
        names.extend(has_overrides.then(|| LibraryName::new(["feersum", "builtin", "overrides"])));
        let names: String = names.iter().map(ToString::to_string).collect();
        let mut top_level = self.import(&format!("(import {names})"), &mut Reply::default())?;
        top_level.has_script_names = true;
        Ok(top_level)
    }

    pub fn names(&self) -> Vec<Name> {
        let names = self
            .interaction
            .names()
            .cloned()
            .chain(self.libraries.script_names());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `origin` is the place of the text's first character.
    pub fn compile_datum(
        &mut self,
        environment: &str,
        text: &str,
        origin: u64,
        goal: Goal,
        reply: &mut Reply,
    ) -> Fallible<()> {
        let source = source_of(text);
        let forms = parse(&source)?;
        let originals = code::Originals::of(&forms, origin);
        let placeholder = |node: &Syntax| originals.placeholder(node).filter(|_| goal == Goal::Run);
        let task = Task {
            literals: &placeholder,
            goal,
            ..Task::run(environment, &source, forms.clone())
        };
        self.perform(task, reply)
    }

    /// Returns whether the name was not yet one of the interaction environment's own variables.
    pub fn declare(&mut self, name: &str) -> bool {
        self.interaction.declare(name.into())
    }

    pub fn expose(&mut self, fields: &[&str]) -> Fallible<()> {
        self.sealed.clear();
        self.libraries.expose(fields)
    }

    /// `folder` is the program's current one, which may have changed since this process started.
    pub fn read(&self, path: &str, folder: &Path, reply: &mut Reply) -> Fallible<()> {
        let is_here = env::current_dir().is_ok_and(|it| it == folder);
        let path = if is_here {
            path.into()
        } else {
            folder.join(path)
        };
        let source = self.libraries.read_source(&path.to_string_lossy());
        let source = source.map_err(|error| vec![error])?;
        // The text of such a file is incomplete, and parsing says why.
        if source.defect().is_some() {
            parse(&source)?;
        }
        reply.add(Part::Text, source.path());
        reply.add(Part::Text, source.text());
        Ok(())
    }

    pub fn open_script(&mut self, id: &str, source: Arc<Source>) {
        let forms = None;
        self.scripts.keep(id, Script { source, forms });
    }

    pub fn compile_form_of_script(
        &mut self,
        id: &str,
        environment: &str,
        index: usize,
        reply: &mut Reply,
    ) -> Fallible<()> {
        let Some(Script { source, forms }) = self.scripts.take(id) else {
            reply.flag(Part::Unopened, true);
            return Ok(());
        };
        let forms = match forms {
            Some(forms) => forms,
            None => self.begin_script(&source, environment)?,
        };
        if index + 1 < forms.len() {
            let (source, forms) = (source.clone(), Some(forms.clone()));
            self.scripts.keep(id, Script { source, forms });
        } else {
            reply.flag(Part::End, true);
        }
        let batch = self.batch_for(environment, &forms, index);
        let task = Task {
            may_be_cached: forms.len() == 1,
            ..Task::run(environment, &source, batch)
        };
        self.perform(task, reply)
    }

    fn begin_script(&mut self, source: &Arc<Source>, environment: &str) -> Fallible<Arc<[Syntax]>> {
        let forms = parse(source)?;
        if environment.is_empty() {
            self.interaction.reserve_names_defined_by(&forms);
            self.libraries.add_folder_of(source);
        }
        Ok(forms.into())
    }

    /// Compiles the whole script as one body, which sees the interaction environment as a sealed one.
    pub fn compile_patch(&mut self, id: &str, reply: &mut Reply) -> Fallible<()> {
        let Some(Script { source, .. }) = self.scripts.take(id) else {
            reply.flag(Part::Unopened, true);
            return Ok(());
        };
        let body = [parse(&source)?, parse(&source_of("#f"))?].concat();
        let task = Task {
            goal: Goal::Patch,
            ..Task::run("", &source, body)
        };
        self.interaction.is_sealed = true;
        let outcome = effort::stoppable(|| self.perform(task, reply));
        self.interaction.is_sealed = false;
        outcome
    }

    /// Checks that an engine may use an assembly, and with `is_kept` lets its libraries be imported.
    pub fn take_assembly(
        &mut self,
        path: &str,
        image: Vec<u8>,
        is_kept: bool,
        reply: &mut Reply,
    ) -> Fallible<()> {
        let path = Path::new(path);
        for needed in self.libraries.inspect(path, &image, !is_kept)? {
            reply.add(Part::Text, needed.to_string_lossy().as_bytes());
        }
        if is_kept && let Some(new) = self.libraries.reference(path, image)? {
            reply.flag(Part::Changed, true);
            // An assembly that holds only .NET types is shared with the host.
            if !new.libraries().is_empty() {
                reply.add_library(&new.name.name, new.image().into());
            }
        }
        Ok(())
    }

    pub fn reload(&mut self, library: &str, reply: &mut Reply) -> Fallible<()> {
        let source = source_of(&format!("(import {library})"));
        let (units, _) = self.find_units(&source, parse(&source)?)?;
        let imports = program_of(&units, &source).imports();
        let reloaded: Vec<_> = imports.into_iter().map(|(name, _)| name).collect();
        if self.libraries.outdated_by(&reloaded).is_empty() {
            let message = format!("{library} has not been imported from a source");
            return Err(vec![Diagnostic::new(Code::MissingLibrary, message)]);
        }
        let task = Task {
            reloaded,
            ..Task::run("", &source, Vec::new())
        };
        self.perform(task, reply)
    }

    /// One of a text's forms, after what makes the imported variables that the text defines its own.
    fn batch_for(&self, environment: &str, forms: &[Syntax], index: usize) -> Vec<Syntax> {
        let Some(form) = forms.get(index) else {
            return Vec::new();
        };
        let follows_imports = forms[..index].last().is_none_or(is_import) && !is_import(form);
        let mut batch = Vec::new();
        if follows_imports && environment.is_empty() {
            batch = self.interaction.takeovers_for(&forms[index..]);
        }
        batch.push(form.clone());
        batch
    }

    fn perform(&mut self, task: Task<'_>, reply: &mut Reply) -> Fallible<()> {
        let (units, declarations_vary) = self.find_units(task.source, task.forms)?;
        let unit = program_of(&units, task.source);
        let mut to_start = imported_by(&unit);
        let declares = !units.libraries.is_empty() || !to_start.is_empty();
        let is_listing = matches!(task.goal, Goal::Expansion | Goal::Il);
        if declares && (is_listing || !task.environment.is_empty()) {
            let message = "only the interaction environment takes `import` and `define-library`";
            return Err(vec![Diagnostic::new(Code::MisplacedForm, message)]);
        }
        if declares || !task.reloaded.is_empty() {
            to_start.extend(self.update_libraries(task.source, units, task.reloaded, reply)?);
        }

        if !task.environment.is_empty() && !self.sealed.contains_key(task.environment) {
            let top_level = self.import(task.environment, reply)?;
            let mut top_level = top_level.nested(self.libraries.program.depth);
            top_level.is_sealed = true;
            if self.sealed.len() == MOST_SEALED_ENVIRONMENTS {
                self.sealed.clear();
            }
            self.sealed.insert(task.environment.into(), top_level);
        }
        let top_level = self.sealed.get(task.environment);
        to_start.extend(top_level.into_iter().flat_map(TopLevel::imported_libraries));
        to_start.retain(|library| !self.libraries.is_standard(library) && !library.is_clr());
        let top_level = top_level.unwrap_or(&self.interaction);
        let (bound, body_varies) = self.bind(top_level, &unit, task.literals)?;

        // Each evaluation of a top-level record definition makes a new type, and so a new class.
        let has_own_types = bound.module.records.iter().any(|record| !record.stamped);
        let changes =
            task.environment.is_empty() && self.interaction.is_changed_by(&bound.additions);
        let is_unique = changes || declares || has_own_types || declarations_vary || body_varies;
        let is_reusable = task.may_be_cached && !is_unique && self.libraries.program.depth == 0;
        let may_wait = task.goal == Goal::Run && !is_reusable && to_start.is_empty();
        if !(may_wait && deferral::defer(&bound.module, &self.libraries, reply)?) {
            let surroundings = self.libraries.surroundings(&bound.module, &to_start)?;
            code::add(bound.module, to_start, surroundings, task.goal, reply)?;
        }
        if task.goal == Goal::Run {
            reply.flag(Part::MacrosDefined, bound.additions.has_macros);
            reply.flag(Part::Reusable, is_reusable);
            if changes {
                self.add(bound.additions, reply);
            }
        }
        Ok(())
    }

    /// Adds to the interaction environment.
    pub fn add(&mut self, additions: Additions, reply: &mut Reply) {
        reply.flag(Part::Changed, true);
        for (name, is_own) in self.interaction.variables_changed_by(&additions) {
            reply.add(if is_own { Part::Declared } else { Part::Hidden }, &**name);
        }
        self.interaction.add(additions);
    }

    /// A top level of what an `import` form names.
    fn import(&mut self, form: &str, reply: &mut Reply) -> Fallible<TopLevel> {
        let source = source_of(form);
        let (units, _) = self.find_units(&source, parse(&source)?)?;
        let unit = program_of(&units, &source);
        self.compile_libraries(&source, units, &BTreeSet::new(), reply)?;
        let mut top_level = TopLevel::default();
        let (bound, _) = self.bind(&top_level, &unit, &|_| None)?;
        top_level.add(bound.additions);
        Ok(top_level)
    }

    /// Compiles what `units` define and import. If that replaces libraries, the interaction
    /// environment imports the new ones in their place, and their names are returned.
    pub fn update_libraries(
        &mut self,
        source: &Arc<Source>,
        mut units: Units,
        mut changed: Vec<LibraryName>,
        reply: &mut Reply,
    ) -> Fallible<Vec<LibraryName>> {
        changed.extend(units.libraries.iter().map(|unit| unit.name.clone()));
        let outdated = self.libraries.outdated_by(&changed);
        let renewal = (self.interaction).imports_from(&outdated, Span::new(source, 0..0));
        let mut wanted = program_of(&units, source);
        wanted.append(renewal.clone());
        units.program = Some(wanted);
        self.compile_libraries(source, units, &outdated, reply)?;
        if !outdated.is_empty() {
            self.sealed.clear();
            // The libraries have changed, so this must not be stopped.
            let bind = || self.bind(&self.interaction, &renewal, &|_| None);
            let (bound, _) = effort::unsupervised(bind)?;
            self.interaction.renew(&outdated, bound.additions);
        }
        Ok(imported_by(&renewal))
    }

    fn compile_libraries(
        &mut self,
        source: &Arc<Source>,
        units: Units,
        outdated: &BTreeSet<LibraryName>,
        reply: &mut Reply,
    ) -> Fallible<()> {
        let is_any_new = self.libraries.compile(source, units, outdated)?;
        reply.flag(Part::Changed, is_any_new || !outdated.is_empty());
        Ok(())
    }

    /// This and `bind` also tell whether the result depends on what files there are.
    pub fn find_units(&self, source: &Arc<Source>, forms: Vec<Syntax>) -> Fallible<(Units, bool)> {
        let (mut units, varies) =
            (self.libraries).with_host(|host| bind::find_evaluated_units(source, forms, host));
        check(&mut units.diagnostics)?;
        Ok((units, varies))
    }

    pub fn bind(
        &self,
        top_level: &TopLevel,
        unit: &Unit,
        literals: Literals<'_>,
    ) -> Fallible<(BoundForm, bool)> {
        let (mut bound, varies) = self.libraries.with_host(|host| {
            top_level.bind(unit, &host.externs_of(imported_by(unit)), literals, host)
        });
        check(&mut bound.diagnostics)?;
        Ok((bound, varies))
    }
}

/// Text that the runtime wrote has no path.
fn source_of(text: &str) -> Arc<Source> {
    Source::new("", "eval", text.as_bytes())
}

pub fn parse(source: &Arc<Source>) -> Fallible<Vec<Syntax>> {
    let mut parsed = parse::parse(source);
    check(&mut parsed.diagnostics)?;
    Ok(parsed.forms)
}

fn is_import(form: &Syntax) -> bool {
    matches!(form.as_named_list(), Some(("import", _)))
}

pub fn program_of(units: &Units, source: &Arc<Source>) -> Unit {
    let empty = || Unit::new(LibraryName::default(), Span::new(source, 0..0));
    units.program.clone().unwrap_or_else(empty)
}

pub fn imported_by(unit: &Unit) -> Vec<LibraryName> {
    unit.imports().into_iter().map(|(name, _)| name).collect()
}

fn check(diagnostics: &mut Vec<Diagnostic>) -> Fallible<()> {
    if has_error(diagnostics) {
        return Err(std::mem::take(diagnostics));
    }
    Ok(())
}
