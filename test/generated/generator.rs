//! Makes a program from a seed, by filling the holes of the grammar's templates.

use fastrand::Rng;

use super::grammar::{Filling, Grammar, Piece, Rule, Template};

/// What `U`, `V` and `W` stand for. The repeated kinds are those that the optimizer knows most about.
const DATA_KINDS: &[&str] = &[
    "int", "int", "int", "int", "flo", "flo", "real", "real", "real", "num", "atom", "any", "any",
    "bool", "char", "list", "pair", "vector", "string",
];

/// Top-level forms, whose names no other seed's program uses. They are cut in two at random.
pub fn program(grammar: &Grammar, seed: u64) -> [String; 2] {
    let mut generator = Generator {
        grammar,
        random: Rng::with_seed(seed),
        scope: Vec::new(),
        seed,
        instances: 0,
    };
    let mut forms = generator.forms();
    if !generator.random.bool() {
        forms = vec![format!("(run (lambda ()\n{}))", forms.join("\n"))];
    }
    let (early, late) = forms.split_at(generator.random.usize(..=forms.len()));
    [early, late].map(|forms| format!("\n(note '(seed {seed}))\n{}\n", forms.join("\n")))
}

struct Generator<'a> {
    grammar: &'a Grammar,
    random: Rng,
    scope: Vec<Variable>,
    seed: u64,
    instances: usize,
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: String,
    is_assignable: bool,
}

#[derive(Clone, Copy)]
struct Limits {
    /// Roughly how many more rules may be used.
    size: usize,
    is_pure: bool,
}

impl Limits {
    fn of_size(size: usize) -> Limits {
        Limits {
            size,
            is_pure: false,
        }
    }
}

/// What the `$` names and the capital letters stand for in one use of a template.
struct Instance {
    name_prefix: String,
    kinds: Vec<(char, String)>,
    assigned: Option<Variable>,
}

impl Instance {
    fn kind(&self, pattern: &str) -> String {
        let named = pattern.replace('$', &self.name_prefix);
        (self.kinds.iter()).fold(named, |text, (letter, kind)| text.replace(*letter, kind))
    }

    fn variable(&self, binding: &str) -> Variable {
        let (name, kind) = binding.split_once(':').expect("a name and a kind");
        Variable {
            name: format!("{}{name}", self.name_prefix),
            kind: self.kind(kind.trim_end_matches('!')),
            is_assignable: kind.ends_with('!'),
        }
    }
}

impl Generator<'_> {
    fn forms(&mut self) -> Vec<String> {
        let mut forms: Vec<_> = (0..self.random.usize(1..=3))
            .map(|_| self.by_rule("definition", Limits::of_size(12)))
            .collect();
        let defined = self.scope.len();
        let mut shown = vec![self.expression("any", Limits::of_size(16))];
        self.scope.truncate(defined);
        for _ in 0..self.random.usize(2..=4) {
            shown.extend(self.call("any", Limits::of_size(3)));
        }
        let assigned = self.scope.iter().filter(|it| it.is_assignable);
        shown.extend(assigned.map(|it| it.name.clone()));
        forms.extend(shown.iter().map(|it| format!("(attempt (lambda () {it}))")));
        forms
    }

    fn expression(&mut self, kind: &str, limits: Limits) -> String {
        let shortcut = match limits.size {
            0 if self.random.u8(..4) > 0 => self.reference(kind, limits),
            1.. if !limits.is_pure && self.random.u8(..4) == 0 => self.call(kind, limits),
            _ => None,
        };
        shortcut.unwrap_or_else(|| self.by_rule(kind, limits))
    }

    fn reference(&mut self, kind: &str, limits: Limits) -> Option<String> {
        // A pure rule may call the procedure that it is given, and one in a variable may not be pure.
        let is_pure = |it: &Variable| !it.is_assignable && signature(&it.kind).is_none();
        let fits = |it: &Variable| is_within(&it.kind, kind) && (is_pure(it) || !limits.is_pure);
        Some(self.variable(fits)?.name)
    }

    /// Prefers the variables that were bound last, so that few go unused.
    fn variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let fitting: Vec<_> = self.scope.iter().filter(|it| fits(it)).collect();
        let last = fitting.len().checked_sub(1)?;
        let index = self.random.usize(..=last).max(self.random.usize(..=last));
        Some(fitting[index].clone())
    }

    fn call(&mut self, kind: &str, limits: Limits) -> Option<String> {
        let Variable {
            name, kind: callee, ..
        } = self.variable(|it| {
            signature(&it.kind)
                .is_some_and(|(_, result)| kind == "effect" || is_within(result, kind))
        })?;
        let parameters = signature(&callee)?.0.split_terminator(',');
        let operands: String = parameters.map(|it| format!(" {{~{it}}}")).collect();
        let text = match self.random.u8(..16) {
            0 => format!("(apply {name} (list{operands}))"),
            1 => format!("((opaque {name}){operands})"),
            _ => format!("({name}{operands})"),
        };
        Some(self.instantiate(&Template::parse(&text), kind, limits))
    }

    fn by_rule(&mut self, kind: &str, limits: Limits) -> String {
        let section = match kind {
            _ if signature(kind).is_some() => "U->T",
            _ if limits.size > 1 && is_within(kind, "any") && self.random.bool() => "T",
            _ => kind,
        };
        let can_assign = self.scope.iter().any(|it| it.is_assignable);
        let fits = |rule: &&Rule| {
            let branches = rule.template.branches();
            (rule.is_pure || !limits.is_pure)
                && (can_assign || rule.template.count(&[Filling::Assignable]) == 0)
                && (branches == 0) == (limits.size == 0)
        };
        let rules: Vec<_> = self.grammar.rules(section).iter().filter(fits).collect();
        let tickets = rules
            .iter()
            .flat_map(|it| std::iter::repeat_n(it, it.weight as usize));
        match self.random.choice(tickets.collect::<Vec<_>>()) {
            Some(rule) => self.instantiate(&rule.template, kind, limits),
            None if limits.size > 0 => self.expression(kind, Limits { size: 0, ..limits }),
            None => self
                .reference(kind, limits)
                .unwrap_or_else(|| panic!("no leaf is a {kind}")),
        }
    }

    fn instantiate(&mut self, template: &Template, kind: &str, limits: Limits) -> String {
        let instance = self.instance(template, kind);
        let mut sizes = self.shares(limits.size.saturating_sub(1), template.branches());
        let operands = template.count(&[Filling::Operand]);
        let mut operands_are_pure = vec![true; operands.saturating_sub(1)];
        operands_are_pure.insert(self.random.usize(..operands.max(1)), false);

        let mut text = String::new();
        for piece in &template.0 {
            match piece {
                Piece::Text(part) => text += &part.replace('$', &instance.name_prefix),
                Piece::Choice(parts) => {
                    let part = self.random.choice(parts).expect("a choice");
                    text += &part.replace('$', &instance.name_prefix)
                }
                Piece::Defines(bindings) => self.bind(&instance, bindings),
                Piece::Hole {
                    filling: Filling::Assignable,
                    ..
                } => {
                    text += &instance.assigned.as_ref().expect("a variable").name;
                }
                Piece::Hole {
                    filling,
                    kind,
                    bindings,
                } => {
                    let size = if *filling == Filling::Leaf {
                        Some(0)
                    } else {
                        sizes.pop()
                    };
                    let is_pure = match filling {
                        Filling::Operand => operands_are_pure.pop() == Some(true),
                        Filling::Pure | Filling::Leaf => true,
                        Filling::Anything | Filling::Assignable => false,
                    };
                    let limits = Limits {
                        size: size.expect("a share"),
                        is_pure: is_pure || limits.is_pure,
                    };
                    text += &self.fill(&instance, kind, bindings, limits);
                }
            }
        }
        text
    }

    fn fill(
        &mut self,
        instance: &Instance,
        kind: &str,
        bindings: &[String],
        limits: Limits,
    ) -> String {
        if kind == "definition" {
            // What it defines stays in scope until the hole around it is filled.
            return self.by_rule(
                kind,
                Limits {
                    size: limits.size.max(1),
                    ..limits
                },
            );
        }
        let outer = self.scope.len();
        self.bind(instance, bindings);
        let text = self.expression(&instance.kind(kind), limits);
        self.scope.truncate(outer);
        text
    }

    fn bind(&mut self, instance: &Instance, bindings: &[String]) {
        self.scope
            .extend(bindings.iter().map(|it| instance.variable(it)));
    }

    fn instance(&mut self, template: &Template, wanted: &str) -> Instance {
        self.instances += 1;
        let mut kinds = match signature(wanted) {
            Some((parameter, result)) => vec![('T', result.into()), ('U', parameter.into())],
            None => vec![('T', wanted.into()), ('U', self.data_kind(wanted))],
        };
        kinds.extend(['V', 'W'].map(|letter| (letter, self.data_kind(wanted))));
        let assigns = template.count(&[Filling::Assignable]) > 0;
        let assigned = self.variable(|it| assigns && it.is_assignable);
        kinds.extend(assigned.iter().map(|it| ('A', it.kind.clone())));
        let name_prefix = format!("s{}.{}", self.seed, self.instances);
        Instance {
            name_prefix,
            kinds,
            assigned,
        }
    }

    fn data_kind(&mut self, wanted: &str) -> String {
        let related = match self.random.u8(..4) {
            0 if is_within(wanted, "any") => Some(wanted.into()),
            1 => self
                .variable(|it| is_within(&it.kind, "any"))
                .map(|it| it.kind),
            _ => None,
        };
        related.unwrap_or_else(|| DATA_KINDS[self.random.usize(..DATA_KINDS.len())].into())
    }

    fn shares(&mut self, total: usize, parts: usize) -> Vec<usize> {
        let mut cuts: Vec<_> = (1..parts).map(|_| self.random.usize(..=total)).collect();
        cuts.extend([0, total]);
        cuts.sort_unstable();
        cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

/// The parameters and the result, if `kind` is that of a procedure.
fn signature(kind: &str) -> Option<(&str, &str)> {
    kind.rsplit_once("->")
}

/// Whether every value of `kind` is one of `wanted` too.
fn is_within(kind: &str, wanted: &str) -> bool {
    let wider = match kind {
        _ if kind == wanted => return true,
        _ if signature(kind).is_some() => return false,
        "never" => return signature(wanted).is_none(),
        "any" | "effect" | "definition" => return false,
        "count" | "index" => "int",
        "int" | "flo" => "real",
        "real" => "num",
        "num" | "bool" | "char" | "symbol" => "atom",
        _ => "any",
    };
    is_within(wider, wanted)
}
