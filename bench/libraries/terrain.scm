;; Sums the heights of an island that is made of noise. Only flonums cross to the library.
(import (scheme base) (scheme write) (numerics))

(define (height x y)
  (let octave ((count 0) (frequency 1.0) (weight 0.5) (sum 0.0))
    (if (< count 4)
        (octave (+ count 1)
                (* frequency 2.0)
                (* weight 0.5)
                (+ sum (* weight (noise (* x frequency) (* y frequency)))))
        (let ((shore (- 1.0 (smooth-step 3.0 8.0 (hypotenuse x y)))))
          (+ (clamp (* sum shore) 0.1 0.9)
             (mix 0.0 0.25 (bell (- x y) 0.5)))))))

(define (total size)
  (do ((row 0 (+ row 1))
       (sum 0.0 (do ((column 0 (+ column 1))
                     (sum sum (+ sum (height (mix -8.0 8.0 (/ (inexact column) size))
                                             (mix -8.0 8.0 (/ (inexact row) size))))))
                    ((= column size) sum))))
      ((= row size) sum)))

(write (round (total 3000)))
