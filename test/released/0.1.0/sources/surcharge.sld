;; A patch for (released shipping).
(define-library (released surcharge)
  (import (scheme base) (feersum builtin overrides))
  (begin
    (define-override (released shipping) (rate)
      (+ 1 ((original-procedure (released shipping) rate))))))
