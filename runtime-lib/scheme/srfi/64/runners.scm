;;; A runner: its callbacks, its counts and the properties of its latest test.
;;;
;;; Fibers may share a runner. Each holds its lock while it reports, but not while it runs a test.

(define-record-type test-runner
  (blank-runner)
  ;; Whether the object is a test runner.
  test-runner?
  ;; The kind of each result so far, with how many there were.
  (counts runner-counts set-runner-counts!)
  ;; The open groups, innermost first.
  (groups runner-groups set-runner-groups!)
  (skips runner-skips set-runner-skips!)
  (expected-failures runner-expected-failures set-runner-expected-failures!)
  ;; The specifiers of the calls of `test-apply` that are under way.
  (filters runner-filters set-runner-filters!)
  ;; The properties of the latest test, as an association list.
  (result test-result-alist set-runner-result!)
  ;; What stands for the test that those are the properties of.
  (subject runner-subject set-runner-subject!)
  ;; A value that the runner keeps for its callbacks.
  (aux-value test-runner-aux-value test-runner-aux-value!)
  ;; What is called with the runner before each test.
  (on-test-begin test-runner-on-test-begin set-on-test-begin!)
  ;; What is called with the runner after each test.
  (on-test-end test-runner-on-test-end set-on-test-end!)
  ;; What is called with the runner, a group's name and its count or #f, as the group starts.
  (on-group-begin test-runner-on-group-begin set-on-group-begin!)
  ;; What is called with the runner as a group ends.
  (on-group-end test-runner-on-group-end set-on-group-end!)
  ;; What is called with the runner, the number of tests in a group and a different
  ;; number that was promised.
  (on-bad-count test-runner-on-bad-count set-on-bad-count!)
  ;; What is called with the runner, a group's name and a different name that ended it.
  (on-bad-end-name test-runner-on-bad-end-name set-on-bad-end-name!)
  ;; What is called with the runner after the outermost group.
  (on-final test-runner-on-final set-on-final!))

(define-check check-runner test-runner? "a test runner")

(define-syntax define-callback-setter
  (syntax-rules ()
    ((_ name store!)
     (define (name runner callback)
       (check-runner 'name runner)
       (check-procedure 'name callback)
       (store! runner callback)))))

;; Sets the runner's `test-runner-on-test-begin`.
(define-callback-setter test-runner-on-test-begin! set-on-test-begin!)

;; Sets the runner's `test-runner-on-test-end`.
(define-callback-setter test-runner-on-test-end! set-on-test-end!)

;; Sets the runner's `test-runner-on-group-begin`.
(define-callback-setter test-runner-on-group-begin! set-on-group-begin!)

;; Sets the runner's `test-runner-on-group-end`.
(define-callback-setter test-runner-on-group-end! set-on-group-end!)

;; Sets the runner's `test-runner-on-bad-count`.
(define-callback-setter test-runner-on-bad-count! set-on-bad-count!)

;; Sets the runner's `test-runner-on-bad-end-name`.
(define-callback-setter test-runner-on-bad-end-name! set-on-bad-end-name!)

;; Sets the runner's `test-runner-on-final`.
(define-callback-setter test-runner-on-final! set-on-final!)

;; A runner that counts results and shows nothing.
(define (test-runner-null)
  (let ((runner (blank-runner)))
    (test-runner-reset runner)
    (test-runner-aux-value! runner #f)
    (for-each (lambda (set-callback!) (set-callback! runner (lambda arguments #f)))
              (list test-runner-on-test-begin! test-runner-on-test-end!
                    test-runner-on-group-begin! test-runner-on-group-end!
                    test-runner-on-bad-count! test-runner-on-bad-end-name!
                    test-runner-on-final!))
    runner))

;; Makes the runner forget its results, groups and specifiers. It keeps its callbacks.
(define (test-runner-reset runner)
  (check-runner 'test-runner-reset runner)
  (set-runner-counts! runner (map (lambda (kind) (cons kind 0)) '(pass fail xpass xfail skip)))
  (set-runner-groups! runner '())
  (set-runner-skips! runner '())
  (set-runner-expected-failures! runner '())
  (set-runner-filters! runner '())
  (set-runner-subject! runner #f)
  (set-runner-result! runner '()))

(define (count-of who runner kind)
  (check-runner who runner)
  (cdr (assq kind (runner-counts runner))))

(define (count-result! runner kind)
  (let ((entry (assq kind (runner-counts runner))))
    (set-cdr! entry (+ (cdr entry) 1))))

;; The number of tests that passed, as expected.
(define (test-runner-pass-count runner) (count-of 'test-runner-pass-count runner 'pass))

;; The number of tests that failed, though expected to pass.
(define (test-runner-fail-count runner) (count-of 'test-runner-fail-count runner 'fail))

;; The number of tests that passed, though expected to fail.
(define (test-runner-xpass-count runner) (count-of 'test-runner-xpass-count runner 'xpass))

;; The number of tests that failed, as expected.
(define (test-runner-xfail-count runner) (count-of 'test-runner-xfail-count runner 'xfail))

;; The number of tests and groups that were skipped.
(define (test-runner-skip-count runner) (count-of 'test-runner-skip-count runner 'skip))

;; A property of the latest test, or else the optional default or #f.
(define-optional (test-result-ref runner name) ((default #f))
  (check-runner 'test-result-ref runner)
  (cond ((assq name (test-result-alist runner)) => cdr)
        (else default)))

;; Sets a property of the latest test.
(define (test-result-set! runner name value)
  (check-runner 'test-result-set! runner)
  (test-result-remove runner name)
  (set-runner-result! runner (cons (cons name value) (test-result-alist runner))))

;; Removes a property of the latest test.
(define (test-result-remove runner name)
  (check-runner 'test-result-remove runner)
  (set-runner-result! runner
                      (let remove ((rest (test-result-alist runner)))
                        (cond ((null? rest) '())
                              ((eq? (caar rest) name) (cdr rest))
                              (else (cons (car rest) (remove (cdr rest))))))))

;; Removes all properties of the latest test.
(define (test-result-clear runner)
  (check-runner 'test-result-clear runner)
  (set-runner-result! runner '()))

;; How the latest test went: pass, fail, xpass, xfail or skip.
(define-optional (test-result-kind) ((runner (test-runner-get)))
  (check-runner 'test-result-kind runner)
  (test-result-ref runner 'result-kind))

;; Whether the latest test passed, even if expected to fail.
(define-optional (test-passed?) ((runner (test-runner-get)))
  (check-runner 'test-passed? runner)
  (and (memq (test-result-kind runner) '(pass xpass)) #t))

;; The name of the latest test or group, or "" if it has none.
(define (test-runner-test-name runner)
  (check-runner 'test-runner-test-name runner)
  (test-result-ref runner 'test-name ""))
