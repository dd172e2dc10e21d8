;;; Making and using comparators.

(define-record-type comparator
  (new-comparator type-test equality ordering hash ordered? hashable?)
  ;; Whether the object is a comparator.
  comparator?
  ;; The comparator's test for the objects that it can compare.
  (type-test comparator-type-test-predicate)
  ;; The comparator's procedure that tells whether two objects are equal.
  (equality comparator-equality-predicate)
  ;; The comparator's procedure that tells whether one object comes before another.
  (ordering comparator-ordering-predicate)
  ;; The comparator's procedure that hashes an object.
  (hash comparator-hash-function)
  ;; Whether the comparator has an ordering.
  (ordered? comparator-ordered?)
  ;; Whether the comparator has a hash function.
  (hashable? comparator-hashable?))

(define-check check-comparator comparator? "a comparator")

;; A comparator of four procedures. `ordering` and `hash` may be #f for none.
;; `equality` may be #t, to equate objects of which neither comes first.
(define (make-comparator type-test equality ordering hash)
  (let ((type-test (if (eq? type-test #t) anything? type-test))
        (equality (if (and (eq? equality #t) ordering)
                      (lambda (a b) (not (or (ordering a b) (ordering b a))))
                      equality))
        (less? (or ordering (lambda (a b) (error "the comparator has no ordering for" a b))))
        (hash-of (or hash (lambda (key) (error "the comparator has no hash function for" key)))))
    (check-procedure 'make-comparator type-test equality less? hash-of)
    (new-comparator type-test equality less? hash-of (and ordering #t) (and hash #t))))

(define (anything? object) #t)

;; A comparator that is ordered, or hashable, only if all of `parts` are.
(define (compound-comparator parts type-test equality ordering hash)
  (define (if-all has? procedure)
    (and (not (memq #f (map has? parts))) procedure))
  (make-comparator type-test equality
                   (if-all comparator-ordered? ordering)
                   (if-all comparator-hashable? hash)))

;; A comparator of pairs, by their cars and then by their cdrs.
(define (make-pair-comparator cars cdrs)
  (check-comparator 'make-pair-comparator cars cdrs)
  (compound-comparator
   (list cars cdrs)
   (lambda (object)
     (and (pair? object)
          (comparator-test-type cars (car object))
          (comparator-test-type cdrs (cdr object))))
   (lambda (a b) (and (=? cars (car a) (car b)) (=? cdrs (cdr a) (cdr b))))
   (lambda (a b)
     (if (=? cars (car a) (car b)) (<? cdrs (cdr a) (cdr b)) (<? cars (car a) (car b))))
   (lambda (pair) (bounded (combine (combine 0 cars (car pair)) cdrs (cdr pair))))))

;; A comparator of sequences that are taken apart like lists, in dictionary order.
(define (make-list-comparator elements type-test empty? head tail)
  (define (after-common-prefix a b decide)
    (if (and (not (empty? a)) (not (empty? b)) (=? elements (head a) (head b)))
        (after-common-prefix (tail a) (tail b) decide)
        (decide a b)))
  (define (both-empty? a b) (and (empty? a) (empty? b)))
  (define (starts-lower? a b)
    (and (not (empty? b)) (or (empty? a) (<? elements (head a) (head b)))))
  (check-comparator 'make-list-comparator elements)
  (check-procedure 'make-list-comparator type-test empty? head tail)
  (compound-comparator
   (list elements)
   (lambda (object)
     (and (type-test object)
          (let next ((rest object))
            (or (empty? rest)
                (and (comparator-test-type elements (head rest)) (next (tail rest)))))))
   (lambda (a b) (after-common-prefix a b both-empty?))
   (lambda (a b) (after-common-prefix a b starts-lower?))
   (lambda (items)
     (do ((rest items (tail rest))
          (sum 1 (combine sum elements (head rest))))
         ((empty? rest) (bounded sum))))))

;; A comparator of sequences that are indexed like vectors. The shorter comes
;; first, and those of one length are in dictionary order.
(define (make-vector-comparator elements type-test length ref)
  (check-comparator 'make-vector-comparator elements)
  (check-procedure 'make-vector-comparator type-test length ref)
  (let ((same? (comparator-equality-predicate elements))
        (less? (comparator-ordering-predicate elements)))
    (compound-comparator
     (list elements)
     (lambda (object)
       (and (type-test object)
            (let next ((index (- (length object) 1)))
              (or (< index 0)
                  (and (comparator-test-type elements (ref object index)) (next (- index 1)))))))
     (lambda (a b) (indexed=? same? length ref a b))
     (lambda (a b) (indexed<? same? less? length ref a b))
     (lambda (items) (indexed-hash elements length ref items)))))

(define (first-difference same? count ref a b)
  (let search ((index 0))
    (and (< index count)
         (if (same? (ref a index) (ref b index)) (search (+ index 1)) index))))

(define (indexed=? same? length ref a b)
  (and (= (length a) (length b))
       (not (first-difference same? (length a) ref a b))))

(define (indexed<? same? less? length ref a b)
  (if (= (length a) (length b))
      (let ((index (first-difference same? (length a) ref a b)))
        (and index (less? (ref a index) (ref b index))))
      (< (length a) (length b))))

(define (indexed-hash elements length ref items)
  (let ((count (length items)))
    (do ((index 0 (+ index 1))
         (sum count (combine sum elements (ref items index))))
        ((= index count) (bounded sum)))))

(define (combine sum comparator part)
  (%combine-strong-hashes sum (strong-hash 'comparator-hash (comparator-hash-function comparator) part)))

(define (bounded sum) (modulo sum (hash-bound)))

;; An integer above every result of the standard hash functions.
(define-syntax hash-bound
  (syntax-rules () ((_) #x100000000)))

;; An integer to mix into a hash function of your own. It is the same in every run.
(define-syntax hash-salt
  (syntax-rules () ((_) 40503)))

;; Whether the comparator can compare the object.
(define (comparator-test-type comparator object)
  (check-comparator 'comparator-test-type comparator)
  ((comparator-type-test-predicate comparator) object))

;; Returns #t if the comparator can compare the object, and is an error if not.
(define (comparator-check-type comparator object)
  (check-comparator 'comparator-check-type comparator)
  (check 'comparator-check-type (comparator-type-test-predicate comparator)
         "an object of the comparator's type" object)
  #t)

;; The comparator's hash of the object.
(define (comparator-hash comparator object)
  (check-comparator 'comparator-hash comparator)
  ((comparator-hash-function comparator) object))

(define-syntax chained
  (syntax-rules ()
    ((_ who (comparator a b) holds?)
     (case-lambda
       ((comparator a b) (check-comparator 'who comparator) holds?)
       ((comparator a b . more)
        (let next ((a a) (b b) (more more))
          (and (who comparator a b)
               (or (null? more) (next b (car more) (cdr more))))))))))

(define (equal-by? comparator a b) ((comparator-equality-predicate comparator) a b))
(define (less-by? comparator a b) ((comparator-ordering-predicate comparator) a b))

;; Whether the comparator finds the objects all equal.
(define =? (chained =? (comparator a b) (equal-by? comparator a b)))

;; Whether the objects rise, by the comparator.
(define <? (chained <? (comparator a b) (less-by? comparator a b)))

;; Whether the objects fall, by the comparator.
(define >? (chained >? (comparator a b) (less-by? comparator b a)))

;; Whether the objects never fall, by the comparator.
(define <=? (chained <=? (comparator a b) (or (equal-by? comparator a b) (less-by? comparator a b))))

;; Whether the objects never rise, by the comparator.
(define >=? (chained >=? (comparator a b) (or (equal-by? comparator a b) (less-by? comparator b a))))

;; (comparator-if<=> [comparator] a b less equal greater)
;; Evaluates one of the last three, according to how `a` compares with `b`.
(define-syntax comparator-if<=>
  (syntax-rules ()
    ((_ a b less equal greater)
     (comparator-if<=> (make-default-comparator) a b less equal greater))
    ((_ comparator a b less equal greater)
     (let ((by comparator) (left a) (right b))
       (cond ((=? by left right) equal)
             ((<? by left right) less)
             (else greater))))))
