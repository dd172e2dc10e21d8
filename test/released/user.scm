(import (scheme base) (scheme lazy) (scheme write) (srfi 69)
        (released language) (released interop) (released standard) (released packed) (released shipping))

(define-syntax show
  (syntax-rules ()
    ((_ expression ...)
     (begin (begin (write 'expression) (display " => ") (write expression) (newline)) ...))))

(define p (make-point 1 2.5))
(set-point-x! p 7)
(show (list (point? p) (point? 1) (point-x p) (point-y p))
      (let ((kept 1) (t 2)) (swap! kept t) (list kept t (my-or #f t)))
      (begin (next-ticket!) (list (point-x (next-ticket!)) (tickets)))
      (safely (point-x 5))
      (list (level) (with-level 2 (lambda () (raise 'stop))))
      (list (count-down 100000) (area 2) (area 2 3) (area 2 3 4) (deep-sum 300000) (first-negative '(1 -2 -3)))
      (list (sum-vector (fill-squares! (make-vector 4))) (describe-vector #(1 2)))
      constants
      (list (stream-head 3) (numbers "17") (total + 0 '(1 2))))

(show (list (larger 1 2.5) (words "a b  c") (hexadecimal -1) (squares 3) (sorted-by-length "ccc" "a" "bb"))
      (list (price "19.99") (price "2.50") (lookup "Ada") (first-line "one\ntwo") (parse-or "x" 'none))
      (list (shout "a" "b") Friday (moved 1)))

(show (list (length variables) (test-counts) (streams) (comparison 1 2)))

(define (look-up table . keys) (map (lambda (key) (hash-table-ref/default table key #f)) keys))
(show atoms ring
      (list (eq? (vector-ref shared 0) (vector-ref shared 1)) (tree-sum tree) (next!) (width) (force answer))
      (error-object-irritants failure)
      (look-up by-equal "one" '(t w o) 3 #(4.5) 'absent)
      (look-up by-identity 'one key (list 'key))
      (look-up by-text "ONE" "two" "three")
      (look-up by-number 1.0 2 300000 4)
      (look-up by-own 'symbol "text" 12 2.5 #\c '(1 (2)) #(1 2) #u8(1 2) (make-list 2000 0) 'absent)
      (begin (hash-table-set! by-own "text" 'again) (hash-table-size by-own))
      (postage 10))
