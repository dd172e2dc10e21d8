;;; Joining, reversing and zipping lists.

;; Joins `lists` from the right. The last may be any value, as for `append`.
(define (join-all who join lists)
  (check-list who lists)
  (reduce (lambda (items tail)
            (check-list who items)
            (join items tail))
          '()
          (reverse lists)))

(define (link! items tail)
  (cond ((null? items) tail)
        (else (set-cdr! (last-pair items) tail)
              items)))

;; Like `append`, but joins `lists` by changing their last pairs.
(define (append! . lists)
  (join-all 'append! link! lists))

;; Appends the lists in `lists`.
(define (concatenate lists)
  (join-all 'concatenate append lists))

;; Like `concatenate`, but joins the lists by changing their last pairs.
(define (concatenate! lists)
  (join-all 'concatenate! link! lists))

;; The elements of `items` in reverse order, followed by `tail`.
(define (append-reverse items tail)
  (check-list 'append-reverse items)
  (fold cons tail items))

(define (turn-around! who items tail)
  (check-list who items)
  (let loop ((rest items) (tail tail))
    (if (pair? rest)
        (let ((next (cdr rest)))
          (set-cdr! rest tail)
          (loop next rest))
        tail)))

;; Like `append-reverse`, but reuses the pairs of `items`.
(define (append-reverse! items tail)
  (turn-around! 'append-reverse! items tail))

;; Like `reverse`, but reuses the pairs of `items`.
(define (reverse! items)
  (turn-around! 'reverse! items '()))

;; A list of the lists' first elements, then one of their second elements, and so on.
(define (zip items . others)
  (rows-of 'zip (cons items others)))

(define (rows-of who lists)
  (gather (loop finish) (who lists) (rows (tails lists))
    (if (all-pairs? who tails)
        (loop (cons (cars tails) rows) (cdrs tails))
        (finish '()))))

(define (columns-of who rows width)
  (check-list who rows)
  (define (column index)
    (map (lambda (row) (car (pair-at who row (+ index 1)))) rows))
  (apply values (list-tabulate width column)))

;; A list of the first element of each of `rows`.
(define (unzip1 rows) (columns-of 'unzip1 rows 1))

;; Two lists: the first elements of `rows`, and their second elements.
(define (unzip2 rows) (columns-of 'unzip2 rows 2))

;; Three lists: the first, second and third elements of `rows`.
(define (unzip3 rows) (columns-of 'unzip3 rows 3))

;; Four lists: the first to fourth elements of `rows`.
(define (unzip4 rows) (columns-of 'unzip4 rows 4))

;; Five lists: the first to fifth elements of `rows`.
(define (unzip5 rows) (columns-of 'unzip5 rows 5))
