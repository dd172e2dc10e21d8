;;; Comparing pairs and vectors, which may be shared or circular.
;;;
;;; The first difference in the order of writing decides. Two circular structures may be written alike
;;; for ever and yet differ, in a part that writing never gets to. Then the shallowest difference decides.

;; `order-leaves` gives the order of any two parts that aren't `eqv?` and don't have the same shape.
(define (order-structures order-leaves a b)
  (cond ((eqv? a b) 0)
        ((same-shape? a b)
         (let ((outcome (order-quickly order-leaves a b most-quick-steps)))
           (cond ((not outcome) (order-carefully order-leaves a b))
                 ((> outcome 1) 0)
                 (else outcome))))
        (else (order-leaves a b))))

(define (same-shape? a b)
  (if (pair? a)
      (pair? b)
      (and (vector? a) (vector? b) (= (vector-length a) (vector-length b)))))

(define (part-count node) (if (pair? node) 2 (vector-length node)))

(define (part node index)
  (cond ((vector? node) (vector-ref node index))
        ((= index 0) (car node))
        (else (cdr node))))

(define most-quick-steps 20000)

;; -1 or 1 for a difference, and otherwise the steps that are left, which are at least 2. It gives #f
;; if they run out.
(define (order-quickly order-leaves a b steps)
  (define (left-over? outcome) (and outcome (> outcome 1)))
  (cond ((< steps 2) #f)
        ((eqv? a b) steps)
        ((not (same-shape? a b))
         (let ((order (order-leaves a b))) (if (= order 0) steps order)))
        ((pair? a)
         (let ((outcome (order-quickly order-leaves (car a) (car b) (- steps 1))))
           (if (left-over? outcome) (order-quickly order-leaves (cdr a) (cdr b) outcome) outcome)))
        (else
         (do ((index 0 (+ index 1))
              (outcome steps (order-quickly order-leaves (part a index) (part b index) (- outcome 1))))
             ((or (= index (vector-length a)) (not (left-over? outcome))) outcome)))))

(define (order-carefully order-leaves a b)
  (or (order-by-depth order-leaves a b) (order-by-levels order-leaves a b)))

;; Gives #f for a descent that would never end. Each side's path goes round a cycle, and by the theorem
;; of Fine and Wilf they agree for ever once they have for longer than both paths and cycles together.
(define (order-by-depth order-leaves a b)
  (define classes (make-classes))
  (let descend ((a a) (b b) (depth 0))
    (cond ((not (same-shape? a b)) (if (eqv? a b) 0 (order-leaves a b)))
          ((and (eq? (class-of classes a) (class-of classes b)) (finished? classes a)) 0)
          ((> depth (* 4 (%table-size classes))) #f)
          (else
           (do ((index 0 (+ index 1))
                (order 0 (descend (part a index) (part b index) (+ depth 1))))
               ((or (= index (part-count a)) (not (eqv? order 0)))
                (when (eqv? order 0) (join! classes a b))
                order))))))

;; Hopcroft and Karp's algorithm. Wherever two nodes of one class differ, two that were met earlier do.
(define (order-by-levels order-leaves a b)
  (define classes (make-classes))
  (let next ((level (list (cons a b))) (below '()))
    (if (null? level)
        (if (null? below) 0 (next (reverse below) '()))
        (let ((a (caar level)) (b (cdar level)))
          (cond ((not (same-shape? a b))
                 (first-order (if (eqv? a b) 0 (order-leaves a b)) (next (cdr level) below)))
                ((eq? (class-of classes a) (class-of classes b)) (next (cdr level) below))
                (else
                 (join! classes a b)
                 (do ((index 0 (+ index 1))
                      (below below (cons (cons (part a index) (part b index)) below)))
                     ((= index (part-count a)) (next (cdr level) below)))))))))

;; A union-find forest: a table that gives each node another of its class. The node that stands for a
;; class has #t, or #f if it has never been joined.
(define (make-classes) (%make-table 0 #f #f))

(define (parent-of classes node)
  (let ((index (%table-find classes node)))
    (cond ((>= index 0) (%table-value classes index))
          (else (%table-set! classes node #f) #f))))

(define (class-of classes node)
  (let ((parent (parent-of classes node)))
    (if (boolean? parent)
        node
        (let ((root (class-of classes parent)))
          (%table-set! classes node root)
          root))))

(define (finished? classes node) (parent-of classes node))

(define (join! classes a b)
  (let ((a (class-of classes a)) (b (class-of classes b)))
    (%table-set! classes a b)
    (%table-set! classes b #t)))
