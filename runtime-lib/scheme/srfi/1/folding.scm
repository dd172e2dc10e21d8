;;; Folding and unfolding. The clauses for one list stand alone, so that the optimizer can
;;; inline one at its call.

(define (fold-list who combine seed items)
  (check-procedure who combine)
  (let loop ((rest items) (result seed))
    (if-pair who (rest items)
      (loop (cdr rest) (combine (car rest) result))
      result)))

;; Calls `(visit tails result)` for each set of tails of `lists`. `visit` may change their cdrs.
(define (fold-tails who visit seed lists)
  (let loop ((tails lists) (result seed))
    (if (all-pairs? who tails)
        (let ((next (cdrs tails)))
          (loop next (visit tails result)))
        result)))

;; `combine`, taking all but its last argument in a list.
(define (spreading who combine)
  (check-procedure who combine)
  (lambda (arguments result)
    (apply combine (append arguments (list result)))))

;; Calls `(combine element ... result)` from the first elements to the last. The result starts as
;; `seed`, and is then what the previous call returned.
(define fold
  (case-lambda
    ((combine seed items) (fold-list 'fold combine seed items))
    ((combine seed items . others)
     (fold-list 'fold (spreading 'fold combine) seed (rows-of 'fold (cons items others))))))

;; Like `fold`, but from the last elements to the first.
(define fold-right
  (case-lambda
    ((combine seed items)
     (check-procedure 'fold-right combine)
     ;; Recursion is quickest for a short list. What lies past that is reversed, so any length will do.
     (let loop ((rest items) (depth 0))
       (cond ((null? rest) seed)
             ((and (pair? rest) (< depth 1000)) (combine (car rest) (loop (cdr rest) (+ depth 1))))
             (else (check-list 'fold-right items)
                   (fold-list 'fold-right combine seed (reverse rest))))))
    ((combine seed items . others)
     (fold-list 'fold-right (spreading 'fold-right combine) seed
                (reverse (rows-of 'fold-right (cons items others)))))))

;; Like `fold`, but `combine` is given the lists' pairs instead of their elements.
(define (pair-fold combine seed items . others)
  (fold-tails 'pair-fold (spreading 'pair-fold combine) seed (cons items others)))

;; Like `fold-right`, but `combine` is given the lists' pairs instead of their elements.
(define (pair-fold-right combine seed items . others)
  (fold (spreading 'pair-fold-right combine)
        seed
        (fold-tails 'pair-fold-right cons '() (cons items others))))

;; Like `fold` with the first element as its seed. The result for no elements is `identity`.
(define (reduce combine identity items)
  (if-pair 'reduce (items items)
    (fold-list 'reduce combine (car items) (cdr items))
    identity))

;; Like `fold-right` with the last element as its seed. The result for no elements is `identity`.
(define (reduce-right combine identity items)
  (check-procedure 'reduce-right combine)
  (check-list 'reduce-right items)
  (reduce combine identity (reverse items)))

;; How many elements, or sets of elements from several lists, satisfy `wanted?`.
(define count
  (case-lambda
    ((wanted? items)
     (check-procedure 'count wanted?)
     (fold-list 'count (lambda (item total) (if (wanted? item) (+ total 1) total)) 0 items))
    ((wanted? items . others)
     (length (filter values (map-lists 'count wanted? (cons items others)))))))

;; The list of `(element seed)` for `seed`, `(next seed)` and so on, until a seed satisfies `stop?`.
;; `make-tail` turns that seed into the list's tail.
(define-optional (unfold stop? element next seed) ((make-tail (lambda (seed) '())))
  (check-procedure 'unfold stop? element next make-tail)
  (gather (loop finish) (items (seed seed))
    (if (stop? seed)
        (finish (make-tail seed))
        (let ((item (element seed)))
          (loop (cons item items) (next seed))))))

;; Like `unfold`, but builds the list from right to left, in front of `tail`.
(define-optional (unfold-right stop? element next seed) ((tail '()))
  (check-procedure 'unfold-right stop? element next)
  (let loop ((seed seed) (items tail))
    (if (stop? seed)
        items
        (let ((item (element seed)))
          (loop (next seed) (cons item items))))))
