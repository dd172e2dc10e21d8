;; The procedures that treat long operands in a way of their own agree with their plain definitions.
(import (scheme base) (scheme char) (srfi 1) (srfi 13) (srfi 14) (srfi 27) (srfi 132) (srfi 151) (spec showing))

(define (always? times holds?) (every (lambda (time) (holds?)) (iota times)))

(define (random-text size) (string-tabulate (lambda (index) (string-ref "aaaaaaaAb" (random-integer 9))) size))

(define (plain-search same? text pattern)
  (find (lambda (start) (same? pattern (substring text start (+ start (string-length pattern)))))
        (iota (max 0 (- (string-length text) (string-length pattern) -1)))))

(define (searches-agree?)
  (let* ((pattern (random-text (random-integer 30)))
         (text (string-append (random-text (random-integer 60)) (string-drop-right pattern (quotient (string-length pattern) 3))
                              (if (zero? (random-integer 2)) pattern ""))))
    (and (eqv? (string-contains text pattern) (plain-search string=? text pattern))
         (eqv? (string-contains-ci text pattern) (plain-search string-ci=? text pattern)))))

(define (bits-agree?)
  (let* ((size (random-integer 9000))
         (i (- (random-integer (expt 2 (+ size 1))) (expt 2 size)))
         (start (random-integer (+ size 20)))
         (end (+ start (random-integer 100)))
         (field (modulo (floor-quotient i (expt 2 start)) (expt 2 (- end start)))))
    (and (eq? (bit-set? start i) (odd? (floor-quotient i (expt 2 start))))
         (= (bit-field i start end) field)
         (eq? (bit-field-every? i start end) (= field (- (expt 2 (- end start)) 1)))
         (= (list->bits (bits->list i end)) (modulo i (expt 2 end))))))

(define (sets-agree? operation)
  (let ((sets (list-tabulate 3 (lambda (index) (list-tabulate 60 (lambda (index) (list (random-integer 90))))))))
    (equal? (call-with-values (lambda () (apply operation equal? sets)) list)
            (call-with-values (lambda () (apply operation (lambda (a b) (equal? a b)) sets)) list))))

;; How many of two equal bignums are left, in a list with `others` more items.
(define (bignums-kept others)
  (let ((items (append (map string->number (make-list 2 (make-string 30 #\9))) (iota others))))
    (- (length (delete-duplicates items eq?)) others)))

(define (digits-agree? radix)
  (let* ((digits (cons 1 (list-tabulate (random-integer 1500) (lambda (index) (* (quotient (modulo index 200) 100) (random-integer radix))))))
         (value (fold (lambda (digit value) (+ digit (* value radix))) 0 digits))
         (text (string-concatenate (map (lambda (digit) (number->string digit radix)) digits))))
    (and (string=? (number->string (- value) radix) (string-append "-" text))
         (= (string->number text radix) value))))

(show (always? 200 searches-agree?)
      (always? 40 bits-agree?)
      (every sets-agree? (list lset-union lset-intersection lset-difference lset-xor lset-diff+intersection lset<= lset=))
      (map bignums-kept '(0 40))
      (every digits-agree? (append (iota 35 2) '(10 10 10)))
      (string-contains-ci "xxABABAC" "abac" 1)
      (char-set->list (char-set-xor (char-set #\a #\b) (char-set #\b #\c) (char-set #\c #\d)))
      (list (bit-set? (expt 2 70) 5) (bit-set? (expt 2 70) -5) (copy-bit (expt 2 70) 5 #f) (bit-field 6 1 (expt 2 70)))
      (bit-set? (- (expt 2 70)) 5)
      (bitwise-unfold (lambda (n) (= n 70)) (lambda (n) (memv n '(0 69))) (lambda (n) (+ n 1)) 0)
      (let ((next (make-bitwise-generator -3))) (list-tabulate 4 (lambda (index) (next)))))
