;; The vector procedures that call procedures. The common clauses stand alone,
;; so that the optimizer can inline one at its call.
(define-library (feersum vectors)
  (export vector-map vector-for-each fill-draft)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (only (feersum lists) map))
  (begin
    (define-syntax shortest
      (syntax-rules ()
        ((_ who items) (vector-size 'who items))
        ((_ who items ...) (min (vector-size 'who items) ...))))

    (define-syntax fill-draft
      (syntax-rules ()
        ((_ (index size) element)
         (let ((count size))
           (let loop ((index 0) (draft (%make-draft count)))
             (if (< index count)
                 (loop (+ index 1) (%draft-with draft index element))
                 draft))))))

    (define-syntax tabulate
      (syntax-rules ()
        ((_ (index size) element)
         (let ((mark (%draft-mark)))
           (%draft->vector (fill-draft (index size) element) mark)))))

    (define-syntax count-up
      (syntax-rules ()
        ((_ (index size) command)
         (let ((count size))
           (do ((index 0 (+ index 1)))
               ((>= index count))
             command)))))

    (define-syntax define-traversal
      (syntax-rules ()
        ((_ name over-indexes)
         (define name
           (case-lambda
             ((procedure items)
              (check-procedure 'name procedure)
              (over-indexes (index (shortest name items))
                (procedure (vector-ref items index))))
             ((procedure lefts rights)
              (check-procedure 'name procedure)
              (over-indexes (index (shortest name lefts rights))
                (procedure (vector-ref lefts index) (vector-ref rights index))))
             ((procedure first . others)
              (check-procedure 'name procedure)
              (let* ((vectors (cons first others))
                     (lengths (map (lambda (items) (shortest name items)) vectors)))
                (over-indexes (index (apply min lengths))
                  (apply procedure
                         (map (lambda (items) (vector-ref items index)) vectors))))))))))

    ;; (vector-map procedure vector1 vector2 ...)
    ;; A vector of the results of calling `procedure` on the elements at each index of the
    ;; vectors, until the shortest ends.
    (define-traversal vector-map tabulate)

    ;; (vector-for-each procedure vector1 vector2 ...)
    ;; Like `vector-map`, but calls `procedure` only for its effects, in order.
    (define-traversal vector-for-each count-up)))
