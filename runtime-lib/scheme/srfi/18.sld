;; SRFI 18: multithreading. A thread is a fiber, and a mutex is the lock that `with-lock` takes.
(define-library (srfi 18)
  (export current-thread thread? make-thread thread-name thread-specific thread-specific-set!
          thread-start! thread-yield! thread-sleep! thread-terminate! thread-join!
          mutex? make-mutex mutex-name mutex-specific mutex-specific-set! mutex-state
          mutex-lock! mutex-unlock!
          condition-variable? make-condition-variable condition-variable-name
          condition-variable-specific condition-variable-specific-set!
          condition-variable-signal! condition-variable-broadcast!
          current-time time? time->seconds seconds->time
          current-exception-handler with-exception-handler raise
          join-timeout-exception? abandoned-mutex-exception? terminated-thread-exception?
          uncaught-exception? uncaught-exception-reason)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum control)
          (feersum sandboxes))
  (include "18/time.scm" "18/exceptions.scm" "18/threads.scm" "18/mutexes.scm"))
