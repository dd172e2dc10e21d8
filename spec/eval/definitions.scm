;; Definitions are compiled together when one is needed, and nothing can tell.
(define (show . forms)
  (write (guard (error ((error-object? error) (error-object-message error)))
           (let loop ((forms forms))
             (let ((value (eval (car forms))))
               (if (null? (cdr forms)) value (loop (cdr forms)))))))
  (newline))
(define (save path . forms)
  (call-with-output-file path
    (lambda (port) (for-each (lambda (form) (write form port) (newline port)) forms))))
(define (load-forms . forms)
  (apply save "forms.scm" forms)
  `(load "forms.scm"))

;; The last definition or assignment wins, whichever kind it is.
(show (load-forms '(define a 1) '(define a 2) '(define b 1) '(define b (+ 1 1))
                  '(define c (+ 0 1)) '(define c 2) '(define d 1) '(set! d 2))
      '(list a b c d))
(show '(define-record-type point (make-point x y) point? (x x-of) (y y-of))
      '(define (y-of p) 'replaced)
      '(let ((p (make-point 1 2))) (list (x-of p) (y-of p))))

;; Code that is already compiled, or running, sees a definition at once.
(define call-later (eval '(lambda () (later))))
(eval '(define (later) 'found))
(show `(,call-later))
(save "again.scm" '(define (down n) 'new) '(define unused 0))
(show '(define (down n) (when (= n 2) (load "again.scm")) (if (= n 0) 'old (down (- n 1))))
      '(down 3))

;; A value is made once, of the datum's own objects, and with the macros and libraries of its time.
(define first (list 1))
(define second (list 2))
(show `(define p ',first) `(define q ',second) '(define r (list 1 2))
      '(define next (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
      `(list (eq? p ',first) (eq? q ',second) (eq? r r) (next) (next)))
(define (version n)
  `(define-library (version) (export v) (import (scheme base)) (begin (define v ,n))))
(show (version 1) '(import (version)) '(define-syntax m (syntax-rules () ((_) 'one)))
      '(define (early) (list v (m)))
      (version 2) '(define-syntax m (syntax-rules () ((_) 'two)))
      '(define (late) (list v (m)))
      '(list (early) (late)))
(show (load-forms '(define marked "\xFDD0;7") '(define padded "\xFDD0;07"))
      '(map string-length (list marked padded)))

;; An error stops a file at its form.
(show (load-forms '(define before 1) '(define (wrong) (if)) '(define after 1)))
(show 'before)
(show 'after)
(show (load-forms '(define early-value (cons 1)) '(define after 1)))
(show 'after)

;; A file is read once, and a continuation goes on from the form that captured it.
(save "outer.scm"
      '(define trail '()) '(define k #f)
      '(call-with-output-file "outer.scm" (lambda (port) (write '(set! trail (cons 'inner trail)) port)))
      '(load "outer.scm")
      '(call/cc (lambda (here) (set! k here)))
      '(define fresh (list 0))
      '(set! trail (cons fresh trail)))
(show '(begin (load "outer.scm")
              (when (< (length trail) 3) (k #f))
              (list trail (eq? (car trail) (cadr trail)))))

;; A file's procedures see its own version of an import, by whichever form it is defined.
(show (load-forms '(define (uses) (list (abs -1) (log 1) (exp (make-box 3))))
                  '(begin (define (abs n) 'own))
                  '(define-values (log) (values (lambda (n) 'logged)))
                  '(define-record-type box (make-box value) box? (value exp)))
      '(uses))
