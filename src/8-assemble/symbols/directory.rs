//! The debug directory, by which an assembly names its PDB or holds it. dotnetdll writes none.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::encoding::word;
use crate::headers::{self, Place, read};

const ENTRY_SIZE: usize = 28;
/// The signature, the identity and the age, which come before the PDB's name.
const BEFORE_NAME: usize = 24;

// The kinds of entry, each with its version.
const CODE_VIEW: [usize; 2] = [0x504D_0100, 2];
/// Says that the timestamps are hashes.
const REPRODUCIBLE: [usize; 2] = [0, 16];
const EMBEDDED_PDB: [usize; 2] = [0x0100_0100, 17];

pub struct DebugDirectory<'a> {
    pub pdb_name: &'a str,
    /// What [`compress_pdb`] gave, if the PDB is to be in the image.
    pub embedded: Option<&'a [u8]>,
}

pub fn compress_pdb(pdb: &[u8]) -> Vec<u8> {
    let header = [*b"MPDB", word(pdb.len())].concat();
    let mut encoder = DeflateEncoder::new(header, Compression::default());
    let compressed = encoder.write_all(pdb).and_then(|()| encoder.finish());
    compressed.expect("a vector takes any bytes")
}

impl<'a> DebugDirectory<'a> {
    /// Appends it to the image's last section.
    pub fn add_to(&self, image: &mut Vec<u8>, id: [u8; 20]) {
        let (guid, stamp, age) = (&id[..16], read(&id, 16), word(1));
        let record = [b"RSDS", guid, &age, self.pdb_name.as_bytes(), &[0]].concat();
        let mut entries = vec![(CODE_VIEW, stamp, &record[..]), (REPRODUCIBLE, 0, &[])];
        entries.extend(self.embedded.map(|pdb| (EMBEDDED_PDB, 0, pdb)));
        let size = entries.len() * ENTRY_SIZE;
        let content = |Place { address, offset }| {
            let (mut table, mut data) = (Vec::new(), Vec::new());
            for ([version, kind], stamp, own) in entries {
                let at = |start| {
                    if own.is_empty() {
                        0
                    } else {
                        start + size + data.len()
                    }
                };
                let fields = [0, stamp, version, kind, own.len(), at(address), at(offset)];
                table.extend(fields.into_iter().flat_map(word));
                data.extend(own);
            }
            [table, data].concat()
        };
        let place = headers::append(image, content);
        let field = headers::debug_directory(image);
        headers::write(image, field, place.address);
        headers::write(image, field + 4, size);
    }

    /// Reads what [`Self::add_to`] wrote at the start of `bytes`, with entries of `size` in all.
    pub fn read(bytes: &'a [u8], size: usize) -> Option<Self> {
        const DATA_SIZE: usize = 16;
        let (entries, data) = bytes.split_at_checked(size)?;
        let name = std::ffi::CStr::from_bytes_until_nul(data.get(BEFORE_NAME..)?).ok()?;
        let rest = &data[BEFORE_NAME + name.count_bytes() + 1..];
        let embedded = match entries.get(2 * ENTRY_SIZE..3 * ENTRY_SIZE) {
            Some(entry) => Some(rest.get(..read(entry, DATA_SIZE))?),
            None => None,
        };
        Some(DebugDirectory {
            pdb_name: name.to_str().ok()?,
            embedded,
        })
    }
}
