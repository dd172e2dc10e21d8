;; The forms that change the dynamic state. Each sets the state, runs its body
;; and sets it back; a continuation that crosses one restores the state itself.
(define-library (feersum control)
  (export dynamic-wind make-parameter parameterize with-exception-handler guard
          ;; For the standard libraries only.
          with-state)
  (import (feersum syntax) (feersum primitives) (feersum arguments))
  (begin
    (define-syntax with-state
      (syntax-rules ()
        ((_ (outside inside) thunk)
         (let ((outside (%dynamic-state)))
           (%set-dynamic-state! inside)
           (let ((result (thunk)))
             (%set-dynamic-state! outside)
             result)))))

    ;; Calls `before`, `thunk` and `after`, and returns the values of `thunk`. A continuation
    ;; that leaves `thunk` calls `after`, and one that re-enters it calls `before`.
    (define (dynamic-wind before thunk after)
      (check-procedure 'dynamic-wind before thunk after)
      (before)
      (let ((outside (%dynamic-state)))
        (%set-dynamic-state! (%state-with-wind outside before after))
        (let ((result (thunk)))
          ;; No cancellation may cut the after thunk short.
          (%set-dynamic-state! (if (%may-share?) (%shielded-state outside) outside))
          (after)
          (when (%may-share?) (%set-dynamic-state! outside))
          result)))

    ;; Calls `thunk`, with `handler` as the procedure that is given any raised object.
    ;; See `guard`, `raise` and `raise-continuable`.
    (define (with-exception-handler handler thunk)
      (check-procedure 'with-exception-handler handler thunk)
      (with-state (state (%state-with-handler state handler)) thunk))

    ;; A new parameter: a procedure that returns `value`, or what `parameterize` has
    ;; given it. Calling it with a value sets it. Every value passes through `converter`.
    (define make-parameter
      (case-lambda
        ((value) (%make-parameter value #f))
        ((value converter)
         (check-procedure 'make-parameter converter)
         (%make-parameter (converter value) converter))))

    ;; (parameterize ((parameter value) ...) body ...)
    ;; Gives the parameters these values while the body runs. See `make-parameter`.
    (define-syntax parameterize
      (syntax-rules ()
        ((_ ((parameter value) ...) first rest ...)
         (call-with-bindings (list (cons parameter value) ...) (lambda () first rest ...)))))

    ;; Converters run before the state changes, so none sees another's binding.
    (define (call-with-bindings bindings thunk)
      (define (bind state bindings)
        (if (null? bindings)
            state
            (let ((parameter (caar bindings))
                  (value (cdar bindings)))
              (unless (%parameter? parameter)
                (%wrong-type 'parameterize "a parameter" parameter))
              (let ((convert (%parameter-converter parameter)))
                (bind (%state-with-binding state parameter (if convert (convert value) value))
                      (cdr bindings))))))
      (with-state (state (bind state bindings)) thunk))

    ;; (guard (condition clause ...) body ...)
    ;; Evaluates the body. If that raises an object, leaves the body and tries the clauses
    ;; as `cond` does, with the object bound to `condition`. If none applies, raises it again.
    (define-syntax guard
      (syntax-rules (else)
        ((_ (condition clause ... (else result ...)) first rest ...)
         (call-catching-all (lambda () first rest ...)
                            (lambda (condition) (cond clause ... (else result ...)))))
        ((_ (condition clause ...) first rest ...)
         (call-catching (lambda () first rest ...)
                        (lambda (condition decline) (cond clause ... (else (decline))))))))

    (define (call-catching-all body clauses)
      (call/cc
       (lambda (guard-point)
         (with-exception-handler
          (lambda (condition) (%graft guard-point (lambda () (clauses condition))))
          body))))

    ;; Clauses run in the guard's dynamic extent, but a condition that none of
    ;; them takes is raised again in the extent that it came from.
    (define (call-catching body clauses)
      (call/cc
       (lambda (guard-point)
         (with-exception-handler
          (lambda (condition)
            (call/cc
             (lambda (raise-point)
               (define (decline)
                 (%graft raise-point (lambda () (raise-continuable condition))))
               (%graft guard-point (lambda () (clauses condition decline))))))
          body))))))
