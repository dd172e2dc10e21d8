//! The ways in which an overload can take a call's arguments, whatever their values are.

use serde::{Deserialize, Serialize};

use super::{ForeignType, Overload, Parameter};

/// How many arguments a call has, and the parameters that its last ones name.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub count: usize,
    pub names: &'a [String],
}

/// What a parameter is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Supply {
    /// The argument at this position.
    Argument(usize),
    Default,
    /// It is an `out` parameter.
    Nothing,
    /// These arguments, as the items of a `params` array.
    Items(Vec<usize>),
}

/// One way in which an overload takes the arguments.
#[derive(Clone)]
pub(super) struct Form<'a> {
    pub overload: &'a Overload,
    /// One for each parameter. A receiver is not among them, and is the first argument.
    pub supplies: Vec<Supply>,
}

impl<'a> Form<'a> {
    pub fn all(overloads: &'a [Overload], layout: Layout<'_>) -> Vec<Form<'a>> {
        let both = |overload| [false, true].map(|it| Form::of(overload, layout, it));
        overloads.iter().flat_map(both).flatten().collect()
    }

    fn of(overload: &'a Overload, layout: Layout<'_>, is_expanded: bool) -> Option<Form<'a>> {
        let first_named = layout.count.checked_sub(layout.names.len())?;
        let first = overload.receiver.iter().len();
        let mut positions = first..first_named;
        let mut names: Vec<_> = layout.names.iter().zip(first_named..).collect();
        let supply = |parameter: &Parameter| {
            if parameter.is_out {
                return Some(Supply::Nothing);
            }
            if parameter.is_params && is_expanded {
                return Some(Supply::Items(positions.by_ref().collect()));
            }
            let position = positions.next().or_else(|| {
                let named = names.iter().position(|it| *it.0 == parameter.name)?;
                Some(names.remove(named).1)
            });
            (position.map(Supply::Argument)).or(parameter.is_optional.then_some(Supply::Default))
        };
        let supplies = overload
            .parameters
            .iter()
            .map(supply)
            .collect::<Option<_>>()?;
        let form = Form { overload, supplies };
        let is_all_taken = first <= first_named && positions.is_empty() && names.is_empty();
        (is_all_taken && form.is_expanded() == is_expanded).then_some(form)
    }

    pub fn is_expanded(&self) -> bool {
        matches!(self.supplies.last(), Some(Supply::Items(_)))
    }

    /// The parameter that takes the argument, unless that is the receiver.
    pub fn parameter(&self, position: usize) -> Option<&'a Parameter> {
        let takes = |supply: &Supply| match supply {
            Supply::Argument(taken) => *taken == position,
            Supply::Items(taken) => taken.contains(&position),
            Supply::Default | Supply::Nothing => false,
        };
        Some(&self.overload.parameters[self.supplies.iter().position(takes)?])
    }

    /// The type that the argument converts to, before any type arguments are put in.
    pub fn declared(&self, position: usize) -> &'a ForeignType {
        match self.parameter(position) {
            Some(it) if it.is_params && self.is_expanded() => {
                (it.declared.arguments().first()).unwrap_or(&ForeignType::Unknown)
            }
            Some(it) => &it.declared,
            None => (self.overload.receiver.as_ref()).unwrap_or(&ForeignType::Unknown),
        }
    }

    pub fn actual(&self, position: usize) -> ForeignType {
        self.overload.actual(self.declared(position))
    }

    pub fn is_by_reference(&self, position: usize) -> bool {
        (self.parameter(position)).is_some_and(|it| it.is_by_reference)
    }

    /// Of forms that convert the arguments equally well, the runtime chooses the least.
    pub fn indirectness(&self, count: usize) -> impl Ord {
        let Overload {
            parameters,
            receiver,
            ..
        } = self.overload;
        let inputs = receiver.iter().len() + self.overload.inputs().count();
        (
            !self.overload.type_parameters.is_empty(),
            self.is_expanded(),
            inputs.abs_diff(count),
            parameters.iter().filter(|it| it.is_by_reference).count(),
            receiver.is_none(),
            self.overload.distance,
        )
    }
}

/// Whether an overload takes this argument by reference, and no other takes the same types by
/// value, which would win.
pub fn takes_reference(overloads: &[Overload], layout: Layout<'_>, position: usize) -> bool {
    let forms = Form::all(overloads, layout);
    let has_twin = |form: &Form| {
        forms.iter().any(|other| {
            other.indirectness(layout.count) < form.indirectness(layout.count)
                && !other.is_by_reference(position)
                && (0..layout.count).all(|it| other.actual(it) == form.actual(it))
        })
    };
    let mut takers = forms.iter().filter(|it| it.is_by_reference(position));
    !takers.all(has_twin)
}

/// How many values the call gives, if that is the same for every overload that it could choose.
pub fn value_count(overloads: &[Overload], layout: Layout<'_>) -> Option<usize> {
    let forms = Form::all(overloads, layout);
    let mut counts = forms.iter().map(|it| it.overload.value_count());
    counts.next().filter(|&first| counts.all(|it| it == first))
}
