;; The string procedures that call procedures. The common clauses stand alone,
;; so that the optimizer can inline one at its call.
(define-library (feersum strings)
  (export string-map string-for-each build-string)
  (import (feersum syntax) (feersum primitives) (feersum arguments)
          (only (feersum lists) map) (only (feersum vectors) fill-draft))
  (begin
    (define-syntax shortest
      (syntax-rules ()
        ((_ who texts)
         (apply min (map (lambda (text) (string-size 'who text)) texts)))))

    ;; SRFI 13 gives a start and perhaps an end, where R7RS gives more strings.
    (define (texts-for who first others)
      (if (and (string? first) (number? (car others)) (<= (length others) 2))
          (let ((start (car others))
                (end (if (null? (cdr others)) (string-length first) (cadr others))))
            (check-range who start end (string-length first))
            (list (substring first start end)))
          (cons first others)))

    (define (characters-at index texts)
      (map (lambda (text) (string-ref text index)) texts))

    (define (build-string who count character-at)
      (vector->string
       (fill-draft (index count)
         (let ((character (character-at index)))
           (check who char? "a character from the procedure" character)
           character))))

    ;; (string-map procedure string1 string2 ...)
    ;; (string-map procedure string start [end])
    ;; A string of the characters that `procedure` returns for those at each index of the
    ;; strings, until the shortest ends.
    (define string-map
      (case-lambda
        ((procedure text)
         (check-procedure 'string-map procedure)
         (build-string 'string-map
                       (string-size 'string-map text)
                       (lambda (index) (procedure (string-ref text index)))))
        ((procedure first . others)
         (check-procedure 'string-map procedure)
         (let ((texts (texts-for 'string-map first others)))
           (build-string 'string-map
                         (shortest string-map texts)
                         (lambda (index) (apply procedure (characters-at index texts))))))))

    ;; (string-for-each procedure string1 string2 ...)
    ;; (string-for-each procedure string start [end])
    ;; Like `string-map`, but calls `procedure` only for its effects, in order.
    (define string-for-each
      (case-lambda
        ((procedure text)
         (check-procedure 'string-for-each procedure)
         (let ((count (string-size 'string-for-each text)))
           (do ((index 0 (+ index 1)))
               ((>= index count))
             (procedure (string-ref text index)))))
        ((procedure first . others)
         (check-procedure 'string-for-each procedure)
         (let* ((texts (texts-for 'string-for-each first others))
                (count (shortest string-for-each texts)))
           (do ((index 0 (+ index 1)))
               ((>= index count))
             (apply procedure (characters-at index texts)))))))))
