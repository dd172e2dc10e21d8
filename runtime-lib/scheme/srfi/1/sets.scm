;;; Lists as sets. `same?` is given an element of an earlier list and then one of a later list.

;; A test of whether `(same? item element)` for an element of `set`, to be used on each of `items`.
(define (membership same? set items)
  (if (worth-a-table? same? items)
      (let ((table (%make-table (key-kind same?) #f #f)))
        (for-each (lambda (element) (%table-set! table element #t)) set)
        (lambda (item) (>= (%table-find table item) 0)))
      (lambda (item) (member item set same?))))

;; `same?` with its arguments exchanged. The standard equivalences are symmetric.
(define (converse same?)
  (if (key-kind same?) same? (lambda (later earlier) (same? earlier later))))

(define (subset? same? items set)
  (or (eq? items set)
      (every (membership same? set items) items)))

;; Whether each of `sets` is a subset of the next.
(define (lset<= same? . sets)
  (neighbours-satisfy? 'lset<= (lambda (left right) (subset? same? left right)) same? sets))

;; Whether `sets` all have the same elements.
(define (lset= same? . sets)
  (define (same-sets? left right)
    (and (subset? same? left right)
         (subset? (converse same?) right left)))
  (neighbours-satisfy? 'lset= same-sets? same? sets))

;; `set` with those of `items` that it lacks put in front.
(define (lset-adjoin same? set . items)
  (check-comparison 'lset-adjoin same? (list set))
  (adjoin-all same? set items))

;; The elements that are in any of `sets`. Those that the first lacks are put in front of it.
(define (lset-union same? . sets)
  (check-comparison 'lset-union same? sets)
  (let ((sets (drop-while null? sets)))
    (if (null? sets)
        '()
        (adjoin-all same? (car sets) (concatenate (delete (car sets) (cdr sets) eq?))))))

;; The elements of `set` that are in all of `others`.
(define (lset-intersection same? set . others)
  (check-comparison 'lset-intersection same? (cons set others))
  (fold (lambda (other kept) (filter (membership same? other kept) kept)) set others))

;; The elements of `set` that are in none of `others`.
(define (lset-difference same? set . others)
  (check-comparison 'lset-difference same? (cons set others))
  (remove (membership same? (concatenate others) set) set))

;; Two lists: the elements of `set` that are in none of `others`, and the rest of its elements.
(define (lset-diff+intersection same? set . others)
  (check-comparison 'lset-diff+intersection same? (cons set others))
  (let-values (((common own) (partition (membership same? (concatenate others) set) set)))
    (values own common)))

;; The elements that are in an odd number of `sets`.
(define (lset-xor same? . sets)
  (check-comparison 'lset-xor same? sets)
  (reduce (lambda (later earlier)
            (append-reverse (lset-difference same? earlier later)
                            (lset-difference (converse same?) later earlier)))
          '()
          sets))
