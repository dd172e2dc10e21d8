//! The passes that keep numbers unboxed in objects, and across assemblies.

use insta::assert_snapshot;

use super::harness::{emitted, show};
use crate::support::Project;

#[test]
fn a_closure_holds_a_fixnum_unboxed() {
    let snippet = "
(define (f v) (let ((n (vector-length v))) (lambda (w) (vector-ref w n))))
(write f)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn a_packed_cell_is_read_and_written_unboxed() {
    let snippet = "
(define count 0)
(define (f) (set! count (+ count 1)))
(write f)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn a_vector_of_flonums_is_packed_and_one_of_pairs_is_not() {
    let snippet = "
(define sizes (make-vector 9 0.0))
(define names (make-vector 9 0))
(define (f x)
  (vector-set! names 0 (list x))
  (vector-set! sizes 0 (* 2.0 (vector-ref sizes 1))))
(write f)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn complex_numbers_are_unboxed() {
    let snippet = "
(import (scheme base) (scheme complex) (scheme write))
(define (f v)
  (let ((z (make-rectangular (inexact (vector-length v)) 1.0))) (real-part (+ z z))))
(write f)";
    assert_snapshot!(emitted("-O2 --emit lowered", snippet));
}

#[test]
fn flonums_cross_to_a_compiled_library_unboxed() {
    let library = "
(define-library (half) (export half) (import (scheme base))
  (begin (define (half x) (* x 0.5))))";
    let program = "(import (scheme base) (scheme write) (half)) (write (- (half 3.0)))";
    let project = Project::with(&[("lib/half.sld", library), ("main.scm", program)]);
    let listings = [
        "feersum build lib/half.sld --outputtype Lib -o Half.dll --emit lowered",
        "feersum build main.scm --reference Half.dll --emit lowered",
    ];
    let listings = listings.map(|line| project.run(line).succeeds().stdout);
    assert_snapshot!(show(
        &format!("{library}\n{program}"),
        "both, lowered",
        listings.join("\n")
    ));
}
