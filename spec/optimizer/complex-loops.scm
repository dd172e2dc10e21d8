;; Inexact complex numbers are unboxed in loops, with the results that boxed ones give.
(import (scheme base) (scheme complex) (scheme write))

(define (orbit start steps)
  (let loop ((z start) (count 0))
    (if (= count steps)
        (list z (real-part z) (magnitude z))
        (loop (+ (* z z) start) (+ count 1)))))

(for-each (lambda (start) (write (orbit start 3)) (newline))
          (list 0.5+0.25i (make-rectangular -1.0 -0.0) 1e100+1e100i +i 1/2 0.5 2))

(define (mixed x y)
  (let ((z (make-rectangular (* x 1.0) (* y 1.0))))
    (list (+ z 1.5) (- 1.5 z) (- z z) (* 2.0 z) (/ z 4.0) (imag-part (* z z)))))

(for-each (lambda (parts) (write (apply mixed parts)) (newline))
          '((1 2) (0.0 -0.0) (+inf.0 1) (1e200 1e200)))
