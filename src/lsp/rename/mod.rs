//! Renames one name of a symbol: that of its definition, or one that a `rename` gives it.

mod delivery;
mod edits;
mod origin;
mod trial;
mod unseen;

use std::path::{Path, PathBuf};

use base::source::Source;
use bind::index::Occurrence;
use ls_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit};
use parse::written_symbol;

use super::analysis::{Context, Place};
use super::server::Server;
use super::workspace::file_name;
use edits::Edits;
use origin::{Origin, origin_of};

pub fn prepare(
    server: &Server,
    place: TextDocumentPositionParams,
) -> Result<PrepareRenameResponse, String> {
    let (_, chosen, _) = choose(server, &place)?;
    Ok(PrepareRenameResponse::Range(
        server.documents.range(&chosen.span),
    ))
}

pub fn perform(server: &mut Server, request: RenameParams) -> Result<WorkspaceEdit, String> {
    let (context, chosen, origin) = choose(server, &request.text_document_position)?;
    let new_name = identifier(&request.new_name)?;
    let stem = new_name
        .strip_prefix(&origin.prefix)
        .filter(|it| !it.is_empty());
    let stem = stem.unwrap_or(&new_name);

    let identity = context.identity(&chosen.referent.symbol);
    let mut edits = Edits::new();
    for (context, Occurrence { span, referent, .. }) in server.analysis.occurrences_of(&identity) {
        if let Some(own) = origin_of(context, referent).filter(|it| it.place == origin.place) {
            let text = written_symbol(&format!("{}{stem}", own.prefix));
            edits.insert(Place::of(span), (span.clone(), text));
        }
    }
    unseen::check(server, &origin.place)?;
    trial::check(server, &edits)?;
    delivery::workspace_edit(server, edits)
}

fn choose<'a>(
    server: &'a Server,
    place: &TextDocumentPositionParams,
) -> Result<(Context<'a>, &'a Occurrence, Origin), String> {
    let found = (server.cursor(place)).and_then(|cursor| server.analysis.occurrence_at(&cursor));
    let (context, chosen) = found.ok_or("there is no bound name here")?;
    let name = &chosen.referent.name;
    let origin = origin_of(context, &chosen.referent)
        .ok_or_else(|| format!("`{name}` belongs to a standard or compiled library"))?;
    let file = &origin.place.file;
    let holds_it = |folder: &PathBuf| Path::new(&**file).starts_with(&*file_name(folder));
    let is_in_workspace =
        server.documents.listed.contains_key(file) || server.folders.iter().any(holds_it);
    if !is_in_workspace && server.documents.of_file(file).next().is_none() {
        return Err(format!(
            "`{name}` belongs to {file}, which is outside the workspace"
        ));
    }
    Ok((context, chosen, origin))
}

fn identifier(text: &str) -> Result<String, String> {
    let parsed = parse::parse(&Source::new("", "", text.as_bytes()));
    let name = match &parsed.forms[..] {
        [form] if parsed.diagnostics.is_empty() && form.span.text() == text => form.as_name(),
        _ => None,
    };
    (name.map(str::to_owned)).ok_or_else(|| format!("`{text}` is not an identifier"))
}
