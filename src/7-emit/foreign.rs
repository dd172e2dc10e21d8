//! Emits the operations on .NET types.

use clr::Type;
use clr::foreign::{ForeignType, Literal};
use ir::{Foreign, Name, SiteId, View};
use lower::Operand;

use crate::border::HELPERS;
use crate::declarations::Field;
use crate::il::Opcode;
use crate::method::MethodWriter;
use crate::object::Visibility;
use crate::writer::FunctionWriter;

impl FunctionWriter<'_, '_, '_> {
    pub fn apply_foreign(&mut self, foreign: &Foreign, operands: &[Operand], site: SiteId) -> Type {
        if let Foreign::Call(call) = foreign {
            return self.call_directly(call, operands, site);
        }
        operands.iter().for_each(|it| self.load_object(it));
        let method = &mut *self.method;
        match foreign {
            Foreign::Type(named) => method.load_type(named),
            Foreign::Member(owner, name, view) => method.load_member(owner, name, *view),
            Foreign::Message(name) => {
                let slot = method.new_cache(name);
                method.load_string(name);
                method.il.address_of(slot);
                method.call_runtime(HELPERS, "FindMessage")
            }
            Foreign::Enumerator(owner, value) => {
                method.load_literal(&Literal::Integer(*value), owner);
                method.box_foreign(owner)
            }
            Foreign::Number(owner, like) => {
                let bits = if like.size == 8 {
                    Type::Int64
                } else {
                    Type::Int32
                };
                method.on_type(Opcode::UnboxToValue, owner, &[Type::Object], bits);
                let widened = if like.is_signed {
                    Opcode::ToInt64
                } else {
                    Opcode::ToUInt64
                };
                method.apply(widened, &[bits], Type::Int64)
            }
            Foreign::Test(tested) => {
                method.on_type(Opcode::IsInstance, tested, &[Type::Object], Type::Object);
                method.il.null();
                method.apply(Opcode::IsGreaterUnsigned, &[Type::Object; 2], Type::Boolean)
            }
            Foreign::Declare(class) => method.declare_class(class),
            Foreign::Install(class) => method.install_bodies(class),
            Foreign::Instantiate(class) => method.instantiate_class(class),
            Foreign::Output(index, declared) => self.load_output(*index, declared),
            Foreign::Call(_) => unreachable!("it loads its own operands"),
        }
    }
}

impl MethodWriter<'_, '_> {
    /// A static field in which the runtime keeps something for this code.
    pub fn new_cache(&mut self, name: &str) -> Field {
        let visibility = Visibility::Internal;
        let class = self.emitter.class_with_room("Members", visibility);
        (self.emitter.metadata).define_static_field(class, name, Type::Object, visibility)
    }

    fn load_member(&mut self, owner: &ForeignType, name: &Name, view: View) -> Type {
        let key = (owner.clone(), name.clone(), view);
        let known = self.emitter.foreign_members.get(&key).copied();
        let slot = known.unwrap_or_else(|| self.new_cache(name));
        self.emitter.foreign_members.insert(key, slot);
        self.load_type(owner);
        self.load_string(name);
        self.il.address_of(slot);
        let finder = match view {
            View::Outside => "FindMember",
            View::Inside => "FindInnerMember",
            View::Base => "FindBaseMember",
        };
        self.call_runtime(HELPERS, finder)
    }
}
