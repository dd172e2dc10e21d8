//! The code that each special form becomes.

use insta::assert_snapshot;

use super::{Files, MAIN, show};

#[test]
fn conditionals() {
    let shown = show(
        r#"
(define (f a b)
  (list (and) (and a b) (or) (or a b) (when a b) (unless a b)
        (cond (a) (b => car) ((f b a) 1 2) (else 3))
        (case a ((1 x) 2) (() 3) ((#\c) => list) (else => list))
        (let ((else #f) (=> 1)) (cond (else => 2)))))
"#,
    );
    assert_snapshot!(shown);
}

#[test]
fn local_bindings() {
    let shown = show(
        "
(let ((x 1)) (let ((x 2) (y x)) (let* ((x y) (x x)) x)))
(let car ((x (car '(1)))) (car x))
(do ((i 0 (+ i 1)) (j 1)) ((= i j) i) (set! j 2))
(letrec* ((a (list 1)) (b (lambda () a))) b)
(letrec ((a (list 1)) (b (lambda () a))) b)
(let ((a 1)) (let-values (((a . b) a) (c a)) c))
(let*-values (((a) 1) ((a) a)) a)
(case-lambda ((a) a) ((a . b) b))
",
    );
    assert_snapshot!(shown);
}

#[test]
fn bodies() {
    let shown = show(
        "
(define (f define-values)
  (define (even n) (odd n))
  (even 1)
  (begin (define (odd n) (even n)))
  (cond-expand (r7rs (define chosen 1)) (else))
  (define-values chosen))
(define-values (a . b) (values 1 2))
",
    );
    assert_snapshot!(shown);
}

#[test]
fn quotation() {
    let shown = show(
        r#"
(define x '(a "b" #(c) . #0=(d . #0#)))
'(#1=(a) #1#)
`(a (b c) #(d))
`(a ,x ,@x b . ,x)
`(,@x)
`#(a ,x)
`(a `(b ,(c ,x) ,@(d ,@x)))
(let ((unquote 1)) `(a ,x))
"#,
    );
    assert_snapshot!(shown);
}

#[test]
fn records() {
    let shown = show(
        "
(define-record-type point (point y x) point? (x px set-px!) (y py) (z pz))
(let ()
  (define-record-type cell (make-cell v) cell? (v cell-v))
  make-cell)
",
    );
    assert_snapshot!(shown);
}

#[test]
fn redefinition() {
    let shown = show(
        "
(define (early) (cdr '(1)))
(define (late) (car '(1)))
(early)
(define old-cons cons)
(define (cons a b) (old-cons b a))
(define (cdr x) x)
(define (car x) x)
(when 1 2)
(define (when a b) (when b a))
(define old-cons 1)
",
    );
    assert_snapshot!(shown);
}

#[test]
fn sites_are_uses_and_name_the_procedure() {
    let text = "(define-syntax first (syntax-rules () ((_ x) (car x))))
(define (f é) (let loop () (first é)))";
    let (units, _) = Files(&[(MAIN, text)]).bind();
    let sites = units[0].module.sites.iter();
    let places: Vec<_> = sites
        .map(|it| (it.line, it.column, it.procedure.as_deref()))
        .collect();
    assert_eq!(places, [1, 15, 28, 35].map(|column| (2, column, Some("f"))));
}
