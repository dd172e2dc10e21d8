;; SRFI 128's standard comparators order any objects totally, and hash them.
(import (scheme base) (scheme complex) (srfi 1) (srfi 125) (srfi 128) (srfi 132) (spec showing))

(define-record-type thing (make-thing) thing?)
(define-record-type label (make-label text) label? (text label-text))

(comparator-register-default!
 (make-comparator label?
                  (lambda (a b) (string=? (label-text a) (label-text b)))
                  (lambda (a b) (string<? (label-text a) (label-text b)))
                  (lambda (a) (string-hash (label-text a)))))

(define (knot . items)
  (let ((node (list->vector items)))
    (vector-set! node 0 node)
    node))

;; Each is the other's car, so no first difference is ever written.
(define-values (yin yang)
  (let* ((yin (cons #f 0)) (yang (cons yin 1)))
    (set-car! yin yang)
    (values yin yang)))

(define objects
  (list '() #t #f #\a #\b "a" (string #\a) 'a 'b 0 0.0 -0.0 1 1.0 1.0+0.0i 1.0-0.0i 1+2i 1.0+2.0i 1/2 0.5
        +inf.0 -inf.0 +nan.0 (make-rectangular 1.0 +nan.0) (expt 10 30) (expt 10 30) 1e30
        (list 1) (list 1) (list 1.0) (list 1 3) (list 1.0 2) (list +nan.0) (vector) (vector 1) (vector 1.0)
        (bytevector 1) (bytevector 1) (bytevector 0 0) (make-thing) (make-thing) (list (make-thing))
        (make-label "x") (make-label "x") (make-label "y") (list (make-label "x")) (list (make-label "x"))
        car cdr (eof-object) (current-output-port)
        (circular-list 1 2) (circular-list 1 2 1 2) (circular-list 1 2 3) (knot #f 1) (knot #f 1.0) (knot #f 2)
        yin yang (cons yin 1)))

;; Sorting gives a total order exactly if every two objects then agree with their places.
(define (faults comparator)
  (define (fault? a b)
    (or (<? comparator b a)
        (if (=? comparator a b)
            (or (<? comparator a b) (not (= (comparator-hash comparator a) (comparator-hash comparator b))))
            (not (<? comparator a b)))))
  (pair-fold (lambda (rest total) (+ total (count (lambda (b) (fault? (car rest) b)) rest)))
             0
             (list-sort (comparator-ordering-predicate comparator) objects)))

(define default (make-default-comparator))

(define (doubled depth leaf)
  (if (= depth 0) leaf (let ((half (doubled (- depth 1) leaf))) (cons half half))))

(define (class-count comparator)
  (hash-table-size (alist->hash-table (map list objects) comparator)))

(show (faults default)
      (faults (make-equal-comparator))
      (faults (make-eqv-comparator))
      (faults (make-eq-comparator))
      (= (class-count default) (length (delete-duplicates objects (comparator-equality-predicate default))))
      (list-sort (comparator-ordering-predicate (make-equal-comparator))
                 '(+nan.0 1.0+0.0i 1.0 1 0.0 -0.0 0 +inf.0 "b" "a" (1 3) (1.0 2)))
      (=? default (circular-list 1 2) (circular-list 1.0 2 1 2))
      (=? default (apply circular-list (make-list 1000 0)) (apply circular-list (make-list 1001 0)))
      (=? default (doubled 100 1) (doubled 100 1.0))
      (<? default (cons (doubled 100 1) 1) (cons (doubled 100 1) 2))
      (= (default-hash (doubled 100 1)) (default-hash (doubled 100 1.0)))
      (= (default-hash (doubled 11 1)) (default-hash (cons (doubled 10 1) (doubled 10 1))))
      (every (lambda (object) (< -1 (default-hash object) (hash-bound))) objects))
