;; Promises. A chain of delay-force is forced in constant space: each promise
;; in it is made to share the state of the one being forced.
(define-library (feersum promises)
  (export delay delay-force force make-promise promise?)
  (import (feersum syntax) (feersum primitives) (feersum locks))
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

    ;; Runs the thunk of a promise, if it has one still. `absorb!` takes on the promise that it returns.
    (define-syntax advance!
      (syntax-rules ()
        ((_ promise absorb!)
         (let ((kind (%promise-kind promise)))
           (unless (done? kind)
             (let ((result ((%promise-content promise))))
               ;; The thunk may have forced this same promise, and that result stands.
               (cond ((done? (%promise-kind promise)))
                     ((eq? kind 'value) (%promise-set! promise 'done result))
                     ((promise? result) (absorb! promise result))
                     (else (%wrong-type 'delay-force "a promise" result)))))))))

    (define (done? kind) (eq? kind 'done))

    (define (absorb! promise other)
      (if (done? (%promise-kind other))
          (%promise-set! promise 'done (%promise-content other))
          (%promise-absorb! promise other)))

    ;; The value of `promise`, which is computed once and then remembered. A fiber or a thread that
    ;; finds another computing it waits for that.
    (define (force promise)
      (cond ((not (promise? promise)) promise)
            ((done? (%promise-kind promise)) (%promise-content promise))
            (else (if (%may-share?) (advance-alone! promise) (advance! promise absorb!))
                  (force promise))))

    (define (advance-alone! promise)
      (call-alone promise (lambda () (advance! promise absorb-alone!))))

    (define (absorb-alone! promise other)
      (call-alone other (lambda () (absorb! promise other))))

    ;; Holds the lock of the promise that has the state, which may move while this waits for it.
    (define (call-alone promise thunk)
      (let ((owner (%promise-owner promise)))
        (unless (with-lock owner (and (eq? owner (%promise-owner promise)) (begin (thunk) #t)))
          (call-alone promise thunk))))))
