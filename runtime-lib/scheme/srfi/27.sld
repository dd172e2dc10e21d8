;; SRFI 27: sources of random numbers. They are not fit for cryptography.
(define-library (srfi 27)
  (export random-integer random-real default-random-source make-random-source
          random-source? random-source-state-ref random-source-state-set!
          random-source-randomize! random-source-pseudo-randomize!
          random-source-make-integers random-source-make-reals)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum sandboxes))
  (begin
    (define-record-type random-source
      (source-with state)
      ;; Whether the object is a random source.
      random-source?
      ;; #f for the default source, which has a state in each sandbox.
      (state source-state))

    (define (state-of who source)
      (check who random-source? "a random source" source)
      (or (source-state source) (default-state)))

    (define (state-for i j)
      (%random-state (string->utf8 (string-append (number->string i) " " (number->string j)))))

    ;; A new source. Every new source gives the same numbers until it is randomized.
    (define (make-random-source)
      (source-with (state-for 0 0)))

    ;; The source that `random-integer` and `random-real` use.
    (define default-random-source (source-with #f))

    ;; Copying this is less code than making it, in each loop that `default-state` is inlined into.
    (define first-state (state-for 0 0))

    (define-per-sandbox default-state (bytevector-copy first-state))

    (define (integer-below who state bound)
      (cond ((and (%fixnum? bound) (> bound 0)) (%random-fixnum! state bound))
            ((and (exact-integer? bound) (> bound 0)) (%random-bignum! state bound))
            (else (%wrong-type who "a positive exact integer" bound))))

    ;; A random integer that is not negative and is below `bound`.
    (define (random-integer bound)
      (integer-below 'random-integer (default-state) bound))

    ;; A random inexact number between 0 and 1, exclusive.
    (define (random-real)
      (%random-real! (default-state)))

    ;; The source's state, as a datum that can be written and read back.
    (define (random-source-state-ref source)
      (list 'xoshiro256** (%random-state-copy (state-of 'random-source-state-ref source))))

    ;; Puts the source in a state that `random-source-state-ref` returned.
    (define (random-source-state-set! source saved)
      (check 'random-source-state-set! saved-state? "the state of a random source" saved)
      (%random-state-set! (state-of 'random-source-state-set! source) (cadr saved)))

    (define (saved-state? saved)
      (and (list? saved)
           (= (length saved) 2)
           (eq? (car saved) 'xoshiro256**)
           (bytevector? (cadr saved))
           (= (bytevector-length (cadr saved)) 32)
           (not (equal? (cadr saved) (make-bytevector 32 0)))))

    ;; Puts the source in a state that differs from run to run.
    (define (random-source-randomize! source)
      (%random-state-set! (state-of 'random-source-randomize! source) (%unpredictable-random-state)))

    ;; Puts the source in a state that depends only on the integers `i` and `j`.
    (define (random-source-pseudo-randomize! source i j)
      (check-integer 'random-source-pseudo-randomize! i j)
      (%random-state-set! (state-of 'random-source-pseudo-randomize! source) (state-for i j)))

    ;; A procedure like `random-integer` that draws on `source`.
    (define (random-source-make-integers source)
      (let ((state (state-of 'random-source-make-integers source)))
        (lambda (bound) (integer-below 'random-source-make-integers state bound))))

    ;; The distance between the results of `%random-real!`.
    (define usual-unit (expt 2. -52))

    ;; A procedure like `random-real` that draws on `source`. Its possible results are
    ;; at most an optional unit apart, and are exact if that is.
    (define-optional (random-source-make-reals source) ((unit usual-unit))
      (check 'random-source-make-reals (lambda (unit) (and (real? unit) (< 0 unit 1)))
             "a number between 0 and 1" unit)
      (let ((state (state-of 'random-source-make-reals source))
            (steps (ceiling (/ (exact unit)))))
        (define (exact-real)
          (/ (+ 1 (integer-below 'random-source-make-reals state (- steps 1))) steps))
        (define (rounded-real)
          (let ((real (inexact (exact-real))))
            (if (< 0 real 1) real (rounded-real))))
        (cond ((exact? unit) exact-real)
              ((< unit usual-unit) rounded-real)
              (else (lambda () (%random-real! state))))))))
