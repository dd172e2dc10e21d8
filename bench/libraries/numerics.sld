;; Small numeric procedures, of the kind that a library offers and an optimizer would like to inline.
(define-library (numerics)
  (export clamp mix smooth-step fraction hypotenuse bell noise
          vec x-of y-of z-of vec+ vec- scale dot norm)
  (import (scheme base) (scheme inexact))
  (begin
    (define (clamp x low high) (cond ((< x low) low) ((> x high) high) (else x)))
    (define (mix a b t) (+ a (* t (- b a))))
    (define (fraction x) (- x (floor x)))
    (define (hypotenuse x y) (sqrt (+ (* x x) (* y y))))
    (define (bell x width) (/ 1.0 (+ 1.0 (/ (* x x) (* width width)))))

    (define (smooth-step low high x)
      (let ((t (clamp (/ (- x low) (- high low)) 0.0 1.0)))
        (* t t (- 3.0 (* 2.0 t)))))

    (define (scramble x y)
      (let ((seed (fraction (+ (* x 0.1031) (* y 0.0973)))))
        (fraction (* seed (+ seed 33.33) 71.0))))

    (define (noise x y)
      (let ((left (floor x))
            (top (floor y))
            (across (smooth-step 0.0 1.0 (fraction x))))
        (define (along row) (mix (scramble left row) (scramble (+ left 1.0) row) across))
        (mix (along top) (along (+ top 1.0)) (smooth-step 0.0 1.0 (fraction y)))))

    (define-record-type vector3 (vec x y z) vec? (x x-of) (y y-of) (z z-of))
    (define (vec+ a b) (vec (+ (x-of a) (x-of b)) (+ (y-of a) (y-of b)) (+ (z-of a) (z-of b))))
    (define (vec- a b) (vec (- (x-of a) (x-of b)) (- (y-of a) (y-of b)) (- (z-of a) (z-of b))))
    (define (scale k a) (vec (* k (x-of a)) (* k (y-of a)) (* k (z-of a))))
    (define (dot a b) (+ (* (x-of a) (x-of b)) (* (y-of a) (y-of b)) (* (z-of a) (z-of b))))
    (define (norm a) (sqrt (dot a a)))))
