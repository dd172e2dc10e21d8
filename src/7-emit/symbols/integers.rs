//! The compressed integers of ECMA-335, section II.23.2.

pub fn push_unsigned(bytes: &mut Vec<u8>, value: usize) {
    push_bits(bytes, value as u32, usize::BITS - value.leading_zeros());
}

/// The sign is the lowest bit.
pub fn push_signed(bytes: &mut Vec<u8>, value: i32) {
    let magnitude = if value < 0 { !value } else { value };
    let bits = i32::BITS - magnitude.leading_zeros() + 1;
    push_bits(bytes, value.rotate_left(1).cast_unsigned(), bits);
}

fn push_bits(bytes: &mut Vec<u8>, value: u32, bits: u32) {
    match bits {
        ..=7 => bytes.push(value as u8 & 0x7F),
        8..=14 => bytes.extend((value as u16 & 0x3FFF | 0x8000).to_be_bytes()),
        _ => bytes.extend((value & 0x1FFF_FFFF | 0xC000_0000).to_be_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_compressed_as_in_the_examples_of_ecma_335() {
        let mut bytes = Vec::new();
        for value in [0x7F, 0x80, 0x3FFF, 0x4000] {
            push_unsigned(&mut bytes, value);
        }
        assert_eq!(bytes, b"\x7F\x80\x80\xBF\xFF\xC0\x00\x40\x00");
        bytes.clear();
        for value in [3, -3, 64, -64, 8192, -8192] {
            push_signed(&mut bytes, value);
        }
        assert_eq!(bytes, b"\x06\x7B\x80\x80\x01\xC0\x00\x40\x00\x80\x01");
    }
}
