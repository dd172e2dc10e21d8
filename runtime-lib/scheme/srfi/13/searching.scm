;;; Searching for characters and for strings.

(define (criterion? value)
  (or (char? value) (procedure? value) (char-set? value)))

(define-check check-criterion criterion? "a character, a char-set or a predicate")

(define (matches? criterion char)
  (cond ((char? criterion) (char=? criterion char))
        ((procedure? criterion) (criterion char))
        (else (char-set-contains? criterion char))))

(define (mismatches? criterion char)
  (not (matches? criterion char)))

;; The first index at which `(found? criterion char)`, or #f.
(define (scan who found? text criterion start end)
  (check-criterion who criterion)
  (let loop ((index start))
    (and (< index end)
         (if (found? criterion (string-ref text index)) index (loop (+ index 1))))))

(define (scan-right who found? text criterion start end)
  (check-criterion who criterion)
  (let loop ((index (- end 1)))
    (and (>= index start)
         (if (found? criterion (string-ref text index)) index (loop (- index 1))))))

;; The index of the first character of `text` that meets `criterion`, or #f.
(define-optional (string-index text criterion) ((start end (string-size text)))
  (scan 'string-index matches? text criterion start end))

;; The index of the last character of `text` that meets `criterion`, or #f.
(define-optional (string-index-right text criterion) ((start end (string-size text)))
  (scan-right 'string-index-right matches? text criterion start end))

;; The index of the first character of `text` that doesn't meet `criterion`, or #f.
(define-optional (string-skip text criterion) ((start end (string-size text)))
  (scan 'string-skip mismatches? text criterion start end))

;; The index of the last character of `text` that doesn't meet `criterion`, or #f.
(define-optional (string-skip-right text criterion) ((start end (string-size text)))
  (scan-right 'string-skip-right mismatches? text criterion start end))

;; How many characters of `text` meet `criterion`.
(define-optional (string-count text criterion) ((start end (string-size text)))
  (check-criterion 'string-count criterion)
  (do ((index start (+ index 1))
       (total 0 (if (matches? criterion (string-ref text index)) (+ total 1) total)))
      ((= index end) total)))

;; Joins the tests of the characters with `connective`, so the last test is a tail call.
(define-syntax quantify
  (syntax-rules ()
    ((_ connective criterion text start end)
     (let loop ((index start))
       (cond ((= index end) (connective))
             ((= index (- end 1)) (matches? criterion (string-ref text index)))
             (else (connective (matches? criterion (string-ref text index)) (loop (+ index 1)))))))))

;; The first true result of `criterion` on a character of `text`, or #f.
(define-optional (string-any criterion text) ((start end (string-size text)))
  (check-criterion 'string-any criterion)
  (quantify or criterion text start end))

;; #f if `criterion` is false for any character of `text`. Otherwise its last result, or #t.
(define-optional (string-every criterion text) ((start end (string-size text)))
  (check-criterion 'string-every criterion)
  (quantify and criterion text start end))

;; The index in `text` at which `pattern` first occurs, or #f.
(define-optional (string-contains text pattern)
                 ((start end (string-size text)) (start2 end2 (string-size pattern)))
  (%string-search text start end pattern start2 end2))

;; Like `string-contains`, but ignores case.
(define-optional (string-contains-ci text pattern)
                 ((start end (string-size text)) (start2 end2 (string-size pattern)))
  (%string-search text start end pattern start2 end2 #t))
