;; SRFI 41: streams, which are lists whose elements and tails are computed once, when needed.
(define-library (srfi 41)
  (include-library-declarations "41/exports.scm")
  (import (scheme base) (scheme case-lambda) (only (feersum primitives) %may-share? %promise %wrong-type)
          (feersum arguments) (feersum locks) (feersum promises))
  (include "41/laziness.scm" "41/syntax.scm" "41/construction.scm" "41/transformation.scm"
           "41/consumption.scm"))
