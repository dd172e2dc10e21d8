;; Identities over integers of many lengths. Their limbs are often all zeros or all ones, which is where carries
;; travel and estimates of a digit are wrong. Products are checked by their residues, which take only short division.
(import (scheme base) (scheme write) (srfi 151))

(define seed 1)

(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define edge-limbs
  (vector 0 0 1 (- (expt 2 32) 1) (expt 2 32) (expt 2 62) (- (expt 2 63) 1) (expt 2 63)
          (- (expt 2 64) 2) (- (expt 2 64) 1) (- (expt 2 64) 1)))

(define (random-limb edgy?)
  (if edgy?
      (vector-ref edge-limbs (random (vector-length edge-limbs)))
      (bitwise-xor (arithmetic-shift (random (expt 2 30)) 34)
                   (arithmetic-shift (random (expt 2 30)) 10)
                   (random 1024))))

(define (random-integer most-limbs)
  (let* ((edgy? (< 0 (random 3)))
         (magnitude (let build ((count (+ 1 (random most-limbs))))
                      (if (= count 1)
                          (random-limb edgy?)
                          (let ((low (quotient count 2)))
                            (bitwise-ior (arithmetic-shift (build (- count low)) (* 64 low)) (build low))))))
         (shifted (arithmetic-shift magnitude (if (zero? (random 2)) 0 (- (random 64))))))
    (if (zero? (random 2)) shifted (- shifted))))

(define checked 0)

(define-syntax check
  (syntax-rules ()
    ((_ operands test ...)
     (begin (if test (set! checked (+ checked 1)) (begin (write (list 'test operands)) (newline))) ...))))

(define (residue n) (modulo n 1000000007))

(define (check-sum-and-product a b)
  (check (list a b)
    (eqv? (+ a b) (+ (bitwise-xor a b) (arithmetic-shift (bitwise-and a b) 1)))
    (eqv? (- (+ a b) b) a)
    (eqv? (- a) (+ (bitwise-not a) 1))
    (= (residue (* a b)) (residue (* (residue a) (residue b))))
    (eqv? (square a) (+ (* a (- a 1)) a))))

(define (check-division n d)
  (let-values (((q r) (truncate/ n d)) ((floor-q floor-r) (floor/ n d)))
    (check (list n d)
      (eqv? (+ (* q d) r) n)
      (and (< (abs r) (abs d)) (or (zero? r) (eq? (negative? r) (negative? n))))
      (eqv? (+ (* floor-q d) floor-r) n)
      (and (< (abs floor-r) (abs d)) (or (zero? floor-r) (eq? (negative? floor-r) (negative? d))))
      (equal? (list q r floor-q floor-r) (list (quotient n d) (remainder n d) (floor-quotient n d) (modulo n d))))))

(define (check-root n)
  (let-values (((root rest) (exact-integer-sqrt n)))
    (check n (eqv? (+ (square root) rest) n) (<= 0 rest (* 2 root)))))

(define (check-ratio a b)
  (check (list a b)
    (eqv? (* (/ a b) b) a)
    (eqv? (- (+ (/ a b) (/ b 6)) (/ a b)) (/ b 6))))

(define (check-many count most-limbs)
  (do ((i 0 (+ i 1))) ((= i count))
    (let ((a (random-integer most-limbs)) (b (random-integer most-limbs)))
      (check-sum-and-product a b)
      (check-root (abs a))
      (check-root (square a))
      (check-root (+ (square a) (* 2 (abs a))))
      (unless (zero? b)
        (check-division a b)
        (check-division (* a b) b)
        (check-division (- (* a b) 1) b)
        (when (< most-limbs 100) (check-ratio a b))))))

(check-many 500 2)
(check-many 500 6)
(check-many 100 90)
(check-many 8 1200)
(check-root (- (expt 3 400000) 1))
(check-root (expt 3 400000))

(write checked)
(newline)
