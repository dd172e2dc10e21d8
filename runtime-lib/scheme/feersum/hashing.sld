;; The hash functions of SRFIs 13, 69, 125 and 128. Each takes the optional bound of
;; SRFI 69, so that one procedure serves for them all.
;;
;; Their results are the same in every run, so keys can be chosen that collide. Tables
;; and comparators therefore go by way of `strong-hash`.
(define-library (feersum hashing)
  (export hash hash-by-identity boolean-hash char-hash char-ci-hash string-hash
          string-ci-hash string-hash-ci symbol-hash number-hash default-hash
          ;; For the standard libraries only.
          strong-hash register-hash!)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum sandboxes)
          (only (feersum lists) map) (only (feersum strings) string-map))
  (begin
    (define-syntax hash-function
      (syntax-rules ()
        ((_ who (key valid? description) code)
         (case-lambda
           ((key) (check 'who valid? description key) code)
           ((key bound) (below 'who bound (who key)))))
        ((_ who (key) code) (hash-function who (key (lambda (any) #t) "") code))))

    (define (below who bound code)
      (unless (and (exact-integer? bound) (positive? bound))
        (%wrong-type who "a positive exact integer" bound))
      (modulo code bound))

    ;; A hash of any object, the same for objects that are `equal?`.
    (define hash (hash-function hash (key) (%equal-hash key)))

    ;; A hash of any object, the same for objects that are `eqv?`.
    (define hash-by-identity (hash-function hash-by-identity (key) (%eqv-hash key)))

    ;; A hash of a boolean.
    (define boolean-hash (hash-function boolean-hash (key boolean? "a boolean") (if key 1 0)))

    ;; A hash of a character.
    (define char-hash (hash-function char-hash (key char? "a character") (char->integer key)))

    ;; A hash of a character that ignores its case.
    (define char-ci-hash
      (hash-function char-ci-hash (key char? "a character") (char->integer (char-foldcase key))))

    ;; A hash of a string, or of a part of it. It is below `bound` unless that is 0.
    (define-optional (string-hash text) ((bound 0) (start end (string-size text)))
      (let* ((whole? (= (- end start) (string-length text)))
             (code (%equal-hash (if whole? text (substring text start end)))))
        (if (eqv? bound 0) code (below 'string-hash bound code))))

    ;; A hash of a string that ignores its case.
    (define string-ci-hash
      (hash-function string-ci-hash (key string? "a string") (%equal-hash (string-foldcase key))))

    (define (caseless text) (string-map %char-caseless text))

    (define-optional (string-hash-ci text) ((bound 0) (start end (string-size text)))
      (check-count 'string-hash-ci bound)
      (string-hash (caseless (substring text start end)) bound))

    ;; A hash of a symbol.
    (define symbol-hash (hash-function symbol-hash (key symbol? "a symbol") (%eqv-hash key)))

    ;; A hash of a number, the same for numbers that are `=`.
    (define number-hash
      (hash-function number-hash (key number? "a number")
        (cond ((%fixnum? key) (%eqv-hash key))
              ((zero? (imag-part key)) (real-hash (real-part key)))
              (else (%combine-hashes (real-hash (real-part key)) (real-hash (imag-part key)))))))

    (define (real-hash real)
      (%eqv-hash (if (finite? real) (exact real) real)))

    ;; The type tests and hash functions of the comparators that extend the default one, oldest first.
    (define-per-sandbox registered-hashes set-registered-hashes! '())

    (define (register-hash! type-test hash-of)
      (set-registered-hashes! (append (registered-hashes) (list (cons type-test hash-of)))))

    ;; For an object of no standard type.
    (define (registered-hash-function object)
      (let search ((rest (registered-hashes)))
        (cond ((null? rest) hash)
              (((caar rest) object) (cdar rest))
              (else (search (cdr rest))))))

    (define (default-hash object)
      (cond ((number? object) (number-hash object))
            ((or (pair? object) (vector? object)) (modulo (strong-default-hash object) #x100000000))
            ((boolean? object) (boolean-hash object))
            (else ((registered-hash-function object) object))))

    (define (strong-default-hash object)
      (define (code-of part) (strong-hash 'default-hash (registered-hash-function part) part))
      (let ((found (%default-hash object '())))
        (if (pair? found) (%default-hash object (map code-of found)) found)))

    ;; A fixnum that is the same for the keys that `hash-of` means to give one hash. If that is a
    ;; standard function, it differs for any others that someone could find. The runtime's
    ;; `TableKeys` calls this by name for those, and does as the last clause does for the rest.
    (define (strong-hash who hash-of key)
      (cond ((eq? hash-of default-hash) (if (number? key) (%number-hash key) (strong-default-hash key)))
            ((eq? hash-of hash) (%equal-hash key 0))
            ((eq? hash-of hash-by-identity) (%eqv-hash key 0))
            ((and (eq? hash-of number-hash) (number? key)) (%number-hash key))
            ((and (eq? hash-of symbol-hash) (symbol? key)) (%eqv-hash key 0))
            ((and (eq? hash-of string-hash) (string? key)) (%equal-hash key 0))
            ((and (eq? hash-of string-ci-hash) (string? key)) (%equal-hash (string-foldcase key) 0))
            ((and (eq? hash-of string-hash-ci) (string? key)) (%equal-hash (caseless key) 0))
            (else (let ((code (hash-of key)))
                    (check who exact-integer? "an exact integer from the hash function" code)
                    (if (%fixnum? code) code (%number-hash code))))))))
