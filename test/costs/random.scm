;; Two threads that share a source get, between them, the numbers that one thread would.
(import (scheme base) (scheme write) (feersum builtin clr) (srfi 1) (srfi 27) (srfi 132)
        (prefix (clr System.Threading.Tasks.Task) Task.))

(define (shares? source draw)
  (define (draws) (list-tabulate 200000 (lambda (index) (draw))))
  (let* ((state (random-source-state-ref source))
         (other (Task.Run draws))
         (together (let ((own (draws))) (append own (clr-await other)))))
    (random-source-state-set! source state)
    (equal? (list-sort < together) (list-sort < (append (draws) (draws))))))

(define source (make-random-source))

(write (list (random-integer 1000000)
             (shares? default-random-source (lambda () (random-integer 4000000000000000)))
             (shares? source (random-source-make-reals source))))
(newline)
