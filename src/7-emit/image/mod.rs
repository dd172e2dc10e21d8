//! Writes the assembly's bytes, and lists its IL.

mod seal;

use std::fmt::{self, Display, Formatter};

use dotnetdll::binary::cli::RVASize;
use dotnetdll::prelude::{self as dll, ResolvedDebug};
use rustc_hash::FxHashMap;

use super::il::Body;
use super::metadata::Metadata;
use super::sites::Sites;
use super::symbols::{self, MethodRow};
use super::workarounds::{self, Branch};
use crate::{Output, Symbols};
use seal::{MVID_PLACEHOLDER, stamp};

/// An assembly that is complete but for its bytes.
pub struct Image {
    pub metadata: Metadata,
    pub bodies: Vec<Body>,
    pub sites: Sites,
}

impl Image {
    pub fn mark_debuggable(&mut self) {
        self.metadata.mark_debuggable();
    }

    pub fn write(mut self, symbols: Option<&Symbols>) -> Result<Output, String> {
        workarounds::give_every_type_a_method(&mut self.metadata.resolution);
        let rows = self.method_rows();
        let key = self.sites.key(&self.metadata.resolution.module.name);
        let calls = self
            .bodies
            .iter()
            .zip(&rows)
            .flat_map(|(body, &row)| body.calls.iter().map(move |call| (row, call)));
        let (name, table) = self.sites.resource(key, calls);
        self.metadata.add_resource(name, table);

        let mut resolution = self.metadata.resolution;
        resolution.module.mvid = MVID_PLACEHOLDER;
        for body in &mut self.bodies {
            if let dll::UserMethod::Definition(index) = self.metadata.methods[body.method].source {
                resolution[index].body = Some(std::mem::take(&mut body.code));
            }
        }
        // These options give AnyCPU headers. `dotnet` needs no native entry point.
        let options = dll::WriteOptions {
            is_32_bit: true,
            is_executable: false,
        };
        let mut image = resolution
            .write(options)
            .map_err(|error| error.to_string())?;
        let (headers, entry_point) = method_headers(&image).map_err(|error| error.to_string())?;
        let mut methods: Vec<_> = headers.iter().map(|_| MethodRow::default()).collect();
        for (body, row) in self.bodies.iter_mut().zip(rows) {
            methods[row] = MethodRow {
                symbols: std::mem::take(&mut body.symbols),
                code_size: body.size,
                locals_signature: headers[row].locals_signature,
            };
            let code = &mut image[headers[row].code..];
            body.branches
                .iter()
                .for_each(|branch| branch.write(&body.labels, code));
            body.site_loads
                .iter()
                .for_each(|&load| code[load + 5..load + 9].copy_from_slice(&key.to_le_bytes()));
        }
        let id = stamp(&mut image);
        let pdb = symbols.map(|wanted| {
            symbols::add_debug_directory(&mut image, id, &wanted.file_name);
            symbols::write_pdb(id, entry_point, &methods, &wanted.sources)
        });
        Ok(Output { image, pdb })
    }

    /// The index of each body's method in the table of methods.
    fn method_rows(&self) -> Vec<usize> {
        let resolution = &self.metadata.resolution;
        let methods_of = |(class, _)| {
            let properties = resolution.enumerate_properties(class);
            let getters = properties.filter_map(|(it, _)| resolution.property_getter_index(it));
            let others = resolution.enumerate_methods(class).map(|(it, _)| it);
            others.chain(getters)
        };
        let rows: FxHashMap<_, _> = resolution
            .enumerate_type_definitions()
            .flat_map(methods_of)
            .enumerate()
            .map(|(row, index)| (dll::UserMethod::from(index), row))
            .collect();
        self.bodies
            .iter()
            .map(|body| rows[&self.metadata.methods[body.method].source])
            .collect()
    }
}

struct MethodHeader {
    /// Where in the image the first instruction is.
    code: usize,
    locals_signature: usize,
}

/// Gives each method's header, and the entry point's token.
fn method_headers(image: &[u8]) -> Result<(Vec<MethodHeader>, u32), dll::DLLError> {
    const TINY_FORMAT: u8 = 0b10;
    const FAT_HEADER_SIZE: usize = 12;
    let parsed = dll::DLL::parse(image)?;
    let header_at = |rva| {
        let header = parsed.at_rva(&RVASize { rva, size: 1 })?;
        let (header_size, locals_signature) = if header[0] & 0b11 == TINY_FORMAT {
            (1, 0)
        } else {
            let header = parsed.at_rva(&RVASize {
                rva,
                size: FAT_HEADER_SIZE as u32,
            })?;
            (
                FAT_HEADER_SIZE,
                u32::from_le_bytes([header[8], header[9], header[10], 0]),
            )
        };
        Ok(MethodHeader {
            code: header.as_ptr().addr() - image.as_ptr().addr() + header_size,
            locals_signature: locals_signature as usize,
        })
    };
    let methods = parsed.get_logical_metadata()?.tables.method_def;
    let headers: Result<_, dll::DLLError> =
        methods.iter().map(|method| header_at(method.rva)).collect();
    Ok((headers?, parsed.cli.entry_point_token))
}

impl Display for Image {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let resolution = &self.metadata.resolution;
        for body in &self.bodies {
            writeln!(
                f,
                ".method {}",
                self.metadata.methods[body.method].source.show(resolution)
            )?;
            for (index, local) in body.code.header.local_variables.iter().enumerate() {
                writeln!(f, "  .local {index} {}", local.show(resolution))?;
            }
            let mut branches = body.branches.iter().peekable();
            let mut placeholders_end = 0;
            for (instruction, &offset) in body.code.instructions.iter().zip(&body.offsets) {
                if let Some(branch) = branches.next_if(|branch| branch.offset() == offset) {
                    placeholders_end = offset + branch.size();
                    let targets: Vec<_> = branch
                        .targets()
                        .iter()
                        .map(|&label| format!("IL_{:04x}", body.labels[label]))
                        .collect();
                    match branch {
                        Branch::Single { condition, .. } => {
                            writeln!(f, "  IL_{offset:04x}: Branch{condition:?} {}", targets[0])?
                        }
                        Branch::Switch { .. } => {
                            writeln!(f, "  IL_{offset:04x}: Switch {}", targets.join(", "))?
                        }
                    }
                } else if offset >= placeholders_end {
                    writeln!(f, "  IL_{offset:04x}: {}", instruction.show(resolution))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
