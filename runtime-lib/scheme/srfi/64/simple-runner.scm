;;; The default runner, and what it shows.

;; A runner that shows each failure, and the counts at the end, on the current output port.
(define (test-runner-simple)
  (let ((runner (test-runner-null)))
    (test-runner-on-test-begin! runner test-on-test-begin-simple)
    (test-runner-on-test-end! runner test-on-test-end-simple)
    (test-runner-on-group-begin! runner test-on-group-begin-simple)
    (test-runner-on-group-end! runner test-on-group-end-simple)
    (test-runner-on-bad-count! runner test-on-bad-count-simple)
    (test-runner-on-bad-end-name! runner test-on-bad-end-name-simple)
    (test-runner-on-final! runner test-on-final-simple)
    runner))

(define (show-line . parts)
  (for-each display parts)
  (newline))

(define (written value)
  (let ((port (open-output-string)))
    (write value port)
    (get-output-string port)))

;; What the simple runner does before a test: nothing.
(define (test-on-test-begin-simple runner) #f)

;; What the simple runner does as a group starts: nothing.
(define (test-on-group-begin-simple runner name count) #f)

;; What the simple runner does as a group ends: nothing.
(define (test-on-group-end-simple runner) #f)

;; Shows the latest test's place, name and values, if it failed or passed unexpectedly.
(define (test-on-test-end-simple runner)
  (when (memq (test-result-kind runner) '(fail xpass))
    (reporting runner (lambda () (show-result runner)))))

(define (name-of-test runner)
  (or (test-result-ref runner 'test-name) (written (test-result-ref runner 'source-form))))

(define (show-result runner)
  (when (test-result-ref runner 'source-file)
    (display (path-of-source (test-result-ref runner 'source-file)))
    (for-each (lambda (name) (display ":") (display (test-result-ref runner name)))
              '(source-line source-column))
    (display ": "))
  (display (if (test-passed? runner) "XPASS " "FAIL "))
  (for-each (lambda (group) (display group) (display " / ")) (test-runner-group-path runner))
  (show-line (name-of-test runner))
  (show-values runner))

(define (show-values runner)
  (define (property name) (assq name (test-result-alist runner)))
  (define (show-property label name)
    (cond ((property name) => (lambda (entry) (show-line label (written (cdr entry)))))))
  (show-property "  expected: " 'expected-value)
  (cond ((procedure? (test-result-ref runner 'expected-error))
         (show-property "  expected: an error that satisfies " 'expected-error))
        ((property 'expected-error) (show-line "  expected: an error")))
  (show-property "  actual:   " 'actual-value)
  (show-property "  raised:   " 'actual-error))

(define (bad-count name count promised)
  (string-append "the group " (written name) " held " (written count) " tests, not " (written promised)))

(define (bad-end-name begin-name end-name)
  (string-append "the group " (written begin-name) " was ended as " (written end-name)))

(define (show-mistake runner mistake)
  (reporting runner (lambda () (show-line "FAIL " mistake))))

;; Shows that a group held a different number of tests than `test-begin` promised.
(define (test-on-bad-count-simple runner count promised)
  (show-mistake runner (bad-count (car (test-runner-group-stack runner)) count promised)))

;; Shows that `test-end` gave a different name than `test-begin`.
(define (test-on-bad-end-name-simple runner begin-name end-name)
  (show-mistake runner (bad-end-name begin-name end-name)))

;; Shows how many tests had each kind of result. `feersum test` shows its own counts instead.
(define (test-on-final-simple runner)
  (define (show-count kind label)
    (let ((count (count-of 'test-on-final-simple runner kind)))
      (when (positive? count) (for-each display (list ", " count label)))))
  (unless (command)
    (for-each display (list (test-runner-pass-count runner) " passed, "
                            (test-runner-fail-count runner) " failed"))
    (show-count 'xpass " passed unexpectedly")
    (show-count 'xfail " failed as expected")
    (show-count 'skip " skipped")
    (newline)))
