;; spec: bounded space
;; A stream that fibers could share keeps none of the promises that it has passed through.
(import (scheme base) (scheme write) (srfi 41) (feersum builtin fibers))

(define-stream (skip n) (if (= n 0) (stream 'end) (skip (- n 1))))
(define-stream (same items) items)
(define items (skip 2000000))

(write (list (join (spawn (lambda () (stream-car (same items))))) (stream-car items)))
