//! Lowering, and the passes over lowered code.

use insta::assert_snapshot;

use super::harness::emitted;

#[test]
fn an_unoptimized_closure_has_an_environment() {
    let snippet = "
(define (adder a b) (lambda (x) (+ x a b)))
(write adder)";
    assert_snapshot!(emitted("-O0 --emit lowered", snippet));
}

#[test]
fn an_optimized_closure_is_flat() {
    let snippet = "
(define (adder a b) (lambda (x) (+ x a b)))
(write adder)";
    assert_snapshot!(emitted("-O1 --emit lowered", snippet));
}

#[test]
fn a_procedure_that_is_only_called_is_lifted() {
    let snippet = "
(define (scale factor items)
  (define (walk items)
    (if (null? items) '() (cons (* factor (car items)) (walk (cdr items)))))
  (walk items))
(write scale)";
    assert_snapshot!(emitted("-O1 --emit lowered", snippet));
}

#[test]
fn a_named_let_becomes_jumps() {
    let snippet = "
(define (last items)
  (let loop ((items items)) (if (pair? (cdr items)) (loop (cdr items)) items)))
(write last)";
    assert_snapshot!(emitted("-O1 --emit lowered", snippet));
}

#[test]
fn a_private_cell_becomes_a_register() {
    let snippet = "
(define (f x) (if (null? x) (set! x 0)) x)
(write f)";
    assert_snapshot!(emitted("-O1 --emit lowered", snippet));
}

#[test]
fn a_loop_over_a_vector_loses_its_checks() {
    let snippet = "
(define (clear! v)
  (let ((n (vector-length v)))
    (do ((i 0 (+ i 1))) ((>= i n)) (vector-set! v i #f))))
(write clear!)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn flonums_are_unboxed() {
    let snippet = "
(define (f v) (let ((x (inexact (vector-length v)))) (+ (* x x) 0.5)))
(write f)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn a_failed_guess_and_an_overflow_go_to_cold_code() {
    let snippet = "
(define (next v i) (vector-ref v (+ i 1)))
(write next)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn large_frames_share_the_code_that_saves_them() {
    let snippet = "
(define (f g a b c d e h i j) (g) (let ((k (g))) (g) (g (list a b c d) (list e h i j) k)))
(write f)";
    let listing = emitted("-O1 --emit il", snippet);
    let own_method = listing
        .split("\n\n")
        .find(|it| it.starts_with(".method object Code::f("));
    assert_snapshot!(own_method.unwrap());
}

#[test]
fn a_recursion_that_builds_a_list_becomes_a_loop() {
    let snippet = "
(define (copy items) (if (null? items) '() (cons (car items) (copy (cdr items)))))
(write copy)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}
