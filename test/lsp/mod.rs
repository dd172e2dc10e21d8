//! `feersum lsp`, over the protocol.

mod assistance;
mod diagnostics;
pub mod editor;
#[cfg(unix)]
mod links;
mod navigation;
mod protocol;
mod renaming;
