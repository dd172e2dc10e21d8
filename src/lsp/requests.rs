//! What the editor can ask, and which function answers.

use ls_types::request::{
    Completion, DocumentHighlightRequest, DocumentSymbolRequest, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, Rename, Request, ResolveCompletionItem,
    SemanticTokensFullRequest, WorkspaceSymbolRequest,
};
use ls_types::{TextDocumentSyncKind, Uri};
use serde::Deserialize;
use serde_json::{Value, json};

use super::messages::{Answer, ErrorCode, Failure};
use super::server::Server;
use super::uris::path_of;
use super::{completion, hover, navigation, rename, symbols, tokens};

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["(", "."], "resolveProvider": true },
        "definitionProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "semanticTokensProvider": { "legend": tokens::legend(), "full": true },
        "workspaceSymbolProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

pub fn answer(server: &mut Server, method: &str, mut parameters: Value) -> Answer {
    server.spellings.correct(&mut parameters);
    if let Ok(uri) = Uri::deserialize(&parameters["textDocument"]["uri"]) {
        server.documents.focus(&path_of(&uri));
    }
    // Not every editor tells of new files, and these answers must cover them all.
    server.must_search |= [
        References::METHOD,
        Rename::METHOD,
        WorkspaceSymbolRequest::METHOD,
    ]
    .contains(&method);
    server.refresh();
    dispatch(server, method, parameters)
}

fn dispatch(server: &mut Server, method: &str, value: Value) -> Answer {
    match method {
        Completion::METHOD => ask::<Completion>(value, |it| Ok(completion::list(server, it))),
        ResolveCompletionItem::METHOD => {
            ask::<ResolveCompletionItem>(value, |it| Ok(completion::resolve(server, it)))
        }
        GotoDefinition::METHOD => {
            ask::<GotoDefinition>(value, |it| Ok(navigation::definition(server, it)))
        }
        References::METHOD => ask::<References>(value, |it| Ok(navigation::references(server, it))),
        DocumentHighlightRequest::METHOD => {
            ask::<DocumentHighlightRequest>(value, |it| Ok(navigation::highlights(server, it)))
        }
        HoverRequest::METHOD => ask::<HoverRequest>(value, |it| Ok(hover::at(server, it))),
        PrepareRenameRequest::METHOD => {
            ask::<PrepareRenameRequest>(value, |it| rename::prepare(server, it).map(Some))
        }
        Rename::METHOD => ask::<Rename>(value, |it| rename::perform(server, it).map(Some)),
        DocumentSymbolRequest::METHOD => {
            ask::<DocumentSymbolRequest>(value, |it| Ok(symbols::in_document(server, it)))
        }
        WorkspaceSymbolRequest::METHOD => {
            ask::<WorkspaceSymbolRequest>(value, |it| Ok(Some(symbols::in_workspace(server, it))))
        }
        SemanticTokensFullRequest::METHOD => {
            ask::<SemanticTokensFullRequest>(value, |it| Ok(tokens::in_document(server, it)))
        }
        _ => Err(Failure::new(
            ErrorCode::MethodNotFound,
            format!("no method is named {method}"),
        )),
    }
}

/// An error from `handler` is a refusal, which the editor shows.
fn ask<R: Request>(
    parameters: Value,
    handler: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Answer {
    let parameters = serde_json::from_value(parameters)
        .map_err(|error| Failure::new(ErrorCode::InvalidParams, error))?;
    let result =
        handler(parameters).map_err(|reason| Failure::new(ErrorCode::RequestFailed, reason))?;
    Ok(json!(result))
}
