;;; Comparing parts of two strings, by code point. To ignore case is to compare the lower case
;;; of each character's upper case.

;; Defines `name` to take two strings and a range of each, and return `(compute ... ignore-case?)`.
(define-syntax define-comparison
  (syntax-rules ()
    ((_ name compute ignore-case?)
     (define-optional (name left right)
                      ((start1 end1 (string-size left)) (start2 end2 (string-size right)))
       (compute left start1 end1 right start2 end2 ignore-case?)))))

(define (prefix-length left start1 end1 right start2 end2 ignore-case?)
  (%common-prefix-length left start1 right start2 (min (- end1 start1) (- end2 start2)) ignore-case?))

(define (suffix-length left start1 end1 right start2 end2 ignore-case?)
  (%common-suffix-length left end1 right end2 (min (- end1 start1) (- end2 start2)) ignore-case?))

(define (prefix? left start1 end1 right start2 end2 ignore-case?)
  (= (prefix-length left start1 end1 right start2 end2 ignore-case?) (- end1 start1)))

(define (suffix? left start1 end1 right start2 end2 ignore-case?)
  (= (suffix-length left start1 end1 right start2 end2 ignore-case?) (- end1 start1)))

;; Two values: a number with the sign of `left`'s order, and the index in `left` where they differ.
(define (compare left start1 end1 right start2 end2 ignore-case?)
  (define (rank text index end)
    (cond ((= index end) -1)
          (ignore-case? (char->integer (%char-caseless (string-ref text index))))
          (else (char->integer (string-ref text index)))))
  (let ((common (prefix-length left start1 end1 right start2 end2 ignore-case?)))
    (values (- (rank left (+ start1 common) end1) (rank right (+ start2 common) end2))
            (+ start1 common))))

(define-syntax define-order
  (syntax-rules ()
    ((_ name holds? ignore-case?)
     (define-optional (name left right)
                      ((start1 end1 (string-size left)) (start2 end2 (string-size right)))
       (let-values (((order index) (compare left start1 end1 right start2 end2 ignore-case?)))
         (holds? order 0))))))

(define (differ? left right)
  (not (= left right)))

(define-syntax define-dispatch
  (syntax-rules ()
    ((_ name ignore-case?)
     (define-optional (name left right if-less if-equal if-greater)
                    ((start1 end1 (string-size left)) (start2 end2 (string-size right)))
       (check-procedure 'name if-less if-equal if-greater)
       (let-values (((order index) (compare left start1 end1 right start2 end2 ignore-case?)))
         ((cond ((< order 0) if-less) ((= order 0) if-equal) (else if-greater)) index))))))

;; Calls `if-less`, `if-equal` or `if-greater`, as `left` compares with `right`, with the index in
;; `left` at which they first differ.
(define-dispatch string-compare #f)

;; Like `string-compare`, but ignores case.
(define-dispatch string-compare-ci #t)

;; Whether `left` is the same as `right`.
(define-order string= = #f)

;; Whether `left` is the same as `right`, ignoring case.
(define-order string-ci= = #t)

;; Whether `left` differs from `right`.
(define-order string<> differ? #f)

;; Whether `left` differs from `right`, ignoring case.
(define-order string-ci<> differ? #t)

;; Whether `left` comes before `right`.
(define-order string< < #f)

;; Whether `left` comes before `right`, ignoring case.
(define-order string-ci< < #t)

;; Whether `left` comes after `right`.
(define-order string> > #f)

;; Whether `left` comes after `right`, ignoring case.
(define-order string-ci> > #t)

;; Whether `left` comes no later than `right`.
(define-order string<= <= #f)

;; Whether `left` comes no later than `right`, ignoring case.
(define-order string-ci<= <= #t)

;; Whether `left` comes no earlier than `right`.
(define-order string>= >= #f)

;; Whether `left` comes no earlier than `right`, ignoring case.
(define-order string-ci>= >= #t)

;; How many characters at their starts `left` and `right` have in common.
(define-comparison string-prefix-length prefix-length #f)

;; How many characters at their starts `left` and `right` have in common, ignoring case.
(define-comparison string-prefix-length-ci prefix-length #t)

;; How many characters at their ends `left` and `right` have in common.
(define-comparison string-suffix-length suffix-length #f)

;; How many characters at their ends `left` and `right` have in common, ignoring case.
(define-comparison string-suffix-length-ci suffix-length #t)

;; Whether `right` starts with `left`.
(define-comparison string-prefix? prefix? #f)

;; Whether `right` starts with `left`, ignoring case.
(define-comparison string-prefix-ci? prefix? #t)

;; Whether `right` ends with `left`.
(define-comparison string-suffix? suffix? #f)

;; Whether `right` ends with `left`, ignoring case.
(define-comparison string-suffix-ci? suffix? #t)

;; A hash that is the same for strings that are `string-ci=`. It is below `bound`, unless that is 0.
(define string-hash-ci caseless-hash)
