//! The description of one definition.

use parse::written_symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub kind: Kind,
    /// The ways to use it, such as `(substring string start end)`. A variable's is its name.
    pub signatures: Vec<String>,
    /// Its comment, without the semicolons. Empty if it has none.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Procedure,
    /// A macro or a special form.
    Syntax,
    RecordType,
    Class,
    Parameter,
    Variable,
    /// It is in a compiled library, which keeps no comments.
    Compiled,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Kind::Procedure => "procedure",
            Kind::Syntax => "syntax",
            Kind::RecordType => "record type",
            Kind::Class => ".NET class",
            Kind::Parameter => "parameter",
            Kind::Variable => "variable",
            Kind::Compiled => "from a compiled library",
        }
    }
}

impl Description {
    pub fn new(kind: Kind, signatures: Vec<String>) -> Description {
        Description {
            kind,
            signatures,
            text: String::new(),
        }
    }

    /// As it reads where what was defined as `old` is known as `new`.
    pub fn renamed(&self, old: &str, new: &str) -> Description {
        let (old, new) = (written_symbol(old), written_symbol(new));
        let rename = |signature: &String| match after_head(signature, &old) {
            Some(rest) => format!("({new}{rest}"),
            None if *signature == old => new.clone(),
            None => signature.clone(),
        };
        Description {
            signatures: self.signatures.iter().map(rename).collect(),
            ..self.clone()
        }
    }

    /// Takes a comment for its text. Calls of `name` on the first lines replace its signatures.
    pub(super) fn with_comment(mut self, name: &str, comment: &str) -> Description {
        let is_signature = |line: &&str| {
            let has_end = line.ends_with(')') || line.contains(") -> ");
            has_end && after_head(line, name).is_some()
        };
        let signatures: Vec<_> = comment.lines().take_while(is_signature).collect();
        let text: Vec<_> = comment.lines().skip(signatures.len()).collect();
        if !text.is_empty() {
            self.text = text.join("\n").trim_start_matches('\n').to_owned();
        }
        if !signatures.is_empty() {
            self.signatures = signatures.into_iter().map(str::to_owned).collect();
            if self.kind == Kind::Variable {
                self.kind = Kind::Procedure;
            }
        }
        self
    }
}

/// What follows `(name` in a call of `name`.
fn after_head<'a>(call: &'a str, name: &str) -> Option<&'a str> {
    let rest = call.strip_prefix('(')?.strip_prefix(name)?;
    rest.starts_with([' ', ')']).then_some(rest)
}
