//! The files that a build can write for the compilers and editors of other .NET languages.

use std::path::{Path, PathBuf};

use base::diagnostic::Fallible;
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use files::{Observations, cannot_write};
use make::Options;

#[derive(Args)]
pub struct CSharpArguments {
    /// Also write the libraries' comments as an XML documentation file, for C#
    #[arg(long, value_name = "FILE.xml", value_parser = ending_in("xml"))]
    documentation_file: Option<PathBuf>,
    /// Also write an assembly of only what C# can use, which edits of bodies don't change
    #[arg(long, value_name = "FILE.dll", value_parser = ending_in("dll"))]
    reference_assembly: Option<PathBuf>,
}

impl CSharpArguments {
    pub fn added_to(self, options: Options) -> Options {
        Options {
            documentation_file: self.documentation_file,
            reference_assembly: self.reference_assembly,
            ..options
        }
    }
}

/// Follows the build that made `assembly`, since that keeps no comments.
pub fn document(options: &Options, assembly: &Path, outputs: &mut Observations) -> Fallible<()> {
    let Some(path) = &options.documentation_file else {
        return Ok(());
    };
    let name = assembly.file_stem().unwrap_or_default().to_string_lossy();
    let text = doc::xml_file(options, &name)?;
    (outputs.write(path, text.as_bytes())).map_err(|error| cannot_write(path, &error))
}

/// A slip of the hand can't then overwrite a source.
fn ending_in(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.extension() {
        Some(given) if given.eq_ignore_ascii_case(extension) => Ok(path),
        _ => Err(format!("the name must end in .{extension}")),
    })
}
