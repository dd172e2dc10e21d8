;; SRFI 128: comparators, each a type test, an equality, an ordering and a hash function.
(define-library (srfi 128)
  (include-library-declarations "128/exports.scm")
  (import (scheme base) (scheme case-lambda) (scheme complex) (scheme inexact)
          (feersum arguments) (feersum locks) (feersum sandboxes)
          (rename (feersum hashing) (default-hash hash-of-any))
          (only (feersum primitives) %combine-strong-hashes %eq-precedes? %eqv-precedes? %fixnum?
                %make-table %table-find %table-set! %table-size %table-value))
  (include "128/comparators.scm" "128/default.scm" "128/structures.scm"))
