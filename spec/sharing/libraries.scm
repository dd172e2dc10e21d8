;; Fibers share promises, streams, ports and a test runner.
(import (scheme base) (scheme lazy) (scheme write) (srfi 1) (srfi 41) (srfi 64) (srfi 230)
        (feersum builtin fibers))

(define (show name value) (write (list name value)) (newline))

(define old-count (make-atomic-fxbox 0))
(define old-stream (stream-map (lambda (n) (atomic-fxbox+/fetch! old-count 1) n) (stream-range 0 500)))

;; The program has had just one thread when this promise is started.
(show 'first-fiber (letrec* ((count 0)
                             (fiber #f)
                             (promise (delay (begin (set! count (+ count 1))
                                                    (unless fiber (set! fiber (spawn (lambda () (force promise)))))
                                                    (sleep 0.02)
                                                    count))))
                     (let ((own (force promise))) (list own (join fiber)))))

(define (in-four thunk) (map join (list-tabulate 4 (lambda (index) (spawn thunk)))))

;; Gives how many times `use` has had its argument called, and whether all four fibers agree.
(define (runs make use)
  (let* ((count (make-atomic-fxbox 0))
         (shared (make (lambda (value) (atomic-fxbox+/fetch! count 1) value)))
         (results (in-four (lambda () (use shared)))))
    (list (atomic-fxbox-ref count) (every (lambda (result) (equal? result (car results))) results))))

(show 'slow-promise (runs (lambda (counted) (delay (begin (sleep 0.01) (counted 1)))) force))
(show 'promises (runs (lambda (counted) (list-tabulate 1000 (lambda (n) (delay (counted n)))))
                      (lambda (promises) (map force promises))))
(show 'chain (runs (lambda (counted)
                     (fold (lambda (n chain) (cons (delay-force (counted (car chain))) chain))
                           (list (delay 'end))
                           (iota 500)))
                   (lambda (chain) (map force (if (even? (length chain)) chain (reverse chain))))))
(show 'stream (runs (lambda (counted)
                      (stream-let next ((n 0)) (stream-cons (counted n) (counted (next (+ n 1))))))
                    (lambda (stream) (stream->list 500 stream))))

;; This stream is older than any fiber.
(show 'old-stream (let ((sums (in-four (lambda () (stream-fold + 0 old-stream))))) (list (car sums) (atomic-fxbox-ref old-count))))

;; A continuation that stays inside a promise keeps the others waiting, and one that leaves it lets them in.
(show 'inner-escape (runs (lambda (counted)
                            (delay (begin (guard (raised (else #f)) (force (delay (raise 'inner))))
                                          (sleep 0.01)
                                          (counted 1))))
                          force))
(show 'outer-escape (let* ((exit #f)
                           (promise (delay (if exit (exit 'left) 'computed)))
                           (first (call/cc (lambda (k) (set! exit k) (force promise)))))
                      (set! exit #f)
                      (list first (join (spawn (lambda () (force promise)))))))

;; A promise whose fiber failed or was cancelled is there for the next to force.
(show 'abandoned
      (let* ((tries 0)
             (promise (delay (begin (set! tries (+ tries 1))
                                    (case tries ((1) (raise 'failed)) ((2) (sleep +inf.0)) (else tries))))))
        (guard (raised (else #f)) (join (spawn (lambda () (force promise)))))
        (with-timeout 0.01 (lambda () (force promise)) list)
        (in-four (lambda () (force promise)))))

(define (total read port)
  (apply + (in-four (lambda ()
                      (do ((item (read port) (read port)) (sum 0 (+ sum item))) ((eof-object? item) sum))))))
(show 'bytes (total read-u8 (open-input-bytevector (make-bytevector 20000 1))))
(show 'characters (total (lambda (port) (let ((next (read-char port))) (if (char? next) 1 next)))
                         (open-input-string (make-string 20000 #\a))))
(show 'output (let ((port (join (spawn open-output-string))))
                (in-four (lambda () (do ((turn 0 (+ turn 1))) ((= turn 2000)) (write-char #\a port))))
                (string-length (get-output-string port))))

(show 'tests
      (let ((runner (test-runner-null))
            (mixed 0))
        (test-runner-on-test-end! runner
                                  (lambda (runner)
                                    (unless (equal? (test-runner-test-name runner) (test-result-ref runner 'actual-value))
                                      (set! mixed (+ mixed 1)))))
        (test-with-runner runner
          (parallel-map (lambda (n) (test-equal (list n) (list (abs n)) (begin (sleep 0) (list n)))) (iota 300 -100)))
        (list (test-runner-pass-count runner) (test-runner-fail-count runner) mixed)))

;; Each fiber ends its own group, although the two overlap.
(show 'groups
      (let ((runner (test-runner-null))
            (turn (make-channel))
            (wrong 0))
        (define (complain . details) (set! wrong (+ wrong 1)))
        (test-runner-on-bad-count! runner complain)
        (test-runner-on-bad-end-name! runner complain)
        (test-with-runner runner
          (test-begin "first" 2)
          (let ((second (spawn (lambda ()
                                 (test-begin "second" 2)
                                 (channel-put! turn #t)
                                 (channel-get! turn)
                                 (test-assert #t)
                                 (test-assert #t)
                                 (test-end "second")))))
            (channel-get! turn)
            (test-assert #t)
            (test-end "first")
            (channel-put! turn #t)
            (join second)))
        (list (test-runner-pass-count runner) wrong)))
