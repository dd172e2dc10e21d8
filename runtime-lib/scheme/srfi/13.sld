;; SRFI 13: strings. `start` and `end` pick part of a string, and default to all of it. A criterion
;; is a character, a char-set or a predicate.
(define-library (srfi 13)
  ;; Those that R7RS has too are the same bindings.
  (export string? make-string string string->list list->string string-length string-ref
          string-copy string-copy! string-set! string-fill! string-append string-map
          string-for-each string-upcase string-downcase)
  (export string-null? string-tabulate reverse-list->string string-unfold string-unfold-right
          string-join string-concatenate string-concatenate-reverse
          (rename string-append string-append/shared)
          (rename string-concatenate string-concatenate/shared)
          (rename string-concatenate-reverse string-concatenate-reverse/shared)
          substring/shared string-take string-take-right string-drop string-drop-right
          string-pad string-pad-right string-trim string-trim-right string-trim-both
          string-replace xsubstring string-xcopy! string-tokenize
          string-compare string-compare-ci string= string<> string< string> string<= string>=
          string-ci= string-ci<> string-ci< string-ci> string-ci<= string-ci>=
          string-hash string-hash-ci
          string-prefix-length string-suffix-length string-prefix-length-ci string-suffix-length-ci
          string-prefix? string-suffix? string-prefix-ci? string-suffix-ci?
          string-index string-index-right string-skip string-skip-right string-count
          string-any string-every string-contains string-contains-ci
          string-fold string-fold-right string-for-each-index string-map! string-filter string-delete
          string-reverse string-reverse!
          string-titlecase string-titlecase! string-upcase! string-downcase!
          make-kmp-restart-vector kmp-step string-kmp-partial-search
          string-parse-start+end string-parse-final-start+end let-string-start+end
          check-substring-spec substring-spec-ok?)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum strings)
          (rename (only (feersum hashing) string-hash string-hash-ci) (string-hash-ci caseless-hash))
          (only (feersum lists) for-each)
          (only (srfi 14) char-set? char-set-contains? char-set:graphic))
  (include "13/ranges.scm" "13/construction.scm" "13/searching.scm" "13/selection.scm"
           "13/comparison.scm" "13/traversal.scm" "13/kmp.scm"))
