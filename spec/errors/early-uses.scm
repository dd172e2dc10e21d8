;; Reading or assigning a variable before its definition has run is an error that names it.
(import (scheme base) (scheme lazy) (scheme write) (early settings))

(define-syntax try
  (syntax-rules ()
    ((_ form ...)
     (begin (write (guard (condition (#t (error-object-message condition))) form ...))
            (newline)))))

;; At the top level, and in a library.
(define (reset!) (set! count 0))
(try (reset!))
(try (set! unread (begin (display "the value comes first: ") 1)))
(try (set! helper car))
(define count 10)
(define unread 2)
(define (helper) 'helper)
(try (list count (helper)))
(try (reset!) count)
(try (list outcome level))

;; A program's version of an import has the imported value until its definition.
(try (set! cadr car) (cadr '(1 2)))
(define (cadr items) 'mine)
(try (cadr '(1 2)))

;; In a body.
(try (define a (begin (set! b 1) 2)) (define b 3) b)
(try (define (bump!) (set! b 1)) (define a (bump!)) (define b 3) b)
(try (define a (begin (set! a 1) 2)) a)
(try (define a (begin (set! f car) 2)) (define (f) 1) (f))
(try (define a (f)) (define (f) 1) a)
(try (define (f) (g)) (define a (f)) (define (g) 1) a)
(try (define a (list f)) (define (f) 1) (define b 2) b)
(try (set! b 1) (define-values (a b) (values 2 3)) b)
(try (define p (make-point)) (define-record-type point (make-point) point?) p)

;; In `letrec*` and `letrec`, which assigns its variables once it has all their values.
(try (letrec* ((a (begin (set! b 1) 2)) (b 3)) b))
(try (letrec* ((a b) (b 3)) a))
(try (letrec ((a b) (b (list 1))) a))
(try (letrec ((a (list 1)) (b (car a))) b))
(try (letrec ((a (list 1)) (b (begin (set! a 2) 3))) a))
(try (letrec ((a (begin (set! b 1) 2)) (b 3)) b))
(try (letrec ((a (list a))) a))

;; A use that only might be early is no error.
(try (define actions (list (lambda () (set! b (+ b (f))))))
     (define (f) 1)
     (define b 2)
     ((car actions))
     b)
(try (define (f now?) (if now? (g) 'later))
     (define a (f #f))
     (define (g) 'now)
     (list a (f #t)))
(try (letrec ((ones (cons 1 (delay ones)))) (eq? ones (force (cdr ones)))))

;; A procedure that outlives a body which never finished.
(define left-over #f)
(try (call/cc (lambda (leave)
                (define a (begin (set! left-over (lambda () (set! b 1))) (leave 'left)))
                (define b 2)
                b)))
(try (left-over))

;; Re-entering a value of `letrec` assigns the same location again.
(try (letrec ((x (call/cc (lambda (again) (list #t again)))))
       (if (car x)
           ((list-ref x 1) (list #f (lambda () x)))
           (eq? x ((list-ref x 1))))))

(set! total 1)
(define total 0)
