//! What code that uses a class of Scheme's own needs to know of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Access, Definition, ForeignType, Heritage, Overload};

/// Compiled libraries store these, so a change to any type in one changes the format of externs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassOutline {
    pub definition: Arc<Definition>,
    pub base: ForeignType,
    /// With those that they extend.
    pub interfaces: Vec<ForeignType>,
    /// Those that it declares.
    pub members: Vec<Overload>,
}

impl ClassOutline {
    pub fn heritage(&self, base: &Heritage) -> Heritage {
        let owner = ForeignType::Named(self.definition.clone(), Vec::new());
        let inherit = |member: &Overload| Overload {
            receiver: member.receiver.as_ref().map(|_| owner.clone()),
            distance: member.distance + 1,
            ..member.clone()
        };
        let inherited = (base.members.iter()).filter(|it| it.access != Access::Constructor);
        let supertypes = [&self.base].into_iter().chain(&base.supertypes);
        Heritage {
            supertypes: supertypes.chain(&self.interfaces).cloned().collect(),
            members: (self.members.iter().cloned())
                .chain(inherited.map(inherit))
                .collect(),
            is_whole: base.is_whole,
            usage: None,
            owner,
        }
    }

    /// The types in its declaration.
    pub fn types(&self) -> impl Iterator<Item = &ForeignType> {
        let of_members = self.members.iter().flat_map(|member| {
            let parameters = member.parameters.iter().map(|it| &it.declared);
            parameters.chain([&member.result])
        });
        (self.interfaces.iter().chain([&self.base])).chain(of_members)
    }
}
