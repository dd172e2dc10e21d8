;; Locks that a fiber holds. The standard libraries use them too, for state that threads may share.
(define-library (feersum locks)
  (export with-lock with-lock-if-shared)
  (import (feersum syntax) (feersum primitives) (only (feersum control) dynamic-wind))
  (begin
    ;; (with-lock lock body ...)
    ;; Evaluates the body while no other fiber or thread is inside a `with-lock` of the same object.
    ;; That is one from `make-lock`, or any other but a number or a .NET struct. The body may wait, and may
    ;; take the same lock again. The lock is let go when the body is left, in whatever way.
    (define-syntax with-lock
      (syntax-rules ()
        ((_ lock first rest ...) (call-with-lock lock (lambda () first rest ...)))))

    ;; The primitive is in tail position, so no cancellation can fall between it and the wind.
    (define (call-with-lock lock thunk)
      (let ((leave (%lock-leaver lock)))
        (dynamic-wind (lambda () (%enter-lock! leave)) thunk leave)))

    ;; The same, but a program that can have only one thread takes no lock.
    (define-syntax with-lock-if-shared
      (syntax-rules ()
        ((_ lock body ...) (if (%may-share?) (with-lock lock body ...) (let () body ...)))))))
