;; Each probe is a name, a procedure that changes some state of the standard libraries, and one
;; that looks at it.
(define-library (probes)
  (export all)
  (import (scheme base) (srfi 27) (srfi 64) (srfi 128)
          (only (srfi 18) join-timeout-exception? make-thread thread-join!)
          (only (feersum builtin script) pretty-line-length))
  (begin
    (define-record-type first (make-first) first?)
    (define-record-type second (make-second) second?)

    (define (register! type?)
      (comparator-register-default! (make-comparator type? (lambda (a b) #t) #f (lambda (a) 7))))

    (define (raised-by thunk) (guard (raised (else raised)) (thunk)))
    (define (message-of thunk) (error-object-message (raised-by thunk)))
    (define (time-out) (thread-join! (make-thread list) 0))
    (define (lack-runner) (parameterize ((test-runner-current #f)) (test-runner-get)))

    (define (all)
      (list (list 'comparators
                  (lambda () (register! first?))
                  (lambda () (=? (make-default-comparator) (make-first) (make-first))))
            (list 'hashes
                  (lambda () (register! second?))
                  (lambda () (= (default-hash (make-second)) 7)))
            (list 'random
                  (lambda () (random-integer 10) (random-real))
                  (lambda () (random-source-state-ref default-random-source)))
            (list 'runner
                  (lambda () (test-begin "unfinished"))
                  (lambda () (test-runner? (test-runner-current))))
            (list 'factory
                  (lambda () (test-runner-factory test-runner-null))
                  (lambda () (eq? (test-runner-factory) test-runner-null)))
            (list 'line-length
                  (lambda () (pretty-line-length 5))
                  pretty-line-length)
            (list 'message
                  (lambda () (string-fill! (message-of lack-runner) #\x))
                  (lambda () (string-copy (message-of lack-runner))))
            (list 'timeout
                  (lambda () (string-fill! (message-of time-out) #\x))
                  (lambda ()
                    (list (string-copy (message-of time-out)) (join-timeout-exception? (raised-by time-out)))))))))
