;; Operands of a size at which quadratic work would take many minutes.
(import (scheme base) (scheme write) (srfi 1) (srfi 13) (srfi 151) (srfi 158))

(define-syntax check
  (syntax-rules ()
    ((_ test ...) (begin (unless test (error "this is false" 'test)) ...))))

(define size 2000000)
(define big (quotient (expt 2 size) 7))
(define text (make-string size #\a))
(define pattern (string-append (make-string 500000 #\a) "b" (make-string 500000 #\a)))

(check (= big (list->bits (bits->list big)))
       (= big (bitwise-unfold (lambda (n) (= n size)) (lambda (n) (bit-set? n big)) (lambda (n) (+ n 1)) 0))
       (= (bit-count big) (generator-count values (gtake (make-bitwise-generator big) size)))
       (= (bit-count big) (bit-count (bit-field-reverse big 0 size)))
       (= big (string->number (number->string big 2) 2))
       (= (expt 7 1000) (gcd (* (expt 7 1000) (expt 3 340000)) (* (expt 7 2000) (expt 5 240000))))
       (not (string-contains text pattern))
       (not (string-contains-ci text pattern))
       (= 300000 (length (delete-duplicates (iota 300000))))
       (null? (lset-xor eqv? (iota 300000) (iota 300000))))
(display "done\n")
