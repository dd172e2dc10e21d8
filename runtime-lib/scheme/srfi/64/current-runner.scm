;;; Which runner the tests report to.

(define (checked-runner runner)
  (when runner (check-runner 'test-runner-current runner))
  runner)

;; (test-runner-current [runner])
;; The parameter that holds the runner in use, or #f.
(define test-runner-current (make-sandbox-parameter #f checked-runner))

;; The runner in use. It is an error if there is none.
(define (test-runner-get)
  (or (test-runner-current)
      (error "test-runner-get: there is no test runner; call test-begin first")))

(define (checked-factory factory)
  (check-procedure 'test-runner-factory factory)
  factory)

;; (test-runner-factory [factory])
;; The parameter that holds the procedure that makes runners.
(define test-runner-factory (make-sandbox-parameter test-runner-simple checked-factory))

;; A new runner from `test-runner-factory`.
(define (test-runner-create) ((test-runner-factory)))

;; The last runner that was made because there was none. Once its suite has ended,
;; it stays for its counts to be read, but only until there is more to run.
(define-per-sandbox automatic-runner set-automatic-runner! #f)
(define-per-sandbox automatic-runner-has-ended? set-automatic-runner-has-ended! #f)

(define (active-runner)
  (with-lock-if-shared test-runner-current
    (let ((runner (test-runner-current)))
      (when (or (not runner) (and (eq? runner (automatic-runner)) (automatic-runner-has-ended?)))
        (set-automatic-runner! (test-runner-create))
        (set-automatic-runner-has-ended! #f)
        (test-runner-current (automatic-runner))))
    (test-runner-current)))

;; (test-with-runner runner body ...)
;; Evaluates the body with that runner in use.
(define-syntax test-with-runner
  (syntax-rules ()
    ((_ runner body ...) (call-with-runner runner (lambda () (sequence body ...))))))

;; A body that may be empty, and may end with a definition.
(define-syntax sequence
  (syntax-rules (define)
    ((_) (if #f #f))
    ((_ body ... (define . definition)) (let () body ... (define . definition) (if #f #f)))
    ((_ body ...) (let () body ...))))

(define (call-with-runner runner thunk)
  (check-runner 'test-with-runner runner)
  (parameterize ((test-runner-current runner)) (thunk)))
