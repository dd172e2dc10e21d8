;; What the users of Chez Scheme, Guile, Chicken and Racket expect beyond the reports. A script sees
;; these names without importing them. None of them clashes with R7RS, R6RS or a standard SRFI.
(define-library (feersum builtin script)
  (export add1 sub1 (rename add1 1+) (rename sub1 1-) (rename sub1 -1+) random
          (rename bitwise-and logand) (rename bitwise-ior logior) (rename bitwise-ior logor)
          (rename bitwise-xor logxor) (rename bitwise-not lognot) (rename arithmetic-shift ash)
          (rename fx=? fx=) (rename fx<? fx<) (rename fx>? fx>) (rename fx<=? fx<=) (rename fx>=? fx>=)
          (rename fl=? fl=) (rename fl<? fl<) (rename fl>? fl>) (rename fl<=? fl<=) (rename fl>=? fl>=)
          (rename fxarithmetic-shift-left fxsll) (rename fxarithmetic-shift-right fxsra)
          (rename greatest-fixnum most-positive-fixnum) (rename least-fixnum most-negative-fixnum)
          atom? list* list-head andmap ormap sort sort!
          void (rename call-with-current-continuation call/1cc)
          (rename call-with-current-continuation call/ec) let/cc
          fluid-let rec runtime time real-time
          define-syntax-rule gensym syntax-source syntax->list datum with-implicit
          displayln (rename flush-output-port flush-output) (rename flush-output-port force-output)
          with-output-to-string call-with-output-string
          with-input-from-string call-with-input-string
          format printf fprintf errorf
          pretty-print (rename pretty-print pp) pretty-line-length)
  (import (scheme base) (scheme char) (scheme time) (scheme write)
          (only (srfi 27) random-integer random-real)
          (only (srfi 132) list-sort vector-sort vector-sort!)
          (rnrs arithmetic fixnums)
          (only (rnrs syntax-case) syntax syntax-case with-syntax datum->syntax syntax->datum)
          (feersum arguments)
          (only (feersum sandboxes) make-sandbox-parameter)
          (rename (only (rnrs base) error) (error error-of))
          (only (feersum lists) all-pairs? cars cdrs)
          (only (feersum primitives) bitwise-and bitwise-ior bitwise-xor bitwise-not
                arithmetic-shift fl=? fl<? fl>? fl<=? fl>=? gensym syntax-source %wrong-type))
  (include "script/data.scm" "script/control.scm" "script/ports.scm"
           "script/format.scm" "script/pretty-print.scm"))
