;; What programs that import .NET types need besides the types' own members.
(define-library (feersum builtin clr)
  (export clr-null clr-nullable clr-cast clr-generic clr-overload clr-exception? clr-await
          clr-for-each clr->list clr-async-sequence clr-using clr-implement clr-signature
          define-clr-class clr-base clr-lambda clr-send clr-new clr-named clr-case clr-typeof
          clr->input-port clr->output-port clr->binary-input-port clr->binary-output-port)
  (import (feersum syntax) (feersum primitives) (feersum control))
  (begin
    ;; Passes null to a parameter of any type that has it, even one to which `#f` passes false.
    (define clr-null (%clr-null))

    ;; A resource is put in a pair once the wind is there, so that no cancellation can fall between.
    (define (call-disposing slot body)
      (dynamic-wind (lambda () #f) body (%clr-disposer slot)))

    ;; Binds each name to its resource as `let*` does, and disposes of them in reverse order when the
    ;; body is left, in whatever way. It awaits `DisposeAsync` where a resource has that.
    (define-syntax clr-using
      (syntax-rules ()
        ((_ () first rest ...) (let () first rest ...))
        ((_ ((name resource) others ...) first rest ...)
         (let ((slot (cons #f '())))
           (call-disposing slot
                           (lambda ()
                             (let ((name (%clr-using resource)))
                               (set-car! slot name)
                               (clr-using (others ...) first rest ...))))))))

    (define (fold-sequence combine seed sequence)
      (clr-using ((enumerator (%clr-for-each sequence)))
        (do ((result seed (combine (%clr-current enumerator) result)))
            ((not (%clr-move-next! enumerator)) result))))

    ;; Calls `procedure` on each item of an `IEnumerable`, an `IAsyncEnumerable`, a list or a vector.
    (define (clr-for-each procedure sequence)
      (unless (procedure? procedure) (%wrong-type 'clr-for-each "a procedure" procedure))
      (fold-sequence (lambda (item nothing) (procedure item) nothing) (if #f #f) sequence))

    ;; A list of the items of an `IEnumerable`, an `IAsyncEnumerable`, a list or a vector.
    (define (clr->list sequence)
      (reverse (fold-sequence cons '() sequence)))

    ;; An object that implements the .NET type `interface`. Each name is one that the interface's
    ;; library exports, and its procedure takes the member's arguments without the object.
    (define-syntax clr-implement
      (syntax-rules ()
        ((_ interface (name procedure) ...)
         (%clr-implement interface (list (cons 'name procedure) ...)))))))
