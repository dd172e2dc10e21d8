;;; Making lists.

;; A pair of `head` and `tail`: `cons` with its arguments exchanged.
(define (xcons tail head)
  (cons head tail))

;; Like `list`, but the last argument is the tail of the result.
(define cons*
  (case-lambda
    ((tail) tail)
    ((head tail) (cons head tail))
    ((head next tail) (cons head (cons next tail)))
    ((head . others)
     (let loop ((head head) (others others))
       (if (null? others)
           head
           (cons head (loop (car others) (cdr others))))))))

;; A list of `size` elements, each the result of calling `element-at` with its index.
(define (list-tabulate size element-at)
  (check-count 'list-tabulate size)
  (check-procedure 'list-tabulate element-at)
  (gather (loop finish) (elements (index 0))
    (if (< index size)
        (loop (cons (element-at index) elements) (+ index 1))
        (finish '()))))

;; A list that repeats `items` for ever.
(define (circular-list . items)
  (append! items items))

;; A list of `size` numbers from `start`, or 0, that go up by `step`, or 1.
(define-optional (iota size) ((start 0) (step 1))
  (check-count 'iota size)
  (check-number 'iota start step)
  (let loop ((index (- size 1)) (numbers '()))
    (cond ((> index 0) (loop (- index 1) (cons (+ start (* index step)) numbers)))
          ((= index 0) (cons start numbers))
          (else numbers))))

;; `entries` with a new entry for `key` in front.
(define (alist-cons key value entries)
  (cons (cons key value) entries))

;; A copy of an association list, in which each entry is a new pair too.
(define (alist-copy entries)
  (check-list 'alist-copy entries)
  (map (lambda (entry) (if (pair? entry) (cons (car entry) (cdr entry)) entry))
       entries))
