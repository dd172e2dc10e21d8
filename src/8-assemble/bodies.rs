//! Gets the methods' code into the image without handing it to dotnetdll.
//!
//! dotnetdll holds each instruction as a value of 120 bytes, and computes wrong offsets for
//! branches. So for each method it is given a **stand-in** that is as long, and the real code is
//! copied over that in the finished image. A stand-in starts with a **probe** for each token that
//! its method is the first of its object to use: an instruction from which we read back the number
//! that dotnetdll chose. The rest is padding.

use dotnetdll::binary::cli::RVASize;
use dotnetdll::prelude::{self as dll, Instruction};
use emit::object::{Body, Metadata, Relocation};

use crate::placed::Placed;
use crate::references::Tables;
use crate::workarounds;

/// Every method has a fat header: its flags and its most stack, its code's length, and the token
/// of its local variables.
const HEADER_SIZE: usize = 12;
const LOCALS_TOKEN: usize = 8;

/// Three words, with the locals initialised. Without that, a loop that the JIT replaces while it
/// runs keeps its numbers in memory.
const FLAGS: u32 = 0x3013;

/// An opcode and a token.
type Probe = [u8; 5];

/// A stand-in that dotnetdll has been given.
pub struct StandIn<'a> {
    pub body: &'a Body,
    pub method: dll::MethodIndex,
    probes: Vec<Relocation>,
}

/// What is known of the tokens of one object, by their [`Tokens::slot`].
pub struct Tokens<'a> {
    metadata: &'a Metadata,
    probes: Vec<Option<Probe>>,
    /// The token of each list of local variables.
    locals: Vec<Option<u32>>,
}

/// The other values that an object's relocations need.
pub struct Bases<'a> {
    pub first_site: u32,
    pub site_key: u32,
    pub constants: &'a [u32],
}

/// Where dotnetdll put a method's header.
#[derive(Clone, Copy)]
pub struct Location(usize);

impl<'a> Tokens<'a> {
    pub fn new(metadata: &'a Metadata) -> Self {
        let count = metadata.methods.len()
            + metadata.fields.len()
            + metadata.types.len()
            + metadata.strings.len();
        Tokens {
            metadata,
            probes: vec![None; count],
            locals: vec![None; metadata.locals.len()],
        }
    }

    /// Gives `None` if another unit has already given the method its body.
    pub fn add_stand_in(
        &mut self,
        tables: &mut Tables<'_>,
        placed: &Placed<'_>,
        body: &'a Body,
    ) -> Option<StandIn<'a>> {
        let dll::UserMethod::Definition(method) = placed.methods[body.method] else {
            unreachable!("a method with a body is defined here")
        };
        if tables.resolution[method].body.is_some() {
            return None;
        }
        let relocations = body.relocations.iter().map(|&at| body.relocation_at(at));
        let is_new = |&it: &Relocation| {
            self.slot(it)
                .is_some_and(|slot| self.probes[slot].replace(Probe::default()).is_none())
        };
        let probes: Vec<_> = relocations.filter(is_new).collect();
        let code = probes.iter().map(|&it| probe(tables, placed, it)).collect();
        let mut stand_in = dll::body::Method::new(code);
        stand_in.data_sections = padding(body.code.len() - probes.len() * size_of::<Probe>());
        if self.locals[body.locals].replace(0).is_none() {
            let declare = |&local| {
                let dll::Parameter(_, held) = placed.parameter(tables, local);
                match held {
                    dll::ParameterType::Ref(held) => dll::LocalVariable::Variable {
                        custom_modifiers: Vec::new(),
                        pinned: false,
                        by_ref: true,
                        var_type: held,
                    },
                    _ => dll::LocalVariable::new(placed.signature_type(tables, local)),
                }
            };
            stand_in.header.local_variables = self.metadata.locals[body.locals]
                .iter()
                .map(declare)
                .collect();
        }
        tables.resolution[method].body = Some(stand_in);
        Some(StandIn {
            body,
            method,
            probes,
        })
    }

    /// Learns the tokens that dotnetdll chose for a stand-in. Call it in the order that they were
    /// added. Gives the row of the signature of the method's local variables, or 0.
    pub fn read_back(&mut self, stand_in: &StandIn<'_>, image: &[u8], at: Location) -> usize {
        let (header, code) = image[at.0..].split_at(HEADER_SIZE);
        for (&relocation, &probe) in stand_in.probes.iter().zip(code.as_chunks().0) {
            let slot = self.slot(relocation).expect("it is a token");
            self.probes[slot] = Some(probe);
        }
        let written = u32::from_le_bytes(std::array::from_fn(|index| header[LOCALS_TOKEN + index]));
        let locals = self.locals[stand_in.body.locals].get_or_insert(0);
        *locals = written.max(*locals);
        *locals as usize & 0xFF_FFFF
    }

    /// Replaces a stand-in with its code, once all have been read back.
    pub fn write_code(
        &self,
        stand_in: &StandIn<'_>,
        bases: &Bases<'_>,
        image: &mut [u8],
        at: Location,
    ) {
        let body = stand_in.body;
        let (header, code) = image[at.0..].split_at_mut(HEADER_SIZE);
        let locals = self.locals[body.locals].unwrap_or(0);
        let words = [
            FLAGS | (body.most_stack as u32) << 16,
            body.code.len() as u32,
            locals,
        ];
        header.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        code[..body.code.len()].copy_from_slice(&body.code);
        for &offset in &body.relocations {
            let (relocation, offset) = (body.relocation_at(offset), offset as usize);
            let mut put =
                |at: usize, bytes: &[u8]| code[at..at + bytes.len()].copy_from_slice(bytes);
            let probe = self
                .slot(relocation)
                .and_then(|it| self.probes[it])
                .unwrap_or_default();
            match relocation {
                Relocation::Method(_) | Relocation::Field(_) | Relocation::Type(_) => {
                    put(offset, &probe[1..])
                }
                // The opcode too may differ.
                Relocation::String(_) => put(offset - 1, &probe),
                Relocation::Site(row) => {
                    put(offset, &(bases.first_site + row.0).to_le_bytes());
                    put(offset + 4, &bases.site_key.to_le_bytes());
                }
                Relocation::SiteRow(row) => put(offset, &(bases.first_site + row.0).to_le_bytes()),
                Relocation::Constant(index) => put(offset, &bases.constants[index].to_le_bytes()),
            }
        }
    }

    /// `None` if the relocation is not a token.
    fn slot(&self, relocation: Relocation) -> Option<usize> {
        let fields = self.metadata.methods.len();
        let types = fields + self.metadata.fields.len();
        let strings = types + self.metadata.types.len();
        Some(match relocation {
            Relocation::Method(method) => method.index(),
            Relocation::Field(field) => fields + field.index(),
            Relocation::Type(index) => types + index,
            Relocation::String(index) => strings + index,
            Relocation::Site(_) | Relocation::SiteRow(_) | Relocation::Constant(_) => return None,
        })
    }
}

fn probe(tables: &mut Tables<'_>, placed: &Placed<'_>, token: Relocation) -> Instruction {
    match token {
        Relocation::Method(method) => Instruction::call(placed.method_token(tables, method)),
        Relocation::Field(field) => Instruction::LoadTokenField(placed.fields[field]),
        Relocation::Type(index) => {
            Instruction::LoadTokenType(placed.type_token(tables, placed.metadata.types[index]))
        }
        Relocation::String(index) => {
            workarounds::load_string(tables, &placed.metadata.strings[index])
        }
        Relocation::Site(_) | Relocation::SiteRow(_) | Relocation::Constant(_) => {
            unreachable!("it is not a token")
        }
    }
}

/// Data sections that follow the code and take at least `length` bytes. dotnetdll skips over the
/// first without writing it, and the header of the second makes it fill the gap with zeros.
fn padding(length: usize) -> Vec<dll::body::DataSection> {
    const HEADERS: usize = 4 + 2;
    let section = |fat, size| dll::body::DataSection::Unrecognized { fat, size };
    vec![
        section(true, length.saturating_sub(HEADERS)),
        section(false, 0),
    ]
}

/// Gives where each row of the table of methods has its header, and the entry point's token.
pub fn locate(image: &[u8]) -> Result<(Vec<Location>, u32), dll::DLLError> {
    let parsed = dll::DLL::parse(image)?;
    let locate = |rva| match rva {
        // An abstract method has no header.
        0 => Ok(Location(0)),
        _ => {
            let header = parsed.at_rva(&RVASize { rva, size: 1 })?;
            Ok(Location(header.as_ptr().addr() - image.as_ptr().addr()))
        }
    };
    let methods = parsed.get_logical_metadata()?.tables.method_def;
    let locations: Result<_, dll::DLLError> = methods.iter().map(|it| locate(it.rva)).collect();
    Ok((locations?, parsed.cli.entry_point_token))
}
