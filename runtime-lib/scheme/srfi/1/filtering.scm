;;; Keeping some of a list's elements, in their order.

(define (keep who wanted? items)
  (gather (loop finish) (who (list items)) (kept (rest items))
    (if-pair who (rest items)
      (let ((item (car rest)))
        (loop (if (wanted? item) (cons item kept) kept) (cdr rest)))
      (finish '()))))

;; The elements of `items` that satisfy `wanted?`.
(define (filter wanted? items)
  (check-procedure 'filter wanted?)
  (keep 'filter wanted? items))

;; The elements of `items` that don't satisfy `unwanted?`.
(define (remove unwanted? items)
  (check-procedure 'remove unwanted?)
  (keep 'remove (lambda (item) (not (unwanted? item))) items))

;; Two lists: the elements of `items` that satisfy `wanted?`, and the others.
(define (partition wanted? items)
  (check-procedure 'partition wanted?)
  (let loop ((rest items) (wanted '()) (others '()))
    (if-pair 'partition (rest items)
      (let ((item (car rest)))
        (if (wanted? item)
            (loop (cdr rest) (cons item wanted) others)
            (loop (cdr rest) wanted (cons item others))))
      (values (reverse wanted) (reverse others)))))

;; `items` without the elements for which `(same? key element)`. `same?` defaults to `equal?`.
(define-optional (delete key items) ((same? equal?))
  (check-procedure 'delete same?)
  (keep 'delete (lambda (item) (not (same? key item))) items))

;; `entries` without those for which `(same? key (car entry))`. `same?` defaults to `equal?`.
(define-optional (alist-delete key entries) ((same? equal?))
  (check-procedure 'alist-delete same?)
  (keep 'alist-delete
        (lambda (entry)
          (if (pair? entry)
              (not (same? key (car entry)))
              (%wrong-type 'alist-delete "a pair" entry)))
        entries))

;; `items` without the elements that are `same?`, or `equal?`, as an earlier one. It takes quadratic
;; time unless `same?` is `eq?`, `eqv?` or `equal?`.
(define-optional (delete-duplicates items) ((same? equal?))
  (check-procedure 'delete-duplicates same?)
  (check-list 'delete-duplicates items)
  (reverse (adjoin-all same? '() items)))

;; `set` with each of `items` that it lacks put in front, in turn.
(define (adjoin-all same? set items)
  (if (worth-a-table? same? items)
      (let ((table (%make-table (key-kind same?) #f #f)))
        (for-each (lambda (element) (%table-set! table element #t)) set)
        (fold (lambda (item set)
                (cond ((>= (%table-find table item) 0) set)
                      (else (%table-set! table item #t)
                            (cons item set))))
              set
              items))
      (fold (lambda (item set) (if (holds? same? set item) set (cons item set)))
            set
            items)))

;; The runtime's KeyKind for a standard equivalence, or else #f.
(define (key-kind same?)
  (cond ((eq? same? equal?) 1)
        ((or (eq? same? eqv?) (eq? same? eq?)) 0)
        (else #f)))

;; Whether looking up each of `items` is quicker in a hash table than in a list.
(define (worth-a-table? same? items)
  (and (key-kind same?) (> (length items) 32)))

;; Whether `(same? element item)` for an element of `set`. The standard equivalences are symmetric,
;; and have faster searches. As in a table, `eq?` compares numbers as `eqv?` does.
(define (holds? same? set item)
  (cond ((eq? same? equal?) (member item set))
        ((key-kind same?) (memv item set))
        (else (any (lambda (element) (same? element item)) set))))
