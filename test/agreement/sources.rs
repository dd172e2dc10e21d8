//! Finds declarations in the text of the compiler and of the runtime, whichever file has them.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;

use crate::support::{checkout, files_under};

/// The code of some source files, without the lines that are only comments.
pub struct Code(String);

impl Code {
    /// The Rust under `src/{folder}`.
    pub fn rust(folder: &str) -> Code {
        Code::read(&format!("src/{folder}"), "rs")
    }

    /// The C# under a folder of the runtime.
    pub fn csharp(folder: &str) -> Code {
        Code::read(&format!("runtime-lib/Feersum.Runtime/{folder}"), "cs")
    }

    pub fn scheme() -> Code {
        Code::read("runtime-lib/scheme", "sld")
    }

    fn read(folder: &str, extension: &str) -> Code {
        let mut code = String::new();
        for file in files_under(&checkout().join(folder)) {
            if file.extension() == Some(extension.as_ref()) {
                let text = fs::read_to_string(file).expect("a source file");
                let lines = text.split_inclusive('\n');
                code.extend(lines.filter(|line| !line.trim_start().starts_with("//")));
            }
        }
        Code(code)
    }

    /// The groups of each match. There must be a match, so that no test passes by finding nothing.
    #[track_caller]
    pub fn groups<const N: usize>(&self, pattern: &str) -> Vec<[String; N]> {
        let regex = Regex::new(pattern).expect("a valid pattern");
        let matches = regex.captures_iter(&self.0);
        let found: Vec<_> = matches.map(|it| it.extract().1.map(String::from)).collect();
        assert!(!found.is_empty(), "nothing matches {pattern}");
        found
    }

    /// The one group of each match.
    #[track_caller]
    pub fn all(&self, pattern: &str) -> Vec<String> {
        self.groups::<1>(pattern).concat()
    }

    /// The one group of the only match.
    #[track_caller]
    pub fn only(&self, pattern: &str) -> Code {
        let mut found = self.all(pattern);
        assert_eq!(found.len(), 1, "several places match {pattern}");
        Code(found.remove(0))
    }

    /// The contents of the string literals that have no escapes.
    pub fn strings(&self) -> BTreeSet<String> {
        self.all(r#""([^"\\\n]*)""#).into_iter().collect()
    }

    /// The value of a constant, spelt so that equal literals of both languages are equal.
    #[track_caller]
    pub fn constant(&self, name: &str) -> String {
        let Code(value) = self.only(&format!(r"const (?:\w+ )?{name}(?:: \S+)? = (.*);"));
        match value.strip_prefix(r"'\u") {
            Some(code) => code.replace(['{', '}', '\''], "").to_lowercase(),
            None => value,
        }
    }

    /// The members of an enumeration, in order.
    #[track_caller]
    pub fn members(&self, enumeration: &str) -> Vec<String> {
        let declaration = format!(r"enum {enumeration}(?: : \w+)?\s+\{{\n");
        // A member of a Rust enumeration may have fields, whose brace is followed by a comma.
        let body = self.only(&format!(r"(?s){declaration}(.*?)\n *\}}\n"));
        body.all(r"(?m)^ *([A-Z]\w*)")
    }

    /// The fields of a Rust structure.
    #[track_caller]
    pub fn fields(&self, structure: &str) -> Vec<String> {
        self.only(&format!(r"struct {structure} \{{([^}}]*)"))
            .all(r"pub (\w+):")
    }

    /// The parameters of a C# record.
    #[track_caller]
    pub fn parameters(&self, record: &str) -> Vec<String> {
        self.only(&format!(r"record {record}\(([^)]*)"))
            .all(r"[\w>?\]] ([A-Z]\w*)")
    }
}
