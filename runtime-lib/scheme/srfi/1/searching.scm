;;; Searches, which go from the left and look no further than they must.

;; The first tail of `items` whose car satisfies `wanted?`, or else the empty list.
(define (seek who wanted? items)
  (let loop ((rest items))
    (if-pair who (rest items)
      (if (wanted? (car rest)) rest (loop (cdr rest)))
      '())))

;; The first element of `items` that satisfies `wanted?`, or #f.
(define (find wanted? items)
  (check-procedure 'find wanted?)
  (let ((tail (seek 'find wanted? items)))
    (and (pair? tail) (car tail))))

;; The first pair of `items` whose element satisfies `wanted?`, or #f.
(define (find-tail wanted? items)
  (check-procedure 'find-tail wanted?)
  (let ((tail (seek 'find-tail wanted? items)))
    (and (pair? tail) tail)))

;; The tail of `items` from the first element that doesn't satisfy `skip?`.
(define (drop-while skip? items)
  (check-procedure 'drop-while skip?)
  (seek 'drop-while (lambda (item) (not (skip? item))) items))

;; The elements of `items` before the first that doesn't satisfy `wanted?`.
(define (take-while wanted? items)
  (check-procedure 'take-while wanted?)
  (copy-until items (seek 'take-while (lambda (item) (not (wanted? item))) items)))

;; Two values: what `take-while` returns, and what `drop-while` does.
(define (span wanted? items)
  (check-procedure 'span wanted?)
  (let ((tail (seek 'span (lambda (item) (not (wanted? item))) items)))
    (values (copy-until items tail) tail)))

;; Two values: the elements of `items` before the first that satisfies `stop?`, and the tail from
;; there.
(define (break stop? items)
  (check-procedure 'break stop?)
  (let ((tail (seek 'break stop? items)))
    (values (copy-until items tail) tail)))

(define (copy-until items tail)
  (gather (loop finish) (copied (rest items))
    (if (eq? rest tail)
        (finish '())
        (loop (cons (car rest) copied) (cdr rest)))))

;; Joins the tests of the elements with `connective`, so the last test is a tail call.
(define-syntax quantifier
  (syntax-rules ()
    ((_ who connective)
     (case-lambda
       ((test items)
        (check-procedure who test)
        (let loop ((rest items))
          (if-pair who (rest items)
            (if (null? (cdr rest))
                (test (car rest))
                (connective (test (car rest)) (loop (cdr rest))))
            (connective))))
       ((test lefts rights)
        (check-procedure who test)
        (let loop ((left lefts) (right rights))
          (cond ((or (null? left) (null? right)) (connective))
                ((not (pair? left)) (%wrong-type who "a list" lefts))
                ((not (pair? right)) (%wrong-type who "a list" rights))
                ((or (null? (cdr left)) (null? (cdr right))) (test (car left) (car right)))
                (else (connective (test (car left) (car right))
                                  (loop (cdr left) (cdr right)))))))
       ((test items . others)
        (check-procedure who test)
        (let loop ((tails (cons items others)))
          (if (all-pairs? who tails)
              (let ((next (cdrs tails)))
                (if (memq '() next)
                    (apply test (cars tails))
                    (connective (apply test (cars tails)) (loop next))))
              (connective))))))))

;; (any test items ...)
;; The first true result of `test` on the lists' elements, or #f.
(define any (quantifier 'any or))

;; (every test items ...)
;; #f if `test` is false for any of the lists' elements. Otherwise its last result, or #t.
(define every (quantifier 'every and))

;; The index of the first element, or set of elements from several lists, that satisfies `wanted?`,
;; or #f.
(define list-index
  (case-lambda
    ((wanted? items)
     (check-procedure 'list-index wanted?)
     (let loop ((rest items) (index 0))
       (if-pair 'list-index (rest items)
         (if (wanted? (car rest)) index (loop (cdr rest) (+ index 1)))
         #f)))
    ((wanted? items . others)
     (check-procedure 'list-index wanted?)
     (let loop ((tails (cons items others)) (index 0))
       (and (all-pairs? 'list-index tails)
            (if (apply wanted? (cars tails)) index (loop (cdrs tails) (+ index 1))))))))
