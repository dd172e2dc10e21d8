;; An expression tree does what its body does in Scheme, or else it is refused.
(import (scheme base) (scheme write) (feersum builtin clr)
        (only (clr System.Linq.Enumerable) Contains)
        (only (clr System.Guid) NewGuid)
        (only (clr System.TimeSpan) FromTicks)
        (prefix (clr System.DayOfWeek) Day.)
        (prefix (clr System.Collections.Generic.Queue System.Int32) Queue.))

(define-syntax both
  (syntax-rules ()
    ((_ typed argument ...)
     (let ((procedure typed))
       (write (procedure argument ...))
       (display " ")
       (guard (error ((error-object? error) (write (error-object-message error))))
         (let ((tree (clr-cast (clr-typeof System.Linq.Expressions.LambdaExpression) procedure)))
           (write ((clr-send tree Compile) argument ...))
           (display " ")
           (display (clr-send tree Body))))
       (newline)))))

;; Each call is made once.
(define (queue) (Queue.new '(1 2 3 4)))
(both (clr-lambda ((q Queue)) System.Int32 (let ((x (Queue.Dequeue q))) (+ x x))) (queue))
(both (clr-lambda ((q Queue)) System.Int32 (let ((unused (Queue.Dequeue q))) (Queue.Peek q))) (queue))
(both (clr-lambda ((q Queue)) System.Boolean (< 0 (Queue.Dequeue q) 2)) (queue))
(both (clr-lambda ((q Queue)) System.String (case (Queue.Dequeue q) ((0) "none") ((1) "one") (else "many"))) (queue))
(both (clr-lambda ((q Queue)) System.Int32 (let ((size (Queue.Count q))) (+ (Queue.Dequeue q) size))) (queue))
(both (clr-lambda () System.Boolean (let ((id (NewGuid))) (equal? id id))))

;; Integers are one kind of number.
(define wanted '(2 3))
(both (clr-lambda ((n System.Int32)) System.Boolean (Contains wanted n)) 3)
(both (clr-lambda ((n System.Int32)) System.TimeSpan (FromTicks n)) 3)

;; Equality and truth.
(both (clr-lambda ((d System.DayOfWeek)) System.Boolean (eqv? d Day.Monday)) Day.Monday)
(both (clr-lambda ((d System.DayOfWeek)) System.Int32 (clr-case System.DayOfWeek d ((Sunday Monday) 1) (else 2))) Day.Monday)
(both (clr-lambda ((a System.Version) (b System.Version)) System.Boolean (equal? a b))
      (clr-new (System.Version 1 0)) (clr-new (System.Version 1 0)))
(both (clr-lambda ((flag (System.Nullable System.Boolean))) System.Boolean (or flag (= 1 1))) #f)
(both (clr-lambda ((d System.DayOfWeek)) System.Boolean (eqv? d 'Monday)) Day.Monday)
(both (clr-lambda ((n System.Int32)) System.Boolean (equal? n 2.0)) 2)
(both (clr-lambda ((o System.Object)) System.Boolean (equal? o "a")) "a")
(both (clr-lambda ((o System.Object)) System.Int32 (if o 1 2)) #f)
(both (clr-lambda ((n System.Int32)) System.Object (or (> n 5) n)) 2)

;; A new object's properties.
(define-clr-class Row
  (property Id System.Int32)
  (field Name System.String)
  (override (ToString self) System.String (string-append (Row.Name self) (number->string (Row.Id self)))))
(both (clr-lambda ((n System.Int32)) Row (clr-new (Row) (Id (+ n 1)) (Name "row"))) 1)
