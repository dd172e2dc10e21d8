//! The messages between a program and its compiler process.
//!
//! A message is the number of its session, a count of fields, and then each field's length and bytes.
//! The numbers are little-endian and have 32 bits. A request's fields are text, the first its verb. Each
//! field of a reply starts with the byte of its [`Part`]. Both ends come from one build, so there is no version.

use std::io::{self, Read, Write};
use std::process;

use base::diagnostic::{Code, Diagnostic};
use base::source::{Position, Span};

/// The number of a reply that answers no request, and has standard libraries.
pub const EVERY_SESSION: u32 = 0;

/// More than this many tell a reader nothing new.
const MOST_DIAGNOSTICS: usize = 100;

/// The runtime's `Part` has the same order.
#[derive(Clone, Copy)]
pub enum Part {
    /// The message of an error object, to raise once the other parts have been noted.
    Error,
    FileError,
    ReadError,
    UndefinedError,
    SyntaxError,
    /// An error or a warning: `error` or `warning`, its code, line, column, file and message, with NUL between.
    Diagnostic,
    /// The name of an assembly of libraries, which the program may already have.
    LibraryName,
    /// That assembly.
    Library,
    /// The assembly of the form, if it has anything to run.
    Code,
    /// What that assembly is known by, if other forms may have it too.
    Shape,
    /// In place of the assembly, the form as `deferral.rs` wants it back.
    Deferred,
    /// The name of a top-level variable that the code takes, or that a deferred form defines.
    Variable,
    /// An object that the code takes, after the variables: its form's index, a space and its place.
    Object,
    /// A literal that the code takes, after the objects, as `shapes.rs` writes it.
    Literal,
    /// A new variable that the code takes, after those, and gives a deferred definition's
    /// value: the form's index, a space and the name that it defines.
    Result,
    /// The code may be needed after it has run.
    MakesProcedures,
    /// Forms may now compile differently, and a new process would need this request repeated.
    Changed,
    /// The form's objects may be needed by later forms.
    MacrosDefined,
    /// The code may be run again for the same text, until something has `Changed`.
    Reusable,
    /// A name that now means the interaction environment's own variable.
    Declared,
    /// A name that no longer does.
    Hidden,
    /// A name that a whole text makes an import or a macro.
    Bound,
    /// A variable that it defines.
    Defined,
    /// The same, if a macro introduced it.
    Private,
    /// The name of an assembly of libraries that a whole text needs.
    CarriedName,
    /// That assembly.
    Carried,
    /// A whole text or its libraries use .NET in ways that the runtime doesn't check.
    NeedsClr,
    DefinesClasses,
    /// A listing, a file's path or text, what the user typed, or the path of an assembly that another needs.
    Text,
    /// A message for the runtime's `MacroRunner`. The request goes on when that has reported.
    Macro,
    /// The script isn't open, so nothing was done.
    Unopened,
    /// The answer to `stop`. Nothing is under way.
    Stopped,
    /// How many bytes the session held here before this request.
    Weight,
    /// The terminal has no more, or the script has no more after this form.
    End,
}

#[derive(Default)]
pub struct Reply {
    fields: Vec<Vec<u8>>,
}

#[derive(Clone, Default)]
pub struct Request(Vec<String>);

impl Request {
    pub fn fields(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// Whether it ends its session.
    pub fn is_last(&self) -> bool {
        self.0 == ["end"]
    }

    /// Whether it stops the request that is under way.
    pub fn ends_others(&self) -> bool {
        self.is_last() || self.0 == ["stop"]
    }
}

/// Also gives the number of its session.
pub fn read_request(input: &mut impl Read) -> io::Result<(u32, Request)> {
    let (session, count) = (read_number(input)?, read_number(input)?);
    let field = |_| {
        let length = read_number(input)?;
        io::read_to_string(input.take(length.into()))
    };
    let fields: io::Result<_> = (0..count).map(field).collect();
    Ok((session, Request(fields?)))
}

fn read_number(input: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

impl Reply {
    pub fn failure(diagnostics: &[Diagnostic]) -> Reply {
        let mut reply = Reply::default();
        reply.fail(diagnostics);
        reply
    }

    pub fn add(&mut self, part: Part, content: impl AsRef<[u8]>) {
        self.fields.push([&[part as u8], content.as_ref()].concat());
    }

    pub fn flag(&mut self, part: Part, is_set: bool) {
        if is_set {
            self.add(part, []);
        }
    }

    pub fn add_library(&mut self, name: &str, image: Vec<u8>) {
        self.add(Part::LibraryName, name);
        self.add(Part::Library, image);
    }

    /// The errors come first.
    pub fn add_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| it.is_error());
        for it in errors.into_iter().chain(warnings).take(MOST_DIAGNOSTICS) {
            let severity = if it.is_error() { "error" } else { "warning" };
            let (file, Position { line, column }) = match place_of(it) {
                Some(span) => (span.source.path(), span.start_position()),
                None => ("", Position { line: 0, column: 0 }),
            };
            let (code, message, notes) = (it.code, &it.message, notes_of(it));
            let fields = format!("{severity}\0{code}\0{line}\0{column}\0{file}\0{message}{notes}");
            self.add(Part::Diagnostic, fields);
        }
    }

    /// Reports the first error, and lists the rest.
    pub fn fail(&mut self, diagnostics: &[Diagnostic]) {
        let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
            return;
        };
        let place = place_of(error).map(|span| format!("{span}: "));
        let (place, notes) = (place.unwrap_or_default(), notes_of(error));
        let message = format!("{place}{} [{}]{notes}", error.message, error.code);
        let part = match error.code {
            Code::CannotRead => Part::FileError,
            code if (code as u32) < Code::UnboundName as u32 => Part::ReadError,
            Code::UnboundName => Part::UndefinedError,
            code if (code as u32) < Code::MissingType as u32 => Part::SyntaxError,
            _ => Part::Error,
        };
        self.add(part, message);
        self.add_diagnostics(diagnostics);
    }

    /// The process ends if the program has gone.
    pub fn send(self, session: u32) {
        let message = [&session.to_le_bytes()[..], &self.into_bytes()].concat();
        let mut output = io::stdout().lock();
        if (output.write_all(&message).and_then(|()| output.flush())).is_err() {
            process::exit(0)
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut message = (self.fields.len() as u32).to_le_bytes().to_vec();
        for field in self.fields {
            message.extend((field.len() as u32).to_le_bytes());
            message.extend(field);
        }
        message
    }
}

/// Text that no user wrote has no place.
fn place_of(diagnostic: &Diagnostic) -> Option<&Span> {
    let span = &diagnostic.labels.first()?.span;
    (!span.source.path().is_empty()).then_some(span)
}

fn notes_of(diagnostic: &Diagnostic) -> String {
    let lines = diagnostic.notes.iter().map(|note| format!("\n  {note}"));
    lines.collect()
}

/// The error for a request that the runtime should never have made.
pub fn internal(error: impl ToString) -> Vec<Diagnostic> {
    vec![Diagnostic::new(Code::InternalError, error.to_string())]
}
