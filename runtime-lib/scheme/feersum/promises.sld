;; Promises. A chain of delay-force is forced in constant space: each promise
;; in it is made to share the state of the one being forced.
(define-library (feersum promises)
  (export delay delay-force force make-promise promise?)
  (import (feersum syntax) (feersum primitives))
  (begin
    ;; A promise to evaluate `expression` when `force` first asks for its value.
    (define-syntax delay
      (syntax-rules ()
        ((_ expression) (%promise 'value (lambda () expression)))))

    ;; Like `delay`, for an `expression` that returns a promise. A chain of these is forced
    ;; in constant space.
    (define-syntax delay-force
      (syntax-rules ()
        ((_ expression) (%promise 'promise (lambda () expression)))))

    ;; A promise that already holds `value`, or `value` itself if it is a promise.
    (define (make-promise value)
      (if (promise? value) value (%promise 'done value)))

    ;; The promise's kind. Unless that is `done`, no other fiber can now change the promise.
    (define-syntax claim!
      (syntax-rules ()
        ((_ promise) (if (%may-share?) (claim-shared! promise) (%promise-kind promise)))))

    (define (claim-shared! promise)
      (or (%claim-promise! promise) (claim-shared! promise)))

    ;; The value of `promise`, which is computed once and then remembered. A fiber or a thread that
    ;; finds another computing it waits for that.
    (define (force promise)
      (cond ((not (promise? promise)) promise)
            ((eq? (%promise-kind promise) 'done) (%promise-content promise))
            (else
             (let* ((mark (if (%may-share?) (%claims-mark) 0))
                    (kind (claim! promise)))
               (unless (eq? kind 'done)
                 (let ((result ((%promise-content promise))))
                   ;; The thunk may have forced this same promise, and that result stands.
                   (cond ((eq? (claim! promise) 'done))
                         ((eq? kind 'value) (%promise-set! promise 'done result))
                         (else (absorb! promise result)))))
               (when (%may-share?) (%release-claims! mark))
               (force promise)))))

    (define (absorb! promise other)
      (unless (promise? other) (%wrong-type 'delay-force "a promise" other))
      (let ((kind (claim! other)))
        (if (eq? kind 'done)
            (%promise-set! promise 'done (%promise-content other))
            (%promise-absorb! promise other kind))))))
