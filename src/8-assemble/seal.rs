//! An image's timestamp and module identity are a hash of its content, and so show any damage.
//!
//! The hash is taken before the debug directory and the strong name's signature are added. Compiled libraries
//! outlive the compiler, so every later one must be able to take those off and find the same hash.

use clr::{AssemblyFile, Fault};
use dotnetdll::binary::cli::Header;
use object::pe::{IMAGE_DIRECTORY_ENTRY_DEBUG, IMAGE_DIRECTORY_ENTRY_SECURITY};
use object::read::pe::PeFile32;
use object::{LittleEndian, U32, bytes_of};

use crate::strong_name::{self, IS_SIGNED};
use crate::symbols::DebugDirectory;
use crate::{headers, workarounds};

/// Stands for the module's identity until the rest of the image can be hashed.
pub const MVID_PLACEHOLDER: [u8; 16] = *b"feersum-mvid\xF0\xF1\xF2\xF3";

/// Of sections, in the file and in memory.
const ALIGNMENT: u32 = 0x200;

/// Derives the timestamp and the module's identity from the content, and gives both together.
pub fn stamp(image: &mut [u8]) -> [u8; 20] {
    workarounds::set_timestamp(image, [0; 4]);
    let hash = *blake3::hash(image).as_bytes();
    // The metadata comes after all code and data, which might hold the same bytes.
    let mvid = image
        .windows(MVID_PLACEHOLDER.len())
        .rposition(|bytes| bytes == MVID_PLACEHOLDER);
    image[mvid.expect("the image has the placeholder")..][..16].copy_from_slice(&hash[..16]);
    workarounds::set_timestamp(image, [hash[16], hash[17], hash[18], hash[19]]);
    std::array::from_fn(|index| hash[index])
}

/// Checks an image that Feersum wrote by its hash, and any other by its structure.
/// `file` was opened from `bytes`.
pub fn verify(bytes: &[u8], file: &AssemblyFile) -> Result<(), Fault> {
    match PeFile32::parse(bytes) {
        Ok(headers) if is_ours(&headers, &file.image.cli) => match is_intact(&headers, file) {
            Some(true) => Ok(()),
            Some(false) | None => Err(Fault::Altered),
        },
        _ => file.validate(),
    }
}

/// A tool that rewrites an assembly, such as a trimmer, keeps its identity but lays it out afresh.
/// Each mark here is unlike what those write. Damage may have taken any one.
fn is_ours(headers: &PeFile32, cli: &Header) -> bool {
    let optional = &headers.nt_headers().optional_header;
    let marks = [
        get(&optional.section_alignment) == ALIGNMENT,
        (cli.major_runtime_version, cli.minor_runtime_version) == (0, 0),
        (optional.major_linker_version, optional.minor_linker_version) == (6, 0),
        get(&optional.address_of_entry_point) == 0 && cli.managed_native_header.rva == 0,
    ];
    marks.iter().filter(|&&is_there| !is_there).count() <= 1
        && headers.data().windows(8).any(|it| it == b"Feersum.")
}

/// Undoes all that was done to the image once it was hashed, does that again, and compares.
fn is_intact(headers: &PeFile32, file: &AssemblyFile) -> Option<bool> {
    const CLI_HEADER_SIZE: u32 = 72;
    let bytes = headers.data();
    let offset_of = |part: &[u8]| part.as_ptr().addr() - bytes.as_ptr().addr();
    let set = |image: &mut [u8], field: &U32<LittleEndian>, value: u32| {
        let place = image
            .get_mut(offset_of(bytes_of(field))..)?
            .first_chunk_mut();
        place.map(|place| *place = value.to_le_bytes())
    };
    let optional = &headers.nt_headers().optional_header;
    let directory = |index| headers.data_directories().iter().nth(index);
    let last = headers.section_table().iter().next_back()?;
    let [address, start] = [&last.virtual_address, &last.pointer_to_raw_data].map(get);
    let end = start.checked_add(get(&last.size_of_raw_data))? as usize;

    // Authenticode appends a certificate, and sets its directory and the checksum.
    let mut unsigned = bytes.get(..end)?.to_vec();
    let certificate = directory(IMAGE_DIRECTORY_ENTRY_SECURITY)?;
    let [place, size] = [&certificate.virtual_address, &certificate.size];
    if get(place) as usize == end && bytes.len() - end == get(size) as usize {
        set(&mut unsigned, place, 0)?;
        set(&mut unsigned, size, 0)?;
    }
    set(&mut unsigned, &optional.check_sum, 0)?;

    // The section ended with the resources and the CLI header.
    let resources = &file.image.cli.resources;
    let size = (resources.rva.checked_sub(address)?)
        .checked_add(resources.size)?
        .checked_add(CLI_HEADER_SIZE)?;
    let padded = size.checked_next_multiple_of(ALIGNMENT)?;
    let mut bare = unsigned.get(..start as usize + size as usize)?.to_vec();
    bare.resize(start as usize + padded as usize, 0);
    let debug = directory(IMAGE_DIRECTORY_ENTRY_DEBUG)?;
    for (field, value) in [
        (&last.virtual_size, size),
        (&last.size_of_raw_data, padded),
        (&optional.size_of_image, address.checked_add(padded)?),
        (&debug.virtual_address, 0),
        (&debug.size, 0),
    ] {
        set(&mut bare, field, value)?;
    }
    let cli = start as usize + (size - CLI_HEADER_SIZE) as usize;
    let [flags, signature_address, signature_size] = [
        strong_name::FLAGS,
        strong_name::SIGNATURE,
        strong_name::SIGNATURE + 4,
    ]
    .map(|field| headers::read(&bare, cli + field));
    headers::write(&mut bare, cli + strong_name::FLAGS, flags & !IS_SIGNED);
    bare[cli + strong_name::SIGNATURE..][..8].fill(0);
    let mvid = file.guids.first_chunk::<16>()?;
    *bare.get_mut(offset_of(mvid)..)?.first_chunk_mut()? = MVID_PLACEHOLDER;

    let id = stamp(&mut bare);
    // Only a sound image may be added to.
    if id[..16] != *mvid {
        return Some(false);
    }
    let from = |place: usize| unsigned.get(place.checked_sub(address as usize)? + start as usize..);
    if get(&debug.size) != 0 {
        let directory = from(get(&debug.virtual_address) as usize)?;
        DebugDirectory::read(directory, get(&debug.size) as usize)?.add_to(&mut bare, id);
    }
    // Any signature will do, since a tool may write one later.
    if signature_size != 0 {
        let signature = from(signature_address)?.get(..signature_size)?;
        strong_name::add_signature(&mut bare, signature, flags & IS_SIGNED != 0);
    }
    Some(bare == unsigned)
}

fn get(field: &U32<LittleEndian>) -> u32 {
    field.get(LittleEndian)
}
