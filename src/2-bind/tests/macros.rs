//! `syntax-rules` and hygiene.

use insta::assert_snapshot;

use super::show;

#[test]
fn hygiene() {
    let shown = show(
        "
(define-syntax either (syntax-rules () ((_ a b) (let ((t a)) (if t t b)))))
(let ((t 1) (if list)) (either #f (if t)))
(let ((x 1)) (let-syntax ((get (syntax-rules () ((_) x)))) (let ((x 2)) (list x (get)))))
(let ((f list)) (let-syntax ((f (syntax-rules () ((_ x) (f x x))))) (f 1)))
(letrec-syntax ((f (syntax-rules () ((_) 0) ((_ a . b) (list a (f . b)))))) (f 1 2))
(define-syntax else? (syntax-rules (else) ((_ else) #t) ((_ x) #f)))
(list (else? else) (let ((else 1)) (else? else)))
(define-syntax counter (syntax-rules () ((_ get) (begin (define (get) n) (define n 0)))))
(counter a)
(counter b)
(define n~1 'written)
(let ((x 1))
  (let-syntax ((m (syntax-rules ()
                    ((_ y) (let-syntax ((n (syntax-rules () ((_) (let ((x 2)) y))))) (n))))))
    (m x)))
",
    );
    assert_snapshot!(shown);
}

#[test]
fn patterns() {
    let shown = show(
        r#"
(define-syntax ends (syntax-rules () ((_ (a b ... c . d)) '(d c (b ...) a)) ((_ _) 'short)))
(list (ends (1 2 3 4 . 5)) (ends (1 2)) (ends (1)))
(define-syntax tail (syntax-rules () ((_ (a ... . b)) '(a ... . b))))
(list (tail (1 . 2)) (tail 3))
(define-syntax kinds (syntax-rules () ((_ 1 "s" #(a ...)) '(a ...)) ((_ . rest) 'rest)))
(list (kinds 1 "s" #(x y)) (kinds 1.0 "s" #()))
(define-syntax custom (syntax-rules etc () ((_ ... etc) '(... etc (etc etc)))))
(custom 1 2)
(define-syntax literal (syntax-rules (... _) ((_ ... _) '(_ ...)) ((_ a b) 'other)))
(list (literal ... _) (literal 1 2))
"#,
    );
    assert_snapshot!(shown);
}

#[test]
fn ellipses() {
    let shown = show(
        "
(define-syntax rows
  (syntax-rules ()
    ((_ (k v ...) ...) '((v ... ...) ((k v) ... ...) ((k (v ...) (k ...)) ...)))))
(rows (a 1 2) (b) (c 3))
(define-syntax product (syntax-rules () ((_ (x ...) (y ...)) '((x y ...) ...))))
(product (a b) (1 2 3))
(define-syntax define-tagger
  (syntax-rules ()
    ((_ name tag) (define-syntax name (syntax-rules () ((_ x (... ...)) '((tag x) (... ...))))))))
(define-tagger fruit f)
(fruit fig plum)
",
    );
    assert_snapshot!(shown);
}

#[test]
fn a_redefined_macro_applies_from_there_on() {
    let shown = show(
        "
(define-syntax m (syntax-rules () ((_) 1)))
(define (f) (m))
(define-syntax m (syntax-rules () ((_) 2)))
(define (g) (m))
",
    );
    assert_snapshot!(shown);
}
