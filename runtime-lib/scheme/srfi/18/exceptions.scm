;;; What the operations on threads and mutexes raise. A handler may return a value in its place.
;;;
;;; Each is an error object, so that one that nothing catches explains itself. Its kind is told by the
;;; identity of its message, which a program can change and so is kept for each sandbox.

(define-per-sandbox join-timeout (string-copy "thread-join!: the time ran out for"))
(define-per-sandbox abandoned-mutex (string-copy "mutex-lock!: the last owner ended without unlocking"))
(define-per-sandbox terminated-thread (string-copy "thread-join!: this thread was terminated:"))
(define-per-sandbox uncaught (string-copy "thread-join!: a thread failed. It and what it raised are"))

(define (raise-exception message . irritants)
  (raise-continuable (guard (made (else made)) (apply error message irritants))))

(define (exception-of? message object)
  (and (error-object? object) (eq? (error-object-message object) message)))

;; Whether `thread-join!` raised the object because its time ran out.
(define (join-timeout-exception? object) (exception-of? (join-timeout) object))

;; Whether `mutex-lock!` raised the object because the mutex's owner had ended.
(define (abandoned-mutex-exception? object) (exception-of? (abandoned-mutex) object))

;; Whether `thread-join!` raised the object because the thread was terminated.
(define (terminated-thread-exception? object) (exception-of? (terminated-thread) object))

;; Whether `thread-join!` raised the object because the thread failed.
(define (uncaught-exception? object) (exception-of? (uncaught) object))

;; What the thread that failed had raised.
(define (uncaught-exception-reason exception)
  (check 'uncaught-exception-reason uncaught-exception? "an uncaught exception" exception)
  (cadr (error-object-irritants exception)))

;; The handler that a raise would call. Where there is none, it is a procedure that fails.
(define (current-exception-handler)
  (or (%current-handler) raise))
