;; A callback that can't unwind the stack borrows its caller's machine. Nothing may show that it does.
(import (scheme base) (scheme write) (feersum builtin clr)
        (prefix (clr System.Collections.Generic.List System.Int32) ints.)
        (only (clr System.Int32) Parse)
        (only (clr System.Linq.Enumerable) Select ToList))

(define-syntax show
  (syntax-rules ()
    ((_ expression)
     (begin
       (write (guard (error ((error-object? error) (list 'raised (error-object-message error)))
                            (else (list 'thrown error)))
                expression))
       (newline)))))

(define numbers (ints.new '(3 1 2)))
(define sum 0)
(show (begin (ints.ForEach numbers (lambda (n) (set! sum (+ sum n)))) sum))
(show (begin (ints.Sort numbers (lambda (a b) (- b a))) (clr->list numbers)))

;; Errors of Scheme's and of .NET's reach the caller's handler.
(show (ints.FindIndex numbers (lambda (n) (car n))))
(show (ints.FindIndex numbers (lambda (n) (Parse "many"))))

;; The caller's handler runs only after .NET's frames have been left.
(show (call/cc
       (lambda (return)
         (with-exception-handler (lambda (error) (return (error-object-irritants error)))
                                 (lambda () (ints.FindIndex numbers (lambda (n) (vector-ref n 0))))))))

;; A wind that it enters is left, once.
(define left 0)
(show (ints.ForEach numbers
                    (lambda (n) (dynamic-wind (lambda () #f) (lambda () (car n)) (lambda () (set! left (+ left 1)))))))
(show left)

;; It sees the parameters of the place that made the delegate.
(define port (open-output-string))
(define later (parameterize ((current-output-port port)) (Select numbers (lambda (n) (write-char #\x) n))))
(show (clr->list (ToList later)))
(show (get-output-string port))
