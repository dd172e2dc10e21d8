;; What SRFIs 69 and 125 have in common, and what `(rnrs hashtables)` builds on.
;;
;; A plain table compares keys in the runtime, and its common operations are
;; small enough to inline. Any other calls its procedures from here.
;;
;; Other threads may change a table at any moment. So what is read in several steps is checked
;; against a stamp, and an entry is changed only if it is still as it was read. Either is tried
;; again otherwise. The value of a key that a table lacks is `(%absent)`.
(define-library (feersum hash-tables)
  (export make-hash-table alist->hash-table hash-table? hash-table-size
          hash-table-equivalence-function hash-table-hash-function hash-table-ref
          hash-table-ref/default hash-table-exists? hash-table-set! hash-table-delete!
          hash-table-update! hash-table-update!/default hash-table-keys
          hash-table-values hash-table->alist hash-table-walk hash-table-fold
          ;; For the standard libraries only.
          new-table table-with identity-table check-table check-mutable lookup has? store! store-all!
          delete! exchange! commit! update! walk-entries fold-entries for-each-entry list-entries)
  (import (feersum syntax) (feersum primitives) (feersum arguments) (feersum hashing)
          (only (feersum lists) for-each)
          (only (srfi 128) comparator? comparator-hashable? comparator-equality-predicate
                comparator-hash-function))
  (begin
    (define-check check-table %table? "a hash table")

    (define-check check-mutable %mutable-table? "a mutable hash table")

    (define-syntax lookup
      (syntax-rules ()
        ((_ who table key)
         (if (%plain-table? table) (%table-ref table key) (lookup-by-calling who table key)))))

    (define-syntax has?
      (syntax-rules ()
        ((_ who table key) (not (%absent? (lookup who table key))))))

    ;; Evaluates `found` for the entry of a table that isn't plain, or else `missing`. Either may
    ;; start over by `(again)`. `(add! value)` is false if the key may no longer be missing.
    (define-syntax search
      (syntax-rules ()
        ((_ (who table key) again ((index stored value) found) ((add!) missing))
         (let ((code (call-hash-function who table key))
               (same? (%table-equality table)))
           (let again ()
             (let ((stamp (%table-stamp table)))
               (let next ((previous -1))
                 (let* ((index (%table-next-with-hash table code previous))
                        (stored (%table-key table index)))
                   (cond ((< index 0)
                          (let ((add! (lambda (new) (%table-add! table stamp key code new))))
                            (if (%table-undisturbed? table stamp) missing (again))))
                         ((or (%absent? stored) (not (same? stored key))) (next index))
                         (else (let ((value (%table-value-with-key table index stored)))
                                 (if (%absent? value) (again) found))))))))))))

    (define (lookup-by-calling who table key)
      (check-table who table)
      (search (who table key) again ((index stored value) value) ((add!) (%absent))))

    ;; The index of `key`'s entry, or a negative number. It holds only until the table changes.
    (define-syntax locate
      (syntax-rules ()
        ((_ who table key)
         (if (%plain-table? table) (%table-find table key) (locate-by-calling who table key)))))

    (define (locate-by-calling who table key)
      (search (who table key) again ((index stored value) index) ((add!) -1)))

    (define (call-hash-function who table key)
      (when (%table-needs-codes? table) (recode! who table))
      (strong-hash who (%table-hash-function table) key))

    ;; For a table that another version of Feersum packed.
    (define (recode! who table)
      (let ((codes (make-vector (%table-end table) 0)))
        (for-each-entry (table index key value)
          (when (< index (vector-length codes))
            (vector-set! codes index (strong-hash who (%table-hash-function table) key))))
        (%table-recode! table codes)))

    (define (store! who table key value)
      (if (and (%plain-table? table) (%mutable-table? table))
          (%table-set! table key value)
          (store-by-calling! who table key value)))

    (define (store-by-calling! who table key value)
      (check-mutable who table)
      (search (who table key) again
              ((index stored old) (unless (%table-exchange-at! table index stored old value) (again)))
              ((add!) (unless (add! value) (again)))))

    ;; The number of keys that it has removed.
    (define (delete! who table key)
      (check-mutable who table)
      (if (%plain-table? table) (%table-delete! table key) (delete-by-calling! who table key)))

    (define (delete-by-calling! who table key)
      (search (who table key) again
              ((index stored old) (if (%table-exchange-at! table index stored old (%absent)) 1 (again)))
              ((add!) 0)))

    ;; Sets `key` to `new` if its value is still `old`, and returns whether it was.
    (define (exchange! who table key old new)
      (if (%plain-table? table)
          (%table-exchange! table key old new)
          (search (who table key) again
                  ((index stored value)
                   (and (eq? value old) (or (%table-exchange-at! table index stored old new) (again))))
                  ((add!) (and (%absent? old) (or (add! new) (again)))))))

    ;; Sets `key` to `new`, which a user's procedure has made of the `old` value that it had at the
    ;; stamp. That procedure may have changed the value itself. If another fiber has, then to set it
    ;; would lose that change: the result is false, or for an ordinary table an error.
    (define (commit! who table stamp key old new)
      (or (exchange! who table key old new)
          (let ((current (lookup who table key)))
            (cond ((or (eq? current old) (%table-undisturbed? table stamp))
                   (commit! who table stamp key current new))
                  ((%concurrent-table? table) #f)
                  (else (error (string-append
                                (symbol->string who)
                                ": another fiber or thread changed the value meanwhile;"
                                " make the table with the option thread-safe, or use with-lock. The key is")
                               key))))))

    ;; Evaluates `visit` for the first entry. It may go on to the next by `(next value ...)`, which
    ;; gives the variables new values. A walk keeps its place by rank, since changing the table may
    ;; move its entries. Those that are added meanwhile are not visited, so every walk ends.
    (define-syntax walk-entries
      (syntax-rules ()
        ((_ (table index key value) . rest) (walk-entries (table index key value stamp) . rest))
        ((_ (table index key value stamp) (next (variable start) ...) visit at-end)
         (let ((limit (%table-limit table)))
           (let loop ((last-index -1) (last-rank -1) (variable start) ...)
             (let* ((stamp (%table-stamp table))
                    (index (%table-next table last-index last-rank))
                    (rank (%table-rank table index))
                    (key (%table-key table index))
                    (value (%table-value table index)))
               (cond ((not (%table-undisturbed? table stamp)) (loop last-index last-rank variable ...))
                     ((< rank limit)
                      (let ((next (lambda (variable ...) (loop index rank variable ...))))
                        visit))
                     (else at-end))))))))

    (define-syntax fold-entries
      (syntax-rules ()
        ((_ entry (result seed) step) (walk-entries entry (next (result seed)) (next step) result))))

    (define-syntax for-each-entry
      (syntax-rules ()
        ((_ entry command) (fold-entries entry (nothing (if #f #f)) (begin command nothing)))))

    (define-syntax list-entries
      (syntax-rules ()
        ((_ who (table key value) item)
         (begin
           (check-table who table)
           (reverse (fold-entries (table index key value) (items '()) (cons item items)))))))

    ;; `arguments` are a comparator, or an equality and perhaps a hash function,
    ;; and then any options.
    (define (new-table who arguments)
      (let* ((first (if (null? arguments) equal? (car arguments)))
             (others (if (null? arguments) '() (cdr arguments)))
             (table (table-for who first others)))
        (for-each (lambda (option) (check who supported? "an option that is supported" option))
                  others)
        (when (memq 'thread-safe others) (%make-concurrent! table))
        table))

    (define (table-for who first others)
      (cond ((procedure? first)
             (if (and (pair? others) (procedure? (car others)))
                 (table-with first (car others))
                 (table-with first (usual-hash-function first))))
            ((comparator? first)
             (check who comparator-hashable? "a comparator with a hash function" first)
             (table-with (comparator-equality-predicate first) (comparator-hash-function first)))
            (else (%wrong-type who "a comparator or a procedure" first))))

    (define (supported? option)
      (not (memq option '(weak-keys weak-values ephemeral-keys ephemeral-values))))

    (define (usual-hash-function same?)
      (cond ((or (eq? same? eq?) (eq? same? eqv?)) hash-by-identity)
            ((eq? same? string=?) string-hash)
            ((eq? same? string-ci=?) string-ci-hash)
            ((eq? same? char-ci=?) char-ci-hash)
            ((eq? same? =) number-hash)
            (else hash)))

    ;; The kinds of key are those of the runtime's KeyKind. Code for SRFI 69 often
    ;; has a hash function that insists on a bound.
    (define (table-with same? hash-of)
      (cond ((memq same? (list eq? eqv? char=? symbol=? boolean=?)) (%make-table 0 same? hash-of))
            ((memq same? (list equal? string=?)) (%make-table 1 same? hash-of))
            ((%takes-only-two? hash-of) (%make-table 2 same? (with-bound hash-of)))
            (else (%make-table 2 same? hash-of))))

    ;; For `eq?` or `eqv?`.
    (define (identity-table same?)
      (%make-table 0 same? hash-by-identity))

    (define (with-bound hash-of)
      (case-lambda
        ((key) (hash-of key 2147483647))
        ((key bound) (hash-of key bound))))

    ;; An empty table. It compares keys by a comparator, or by an equality and an
    ;; optional hash function, or else by `equal?`. The option `thread-safe` may follow those: if
    ;; fibers then update one key at once, all but one start again, and none fails.
    (define (make-hash-table . arguments)
      (new-table 'make-hash-table arguments))

    ;; A table of the keys and values in `entries`, where the first of a key counts.
    ;; The other arguments are those of `make-hash-table`.
    (define (alist->hash-table entries . arguments)
      (check-list 'alist->hash-table entries)
      (let ((table (new-table 'alist->hash-table arguments)))
        (for-each (lambda (entry)
                    (check 'alist->hash-table pair? "a pair" entry)
                    (unless (has? 'alist->hash-table table (car entry))
                      (store! 'alist->hash-table table (car entry) (cdr entry))))
                  entries)
        table))

    ;; Whether the object is a hash table.
    (define (hash-table? object) (%table? object))

    ;; The number of keys in the table.
    (define (hash-table-size table)
      (check-table 'hash-table-size table)
      (%table-size table))

    ;; The procedure with which the table compares keys.
    (define (hash-table-equivalence-function table)
      (check-table 'hash-table-equivalence-function table)
      (%table-equality table))

    ;; The procedure with which the table hashes keys.
    (define (hash-table-hash-function table)
      (check-table 'hash-table-hash-function table)
      (%table-hash-function table))

    ;; The value of `key`, passed through `success` if that is given. For an absent
    ;; key it calls `failure`, or is an error.
    (define hash-table-ref
      (case-lambda
        ((table key)
         (let ((value (lookup 'hash-table-ref table key)))
           (if (%absent? value) (no-such-key 'hash-table-ref key) value)))
        ((table key failure)
         (let ((value (lookup 'hash-table-ref table key)))
           (if (%absent? value) (call-failure 'hash-table-ref failure) value)))
        ((table key failure success)
         (let ((value (lookup 'hash-table-ref table key)))
           (if (%absent? value)
               (call-failure 'hash-table-ref failure)
               (begin (check-procedure 'hash-table-ref success)
                      (success value)))))))

    (define (no-such-key who key)
      (%wrong-type who "a key that is in the table" key))

    ;; Passing a default value here is a common slip.
    (define (call-failure who failure)
      (check-procedure who failure)
      (failure))

    ;; The value of `key`, or `default` if it is absent.
    (define (hash-table-ref/default table key default)
      (let ((value (lookup 'hash-table-ref/default table key)))
        (if (%absent? value) default value)))

    ;; Whether the table has `key`.
    (define (hash-table-exists? table key)
      (has? 'hash-table-exists? table key))

    ;; Gives each key the value that follows it.
    (define hash-table-set!
      (case-lambda
        ((table key value) (store! 'hash-table-set! table key value))
        ((table . entries) (store-all! 'hash-table-set! table entries))))

    (define (store-all! who table entries)
      (check-mutable who table)
      (unless (null? entries)
        (when (null? (cdr entries))
          (%wrong-type who "a value after the key" (car entries)))
        (store! who table (car entries) (cadr entries))
        (store-all! who table (cddr entries))))

    ;; Removes the keys, and returns how many of them the table had.
    (define hash-table-delete!
      (case-lambda
        ((table key) (delete! 'hash-table-delete! table key))
        ((table . keys)
         (check-mutable 'hash-table-delete! table)
         (do ((keys keys (cdr keys))
              (count 0 (+ count (delete! 'hash-table-delete! table (car keys)))))
             ((null? keys) count)))))

    (define-syntax update!
      (syntax-rules ()
        ((_ who table key updater if-absent (value if-present))
         (begin
           (check-mutable who table)
           (check-procedure who updater)
           (let again ()
             (let* ((stamp (%table-stamp table))
                    (index (locate who table key))
                    (seen (%table-value table index))
                    (value (if (%table-current? table stamp) seen (look-again who table key)))
                    (new (updater (if (%absent? value) if-absent if-present))))
               (unless (or (%table-replace! table stamp index new) (commit! who table stamp key value new))
                 (again))))))))

    (define (look-again who table key) (lookup who table key))

    ;; Sets `key` to what `updater` makes of the result of `hash-table-ref`, which gets
    ;; the other arguments.
    (define hash-table-update!
      (case-lambda
        ((table key updater)
         (update! 'hash-table-update! table key updater
                  (no-such-key 'hash-table-update! key) (value value)))
        ((table key updater failure)
         (update! 'hash-table-update! table key updater
                  (call-failure 'hash-table-update! failure) (value value)))
        ((table key updater failure success)
         (check-procedure 'hash-table-update! success)
         (update! 'hash-table-update! table key updater
                  (call-failure 'hash-table-update! failure) (value (success value))))))

    ;; Sets `key` to what `updater` makes of its value, or of `default` if it is absent.
    (define (hash-table-update!/default table key updater default)
      (update! 'hash-table-update!/default table key updater default (value value)))

    ;; A list of the table's keys, oldest first.
    (define (hash-table-keys table)
      (list-entries 'hash-table-keys (table key value) key))

    ;; A list of the table's values, in the order of their keys.
    (define (hash-table-values table)
      (list-entries 'hash-table-values (table key value) value))

    ;; A list of pairs of the table's keys and values, oldest first.
    (define (hash-table->alist table)
      (list-entries 'hash-table->alist (table key value) (cons key value)))

    ;; Calls `procedure` with each key and its value. The two arguments may come in either order.
    (define (hash-table-walk table procedure)
      (if (and (procedure? table) (%table? procedure))
          (walk procedure table)
          (walk table procedure)))

    (define (walk table procedure)
      (check-table 'hash-table-walk table)
      (check-procedure 'hash-table-walk procedure)
      (for-each-entry (table index key value) (procedure key value)))

    ;; Calls a procedure with each key, its value and the last result, starting
    ;; from a seed. The arguments are (procedure seed table) or (table procedure seed).
    (define (hash-table-fold first second third)
      (if (%table? first)
          (fold-table second third first)
          (fold-table first second third)))

    (define (fold-table procedure seed table)
      (check-procedure 'hash-table-fold procedure)
      (check-table 'hash-table-fold table)
      (fold-entries (table index key value) (result seed) (procedure key value result)))))
