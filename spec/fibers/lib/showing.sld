(define-library (showing)
  (export show outcome make-log)
  (import (scheme base) (scheme write) (feersum builtin fibers))
  (begin
    (define-syntax show
      (syntax-rules ()
        ((_ name expression) (begin (write (list 'name (outcome expression))) (newline)))))

    ;; The value, or a description of what was raised.
    (define-syntax outcome
      (syntax-rules ()
        ((_ expression)
         (guard (raised ((cancelled-error? raised) 'cancelled)
                        ((timeout-error? raised) 'timeout)
                        ((error-object? raised) (list 'error (error-object-message raised)))
                        (else (list 'raised raised)))
           expression))))

    ;; Given an item it notes that, and given none it lists them.
    (define (make-log)
      (define items (list '()))
      (lambda item
        (with-lock items
          (if (null? item) (reverse (car items)) (set-car! items (cons (car item) (car items)))))))))
