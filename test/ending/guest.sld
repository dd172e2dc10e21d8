(define-library (guest)
  (export fail next-char say write-unclosed)
  (import (scheme base) (scheme file) (scheme write))
  (begin
    (define (fail)
      (dynamic-wind list (lambda () (error "boom")) (lambda () (display "left "))))
    (define (next-char) (read-char))
    (define (say value) (display value))
    (define (write-unclosed) (write-string "kept" (open-output-file "unclosed")))))
