;;; Cancelling a part of what a fiber does.

;; Calls `procedure` in the scope that `open` makes, and `leave` when that is left, in whatever way. If
;; the scope's own cancellation comes out, the result is that of `cancelled`. Each gets the scope.
(define (call-in-scope open procedure leave cancelled)
  (let ((scope #f))
    (call/cc
     (lambda (exit)
       (dynamic-wind
        (lambda () (unless scope (set! scope (open))))
        (lambda ()
          (with-exception-handler
           (lambda (raised)
             (if (%own-cancellation? scope raised)
                 (%graft exit (lambda () (cancelled scope)))
                 (raise-continuable raised)))
           (lambda ()
             (%enter-scope! scope)
             (procedure scope))))
        (lambda () (leave scope)))))))

(define (call-until-cancelled open thunk cancelled)
  (call-in-scope open (lambda (scope) (thunk)) %end-scope! (lambda (scope) (cancelled))))

;; Calls `thunk`, and cancels it if it hasn't returned in so many seconds. The result is then that
;; of calling `late`, or without that a `timeout-error?` is raised.
(define-optional (with-timeout seconds thunk) ((late (lambda () (raise (%timeout-error seconds)))))
  (check-procedure 'with-timeout thunk late)
  (call-until-cancelled (lambda () (%timeout-scope seconds)) thunk late))

;; Calls `thunk`, and cancels it if the .NET `CancellationToken` is cancelled. The result is then
;; that of calling `cancelled`, or without that a `cancelled-error?` is raised.
(define-optional (with-cancellation token thunk) ((cancelled (lambda () (raise (%token-error token)))))
  (check-procedure 'with-cancellation thunk cancelled)
  (call-until-cancelled (lambda () (%token-scope token)) thunk cancelled))

;; Calls `thunk`, which no cancellation from outside it can stop. One that has come meanwhile takes
;; effect afterwards.
(define (without-cancellation thunk)
  (check-procedure 'without-cancellation thunk)
  (let ((outside (%dynamic-state)))
    (%set-dynamic-state! (%shielded-state outside))
    (let ((result (thunk)))
      (%set-dynamic-state! outside)
      result)))
