;; Evaluation at run time. A program that uses any of this carries the compiler.
(define-library (feersum eval)
  (export eval load environment interaction-environment
          scheme-report-environment null-environment repl)
  (import (feersum syntax) (feersum primitives))
  (begin
    ;; The REPL's environment. It has the standard libraries, and takes definitions.
    (define (interaction-environment) (%interaction-environment))

    ;; An environment for `eval` that has these imports, and takes no definitions.
    (define (environment . import-sets)
      (let ((sealed (%sealed-environment import-sets)))
        ;; Any form is enough to check the imports and start their libraries.
        ((%compile #f sealed))
        sealed))

    ;; An `environment` that has `(scheme r5rs)`. The `version` must be 5.
    (define (scheme-report-environment version)
      (check-version 'scheme-report-environment version)
      (environment '(scheme r5rs)))

    ;; An `environment` that has only the syntax of `(scheme r5rs)`. The `version` must be 5.
    (define (null-environment version)
      (check-version 'null-environment version)
      (environment
       '(only (scheme r5rs)
              ... => _ and begin case cond define define-syntax delay do else if
              lambda let let* let-syntax letrec letrec-syntax or quasiquote quote
              set! syntax-rules unquote unquote-splicing)))

    (define (check-version who version)
      (unless (eqv? version 5) (%wrong-type who "the version 5" version)))

    (define (check-environment who value)
      (unless (%environment? value) (%wrong-type who "an environment" value)))

    ;; Compiles and runs `datum` in `environment`, or in the `interaction-environment`.
    (define eval
      (case-lambda
        ((datum) (eval datum (interaction-environment)))
        ((datum environment)
         (check-environment 'eval environment)
         ((%compile datum environment)))))

    ;; Evaluates the forms of a file in `environment`, or in the `interaction-environment`.
    ;; Each form runs before the next is compiled, since it may load that one's macros.
    (define load
      (case-lambda
        ((path) (load path (interaction-environment)))
        ((path environment)
         (unless (string? path) (%wrong-type 'load "a string" path))
         (check-environment 'load environment)
         (let next ((path (string-copy path)) (index 0))
           (let ((form (%load path index environment)))
             (when form
               (form)
               (next path (+ index 1))))))))

    ;; Reads, evaluates and prints forms from standard input, until it ends.
    (define (repl) (%repl))))
