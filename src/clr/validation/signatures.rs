//! Walks a signature by the grammar of ECMA-335 II.23.2, and keeps nothing of it.
//!
//! Like .NET, it allows a modifier and a reference in more places than that grammar does.

use dotnetdll::binary::signature::compressed::Unsigned;
use dotnetdll::binary::signature::encoded::*;
use scroll::Pread;

use crate::file::AssemblyFile;

/// No compiler nests types this deep.
const MOST_DEPTH: usize = 256;

const FIELD: u8 = 0x06;
const GENERIC: u8 = 0x10;

/// Each method takes one part, and gives `None` if that is malformed.
pub struct Signature<'a> {
    file: &'a AssemblyFile<'a>,
    bytes: &'a [u8],
    offset: usize,
    depth: usize,
}

impl<'a> Signature<'a> {
    pub fn new(file: &'a AssemblyFile<'a>, bytes: &'a [u8]) -> Self {
        Signature {
            file,
            bytes,
            offset: 0,
            depth: 0,
        }
    }

    pub fn member(&mut self) -> Option<()> {
        match self.peek()? {
            FIELD => self.field(),
            _ => self.method(),
        }
    }

    pub fn field(&mut self) -> Option<()> {
        (self.byte()? == FIELD).then(|| self.any_type())?
    }

    /// A property's signature has the same form.
    pub fn method(&mut self) -> Option<()> {
        if self.byte()? & GENERIC != 0 {
            self.number()?;
        }
        let count = self.number()?;
        self.type_or_void()?;
        (0..count).try_for_each(|_| {
            self.offset += usize::from(self.peek()? == ELEMENT_TYPE_SENTINEL);
            self.any_type()
        })
    }

    fn type_or_void(&mut self) -> Option<()> {
        self.modifiers()?;
        match self.peek()? {
            ELEMENT_TYPE_VOID => self.byte().map(drop),
            _ => self.any_type(),
        }
    }

    pub fn any_type(&mut self) -> Option<()> {
        self.depth += 1;
        self.modifiers()?;
        match self.byte().filter(|_| self.depth <= MOST_DEPTH)? {
            ELEMENT_TYPE_BOOLEAN..=ELEMENT_TYPE_STRING
            | ELEMENT_TYPE_TYPEDBYREF
            | ELEMENT_TYPE_I
            | ELEMENT_TYPE_U
            | ELEMENT_TYPE_OBJECT => {}
            ELEMENT_TYPE_PTR => self.type_or_void()?,
            ELEMENT_TYPE_BYREF | ELEMENT_TYPE_SZARRAY => self.any_type()?,
            ELEMENT_TYPE_CLASS | ELEMENT_TYPE_VALUETYPE => self.token()?,
            ELEMENT_TYPE_VAR | ELEMENT_TYPE_MVAR => _ = self.number()?,
            ELEMENT_TYPE_GENERICINST => {
                let kind = self.byte()?;
                matches!(kind, ELEMENT_TYPE_CLASS | ELEMENT_TYPE_VALUETYPE)
                    .then(|| self.token())??;
                (0..self.number()?).try_for_each(|_| self.any_type())?;
            }
            ELEMENT_TYPE_ARRAY => {
                self.any_type()?;
                let _rank = self.number()?;
                for _sizes_and_lower_bounds in 0..2 {
                    (0..self.number()?).try_for_each(|_| self.number().map(drop))?;
                }
            }
            ELEMENT_TYPE_FNPTR if self.peek()? & GENERIC == 0 => self.method()?,
            _ => return None,
        }
        self.depth -= 1;
        Some(())
    }

    fn modifiers(&mut self) -> Option<()> {
        while let ELEMENT_TYPE_CMOD_REQD | ELEMENT_TYPE_CMOD_OPT = self.peek()? {
            self.offset += 1;
            self.token()?;
        }
        Some(())
    }

    fn token(&mut self) -> Option<()> {
        let token = self.bytes.gread(&mut self.offset).ok()?;
        self.file.has_type(token).then_some(())
    }

    fn number(&mut self) -> Option<u32> {
        let Unsigned(number) = self.bytes.gread(&mut self.offset).ok()?;
        Some(number)
    }

    fn byte(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.offset += 1)
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.offset).copied()
    }
}
