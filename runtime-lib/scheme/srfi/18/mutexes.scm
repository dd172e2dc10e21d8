;;; Mutexes and condition variables.

;; Whether the object is a mutex.
(define (mutex? object) (%lock? object))

(define-check check-mutex mutex? "a mutex")

;; A mutex that is not locked.
(define-optional (make-mutex) ((name #f))
  (%make-lock name))

;; The name that the mutex was made with.
(define (mutex-name mutex)
  (check-mutex 'mutex-name mutex)
  (%lock-name mutex))

;; A value that the mutex keeps for the program.
(define (mutex-specific mutex)
  (check-mutex 'mutex-specific mutex)
  (%lock-specific mutex))

;; Sets the mutex's `mutex-specific`.
(define (mutex-specific-set! mutex value)
  (check-mutex 'mutex-specific-set! mutex)
  (%set-lock-specific! mutex value))

;; The thread that owns the mutex, or the symbol `not-owned`, `abandoned` or `not-abandoned`.
(define (mutex-state mutex)
  (check-mutex 'mutex-state mutex)
  (let ((state (%lock-state mutex)))
    (if (symbol? state) state (thread-of state))))

;; Waits until the mutex is not locked, and locks it. Returns #f if the timeout comes first. The
;; owner is the running thread, or `thread`, or none if that is #f. If the last owner ended without
;; unlocking the mutex, an exception is raised once it is locked.
(define mutex-lock!
  (case-lambda
    ((mutex) (lock! mutex #f (%current-fiber)))
    ((mutex timeout) (lock! mutex timeout (%current-fiber)))
    ((mutex timeout thread)
     (when thread (check-thread 'mutex-lock! thread))
     (lock! mutex timeout (and thread (thread-fiber thread))))))

(define (lock! mutex timeout owner)
  (check-mutex 'mutex-lock! mutex)
  (let ((outcome (%lock-mutex! mutex owner (seconds-until 'mutex-lock! timeout))))
    (if (eq? outcome 'abandoned) (raise-exception (abandoned-mutex) mutex) outcome)))

;; Unlocks the mutex. Given a condition variable, it also waits for that to be signalled, and misses
;; no signal that comes after the unlocking. Returns #f if the timeout comes first.
(define-optional (mutex-unlock! mutex) ((variable #f) (timeout #f))
  (check-mutex 'mutex-unlock! mutex)
  (if variable
      (%await-signal (signal-of 'mutex-unlock! variable) mutex (seconds-until 'mutex-unlock! timeout))
      (begin (%unlock-mutex! mutex) #t)))

(define-record-type condition-variable
  (new-condition-variable name specific signal)
  ;; Whether the object is a condition variable.
  condition-variable?
  ;; The name that the condition variable was made with.
  (name condition-variable-name)
  ;; A value that the condition variable keeps for the program.
  (specific condition-variable-specific condition-variable-specific-set!)
  (signal condition-variable-signal))

(define (signal-of who variable)
  (check who condition-variable? "a condition variable" variable)
  (condition-variable-signal variable))

;; A condition variable on which no thread is waiting.
(define-optional (make-condition-variable) ((name #f))
  (new-condition-variable name #f (%make-signal)))

;; Wakes the thread that has waited longest on the condition variable, if any is waiting.
(define (condition-variable-signal! variable)
  (%signal! (signal-of 'condition-variable-signal! variable) #f))

;; Wakes every thread that is waiting on the condition variable.
(define (condition-variable-broadcast! variable)
  (%signal! (signal-of 'condition-variable-broadcast! variable) #t))
