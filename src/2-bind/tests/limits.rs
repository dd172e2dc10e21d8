//! Large programs are bound, and those past a limit are refused.

use base::diagnostic::Code;

use super::codes;
use crate::binder::MAX_DEPTH;

fn with_macro(rules: &str, form: &str) -> Vec<Code> {
    codes(&format!(
        "(define-syntax m (syntax-rules () {rules})) {form}"
    ))
}

#[test]
fn large_programs() {
    let deep = "(let ((x (list x))) ".repeat(5000) + "x" + &")".repeat(5000);
    assert_eq!(codes(&format!("(define x 1) {deep}")), []);
    let definitions = (0..5000).map(|n| format!("(define (f{n}) (f{}))", n / 2));
    assert_eq!(codes(&definitions.collect::<String>()), []);
    assert_eq!(codes(&format!("'({})", "1 ".repeat(150_000))), []);
}

#[test]
fn macros_that_never_end() {
    let rules = [
        "((_ x) (m x))",
        "((_ x) (list (m x)))",
        "((_ x) (m (x x)))",
        "((_ x ...) (m x ... x ...))",
        "((_ x) (begin (m x) (m x)))",
        "((_ x) (define (x) (m x) 1))",
        "((_ x) (let () (define-syntax n (syntax-rules () ((_) (m x)))) (n)))",
    ];
    for rule in rules {
        assert_eq!(with_macro(rule, "(m a)"), [Code::ExpansionLimit], "{rule}");
    }
}

#[test]
fn macros_that_double_and_end() {
    let steps = "1 ".repeat(60);
    for last in [
        "x",
        "'x",
        "`x",
        "(cond-expand (x 1))",
        "(let-syntax ((n (syntax-rules () ((_) x)))) 1)",
    ] {
        let rules = format!("((_ () x) {last}) ((_ (a . b) x) (m b (and x x)))");
        assert_eq!(
            with_macro(&rules, &format!("(m ({steps}) 1)")),
            [Code::ExpansionLimit],
            "{last}"
        );
    }
}

#[test]
fn flat_forms_that_nest_too_deeply() {
    let many = |item: &str| item.repeat(MAX_DEPTH as usize + 1);
    let forms = [
        format!("(and {})", many("1 ")),
        format!("(or {})", many("1 ")),
        format!("(cond {})", many("(1 2)")),
        format!("(case 1 (({}) 2))", many("1 ")),
        format!("(let*-values ({}) 1)", many("(a 1)")),
    ];
    for form in forms {
        assert_eq!(codes(&form), [Code::ExpansionLimit]);
    }
}
