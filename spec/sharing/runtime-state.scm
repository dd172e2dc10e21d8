;; Threads that use the runtime's own state at once get what they would have got in turn.
(import (scheme base) (scheme write) (srfi 27) (clr System.Threading.Thread)
        (prefix (clr System.Threading.Barrier) barrier.)
        (only (srfi 1) iota)
        (only (rnrs) simple-conditions list-sort make-record-type-descriptor))

(define (show name value)
  (write (list name value))
  (newline))

;; The lists of what `(work item)` gives on each of two threads, which start together.
(define (on-both work items)
  (define start (barrier.new 2))
  (define (run)
    (barrier.SignalAndWait start)
    (map work items))
  (define theirs #f)
  (define other (new (lambda () (set! theirs (run)))))
  (Start other)
  (let ((ours (run)))
    (Join other)
    (values ours theirs)))

(define (agree? work items)
  (let-values (((ours theirs) (on-both work items)))
    (not (memq #f (map eq? ours theirs)))))

(define numbers (iota 3000))

(show 'symbols (agree? (lambda (number) (string->symbol (number->string number))) numbers))
(show 'characters (agree? (lambda (number) (integer->char (+ #x4000 number))) numbers))
(show 'record-types
      (agree? (lambda (uid) (make-record-type-descriptor 'point #f uid #f #f '#()))
              (map (lambda (number) (string->symbol (number->string number))) numbers)))
(show 'conditions
      (agree? (lambda (failure) (car (simple-conditions failure)))
              (map (lambda (number) (guard (failure (#t failure)) (error "failed" number))) numbers)))

;; A large random number is made of several words, which no other thread takes from between.
(define (seeded-draw)
  (let ((source (make-random-source)))
    (random-source-pseudo-randomize! source 1 2)
    (let ((integer-below (random-source-make-integers source)))
      (lambda (ignored) (integer-below (- (expt 2 512) 1))))))

(let-values (((ours theirs) (on-both (seeded-draw) numbers)))
  (show 'random (equal? (list-sort < (append ours theirs))
                        (list-sort < (map (seeded-draw) (append numbers numbers))))))
