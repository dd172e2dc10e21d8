//! Code that sandboxes share, and that their hosts call.

use backend::{Options, Stage};
use insta::assert_snapshot;
use ir::OutputKind;

use super::harness::{emitted, listed};

#[test]
fn a_run_copies_only_the_literals_that_could_be_changed() {
    let snippet = r#"
(define (f x)
  (let ((both "twice"))
    (if (and (memq x '(a b c d e f g h i)) (string=? x "compared") (string=? x both))
        (list both both '#0=(1 . #0#) #u8(1) 100000000000000000000)
        (list-ref '("inside") x))))"#;
    assert_snapshot!(listed(Options::shared(), Stage::Optimized, snippet));
}

#[test]
fn only_a_procedure_that_escapes_or_makes_one_needs_the_run() {
    let snippet = "
(lambda (items)
  (define (count items) (if (null? items) '() (list (count (car items)) (count (cdr items)))))
  (define (wrap items) (if (null? items) (lambda () #t) (list (wrap (cdr items)))))
  (cons (count items) (wrap items)))";
    let options = Options {
        level: ir::Level::O1,
        ..Options::shared()
    };
    assert_snapshot!(listed(options, Stage::Lowered, snippet));
}

#[test]
fn only_a_procedure_that_is_given_out_and_computes_has_a_number_entry() {
    let snippet = "
(define (scale x) (* x 1.5))
(define (same? a b) (eq? (car a) b))
(list (lambda (y) (* y 2.5)))";
    let options = Options {
        is_called_by_host: true,
        ..Options::optimized(OutputKind::Evaluated)
    };
    assert_snapshot!(listed(options, Stage::Lowered, snippet));
}

#[test]
fn a_program_that_has_no_sandboxes_reads_a_standard_librarys_state_directly() {
    let snippet = "
(import (scheme write) (srfi 27))
(write (random-real))";
    assert_snapshot!(emitted("--emit optimized", snippet));
}

#[test]
fn a_standard_library_copies_a_literal_that_it_gives_out() {
    let snippet = r#"
(define (f x)
  (cond ((memq x '(a b c d e f g h i)) '(quoted))
        ((symbol? x) (error "given out" x))
        (else (%wrong-type 'f "only read" x))))"#;
    let options = Options::optimized(OutputKind::Standard);
    assert_snapshot!(listed(options, Stage::Optimized, snippet));
}
