//! Tries a renaming, and refuses it unless every identifier still means what it did.
//!
//! That finds captures and clashes by the binder's own rules, macros and imports included.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Span;
use ir::Name;

use super::edits::Edits;
use crate::analysis::{Analysis, Identity, Place};
use crate::server::Server;
use crate::workspace::Buffer;

pub fn check(server: &mut Server, edits: &Edits) -> Result<(), String> {
    let mut buffers = server.documents.buffers();
    buffers.extend(edited_buffers(edits));
    let after = Analysis::new(server.workspace.check(buffers));
    let before = &server.analysis;
    let shifts = shifts(edits);
    let moved = |place: Place| {
        let last = shifts.range(..&place).next_back();
        let shift = last
            .filter(|(edit, _)| edit.file == place.file)
            .map_or(0, |(_, it)| *it);
        let offset = place.offset.wrapping_add_signed(shift);
        Place { offset, ..place }
    };

    let place_of = |error: &Diagnostic| Some(Place::of(&error.labels.first()?.span));
    let old_errors: BTreeSet<_> = errors(before).map(|it| place_of(it).map(moved)).collect();
    if let Some(error) = errors(&after).find(|it| !old_errors.contains(&place_of(it))) {
        return Err(format!("that would be an error: {}", error.message));
    }

    let (old, new) = (
        meanings(before, &after, moved),
        meanings(&after, before, |it| it),
    );
    let lost = old.iter().filter(|(key, _)| !new.contains_key(key));
    let gained = new.iter().filter(|(key, _)| !old.contains_key(key));
    match lost.chain(gained).next() {
        Some((_, span)) => Err(format!(
            "that would change what `{}` means at {span}",
            span.text()
        )),
        None => Ok(()),
    }
}

fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    analysis.diagnostics().filter(|it| it.is_error())
}

fn edited_buffers(edits: &Edits) -> impl Iterator<Item = (Name, Buffer)> {
    let mut texts = BTreeMap::new();
    for (place, (span, new)) in edits.iter().rev() {
        let original = || (span.source.path(), span.source.text().to_owned());
        let (_, text) = texts.entry(place.file.clone()).or_insert_with(original);
        text.replace_range(span.range(), new);
    }
    texts.into_iter().map(|(file, (path, text))| {
        let (path, bytes) = (path.into(), text.into_bytes().into());
        (file, Buffer { path, bytes })
    })
}

/// How far the text after each edit moves.
fn shifts(edits: &Edits) -> BTreeMap<Place, i32> {
    let mut totals: BTreeMap<&Name, i32> = BTreeMap::new();
    let shifts = edits.iter().map(|(place, (span, new))| {
        let total = totals.entry(&place.file).or_default();
        *total += new.len() as i32 - span.range().len() as i32;
        (place.clone(), *total)
    });
    shifts.collect()
}

/// Each occurrence and its symbol, in the units that `other` doesn't have too.
fn meanings<'a>(
    analysis: &'a Analysis,
    other: &Analysis,
    moved: impl Fn(Place) -> Place,
) -> BTreeMap<(Place, Identity), &'a Span> {
    let shared: HashSet<_> = other.units().map(|it| Arc::as_ptr(it.unit)).collect();
    let mut meanings = BTreeMap::new();
    for context in analysis
        .units()
        .filter(|it| !shared.contains(&Arc::as_ptr(it.unit)))
    {
        for occurrence in &context.index().occurrences {
            let identity = match context.identity(&occurrence.referent.symbol) {
                Identity::DefinedAt(place) => Identity::DefinedAt(moved(place)),
                compiled @ Identity::Compiled(_) => compiled,
            };
            meanings.insert(
                (moved(Place::of(&occurrence.span)), identity),
                &occurrence.span,
            );
        }
    }
    meanings
}
