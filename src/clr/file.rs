//! Opens an assembly's file, which may hold any bytes at all.
//!
//! dotnetdll trusts the sizes and counts in a file: it panics on some that are wrong, and allocates
//! by others. So it is handed a part only once that part is known to fit.

use std::fmt;

use dotnetdll::binary::cli;
use dotnetdll::binary::heap::{BlobReader, Reader as _, StringsReader};
use dotnetdll::binary::metadata::header::Header;
use dotnetdll::binary::metadata::index;
use dotnetdll::binary::metadata::table::Tables;
use dotnetdll::dll::DLL;
use object::pe::{ImageNtHeaders32, ImageNtHeaders64};
use object::read::pe::{ImageNtHeaders, PeFile};
use object::{FileKind, LittleEndian};
use scroll::{LE, Pread};

pub struct AssemblyFile<'a> {
    pub image: DLL<'a>,
    pub(crate) tables: Tables,
    pub(crate) strings: &'a [u8],
    pub(crate) blobs: &'a [u8],
    pub guids: &'a [u8],
}

/// Why a file can't be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotAssembly,
    CutShort,
    /// With the part that is wrong.
    Damaged(&'static str),
    /// Feersum wrote it, and its hash is not that of its content.
    Altered,
}

impl<'a> AssemblyFile<'a> {
    /// The rows of its tables may still refer to what isn't there.
    pub fn open(bytes: &'a [u8]) -> Result<AssemblyFile<'a>, Fault> {
        const METADATA_SIGNATURE: u32 = 0x424A_5342;
        let end = match FileKind::parse(bytes) {
            Ok(FileKind::Pe32) => end_of_sections::<ImageNtHeaders32>(bytes),
            Ok(FileKind::Pe64) => end_of_sections::<ImageNtHeaders64>(bytes),
            _ => return Err(Fault::NotAssembly),
        };
        if end.ok_or(Fault::Damaged("headers"))? > bytes.len() as u64 {
            return Err(Fault::CutShort);
        }
        let image = DLL::parse(bytes).map_err(|_| Fault::NotAssembly)?;

        let damaged = Fault::Damaged("metadata");
        let metadata = image.at_rva(&image.cli.metadata).map_err(|_| damaged)?;
        let root = metadata.pread::<cli::Metadata>(0).ok();
        let root = root.filter(|it| it.signature == METADATA_SIGNATURE);
        let mut streams = Vec::new();
        for header in root.ok_or(damaged)?.stream_headers {
            let stream = metadata.pread_with::<&[u8]>(header.offset as usize, header.size as usize);
            streams.push((header.name, stream.map_err(|_| damaged)?));
        }
        let stream = |name| (streams.iter().find(|it| it.0 == name)).map_or(&[][..], |it| it.1);
        Ok(AssemblyFile {
            image,
            tables: tables(stream("#~")).ok_or(Fault::Damaged("metadata tables"))?,
            strings: stream("#Strings"),
            blobs: stream("#Blob"),
            guids: stream("#GUID"),
        })
    }

    pub(super) fn string(&self, index: index::String) -> Option<&'a str> {
        StringsReader::new(self.strings).at_index(index).ok()
    }

    pub(super) fn blob(&self, index: index::Blob) -> Option<&'a [u8]> {
        // The empty blob needs no heap.
        let found = BlobReader::new(self.blobs).at_index(index).ok();
        found.or(index.is_null().then_some(&[]))
    }
}

fn end_of_sections<Headers: ImageNtHeaders>(bytes: &[u8]) -> Option<u64> {
    let sections = PeFile::<Headers>::parse(bytes).ok()?.section_table();
    let ends = sections.iter().map(|section| {
        u64::from(section.pointer_to_raw_data.get(LittleEndian))
            + u64::from(section.size_of_raw_data.get(LittleEndian))
    });
    ends.max()
}

/// The stream's layout is in ECMA-335 II.24.2.6.
fn tables(stream: &[u8]) -> Option<Tables> {
    const PRESENT_TABLES: usize = 8;
    const ROW_COUNTS: usize = 24;
    const SMALLEST_ROW: u64 = 2;
    let present: u64 = stream.pread_with(PRESENT_TABLES, LE).ok()?;
    let counts = (0..present.count_ones() as usize)
        .map(|table| stream.pread_with::<u32>(ROW_COUNTS + 4 * table, LE).ok());
    let rows: u64 = counts.map(|it| it.map(u64::from)).sum::<Option<_>>()?;
    let fits = rows * SMALLEST_ROW <= stream.len() as u64;
    Some(fits.then(|| stream.pread::<Header>(0))?.ok()?.tables)
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::NotAssembly => f.write_str("it is not a .NET assembly"),
            Fault::CutShort => f.write_str("it is damaged: its end is missing"),
            Fault::Damaged(part) => write!(f, "it is damaged, in its {part}"),
            Fault::Altered => f.write_str("it is damaged: it has changed since it was compiled"),
        }
    }
}
