;; A constant in a pattern matches what is `equal?` to it, and one in `case` what is `eqv?`.
(import (scheme base) (scheme write))

(define (show . values) (write values) (newline))

(define-syntax kind
  (syntax-rules ()
    ((_ 0) 'exact-zero)
    ((_ 0.0) 'zero)
    ((_ -0.0) 'minus-zero)
    ((_ +nan.0) 'nan)
    ((_ #(-0.0 +nan.0)) 'vector)
    ((_ 1/2) 'half)
    ((_ 100000000000000000000) 'big)
    ((_ anything) 'other)))
(show (kind 0) (kind -0) (kind 0.0) (kind -0.0) (kind #i0) (kind +nan.0) (kind -nan.0) (kind +inf.0))
(show (kind #(-0.0 +nan.0)) (kind #(0.0 +nan.0)) (kind 2/4) (kind 0.5) (kind #e1e20) (kind 1e20))

(define (classify number)
  (case number ((0) 'exact-zero) ((0.0) 'zero) ((-0.0) 'minus-zero) ((+nan.0) 'nan) (else 'other)))
(show (classify 0) (classify 0.0) (classify (- 0.0)) (classify (/ 0.0 0.0)) (classify 1.0))
(show (map classify '(0 0.0 -0.0 +nan.0 1.0)))

(define (find number) (if (memv number '(-0.0 +nan.0)) 'found 'missed))
(show (find 0.0) (find -0.0) (find (/ 0.0 0.0)) (map find '(0.0 -0.0 +nan.0)))
(show (eqv? 0.0 -0.0) (equal? 0.0 -0.0) (eqv? +nan.0 +nan.0) (= 0.0 -0.0) (= +nan.0 +nan.0))
(show 0.0 -0.0 '(0.0 -0.0) (* -1.0 0.0) (+ -0.0 -0.0) (- 0.0 0.0))
