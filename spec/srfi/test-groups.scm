;; What a runner of SRFI 64 learns of groups.
(import (scheme base) (srfi 64) (spec showing))

(define (events run)
  (let ((runner (test-runner-null)) (seen '()))
    (define (note! . event) (set! seen (cons event seen)))
    (test-runner-on-group-begin! runner (lambda (runner name count) (note! 'begin (test-runner-test-name runner))))
    (test-runner-on-test-end! runner (lambda (runner) (note! (test-result-kind runner) (test-runner-test-name runner))))
    (test-runner-on-bad-count! runner (lambda (runner count promised) (note! 'count count promised)))
    (test-with-runner runner (run) (note! 'last (test-result-kind)))
    (values (reverse seen) (test-runner-skip-count runner))))

(define (skipping)
  (test-begin "outer" 3)
  (test-skip "inner")
  (test-assert "first" #t)
  (test-group "inner" (test-assert #f))
  (test-group-with-cleanup "inner" (test-assert #f) (test-assert #f))
  (test-end))

(define (asking-in-a-group)
  (test-assert "before" #t)
  (test-group "group" (test-assert "asks" #t))
  (test-group "empty"))

(show (events skipping)
      (events asking-in-a-group)
      (test-runner-on-final! (test-runner-null) 0))
