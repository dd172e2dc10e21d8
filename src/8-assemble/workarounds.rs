//! Ways round the faults of dotnetdll's writer. Each has a test that fails once the crate is mended.

use std::collections::BTreeSet;
use std::ops::Range;

use clr::foreign::ForeignType;
use dotnetdll::binary::heap::{BlobReader, Reader};
use dotnetdll::binary::metadata::index::{MemberRefParent, TypeDefOrRef};
use dotnetdll::binary::metadata::table;
use dotnetdll::prelude::{self as dll, Instruction};
use emit::push_unsigned;
use scroll::Pwrite;
use scroll_buffer::DynamicBuffer;

use crate::references::{GenericParent, Tables, class_token};

/// Follows the arguments that the crate is given for an attribute, so that no other blob is alike.
const END_OF_ARGUMENTS: [u8; 7] = [0xFF; 7];

/// The crate adds a count of named arguments to that.
const AFTER_ARGUMENTS: usize = END_OF_ARGUMENTS.len() + size_of::<u16>();

/// What to give the crate for a base class or an interface. The class itself stands in for a generic
/// one, until [`write`] replaces it.
pub fn parent(
    tables: &mut Tables<'_>,
    class: dll::TypeIndex,
    parent: &ForeignType,
) -> dll::UserType {
    match parent {
        ForeignType::Named(definition, arguments) if arguments.is_empty() => {
            tables.foreign_reference(definition)
        }
        _ => {
            let instance = tables.foreign_token(parent);
            tables
                .generic_parents
                .push(GenericParent { class, instance });
            class.into()
        }
    }
}

/// The crate corrupts a string of 128 bytes or more. So it is given the encoded `arguments` as
/// bytes, and [`write`] cuts off what then follows them.
pub fn attribute(constructor: dll::UserMethod, arguments: &[u8]) -> dll::Attribute<'static> {
    let byte = |&it| dll::FixedArg::Integral(dll::IntegralParam::UInt8(it));
    let data = dll::CustomAttributeData {
        constructor_args: arguments
            .iter()
            .chain(&END_OF_ARGUMENTS)
            .map(byte)
            .collect(),
        named_args: Vec::new(),
    };
    dll::Attribute::new(constructor, data)
}

/// Has the crate write the image, and then finishes its attributes and generic parents.
pub fn write(
    tables: &mut Tables<'_>,
    options: dll::WriteOptions,
) -> Result<Vec<u8>, dll::DLLError> {
    let (resolution, parents) = (&mut tables.resolution, &tables.generic_parents);
    // A reference to a field makes the crate write its class, and comes last in its table.
    for parent in parents {
        let class = dll::FieldReferenceParent::Type(parent.instance.clone());
        let field =
            dll::ExternalFieldReference::new(class, dll::BaseType::Object.into(), "".into());
        resolution.push_field_reference(field);
    }
    let mut image = resolution.write(options)?;
    let parsed = dll::DLL::parse(&image)?;
    let mut header = parsed.get_logical_metadata()?;
    let blobs: BlobReader = parsed.get_heap()?;
    let mut attributes = BTreeSet::new();
    for attribute in &header.tables.custom_attribute {
        let blob = place_in(&image, blobs.at_index(attribute.value)?);
        attributes.insert((blob.start, blob.end));
    }
    if !parents.is_empty() {
        let streams = parsed.get_cli_metadata()?.stream_headers;
        let stream = streams.iter().find(|it| it.name == "#~");
        let metadata = place_in(&image, parsed.at_rva(&parsed.cli.metadata)?);
        let start = metadata.start + stream.expect("there are tables").offset as usize;
        name_parents(&mut header.tables, resolution, parents);
        let mut shorter = DynamicBuffer::with_increment(1 << 16);
        let length = shorter.pwrite(header, 0)?;
        image[start..][..length].copy_from_slice(&shorter.get()[..length]);
    }
    for (start, end) in attributes {
        shorten_blob(&mut image, start..end);
    }
    Ok(image)
}

fn place_in(image: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - image.as_ptr().addr();
    start..start + part.len()
}

/// Takes away the last references, and makes each one's class the parent that it stands for.
fn name_parents(
    tables: &mut table::Tables,
    resolution: &dll::Resolution<'_>,
    parents: &[GenericParent],
) {
    let classes = Vec::from_iter(resolution.enumerate_type_definitions().map(|(it, _)| it));
    let references = (tables.member_ref).split_off(tables.member_ref.len() - parents.len());
    for (parent, reference) in parents.iter().zip(references) {
        let MemberRefParent::TypeSpec(instance) = reference.class else {
            unreachable!("it has type arguments")
        };
        let index = classes.iter().position(|&it| it == parent.class);
        let index = index.expect("the class is in the assembly");
        let interfaces = (tables.interface_impl.iter_mut()).filter(|it| it.class.0 == index + 1);
        let mut own = [&mut tables.type_def[index].extends]
            .into_iter()
            .chain(interfaces.map(|it| &mut it.interface));
        let stand_in = own.find(|it| **it == TypeDefOrRef::TypeDef(index + 1));
        *stand_in.expect("it has a stand-in") = TypeDefOrRef::TypeSpec(instance);
    }
}

/// `content` follows its length. The bytes that are freed become empty blobs.
fn shorten_blob(image: &mut [u8], content: Range<usize>) {
    let (mut old_length, mut blob) = (Vec::new(), Vec::new());
    push_unsigned(&mut old_length, content.len());
    push_unsigned(&mut blob, content.len() - AFTER_ARGUMENTS);
    blob.extend(&image[content.start..content.end - AFTER_ARGUMENTS]);
    let whole = &mut image[content.start - old_length.len()..content.end];
    blob.resize(whole.len(), 0);
    whole.copy_from_slice(&blob);
}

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
    fn the_crate_still_fails_to_write_a_generic_parent() {
        let mut resolution = dll::Resolution::new(dll::Module::new("test.dll"));
        let base = resolution.push_type_definition(class(Vec::new()));
        let derived = resolution.push_type_definition(class(Vec::new()));
        resolution[derived].set_extends(dll::TypeSource::Generic {
            base: base.into(),
            parameters: vec![dll::BaseType::Object.into()],
        });
        assert!(resolution.write(dll::WriteOptions::default()).is_err());
    }

    #[test]
    fn the_crate_still_gives_a_long_string_one_byte_of_length() {
        let mut bytes = DynamicBuffer::with_increment(8);
        let text = dll::FixedArg::String(Some("a".repeat(128).into()));
        assert_eq!(bytes.pwrite(text, 0).unwrap(), 1 + 128);
    }

    #[test]
    fn the_crate_still_stamps_the_time() {
        let stamped = write(Vec::new());
        let mut unstamped = stamped.clone();
        set_timestamp(&mut unstamped, [0; 4]);
        assert_ne!(stamped, unstamped);
    }
}
