//! Ways round the faults of dotnetdll's writer. Each has a test that fails once the crate is mended.

use dotnetdll::prelude::{self as dll, Instruction};
use index_vec::IndexVec;

use super::il::{Condition, Label};
use super::metadata::Metadata;

const SWITCH_OPCODE: u8 = 0x45;

/// The crate computes wrong offsets for branches, so it is given placeholders of the same size,
/// and the branches are written over those in the finished image.
pub enum Branch {
    Single {
        offset: usize,
        condition: Condition,
        target: Label,
    },
    Switch {
        offset: usize,
        targets: Vec<Label>,
    },
}

/// The instructions that hold a branch's place, with their sizes.
pub fn placeholders(branch: &Branch) -> impl Iterator<Item = (Instruction, usize)> + use<> {
    let padding = std::iter::repeat_n((Instruction::NoOperation, 1), branch.size() - 5);
    std::iter::once((Instruction::LoadConstantInt32(i32::MAX), 5)).chain(padding)
}

impl Branch {
    pub fn offset(&self) -> usize {
        match *self {
            Branch::Single { offset, .. } | Branch::Switch { offset, .. } => offset,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Branch::Single { .. } => 5,
            Branch::Switch { targets, .. } => 5 + 4 * targets.len(),
        }
    }

    pub fn targets(&self) -> &[Label] {
        match self {
            Branch::Single { target, .. } => std::slice::from_ref(target),
            Branch::Switch { targets, .. } => targets,
        }
    }

    /// Writes the branch into its method's code.
    pub fn write(&self, labels: &IndexVec<Label, usize>, code: &mut [u8]) {
        let mut bytes = match self {
            Branch::Single { condition, .. } => vec![*condition as u8],
            Branch::Switch { targets, .. } => {
                [&[SWITCH_OPCODE], &(targets.len() as u32).to_le_bytes()[..]].concat()
            }
        };
        let end = self.offset() + self.size();
        for &target in self.targets() {
            bytes.extend((labels[target] as i32 - end as i32).to_le_bytes());
        }
        code[self.offset()..end].copy_from_slice(&bytes);
    }
}

/// The crate doesn't align the data of fields, or what follows it.
pub fn align_data(data: &mut Vec<u8>) {
    data.resize(data.len().next_multiple_of(8), 0);
}

/// The crate gives the empty string a token that the CLR refuses. Loading `String.Empty` takes as
/// many bytes.
pub fn replace_empty_strings(instructions: &mut [Instruction], metadata: &mut Metadata) {
    for instruction in instructions {
        if matches!(instruction, Instruction::LoadString(text) if text.is_empty()) {
            *instruction = Instruction::load_static_field(metadata.empty_string());
        }
    }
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
    fn the_crate_still_misplaces_branches() {
        // The second branch has a target of low index, so it is predicted to be short, but is long.
        let mut code = vec![Instruction::Branch(42), Instruction::Branch(41)];
        code.extend(vec![Instruction::LoadConstantInt64(0); 39]);
        code.extend([Instruction::NoOperation, Instruction::Return]);
        let image = write(vec![class(vec![dll::Method {
            body: Some(dll::body::Method::new(code)),
            ..empty_method()
        }])]);
        let right = [
            &[Condition::Always as u8],
            &(5 + 39 * 9 + 1i32).to_le_bytes()[..],
        ]
        .concat();
        assert!(!image.windows(right.len()).any(|bytes| bytes == right));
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
