//! The simplifier, each time with the passes that clear up after it.

use insta::assert_snapshot;

use super::harness::after;

const ROUND: [&str; 3] = ["simplify", "prune", "shake"];

fn simplified(snippet: &str) -> String {
    after(&ROUND, snippet)
}

/// The first round inlines, which shows the second that an object doesn't escape.
fn simplified_twice(snippet: &str) -> String {
    after(&[ROUND, ROUND].concat(), snippet)
}

#[test]
fn constants_are_propagated_and_folded() {
    let snippet = "
(define width 6)
(define (f x)
  (let* ((area (* width 7)) (y x))
    (if (< area 50) (+ y area) 'large)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn what_overflows_or_fails_is_not_folded() {
    let snippet = "
(write (list (* 4611686018427387904 2) (quotient 1 0)))";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn small_procedures_are_inlined() {
    let snippet = "
(define (sq x) (* x x))
(define (f a b) (+ (sq a) (sq (car b))))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_procedure_with_one_call_is_moved() {
    let snippet = "
(define (total items sum)
  (let loop ((items items) (sum sum))
    (if (null? items) sum (loop (cdr items) (+ sum (car items))))))
(define (f items) (total items 0))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_known_procedure_argument_is_inlined() {
    let snippet = "
(define (twice g x) (g (g x)))
(define (f x) (twice cdr (twice (lambda (p) (car p)) x)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn inlining_keeps_the_order_of_effects() {
    let snippet = "
(define (noisy x) (write x) x)
(define (f) (list (read) (noisy 1) (noisy 2)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_pair_that_is_only_read_is_never_made() {
    let snippet = "
(define (f a b)
  (let ((p (cons a b))) (if (pair? p) (+ (car p) (cdr p)) 0)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_pair_that_escapes_is_read_again() {
    let snippet = "
(define (f a g)
  (let ((p (cons a a))) (g p) (car p)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_record_that_is_only_read_is_never_made() {
    let snippet = "
(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define (sum p) (+ (point-x p) (point-y p)))
(define (f a b) (sum (make-point a b)))
(write f)";
    assert_snapshot!(simplified_twice(snippet));
}

#[test]
fn a_rest_list_is_taken_apart() {
    let snippet = "
(define (add x . more) (if (null? more) x (+ x (car more))))
(define (f a b) (* (add a) (add a b)))
(write f)";
    assert_snapshot!(simplified_twice(snippet));
}

#[test]
fn multiple_values_are_taken_apart() {
    let snippet = "
(define (split n) (values (quotient n 10) (remainder n 10)))
(define (f n) (let-values (((tens units) (split n))) (+ tens units)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn branches_pass_their_values_to_a_join() {
    let snippet = "
(define (f a b)
  (let-values (((low high) (if (< a b) (values a b) (values b a))))
    (- high low)))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn negations_and_ors_leave_plain_tests() {
    let snippet = "
(define (f a b) (if (not (or (car a) b)) 'neither 'either))
(write f)";
    assert_snapshot!(simplified(snippet));
}

#[test]
fn a_search_of_a_private_literal_becomes_comparisons() {
    let snippet = "
(define (tested x) (if (memq x '(a b)) 1 2))
(define (returned x) (memq x '(a b)))
(write (list tested returned))";
    assert_snapshot!(simplified(snippet));
}
