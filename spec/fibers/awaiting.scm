;; A wait frees its thread from any depth, and all of the dynamic state is there afterwards.
(import (scheme base) (scheme eval) (scheme repl) (srfi 1) (srfi 132) (showing)
        (feersum builtin clr) (feersum builtin fibers)
        (prefix (clr System.Threading.Tasks.Task) Task.)
        (prefix (clr System.Threading.Tasks.TaskCompletionSource System.Object) Source.)
        (prefix (clr System.Threading.Tasks.ValueTask System.Int32) ValueTask.)
        (prefix (clr System.Threading.AsyncLocal System.String) Local.)
        (prefix (clr System.IO.IOException) IOException.)
        (prefix (clr System.Int32) Int32.))

(define (in-fiber thunk) (join (spawn thunk)))
(define (pause) (clr-await (Task.Delay 1)))
(define (later value) (pause) value)

;; All wait at once for a gate that opens only then. Threads that blocked would take minutes to be replaced.
(define (crowd count start)
  (let* ((gate (Source.new))
         (arrivals (make-channel count))
         (tasks (list-tabulate count
                               (lambda (index)
                                 (start (lambda ()
                                          (channel-put! arrivals index)
                                          (fold + 0 (map (lambda (n) (clr-await (Source.Task gate)) n)
                                                         (list index 1)))))))))
    (for-each (lambda (task) (channel-get! arrivals)) tasks)
    (Source.SetResult gate 'open)
    (fold + 0 (map clr-await tasks))))
(show fibers (crowd 1000 spawn))
(show task-run (crowd 1000 Task.Run))

(show sort (in-fiber (lambda () (list-sort (lambda (a b) (later (< a b))) '(3 1 2)))))
(show eval (in-fiber (lambda () (eval `(+ 1 (car (map ,later '(41)))) (interaction-environment)))))
(show deep (in-fiber (lambda () (let down ((n 20000)) (if (= n 0) (later 0) (+ 1 (down (- n 1))))))))
(show values (call-with-values (lambda () (in-fiber (lambda () (pause) (values 1 2)))) list))
(show identity (let ((text (string #\a))) (eq? text (in-fiber (lambda () text)))))

(define colour (make-parameter 'none))
(show state
      (let ((log (make-log)))
        (parameterize ((colour 'outer))
          (in-fiber (lambda ()
                      (log (colour))
                      (dynamic-wind
                       (lambda () (log (later 'in)))
                       (lambda ()
                         (parameterize ((colour 'inner))
                           (with-exception-handler
                            (lambda (raised) (later (list raised (colour))))
                            (lambda () (pause) (log (raise-continuable 'asked))))))
                       (lambda () (log (later 'out)))))))
        (log)))

(show continuations
      (in-fiber (lambda ()
                  (let* ((log (make-log))
                         (again (call/cc (lambda (k) k))))
                    (log (later (length (log))))
                    (if (< (length (log)) 3) (again again) (log))))))
(show foreign-continuation (call/cc (lambda (k) (in-fiber (lambda () (k 1))))))

(define local (Local.new))
(Local.set-Value! local "main")
(show async-local
      (list (in-fiber (lambda ()
                        (let ((inherited (later (Local.Value local))))
                          (Local.set-Value! local "fiber")
                          (sleep 0.001)
                          (clr-await (Task.Yield))
                          (pause)
                          (list inherited (Local.Value local)))))
            (Local.Value local)))

(define (slow-number) (Task.Run (lambda () (later 7))))
(define (awaitables)
  (list (clr-await (Task.FromResult 1))
        (clr-await (ValueTask.new (clr-cast Int32.typeof 2)))
        (clr-await (ValueTask.ConfigureAwait (ValueTask.new (clr-cast Int32.typeof 3)) #f))
        (begin (clr-await (Task.ConfigureAwait (Task.Delay 1) #f)) (clr-await (Task.Yield)) 4)
        (clr-await (slow-number))))
(show awaitables (list (awaitables) (in-fiber awaitables)))
(show not-awaitable (clr-await 5))

(show exception
      (in-fiber (lambda ()
                  (guard (raised ((IOException.is? raised) (error-object-message raised)))
                    (clr-await (Task.Run (lambda () (pause) (raise (IOException.new "lost")))))))))
(show raised (clr-await (Task.Run (lambda () (pause) (raise 'oops)))))

;; To .NET a fiber is a task.
(let ((quick (spawn (lambda () "quick")))
      (slow (spawn (lambda () (sleep 100)))))
  (show when-any (eq? quick (clr-await (Task.WhenAny quick slow))))
  (show when-all (clr-await (Task.WhenAll (list quick (spawn (lambda () 2))))))
  (cancel! slow)
  (show cancelled (list (outcome (clr-await slow)) (Task.IsCanceled slow) (fiber? slow) (fiber? (Task.Delay 0)))))
