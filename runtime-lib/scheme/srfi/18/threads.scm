;;; Threads. Each has its fiber from the first, so that it inherits its maker's parameters. The fiber
;;; waits for `thread-start!` to close a channel.

(define-record-type thread
  (new-thread name specific fiber start terminated?)
  ;; Whether the object is a thread.
  thread?
  ;; The name that the thread was made with.
  (name thread-name)
  ;; A value that the thread keeps for the program.
  (specific thread-specific thread-specific-set!)
  (fiber thread-fiber set-thread-fiber!)
  ;; A pair of that channel, until the thread has been started.
  (start thread-start)
  (terminated? terminated? set-terminated?!))

(define-check check-thread thread? "a thread")

;; Any fiber is a thread, and so is the program itself.
(define (thread-of fiber)
  (or (%fiber-thread fiber #f)
      (%fiber-thread fiber (new-thread #f #f fiber (list #f) #f))))

(define (main? thread) (%main-fiber? (thread-fiber thread)))

;; The running thread.
(define (current-thread) (thread-of (%current-fiber)))

;; A thread that will call `thunk` once it is started.
(define-optional (make-thread thunk) ((name #f))
  (check-procedure 'make-thread thunk)
  (let* ((start (make-channel))
         (thread (new-thread name #f #f (list start) #f)))
    (set-thread-fiber! thread (%spawn-thread (lambda () (%await-start start) (thunk)) thread name))
    thread))

;; Starts a new thread, and returns it.
(define (thread-start! thread)
  (check-thread 'thread-start! thread)
  (channel-close! (or (%atomic-swap! (thread-start thread) #f)
                      (%wrong-type 'thread-start! "a thread that has not been started" thread)))
  thread)

;; Lets the threads that are ready run first.
(define (thread-yield!) (sleep 0))

;; Waits until a time, or for a number of seconds.
(define (thread-sleep! timeout)
  (unless timeout (%wrong-type 'thread-sleep! "a time or a number of seconds" timeout))
  (sleep (seconds-until 'thread-sleep! timeout)))

;; Ends the thread, and returns once it has ended. Its after thunks run, but none of its handlers.
;; To end the program's own thread ends the program.
(define (thread-terminate! thread)
  (check-thread 'thread-terminate! thread)
  (cond ((not (main? thread))
         (let ((task (task-of 'thread-terminate! thread)))
           (unless (fiber-done? task)
             (set-terminated?! thread #t)
             (%terminate! (thread-fiber thread))
             (has-ended? task +inf.0))
           (if #f #f)))
        ((eq? thread (current-thread)) (exit))
        (else (emergency-exit))))

(define (task-of who thread)
  (or (%fiber-task (thread-fiber thread))
      (%wrong-type who "a thread that Scheme started, and not a call from .NET" thread)))

(define (label-of thread)
  (or (thread-name thread) (%fiber-task (thread-fiber thread)) thread))

(define (has-ended? task seconds)
  (= 0 (car (%select-thread (list 'join task) (list 'timeout seconds)))))

;; The thread's result, once it has ended. If the timeout comes first, the result is `otherwise`,
;; or without that an exception is raised. One is also raised if the thread failed or was terminated.
(define thread-join!
  (case-lambda
    ((thread) (thread-join! thread #f))
    ((thread timeout)
     (join-thread thread timeout (lambda () (raise-exception (join-timeout) (label-of thread)))))
    ((thread timeout otherwise) (join-thread thread timeout (lambda () otherwise)))))

(define (join-thread thread timeout late)
  (check-thread 'thread-join! thread)
  (let ((seconds (seconds-until 'thread-join! timeout)))
    (cond ((main? thread) (%select-thread (list 'timeout seconds)) (late))
          ((has-ended? (task-of 'thread-join! thread) seconds) (result-of thread))
          (else (late)))))

(define (result-of thread)
  (guard (raised ((and (terminated? thread) (cancelled-error? raised))
                  (raise-exception (terminated-thread) (label-of thread)))
                 (else (raise-exception (uncaught) (label-of thread) raised)))
    (join (task-of 'thread-join! thread))))
