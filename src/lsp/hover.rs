//! The signature and the comment of a name.

use bind::index::{Class, Namer, Referent, Symbol};
use clr::foreign::{Member, Overload};
use doc::markup::{self, Block, Inline};
use doc::{Describer, Description, Kind};
use ir::LibraryName;
use ls_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};
use parse::written_symbol;

use super::analysis::{Context, Place};
use super::server::Server;

pub fn at(server: &Server, request: HoverParams) -> Option<Hover> {
    let cursor = server.cursor(&request.text_document_position_params)?;
    let (context, occurrence) = server.analysis.occurrence_at(&cursor)?;
    Some(Hover {
        contents: HoverContents::Markup(page(server, context, &occurrence.referent)),
        range: Some(server.documents.range(&occurrence.span)),
    })
}

pub fn page(server: &Server, context: Context, referent: &Referent) -> MarkupContent {
    let (signatures, kind, text) = match describe(server, context, referent) {
        Some(it) => (it.signatures.join("\n"), it.kind.label(), it.text),
        None => (
            written_symbol(&referent.name),
            label(referent.class),
            String::new(),
        ),
    };
    let origin = library_of(referent).map_or(String::new(), |it| format!(" in `{it}`"));
    let block = code_block(&signatures);
    let value = format!("{block}\n{kind}{origin}\n\n{}", as_markdown(&text));
    MarkupContent {
        kind: MarkupKind::Markdown,
        value: value.trim_end().into(),
    }
}

/// The library that defines it or, if that is internal, the one that it was imported from.
fn library_of(referent: &Referent) -> Option<&LibraryName> {
    match (&referent.symbol, &referent.naming.namer) {
        (Symbol::TopLevel(home), _) if !home.library.is_internal() => {
            Some(&home.library).filter(|it| !it.is_program())
        }
        (_, Namer::Export(library, _)) => Some(library),
        _ => None,
    }
}

fn describe(server: &Server, context: Context, referent: &Referent) -> Option<Description> {
    match &referent.symbol {
        Symbol::Local(place) => {
            let mut defined = context.unit.bound.defined.iter();
            let defined = defined.find(|it| Place::of(&it.name.span) == Place::of(place))?;
            Some(Describer::default().describe(defined))
        }
        Symbol::TopLevel(home) if home.library.is_clr() => {
            let types = &context.check.references.types;
            let found = types.member(&home.library, &home.name).ok()?;
            Some(describe_member(&found.1, &written_symbol(&referent.name)))
        }
        Symbol::TopLevel(home) => {
            let standard = server.standard_descriptions();
            let Some(library) = context.check.units.get(&home.library) else {
                return standard.get(home, &referent.name);
            };
            let mut descriptions = standard.clone();
            descriptions.add(&library.bound);
            descriptions.get(home, &referent.name)
        }
    }
}

fn describe_member(member: &Member, name: &str) -> Description {
    let signature = |it: &Overload| format!("{name}{it} -> {}", it.value_type());
    let (kind, signatures) = match member {
        Member::Procedure(Some(overloads)) if !overloads.is_empty() => {
            (Kind::Procedure, overloads.iter().map(signature).collect())
        }
        Member::Procedure(_) => (Kind::Procedure, vec![name.into()]),
        Member::Type | Member::Literal(_) | Member::Enumerator(..) | Member::ReadOnly(_) => {
            (Kind::Variable, vec![name.into()])
        }
    };
    Description::new(kind, signatures)
}

fn label(class: Class) -> &'static str {
    match class {
        Class::SpecialForm | Class::Macro => "syntax",
        Class::Procedure => "procedure",
        Class::Variable => "variable",
        Class::Parameter => "parameter",
        Class::PatternVariable => "pattern variable",
        Class::Field => "field",
    }
}

/// Escapes what Markdown alone would take for markup, such as `*x*` and `<y>`.
fn as_markdown(comment: &str) -> String {
    let prose = |lines: &Vec<&str>| {
        let mut markdown = String::new();
        for inline in markup::inlines(&lines.join(" ")) {
            match inline {
                Inline::Code(code) => markdown.extend(["`", code, "`"]),
                Inline::Text(text) => text.chars().for_each(|character| {
                    markdown.extend("\\`*_<>[]&#~".contains(character).then_some('\\'));
                    markdown.push(character);
                }),
            }
        }
        markdown
    };
    let blocks = markup::blocks(comment)
        .into_iter()
        .map(|block| match block {
            Block::Paragraph(lines) => prose(&lines),
            Block::List(items) => {
                let items = items.iter().map(|item| format!("- {}", prose(item)));
                items.collect::<Vec<_>>().join("\n")
            }
            Block::Example(lines) => code_block(&lines.join("\n")),
        });
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn code_block(code: &str) -> String {
    let longest_run = code.split(|it| it != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    format!("{fence}scheme\n{code}\n{fence}")
}
