;; The jobs of scaling.py. Each prints its name, and its best time in microseconds at a size and at
;; ten times that.
(import (scheme base) (scheme eval) (scheme file) (scheme load) (scheme repl) (scheme time) (scheme write)
        (only (srfi 1) list-tabulate) (only (srfi 13) string-contains) (srfi 69) (srfi 151))

;; `prepare` takes a size, and gives a thunk to time once.
(define (measure name size prepare)
  (define (best-time size)
    (do ((round 0 (+ round 1))
         (best +inf.0 (let* ((work (prepare size)) (start (current-jiffy)))
                        (work)
                        (min best (- (current-jiffy) start)))))
        ((= round 3) (/ (* best 1000000) (jiffies-per-second)))))
  (let* ((small (best-time size))
         (large (best-time (* 10 size))))
    (for-each display (list name "|" small "|" large "\n"))))

(define (filling-a-table key-at)
  (lambda (size)
    (let ((keys (list-tabulate size key-at)))
      (lambda ()
        (let ((table (make-hash-table)))
          (for-each (lambda (key) (hash-table-set! table key #t)) keys))))))

(define defined 0)

;; New ones each time, so that no cache helps.
(define (definitions count)
  (list-tabulate count
                 (lambda (index)
                   (set! defined (+ defined 1))
                   `(define (,(string->symbol (string-append "f" (number->string defined))) x) (+ x ,index)))))

(measure "decimal digits" 100000
         (lambda (size)
           (let ((number (- (expt 10 size) (expt 3 size))))
             (lambda () (number->string number)))))

(measure "keys that differ at their ends" 1000
         (filling-a-table (lambda (index) (list (make-vector 1600 0) index))))

;; The quick hash of an integer adds its halves, the upper one scattered.
(measure "keys with one quick hash" 50000
         (filling-a-table (lambda (index) (+ (* index (expt 2 32)) (modulo (* index #x-9E3779B1) (expt 2 32))))))

(measure "bits->list" 20000
         (lambda (size)
           (let ((bits (- (expt 2 size) 1)))
             (lambda () (bits->list bits)))))

(measure "string-contains" 1000000
         (lambda (size)
           (let ((text (make-string size #\a))
                 (pattern (string-append (make-string (quotient size 4) #\a) "b" (make-string (quotient size 4) #\a))))
             (lambda () (string-contains text pattern)))))

(measure "load of definitions" 400
         (lambda (size)
           (with-output-to-file "definitions.scm" (lambda () (for-each write (definitions size))))
           (lambda () (load "definitions.scm"))))

(measure "eval of definitions" 400
         (lambda (size)
           (let ((forms (definitions size)))
             (lambda () (for-each (lambda (form) (eval form (interaction-environment))) forms)))))
