;;; Sets made from other sets.

(define (combine who operation set others)
  (let loop ((ranges (ranges-of who set)) (others others))
    (if (null? others)
        (ranges->set ranges)
        (loop (operation ranges (ranges-of who (car others))) (cdr others)))))

;; Combining the sets two by two keeps the operands small. `operation` must be associative.
(define (combine-all who operation sets)
  (define (in-pairs all)
    (if (or (null? all) (null? (cdr all)))
        all
        (cons (operation (car all) (cadr all)) (in-pairs (cddr all)))))
  (do ((all (map (lambda (set) (ranges-of who set)) (cons char-set:empty sets)) (in-pairs all)))
      ((null? (cdr all)) (ranges->set (car all)))))

;; `set` with `chars` added.
(define (char-set-adjoin set . chars)
  (extend-with-chars 'char-set-adjoin set chars))

;; `set` without `chars`.
(define (char-set-delete set . chars)
  (ranges->set (%ranges-difference (ranges-of 'char-set-delete set)
                                   (chars->ranges 'char-set-delete chars))))

;; The characters that are not in `set`.
(define (char-set-complement set)
  (combine 'char-set-complement %ranges-difference char-set:full (list set)))

;; The characters that are in any of `sets`.
(define (char-set-union . sets)
  (combine-all 'char-set-union %ranges-union sets))

;; The characters that are in all of `sets`.
(define (char-set-intersection . sets)
  (combine 'char-set-intersection %ranges-intersection char-set:full sets))

;; The characters of `set` that are in none of `others`.
(define (char-set-difference set . others)
  (combine 'char-set-difference %ranges-difference set others))

;; The characters that are in an odd number of `sets`.
(define (char-set-xor . sets)
  (combine-all 'char-set-xor %ranges-xor sets))

;; Two sets: the characters of `set` that are in none of `others`, and the rest of its characters.
(define (char-set-diff+intersection set . others)
  (let ((difference (combine 'char-set-diff+intersection %ranges-difference set others)))
    (values difference (char-set-difference set difference))))
