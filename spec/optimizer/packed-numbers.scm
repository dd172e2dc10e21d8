;; Vectors and variables that the optimizer expects to hold numbers can still hold anything.
(import (scheme base) (scheme write) (srfi 132))

(define (show . values) (write values) (newline))

(define (failure thunk)
  (guard (problem (#t (cons (error-object-message problem) (error-object-irritants problem))))
    (thunk)))

;; The same object, by a way that the optimizer doesn't follow.
(define (unseen object) (list-ref (list object) 0))

(define (squares count)
  (let ((items (make-vector count 0.0)))
    (do ((index 0 (+ index 1)))
        ((= index count) items)
      (vector-set! items index (* 0.5 index index)))))

(define (total items count)
  (do ((index 0 (+ index 1))
       (sum 0 (+ sum (vector-ref items index))))
      ((= index count) sum)))

(define awkward
  (list 1125899906842622 1125899906842623 -1125899906842622 -1125899906842623
        9223372036854775807 -9223372036854775808 18446744073709551616 1/3 -0.0 +nan.0 -inf.0 1+2i))

(for-each (lambda (number)
            (let ((items (squares 2)))
              (vector-set! items 0 (- (- number)))
              (vector-set! items 1 (- 1 1))
              (show (unseen items) (total items 2))))
          awkward)

(let* ((items (squares 4))
       (same (unseen items))
       (text (string #\a)))
  (vector-set! same 1 text)
  (show same (eq? text (vector-ref same 1)) (failure (lambda () (total items 4))))
  (vector-set! items 1 (+ 1.0 (vector-ref items 2)))
  (show (total items 4) (failure (lambda () (total items 5))))
  (show (vector? same) (equal? same #(0.0 3.0 2.0 4.5)) (vector-map - same) (vector-append same #(x)))
  (show (vector-sort < same) (vector->list same 1 3) (vector-copy same 2))
  (vector-fill! same 'x 0 1)
  (vector-copy! same 1 same 0 3)
  (show same)
  (vector-copy! same 0 #(1 2.5))
  (show same (total items 4)))

;; An item that was never set.
(define (counts size)
  (let ((items (make-vector size)))
    (do ((index 1 (+ index 1)))
        ((= index size) items)
      (vector-set! items index (* index 100000)))))
(let ((items (unseen (counts 3))))
  (show (eq? (vector-ref items 0) (vector-ref (make-vector 1) 0)))
  (do ((round 0 (+ round 1))) ((= round 5)) (vector-ref items 2))
  (vector-set! items 2 7)
  (show (vector-ref items 1) (vector-ref items 2)))

(define (point x y) (vector (* x 2.0) (* y 0.5) x))
(show (point 1 2) (point 1/2 +i) (total (point 1.5 4) 3))

(define balance 0)
(define (deposit! amount) (set! balance (+ balance amount)) balance)
(define (reset! value) (set! balance value))
(for-each (lambda (number) (reset! 0) (show (deposit! number) (deposit! 1))) awkward)
(reset! (unseen 'closed))
(show balance (failure (lambda () (deposit! 1))))

(define (accumulator sum) (lambda (amount) (set! sum (+ sum amount)) sum))
(let ((one (accumulator 0)) (other (accumulator 0.5)))
  (one 100000)
  (other 1)
  (show (one 1/2) (other 1) (one 0.5)))

;; Nothing reads this variable, so its definition is left out.
(define unread 0)
(define (record! amount) (set! unread (* amount 2)))
(for-each record! awkward)
