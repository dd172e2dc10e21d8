;; SRFI 151: bitwise operations on exact integers of any size, as two's complement.
;; Bit 0 is the least significant, and a field runs from bit `start` up to bit `end`.
(define-library (srfi 151)
  (include-library-declarations "151/exports.scm")
  (import (scheme base) (feersum arguments)
          (only (feersum primitives) bitwise-not bitwise-and bitwise-ior bitwise-xor
                arithmetic-shift bit-count integer-length
                %bit-set? %booleans->integer %fixnum? %wrong-type))
  (begin
    (define (position? value)
      (and (exact-integer? value) (>= value 0)))

    (define-check check-position position? "an exact integer that is not negative")

    ;; The bits at which an even number of the integers have a zero.
    (define (bitwise-eqv . integers)
      (do ((rest integers (cdr rest))
           (result -1 (bitwise-not (bitwise-xor result (car rest)))))
          ((null? rest) result)
        (check-integer 'bitwise-eqv (car rest))))

    ;; The bits that are not in both integers.
    (define (bitwise-nand i j)
      (check-integer 'bitwise-nand i j)
      (bitwise-not (bitwise-and i j)))

    ;; The bits that are in neither integer.
    (define (bitwise-nor i j)
      (check-integer 'bitwise-nor i j)
      (bitwise-not (bitwise-ior i j)))

    ;; The bits that are in `j` and not in `i`.
    (define (bitwise-andc1 i j)
      (check-integer 'bitwise-andc1 i j)
      (bitwise-and (bitwise-not i) j))

    ;; The bits that are in `i` and not in `j`.
    (define (bitwise-andc2 i j)
      (check-integer 'bitwise-andc2 i j)
      (bitwise-and i (bitwise-not j)))

    ;; The bits that are in `j` or not in `i`.
    (define (bitwise-orc1 i j)
      (check-integer 'bitwise-orc1 i j)
      (bitwise-ior (bitwise-not i) j))

    ;; The bits that are in `i` or not in `j`.
    (define (bitwise-orc2 i j)
      (check-integer 'bitwise-orc2 i j)
      (bitwise-ior i (bitwise-not j)))

    ;; The bits of `i` where `mask` has a one, and of `j` where it has a zero.
    (define (bitwise-if mask i j)
      (check-integer 'bitwise-if mask i j)
      (bitwise-xor j (bitwise-and mask (bitwise-xor i j))))

    ;; Whether bit `index` of `i` is one.
    (define (bit-set? index i)
      (check-position 'bit-set? index)
      (check-integer 'bit-set? i)
      (if (%fixnum? index) (%bit-set? index i) (negative? i)))

    ;; `i` with bit `index` made one if `set?` is true, and zero if it is false.
    (define (copy-bit index i set?)
      (check-position 'copy-bit index)
      (check-integer 'copy-bit i)
      (if (eq? (not set?) (odd? (arithmetic-shift i (- index))))
          (bitwise-xor i (arithmetic-shift 1 index))
          i))

    ;; `i` with two of its bits exchanged.
    (define (bit-swap first second i)
      (check-position 'bit-swap first second)
      (check-integer 'bit-swap i)
      (copy-bit first (copy-bit second i (bit-set? first i)) (bit-set? second i)))

    ;; Whether `i` has any of the bits of `mask`.
    (define (any-bit-set? mask i)
      (check-integer 'any-bit-set? mask i)
      (not (zero? (bitwise-and mask i))))

    ;; Whether `i` has all the bits of `mask`.
    (define (every-bit-set? mask i)
      (check-integer 'every-bit-set? mask i)
      (= (bitwise-and mask i) mask))

    ;; The index of the lowest bit that is one, or -1 for zero.
    (define (first-set-bit i)
      (check-integer 'first-set-bit i)
      (- (integer-length (bitwise-xor i (- i 1))) 1))

    (define (check-field who i start end)
      (check-integer who i)
      (check-position who start end)
      (when (> start end) (%wrong-type who "a start that is not past the end" start)))

    ;; Checks the arguments of an operation on a field, and gives the field's mask.
    (define (field-mask who i start end)
      (check-field who i start end)
      (- (arithmetic-shift 1 end) (arithmetic-shift 1 start)))

    ;; A narrow field is read bit by bit, since shifting would copy all of a long integer.
    (define (field who i start end)
      (check-field who i start end)
      (let ((width (- end start))
            (length (integer-length i)))
        (cond ((and (>= end length) (>= i 0)) (arithmetic-shift i (- start)))
              ((and (<= width 64) (> length 4096))
               (do ((index (- end 1) (- index 1))
                    (result 0 (+ result result (if (bit-set? index i) 1 0))))
                   ((< index start) result)))
              (else (bitwise-and (arithmetic-shift i (- start)) (- (arithmetic-shift 1 width) 1))))))

    ;; The field of `i`, moved down to bit 0.
    (define (bit-field i start end)
      (field 'bit-field i start end))

    ;; Whether any bit of the field is one.
    (define (bit-field-any? i start end)
      (not (zero? (field 'bit-field-any? i start end))))

    ;; Whether every bit of the field is one.
    (define (bit-field-every? i start end)
      (= (bit-count (field 'bit-field-every? i start end)) (- end start)))

    ;; `i` with the field made all zeros.
    (define (bit-field-clear i start end)
      (bitwise-andc1 (field-mask 'bit-field-clear i start end) i))

    ;; `i` with the field made all ones.
    (define (bit-field-set i start end)
      (bitwise-ior (field-mask 'bit-field-set i start end) i))

    ;; `i` with the field replaced by the lowest bits of `source`.
    (define (bit-field-replace i source start end)
      (check-integer 'bit-field-replace source)
      (let ((mask (field-mask 'bit-field-replace i start end)))
        (bitwise-if mask (arithmetic-shift source start) i)))

    ;; `i` with the field replaced by the same field of `source`.
    (define (bit-field-replace-same i source start end)
      (check-integer 'bit-field-replace-same source)
      (bitwise-if (field-mask 'bit-field-replace-same i start end) source i))

    ;; `i` with the field rotated upwards by `count` bits.
    (define (bit-field-rotate i count start end)
      (check-integer 'bit-field-rotate count)
      (let* ((old (field 'bit-field-rotate i start end))
             (width (- end start))
             (places (modulo count (max width 1))))
        (bit-field-replace i (bitwise-ior (arithmetic-shift old places)
                                          (arithmetic-shift old (- places width)))
                           start end)))

    ;; `i` with the bits of the field in reverse order.
    (define (bit-field-reverse i start end)
      (let ((old (field 'bit-field-reverse i start end)))
        (bit-field-replace i (list->bits (reverse (bits->list old (- end start)))) start end)))

    (define (length-of who i)
      (check-integer who i)
      (integer-length i))

    (define (booleans-of who i count)
      (check-integer who i)
      (check-count who count)
      (do ((index (- count 1) (- index 1))
           (booleans '() (cons (%bit-set? index i) booleans)))
          ((< index 0) booleans)))

    (define (integer-of who booleans)
      (check-list who booleans)
      (for-each (lambda (bit) (check who boolean? "a boolean" bit)) booleans)
      (%booleans->integer (list->vector booleans)))

    ;; A list of the bits of `i` as booleans, lowest first.
    (define-optional (bits->list i) ((count (length-of 'bits->list i)))
      (booleans-of 'bits->list i count))

    ;; A vector of the bits of `i` as booleans, lowest first.
    (define-optional (bits->vector i) ((count (length-of 'bits->vector i)))
      (list->vector (booleans-of 'bits->vector i count)))

    ;; The integer whose bits, lowest first, are the booleans in a list.
    (define (list->bits booleans)
      (integer-of 'list->bits booleans))

    ;; The integer whose bits, lowest first, are the booleans in a vector.
    (define (vector->bits booleans)
      (check-vector 'vector->bits booleans)
      (integer-of 'vector->bits (vector->list booleans)))

    ;; The integer whose bits, lowest first, are the arguments.
    (define (bits . booleans)
      (integer-of 'bits booleans))

    ;; Calls `procedure` with each bit of `i` as a boolean, lowest first, and its last
    ;; result, at first `seed`.
    (define (bitwise-fold procedure seed i)
      (check-procedure 'bitwise-fold procedure)
      (do ((rest (bits->list i (length-of 'bitwise-fold i)) (cdr rest))
           (result seed (procedure (car rest) result)))
          ((null? rest) result)))

    ;; Calls `procedure` with each bit of `i` as a boolean, lowest first.
    (define (bitwise-for-each procedure i)
      (check-procedure 'bitwise-for-each procedure)
      (for-each procedure (bits->list i (length-of 'bitwise-for-each i))))

    ;; The integer whose bits, lowest first, say whether `mapper` holds for each
    ;; seed until `stop?` does.
    (define (bitwise-unfold stop? mapper successor seed)
      (check-procedure 'bitwise-unfold stop? mapper successor)
      (let next ((seed seed) (bits '()))
        (if (stop? seed)
            (%booleans->integer (list->vector (reverse bits)))
            (let ((bit (mapper seed)))
              (next (successor seed) (cons bit bits))))))

    ;; A generator of the bits of `i` as booleans, lowest first. It never ends.
    (define (make-bitwise-generator i)
      (check-integer 'make-bitwise-generator i)
      (let ((index -1))
        (lambda ()
          (set! index (+ index 1))
          (%bit-set? index i))))))
