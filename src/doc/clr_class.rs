//! Describes a `define-clr-class` and its members.

use bind::DefinedClass;
use parse::Syntax;

use crate::{Describer, Description, Kind};

/// The forms that wrap members, as in `(protected (static (field ...)))`.
const MODIFIERS: [&str; 5] = ["abstract", "private", "protected", "static", "virtual"];

impl Describer {
    pub(super) fn describe_class(&mut self, class: &DefinedClass, name: &str) -> Description {
        let description = Description::new(Kind::Class, vec![name.into()]);
        let comment = self.comment_of(&class.form.span);
        description.with_comment(name, &comment.unwrap_or_default())
    }

    /// A method's signature has its parameters as they are written, with their types.
    pub(super) fn describe_member(
        &mut self,
        class: &DefinedClass,
        name: &str,
        place: &Syntax,
    ) -> Description {
        let clauses = class.form.as_list().and_then(|it| it.get(2..));
        let clause = clauses.and_then(|it| path_to(it, place)?.first()?.as_named_list());
        let parameters = match clause {
            // The first item is a method's name, or the object that a constructor's caller doesn't give.
            Some(("method" | "override" | "constructor", [header, ..])) => {
                header.as_list().and_then(|it| it.get(1..))
            }
            _ => None,
        };
        let parameters = parameters.map_or(" ...".into(), |all| {
            String::from_iter(all.iter().map(|it| format!(" {it}")))
        });
        let description = Description::new(Kind::Procedure, vec![format!("({name}{parameters})")]);
        let comment = self.comment_of_member(class, place);
        description.with_comment(name, &comment.unwrap_or_default())
    }

    /// That of the clause in which a member has `place`, or else of a modifier on the same line.
    pub(super) fn comment_of_member(
        &mut self,
        class: &DefinedClass,
        place: &Syntax,
    ) -> Option<String> {
        let path = path_to(class.form.as_list()?.get(2..)?, place)?;
        let line = |form: &Syntax| form.span.start_position().line;
        let mut on_its_line = path.iter().take_while(|form| line(form) == line(path[0]));
        on_its_line.find_map(|form| self.comment_of(&form.span))
    }
}

/// The member's clause, and then the modifiers round it.
fn path_to<'a>(clauses: &'a [Syntax], place: &Syntax) -> Option<Vec<&'a Syntax>> {
    let is_place = |part: &Syntax| part.address() == place.address();
    clauses.iter().find_map(|clause| {
        let (keyword, parts) = clause.as_named_list()?;
        if MODIFIERS.contains(&keyword) {
            return Some([path_to(parts, place)?, vec![clause]].concat());
        }
        let header = parts.first()?;
        let name = header.as_list().and_then(<[Syntax]>::first);
        (is_place(header) || name.is_some_and(is_place)).then(|| vec![clause])
    })
}
