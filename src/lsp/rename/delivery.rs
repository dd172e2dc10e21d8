//! Turns edits into the editor's terms, unless the editor might apply them to some other text.

use std::collections::BTreeMap;
use std::fs;

use base::source::Source;
use ls_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit,
    Uri, WorkspaceEdit,
};

use super::edits::Edits;
use crate::server::Server;
use crate::unicode::has_stand_in;
use crate::uris::path_of;

pub fn workspace_edit(server: &Server, edits: Edits) -> Result<WorkspaceEdit, String> {
    let mut changes: BTreeMap<Uri, Vec<_>> = BTreeMap::new();
    for (span, text) in edits.into_values() {
        if has_stand_in(span.text()) || has_stand_in(&text) {
            return Err(format!(
                "the old or new name at {span} is not valid Unicode"
            ));
        }
        let location = (server.documents.location(&span)).ok_or(format!("{span} has no URI"))?;
        if !changes.contains_key(&location.uri) {
            let refusal = |reason| format!("{} would change, but {reason}", span.source.path());
            check(server, &span.source).map_err(refusal)?;
        }
        let of_file = changes.entry(location.uri).or_default();
        of_file.push(TextEdit::new(location.range, text));
    }
    if !server.client_has("/workspace/workspaceEdit/documentChanges") {
        return Ok(WorkspaceEdit::new(changes.into_iter().collect()));
    }
    // With these, the editor refuses the edit if the user has typed on meanwhile.
    let with_version = |(uri, edits): (Uri, Vec<_>)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier {
            version: server.documents.at(&path_of(&uri)).map(|it| it.version),
            uri,
        },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    };
    let changes = changes.into_iter().map(with_version).collect();
    Ok(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Edits(changes)),
        ..WorkspaceEdit::default()
    })
}

fn check(server: &Server, source: &Source) -> Result<(), &'static str> {
    let mut open = server.documents.of_file(source.name()).map(|it| it.1);
    match open.next() {
        Some(document) if document.is_behind => Err("its last change could not be read"),
        Some(document) if open.any(|other| other.text != document.text) => {
            Err("it is open by two paths, with different texts")
        }
        // There is no telling how the editor would decode it, or what it would save.
        None if source.defect().is_some() => Err("it is not UTF-8"),
        None if fs::metadata(source.path()).is_err() => Err("its name is not UTF-8"),
        Some(_) | None => Ok(()),
    }
}
