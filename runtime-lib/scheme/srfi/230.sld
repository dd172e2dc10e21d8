;; SRFI 230: atomic operations. Each object keeps its state in the car of a private pair. Every
;; operation is sequentially consistent, which satisfies any memory order that it is given.
(define-library (srfi 230)
  (export memory-order memory-order?
          make-atomic-flag atomic-flag? atomic-flag-test-and-set! atomic-flag-clear!
          make-atomic-box atomic-box? atomic-box-ref atomic-box-set! atomic-box-swap!
          atomic-box-compare-and-swap!
          make-atomic-fxbox atomic-fxbox? atomic-fxbox-ref atomic-fxbox-set! atomic-fxbox-swap!
          atomic-fxbox-compare-and-swap! atomic-fxbox+/fetch! atomic-fxbox-/fetch!
          atomic-fxbox-and/fetch! atomic-fxbox-ior/fetch! atomic-fxbox-xor/fetch!
          make-atomic-pair atomic-pair? atomic-pair-ref atomic-pair-set! atomic-pair-swap!
          atomic-pair-compare-and-swap! atomic-fence)
  (import (feersum syntax) (feersum primitives) (feersum arguments))
  (begin
    ;; (memory-order name)
    ;; The symbol `relaxed`, `acquire`, `release`, `acquire-release` or `sequentially-consistent`.
    (define-syntax memory-order
      (syntax-rules ()
        ((_ name)
         (%quote-among name (relaxed acquire release acquire-release sequentially-consistent)
                       "there is no such memory order:" name))))

    ;; Whether the object is a memory order.
    (define (memory-order? object)
      (and (memq object '(relaxed acquire release acquire-release sequentially-consistent)) #t))

    (define-check check-order memory-order? "a memory order")
    (define-check check-fixnum %fixnum? "a fixnum")

    ;; Defines a procedure that may be given a memory order last, and whose body sees its object's pair.
    (define-syntax define-atomic
      (syntax-rules ()
        ((_ (name (place place-of) parameter ...) body ...)
         (define name
           (case-lambda
             ((object parameter ...) (let ((place (place-of 'name object))) body ...))
             ((object parameter ... order) (check-order 'name order) (name object parameter ...)))))))

    (define-syntax define-place
      (syntax-rules ()
        ((_ name valid? expected accessor)
         (define (name who object)
           (check who valid? expected object)
           (accessor object)))))

    (define (store! place value)
      (%atomic-swap! place value)
      (if #f #f))

    ;; Orders the memory operations before it with those after it.
    (define-optional (atomic-fence) ((order 'sequentially-consistent))
      (check-order 'atomic-fence order)
      (%fence))

    ;;; Flags

    (define-record-type atomic-flag
      (new-flag place)
      ;; Whether the object is an atomic flag.
      atomic-flag?
      (place flag-place))

    (define-place of-flag atomic-flag? "an atomic flag" flag-place)

    ;; A flag that is clear.
    (define (make-atomic-flag) (new-flag (list #f)))

    ;; (atomic-flag-test-and-set! flag [order])
    ;; Sets the flag, and returns whether it was set already.
    (define-atomic (atomic-flag-test-and-set! (place of-flag)) (%atomic-swap! place #t))

    ;; (atomic-flag-clear! flag [order])
    ;; Clears the flag.
    (define-atomic (atomic-flag-clear! (place of-flag)) (store! place #f))

    ;;; Boxes

    (define-record-type atomic-box
      (new-box place)
      ;; Whether the object is an atomic box.
      atomic-box?
      (place box-place))

    (define-place of-box atomic-box? "an atomic box" box-place)

    ;; A box that holds `value`.
    (define (make-atomic-box value) (new-box (list value)))

    ;; (atomic-box-ref box [order])
    ;; What the box holds.
    (define-atomic (atomic-box-ref (place of-box)) (%atomic-ref place))

    ;; (atomic-box-set! box value [order])
    ;; Puts `value` in the box.
    (define-atomic (atomic-box-set! (place of-box) value) (store! place value))

    ;; (atomic-box-swap! box value [order])
    ;; Puts `value` in the box, and returns what it held.
    (define-atomic (atomic-box-swap! (place of-box) value) (%atomic-swap! place value))

    ;; (atomic-box-compare-and-swap! box expected value [order])
    ;; Puts `value` in the box if what it holds is `eq?` to `expected`. Returns what it held.
    (define-atomic (atomic-box-compare-and-swap! (place of-box) expected value)
      (%atomic-compare-and-swap! place expected value))

    ;;; Boxes of fixnums

    (define-record-type atomic-fxbox
      (new-fxbox place)
      ;; Whether the object is an atomic box of a fixnum.
      atomic-fxbox?
      (place fxbox-place))

    (define-place of-fxbox atomic-fxbox? "an atomic fxbox" fxbox-place)

    ;; A box that holds this fixnum, and can hold nothing but a fixnum.
    (define (make-atomic-fxbox value)
      (check-fixnum 'make-atomic-fxbox value)
      (new-fxbox (list value)))

    ;; (atomic-fxbox-ref box [order])
    ;; The fixnum that the box holds.
    (define-atomic (atomic-fxbox-ref (place of-fxbox)) (%atomic-ref place))

    ;; (atomic-fxbox-set! box value [order])
    ;; Puts the fixnum in the box.
    (define-atomic (atomic-fxbox-set! (place of-fxbox) value)
      (check-fixnum 'atomic-fxbox-set! value)
      (store! place value))

    ;; (atomic-fxbox-swap! box value [order])
    ;; Puts the fixnum in the box, and returns the one that it held.
    (define-atomic (atomic-fxbox-swap! (place of-fxbox) value)
      (check-fixnum 'atomic-fxbox-swap! value)
      (%atomic-swap! place value))

    ;; (atomic-fxbox-compare-and-swap! box expected value [order])
    ;; Puts `value` in the box if it holds `expected`. Returns what it held.
    (define-atomic (atomic-fxbox-compare-and-swap! (place of-fxbox) expected value)
      (check-fixnum 'atomic-fxbox-compare-and-swap! expected value)
      (%atomic-compare-and-swap! place expected value))

    (define-syntax define-fetch
      (syntax-rules ()
        ((_ name combine)
         (define-atomic (name (place of-fxbox) operand)
           (check-fixnum 'name operand)
           (let try ((old (%atomic-ref place)))
             (let ((new (combine old operand)))
               (check 'name %fixnum? "a result that is a fixnum" new)
               (let ((found (%atomic-compare-and-swap! place old new)))
                 (if (eq? found old) old (try found)))))))))

    ;; (atomic-fxbox+/fetch! box operand [order])
    ;; Adds the operand to the box's fixnum, and returns the one that it held.
    (define-fetch atomic-fxbox+/fetch! +)

    ;; (atomic-fxbox-/fetch! box operand [order])
    ;; Subtracts the operand from the box's fixnum, and returns the one that it held.
    (define-fetch atomic-fxbox-/fetch! -)

    ;; (atomic-fxbox-and/fetch! box operand [order])
    ;; Combines the box's fixnum with the operand by `bitwise-and`, and returns the one that it held.
    (define-fetch atomic-fxbox-and/fetch! bitwise-and)

    ;; (atomic-fxbox-ior/fetch! box operand [order])
    ;; Combines the box's fixnum with the operand by `bitwise-ior`, and returns the one that it held.
    (define-fetch atomic-fxbox-ior/fetch! bitwise-ior)

    ;; (atomic-fxbox-xor/fetch! box operand [order])
    ;; Combines the box's fixnum with the operand by `bitwise-xor`, and returns the one that it held.
    (define-fetch atomic-fxbox-xor/fetch! bitwise-xor)

    ;;; Pairs, each of which holds an ordinary pair that never changes.

    (define-record-type atomic-pair
      (new-pair place)
      ;; Whether the object is an atomic pair.
      atomic-pair?
      (place pair-place))

    (define-place of-pair atomic-pair? "an atomic pair" pair-place)

    (define (parts pair) (values (car pair) (cdr pair)))

    ;; A pair of these two values, which change only together.
    (define (make-atomic-pair first second) (new-pair (list (cons first second))))

    ;; (atomic-pair-ref pair [order])
    ;; Returns the pair's two values.
    (define-atomic (atomic-pair-ref (place of-pair)) (parts (%atomic-ref place)))

    ;; (atomic-pair-set! pair first second [order])
    ;; Sets the pair's two values.
    (define-atomic (atomic-pair-set! (place of-pair) first second) (store! place (cons first second)))

    ;; (atomic-pair-swap! pair first second [order])
    ;; Sets the pair's two values, and returns the two that it had.
    (define-atomic (atomic-pair-swap! (place of-pair) first second)
      (parts (%atomic-swap! place (cons first second))))

    ;; (atomic-pair-compare-and-swap! pair expected-first expected-second first second [order])
    ;; Sets the pair's two values if both are `eq?` to those expected. Returns the two that it had.
    (define-atomic (atomic-pair-compare-and-swap! (place of-pair) expected-first expected-second first second)
      (let try ((old (%atomic-ref place)))
        (let ((found (if (and (eq? (car old) expected-first) (eq? (cdr old) expected-second))
                         (%atomic-compare-and-swap! place old (cons first second))
                         old)))
          (if (eq? found old) (parts old) (try found)))))))
