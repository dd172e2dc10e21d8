//! Takes a `define-clr-class` apart. A property or an event becomes a field and its accessors here.

use clr::foreign::{CONSTRUCTOR, Dispatch, Kind, Visibility, export_name, setter_name};
use ir::Name;
use parse::Syntax;

use crate::special::{Malformed, Shaped, identifier, list, malformed, operands};

pub struct ClassSyntax {
    pub name: Syntax,
    pub kind: Kind,
    pub namespace: Option<Syntax>,
    pub base: Option<Syntax>,
    pub interfaces: Vec<Syntax>,
    pub attributes: Vec<Syntax>,
    pub fields: Vec<FieldSyntax>,
    pub methods: Vec<MethodSyntax>,
}

/// What the forms around a member say of it, as in `(private (static (field ...)))`.
#[derive(Clone, Copy)]
pub struct Modifiers {
    pub is_static: bool,
    pub visibility: Visibility,
    pub dispatch: Dispatch,
}

pub struct FieldSyntax {
    pub place: Syntax,
    pub name: String,
    pub declared: Syntax,
    pub modifiers: Modifiers,
    pub attributes: Vec<Syntax>,
    pub initial: Option<Syntax>,
}

pub struct MethodSyntax {
    /// The name of the method, or of its property or event.
    pub place: Syntax,
    pub name: String,
    pub keyword: Keyword,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<Syntax>,
    pub parameters: Vec<ParameterSyntax>,
    /// `None` if it gives nothing.
    pub result: Option<Syntax>,
    pub attributes: Vec<Syntax>,
    /// Those of its property or event.
    pub member_attributes: Vec<Syntax>,
    pub code: Code,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Method,
    Override,
    Constructor,
    /// A property or an event, which overrides whatever it can.
    Accessor,
}

pub struct ParameterSyntax {
    pub place: Syntax,
    pub name: String,
    pub declared: Syntax,
    /// `out`, `ref`, `params` or `nullable`.
    pub mode: Option<String>,
    pub default: Option<Syntax>,
    pub attributes: Vec<Syntax>,
}

/// A `usize` is the index of a field.
pub enum Code {
    Abstract,
    Body(Body),
    /// With its `base` or `this` form, if it has one.
    Construct(Option<Syntax>, Body),
    Load(usize),
    Store(usize),
    AddHandler(usize),
    RemoveHandler(usize),
    Raise(usize),
}

pub struct Body {
    pub form: Syntax,
    /// The object, if there is one, the parameters that aren't `out`, and any type parameters.
    pub formals: Vec<Syntax>,
    pub forms: Vec<Syntax>,
}

const PUBLIC: Modifiers = Modifiers {
    is_static: false,
    visibility: Visibility::Public,
    dispatch: Dispatch::Fixed,
};

impl ClassSyntax {
    pub fn parse(form: &Syntax) -> Shaped<ClassSyntax> {
        let [name, clauses @ ..] = operands(form)? else {
            return malformed(form);
        };
        member_name(name)?;
        let mut class = ClassSyntax {
            name: name.clone(),
            kind: Kind::Class,
            namespace: None,
            base: None,
            interfaces: Vec::new(),
            attributes: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
        };
        for clause in clauses {
            match clause.as_named_list() {
                Some(("extends", [base])) if class.base.is_none() => {
                    class.base = Some(base.clone())
                }
                Some(("namespace", [it])) if class.namespace.is_none() => {
                    let mut parts = identifier(it)?.name.split('.');
                    class.namespace = parts.all(is_legal).then(|| it.clone());
                    class.namespace.as_ref().map_or_else(|| malformed(it), Ok)?;
                }
                Some(("implements", interfaces)) => class.interfaces.extend_from_slice(interfaces),
                Some(("attribute", attributes)) => class.attributes.extend_from_slice(attributes),
                Some(("abstract", [])) if class.kind == Kind::Class => {
                    class.kind = Kind::AbstractClass
                }
                Some(("sealed", [])) if class.kind == Kind::Class => class.kind = Kind::SealedClass,
                _ => class.add_member(clause, PUBLIC)?,
            }
        }
        if !class
            .methods
            .iter()
            .any(|it| it.keyword == Keyword::Constructor)
        {
            let body = Body::new(form, Vec::new(), &[]);
            let code = Code::Construct(None, body);
            class.methods.push(MethodSyntax::new(
                name,
                CONSTRUCTOR,
                Keyword::Constructor,
                PUBLIC,
                code,
            ));
        }
        Ok(class)
    }

    /// The names that its own members have in Scheme, and where each is written.
    pub fn names(&self) -> impl Iterator<Item = (String, &Syntax)> {
        let fields = self.fields.iter().filter(|it| !it.is_hidden());
        let fields = fields
            .flat_map(|it| [it.name.clone(), setter_name(&it.name)].map(|name| (name, &it.place)));
        let is_made = |it: &&MethodSyntax| {
            it.keyword != Keyword::Constructor || self.kind != Kind::AbstractClass
        };
        let methods = self.methods.iter().filter(is_made);
        fields.chain(methods.map(|it| (export_name(&it.name, it.has_special_name()), &it.place)))
    }

    fn add_member(&mut self, clause: &Syntax, mut modifiers: Modifiers) -> Shaped<()> {
        let Some((keyword, parts)) = clause.as_named_list() else {
            return malformed(clause);
        };
        let Modifiers {
            is_static,
            visibility,
            dispatch,
        } = modifiers;
        let (is_public, is_fixed) = (
            visibility == Visibility::Public,
            dispatch == Dispatch::Fixed,
        );
        match (keyword, parts) {
            ("static", _) if !is_static && is_fixed => modifiers.is_static = true,
            ("protected", _) if is_public => modifiers.visibility = Visibility::Protected,
            ("private", _) if is_public && is_fixed => modifiers.visibility = Visibility::Internal,
            ("virtual" | "abstract", _)
                if !is_static && is_fixed && visibility != Visibility::Internal =>
            {
                modifiers.dispatch = if keyword == "virtual" {
                    Dispatch::Virtual
                } else {
                    Dispatch::Abstract
                };
            }
            ("field", [name, declared, options @ ..]) if is_fixed => {
                return self.add_field(name, declared, options, modifiers);
            }
            ("property", [name, declared, options @ ..]) => {
                return self.add_property(clause, (name, declared), options, modifiers);
            }
            ("event", [name, declared, options @ ..]) => {
                return self.add_event(name, declared, options, modifiers);
            }
            ("method", _) | ("override" | "constructor", _)
                if keyword == "method" || (!is_static && is_fixed) =>
            {
                self.methods
                    .push(MethodSyntax::parse(clause, keyword, modifiers)?);
                return Ok(());
            }
            _ => return malformed(clause),
        }
        parts
            .iter()
            .try_for_each(|inner| self.add_member(inner, modifiers))
    }

    fn add_field(
        &mut self,
        name: &Syntax,
        declared: &Syntax,
        options: &[Syntax],
        modifiers: Modifiers,
    ) -> Shaped<()> {
        let options = Options::parse_all(options, &["attribute", "initial"])?;
        self.fields.push(FieldSyntax {
            place: name.clone(),
            name: member_name(name)?,
            declared: declared.clone(),
            modifiers,
            attributes: options.parts("attribute"),
            initial: options.only_part("initial")?,
        });
        Ok(())
    }

    /// The field behind a property or an event, named as C# would name it.
    fn add_hidden_field(
        &mut self,
        name: &Syntax,
        declared: &Syntax,
        is_static: bool,
        initial: Option<Syntax>,
    ) -> usize {
        self.fields.push(FieldSyntax {
            place: name.clone(),
            name: format!("<{name}>k__BackingField"),
            declared: declared.clone(),
            modifiers: Modifiers {
                is_static,
                visibility: Visibility::Private,
                ..PUBLIC
            },
            attributes: Vec::new(),
            initial,
        });
        self.fields.len() - 1
    }

    fn add_property(
        &mut self,
        clause: &Syntax,
        (name, declared): (&Syntax, &Syntax),
        options: &[Syntax],
        modifiers: Modifiers,
    ) -> Shaped<()> {
        let options = Options::parse_all(
            options,
            &["attribute", "initial", "read-only", "get", "set"],
        )?;
        let count = usize::from(!modifiers.is_static);
        let (get, set) = (options.body("get", count)?, options.body("set", count + 1)?);
        let (initial, is_read_only) = (
            options.only_part("initial")?,
            options.find("read-only").is_some(),
        );
        let is_computed = get.is_some() || set.is_some();
        let is_abstract = modifiers.dispatch == Dispatch::Abstract;
        let mut of_setter = modifiers;
        let (get, set) = match (is_computed, is_abstract) {
            (true, false) if initial.is_none() && !is_read_only => (get, set),
            (false, true) if initial.is_none() => (
                Some(Code::Abstract),
                (!is_read_only).then_some(Code::Abstract),
            ),
            (false, false) => {
                if is_read_only {
                    (of_setter.visibility, of_setter.dispatch) =
                        (Visibility::Internal, Dispatch::Fixed);
                }
                let field = self.add_hidden_field(name, declared, modifiers.is_static, initial);
                (Some(Code::Load(field)), Some(Code::Store(field)))
            }
            _ => return malformed(clause),
        };
        let first = self.methods.len();
        if let Some(code) = get {
            self.add_accessor("get", name, modifiers, code)?.result = Some(declared.clone());
        }
        if let Some(code) = set {
            self.add_accessor("set", name, of_setter, code)?
                .take_value(declared);
        }
        self.methods[first].member_attributes = options.parts("attribute");
        Ok(())
    }

    fn add_event(
        &mut self,
        name: &Syntax,
        declared: &Syntax,
        options: &[Syntax],
        modifiers: Modifiers,
    ) -> Shaped<()> {
        let attributes = Options::parse_all(options, &["attribute"])?.parts("attribute");
        let field = (modifiers.dispatch != Dispatch::Abstract)
            .then(|| self.add_hidden_field(name, declared, modifiers.is_static, None));
        let adder = self.add_accessor(
            "add",
            name,
            modifiers,
            field.map_or(Code::Abstract, Code::AddHandler),
        )?;
        adder.take_value(declared);
        adder.member_attributes = attributes;
        let remove = field.map_or(Code::Abstract, Code::RemoveHandler);
        self.add_accessor("remove", name, modifiers, remove)?
            .take_value(declared);
        if let Some(field) = field {
            let modifiers = Modifiers {
                visibility: Visibility::Internal,
                dispatch: Dispatch::Fixed,
                ..modifiers
            };
            self.add_accessor("raise", name, modifiers, Code::Raise(field))?;
        }
        Ok(())
    }

    fn add_accessor(
        &mut self,
        verb: &str,
        member: &Syntax,
        modifiers: Modifiers,
        code: Code,
    ) -> Shaped<&mut MethodSyntax> {
        let name = format!("{verb}_{}", member_name(member)?);
        self.methods.push(MethodSyntax::new(
            member,
            &name,
            Keyword::Accessor,
            modifiers,
            code,
        ));
        Ok(self.methods.last_mut().expect("it was just added"))
    }
}

impl FieldSyntax {
    pub fn is_hidden(&self) -> bool {
        self.modifiers.visibility == Visibility::Private
    }
}

impl MethodSyntax {
    fn new(place: &Syntax, name: &str, keyword: Keyword, modifiers: Modifiers, code: Code) -> Self {
        MethodSyntax {
            place: place.clone(),
            name: name.into(),
            keyword,
            modifiers,
            type_parameters: Vec::new(),
            parameters: Vec::new(),
            result: None,
            attributes: Vec::new(),
            member_attributes: Vec::new(),
            code,
        }
    }

    /// The `Invoke` of `(clr-lambda (parameter ...) result body ...)`.
    pub fn of_lambda(form: &Syntax) -> Shaped<MethodSyntax> {
        let [parameters, result, rest @ ..] = operands(form)? else {
            return malformed(form);
        };
        let mut method = MethodSyntax::new(form, "Invoke", Keyword::Method, PUBLIC, Code::Abstract);
        let (options, forms) = Options::parse(rest, &["attribute"]);
        let formals = method.read_parameters(list(parameters)?, false)?;
        (method.result, method.attributes) = (Some(result.clone()), options.parts("attribute"));
        method.code = Code::Body(Body::new(form, formals, forms));
        Ok(method)
    }

    fn parse(clause: &Syntax, keyword: &str, modifiers: Modifiers) -> Shaped<MethodSyntax> {
        let (keyword, known): (_, &[_]) = match keyword {
            "constructor" => (Keyword::Constructor, &["attribute", "base", "this"]),
            "override" => (Keyword::Override, &["attribute", "type-parameters"]),
            _ => (Keyword::Method, &["attribute", "type-parameters"]),
        };
        let mut method = MethodSyntax::new(clause, CONSTRUCTOR, keyword, modifiers, Code::Abstract);
        let (formals, rest) = match (keyword, operands(clause)?) {
            (Keyword::Constructor, [header, rest @ ..]) => {
                method.place = header.clone();
                (list(header)?, rest)
            }
            (Keyword::Method | Keyword::Override, [header, result, rest @ ..]) => {
                let [name, formals @ ..] = list(header)? else {
                    return malformed(header);
                };
                (method.place, method.name) = (name.clone(), member_name(name)?);
                method.result = Some(result.clone());
                (formals, rest)
            }
            _ => return malformed(clause),
        };
        if !modifiers.is_static && formals.first().and_then(Syntax::as_identifier).is_none() {
            let why = "the first parameter of a member that is not static is a name for the object, such as `self`";
            return Err(Malformed::because(formals.first().unwrap_or(clause), why));
        }
        let (options, forms) = Options::parse(rest, known);
        let mut formals = method.read_parameters(formals, !modifiers.is_static)?;
        formals.extend(options.parts("type-parameters"));
        let body = Body::new(clause, formals, forms);
        method.attributes = options.parts("attribute");
        method.type_parameters = options.parts("type-parameters");
        (method.type_parameters.iter()).try_for_each(|it| member_name(it).map(drop))?;
        method.code = match (keyword, modifiers.dispatch, forms) {
            (Keyword::Constructor, ..) => match (options.find("base"), options.find("this")) {
                (Some(_), Some(second)) => return malformed(second),
                (base, this) => Code::Construct(base.or(this).cloned(), body),
            },
            (_, Dispatch::Abstract, []) => Code::Abstract,
            (_, Dispatch::Abstract, [first, ..]) => return malformed(first),
            _ => Code::Body(body),
        };
        Ok(method)
    }

    /// Gives the identifiers that the body binds.
    fn read_parameters(&mut self, formals: &[Syntax], has_object: bool) -> Shaped<Vec<Syntax>> {
        let (object, parameters) = formals.split_at(has_object.into());
        self.parameters = parameters
            .iter()
            .map(ParameterSyntax::parse)
            .collect::<Shaped<_>>()?;
        let inputs = (self.parameters.iter()).filter(|it| it.mode.as_deref() != Some("out"));
        Ok(object
            .iter()
            .chain(inputs.map(|it| &it.place))
            .cloned()
            .collect())
    }

    fn take_value(&mut self, declared: &Syntax) {
        self.parameters.push(ParameterSyntax {
            place: self.place.clone(),
            name: "value".into(),
            declared: declared.clone(),
            mode: None,
            default: None,
            attributes: Vec::new(),
        });
    }

    /// A method such as `get_Length` is an accessor, however it is written.
    pub fn has_special_name(&self) -> bool {
        let prefixes = ["get_", "set_", "add_", "remove_", "op_"];
        self.keyword == Keyword::Accessor || prefixes.iter().any(|it| self.name.starts_with(it))
    }

    pub fn type_parameter_names(&self) -> Vec<Name> {
        let names = self.type_parameters.iter().filter_map(Syntax::as_name);
        names.map(Name::from).collect()
    }

    pub fn nullable_parameters(&self) -> Vec<usize> {
        let is_nullable =
            |&index: &usize| self.parameters[index].mode.as_deref() == Some("nullable");
        (0..self.parameters.len()).filter(is_nullable).collect()
    }

    pub fn body(&self) -> Option<&Body> {
        match &self.code {
            Code::Body(body) => Some(body),
            _ => None,
        }
    }
}

impl ParameterSyntax {
    fn parse(syntax: &Syntax) -> Shaped<ParameterSyntax> {
        let Some([name, declared, rest @ ..]) = syntax.as_list() else {
            let why = "a parameter has a name and a type, as in (count System.Int32)";
            return Err(Malformed::because(syntax, why));
        };
        let mode = rest.first().and_then(Syntax::as_name);
        let mode = mode.filter(|it| ["out", "ref", "params", "nullable"].contains(it));
        let options = Options::parse_all(&rest[mode.iter().len()..], &["attribute", "default"])?;
        Ok(ParameterSyntax {
            place: name.clone(),
            name: member_name(name)?,
            declared: declared.clone(),
            mode: mode.map(String::from),
            default: options.only_part("default")?,
            attributes: options.parts("attribute"),
        })
    }
}

impl Body {
    fn new(form: &Syntax, formals: Vec<Syntax>, forms: &[Syntax]) -> Body {
        Body {
            form: form.clone(),
            formals,
            forms: forms.to_vec(),
        }
    }
}

/// Forms such as `(attribute ...)` and `(initial 0)`. Their keywords are known by name alone.
struct Options<'s>(&'s [Syntax]);

impl<'s> Options<'s> {
    /// Those at the start, and the forms after them. Only `attribute` may be repeated.
    fn parse(forms: &'s [Syntax], keywords: &[&str]) -> (Options<'s>, &'s [Syntax]) {
        let mut seen = Vec::new();
        let is_option = |form: &&'s Syntax| {
            form.as_named_list().is_some_and(|(keyword, _)| {
                let is_new = keyword == "attribute" || !seen.contains(&keyword);
                seen.extend(Some(keyword).filter(|&it| it != "attribute"));
                keywords.contains(&keyword) && is_new
            })
        };
        let (options, rest) = forms.split_at(forms.iter().take_while(is_option).count());
        (Options(options), rest)
    }

    fn parse_all(forms: &'s [Syntax], keywords: &[&str]) -> Shaped<Options<'s>> {
        match Options::parse(forms, keywords) {
            (options, []) => Ok(options),
            (_, [other, ..]) => malformed(other),
        }
    }

    fn find(&self, keyword: &str) -> Option<&'s Syntax> {
        (self.0.iter()).find(|it| it.as_named_list().is_some_and(|it| it.0 == keyword))
    }

    fn parts(&self, keyword: &str) -> Vec<Syntax> {
        let all = self.0.iter().filter_map(Syntax::as_named_list);
        all.filter(|it| it.0 == keyword)
            .flat_map(|it| it.1)
            .cloned()
            .collect()
    }

    fn only_part(&self, keyword: &str) -> Shaped<Option<Syntax>> {
        let only = |option| match operands(option)? {
            [only] => Ok(only.clone()),
            _ => malformed(option),
        };
        self.find(keyword).map(only).transpose()
    }

    /// `(get (self) body ...)` or its like, which must bind `count` names.
    fn body(&self, keyword: &str, count: usize) -> Shaped<Option<Code>> {
        let body =
            |option| match operands(option)? {
                [formals, forms @ ..] if list(formals)?.len() == count => Ok(Code::Body(
                    Body::new(option, list(formals)?.to_vec(), forms),
                )),
                _ => malformed(option),
            };
        self.find(keyword).map(body).transpose()
    }
}

fn member_name(syntax: &Syntax) -> Shaped<String> {
    match &*identifier(syntax)?.name {
        name if is_legal(name) => Ok(name.into()),
        _ => malformed(syntax),
    }
}

/// Reflection gives a meaning to these characters in a name.
fn is_legal(name: &str) -> bool {
    let is_special = |it: char| it.is_control() || it.is_whitespace() || ".,+&*[]\\`".contains(it);
    (1..=150).contains(&name.len()) && !name.contains(is_special)
}
