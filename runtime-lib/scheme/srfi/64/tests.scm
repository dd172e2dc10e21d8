;;; The forms that test something.

;; The runner of the outermost test that is being evaluated, if any is.
(define testing-runner (make-parameter #f))

;; `verdict` takes a procedure that notes a property of the result, and says whether
;; the test passed. `place` is a list of a file, a line and a column, or #f.
(define (run-test place form name verdict)
  (let* ((runner (active-runner))
         (properties `(,@(if name `((test-name . ,name)) '())
                       ,@(if place (map cons '(source-file source-line source-column) place) '())
                       (source-form . ,form)))
         (subject (list 'test)))
    ;; `verdict` and other fibers may run tests of their own, so each step first puts back this one's.
    (define (step thunk)
      (with-lock-if-shared runner
        (unless (eq? (runner-subject runner) subject)
          (set-runner-subject! runner subject)
          (set-runner-result! runner properties))
        (let ((result (thunk)))
          (set! properties (test-result-alist runner))
          result)))
    (define (note! name value)
      (step (lambda () (test-result-set! runner name value) value)))
    (let* ((plan (step (lambda () (begin-test! runner))))
           (start (and (command) (current-jiffy)))
           (kind (cond ((eq? plan 'skip) 'skip)
                       ((passes? runner verdict note!) (if plan 'xpass 'pass))
                       (else (or plan 'fail)))))
      (step (lambda () (end-test! runner kind start))))))

(define (begin-test! runner)
  ;; The specifiers that count must see even a test that the command leaves out.
  (let* ((own-plan (plan-for runner))
         (plan (if (is-deselected? runner) 'skip own-plan)))
    (test-result-set! runner 'result-kind plan)
    ((test-runner-on-test-begin runner) runner)
    plan))

(define (end-test! runner kind start)
  (test-result-set! runner 'result-kind kind)
  (record-result! runner kind start)
  ((test-runner-on-test-end runner) runner)
  (if #f #f))

(define (record-result! runner kind start)
  (count-result! runner kind)
  (count-member! runner)
  (tell-command-of-result runner start))

(define (plan-for runner)
  (cond ((memq #f (verdicts (runner-filters runner) runner)) 'skip)
        ((any-matches? (runner-skips runner) runner) 'skip)
        ((any-matches? (runner-expected-failures runner) runner) 'xfail)
        (else #f)))

(define (passes? runner verdict note!)
  (guard (raised (else (note! 'actual-error raised) #f))
    (parameterize ((testing-runner (or (testing-runner) runner)))
      (verdict note!))))

(define (comparison same? expected actual)
  (lambda (note!)
    (let ((expected (note! 'expected-value (expected))))
      (same? expected (note! 'actual-value (actual))))))

(define-syntax test-with
  (syntax-rules ()
    ((_ keyword same? name expected actual more ...)
     (run-test (%source-place) '(keyword expected actual more ...) name
               (comparison same? (lambda () expected) (lambda () actual))))))

;; (test-equal [name] expected actual)
;; Passes if the two values are `equal?`.
(define-syntax test-equal
  (syntax-rules ()
    ((_ expected actual) (test-equal #f expected actual))
    ((_ name expected actual) (test-with test-equal equal? name expected actual))))

;; (test-eqv [name] expected actual)
;; Passes if the two values are `eqv?`.
(define-syntax test-eqv
  (syntax-rules ()
    ((_ expected actual) (test-eqv #f expected actual))
    ((_ name expected actual) (test-with test-eqv eqv? name expected actual))))

;; (test-eq [name] expected actual)
;; Passes if the two values are `eq?`.
(define-syntax test-eq
  (syntax-rules ()
    ((_ expected actual) (test-eq #f expected actual))
    ((_ name expected actual) (test-with test-eq eq? name expected actual))))

;; (test-approximate [name] expected actual tolerance)
;; Passes if the two numbers differ by at most the tolerance.
(define-syntax test-approximate
  (syntax-rules ()
    ((_ expected actual tolerance) (test-approximate #f expected actual tolerance))
    ((_ name expected actual tolerance)
     (test-with test-approximate (lambda (a b) (within? tolerance a b)) name expected actual tolerance))))

(define (within? tolerance a b)
  (or (= a b) (<= (magnitude (- a b)) tolerance)))

;; (test-assert [name] expression)
;; Passes if the value is true.
(define-syntax test-assert
  (syntax-rules ()
    ((_ expression) (test-assert #f expression))
    ((_ name expression)
     (run-test (%source-place) '(test-assert expression) name (assertion (lambda () expression))))))

(define (assertion actual)
  (lambda (note!) (note! 'actual-value (actual))))

;; (test-error [[name] type] expression)
;; Passes if the expression raises an object.
;; A type that is a procedure must also accept that object.
(define-syntax test-error
  (syntax-rules ()
    ((_ expression) (test-error #f #t expression))
    ((_ name-or-type expression)
     (let ((first name-or-type))
       (test-error (and (string? first) first) (or (string? first) first) expression)))
    ((_ name type expression)
     (run-test (%source-place) '(test-error expression) name
               (expectation-of-error type (lambda () expression))))))

(define (expectation-of-error type actual)
  (lambda (note!)
    (note! 'expected-error type)
    (guard (raised (else (note! 'actual-error raised)
                         (or (not (procedure? type)) (type raised))))
      (note! 'actual-value (actual))
      #f)))

;; (test-read-eval-string text)
;; Evaluates the one datum in a string. It is a macro, so that only the programs that use
;; it carry the compiler.
(define-syntax test-read-eval-string
  (syntax-rules ()
    ((_ text) (eval (only-datum text)))))

(define (only-datum text)
  (check 'test-read-eval-string string? "a string" text)
  (let* ((port (open-input-string text))
         (datum (read port)))
    (when (or (eof-object? datum) (not (eof-object? (read-char port))))
      (%wrong-type 'test-read-eval-string "one datum and nothing after it" text))
    datum))
