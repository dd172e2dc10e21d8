;; Every use of a literal sees a change to it, however the program got hold of its parts.
(import (scheme base) (scheme write))

(define (show . values) (write values) (newline))

;; Through a variable.
(define seen '(start))
(define (visit! place)
  (if (memq place seen) 'old (begin (set-cdr! seen (cons place (cdr seen))) 'new)))
(let* ((first (visit! 'p)) (second (visit! 'p)))
  (show first second seen))

(let ((sizes '(1 2 3)))
  (list-set! sizes 1 20)
  (show (if (memv 20 sizes) 'found 'missed) (if (memv 2 sizes) 'found 'missed)))

;; Through the tail that one search gives, while a copy of it is only tested.
(define (vowel-tail letter) (memq letter '(a e i)))
(set-car! (vowel-tail 'e) 'y)
(show (if (vowel-tail 'y) 'found 'missed) (if (vowel-tail 'e) 'found 'missed))

(define (bump! key)
  (cond ((memv key '(1 5)) => (lambda (tail) (set-car! tail (+ key 1)) 'bumped))
        (else 'missed)))
(show (map bump! '(1 1 2)))

;; Through a procedure's result, an assignment, another object and an error.
(define (colours) '(red green))
(set-cdr! (colours) '())
(show (not (memq 'green (colours))) (length (colours)))

(define kept #f)
(let ((names '(a b)))
  (set! kept (vector names))
  (set-car! (vector-ref kept 0) 'c)
  (show (not (memq 'c names))))

(let ((names '(a b)))
  (guard (condition (#t (set-car! (car (error-object-irritants condition)) 'c)))
    (symbol->string names))
  (show (not (memq 'c names))))

;; Other readers, and other kinds of literal.
(define entries '((a . 1)))
(define numbers #(1 2))
(define text "abc")
(define bytes #u8(1 2))
(set-car! (car entries) 'b)
(vector-set! numbers 0 1.5)
(string-set! text 0 #\x)
(bytevector-u8-set! bytes 0 9)
(show (assq 'b entries) (vector-ref numbers 0) (string-ref text 0) (bytevector-u8-ref bytes 0))
(show (equal? text "abc") (apply list entries) (append entries '()))

;; Inlining makes no second object, and equal literals stay apart.
(define (greeting) "hello")
(define other "hello")
(string-set! (greeting) 0 #\j)
(show (greeting) other (eq? (greeting) (greeting)))

;; Each use of a macro has literals of its own.
(define-syntax fresh (syntax-rules () ((_) (cons "abc" '(1)))))
(define made (fresh))
(string-set! (car made) 0 #\x)
(set-car! (cdr made) 2)
(show made (fresh))
