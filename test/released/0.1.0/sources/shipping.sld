;; A procedure that a host may replace.
(define-library (released shipping)
  (export postage)
  (import (scheme base) (feersum builtin overrides))
  (begin
    (define-overridable (rate) 3)
    (define (postage kilos) (* kilos (rate)))))
