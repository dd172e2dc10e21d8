;; Forms that differ only in their literals share code, and each must still have its own values.
(import (scheme base) (scheme eval) (scheme load) (scheme repl) (scheme file) (scheme write))
(define (show value) (write value) (newline))
(define base (environment '(scheme base)))

(show (map (lambda (n) (eval `(+ ,n 1) base))
           (list 1 2 -9223372036854775808 9223372036854775807 0.5 -0.0 +inf.0 1/2 (expt 10 30))))
(show (map (lambda (x) (eval `(list ',x ',x) base)) '(a |b c| || λ "" "text" #\a #t ())))
(show (map (lambda (key) (eval `(case ',key ((a) 1) ((2) 'two) (else "other")) base)) '(a 2 c)))
(show (map (lambda (n) (guard (e (#t (error-object-irritants e))) (eval `(vector-ref (vector 1) ,n) base)))
           '(0 7 8)))

;; Each evaluation has objects of its own, though its text is in the same place.
(define (load-text text)
  (call-with-output-file "form.scm" (lambda (port) (write-string text port)))
  (load "form.scm")
  (eval 'made (interaction-environment)))
(for-each (lambda (text)
            (let* ((first (load-text text)) (second (load-text text)))
              (show (list first (eq? first second)))))
          '("(define made (values \"text\"))" "(define made (values '(1 2)))"))
(delete-file "form.scm")
