;; The body of the library (numerics), which one configuration compiles apart. Flonums go to and from
;; these procedures unboxed there.

(define (halve x) (* x 0.5))
(define (difference a b) (- a b))
(define (within x low high) (cond ((< x low) low) ((> x high) high) (else x)))
(define (pick which a b) (if which (+ a 1) b))
(define (measure items) (inexact (length items)))
(define (through procedure x) (+ 1.0 (procedure (- x))))
(define (sum-down count x) (if (> count 0) (+ x (sum-down (- count 1) x)) x))
