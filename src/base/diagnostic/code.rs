//! The table of diagnostic codes.

use std::fmt;

macro_rules! codes {
    ($($number:literal $severity:ident $name:ident,)*) => {
        /// A kind of diagnostic. A number is never reused for another kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($name = $number,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn severity(self) -> Severity {
                match self {
                    $(Code::$name => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    // Reading
    101 Error NotUtf8,
    102 Error Unclosed,
    103 Error UnexpectedToken,
    104 Error ForeignCharacter,
    105 Error MalformedLiteral,
    106 Error DatumLabel,
    107 Error SourceLimit,
    // Binding
    201 Error UnboundName,
    202 Error MalformedForm,
    203 Error DuplicateName,
    204 Error MisplacedForm,
    205 Error ImmutableImport,
    210 Error MalformedMacro,
    211 Error NoMatchingRule,
    212 Error SyntaxError,
    213 Error ExpansionLimit,
    214 Error TransformerFailed,
    215 Error WrongPhase,
    250 Warning ArgumentCount,
    251 Warning ArgumentType,
    252 Warning UnboundIfReached,
    253 Warning MalformedRule,
    254 Warning RedefinedImport,
    // Libraries
    301 Error NotExported,
    302 Error ImportClash,
    303 Error UndefinedExport,
    304 Error IncludeFailed,
    // .NET types
    350 Error MissingType,
    351 Error NoOverload,
    352 Error TypedExport,
    353 Error Implementation,
    354 Error ClassDefinition,
    // Building
    401 Error CannotRead,
    402 Error CannotWrite,
    403 Error MissingLibrary,
    404 Error ImportCycle,
    405 Error DuplicateLibrary,
    406 Error WrongOutputType,
    407 Error BadReference,
    408 Error UnreadableExterns,
    409 Error AssemblyLimit,
    410 Warning MacroNotRun,
    // Reported by the targets in sdk/
    450 Error UnsupportedFramework,
    451 Error MissingCompiler,
    452 Error EmptyProject,
    453 Error UnsupportedSetting,
    454 Warning IgnoredSetting,
    455 Error UnusableProject,
    456 Error UnusableKey,
    // Anywhere
    499 Error InternalError,
    // Prepacking
    801 Note Prepacked,
    802 Note Evaluated,
    803 Error CannotPrepack,
    810 Note StaysForWorld,
    811 Note StaysForForeignCode,
    812 Note StaysForRead,
    813 Note StaysForWrite,
    814 Note StaysForContinuation,
    815 Note StaysForError,
    816 Note StaysForSteps,
    817 Note StaysForMemory,
    818 Note StaysForSize,
    819 Note StaysForObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// A line of a report.
    Note,
}

impl Code {
    /// Finds the code that is written `text`, such as `SCM201`, in either case.
    pub fn parse(text: &str) -> Option<Code> {
        let is_written = |code: &Code| code.to_string().eq_ignore_ascii_case(text);
        Code::ALL.iter().copied().find(is_written)
    }

    /// The section of a Markdown page whose heading starts with the code.
    pub fn section_of(self, page: &str) -> &str {
        let heading = self.to_string();
        let mut sections = page.split("\n## ");
        let section = sections.find(|section| section.starts_with(&heading));
        section.unwrap_or_default()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SCM{:03}", *self as u16)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        })
    }
}
