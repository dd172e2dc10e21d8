;; Built with --prepack, so all of these come from a packed heap.
(define-library (released packed)
  (export atoms ring shared tree-sum tree next! width answer failure by-equal by-identity by-text by-number by-own key)
  (import (scheme base) (scheme char) (scheme lazy) (srfi 69))
  (begin
    (define atoms
      (list (string-append "caf" "é") (expt 7 40) (/ 2 6) (/ 1.0 4) (string->symbol "made") (make-bytevector 2 9) (integer->char 955)))
    (define ring (let ((items (list 1 2))) (set-cdr! (cdr items) items) items))
    (define shared (let ((part (list 'part))) (vector part part)))

    (define-record-type node (make-node left value right) node? (left node-left) (value node-value) (right node-right))
    (define tree (let grow ((depth 4)) (and (> depth 0) (make-node (grow (- depth 1)) depth (grow (- depth 1))))))
    (define (tree-sum tree)
      (if tree (+ (tree-sum (node-left tree)) (node-value tree) (tree-sum (node-right tree))) 0))

    (define next! (let ((count 0)) (lambda () (set! count (+ count 1)) count)))
    (define before (list (next!) (next!)))
    (define width (make-parameter 80))
    (define answer (let ((promise (delay (* 6 7)))) (force promise) promise))
    (define failure (guard (e (#t e)) (error "kept" 1 2)))

    (define (filled table keys)
      (let loop ((keys keys) (index 0))
        (unless (null? keys)
          (hash-table-set! table (car keys) index)
          (loop (cdr keys) (+ index 1))))
      table)
    (define key (list 'key))
    (define by-equal (filled (make-hash-table equal?) (list "one" '(t w o) 3 #(4.5))))
    (define by-identity (filled (make-hash-table eq?) (list 'one key)))
    (define by-text (filled (make-hash-table string-ci=? string-ci-hash) '("One" "Two")))
    (define by-number (filled (make-hash-table =) '(1 2 300000)))
    (define by-own
      (filled (make-hash-table (lambda (a b) (equal? a b)) hash)
              (list 'symbol "text" 12 2.5 #\c '(1 (2)) #(1 2) #u8(1 2) (make-list 2000 0))))))
