;; Every after thunk runs, whatever the others do, and none can undo the failure.
(import (scheme base) (scheme process-context) (scheme write))

(define depth (make-parameter 0))

(define (within after thunk)
  (dynamic-wind list
                (lambda () (parameterize ((depth (+ (depth) 1))) (thunk)))
                (lambda () (write (depth)) (newline) (after))))

(define (nest afters)
  (if (null? afters)
      (error "first")
      (within (car afters) (lambda () (nest (cdr afters))))))

(call/cc
 (lambda (escape)
   (nest (list list (lambda () (exit 0)) (lambda () (escape #f)) (lambda () (error "second")) list))))
(display "not reached")
