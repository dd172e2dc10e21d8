;;; Relatives of `map` and `for-each`. All go from left to right.

(define (map-lists who procedure lists)
  (check-procedure who procedure)
  (map (lambda (row) (apply procedure row)) (rows-of who lists)))

;; Appends the lists that `procedure` returns for the elements.
(define append-map
  (case-lambda
    ((procedure items)
     (check-procedure 'append-map procedure)
     (gather (loop finish) ('append-map (list items)) (results (rest items))
       (if-pair 'append-map (rest items)
         (let ((part (procedure (car rest))))
           (if (null? (cdr rest))
               (finish part)
               (begin (check-list 'append-map part)
                      (loop (fold cons results part) (cdr rest)))))
         '())))
    ((procedure items . others)
     (join-all 'append-map append (map-lists 'append-map procedure (cons items others))))))

;; Like `map`, but leaves out the results that are #f.
(define filter-map
  (case-lambda
    ((procedure items)
     (check-procedure 'filter-map procedure)
     (gather (loop finish) ('filter-map (list items)) (results (rest items))
       (if-pair 'filter-map (rest items)
         (let ((value (procedure (car rest))))
           (loop (if value (cons value results) results) (cdr rest)))
         (finish '()))))
    ((procedure items . others)
     (filter values (map-lists 'filter-map procedure (cons items others))))))

;; Like `map`, but stores the results in `items`, and returns that.
(define map!
  (case-lambda
    ((procedure items)
     (check-procedure 'map! procedure)
     (let loop ((rest items))
       (if-pair 'map! (rest items)
         (begin (set-car! rest (procedure (car rest)))
                (loop (cdr rest)))
         items)))
    ((procedure items . others)
     (check-procedure 'map! procedure)
     (fold-tails 'map!
                 (lambda (tails _) (set-car! (car tails) (apply procedure (cars tails))))
                 #f
                 (cons items others))
     items)))

;; Like `for-each`, but `procedure` is given the lists' pairs, and may change their cdrs.
(define (pair-for-each procedure items . others)
  (check-procedure 'pair-for-each procedure)
  (fold-tails 'pair-for-each
              (lambda (tails nothing) (apply procedure tails) nothing)
              (if #f #f)
              (cons items others)))
