//! Matches a class's methods with those of its base class and its interfaces.

use base::diagnostic::{Code, Diagnostic};
use clr::foreign::{
    Access, Dispatch, ForeignType, Heritage, Kind, Overload, Parameter, Visibility,
    can_be_implemented,
};
use ir::{Class, Duty, Method, Name, Work};

use super::syntax::{ClassSyntax, Keyword, MethodSyntax};
use crate::binder::Binder;
use crate::special::at;
use crate::unbound::nearest;

/// An error lists no more members than this.
const MOST_HINTS: usize = 12;

impl Binder<'_> {
    pub(super) fn inherit(&mut self, written: &ClassSyntax, base: &ForeignType, class: &mut Class) {
        let Some(base) = self.heritage(base) else {
            return;
        };
        let interfaces: Vec<_> = class
            .interfaces
            .iter()
            .filter_map(|it| self.heritage(it))
            .collect();
        if let Some(lost) = [&base]
            .into_iter()
            .chain(&interfaces)
            .find(|it| !it.is_whole)
        {
            let message = format!(
                "{} needs a type that no referenced assembly has",
                lost.owner
            );
            return self.error(Code::MissingType, &written.name, message);
        }
        let declared = |heritage: &Heritage| {
            let own = heritage.members.iter().filter(|it| it.distance == 0);
            own.filter(|it| it.dispatch != Dispatch::Fixed)
                .cloned()
                .collect::<Vec<_>>()
        };
        let contract: Vec<_> = interfaces.iter().flat_map(|it| declared(it)).collect();
        let mut missing = Vec::new();
        for member in &contract {
            let is_met = self.implement(written, class, &base, member);
            missing.extend((!is_met).then_some(member));
        }
        for (syntax, method) in written.methods.iter().zip(&mut class.methods) {
            let problem = override_in(&base, syntax, method, &contract).err();
            problem
                .into_iter()
                .for_each(|it| self.report(at(it, &syntax.place)));
        }
        let is_missing = |member: &&Overload| {
            member.dispatch == Dispatch::Abstract
                && written.kind != Kind::AbstractClass
                && inherited(&base, member).is_some_and(|nearest| std::ptr::eq(nearest, *member))
                && !class.methods.iter().any(|it| it.signature.is_like(member))
        };
        missing.extend(base.members.iter().filter(is_missing));
        if !missing.is_empty() {
            self.report(at(lacking(written, class, &missing), &written.name));
        }
    }

    /// False if the class has nothing for a member of an interface that needs something.
    fn implement(
        &mut self,
        written: &ClassSyntax,
        class: &mut Class,
        base: &Heritage,
        member: &Overload,
    ) -> bool {
        let is_alike = |it: &Overload| it.is_like(member) && it.has_this() == member.has_this();
        let own = class.methods[..written.methods.len()]
            .iter()
            .position(|it| is_alike(&it.signature));
        let Some(index) = own else {
            let is_inherited = base.is_a(&member.owner);
            let found = inherited(base, member).filter(|it| {
                it.visibility == Visibility::Public
                    && can_be_implemented(member)
                    && check_signature(&it.implemented(), member).is_ok()
            });
            if let Some(found) = found.filter(|_| !is_inherited) {
                class.methods.push(bridge(member, found));
            }
            return is_inherited || found.is_some() || member.dispatch != Dispatch::Abstract;
        };
        let method = &mut class.methods[index];
        let signature = method.signature.clone();
        let wanted = member.as_inherited(&member.result);
        let is_narrower = !signature.result.is_void()
            && !signature.result.is_same(&wanted)
            && (wanted.is_object()
                || (!signature.result.is_value_type() && self.is_a(&signature.result, &wanted)));
        let outcome = if signature.visibility != Visibility::Public {
            Err(error(format!(
                "`{}` must be public, to implement {}",
                signature.name,
                title(member)
            )))
        } else if is_narrower && member.has_this() {
            let widened = Overload {
                result: wanted,
                ..signature.clone()
            };
            check_signature(&widened, member)
                .map(|()| class.methods.push(bridge(member, &signature)))
        } else {
            method.duty = match member.has_this() {
                true => Duty::Implements,
                false => Duty::ImplementsExplicitly(Box::new(member.clone())),
            };
            check_signature(&signature, member)
        };
        outcome.unwrap_or_else(|problem| self.report(at(problem, &written.methods[index].place)));
        true
    }

    pub(super) fn is_a(&self, own: &ForeignType, other: &ForeignType) -> bool {
        self.heritage(own).is_some_and(|it| it.is_a(other))
    }
}

/// A private method that stands for just this member of an interface.
pub fn explicit_implementation(member: &Overload, work: Work) -> Method {
    let signature = Overload {
        name: format!("{}.{}", member.owner, member.name),
        visibility: Visibility::Private,
        has_special_name: false,
        ..member.implemented()
    };
    Method {
        duty: Duty::ImplementsExplicitly(Box::new(member.clone())),
        ..Method::new(signature, work)
    }
}

fn bridge(member: &Overload, target: &Overload) -> Method {
    let own = (0..target.type_parameters.len() as u32).map(ForeignType::MethodVariable);
    let target = Overload {
        type_arguments: own.collect(),
        ..target.clone()
    };
    explicit_implementation(member, Work::Forward(Box::new(target)))
}

/// The nearest method of the base class that has this name and takes the same.
fn inherited<'h>(base: &'h Heritage, method: &Overload) -> Option<&'h Overload> {
    let mut members = base.members.iter();
    members.find(|it| it.receiver.is_some() && method.receiver.is_some() && it.is_like(method))
}

fn override_in(
    base: &Heritage,
    written: &MethodSyntax,
    method: &mut Method,
    contract: &[Overload],
) -> Result<(), Diagnostic> {
    let own = &mut method.signature;
    let found = inherited(base, own);
    let overridden = match (found, written.keyword) {
        (Some(found), _) if found.dispatch != Dispatch::Fixed => found,
        (_, Keyword::Override) if contract.iter().any(|it| it.is_like(own)) => return Ok(()),
        (Some(found), Keyword::Override) => {
            let problem = error(format!(
                "{} is not virtual, so it can't be overridden",
                title(found)
            ));
            return Err(problem.note("`method` would define another of that name, which hides it"));
        }
        (None, Keyword::Override) => return Err(nothing_to_override(base, own, contract)),
        _ => return Ok(()),
    };
    if own.dispatch == Dispatch::Abstract || written.keyword == Keyword::Method {
        let problem = error(format!("`{}` would hide {}", own.name, title(overridden)));
        return Err(problem.note(format!("write {}", clause(overridden))));
    }
    check_signature(own, overridden)?;
    (own.visibility, own.dispatch) = (overridden.visibility, Dispatch::Virtual);
    for (own, inherited) in own.parameters.iter_mut().zip(&overridden.parameters) {
        own.default = own.default.take().or_else(|| inherited.default.clone());
        own.is_optional = own.default.is_some();
        own.is_params |= inherited.is_params;
    }
    method.duty = Duty::Overrides;
    Ok(())
}

/// The two are alike, so only their results and the directions of their parameters can differ.
fn check_signature(own: &Overload, wanted: &Overload) -> Result<(), Diagnostic> {
    if !can_be_implemented(wanted) {
        return Err(error(format!("Scheme can't define {}", title(wanted))).note(BEYOND_SCHEME));
    }
    let result = wanted.as_inherited(&wanted.result);
    let mut parameters = own.parameters.iter().zip(&wanted.parameters);
    let message = if !own.result.is_same(&result) {
        format!("{} gives {result}, not {}", title(wanted), own.result)
    } else if parameters.any(|(own, wanted)| own.is_out != wanted.is_out) {
        format!("{} has `out` and `ref` the other way round", title(wanted))
    } else {
        return Ok(());
    };
    Err(error(message).note(format!("write {}", clause(wanted))))
}

const BEYOND_SCHEME: &str =
    "it has a span, a pointer, an `in` parameter, a `ref` result or an `init` accessor";

fn nothing_to_override(base: &Heritage, own: &Overload, contract: &[Overload]) -> Diagnostic {
    let is_open = |it: &&Overload| it.access == Access::Method && it.dispatch != Dispatch::Fixed;
    let open = || base.members.iter().filter(is_open).chain(contract);
    let namesakes = open().filter(|it| it.name == own.name && can_be_implemented(it));
    let mut hints: Vec<_> = namesakes
        .map(|it| format!("there is {}", clause(it)))
        .collect();
    hints.sort();
    hints.dedup();
    hints.truncate(MOST_HINTS);
    let mut problem = error(match hints.is_empty() {
        true => format!("{} has no virtual method `{}`", base.owner, own.name),
        false => format!(
            "no `{}` that can be overridden takes these parameters",
            own.name
        ),
    });
    if hints.is_empty() {
        let names: Vec<Name> = open().map(|it| it.name.as_str().into()).collect();
        let getter = format!("get_{}", own.name);
        let of_property = names.iter().any(|it| **it == getter);
        hints.extend(of_property.then(|| {
            format!(
                "`{}` is a property, so write `property` or `{getter}`",
                own.name
            )
        }));
        hints.extend(nearest(&own.name, names.iter()));
    }
    problem.notes = hints;
    problem
}

fn lacking(written: &ClassSyntax, class: &Class, missing: &[&Overload]) -> Diagnostic {
    let mut names: Vec<_> = missing.iter().map(|it| title(it)).collect();
    names.dedup();
    names.truncate(MOST_HINTS);
    let mut problem = error(format!("{} lacks {}", written.name, names.join(", ")));
    for (syntax, method) in written.methods.iter().zip(&class.methods) {
        if method.duty == Duty::None && missing.iter().any(|it| it.name == method.signature.name) {
            problem = problem.label(&syntax.place.span, "this one takes other parameters");
        }
    }
    let hint = |member: &&Overload| match can_be_implemented(member) {
        true => format!("add {}", clause(member)),
        false => format!("Scheme can't define {}: {BEYOND_SCHEME}", title(member)),
    };
    problem
        .notes
        .extend(missing.iter().take(MOST_HINTS).map(hint));
    problem
}

/// The clause that would define the member.
fn clause(member: &Overload) -> String {
    let variables: Vec<_> = member.type_parameters.iter().map(|it| &*it.name).collect();
    let spell = |declared: &ForeignType| member.as_inherited(declared).spelling(&variables);
    let parameter = |it: &Parameter| {
        let mode = match (it.is_out, it.is_by_reference) {
            (true, _) => " out",
            (_, true) => " ref",
            _ => "",
        };
        format!(" ({} {}{mode})", it.name, spell(&it.declared))
    };
    let parameters: String = member.parameters.iter().map(parameter).collect();
    let mut rest = spell(&member.result);
    if !variables.is_empty() {
        rest += &format!(" (type-parameters {})", variables.join(" "));
    }
    match (&member.name, member.has_this(), member.owner.kind()) {
        (name, false, _) => format!("(static (method ({name}{parameters}) {rest} ...))"),
        (name, _, Some(Kind::Interface)) => {
            format!("(method ({name} self{parameters}) {rest} ...)")
        }
        (name, ..) => format!("(override ({name} self{parameters}) {rest} ...)"),
    }
}

fn title(member: &Overload) -> String {
    format!("{}.{}", member.owner, member.name)
}

fn error(message: String) -> Diagnostic {
    Diagnostic::new(Code::ClassDefinition, message)
}
