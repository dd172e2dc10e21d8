;; An error names the procedure that was given something other than a procedure.
(import (scheme base) (scheme write) (only (srfi 1) circular-list filter))

(define-syntax show
  (syntax-rules ()
    ((_ call ...)
     (begin (begin (display (guard (e (#t (error-object-message e))) call)) (newline)) ...))))

(show (map 0 '(1)) (map 0 '(1) '(2)) (map 0 '(1) '(2) '(3)) (map 0 '())
      (for-each 0 '(1)) (for-each 0 '(1) '(2)) (for-each 0 '(1) '(2) '(3))
      (vector-map 0 #(1)) (vector-map 0 #(1) #(2)) (vector-for-each 0 #(1) #(2) #(3))
      (string-map 0 "a") (string-map 0 "a" "b") (string-for-each 0 "a") (string-for-each 0 "a" "b")
      (member 1 '(1) 0) (assoc 1 '((1)) 0)
      (apply 0 '()) (call/cc 0) (call-with-values 0 list) (call-with-values list 0)
      (dynamic-wind 0 list list) (with-exception-handler 0 list))

;; Nor does a list with no end fill the memory.
(define ring (circular-list 1 2))
(show (map - ring) (map + ring ring) (map + ring ring ring) (filter odd? ring)
      (length (map + ring (make-list 200000 1))))
