;; Faults that aren't a primitive's are error objects too.
(import (scheme base) (scheme case-lambda) (scheme write))

(define (show thunk)
  (write (guard (condition ((error-object? condition) condition)) (thunk)))
  (newline))

(define (call procedure . arguments) (apply procedure arguments))
(define (two a b) a)
(define some (case-lambda ((a) a) ((a b c . rest) b)))

(show (lambda () (call two 1)))
(show (lambda () (call two 1 2 3 4 5 6 7 8)))
(show (lambda () (call some 1 2)))
(show (lambda () (call car)))
(show (lambda () (call 5)))
(show (lambda () (call assoc 1 '(2))))
(show (lambda () (call member 1 2)))
(show (lambda () (+ 1 (call values 1 2))))
(show (lambda () (with-exception-handler list (lambda () (error "ignored:" 1 2)))))

(show (lambda () later))
(show (lambda () (later-procedure)))
(show (lambda ()
        (define (peek) second)
        (define first (peek))
        (define second 2)
        first))
(define later 1)
(define (later-procedure) 2)
(show (lambda () (list later (later-procedure))))

;; However many handlers return in turn, the error names what was first raised.
(show (lambda ()
        (with-exception-handler list (lambda () (with-exception-handler list (lambda () (raise 'first)))))))
