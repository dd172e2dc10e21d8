//! The instructions that we use, from Partition III of ECMA-335.

macro_rules! opcodes {
    ($($code:literal $name:ident $mnemonic:literal $argument:ident,)*) => {
        /// One whose value is over 255 takes two bytes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $($name = $code,)*
        }

        impl Opcode {
            pub fn from_value(value: u16) -> Option<Opcode> {
                match value {
                    $($code => Some(Opcode::$name),)*
                    _ => None,
                }
            }

            pub fn mnemonic(self) -> &'static str {
                match self {
                    $(Opcode::$name => $mnemonic,)*
                }
            }

            pub fn argument(self) -> Argument {
                match self {
                    $(Opcode::$name => Argument::$argument,)*
                }
            }
        }
    };
}

/// What follows an opcode.
#[derive(Clone, Copy)]
pub enum Argument {
    None,
    Int8,
    UInt8,
    UInt16,
    Int32,
    Int64,
    Double,
    Token,
    Target,
    /// A count, and that many targets.
    Targets,
}

/// The first byte of every opcode of two bytes.
pub const PREFIX: u8 = 0xFE;

opcodes! {
    0x02 LoadArgument0 "ldarg.0" None,
    0x03 LoadArgument1 "ldarg.1" None,
    0x04 LoadArgument2 "ldarg.2" None,
    0x05 LoadArgument3 "ldarg.3" None,
    0x06 LoadLocal0 "ldloc.0" None,
    0x07 LoadLocal1 "ldloc.1" None,
    0x08 LoadLocal2 "ldloc.2" None,
    0x09 LoadLocal3 "ldloc.3" None,
    0x0A StoreLocal0 "stloc.0" None,
    0x0B StoreLocal1 "stloc.1" None,
    0x0C StoreLocal2 "stloc.2" None,
    0x0D StoreLocal3 "stloc.3" None,
    0x0E LoadArgumentShort "ldarg.s" UInt8,
    0x10 StoreArgumentShort "starg.s" UInt8,
    0x11 LoadLocalShort "ldloc.s" UInt8,
    0x13 StoreLocalShort "stloc.s" UInt8,
    0x14 LoadNull "ldnull" None,
    0x15 LoadMinus1 "ldc.i4.m1" None,
    0x16 Load0 "ldc.i4.0" None,
    0x17 Load1 "ldc.i4.1" None,
    0x18 Load2 "ldc.i4.2" None,
    0x19 Load3 "ldc.i4.3" None,
    0x1A Load4 "ldc.i4.4" None,
    0x1B Load5 "ldc.i4.5" None,
    0x1C Load6 "ldc.i4.6" None,
    0x1D Load7 "ldc.i4.7" None,
    0x1E Load8 "ldc.i4.8" None,
    0x1F LoadInt8 "ldc.i4.s" Int8,
    0x20 LoadInt32 "ldc.i4" Int32,
    0x21 LoadInt64 "ldc.i8" Int64,
    0x23 LoadDouble "ldc.r8" Double,
    0x25 Duplicate "dup" None,
    0x26 Pop "pop" None,
    0x28 Call "call" Token,
    0x2A Return "ret" None,
    0x38 Branch "br" Target,
    0x39 BranchIfFalse "brfalse" Target,
    0x3A BranchIfTrue "brtrue" Target,
    0x3B BranchIfEqual "beq" Target,
    0x3C BranchIfGreaterOrEqual "bge" Target,
    0x3D BranchIfGreater "bgt" Target,
    0x3E BranchIfLessOrEqual "ble" Target,
    0x3F BranchIfLess "blt" Target,
    0x40 BranchIfNotEqual "bne.un" Target,
    0x45 Switch "switch" Targets,
    0x58 Add "add" None,
    0x59 Subtract "sub" None,
    0x5A Multiply "mul" None,
    0x5B Divide "div" None,
    0x60 Or "or" None,
    0x69 ToInt32 "conv.i4" None,
    0x6A ToInt64 "conv.i8" None,
    0x6B ToSingle "conv.r4" None,
    0x6C ToDouble "conv.r8" None,
    0x6E ToUInt64 "conv.u8" None,
    0x6F CallVirtual "callvirt" Token,
    0x71 LoadObject "ldobj" Token,
    0x72 LoadString "ldstr" Token,
    0x73 NewObject "newobj" Token,
    0x75 IsInstance "isinst" Token,
    0x79 UnboxToAddress "unbox" Token,
    0x7A Throw "throw" None,
    0x7B LoadField "ldfld" Token,
    0x7C LoadFieldAddress "ldflda" Token,
    0x7D StoreField "stfld" Token,
    0x7E LoadStaticField "ldsfld" Token,
    0x7F LoadStaticFieldAddress "ldsflda" Token,
    0x80 StoreStaticField "stsfld" Token,
    0x81 StoreObject "stobj" Token,
    0x8C Box "box" Token,
    0x8D NewArray "newarr" Token,
    0x8E LoadLength "ldlen" None,
    0x9A LoadElement "ldelem.ref" None,
    0xA2 StoreElement "stelem.ref" None,
    0xA4 StoreItem "stelem" Token,
    0xA5 UnboxToValue "unbox.any" Token,
    0xD0 LoadToken "ldtoken" Token,
    0xE0 ToNativeUInt "conv.u" None,
    0xFE01 AreEqual "ceq" None,
    0xFE03 IsGreaterUnsigned "cgt.un" None,
    0xFE06 LoadMethodPointer "ldftn" Token,
    0xFE09 LoadArgument "ldarg" UInt16,
    0xFE0B StoreArgument "starg" UInt16,
    0xFE0C LoadLocal "ldloc" UInt16,
    0xFE0D LoadLocalAddress "ldloca" UInt16,
    0xFE0E StoreLocal "stloc" UInt16,
    0xFE13 Volatile "volatile." None,
}

impl Opcode {
    /// The opcode that is `distance` further on in a run, such as `ldloc.2` from `ldloc.0`.
    pub fn plus(self, distance: u16) -> Opcode {
        Opcode::from_value(self as u16 + distance).expect("the run is long enough")
    }
}

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    /// Zero or null.
    False,
    True,
    Equal,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
    Less,
    /// For doubles, also when either is a NaN.
    NotEqual,
}

impl From<Condition> for Opcode {
    fn from(condition: Condition) -> Opcode {
        match condition {
            Condition::Always => Opcode::Branch,
            Condition::False => Opcode::BranchIfFalse,
            Condition::True => Opcode::BranchIfTrue,
            Condition::Equal => Opcode::BranchIfEqual,
            Condition::GreaterOrEqual => Opcode::BranchIfGreaterOrEqual,
            Condition::Greater => Opcode::BranchIfGreater,
            Condition::LessOrEqual => Opcode::BranchIfLessOrEqual,
            Condition::Less => Opcode::BranchIfLess,
            Condition::NotEqual => Opcode::BranchIfNotEqual,
        }
    }
}
