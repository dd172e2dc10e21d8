;;; What the operations on threads and mutexes raise. A handler may return a value in its place.

(define-record-type join-timeout-exception
  (make-join-timeout-exception)
  ;; Whether `thread-join!` raised the object because its time ran out.
  join-timeout-exception?)

(define-record-type abandoned-mutex-exception
  (make-abandoned-mutex-exception)
  ;; Whether `mutex-lock!` raised the object because the mutex's owner had ended.
  abandoned-mutex-exception?)

(define-record-type terminated-thread-exception
  (make-terminated-thread-exception)
  ;; Whether `thread-join!` raised the object because the thread was terminated.
  terminated-thread-exception?)

(define-record-type uncaught-exception
  (make-uncaught-exception reason)
  ;; Whether `thread-join!` raised the object because the thread failed.
  uncaught-exception?
  ;; What that thread raised.
  (reason uncaught-exception-reason))

;; The handler that a raise would call. Where there is none, it is a procedure that fails.
(define (current-exception-handler)
  (or (%current-handler) raise))
