;; Each return from a mapping has a result of its own, which later returns neither change nor see.
(import (scheme base) (scheme write) (only (srfi 1) append-map filter-map list-tabulate))

(define (reenter mapping spoil!)
  (let ((again #f) (results '()))
    (let ((result (mapping (lambda (item)
                             (if (eqv? item 2) (call/cc (lambda (k) (set! again k) item)) item)))))
      (set! results (cons result results))
      (when (null? (cdr results))
        (spoil! result)
        (again 7))
      (write (reverse results))
      (newline))))

(define (spoil-list! items) (set-car! items 'changed))

(reenter (lambda (f) (map f '(1 2 3))) spoil-list!)
(reenter (lambda (f) (map (lambda (a b) (f a)) '(1 2 3) '(1 2 3))) spoil-list!)
(reenter (lambda (f) (filter-map f '(1 2 3))) spoil-list!)
(reenter (lambda (f) (append-map (lambda (item) (list (f item))) '(1 2 3))) spoil-list!)
(reenter (lambda (f) (list-tabulate 4 f)) spoil-list!)
(reenter (lambda (f) (vector-map f #(1 2 3))) (lambda (items) (vector-set! items 0 'changed)))
(reenter (lambda (f) (string-map (lambda (c) (integer->char (+ 48 (f (- (char->integer c) 48))))) "123"))
         (lambda (text) (string-set! text 0 #\x)))
