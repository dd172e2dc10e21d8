//! What the editor tells the server.

use std::error::Error;

use ls_types::notification::{
    DidChangeConfiguration, DidChangeTextDocument, DidChangeWatchedFiles,
    DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Initialized, Notification,
};
use ls_types::{DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, Uri};
use serde::Deserialize;
use serde_json::Value;

use super::server::Server;
use super::standard_sources;
use super::uris::path_of;

type Applied = Result<(), Box<dyn Error>>;

pub fn apply(server: &mut Server, method: &str, mut parameters: Value) {
    server.spellings.correct(&mut parameters);
    if let Err(error) = dispatch(server, method, &parameters) {
        (server.documents).note_unreadable(&format!("{method} {parameters}"));
        server.show_error(format!("cannot read the editor's {method}: {error}"));
    }
}

fn dispatch(server: &mut Server, method: &str, value: &Value) -> Applied {
    match method {
        Initialized::METHOD => server.watch_files(),
        DidOpenTextDocument::METHOD => {
            let document = parameters::<DidOpenTextDocument>(value)?.text_document;
            set_text(server, document.uri, document.version, document.text);
        }
        DidChangeTextDocument::METHOD => {
            change_text(server, parameters::<DidChangeTextDocument>(value)?)?;
        }
        DidCloseTextDocument::METHOD => {
            let document = parameters::<DidCloseTextDocument>(value)?.text_document;
            server.documents.close(&path_of(&document.uri));
        }
        DidChangeConfiguration::METHOD => {
            if let Some(settings) = value.pointer("/settings/feersum") {
                server.new_settings = Some(settings.clone());
            }
        }
        DidChangeWorkspaceFolders::METHOD => {
            change_folders(server, parameters::<DidChangeWorkspaceFolders>(value)?);
        }
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(()),
    }
    server.is_notified = true;
    server.must_search |= method != DidChangeTextDocument::METHOD;
    Ok(())
}

fn parameters<N: Notification>(value: &Value) -> serde_json::Result<N::Params> {
    N::Params::deserialize(value)
}

fn change_text(server: &mut Server, changes: DidChangeTextDocumentParams) -> Applied {
    let document = changes.text_document;
    for change in changes.content_changes {
        let text = server.documents.text_after(&path_of(&document.uri), change);
        let text = text.ok_or("its range is not in a text that the server has")?;
        set_text(server, document.uri.clone(), document.version, text);
    }
    Ok(())
}

fn set_text(server: &mut Server, uri: Uri, version: i32, text: String) {
    let path = path_of(&uri);
    // A standard library would be full of errors as a user's file.
    let is_new = server.documents.at(&path).is_none();
    if is_new && standard_sources::folder().is_some_and(|folder| path.starts_with(folder)) {
        return;
    }
    server.published.expect(&path);
    server.documents.set(uri, version, text);
}

fn change_folders(server: &mut Server, change: DidChangeWorkspaceFoldersParams) {
    for removed in change.event.removed {
        server.folders.retain(|it| *it != path_of(&removed.uri));
    }
    let added = change.event.added.iter();
    server.folders.extend(added.map(|it| path_of(&it.uri)));
}
