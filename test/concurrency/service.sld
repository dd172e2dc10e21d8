(define-library (service)
  (export later count-up wait-for name-after fail-later run-until-cancelled greeter read-name)
  (import (scheme base) (feersum builtin clr) (feersum builtin fibers)
          (prefix (clr System.Threading.Tasks.Task) Task.)
          (prefix (clr System.Threading.Thread) Thread.)
          (prefix (clr System.Threading.AsyncLocal System.String) Local.)
          (prefix (clr System.Int32) Int32.)
          (prefix (clr System.IAsyncDisposable) Resource.))
  (begin
    (define (later value) (sleep 0.001) value)

    (clr-signature (wait-for System.Threading.Tasks.Task System.Int32) (System.Threading.Tasks.ValueTask System.Int32))
    (define (wait-for gate number) (clr-await gate) (+ number 1))

    ;; The name of the thread after each kind of wait.
    (clr-signature (name-after) (System.Threading.Tasks.Task (System.Array System.String)))
    (define (name-after)
      (map (lambda (wait) (wait) (or (Thread.Name (Thread.CurrentThread)) "none"))
           (list (lambda () (clr-await (Task.Delay 1)))
                 (lambda () (clr-await (Task.Yield)))
                 (lambda () (sleep 0.001))
                 (lambda () (join (spawn (lambda () (sleep 0.001)))))
                 (lambda () (with-timeout 0.001 (lambda () (channel-get! (make-channel))) list)))))

    (define (read-name local)
      (clr-await (Task.Delay 1))
      (let ((name (Local.Value local)))
        (Local.set-Value! local "changed")
        name))

    (define (fail-later) (later 0) (error "failed later"))

    (define (run-until-cancelled leave)
      (dynamic-wind list (lambda () (sleep +inf.0)) leave))

    (clr-signature (count-up System.Int32) (System.Collections.Generic.IAsyncEnumerable System.Int32))
    (define (count-up last)
      (clr-async-sequence Int32.typeof
                          (lambda (yield) (do ((n 1 (+ n 1))) ((> n last)) (yield (later n))))))

    (define (greeter gate)
      (clr-implement Resource.typeof (DisposeAsync (lambda () (clr-await gate)))))))
