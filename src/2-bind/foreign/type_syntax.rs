//! Types as forms write them, such as `Tally` or `(System.Collections.Generic.List System.Int32)`.

use std::sync::Arc;

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{ForeignType, Heritage, Member, TYPE_EXPORT};
use ir::Name;
use parse::{Identifier, Syntax};

use crate::binder::Binder;
use crate::environment::Meaning;
use crate::special::at;

/// A type has no more parts than this. Labels can make a small tree exponentially large.
const LARGEST: u32 = 200;

impl Binder<'_> {
    /// `None` if an error was reported. `variables` are the type parameters of the method.
    pub(super) fn written_type(
        &mut self,
        syntax: &Syntax,
        variables: &[Name],
    ) -> Option<ForeignType> {
        let (head, arguments) = match syntax.as_list() {
            Some([head, arguments @ ..]) if syntax.size <= LARGEST => (head, arguments),
            _ => (syntax, &[][..]),
        };
        let Some(Identifier { name, .. }) = head.as_identifier() else {
            let message = "a type is a name, or a list of a name and types, \
                as in (System.Collections.Generic.List System.Int32)";
            self.error(Code::MalformedForm, syntax, message);
            return None;
        };
        if arguments.is_empty() {
            let variable = variables.iter().position(|it| it == name);
            let variable = variable.map(|index| ForeignType::MethodVariable(index as u32));
            if let Some(known) = variable.or_else(|| self.type_in_scope(head)) {
                return self.check_stage(&known, syntax).then_some(known);
            }
        }
        let arguments: Vec<_> = arguments
            .iter()
            .map(|it| self.written_type(it, variables))
            .collect();
        let found = self
            .host
            .foreign_type(name, arguments.into_iter().collect::<Option<_>>()?);
        self.classes.uses_dotnet = true;
        let report = |reason| {
            let mut error = at(Diagnostic::new(Code::MissingType, reason), syntax);
            error
                .notes
                .extend(self.advice_on_variable(head).map(String::from));
            self.report(error)
        };
        found.map_err(report).ok()
    }

    pub(super) fn is_type_parameter(&self, syntax: &Syntax) -> bool {
        let mut parameters = self.classes.type_parameters.iter();
        parameters.any(|it| syntax.as_name() == Some(it))
    }

    fn advice_on_variable(&self, name: &Syntax) -> Option<&'static str> {
        if self.is_type_parameter(name) {
            return Some(
                "in a body, a type parameter is a variable: give it to clr-generic, clr-cast or MakeGenericType",
            );
        }
        let advice = "a variable or a record type can't be written as a type; define-clr-class makes one that can";
        matches!(
            self.meaning(name),
            Some(Meaning::Local(_) | Meaning::Global(_) | Meaning::Macro(_))
        )
        .then_some(advice)
    }

    /// The same, for a type that values have. With `may_be_void`, it is that of a result.
    pub(super) fn type_of_values(
        &mut self,
        syntax: &Syntax,
        variables: &[Name],
        may_be_void: bool,
    ) -> Option<ForeignType> {
        let found = self.written_type(syntax, variables)?;
        let is_static = found.kind() == Some(clr::foreign::Kind::StaticClass);
        if found.can_be_boxed() && !is_static && (may_be_void || !found.is_void()) {
            return Some(found);
        }
        self.error(
            Code::TypedExport,
            syntax,
            format!("no Scheme value is a {found}"),
        );
        None
    }

    /// `X` is a type if it, or else `X.typeof`, means the `typeof` of one.
    pub(super) fn type_in_scope(&mut self, written: &Syntax) -> Option<ForeignType> {
        let own = written.as_identifier()?;
        let name = format!("{}.{TYPE_EXPORT}", own.name).into();
        self.import_known(&name);
        let with_suffix = Identifier {
            name,
            ..own.clone()
        };
        let slot = [own, &with_suffix].into_iter().find_map(|it| {
            let slot = self.foreign_slot(self.environment.resolve(it))?;
            (&*self.globals[slot].name == TYPE_EXPORT).then_some(slot)
        })?;
        if self.environment.resolve(own) == Some(Meaning::Global(slot)) {
            self.note_use(written, Some(Meaning::Global(slot)));
        }
        Some(self.find_member(slot).ok()?.0.clone())
    }

    /// `None` for a class whose declarations have not been read yet, or if the host knows no .NET types.
    pub(super) fn heritage(&self, owner: &ForeignType) -> Option<Arc<Heritage>> {
        if let Some(known) = self.classes.heritages.borrow().get(owner) {
            return Some(known.clone());
        }
        let found = match self.classes.of_type(owner) {
            Some(class) => {
                let outline = class.outline.as_ref()?;
                Arc::new(outline.heritage(&*self.heritage(&outline.base)?))
            }
            None => self.host.foreign_heritage(owner)?,
        };
        (self.classes.heritages.borrow_mut()).insert(owner.clone(), found.clone());
        Some(found)
    }

    /// What the type's library would export as `name`.
    pub(super) fn member_of(&self, owner: &ForeignType, name: &str) -> Option<Member> {
        let heritage = self.heritage(owner)?;
        match self.classes.of_type(owner) {
            Some(_) => self.inner_member(&heritage, name),
            None => heritage.public_member(name),
        }
    }
}
