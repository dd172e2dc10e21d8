;; Macros, records, variables, and code that the standard macros expanded into.
(define-library (released language)
  (export make-point point? point-x point-y set-point-x! swap! my-or next-ticket! tickets
          safely level with-level count-down area sum-vector fill-squares! describe-vector
          deep-sum first-negative constants stream-head numbers (rename fold total))
  (import (scheme base) (scheme case-lambda) (scheme char) (scheme lazy) (scheme write)
          (only (srfi 1) fold) (srfi 2) (srfi 8) (srfi 26) (srfi 41))
  (begin
    (define-record-type point (make-point x y) point? (x point-x set-point-x!) (y point-y))

    (define-syntax swap!
      (syntax-rules () ((_ a b) (let ((kept a)) (set! a b) (set! b kept)))))
    (define-syntax my-or
      (syntax-rules () ((_) #f) ((_ a b ...) (let ((t a)) (if t t (my-or b ...))))))

    (define count 0)
    (define (tickets) count)
    (define-syntax next-ticket!
      (syntax-rules () ((_) (begin (set! count (+ count 1)) (make-point count 0.5)))))

    (define-syntax safely
      (syntax-rules ()
        ((_ body) (guard (e ((error-object? e) (error-object-message e)) (else e)) body))))

    (define level (make-parameter 1 (lambda (n) (* n 10))))
    (define (with-level n thunk)
      (let ((trail '()))
        (guard (e ((symbol? e) (reverse (cons e trail))))
          (dynamic-wind (lambda () (set! trail (cons 'in trail)))
                        (lambda () (parameterize ((level n)) (set! trail (cons (level) trail)) (thunk)))
                        (lambda () (set! trail (cons 'out trail)))))))

    (define (count-down n)
      (force (let loop ((n n)) (if (= n 0) (delay 'done) (delay-force (loop (- n 1)))))))

    (define area (case-lambda ((r) (* 3.0 r r)) ((w h) (* w h)) ((w h . more) (apply * w h more))))

    (define (sum-vector items)
      (do ((i 0 (+ i 1)) (sum 0 (+ sum (vector-ref items i)))) ((= i (vector-length items)) sum)))
    (define (fill-squares! items)
      (do ((i 0 (+ i 1))) ((>= i (vector-length items)) items) (vector-set! items i (* i i))))
    (define (describe-vector items)
      (and (vector? items)
           (list (vector->list items) (vector-copy items 1) (vector-append items items) (vector-map - items))))

    (define (deep-sum n) (if (= n 0) 0 (+ n (deep-sum (- n 1)))))
    (define (first-negative items)
      (call/cc (lambda (return) (for-each (lambda (n) (when (< n 0) (return n))) items) #f)))

    (define constants '(a "é" #\λ 1/3 2.5 +i 123456789012345678901234567890 #(1 (2)) #u8(7)))

    (define (stream-head n) (stream->list n (stream-of (* x x) (x in (stream-from 1)))))
    (define (numbers text)
      (and-let* ((n (string->number text)))
        (receive (q r) (floor/ n 7)
          (define-values (a . b) (values q r))
          (map (cut cons (string-upcase "n") <>) (cons a b)))))))
