//! The passes of the linker.

use insta::assert_snapshot;

use super::harness::{after, emitted};

#[test]
fn a_body_is_split_into_binding_groups() {
    let snippet = "
(define (f n)
  (define (ping k) (if (= k 0) limit (pong (- k 1))))
  (define (pong k) (ping k))
  (define (twice k) (* k 2))
  (define limit (+ n 1))
  (twice (ping n)))
(write f)";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn only_assigned_variables_get_cells() {
    let snippet = "
(define (counter count step)
  (lambda () (set! count (+ count step)) count))
(write counter)";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn only_early_uses_of_globals_are_checked() {
    let snippet = "
(define (early) (+ before after))
(define before (read))
(write (early))
(define after (read))
(write after)";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn only_early_uses_of_locals_are_checked() {
    let snippet = "
(define (f g)
  (define first (g (lambda () second)))
  (define second (g first))
  second)
(write f)";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn values_are_received_in_place() {
    let snippet = "
(define (f g)
  (call-with-values (lambda () (g)) (lambda (a b) (+ a b))))
(write f)";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn shaking_keeps_effects_and_what_they_reach() {
    let snippet = "
(define (used) 1)
(define (unused) (used))
(define pure (cons 1 2))
(define effect (read))
(write (used))";
    assert_snapshot!(after(&[], snippet));
}

#[test]
fn a_standard_procedure_is_adopted_for_calls_but_not_as_a_value() {
    let snippet = "
(define (f port) (call-with-port port read-char))
(write (list f call-with-port))";
    assert_snapshot!(emitted("-O1 --emit optimized", snippet));
}
