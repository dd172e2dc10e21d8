;;; Groups of tests.

(define-record-type group
  (make-group name promised-count count outer-skips outer-expected-failures fiber)
  group?
  (name group-name)
  (promised-count group-promised-count)
  ;; Of the tests and groups that are directly inside it.
  (count group-count set-group-count!)
  (outer-skips group-outer-skips)
  (outer-expected-failures group-outer-expected-failures)
  ;; What began it.
  (fiber group-fiber))

(define (running-fiber) (and (%may-share?) (%current-fiber)))

;; Fibers' groups may overlap, so each fiber's latest is made the innermost when it has its turn.
(define (put-own-group-first! runner)
  (let search ((earlier '()) (rest (runner-groups runner)))
    (cond ((null? rest))
          ((eq? (group-fiber (car rest)) (running-fiber))
           (set-runner-groups! runner (cons (car rest) (append (reverse earlier) (cdr rest)))))
          (else (search (cons (car rest) earlier) (cdr rest))))))

(define (count-member! runner)
  (put-own-group-first! runner)
  (let ((groups (runner-groups runner)))
    (when (pair? groups)
      (set-group-count! (car groups) (+ (group-count (car groups)) 1)))))

(define (name-group! runner name)
  (set-runner-subject! runner #f)
  (test-result-set! runner 'test-name name))

;; Starts a group of tests. `count` is how many tests and groups it should hold.
(define-optional (test-begin name) ((count #f))
  (let ((runner (active-runner)))
    (when count (check-count 'test-begin count))
    (with-lock-if-shared runner (begin-group! runner name count))))

(define (begin-group! runner name count)
  (name-group! runner name)
  ((test-runner-on-group-begin runner) runner name count)
  (count-member! runner)
  (set-runner-groups! runner
                      (cons (make-group name count 0 (runner-skips runner)
                                        (runner-expected-failures runner) (running-fiber))
                            (runner-groups runner))))

(define (group-to-end)
  (let ((runner (test-runner-current)))
    (if (and runner (pair? (runner-groups runner)))
        (with-lock-if-shared runner
          (put-own-group-first! runner)
          (car (runner-groups runner)))
        (error "test-end: there is no group to end"))))

;; Ends the current group, whose name may be given as a check.
(define-optional (test-end) ((name (group-name (group-to-end))))
  (let ((runner (test-runner-current)))
    (with-lock-if-shared (or runner test-runner-current) (end-group! runner name))))

(define (end-group! runner name)
  (let* ((group (group-to-end))
         (promised (group-promised-count group)))
    (unless (equal? name (group-name group))
      (tell-command-of-mistake runner (bad-end-name (group-name group) name))
      ((test-runner-on-bad-end-name runner) runner (group-name group) name))
    (when (and promised (not (= promised (group-count group))))
      (tell-command-of-mistake runner (bad-count (group-name group) (group-count group) promised))
      ((test-runner-on-bad-count runner) runner (group-count group) promised))
    ((test-runner-on-group-end runner) runner)
    (set-runner-groups! runner (cdr (runner-groups runner)))
    (set-runner-skips! runner (group-outer-skips group))
    (set-runner-expected-failures! runner (group-outer-expected-failures group))
    (when (null? (runner-groups runner))
      (when (eq? runner (automatic-runner)) (set-automatic-runner-has-ended! #t))
      ((test-runner-on-final runner) runner))
    (if #f #f)))

;; (test-group name body ...)
;; Evaluates the body as a group, unless that is to be skipped.
(define-syntax test-group
  (syntax-rules ()
    ((_ name body ...) (call-as-group name (lambda () (sequence body ...))))))

;; (test-group-with-cleanup name body ... cleanup)
;; A `test-group` whose last form is evaluated however the others are left. That form
;; sees the definitions that they start with.
(define-syntax test-group-with-cleanup
  (syntax-rules ()
    ((_ name form ...) (test-group name (with-cleanup () form ...)))))

(define-syntax with-cleanup
  (syntax-rules (define)
    ((_ (earlier ...) (define . definition) form ...)
     (with-cleanup (earlier ... (define . definition)) form ...))
    ((_ (definition ...) body ... cleanup)
     (let ()
       definition ...
       (dynamic-wind (lambda () #f) (lambda () (sequence body ...)) (lambda () cleanup))))))

(define (call-as-group name thunk)
  (let ((runner (active-runner)))
    (unless (with-lock-if-shared runner (skip-group? runner name))
      (dynamic-wind (lambda () (test-begin name)) thunk (lambda () (test-end name))))))

(define (skip-group? runner name)
  (name-group! runner name)
  (and (any-matches? (runner-skips runner) runner)
       (begin (set-runner-result! runner `((result-kind . skip) (test-name . ,name)))
              (record-result! runner 'skip #f)
              #t)))

;; The names of the open groups, innermost first.
(define (test-runner-group-stack runner)
  (check-runner 'test-runner-group-stack runner)
  (map group-name (runner-groups runner)))

;; The names of the open groups, outermost first.
(define (test-runner-group-path runner)
  (check-runner 'test-runner-group-path runner)
  (reverse (test-runner-group-stack runner)))
