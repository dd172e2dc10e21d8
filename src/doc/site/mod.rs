//! The static HTML reference that `feersum doc` writes.
//!
//! `reference.rs` gathers the libraries and resolves links, `html.rs` renders the pages, and
//! `folder.rs` writes them. No test runs the search script, `feersum-doc.js`, so try a change to it
//! in a browser, from a `file://` address.

mod folder;
mod html;
pub mod markup;
mod paths;
mod reference;
mod search;

pub use folder::write;
pub use reference::Reference;

/// One file of the site.
pub struct File {
    name: String,
    text: String,
}

/// `index.html` is last, so that it never links to a page that is not yet written.
pub fn render(reference: &Reference) -> Vec<File> {
    let mut files = vec![
        File::code("feersum-doc.css", include_str!("feersum-doc.css")),
        File::code("feersum-doc.js", include_str!("feersum-doc.js")),
        File::code("search-index.js", &search::index(reference)),
    ];
    files.extend(reference.pages().map(|library| {
        let text = html::library_page(reference, library);
        File::page(&paths::page(&library.name), &text)
    }));
    files.push(File::page("index.html", &html::index_page(reference)));
    files
}
