//! The table of special forms.

use base::diagnostic::{Code, Diagnostic};
use ir::LibraryName;
use parse::{Identifier, Kind, Syntax};

macro_rules! special_forms {
    ($($variant:ident $name:literal $usage:literal,)*) => {
        /// A keyword that `(feersum syntax)` exports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Special {
            $($variant,)*
        }

        impl Special {
            pub const ALL: &[Special] = &[$(Special::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Special::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Special> {
                match name {
                    $($name => Some(Special::$variant),)*
                    _ => None,
                }
            }

            pub fn usage(self) -> &'static str {
                match self {
                    $(Special::$variant => $usage,)*
                }
            }
        }
    };
}

special_forms! {
    And "and" "(and test ...)",
    Arrow "=>" "(cond (test => procedure) ...)",
    Begin "begin" "(begin form ...)",
    Case "case" "(case key ((datum ...) expression ...) ... (else expression ...))",
    CaseLambda "case-lambda" "(case-lambda ((parameter ...) body ...) ...)",
    ClrBase "clr-base" "(clr-base self (Name argument ...))",
    ClrCase "clr-case" "(clr-case type key ((Name ...) expression ...) ... (else expression ...))",
    ClrLambda "clr-lambda" "(clr-lambda ((name type) ...) result-type body ...)",
    ClrNamed "clr-named" "(member argument ... (clr-named parameter value) ...)",
    ClrNew "clr-new" "(clr-new (type argument ...) (Name value ...) ...)",
    ClrSend "clr-send" "(clr-send object step ...), where a step is Name or (Name argument ...)",
    ClrSignature "clr-signature" "(clr-signature (name parameter-type ...) result-type)",
    ClrTypeof "clr-typeof" "(clr-typeof type)",
    Cond "cond" "(cond (test expression ...) ... (else expression ...))",
    CondExpand "cond-expand" "(cond-expand (requirement form ...) ... (else form ...))",
    Define "define" "(define name value) or (define (name parameter ...) body ...)",
    DefineClrClass "define-clr-class"
        "(define-clr-class Name clause ...), where a clause is (extends type), (implements type ...), \
        (attribute (type argument ...) ...), (namespace Name), (abstract), (sealed), (field Name type option ...), \
        (property Name type option ...), (event Name type), \
        (constructor (self (name type) ...) [(base argument ...) or (this argument ...)] body ...), \
        (method (Name self (name type) ...) result-type body ...), override in the same way, \
        or members inside (static ...), (protected ...), (private ...), (virtual ...) or (abstract ...)",
    DefineProperty "define-property" "(define-property name key expression)",
    DefineRecordType "define-record-type"
        "(define-record-type name (constructor field ...) predicate (field accessor [modifier]) ...) or \
        (define-record-type name (fields field ...) clause ...)",
    DefineSyntax "define-syntax" "(define-syntax name transformer)",
    DefineValues "define-values" "(define-values (name ...) expression)",
    Do "do" "(do ((name value [step]) ...) (test result ...) command ...)",
    Ellipsis "..." "(syntax-rules () ((_ item ...) template))",
    Else "else" "(cond (test expression ...) ... (else expression ...))",
    IdentifierSyntax "identifier-syntax"
        "(identifier-syntax template) or (identifier-syntax (name template) ((set! name pattern) template))",
    If "if" "(if test consequent [alternative])",
    Include "include" "(include \"file\" ...)",
    IncludeCi "include-ci" "(include-ci \"file\" ...)",
    Lambda "lambda" "(lambda (parameter ...) body ...)",
    Let "let" "(let [name] ((name value) ...) body ...)",
    LetStar "let*" "(let* ((name value) ...) body ...)",
    LetStarValues "let*-values" "(let*-values (((name ...) expression) ...) body ...)",
    LetSyntax "let-syntax" "(let-syntax ((name transformer) ...) body ...)",
    LetValues "let-values" "(let-values (((name ...) expression) ...) body ...)",
    Letrec "letrec" "(letrec ((name value) ...) body ...)",
    LetrecStar "letrec*" "(letrec* ((name value) ...) body ...)",
    LetrecSyntax "letrec-syntax" "(letrec-syntax ((name transformer) ...) body ...)",
    LibraryName "%library-name" "(%library-name)",
    Or "or" "(or test ...)",
    Quasiquote "quasiquote" "`(datum ,expression ,@expression ...)",
    Quasisyntax "quasisyntax" "#`(template #,expression #,@expression ...)",
    Quote "quote" "(quote datum)",
    QuoteAmong "%quote-among" "(%quote-among name (symbol ...) \"message\" form ...)",
    Set "set!" "(set! name value)",
    SplicingLetSyntax "splicing-let-syntax" "(let-syntax ((name transformer) ...) form ...)",
    SplicingLetrecSyntax "splicing-letrec-syntax" "(letrec-syntax ((name transformer) ...) form ...)",
    Syntax "syntax" "#'template",
    SyntaxCase "syntax-case" "(syntax-case expression (literal ...) (pattern [guard] expression) ...)",
    SyntaxError "syntax-error" "(syntax-error \"message\" form ...)",
    SyntaxParameterize "syntax-parameterize" "(syntax-parameterize ((name transformer) ...) body ...)",
    SyntaxRules "syntax-rules"
        "(define-syntax name (syntax-rules (literal ...) ((_ pattern ...) template) ...))",
    Underscore "_" "(syntax-rules () ((_ _) template))",
    Unless "unless" "(unless test expression ...)",
    Unquote "unquote" "`(datum ,expression ...)",
    UnquoteSplicing "unquote-splicing" "`(datum ,@expression ...)",
    Unsyntax "unsyntax" "#`(template #,expression ...)",
    UnsyntaxSplicing "unsyntax-splicing" "#`(template #,@expression ...)",
    When "when" "(when test expression ...)",
    WithEllipsis "with-ellipsis" "(with-ellipsis ellipsis form ...)",
    WithSyntax "with-syntax" "(with-syntax ((pattern expression) ...) body ...)",
}

impl Special {
    /// Whether some code in it may never run.
    pub fn may_skip_its_code(self) -> bool {
        use Special::*;
        matches!(
            self,
            And | Case
                | CaseLambda
                | ClrCase
                | ClrLambda
                | Cond
                | Do
                | If
                | Lambda
                | Or
                | SyntaxCase
                | Unless
                | When
        )
    }
}

/// The part of a form that doesn't have the shape that the form needs.
pub struct Malformed {
    part: Syntax,
    /// Says more than the form's whole usage would.
    reason: Option<&'static str>,
}

/// The result of taking a form apart.
pub type Shaped<T> = Result<T, Malformed>;

impl Malformed {
    pub fn at(part: &Syntax) -> Malformed {
        let part = part.clone();
        Malformed { part, reason: None }
    }

    pub fn because(part: &Syntax, reason: &'static str) -> Malformed {
        let (part, reason) = (part.clone(), Some(reason));
        Malformed { part, reason }
    }

    /// `None` if the parser has already reported the part.
    pub fn explain(&self, keyword: &str, usage: &str) -> Option<Diagnostic> {
        let error = Diagnostic::new(Code::MalformedForm, format!("malformed `{keyword}`"));
        let note = (self.reason).map_or_else(|| format!("the form is {usage}"), String::from);
        let is_reported = matches!(self.part.kind, Kind::Error);
        (!is_reported).then(|| at(error, &self.part).note(note))
    }
}

/// Points a diagnostic at some syntax, and at the template that made it.
pub fn at(diagnostic: Diagnostic, syntax: &Syntax) -> Diagnostic {
    match &syntax.template {
        None => diagnostic.at(&syntax.span),
        Some(template) => {
            let diagnostic = diagnostic.label(&syntax.span, "in this use of a macro");
            if template.range().is_empty() {
                diagnostic
            } else {
                diagnostic.label(template, "from this part of a macro's template")
            }
        }
    }
}

pub fn malformed<T>(part: &Syntax) -> Shaped<T> {
    Err(Malformed::at(part))
}

pub fn list(syntax: &Syntax) -> Shaped<&[Syntax]> {
    syntax.as_list().map_or_else(|| malformed(syntax), Ok)
}

pub fn identifier(syntax: &Syntax) -> Shaped<&Identifier> {
    syntax.as_identifier().map_or_else(|| malformed(syntax), Ok)
}

/// The items after a form's keyword.
pub fn operands(form: &Syntax) -> Shaped<&[Syntax]> {
    list(form)?.get(1..).map_or_else(|| malformed(form), Ok)
}

/// The items of a list of exactly two.
pub fn two(syntax: &Syntax) -> Shaped<(&Syntax, &Syntax)> {
    match list(syntax)? {
        [first, second] => Ok((first, second)),
        _ => malformed(syntax),
    }
}

/// The names and values of `((name value) ...)`.
pub fn parse_bindings(bindings: &Syntax) -> Shaped<Vec<(&Syntax, &Syntax)>> {
    list(bindings)?.iter().map(two).collect()
}

/// `(feersum syntax)`, which exports the special forms. It has no module.
pub fn syntax_library_name() -> LibraryName {
    LibraryName::new(["feersum", "syntax"])
}

/// The shapes of a special form, as diagnostics give them.
pub fn special_form_usage(name: &str) -> Option<&'static str> {
    Special::named(name).map(Special::usage)
}
