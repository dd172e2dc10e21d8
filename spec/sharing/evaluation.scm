;; Threads share one interaction environment.
(import (scheme base) (scheme write) (scheme eval) (scheme repl) (clr System.Threading.Thread))

(define (run datum) (eval datum (interaction-environment)))

;; Starts `thunk` on a thread, and gives a thunk that waits for its result, though not for ever.
(define (spawn thunk)
  (define result 'stuck)
  (define thread (new (lambda () (set! result (thunk)))))
  (Start thread)
  (lambda () (Join thread 20000) result))

;; The definition of `late` is deferred, so the other thread's call has it compiled. The transformer
;; waits for that thread in the middle of this one's `eval`.
(run `(define-syntax ask-another-thread (lambda (form) ((,spawn (lambda () (late)))))))
(run '(define (late) 42))
(write (run '(ask-another-thread)))
(newline)

(define (define-and-call name)
  (do ((number 0 (+ number 1))
       (sum 0 (begin (run `(define (,name) ,number))
                     (+ sum (run `(,name))))))
      ((= number 5) sum)))

(write (map (lambda (wait) (wait))
            (map (lambda (name) (spawn (lambda () (define-and-call name)))) '(first second third))))
(newline)
