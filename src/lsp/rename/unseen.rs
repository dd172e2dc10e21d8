//! Refuses to rename a name that may be used in text which the binder didn't reach: a `cond-expand`
//! clause that isn't taken, or a form with an error.

use std::collections::BTreeSet;
use std::path::Path;
use std::slice;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use ir::Name;
use parse::{Kind, Syntax};

use super::origin::origin_of;
use crate::analysis::Place;
use crate::server::Server;

const NOT_TAKEN: &str = "a `cond-expand` clause that isn't taken";
const BROKEN: &str = "a file that has errors";

pub fn check(server: &Server, origin: &Place) -> Result<(), String> {
    let errors = server.analysis.diagnostics().filter(|it| it.is_error());
    let file_of = |error: &Diagnostic| Some(error.labels.first()?.span.source.name().clone());
    let broken_files: BTreeSet<_> = errors.filter_map(file_of).collect();
    let is_renamed =
        |context, referent| origin_of(context, referent).is_some_and(|it| it.place == *origin);
    let search = |source: &Arc<Source>, name: &str, extent: Option<&Span>| {
        let mut search = Search {
            server,
            name,
            extent,
            searched: BTreeSet::new(),
        };
        let doubt = broken_files.contains(source.name()).then_some(BROKEN);
        search.file(source, doubt)
    };
    let all_sources = || {
        server
            .analysis
            .units()
            .flat_map(|it| &it.unit.result.sources)
    };
    for context in server.analysis.units() {
        let index = context.index();
        let everywhere = index.top_level.iter().map(|it| (it, None));
        let locally = index.locals.iter().map(|(it, extent)| (it, Some(extent)));
        for (referent, extent) in everywhere.chain(locally) {
            if is_renamed(context, referent) {
                let mut sources = context.unit.result.sources.iter();
                sources.try_for_each(|source| search(source, &referent.name, extent))?;
            }
        }
        // The import itself may be in such text.
        for (name, _) in (index.exports.iter()).filter(|(_, it)| is_renamed(context, it)) {
            let library = context.unit.unit.name.to_string();
            let mut importers = all_sources().filter(|it| it.text().contains(&library));
            importers.try_for_each(|source| search(source, name, None))?;
        }
    }
    Ok(())
}

struct Search<'a> {
    server: &'a Server,
    name: &'a str,
    /// Where a local name is visible.
    extent: Option<&'a Span>,
    searched: BTreeSet<Name>,
}

impl Search<'_> {
    /// `doubt` says why the binder may not have reached the text.
    fn file(&mut self, source: &Arc<Source>, doubt: Option<&str>) -> Result<(), String> {
        let is_bound_whole = doubt.is_none() && !source.text().contains("cond-expand");
        if is_bound_whole || !self.searched.insert(source.name().clone()) {
            return Ok(());
        }
        let occurrences = self.server.analysis.occurrences_in(source);
        let bound = occurrences.map(|(_, it)| it.span.start).collect();
        let forms = parse::parse_mending(source, false).forms;
        (forms.iter()).try_for_each(|form| self.form(form, &bound, doubt))
    }

    fn form(
        &mut self,
        form: &Syntax,
        bound: &BTreeSet<u32>,
        doubt: Option<&str>,
    ) -> Result<(), String> {
        let span = &form.span;
        if let Some(doubt) = doubt
            && form.as_name() == Some(self.name)
            && !bound.contains(&span.start)
            && (self.extent)
                .is_none_or(|it| it.source.name() == span.source.name() && it.touches(span.start))
        {
            return Err(format!("`{form}` is also at {span}, in {doubt}"));
        }
        match form.as_named_list() {
            Some(("quote", _)) => Ok(()),
            Some(("cond-expand", clauses)) => clauses.iter().try_for_each(|clause| {
                let is_taken = bound
                    .range(clause.span.start..clause.span.end)
                    .next()
                    .is_some();
                let doubt = if is_taken { doubt } else { Some(NOT_TAKEN) };
                (clause.kind.children().skip(1)).try_for_each(|it| self.form(it, bound, doubt))
            }),
            Some((keyword, _)) if keyword.starts_with("include") && doubt.is_some() => {
                for path in bind::included_paths(slice::from_ref(form)) {
                    let path = Path::new(span.source.path()).with_file_name(path);
                    let source = self.server.workspace.source(&path);
                    source.map_or(Ok(()), |source| self.file(&source, doubt))?;
                }
                self.parts(form, bound, doubt)
            }
            // Labels can share a part among exponentially many paths, and mark data in practice.
            _ if matches!(form.kind, Kind::Labelled(..)) => Ok(()),
            _ => self.parts(form, bound, doubt),
        }
    }

    fn parts(
        &mut self,
        form: &Syntax,
        bound: &BTreeSet<u32>,
        doubt: Option<&str>,
    ) -> Result<(), String> {
        (form.kind.children()).try_for_each(|part| self.form(part, bound, doubt))
    }
}
