//! The passes over the tree other than the simplifier.

use insta::assert_snapshot;
use ir::Expr;

use super::harness::{after, compile, show};

#[test]
fn a_procedure_that_is_passed_on_unchanged_leaves_the_recursion() {
    let snippet = "
(define (fold g sum items)
  (if (null? items) sum (fold g (g (car items) sum) (cdr items))))
(write fold)";
    assert_snapshot!(after(&["static arguments"], snippet));
}

#[test]
fn a_procedure_that_changes_stays_an_argument() {
    let snippet = "
(define (alternate g h n) (if (= n 0) (g) (alternate h g (- n 1))))
(write alternate)";
    assert_snapshot!(after(&["static arguments"], snippet));
}

#[test]
fn a_fold_is_specialised_to_its_procedure() {
    let snippet = "
(define (fold g sum items)
  (if (null? items) sum (fold g (g (car items) sum) (cdr items))))
(define (total items) (fold + 0 items))
(define (backwards items) (fold cons '() items))
(write (list total backwards))";
    assert_snapshot!(after(
        &["static arguments", "simplify", "prune", "shake"],
        snippet
    ));
}

#[test]
fn a_tree_recursion_is_unrolled_once() {
    let snippet = "
(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(write fib)";
    assert_snapshot!(after(&["unroll"], snippet));
}

#[test]
fn a_linear_recursion_is_not_unrolled() {
    let snippet = "
(define (factorial n) (if (= n 0) 1 (* n (factorial (- n 1)))))
(write factorial)";
    assert_snapshot!(after(&["unroll"], snippet));
}

#[test]
fn pruning_keeps_effects_and_what_may_fail() {
    let snippet = "
(define (f x)
  (let ((pure (cons x x)) (may-fail (car x)) (effect (vector (read) x)))
    (define (unused) (unused))
    x))
(write f)";
    assert_snapshot!(after(&["prune"], snippet));
}

/// A listing doesn't show the mark, so this lists the source of the calls that have it.
#[test]
fn tail_calls_are_marked_but_not_those_of_an_awaited_loop() {
    let snippet = "
(define (f g x)
  (g 'effect)
  (let loop ((x x)) (if (pair? x) (loop (cdr x)) (g 'awaited)))
  (if (g 'test) (g 'tail) (lambda () (g 'inner))))
(write f)";
    let (program, mut marked) = (compile(&["tail calls"], snippet), String::new());
    let lines = Vec::from_iter(snippet.trim().lines());
    for root in program.roots() {
        root.walk(&mut |expr| {
            if let Expr::Call(.., site) = *expr
                && let site = &program.module.sites[site]
                && site.is_tail_call
            {
                let columns = site.column as usize - 1..site.end_column as usize - 1;
                marked += &format!("{}\n", &lines[site.line as usize - 1][columns]);
            }
        });
    }
    assert_snapshot!(show(snippet, "marked as tail calls", marked));
}

#[test]
fn a_continuation_that_only_returns_is_not_captured() {
    let snippet = "
(define (search items found) (if (null? items) (found 0) (search (cdr items) found)))
(define (f items) (call/cc (lambda (k) (search items k))))
(define (g items) (call/cc (lambda (k) (list (search items k)))))
(write f) (write g)";
    assert_snapshot!(after(&["returns"], snippet));
}

#[test]
fn a_recursion_returns_several_values_without_an_object() {
    let snippet = "
(define (swapped n)
  (if (= n 0)
      (values 1 2)
      (call-with-values (lambda () (swapped (- n 1))) (lambda (a b) (values b a)))))
(call-with-values (lambda () (swapped (read))) (lambda (a b) (write b)))";
    assert_snapshot!(after(&["passed values", "simplify", "prune"], snippet));
}

#[test]
fn only_variables_that_get_numbers_are_packed() {
    let snippet = "
(define total 0)
(define latest #f)
(define (add! x) (set! total (+ total x)) (set! latest (* x 2)))
(define (counter n) (lambda () (set! n (+ n 1)) n))
(write add!) (write counter) (write latest)";
    assert_snapshot!(after(&["packed cells"], snippet));
}

#[test]
fn the_name_of_a_symbol_is_copied_only_if_it_could_be_kept() {
    let snippet = "
(define (f x) (list (string-ref (symbol->string x) 0) (symbol->string x)))
(write f)";
    assert_snapshot!(after(&["simplify"], snippet));
}
