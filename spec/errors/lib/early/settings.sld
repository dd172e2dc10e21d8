(define-library (early settings)
  (export outcome level)
  (import (scheme base))
  (begin
    (define (raise-level!) (set! level 9))
    (define outcome
      (guard (condition (#t (error-object-message condition)))
        (raise-level!)))
    (define level 1)))
