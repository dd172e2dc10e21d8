;; Fibers: procedures that run at the same time, on all cores, and hold no thread while they wait.
(define-library (feersum builtin fibers)
  (export spawn join cancel! fiber? fiber-done? sleep with-fibers parallel-map
          make-channel channel? channel-get! channel-put! channel-close! channel-for-each select
          with-timeout with-cancellation without-cancellation current-cancellation-token
          cancelled-error? timeout-error?
          make-lock with-lock)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum control) (feersum locks)
          (only (feersum lists) map))
  (include "fibers/channels.scm" "fibers/scopes.scm" "fibers/groups.scm")
  (begin
    ;; A new lock, for `with-lock`.
    (define (make-lock) (%make-lock #f))))
