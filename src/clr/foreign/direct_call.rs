//! A call of one overload, which compiled code makes once it has tested the arguments.

use serde::{Deserialize, Serialize};

use super::{Access, ForeignType, Overload, Passing, Scalar, Supply};
use crate::Type;

/// An overload, and what the arguments must be for the runtime to choose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DirectCall {
    pub overload: Overload,
    /// With each argument's type, starting with the receiver.
    pub arguments: Vec<(Passing, ForeignType)>,
    /// One for each parameter.
    pub supplies: Vec<Supply>,
}

impl ForeignType {
    /// The type in which compiled code receives a value of this one.
    pub fn received_as(&self) -> Type {
        match self.scalar() {
            Some(Scalar::Integer(_)) => Type::Int64,
            Some(Scalar::Single | Scalar::Double) => Type::Double,
            Some(Scalar::Boolean) => Type::Boolean,
            _ if self.is_void() => Type::Void,
            _ => Type::Object,
        }
    }
}

impl DirectCall {
    /// The positions of the arguments, in the order of the parameters. The operands are in that order.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let positions = self.supplies.iter().flat_map(|supply| match supply {
            Supply::Argument(position) => std::slice::from_ref(position),
            Supply::Items(positions) => positions,
            Supply::Default | Supply::Nothing => &[],
        });
        (self.overload.receiver.iter().map(|_| 0)).chain(positions.copied())
    }

    /// The types in which compiled code gives the arguments that aren't written in the call.
    pub fn operands(&self) -> impl Iterator<Item = Type> {
        (self.order()).filter_map(|position| self.arguments[position].0.operand())
    }

    /// Whether the member is known to write nothing to the console.
    pub fn is_quiet(&self) -> bool {
        const NAMESPACES: [&str; 3] = ["System.Collections", "System.Numerics", "System.Text"];
        let owner = &self.overload.owner;
        let is_in_quiet_namespace = owner.definition().is_some_and(|it| {
            it.is_of_framework()
                && NAMESPACES
                    .iter()
                    .any(|quiet| it.namespace.starts_with(quiet))
        });
        let is_quiet_in_system = owner.system_name().is_some_and(|name| {
            owner.is_value_type()
                || [
                    "BitConverter",
                    "Convert",
                    "Math",
                    "MathF",
                    "Random",
                    "String",
                ]
                .contains(&name)
        });
        is_in_quiet_namespace
            || is_quiet_in_system
            || matches!(self.overload.access, Access::LoadField | Access::StoreField)
    }

    /// Whether its type ties what it holds to a thread. The runtime's `ThreadBoundTypes` has the same list.
    pub fn is_thread_bound(&self) -> bool {
        const THREAD_BOUND: [&str; 8] = [
            "Lock",
            "Monitor",
            "Mutex",
            "ReaderWriterLock",
            "ReaderWriterLockSlim",
            "SpinLock",
            "ThreadLocal`1",
            "WaitHandle",
        ];
        self.overload.owner.definition().is_some_and(|it| {
            it.namespace == "System.Threading" && THREAD_BOUND.contains(&&*it.names[0])
        })
    }
}
