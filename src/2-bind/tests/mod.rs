//! Tests of the binder, on files held in memory.

mod errors;
mod forms;
mod libraries;
mod limits;
mod macros;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use base::diagnostic::{Code, Diagnostic, Format};
use base::source::Source;
use ir::{LibraryName, primitives};

use super::{Bound, Externs, Host, bind, find_units, syntax_library_name};

const MAIN: &str = "main.scm";

/// Names and texts. The file `main.scm` has every library, each before those that import it.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Files<'_> {
    fn source(&self, name: &str) -> Option<Arc<Source>> {
        let (_, text) = self.0.iter().find(|(known, _)| *known == name)?;
        Some(Source::new(name, name, text.as_bytes()))
    }

    /// Every unit, with externs passed on in their stored form, and every diagnostic.
    fn bind(&self) -> (Vec<Bound>, Vec<Diagnostic>) {
        let mut externs = BUILT_IN_EXTERNS.clone();
        let units = find_units(&self.source(MAIN).unwrap(), self);
        let mut diagnostics = units.diagnostics;
        let mut results = Vec::new();
        for unit in units.libraries.iter().chain(&units.program) {
            let mut bound = bind(unit, &externs, self);
            let stored = postcard::to_stdvec(&bound.externs).unwrap();
            externs.insert(unit.name.clone(), postcard::from_bytes(&stored).unwrap());
            diagnostics.append(&mut bound.diagnostics);
            results.push(bound);
        }
        (results, diagnostics)
    }

    /// The files, then their code unless they have errors, then their diagnostics.
    fn show(&self) -> String {
        let (units, diagnostics) = self.bind();
        let texts = self
            .0
            .iter()
            .map(|(_, text)| format!("{}\n----\n", text.trim()));
        let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
        let code = units
            .iter()
            .filter(|_| is_valid)
            .map(|unit| unit.module.to_string());
        let messages = diagnostics
            .iter()
            .map(|it| it.render(Format::Human { colour: false }));
        texts.chain(code).chain(messages).collect()
    }
}

/// `(scheme base)` has the special forms and the primitives. `(scheme char)` isn't implicit.
static BUILT_IN_EXTERNS: LazyLock<BTreeMap<LibraryName, Arc<Externs>>> = LazyLock::new(|| {
    let mut base = Externs::of_module(&primitives::library());
    base.exports.retain(|(name, _)| &**name != "char-upcase");
    base.exports.extend(Externs::of_special_forms().exports);
    BTreeMap::from([
        (syntax_library_name(), Arc::new(Externs::of_special_forms())),
        (LibraryName::new(["scheme", "base"]), Arc::new(base)),
    ])
});

impl Host for Files<'_> {
    fn has_feature(&self, feature: &str) -> bool {
        feature == "r7rs"
    }

    fn has_library(&self, library: &LibraryName) -> bool {
        self.implicit_libraries().contains(library)
    }

    fn include(&self, _: &Source, path: &str) -> Result<Arc<Source>, String> {
        self.source(path)
            .ok_or_else(|| "there is no such file".to_owned())
    }

    fn implicit_libraries(&self) -> Vec<LibraryName> {
        vec![LibraryName::new(["scheme", "base"])]
    }

    fn library_exporting(&self, name: &str) -> Option<LibraryName> {
        (name == "char-upcase").then(|| LibraryName::new(["scheme", "char"]))
    }

    fn library_source(&self, _: &LibraryName, name: &str) -> Option<Arc<Source>> {
        self.source(name)
    }
}

fn show(text: &str) -> String {
    Files(&[(MAIN, text.trim())]).show()
}

fn codes(text: &str) -> Vec<Code> {
    let codes = || {
        Files(&[(MAIN, text)])
            .bind()
            .1
            .iter()
            .map(|it| it.code)
            .collect()
    };
    with_deep_stack(codes)
}

fn with_deep_stack<T: Send>(run: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 30);
        thread.spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}
