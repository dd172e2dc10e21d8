//! The names that can be written at the cursor.

mod imports;

use std::collections::BTreeMap;

use base::source::Span;
use bind::index::{Class, Referent};
use ir::Name;
use ls_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation,
    TextDocumentPositionParams, TextEdit,
};
use parse::{Syntax, written_symbol};
use serde_json::json;

use super::analysis::{Context, forms_around};
use super::hover;
use super::server::Server;

pub fn list(server: &Server, request: CompletionParams) -> Option<CompletionResponse> {
    let cursor = server.cursor(&request.text_document_position)?;
    let mut lists = forms_around(&cursor);
    let word = lists.pop_if(|last| last.as_pairs().is_none());
    let offset = cursor.start as usize;
    let is_in_comment = (parse::comments(cursor.source.text()).iter())
        .any(|comment| comment.start < offset && offset <= comment.end);
    if is_in_comment || (word.as_ref()).is_some_and(|it| it.span.text().starts_with(['"', '#'])) {
        return None;
    }
    // Editors differ on what a word is, so each item says what it replaces.
    let typed = Span {
        start: word.map_or(cursor.start, |word| word.span.start),
        ..cursor.clone()
    };
    let range = server.documents.range(&typed);
    let item = |label: String, kind| CompletionItem {
        text_edit: Some(TextEdit::new(range, label.clone()).into()),
        label,
        kind: Some(kind),
        ..CompletionItem::default()
    };

    let context = server.analysis.unit_at(&cursor, &lists)?;
    let is_import = |list: &Syntax| matches!(list.as_named_list(), Some(("import", _)));
    let items = match lists.iter().position(is_import) {
        Some(import) => {
            let choices = imports::choices(server, context, &lists[import + 1..], &typed)?;
            (choices.into_iter().map(|(label, kind)| item(label, kind))).collect()
        }
        None => {
            let data = json!(request.text_document_position);
            let visible = visible_at(context, &cursor).into_values();
            let described = visible.map(|referent| CompletionItem {
                data: Some(data.clone()),
                ..item(written_symbol(&referent.name), kind_of(referent.class))
            });
            described.collect()
        }
    };
    Some(CompletionResponse::Array(items))
}

/// Adds the documentation, which would be slow to find for every item.
pub fn resolve(server: &Server, item: CompletionItem) -> CompletionItem {
    let page = || {
        let place: TextDocumentPositionParams = serde_json::from_value(item.data.clone()?).ok()?;
        let cursor = server.cursor(&place)?;
        let context = server.analysis.unit_at(&cursor, &forms_around(&cursor))?;
        let mut visible = visible_at(context, &cursor).into_values();
        let referent = visible.find(|it| written_symbol(&it.name) == item.label)?;
        Some(hover::page(server, context, referent))
    };
    CompletionItem {
        documentation: page().map(Documentation::MarkupContent),
        ..item
    }
}

fn visible_at<'a>(context: Context<'a>, cursor: &Span) -> BTreeMap<&'a Name, &'a Referent> {
    let index = context.index();
    let locals = index.locals.iter().filter(|(_, extent)| {
        extent.source.name() == cursor.source.name() && extent.touches(cursor.start)
    });
    let referents = index.top_level.iter().chain(locals.map(|(it, _)| it));
    referents.map(|it| (&it.name, &**it)).collect()
}

fn kind_of(class: Class) -> CompletionItemKind {
    match class {
        Class::SpecialForm | Class::Macro => CompletionItemKind::KEYWORD,
        Class::Procedure => CompletionItemKind::FUNCTION,
        Class::Variable | Class::Parameter | Class::PatternVariable => CompletionItemKind::VARIABLE,
        Class::Field => CompletionItemKind::FIELD,
    }
}
