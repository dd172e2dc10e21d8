(import (scheme base) (srfi 1) (feersum builtin clr) (feersum builtin fibers) (showing)
        (only (srfi 158) make-coroutine-generator)
        (prefix (clr System.IO.MemoryStream) Memory.)
        (prefix (clr System.Text.RegularExpressions.Regex) Regex.)
        (prefix (clr System.Threading.CancellationToken) Token.)
        (prefix (clr System.Threading.CancellationTokenSource) Source.)
        (only (clr System.Threading.Tasks.Task) Delay))

(define (forever) (sleep +inf.0))
(define (spin) (let loop () (loop)))
(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))

;; `body` gets a log, and a thunk to call once it is ready to be cancelled.
(define (cancelling body)
  (let* ((log (make-log))
         (ready (make-channel 1))
         (fiber (spawn (lambda () (body log (lambda () (channel-put! ready #t)))))))
    (channel-get! ready)
    (cancel! fiber)
    (cancel! fiber)
    (let ((result (outcome (join fiber))))
      (list result (log)))))

(define (with-cleanup wait)
  (lambda (log ready)
    (dynamic-wind (lambda () #f)
                  (lambda () (ready) (wait))
                  (lambda () (sleep 0.001) (log 'cleaned)))))

(show waits (map (lambda (wait) (cancelling (with-cleanup wait)))
                 (list forever
                       (lambda () (channel-get! (make-channel)))
                       (lambda () (select ((channel-put (make-channel) 1))))
                       (lambda () (clr-await (Delay -1)))
                       (lambda () (clr-await (Delay -1 (current-cancellation-token)))))))
(show busy (map (lambda (work) (cancelling (with-cleanup work))) (list spin (lambda () (fib 100)))))

;; Handlers hear of it once, so a loop that catches everything still ends.
(show handled (cancelling (lambda (log ready) (guard (raised ((cancelled-error? raised) 'tidy)) (ready) (forever)))))
(show swallowed (cancelling (lambda (log ready)
                              (ready)
                              (let loop ()
                                (guard (raised (else (log 'caught))) (forever))
                                (loop)))))
(show swallowed-outside-a-callback
      (cancelling (lambda (log ready)
                    (ready)
                    (let loop ()
                      (guard (raised (else #f)) (Regex.Replace "a" "a" (lambda (match) (forever))))
                      (loop)))))
(show shielded (cancelling (lambda (log ready)
                             (without-cancellation (lambda () (ready) (sleep 0.05) (log 'finished)))
                             (forever))))
(show after-thunk (cancelling (lambda (log ready)
                                (dynamic-wind (lambda () #f)
                                              (lambda () #f)
                                              (lambda () (ready) (sleep 0.05) (log 'whole)))
                                (forever))))

(let ((lock (make-lock)))
  (show lock (list (cancelling (lambda (log ready) (with-lock lock (ready) (forever))))
                   (with-lock lock (cancelling (lambda (log ready) (ready) (with-lock lock (log 'entered)))))
                   (with-lock lock 'free))))

(let ((channel (make-channel 1)))
  (show nothing-taken (list (cancelling (lambda (log ready) (ready) (log (channel-get! channel))))
                            (begin (channel-put! channel 'kept) (channel-get! channel)))))

(show ended (let ((fiber (spawn (lambda () 1)))) (join fiber) (cancel! fiber) (list (fiber-done? fiber) (join fiber))))

(define (timeouts)
  (list (with-timeout 100 (lambda () 'soon))
        (outcome (with-timeout 0.01 forever))
        (with-timeout 0.01 spin (lambda () 'late))
        (with-timeout 0.01 (lambda () (with-timeout 100 forever (lambda () 'inner))) (lambda () 'outer))
        (with-timeout 100 (lambda () (with-timeout 0.01 forever (lambda () (sleep 0.001) 'inner))))
        (outcome (with-timeout 100 (lambda () (raise 'failed))))
        (with-exception-handler (lambda (raised) 1) (lambda () (with-timeout 100 (lambda () (raise-continuable 0)))))))
(show timeouts (list (timeouts) (equal? (timeouts) (join (spawn timeouts)))))

;; A timeout still holds once a continuation has left it and come back.
(show generator (let ((next (make-coroutine-generator (lambda (yield) (yield 1) (yield 2)))))
                  (next)
                  (with-timeout 0.02 (lambda () (next) (forever)))))
(show declined (with-exception-handler
                list
                (lambda ()
                  (guard (raised ((string? raised) raised))
                    (with-timeout 0.02 (lambda () (raise-continuable 'warning) (forever)) (lambda () 'late))))))

;; Wherever in the loop the cancellation lands, what was opened is disposed of.
(show undisposed
      (let ((last (Memory.new)))
        (define (use-forever) (clr-using ((stream (begin (set! last (Memory.new)) last))) #f) (use-forever))
        (define (is-open turn) (with-timeout 0.001 use-forever (lambda () (Memory.CanRead last))))
        (Memory.Dispose last)
        (count is-open (iota 5))))

(show token-out
      (let ((token #f))
        (with-timeout 0.01 (lambda () (with-timeout 100 (lambda () (set! token (current-cancellation-token)) (forever))))
                      (lambda () #f))
        (let wait () (unless (Token.IsCancellationRequested token) (sleep 0.001) (wait)))
        (list 'cancelled (Token.CanBeCanceled (current-cancellation-token)))))
(show token-in (list (outcome (with-cancellation (Source.Token (Source.new 10)) forever))
                     (with-cancellation (Token.new #t) forever (lambda () 'already))
                     (with-cancellation (Token.None) (lambda () 'never))))
(show bad-token (with-cancellation 5 forever))

;; Far more are busy than there are cores, and yet a sleeper wakes.
(show fairness
      (let* ((done #f)
             (busy (list-tabulate 20 (lambda (index) (spawn (lambda () (let loop () (unless done (loop))) index))))))
        (join (spawn (lambda () (sleep 0.001) (set! done #t))))
        (length (map join busy))))
