//! NuGet's package format.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::disk::Fallible;

/// That of every package.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Package {
    pub id: &'static str,
    pub description: &'static str,
    /// An SPDX expression.
    pub licence: &'static str,
    /// Further elements of the manifest's `metadata`.
    pub metadata: String,
    pub files: Vec<PackageFile>,
}

#[derive(Clone)]
pub struct PackageFile {
    /// With `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl PackageFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> PackageFile {
        PackageFile {
            path: path.into(),
            bytes: bytes.into(),
            is_executable: false,
        }
    }
}

impl Package {
    /// The bytes of the `.nupkg` file, which depend only on the content.
    pub fn archive(&self) -> Fallible<Vec<u8>> {
        let manifest = PackageFile::new(format!("{}.nuspec", self.id), self.manifest());
        let mut entries: Vec<_> = [&manifest].into_iter().chain(&self.files).collect();
        let content_types = content_types(&entries);
        entries.push(&content_types);
        zip(&entries).map_err(|error| format!("cannot pack {}: {error}", self.id))
    }

    /// The text of the `.nuspec` file.
    pub fn manifest(&self) -> String {
        let Package {
            id,
            licence,
            metadata,
            ..
        } = self;
        let description = xml::escape::escape_str_pcdata(self.description);
        format!(
            r#"<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{id}</id>
    <version>{VERSION}</version>
    <authors>The Feersum contributors</authors>
    <description>{description}</description>
    <license type="expression">{licence}</license>
    <tags>scheme r7rs</tags>
    {metadata}
  </metadata>
</package>
"#
        )
    }
}

/// The packaging conventions require a type for every file.
fn content_types(entries: &[&PackageFile]) -> PackageFile {
    const TYPE: &str = r#"ContentType="application/octet""#;
    let declaration = |entry: &&PackageFile| match Path::new(&entry.path).extension() {
        Some(extension) => format!(r#"<Default Extension="{}" {TYPE} />"#, extension.display()),
        None => format!(r#"<Override PartName="/{}" {TYPE} />"#, entry.path),
    };
    let declarations: BTreeSet<_> = entries.iter().map(declaration).collect();
    let text = format!(
        r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{}</Types>"#,
        String::from_iter(declarations)
    );
    PackageFile::new("[Content_Types].xml", text)
}

fn zip(entries: &[&PackageFile]) -> ZipResult<Vec<u8>> {
    // `feersum new` waits for the whole compiler to be compressed.
    let quickly = SimpleFileOptions::default().compression_level(Some(2));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let mode = if entry.is_executable { 0o755 } else { 0o644 };
        archive.start_file(&entry.path, quickly.unix_permissions(mode))?;
        archive.write_all(&entry.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
