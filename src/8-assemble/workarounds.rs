//! Ways round the faults of dotnetdll's writer. Each has a test that fails once the crate is mended.

use dotnetdll::prelude::{self as dll, Instruction};

use crate::references::{Tables, class_token};

/// The crate doesn't align the data of fields, or what follows it.
pub fn aligned(data: &[u8]) -> Vec<u8> {
    let mut data = data.to_vec();
    data.resize(data.len().next_multiple_of(8), 0);
    data
}

/// The crate gives the empty string a token that the CLR refuses. Loading `String.Empty` takes as
/// many bytes.
pub fn load_string(tables: &mut Tables<'_>, text: &str) -> Instruction {
    if !text.is_empty() {
        return Instruction::load_string(text);
    }
    let class = class_token(tables.framework_type("System", "String"));
    let empty = tables.refer_to_field(class, "Empty", dll::BaseType::String.into());
    Instruction::load_static_field(empty)
}

/// A type with no method corrupts the method list of the type before it.
pub fn give_every_type_a_method(resolution: &mut dll::Resolution<'_>) {
    for definition in resolution
        .type_definitions
        .iter_mut()
        .skip(1)
        .filter(|definition| definition.methods.is_empty())
    {
        definition.methods.push(empty_method());
    }
}

fn empty_method() -> dll::Method<'static> {
    let signature = dll::ManagedMethod::static_member(dll::ReturnType::VOID, Vec::new());
    dll::Method::new(
        dll::Accessibility::Private,
        signature,
        "none",
        Some(dll::body::Method::new(vec![Instruction::Return])),
    )
}

/// The crate stamps the image with the clock. This puts in `stamp` instead.
pub fn set_timestamp(image: &mut [u8], stamp: [u8; 4]) {
    const SIGNATURE_POINTER: usize = 0x3C;
    const SIGNATURE_TO_TIMESTAMP: usize = 8;
    let signature = usize::from(u16::from_le_bytes([
        image[SIGNATURE_POINTER],
        image[SIGNATURE_POINTER + 1],
    ]));
    image[signature + SIGNATURE_TO_TIMESTAMP..][..4].copy_from_slice(&stamp);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(types: Vec<dll::TypeDefinition<'static>>) -> Vec<u8> {
        let mut resolution = dll::Resolution::new(dll::Module::new("test.dll"));
        resolution.type_definitions.extend(types);
        resolution.write(dll::WriteOptions::default()).unwrap()
    }

    fn class(methods: Vec<dll::Method<'static>>) -> dll::TypeDefinition<'static> {
        dll::TypeDefinition {
            methods,
            ..dll::TypeDefinition::new(None, "Test")
        }
    }

    #[test]
    fn the_crate_still_gives_the_empty_string_no_entry() {
        const LOAD_OF_NO_STRING: [u8; 5] = [0x72, 0, 0, 0, 0x70];
        let code = vec![Instruction::load_string(""), Instruction::Return];
        let image = write(vec![class(vec![dll::Method {
            body: Some(dll::body::Method::new(code)),
            ..empty_method()
        }])]);
        assert!(image.windows(5).any(|bytes| bytes == LOAD_OF_NO_STRING));
    }

    #[test]
    fn the_crate_still_gives_an_empty_type_the_first_method() {
        let image = write(vec![class(vec![empty_method()]), class(Vec::new())]);
        let tables = dll::DLL::parse(&image)
            .unwrap()
            .get_logical_metadata()
            .unwrap()
            .tables;
        assert_eq!(tables.type_def[2].method_list.0, 1);
    }

    #[test]
    fn the_crate_still_leaves_data_unaligned() {
        let mut field = dll::Field::static_member(
            dll::Accessibility::Private,
            "data",
            dll::BaseType::UInt8.into(),
        );
        field.initial_value = Some(vec![0].into());
        let image = write(vec![dll::TypeDefinition {
            fields: vec![field; 2],
            ..class(Vec::new())
        }]);
        let tables = dll::DLL::parse(&image)
            .unwrap()
            .get_logical_metadata()
            .unwrap()
            .tables;
        assert_eq!(tables.field_rva[1].rva % 8, 1);
    }

    #[test]
    fn the_crate_still_stamps_the_time() {
        let stamped = write(Vec::new());
        let mut unstamped = stamped.clone();
        set_timestamp(&mut unstamped, [0; 4]);
        assert_ne!(stamped, unstamped);
    }
}
