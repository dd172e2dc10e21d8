//! The outline of a file, and the search for definitions by name.

#![expect(
    deprecated,
    reason = "a symbol can't be made without its old `deprecated` field"
)]

use std::collections::BTreeMap;

use base::source::Span;
use bind::Defined;
use doc::{Describer, Kind};
use ls_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind, Uri, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::analysis::{Place, forms_around};
use super::server::Server;

/// Editors show a few, and ask again as more is typed.
const MAX_FOUND: usize = 500;

pub fn in_document(
    server: &Server,
    request: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let uri = request.text_document.uri;
    let source = server.source(&uri)?;
    let is_here = |span: &Span| span.source.name() == source.name();
    let symbol = |name: String, kind, place: &Span, whole: &Span| DocumentSymbol {
        name,
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: server.documents.range(whole),
        selection_range: server.documents.range(place),
        children: None,
    };
    let mut describer = Describer::default();
    let mut symbols = BTreeMap::new();
    for context in server.analysis.units_in(&source) {
        let (name, place) = (&context.unit.unit.name, &context.unit.unit.span);
        if !name.is_program() && is_here(place) {
            let enclosing = forms_around(place);
            let whole = enclosing.last().map_or(place, |form| &form.span);
            let library = symbol(name.to_string(), SymbolKind::MODULE, place, whole);
            symbols.insert(place.start, library);
        }
        for defined in written(&context.unit.bound.defined).filter(|it| is_here(&it.name.span)) {
            let (place, form) = (&defined.name.span, &defined.form.span);
            let description = describer.describe(defined);
            let holds_name = is_here(form) && form.start <= place.start && place.end <= form.end;
            let whole = if holds_name { form } else { place };
            let mut symbol = symbol(
                defined.name.to_string(),
                kind_of(description.kind),
                place,
                whole,
            );
            symbol.detail = description
                .signatures
                .into_iter()
                .find(|it| *it != symbol.name);
            symbols.insert(place.start, symbol);
        }
    }
    let tree = nested(symbols.into_values().collect());
    let capability = "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport";
    Some(if server.client_has(capability) {
        DocumentSymbolResponse::Nested(tree)
    } else {
        DocumentSymbolResponse::Flat(flattened(tree, None, &uri))
    })
}

/// Leaves out the names that macros make up.
fn written(defined: &[Defined]) -> impl Iterator<Item = &Defined> {
    defined.iter().filter(|it| it.name.template.is_none())
}

/// Puts each symbol under the one before it whose form holds its own. So a record type holds its
/// procedures, but the names of one `define-values` stay side by side.
fn nested(symbols: Vec<DocumentSymbol>) -> Vec<DocumentSymbol> {
    let mut roots: Vec<DocumentSymbol> = Vec::new();
    for mut symbol in symbols {
        let mut siblings = &mut roots;
        while let Some(last) = siblings.last()
            && symbol.range.end <= last.range.end
            && (last.range != symbol.range || last.kind == SymbolKind::STRUCT)
        {
            if last.range == symbol.range {
                symbol.range = symbol.selection_range;
            }
            let index = siblings.len() - 1;
            siblings = siblings[index].children.get_or_insert_default();
        }
        siblings.push(symbol);
    }
    roots
}

fn flattened(
    tree: Vec<DocumentSymbol>,
    container: Option<&str>,
    uri: &Uri,
) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    for symbol in tree {
        let inside = flattened(symbol.children.unwrap_or_default(), Some(&symbol.name), uri);
        let location = Location::new(uri.clone(), symbol.range);
        flat.push(information(
            symbol.name,
            symbol.kind,
            location,
            container.map(Into::into),
        ));
        flat.extend(inside);
    }
    flat
}

/// The top-level definitions and libraries whose names have the query's letters in order.
pub fn in_workspace(server: &Server, request: WorkspaceSymbolParams) -> WorkspaceSymbolResponse {
    let query = request.query.to_lowercase();
    // The best matches sort first.
    let rank = |name: &str, place: &Span| {
        let name = name.to_lowercase();
        let mut letters = name.chars();
        let is_match = query.chars().all(|wanted| letters.any(|it| it == wanted));
        is_match.then(|| (!name.contains(&query), name.len(), Place::of(place)))
    };
    let mut found = BTreeMap::new();
    for context in server.analysis.units() {
        let unit = &context.unit.unit;
        let library = (!unit.name.is_program()).then_some(&unit.name);
        let library_rank = library.and_then(|name| rank(&name.to_string(), &unit.span));
        found.extend(library_rank.map(|rank| (rank, (unit, None))));
        for defined in written(&context.unit.bound.defined).filter(|it| it.home.is_some()) {
            let rank = rank(
                defined.name.as_name().unwrap_or_default(),
                &defined.name.span,
            );
            found.extend(rank.map(|rank| (rank, (unit, Some(defined)))));
        }
    }
    let mut describer = Describer::default();
    let symbols = found
        .into_values()
        .take(MAX_FOUND)
        .filter_map(|(unit, defined)| {
            let library = (!unit.name.is_program()).then(|| unit.name.to_string());
            let location = |span| server.documents.location(span);
            Some(match defined {
                None => information(library?, SymbolKind::MODULE, location(&unit.span)?, None),
                Some(defined @ Defined { name, .. }) => {
                    let kind = kind_of(describer.describe(defined).kind);
                    information(name.to_string(), kind, location(&name.span)?, library)
                }
            })
        });
    WorkspaceSymbolResponse::Flat(symbols.collect())
}

fn information(
    name: String,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation {
        name,
        kind,
        tags: None,
        deprecated: None,
        location,
        container_name,
    }
}

fn kind_of(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Procedure => SymbolKind::FUNCTION,
        Kind::Syntax => SymbolKind::OPERATOR,
        Kind::RecordType => SymbolKind::STRUCT,
        Kind::Class => SymbolKind::CLASS,
        Kind::Parameter | Kind::Variable | Kind::Compiled => SymbolKind::VARIABLE,
    }
}
