;; State that each sandbox has for itself, since all the engines of a process share one instance of
;; the standard libraries. It is kept in the sandbox, and so goes when that does.
(define-library (feersum sandboxes)
  (export define-per-sandbox (rename %make-sandbox-parameter make-sandbox-parameter))
  (import (feersum syntax) (feersum primitives))
  (begin
    ;; (define-per-sandbox getter [setter] initial)
    ;; Defines procedures that get and set a variable. No other may have the name `getter`, which is
    ;; its key. Outside any sandbox it is an ordinary global, so that `--prepack` understands it.
    ;;
    ;; `initial` is evaluated for the process as the library starts, which may be in any sandbox, and
    ;; for each sandbox when that first needs it. It must have no effect.
    (define-syntax define-per-sandbox
      (syntax-rules ()
        ((_ getter initial)
         (begin (define of-process initial)
                (define-getter getter of-process initial)))
        ((_ getter setter initial)
         (begin (define of-process initial)
                (define-getter getter of-process initial)
                (define (setter value)
                  (if (%in-sandbox?) (%sandbox-set! 'getter value) (set! of-process value)))))))

    (define-syntax define-getter
      (syntax-rules ()
        ((_ getter of-process initial)
         (define (getter)
           (if (%in-sandbox?)
               (or (%sandbox-ref 'getter) (%sandbox-intern! 'getter initial))
               of-process)))))))
