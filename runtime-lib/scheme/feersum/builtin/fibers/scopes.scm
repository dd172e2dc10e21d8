;;; Cancelling a part of what a fiber does.

;; Calls `thunk` in the scope. If the scope's own cancellation comes out of that, the result is that
;; of `cancelled`.
(define (call-in-scope scope thunk cancelled)
  (call/cc
   (lambda (exit)
     (dynamic-wind
      (lambda () (%enter-scope! scope))
      (lambda ()
        (with-exception-handler
         (lambda (raised)
           (if (%own-cancellation? scope raised)
               (%graft exit cancelled)
               (raise-continuable raised)))
         (lambda ()
           (%set-dynamic-state! (%state-with-scope (%dynamic-state) scope))
           (thunk))))
      (%scope-leaver scope)))))

;; Calls `thunk`, and cancels it if it hasn't returned in so many seconds. The result is then that
;; of calling `late`, or without that a `timeout-error?` is raised.
(define-optional (with-timeout seconds thunk) ((late (lambda () (raise (%timeout-error seconds)))))
  (check-procedure 'with-timeout thunk late)
  (call-in-scope (%timeout-scope seconds) thunk late))

;; Calls `thunk`, and cancels it if the .NET `CancellationToken` is cancelled. The result is then
;; that of calling `cancelled`, or without that a `cancelled-error?` is raised.
(define-optional (with-cancellation token thunk) ((cancelled (lambda () (raise (%token-error token)))))
  (check-procedure 'with-cancellation thunk cancelled)
  (call-in-scope (%token-scope token) thunk cancelled))

;; Calls `thunk`, which no cancellation from outside it can stop. One that has come meanwhile takes
;; effect afterwards.
(define (without-cancellation thunk)
  (check-procedure 'without-cancellation thunk)
  (with-state (state (%shielded-state state)) thunk))
