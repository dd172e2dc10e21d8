//! Adds to an image that dotnetdll has finished, and keeps its headers right.

const SIGNATURE_POINTER: usize = 0x3C;

// Fields of a 32-bit image's headers, by their distance from the signature.
const SECTION_COUNT: usize = 6;
const SECTION_ALIGNMENT: usize = 56;
const FILE_ALIGNMENT: usize = 60;
const IMAGE_SIZE: usize = 80;
const HEADERS_SIZE: usize = 84;
const DEBUG_DIRECTORY: usize = 168;
const CLI_DIRECTORY: usize = 232;
const SECTIONS: usize = 248;

// Fields of a section's header.
const VIRTUAL_SIZE: usize = 8;
const VIRTUAL_ADDRESS: usize = 12;
const RAW_SIZE: usize = 16;
const RAW_ADDRESS: usize = 20;
const CHARACTERISTICS: usize = 36;
const SECTION_HEADER_SIZE: usize = 40;

/// Where something is in memory, and in the file.
#[derive(Clone, Copy)]
pub struct Place {
    pub address: usize,
    pub offset: usize,
}

/// Appends to the last section what `content` gives for the place where that will be.
pub fn append(image: &mut Vec<u8>, content: impl FnOnce(Place) -> Vec<u8>) -> Place {
    let (headers, section) = (start(image), last_section(image));
    let [address, offset] = [VIRTUAL_ADDRESS, RAW_ADDRESS].map(|at| read(image, section + at));
    let used = read(image, section + VIRTUAL_SIZE).next_multiple_of(4);
    let place = Place {
        address: address + used,
        offset: offset + used,
    };
    image.resize(place.offset, 0);
    image.extend(content(place));

    let size = image.len() - offset;
    let alignments = [FILE_ALIGNMENT, SECTION_ALIGNMENT].map(|at| read(image, headers + at));
    image.resize(image.len().next_multiple_of(alignments[0]), 0);
    let raw_size = image.len() - offset;
    write(image, section + VIRTUAL_SIZE, size);
    write(image, section + RAW_SIZE, raw_size);
    let image_size = (address + size).next_multiple_of(alignments[1]);
    write(image, headers + IMAGE_SIZE, image_size);
    place
}

/// Adds a section of data, after which nothing more can be appended to the one before.
pub fn add_section(image: &mut Vec<u8>, name: [u8; 8], content: &[u8]) {
    const READABLE_DATA: usize = 0x4000_0040;
    let (headers, section, offset) = (start(image), padding(image).0, image.len());
    let address = read(image, headers + IMAGE_SIZE);
    image[headers + SECTION_COUNT] += 1;
    image[section..][..name.len()].copy_from_slice(&name);
    write(image, section + VIRTUAL_ADDRESS, address);
    write(image, section + RAW_ADDRESS, offset);
    write(image, section + CHARACTERISTICS, READABLE_DATA);
    append(image, |_| content.into());
}

/// The offset of the debug directory's address and size.
pub fn debug_directory(image: &[u8]) -> usize {
    start(image) + DEBUG_DIRECTORY
}

/// The offset of the CLI header, which is in the last section.
pub fn cli_header(image: &[u8]) -> usize {
    let section = last_section(image);
    read(image, start(image) + CLI_DIRECTORY) - read(image, section + VIRTUAL_ADDRESS)
        + read(image, section + RAW_ADDRESS)
}

/// Where the headers end, and where the first section starts.
pub fn padding(image: &[u8]) -> (usize, usize) {
    let end = last_section(image) + SECTION_HEADER_SIZE;
    (end, read(image, start(image) + HEADERS_SIZE))
}

pub fn read(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) as usize
}

pub fn write(bytes: &mut [u8], at: usize, value: usize) {
    bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

fn start(image: &[u8]) -> usize {
    read(image, SIGNATURE_POINTER)
}

fn last_section(image: &[u8]) -> usize {
    let last = usize::from(image[start(image) + SECTION_COUNT]) - 1;
    start(image) + SECTIONS + last * SECTION_HEADER_SIZE
}
