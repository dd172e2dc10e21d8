//! Scheme projects, used through the real `dotnet` command.
//!
//! On Windows, NuGet's configuration can't be moved to a scratch folder.
#![cfg(unix)]

mod building;
mod for_csharp;
mod installing;
mod properties;
mod references;
mod service;
mod shipping;
mod signing;
mod testing;
mod web;

const EXE: &str = "<OutputType>Exe</OutputType>";
