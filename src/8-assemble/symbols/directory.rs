//! The debug directory, by which an assembly names its PDB. dotnetdll writes none.

use super::encoding::{pad, word};

const SIGNATURE_POINTER: usize = 0x3C;

// Fields of a 32-bit image's headers, by their distance from the signature.
const SECTION_COUNT: usize = 6;
const SECTION_ALIGNMENT: usize = 56;
const FILE_ALIGNMENT: usize = 60;
const IMAGE_SIZE: usize = 80;
const DEBUG_DIRECTORY: usize = 168;
const SECTIONS: usize = 248;

// Fields of a section's header.
const VIRTUAL_SIZE: usize = 8;
const VIRTUAL_ADDRESS: usize = 12;
const RAW_SIZE: usize = 16;
const RAW_ADDRESS: usize = 20;
const SECTION_HEADER_SIZE: usize = 40;

const ENTRY_SIZE: usize = 28;
const PORTABLE_PDB_VERSION: usize = 0x504D_0100;
const CODE_VIEW: usize = 2;
/// Says that the timestamps are hashes.
const REPRODUCIBLE: usize = 16;

/// Appends the directory to the image's last section.
pub fn add_debug_directory(image: &mut Vec<u8>, id: [u8; 20], pdb_name: &str) {
    let headers = read(image, SIGNATURE_POINTER);
    let last = usize::from(image[headers + SECTION_COUNT]) - 1;
    let section = headers + SECTIONS + last * SECTION_HEADER_SIZE;
    let [address, start] = [VIRTUAL_ADDRESS, RAW_ADDRESS].map(|at| read(image, section + at));
    let directory = read(image, section + VIRTUAL_SIZE).next_multiple_of(4);
    image.resize(start + directory, 0);

    let (guid, stamp, age) = (&id[..16], read(&id, 16), word(1));
    let record = [b"RSDS", guid, &age, pdb_name.as_bytes(), &[0]].concat();
    let at = directory + 2 * ENTRY_SIZE;
    let entries = [
        [
            0,
            stamp,
            PORTABLE_PDB_VERSION,
            CODE_VIEW,
            record.len(),
            address + at,
            start + at,
        ],
        [0, 0, 0, REPRODUCIBLE, 0, 0, 0],
    ];
    image.extend(entries.into_iter().flatten().flat_map(word));
    image.extend(record);

    let size = image.len() - start;
    let alignments = [FILE_ALIGNMENT, SECTION_ALIGNMENT].map(|at| read(image, headers + at));
    pad(image, alignments[0]);
    for (field, value) in [
        (section + VIRTUAL_SIZE, size),
        (section + RAW_SIZE, image.len() - start),
        (
            headers + IMAGE_SIZE,
            (address + size).next_multiple_of(alignments[1]),
        ),
        (headers + DEBUG_DIRECTORY, address + directory),
        (headers + DEBUG_DIRECTORY + 4, 2 * ENTRY_SIZE),
    ] {
        image[field..field + 4].copy_from_slice(&word(value));
    }
}

fn read(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) as usize
}
