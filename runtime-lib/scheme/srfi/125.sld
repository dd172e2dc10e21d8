;; SRFI 125: intermediate hash tables. They keep their keys in the order of insertion.
(define-library (srfi 125)
  (include-library-declarations "125/exports.scm")
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum hashing)
          (feersum hash-tables) (only (srfi 128) comparator? =?))
  (begin
    ;; A table in which each key has the value that follows it.
    (define (hash-table comparator . entries)
      (let ((table (new-table 'hash-table (list comparator))))
        (store-all! 'hash-table table entries)
        table))

    ;; A table of the key and value that `mapper` returns for each seed, until `stop?`
    ;; holds. The last arguments are those of `make-hash-table`.
    (define (hash-table-unfold stop? mapper successor seed . arguments)
      (check-procedure 'hash-table-unfold stop? mapper successor)
      (let ((empty (new-table 'hash-table-unfold arguments)))
        (do ((seed seed (successor seed))
             (entries '() (cons (call-with-values (lambda () (mapper seed)) cons) entries)))
            ((stop? seed) (table-like 'hash-table-unfold empty (reverse entries))))))

    ;; The table is made last, so each return through a re-entered continuation has its own.
    (define (table-like who model entries)
      (do ((table (hash-table-empty-copy model))
           (rest entries (cdr rest)))
          ((null? rest) table)
        (store! who table (caar rest) (cdar rest))))

    ;; Whether the table has `key`.
    (define (hash-table-contains? table key)
      (has? 'hash-table-contains? table key))

    ;; Whether the table has no keys.
    (define (hash-table-empty? table)
      (check-table 'hash-table-empty? table)
      (= (%table-size table) 0))

    ;; Whether two tables have the same keys, with values that `comparator` finds equal.
    (define (hash-table=? comparator left right)
      (define (differs? key value)
        (let ((other (lookup 'hash-table=? right key)))
          (or (%absent? other) (not (=? comparator value other)))))
      (check 'hash-table=? comparator? "a comparator" comparator)
      (check-table 'hash-table=? left right)
      (and (= (%table-size left) (%table-size right))
           (not (hash-table-find differs? left (lambda () #f)))))

    ;; Whether the table can be changed. Only copying makes one that can't.
    (define (hash-table-mutable? table)
      (check-table 'hash-table-mutable? table)
      (%mutable-table? table))

    ;; The value of `key`. An absent key is first set to the result of calling `failure`. If fibers
    ;; do that at once, they all get the result that was stored first.
    (define (hash-table-intern! table key failure)
      (check-procedure 'hash-table-intern! failure)
      (check-table 'hash-table-intern! table)
      (let* ((stamp (%table-stamp table))
             (found (lookup 'hash-table-intern! table key)))
        (if (%absent? found) (intern! table stamp key (failure)) found)))

    (define (intern! table stamp key value)
      (check-mutable 'hash-table-intern! table)
      (let try ((old (%absent)))
        (if (exchange! 'hash-table-intern! table key old value)
            value
            (let ((current (lookup 'hash-table-intern! table key)))
              (if (or (%absent? current) (%table-undisturbed? table stamp)) (try current) current)))))

    ;; Removes the oldest key, and returns it and its value.
    (define (hash-table-pop! table)
      (check-mutable 'hash-table-pop! table)
      (walk-entries (table index key value) (next)
        (if (%table-exchange-at! table index key value (%absent))
            (values key value)
            (hash-table-pop! table))
        (if (hash-table-empty? table)
            (%wrong-type 'hash-table-pop! "a table that is not empty" table)
            (hash-table-pop! table))))

    ;; Removes every key.
    (define (hash-table-clear! table)
      (check-mutable 'hash-table-clear! table)
      (%table-clear! table))

    ;; Returns a list of the keys, and a list of their values.
    (define (hash-table-entries table)
      (check-table 'hash-table-entries table)
      (let ((entries (%table-entries table)))
        (values (vector->list (car entries)) (vector->list (cdr entries)))))

    ;; The first true result of calling `procedure` with a key and its value, or else
    ;; the result of calling `failure`.
    (define (hash-table-find procedure table failure)
      (check-procedure 'hash-table-find procedure failure)
      (check-table 'hash-table-find table)
      (walk-entries (table index key value) (next)
        (or (procedure key value) (next))
        (failure)))

    ;; The number of keys that, with their values, satisfy `counts?`.
    (define (hash-table-count counts? table)
      (check-procedure 'hash-table-count counts?)
      (check-table 'hash-table-count table)
      (fold-entries (table index key value) (count 0)
        (if (counts? key value) (+ count 1) count)))

    ;; A new table with the same keys, and with what `procedure` makes of each value.
    (define (hash-table-map procedure table)
      (check-procedure 'hash-table-map procedure)
      (table-like 'hash-table-map table
                  (list-entries 'hash-table-map (table key value) (cons key (procedure value)))))

    ;; Calls `procedure` with each key and its value. The two arguments may come in either order.
    (define (hash-table-for-each procedure table)
      (unless (and (%table? procedure) (procedure? table))
        (check-procedure 'hash-table-for-each procedure)
        (check-table 'hash-table-for-each table))
      (hash-table-walk procedure table))

    ;; Sets each key to the result of calling `procedure` with it and its value.
    (define (hash-table-map! procedure table)
      (check-procedure 'hash-table-map! procedure)
      (check-mutable 'hash-table-map! table)
      (for-each-entry (table index key value stamp)
        (let again ((stamp stamp) (index index) (old value))
          (let ((new (procedure key old)))
            (unless (or (%table-replace! table stamp index new)
                        (%table-exchange-at! table index key old new)
                        (commit! 'hash-table-map! table stamp key old new))
              (let* ((stamp (%table-stamp table))
                     (current (lookup 'hash-table-map! table key)))
                (unless (%absent? current) (again stamp -1 current))))))))

    ;; A list of the results of calling `procedure` with each key and its value.
    (define (hash-table-map->list procedure table)
      (check-procedure 'hash-table-map->list procedure)
      (list-entries 'hash-table-map->list (table key value) (procedure key value)))

    ;; Removes each key that, with its value, satisfies `unwanted?`.
    (define (hash-table-prune! unwanted? table)
      (check-procedure 'hash-table-prune! unwanted?)
      (prune! 'hash-table-prune! unwanted? table))

    (define (prune! who unwanted? table)
      (check-mutable who table)
      (for-each-entry (table index key value stamp)
        (when (and (unwanted? key value) (not (%table-exchange-at! table index key value (%absent))))
          (remove-unwanted! who unwanted? table stamp key value))))

    ;; For an entry that has moved or changed. A value that another fiber has stored is judged afresh.
    (define (remove-unwanted! who unwanted? table stamp key judged)
      (let* ((later (%table-stamp table))
             (value (lookup who table key)))
        (when (and (not (%absent? value))
                   (or (eq? value judged) (%table-undisturbed? table stamp) (unwanted? key value))
                   (not (exchange! who table key value (%absent))))
          (remove-unwanted! who unwanted? table later key value))))

    ;; A new table with the same keys and values. It is mutable unless `mutable?` is false.
    (define hash-table-copy
      (case-lambda
        ((table) (hash-table-copy table #t))
        ((table mutable?) (check-table 'hash-table-copy table) (%table-copy table mutable?))))

    ;; An empty table that compares keys as `table` does.
    (define (hash-table-empty-copy table)
      (check-table 'hash-table-empty-copy table)
      (apply make-hash-table (%table-equality table) (%table-hash-function table)
             (if (%concurrent-table? table) '(thread-safe) '())))

    ;; Adds to `table` the keys of `other` that it lacks, and returns it.
    (define (hash-table-union! table other)
      (merge! 'hash-table-union! table other #f))

    ;; An older name for `hash-table-union!`.
    (define (hash-table-merge! table other)
      (merge! 'hash-table-merge! table other #f))

    ;; Adds to `table` the keys of `other` that it lacks, removes those that both have, and
    ;; returns it.
    (define (hash-table-xor! table other)
      (merge! 'hash-table-xor! table other #t))

    (define (merge! who table other removes-common?)
      (check-mutable who table)
      (check-table who other)
      (for-each-entry (other index key value)
        (when (and (not (exchange! who table key (%absent) value)) removes-common?)
          (delete! who table key)))
      table)

    ;; Removes from `table` the keys that `other` lacks, and returns it.
    (define (hash-table-intersection! table other)
      (remove-by! 'hash-table-intersection! table other #f))

    ;; Removes from `table` the keys that `other` has, and returns it.
    (define (hash-table-difference! table other)
      (remove-by! 'hash-table-difference! table other #t))

    (define (remove-by! who table other common?)
      (check-table who other)
      (prune! who (lambda (key value) (eq? common? (has? who other key))) table)
      table)))
