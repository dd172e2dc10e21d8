//! The primitives that the compiler builds or recognises one by one.
//!
//! This is the only place in the compiler that spells their names. A pass that wants any primitive
//! with some property should ask for a [`Trait`](super::Trait) instead.

macro_rules! well_known {
    ($($member:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum WellKnown {
            $($member,)*
        }

        impl WellKnown {
            #[cfg(test)]
            pub(super) const ALL: &[WellKnown] = &[$(WellKnown::$member,)*];

            /// The primitive that `(feersum primitives)` exports as `name`.
            pub fn named(name: &str) -> Option<WellKnown> {
                match name {
                    $($name => Some(WellKnown::$member),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(WellKnown::$member => $name,)*
                }
            }
        }
    };
}

well_known! {
    // Numbers.
    Add "+",
    Subtract "-",
    Multiply "*",
    Divide "/",
    Quotient "quotient",
    Remainder "remainder",
    Modulo "modulo",
    Div "div",
    Mod "mod",
    Expt "expt",
    Min "min",
    Max "max",
    Inexact "inexact",
    LessOrEqual "<=",
    CharToInteger "char->integer",

    // Tests.
    Not "not",
    IsEq "eq?",
    IsEqv "eqv?",
    IsEqual "equal?",
    IsSame "%same?",
    IsStill "%still?",
    MayShare "%may-share?",
    IsBoolean "boolean?",
    IsBytevector "bytevector?",
    IsChar "char?",
    IsNull "null?",
    IsNumber "number?",
    IsString "string?",
    IsVector "vector?",
    IsZero "zero?",
    IsPlainFixnum "%plain-fixnum?",
    IsPlainFlonum "%plain-flonum?",
    IsInexactComplex "%inexact-complex?",

    // Macros and scripts.
    SyntaxMatch "%syntax-match",
    SyntaxUnmatched "%syntax-unmatched",
    SyntaxFill "%syntax-fill",
    Thaw "%thaw",
    MakeVariableTransformer "make-variable-transformer",
    ExplicitRenamingTransformer "er-macro-transformer",
    ImplicitRenamingTransformer "ir-macro-transformer",
    LispTransformer "lisp-transformer",
    OperandsTransformer "%operands-transformer",
    ServeMacros "%serve-macros",
    Undefined "%undefined",
    ShareVariable "%share-variable",
    ShareMacro "%share-macro",

    // Lists and vectors.
    Cons "cons",
    Car "car",
    Cdr "cdr",
    SetCdr "set-cdr!",
    OpenPair "%open-pair",
    ListTurns "%list-turns",
    List "list",
    Append "append",
    Memq "memq",
    Memv "memv",
    ListSet "list-set!",
    ListToVector "list->vector",
    Vector "vector",
    MakeVector "make-vector",
    VectorCopy "vector-copy",
    VectorLength "vector-length",
    VectorRef "vector-ref",
    VectorSet "vector-set!",
    ClrVectorRef "%vector-ref",
    VectorItem "%vector-item",
    SetVectorItem "%set-vector-item!",

    // Symbols.
    SymbolToString "symbol->string",
    SymbolName "%symbol-name",

    // Control and errors.
    Apply "apply",
    Values "values",
    CallWithValues "call-with-values",
    ExpectValues "%expect-values",
    ValuesRef "%values-ref",
    PassValue "%pass-value",
    TakeValue "%take-value",
    SetDynamicState "%set-dynamic-state!",
    PromiseAbsorb "%promise-absorb!",
    Error "error",
    WrongType "%wrong-type",

    // Records.
    WrongRecord "%wrong-record",
    DefineRecordType "%define-record-type",
    RecordParent "%record-parent",
    RecordName "%record-name",
    RecordConstructor "record-constructor",
    RecordIs "%record-is?",
    RecordRef "%record-ref",
    RecordSet "%record-set!",

    // Assigned variables.
    Cell "%cell",
    EmptyCell "%empty-cell",
    CellRef "%cell-ref",
    CheckedCellRef "%checked-cell-ref",
    CellSet "%cell-set!",

    // Numbers that are stored without boxes.
    PackedCell "%packed-cell",
    PackedCellRef "%packed-cell-ref",
    PackedCellFixnum "%packed-cell-fixnum",
    PackedCellFlonum "%packed-cell-flonum",
    PackedCellSet "%packed-cell-set!",
    MakePacked "%make-packed",
    MakeUnfilledPacked "%make-unfilled-packed",
    PackedLength "%packed-length",
    PackedRef "%packed-ref",
    PackedIntegerRef "%packed-integer-ref",
    PackedFlonumRef "%packed-flonum-ref",
    PackedFixnum "%packed-fixnum",
    PackedFlonum "%packed-flonum",
    PackedSet "%packed-set!",
    IsUnboxedResult "%unboxed-result?",
    FixnumFitsWord "%fits-word?",
    FlonumFitsWord "%fits-word-as-flonum?",

    // The variables and objects of evaluated code.
    Input "%input",
    VariableRef "%variable-ref",
    DefinedVariableRef "%defined-variable-ref",
    VariableSet "%variable-set!",
    VariableDefine "%variable-define!",
    VariableInherit "%variable-inherit!",

    // Code that sandboxes share.
    BeginRun "%begin-run",
    CopyLiteral "%copy-literal",
    IsInSandbox "%in-sandbox?",

    // .NET.
    ClrBodies "%clr-bodies",
    ClrCall "%clr-call",
    ClrCast "clr-cast",
    ClrChanged "%clr-changed?",
    ClrCopy "%clr-copy",
    ClrEnumerator "%clr-enumerator",
    ClrGeneric "clr-generic",
    ClrHolds "%clr-holds?",
    ClrImplement "%clr-implement",
    ClrMemberOf "%clr-member-of",
    ClrNamed "%clr-named",
    ClrOverload "clr-overload",
    ClrReceiver "%clr-receiver",
    ClrVariable "%clr-variable",
    IsClrVariable "%clr-variable?",

    // Prepacking.
    Rehearse "%rehearse",
    RehearsalForm "%rehearsal-form",
    RehearsalRecord "%rehearsal-record",
    Slot "%slot",
    SlotSet "%slot-set!",
    Stay "%stay",
    Step "%step",
    BeforeWrite "%before-write",
    ListTarget "%list-target",
    IsInspecting "%inspecting?",
    EqvHash "%eqv-hash",
    EqualHash "%equal-hash",
    WithStableEqvHash "%with-stable-eqv-hash",
    WithStableEqualHash "%with-stable-equal-hash",
    Unpack "%unpack",
    TakeRoot "%take-root",
}
