;; R6RS's hashtables. They are the same objects as those of SRFIs 69 and 125, and so keep their keys
;; in the order of insertion. A table sizes itself, so a capacity is only checked.
(define-library (rnrs hashtables)
  (include-library-declarations "hashtables/exports.scm")
  (import (feersum syntax) (feersum primitives) (feersum arguments)
          (rename (feersum hashing) (hash equal-hash))
          (rename (feersum hash-tables) (hash-table? hashtable?)))
  (begin
    ;; An empty table that compares keys with `eq?`.
    (define-optional (make-eq-hashtable) ((capacity 0))
      (check-count 'make-eq-hashtable capacity)
      (identity-table eq?))

    ;; An empty table that compares keys with `eqv?`.
    (define-optional (make-eqv-hashtable) ((capacity 0))
      (check-count 'make-eqv-hashtable capacity)
      (identity-table eqv?))

    ;; An empty table that compares keys with `same?`. `hash-of` gives a key an exact integer, which
    ;; must be one for keys that are the same.
    (define-optional (make-hashtable hash-of same?) ((capacity 0))
      (check-procedure 'make-hashtable hash-of same?)
      (check-count 'make-hashtable capacity)
      (table-with same? hash-of))

    ;; The number of keys in the table.
    (define (hashtable-size table)
      (check-table 'hashtable-size table)
      (%table-size table))

    ;; The value of `key`, or `default` if it is absent.
    (define (hashtable-ref table key default)
      (let ((value (lookup 'hashtable-ref table key)))
        (if (%absent? value) default value)))

    ;; Whether the table has `key`.
    (define (hashtable-contains? table key)
      (has? 'hashtable-contains? table key))

    ;; Gives `key` the value.
    (define (hashtable-set! table key value)
      (store! 'hashtable-set! table key value))

    ;; Removes `key`, if the table has it.
    (define (hashtable-delete! table key)
      (delete! 'hashtable-delete! table key)
      (if #f #f))

    ;; Sets `key` to what `updater` makes of its value, or of `default` if it is absent.
    (define (hashtable-update! table key updater default)
      (update! 'hashtable-update! table key updater default (value value)))

    ;; A new table with the same keys and values. It is immutable unless `mutable?` is true.
    (define-optional (hashtable-copy table) ((mutable? #f))
      (check-table 'hashtable-copy table)
      (%table-copy table mutable?))

    ;; Removes every key.
    (define-optional (hashtable-clear! table) ((capacity 0))
      (check-mutable 'hashtable-clear! table)
      (check-count 'hashtable-clear! capacity)
      (%table-clear! table))

    ;; A vector of the table's keys, oldest first.
    (define (hashtable-keys table)
      (check-table 'hashtable-keys table)
      (%table-keys table))

    ;; Returns a vector of the keys, oldest first, and a vector of their values.
    (define (hashtable-entries table)
      (check-table 'hashtable-entries table)
      (let ((entries (%table-entries table)))
        (values (car entries) (cdr entries))))

    ;; The procedure with which the table compares keys.
    (define (hashtable-equivalence-function table)
      (check-table 'hashtable-equivalence-function table)
      (%table-equality table))

    ;; The procedure with which the table hashes keys, or #f if it goes by their identity.
    (define (hashtable-hash-function table)
      (check-table 'hashtable-hash-function table)
      (let ((hash-of (%table-hash-function table)))
        (and (not (eq? hash-of hash-by-identity)) hash-of)))

    ;; Whether the table can be changed.
    (define (hashtable-mutable? table)
      (check-table 'hashtable-mutable? table)
      (%mutable-table? table))))
