;; Follows a comet among fixed stars. Every step makes and takes apart the library's records.
(import (scheme base) (scheme write) (numerics))

(define stars (list (vec 0.0 0.0 0.0) (vec 9.0 1.0 0.5) (vec -7.0 4.0 -2.0) (vec 1.0 -8.0 3.0)))

(define (pull position)
  (let loop ((stars stars) (sum (vec 0.0 0.0 0.0)))
    (if (null? stars)
        sum
        (let* ((offset (vec- (car stars) position))
               (distance (+ (norm offset) 0.25)))
          (loop (cdr stars) (vec+ sum (scale (/ 1.0 (* distance distance distance)) offset)))))))

(define (travel steps)
  (let loop ((count 0) (position (vec 2.0 0.0 0.0)) (velocity (vec 0.0 0.5 0.1)) (path 0.0))
    (if (= count steps)
        path
        (let ((velocity (vec+ velocity (scale 0.001 (pull position)))))
          (loop (+ count 1)
                (vec+ position (scale 0.001 velocity))
                velocity
                (+ path (* 0.001 (norm velocity))))))))

(write (round (travel 8000000)))
