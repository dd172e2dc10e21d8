//! .NET classes whose methods call Scheme procedures.
//!
//! A class is only declarations. Its procedures are ordinary values, which it is given in a list as
//! the program runs, and a method knows its own by its place in that list.

use std::sync::Arc;

use clr::foreign::{Attribute, Definition, ForeignType, Overload, Visibility};
use serde::{Deserialize, Serialize};

/// The place of a procedure in its class's list.
pub type BodyIndex = usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub kind: ClassKind,
    pub interfaces: Vec<ForeignType>,
    pub attributes: Vec<Attribute>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClassKind {
    /// That of a `define-clr-class`. All its objects share its procedures, which take the object first.
    Named {
        definition: Arc<Definition>,
        base: ForeignType,
        is_public: bool,
    },
    /// That of a `clr-implement`. This and the others are made with their procedures.
    Implementation,
    /// That of a `clr-lambda`, which has only `Invoke`.
    TypedProcedure,
    /// That of a `lambda` which is passed as a delegate, and has only `Invoke`.
    Callback,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub declared: ForeignType,
    pub is_static: bool,
    pub visibility: Visibility,
    pub attributes: Vec<Attribute>,
    /// The procedure that gives its first value.
    pub initial: Option<BodyIndex>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub signature: Overload,
    pub duty: Duty,
    pub work: Work,
    pub attributes: Vec<Attribute>,
    /// Those of the property or the event that it belongs to.
    pub member_attributes: Vec<Attribute>,
    /// They may stop before the last parameter.
    pub parameter_attributes: Vec<Vec<Attribute>>,
    /// The indexes of those whose null is `clr-null` to the procedure, and not `#f`.
    pub nullable_parameters: Vec<usize>,
}

/// What a method is to the base class or an interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Duty {
    None,
    Overrides,
    /// It implements the methods that have its name and its signature.
    Implements,
    ImplementsExplicitly(Box<Overload>),
}

/// What a method does. A `usize` is the index of one of the class's fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Abstract,
    /// In a named class, a generic method's procedure takes the type arguments last.
    Call(BodyIndex),
    Construct {
        /// The constructor that it calls first, which may be another of its own class.
        base: Box<Overload>,
        /// The procedure that gives the first arguments of `base`, and how many values that is.
        arguments: Option<(BodyIndex, usize)>,
        body: Option<BodyIndex>,
    },
    /// Calls another method of the object, which takes the same.
    Forward(Box<Overload>),
    Load(usize),
    Store(usize),
    AddHandler(usize),
    RemoveHandler(usize),
    /// Calls this `Invoke` of the field's delegate, if it holds one.
    Raise(usize, Box<Overload>),
}

impl Class {
    pub fn new(kind: ClassKind, methods: Vec<Method>) -> Class {
        Class {
            kind,
            interfaces: Vec::new(),
            attributes: Vec::new(),
            fields: Vec::new(),
            methods,
        }
    }
}

impl Method {
    pub fn new(signature: Overload, work: Work) -> Method {
        Method {
            signature,
            duty: Duty::None,
            work,
            attributes: Vec::new(),
            member_attributes: Vec::new(),
            parameter_attributes: Vec::new(),
            nullable_parameters: Vec::new(),
        }
    }
}
