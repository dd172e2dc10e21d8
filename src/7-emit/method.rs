//! Writes one method: the IL builder together with the assembly that its tokens belong to.

use clr::{ClassId, Type};
use ir::{Constant, SiteId, Types};

use crate::declarations::Field;
use crate::emitter::{Emitter, Error};
use crate::il::{Il, Slot};
use crate::object::{MethodId, MethodKind, Relocation, SiteRow};
use crate::sites::Subject;

pub struct MethodWriter<'e, 'a> {
    pub emitter: &'e mut Emitter<'a>,
    pub il: Il,
    /// Whether the method is far from the number of blocks at which the JIT stops optimizing.
    pub has_room_for_branches: bool,
}

/// What to do with a value that is not yet of the type that is wanted.
#[derive(Clone, Copy)]
pub enum Check<'s> {
    /// It is known to be of that type.
    Proven,
    /// Test it, and fail at this site.
    At(SiteId, &'s Subject),
}

impl<'a> Emitter<'a> {
    pub fn emit_method(&mut self, method: MethodId, write: impl FnOnce(&mut MethodWriter<'_, 'a>)) {
        ir::effort::checkpoint();
        let mut writer = MethodWriter {
            il: Il::new(&self.metadata, method),
            emitter: self,
            has_room_for_branches: true,
        };
        write(&mut writer);
        match writer.il.finish(&mut self.metadata) {
            Ok(body) => self.bodies.push(body),
            Err(fault) => self.fail(Error::Internal(format!("invalid IL: {fault}"))),
        }
    }

    /// Adds a constructor that takes a value for each field.
    pub fn emit_constructor(&mut self, class: ClassId, base: &str, fields: &[Field]) -> MethodId {
        self.emit_constructor_with(class, base, fields, None)
    }

    /// The same, with a last parameter that only tells it from another constructor.
    pub fn emit_constructor_with(
        &mut self,
        class: ClassId,
        base: &str,
        fields: &[Field],
        spare: Option<Type>,
    ) -> MethodId {
        let parameters: Vec<_> = fields.iter().map(|it| it.clr_type).chain(spare).collect();
        let constructor = self.metadata.define_method(
            class,
            ".ctor",
            MethodKind::Constructor,
            &parameters,
            Type::Void,
        );
        self.emit_method(constructor, |method| {
            method.il.load(Slot::Argument(0));
            method.call_runtime(base, ".ctor");
            for (argument, &field) in (1..).zip(fields) {
                method.il.load(Slot::Argument(0));
                method.il.load(Slot::Argument(argument));
                method.store_field(field);
            }
            method.ret();
        });
        constructor
    }
}

impl MethodWriter<'_, '_> {
    pub fn call(&mut self, method: MethodId) -> Type {
        self.il.call(&self.emitter.metadata, method)
    }

    pub fn runtime_method(&mut self, class: &str, name: &str) -> MethodId {
        self.emitter
            .metadata
            .runtime_method(clr::runtime().method(class, name))
    }

    pub fn call_runtime(&mut self, class: &str, name: &str) -> Type {
        let method = self.runtime_method(class, name);
        self.call(method)
    }

    pub fn new_object(&mut self, constructor: MethodId) -> Type {
        self.il.new_object(&self.emitter.metadata, constructor)
    }

    pub fn store(&mut self, slot: Slot) {
        self.il.store(&self.emitter.metadata, slot);
    }

    pub fn load_field(&mut self, field: Field) -> Type {
        self.il.load_field(&self.emitter.metadata, field)
    }

    pub fn load_runtime_field(&mut self, class: &'static str, name: &'static str) -> Type {
        let field = self.emitter.metadata.runtime_field(class, name);
        self.load_field(field)
    }

    pub fn store_field(&mut self, field: Field) {
        self.il.store_field(&self.emitter.metadata, field);
    }

    pub fn load_element(&mut self, index: usize) -> Type {
        self.il.int32(index as i32);
        self.il.load_element(&self.emitter.metadata)
    }

    pub fn load_string(&mut self, text: &str) -> Type {
        self.il.string(&mut self.emitter.metadata, text)
    }

    pub fn ret(&mut self) {
        self.il.ret(&self.emitter.metadata);
    }

    pub fn site_row(&mut self, site: SiteId, subject: &Subject) -> SiteRow {
        self.emitter
            .sites
            .row(&self.emitter.code.module, site, subject)
    }

    pub fn load_site(&mut self, site: SiteId, subject: &Subject) -> Type {
        let row = self.site_row(site, subject);
        self.il.site(row)
    }

    pub fn new_array(&mut self, length: usize) -> Type {
        self.il.int32(length as i32);
        self.il.new_array(&mut self.emitter.metadata)
    }

    /// Loads a constant in the form that is nearest to `wanted`.
    pub fn load_constant(&mut self, constant: &Constant, wanted: Type) -> Type {
        match (constant, wanted) {
            (&Constant::Fixnum(value), Type::Int64) => self.il.int64(value),
            (&Constant::Flonum(value), Type::Double) => self.il.double(value),
            (&Constant::Character(value), Type::Rune) => {
                self.il.int32(value as i32);
                self.call_runtime("Unbox", "Scalar")
            }
            (Constant::Unspecified, _) => self.load_runtime_field("Box", "Unspecified"),
            (Constant::Null, _) => self.load_runtime_field("Box", "Null"),
            (Constant::Boolean(true), _) => self.load_runtime_field("Box", "True"),
            (Constant::Boolean(false), _) => self.load_runtime_field("Box", "False"),
            _ => {
                let (_, table) = self.emitter.constant_table();
                let shared = &self.emitter.code.shared_literals;
                let index = self.emitter.literals.index(constant, shared);
                self.load_field(table);
                self.il.index(Relocation::Constant(index));
                self.il.load_element(&self.emitter.metadata);
                let is_exact =
                    wanted.is_reference() && Types::of_clr(wanted) == Types::of(constant);
                if is_exact {
                    self.il.assume(wanted)
                } else {
                    Type::Object
                }
            }
        }
    }

    /// Makes an object of what is on the stack, or of nothing if `from` is `Void`.
    pub fn box_value(&mut self, from: Type) -> Type {
        match from {
            Type::Void => self.load_runtime_field("Box", "Unspecified"),
            Type::Int64 => self.call_runtime("Box", "Fixnum"),
            Type::Double => self.call_runtime("Box", "Flonum"),
            Type::Complex => self.call_runtime("Box", "Complex"),
            Type::Boolean => self.call_runtime("Box", "Boolean"),
            Type::Rune => self.call_runtime("Box", "Character"),
            _ => from,
        }
    }

    /// Converts the Scheme value on the stack from one of its forms to another.
    pub fn convert(&mut self, from: Type, to: Type, check: Check<'_>) {
        let boxed = if from == to {
            from
        } else {
            self.box_value(from)
        };
        if self.emitter.metadata.is_assignable(boxed, to) {
            return;
        }
        if let Check::At(site, subject) = check
            && !self.check_type(to, site, subject)
        {
            return;
        }
        match to {
            Type::Int64 => self.load_from_box("BoxedFixnum"),
            Type::Double => self.load_from_box("BoxedFlonum"),
            Type::Complex => self.call_runtime("Unbox", "Complex"),
            Type::Rune => self.call_runtime("Unbox", "Character"),
            _ => self.il.assume(to),
        };
    }

    fn load_from_box(&mut self, layout: &'static str) -> Type {
        self.il.assume(Type::Runtime(layout));
        self.load_runtime_field(layout, "Value")
    }
}
