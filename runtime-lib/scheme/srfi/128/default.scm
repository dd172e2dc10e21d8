;;; The default comparator, which orders objects of any type.

;; The comparators of other types, oldest first.
(define-per-sandbox registered-comparators set-registered-comparators! '())

;; Makes the default comparator use `comparator` for the objects of its type, which
;; must not be one of the standard types.
(define (comparator-register-default! comparator)
  (check-comparator 'comparator-register-default! comparator)
  (with-lock-if-shared comparator-register-default!
    (set-registered-comparators! (append (registered-comparators) (list comparator)))
    (register-hash! (comparator-type-test-predicate comparator) (comparator-hash-function comparator))))

(define standard-kinds 9)

;; Objects of different kinds are in the order of these numbers.
(define (kind-of object)
  (cond ((number? object) 6)
        ((pair? object) 1)
        ((null? object) 0)
        ((symbol? object) 5)
        ((string? object) 4)
        ((char? object) 3)
        ((boolean? object) 2)
        ((vector? object) 7)
        ((bytevector? object) 8)
        (else (do ((rest (registered-comparators) (cdr rest))
                   (kind standard-kinds (+ kind 1)))
                  ((or (null? rest) (comparator-test-type (car rest) object)) kind)))))

(define (registered-for kind)
  (let ((rest (if (< kind standard-kinds)
                  '()
                  (list-tail (registered-comparators) (- kind standard-kinds)))))
    (and (pair? rest) (car rest))))

;; An "order" is -1, 0 or 1, as the first of two objects comes before the second, with it or after it.
(define-syntax order-by
  (syntax-rules ()
    ((_ less? a b) (cond ((less? a b) -1) ((less? b a) 1) (else 0)))))

(define-syntax first-order
  (syntax-rules ()
    ((_ first second) (let ((order first)) (if (eqv? order 0) second order)))))

;; A NaN comes after every other real.
(define (real<? a b)
  (or (< a b) (and (nan? b) (not (nan? a)))))

(define (order-parts less? a b)
  (first-order (order-by less? (real-part a) (real-part b))
               (order-by less? (imag-part a) (imag-part b))))

;; The order of two objects that are not both pairs, or both vectors of one length.
(define (order-leaves a b)
  (let ((kind (kind-of a))
        (other-kind (kind-of b)))
    (cond ((not (= kind other-kind)) (order-by < kind other-kind))
          ((number? a) (order-parts real<? a b))
          ((symbol? a) (order-leaves (symbol->string a) (symbol->string b)))
          ((string? a) (order-by string<? a b))
          ((char? a) (order-by char<? a b))
          ((boolean? a) (if a 1 -1))
          ((vector? a) (order-by < (vector-length a) (vector-length b)))
          ((bytevector? a) (order-by bytevector<? a b))
          ((registered-for kind)
           => (lambda (comparator) (comparator-if<=> comparator a b -1 0 1)))
          (else (order-by %eqv-precedes? a b)))))

(define (bytevector<? a b)
  (indexed<? = < bytevector-length bytevector-u8-ref a b))

;; As `order-leaves`, but 1 stands for any difference, so it needs no ordering.
(define (match-leaves a b)
  (cond ((equal? a b) 0)
        ((number? a) (if (number? b) (order-parts real<? a b) 1))
        ((registered-for (kind-of a))
         => (lambda (comparator) (if (and (= (kind-of a) (kind-of b)) (=? comparator a b)) 0 1)))
        (else 1)))

;; For leaves that the default comparator equates: exact numbers come before inexact, reals before
;; others, and -0.0 before 0.0.
(define (order-equal-leaves a b)
  (define (form number) (+ (if (exact? number) 0 2) (if (real? number) 0 1)))
  (define (sign<? a b) (and (eqv? a -0.0) (eqv? b 0.0)))
  (cond ((equal? a b) 0)
        ((number? a) (first-order (order-by < (form a) (form b)) (order-parts sign<? a b)))
        (else (order-by %eqv-precedes? a b))))

(define (default=? a b)
  (if (and (%fixnum? a) (%fixnum? b)) (= a b) (eqv? (order-structures match-leaves a b) 0)))

(define (default<? a b)
  (if (and (%fixnum? a) (%fixnum? b)) (< a b) (< (order-structures order-leaves a b) 0)))

(define (equal-order a b)
  (first-order (order-structures order-leaves a b) (order-structures order-equal-leaves a b)))

;; The default comparator's hash of any object.
(define default-hash hash-of-any)

(define default-comparator (make-comparator anything? default=? default<? default-hash))

;; A comparator of any objects. It equates numbers by `=`, and goes into pairs
;; and vectors.
(define (make-default-comparator) default-comparator)

(define (comparator-with same?)
  (define (less? a b)
    (let ((order (equal-order a b)))
      (if (= order 0) (and (not (same? a b)) (%eq-precedes? a b)) (< order 0))))
  (make-comparator anything? same? less? default-hash))

;; The default comparator, but with `eq?` as its equality, and an order for the objects that only
;; that tells apart.
(define (make-eq-comparator) (comparator-with eq?))

;; As `make-eq-comparator`, for `eqv?`.
(define (make-eqv-comparator) (comparator-with eqv?))

;; As `make-eq-comparator`, for `equal?`.
(define (make-equal-comparator) (comparator-with equal?))
