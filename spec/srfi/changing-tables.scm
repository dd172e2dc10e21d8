;; A walk visits each key that it started with and that is still there, once, whatever it does to the table.
(import (scheme base) (srfi 1) (srfi 27) (srfi 125) (spec showing))

(define (table-of size . arguments)
  (alist->hash-table (map (lambda (key) (cons key key)) (iota size)) (if (null? arguments) eqv? (car arguments))))

(define (walks-rightly? table)
  (let ((due (hash-table-keys table)) (fresh 1000) (right? #t))
    (hash-table-walk table
      (lambda (key value)
        (set! right? (and right? (pair? due) (= key (car due))))
        (set! due (delete key due))
        (do ((changes (random-integer 12) (- changes 1))) ((= changes 0))
          (let ((victim (random-integer 300)))
            (hash-table-delete! table victim fresh)
            (set! due (delete victim due))
            (set! fresh (+ fresh 1))
            (hash-table-set! table fresh 0)))))
    (and right? (null? due))))

(define (visited table change)
  (reverse (hash-table-fold table (lambda (key value keys) (change key) (cons key keys)) '())))

;; The table of `--prepack` must lose the key too.
(define name (string #\a))
(define names (alist->hash-table (list (cons name 1)) equal?))
(string-set! name 0 #\b)
(define other-names
  (let* ((name (string #\a)) (table (alist->hash-table (list (cons name 1)) equal?)))
    (string-set! name 0 #\b)
    table))

(show (every (lambda (size) (walks-rightly? (table-of size))) (iota 30 0 10))
      (every (lambda (size) (walks-rightly? (table-of size =))) (iota 30 0 10))
      (let ((table (table-of 7)))
        (visited table (lambda (key) (hash-table-delete! table key) (hash-table-set! table (+ key 10) 0))))
      (let ((table (table-of 500)))
        (visited table (lambda (key) (when (= key 0) (apply hash-table-delete! table (iota 497 1))))))
      (let ((table (table-of 5)))
        (visited table (lambda (key) (hash-table-clear! table) (hash-table-set! table 'a 0 'b 0 'c 0))))
      (let ((table (table-of 5)))
        (hash-table-find (lambda (key value) (hash-table-set! table (+ key 5) 0) #f) table (lambda () 'ended)))
      (hash-table-contains? names "b")
      (hash-table-contains? other-names "b")
      (hash-table-update! (table-of 1) 0 0)
      (hash-table-update!/default (table-of 1) 0 0 0)
      (hash-table-ref (table-of 1) 0 list 0))
