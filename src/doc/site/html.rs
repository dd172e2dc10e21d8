//! The pages. Every text from a source passes through `escape`, and every URL comes from `paths`.

use ir::LibraryName;
use xml::escape::escape_str_pcdata as escape;

use super::markup::{self, Block, Inline};
use super::paths;
use super::reference::{Export, Library, Reference, library_title};
use crate::comments::unindent;

pub fn index_page(reference: &Reference) -> String {
    let mut main = String::from("<h1>Library reference</h1>\n");
    let groups = [(false, "Libraries"), (true, "Standard libraries")];
    for (is_standard, heading) in groups {
        let libraries = reference.pages().filter(|it| it.is_standard == is_standard);
        let rows = each(libraries, |library| {
            let name = code_link(&library.title(), reference.library_url(&library.name));
            let summary = Prose::of(reference, library).inlines(&markup::summary(&library.text));
            format!("<dt>{name}</dt><dd>{summary}</dd>\n")
        });
        if !rows.is_empty() {
            main += &format!("<h2>{heading}</h2>\n<dl class=\"libraries\">\n{rows}</dl>\n");
        }
    }
    page("Library reference", "", &main)
}

pub fn library_page(reference: &Reference, library: &Library) -> String {
    let title = library.title();
    let mut main = format!(
        "<h1><code>{0}</code></h1>\n<pre>(import {0})</pre>\n{1}",
        escape(&title),
        Prose::of(reference, library).blocks(&library.text),
    );
    let imports = library.imports.iter();
    let imports = imports.map(|name| code_link(&library_title(name), reference.library_url(name)));
    main += &note("Imports", imports);
    main += &each(&library.exports, |export| {
        section(reference, library, export)
    });

    let contents = each(&library.exports, |export| {
        let url = format!("#{}", paths::anchor(&export.name));
        format!("<li>{}</li>\n", code_link(&export.title(), Some(url)))
    });
    let contents = format!("<nav aria-label=\"Exports\"><ul>\n{contents}</ul></nav>\n");
    page(&title, &contents, &main)
}

fn section(reference: &Reference, library: &Library, export: &Export) -> String {
    let description = &export.description;
    let prose = Prose {
        author: &export.home.library,
        signatures: &description.signatures,
        ..Prose::of(reference, library)
    };
    let members = export
        .members
        .iter()
        .filter_map(|home| library.export_of(home));
    let members = members.map(|member| code_link(&member.title(), library.url_of(member)));
    let origin = reference
        .origin(library, &export.home)
        .map(|(other, original)| {
            let from = code_link(&other.title(), reference.library_url(&other.name));
            format!(
                "{} of {from}",
                code_link(&original.title(), other.url_of(original))
            )
        });
    let mut signatures = escape(&description.signatures.join("\n")).into_owned();
    let name = escape(&export.title()).into_owned();
    if signatures == name {
        signatures.clear();
    } else {
        signatures = format!("<pre class=\"signature\">{signatures}</pre>\n");
    }
    format!(
        "<section id=\"{anchor}\">\n<h2><a href=\"#{anchor}\"><code>{name}</code></a> \
         <span class=\"kind\">{kind}</span></h2>\n{signatures}{text}{members}{origin}</section>\n",
        anchor = paths::anchor(&export.name),
        kind = description.kind.label(),
        text = prose.blocks(&description.text),
        members = note("Its procedures are", members),
        origin = note("Re-exports", origin),
    )
}

fn page(title: &str, contents: &str, main: &str) -> String {
    format!(
        include_str!("page.html"),
        title = escape(title),
        contents = contents,
        main = main
    )
}

/// A comment's surroundings, which decide what the code in it refers to.
struct Prose<'a> {
    reference: &'a Reference,
    library: &'a Library,
    author: &'a LibraryName,
    signatures: &'a [String],
}

impl<'a> Prose<'a> {
    fn of(reference: &'a Reference, library: &'a Library) -> Self {
        Prose {
            reference,
            library,
            author: &library.name,
            signatures: &[],
        }
    }

    fn blocks(&self, comment: &str) -> String {
        let tagged =
            |tag, lines: Vec<&str>| format!("<{tag}>{}</{tag}>\n", self.inlines(&lines.join(" ")));
        each(markup::blocks(comment), |block| match block {
            Block::Paragraph(lines) => tagged("p", lines),
            Block::List(items) => format!("<ul>\n{}</ul>\n", each(items, |it| tagged("li", it))),
            Block::Example(lines) => format!("<pre>{}</pre>\n", escape(&unindent(&lines))),
        })
    }

    fn inlines(&self, text: &str) -> String {
        each(markup::inlines(text), |inline| match inline {
            Inline::Text(text) => escape(text).into_owned(),
            Inline::Code(name) if self.is_parameter(name) => format!("<var>{}</var>", escape(name)),
            Inline::Code(code) => code_link(
                code,
                self.reference.resolve(code, self.library, self.author),
            ),
        })
    }

    /// A parameter such as `list` hides the procedure of that name.
    fn is_parameter(&self, name: &str) -> bool {
        self.signatures.iter().any(|signature| {
            let words = signature.split([' ', '(', ')', '[', ']']);
            words
                .filter(|word| !word.is_empty())
                .skip(1)
                .any(|word| word == name)
        })
    }
}

fn code_link(code: &str, url: Option<String>) -> String {
    let code = format!("<code>{}</code>", escape(code));
    match url {
        Some(url) => format!("<a href=\"{url}\">{code}</a>"),
        None => code,
    }
}

/// A sentence that lists some HTML, or nothing if there is none.
fn note(opening: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() {
        return String::new();
    }
    format!("<p class=\"note\">{opening} {}.</p>\n", items.join(", "))
}

fn each<T>(items: impl IntoIterator<Item = T>, render: impl Fn(T) -> String) -> String {
    items.into_iter().map(render).collect()
}
