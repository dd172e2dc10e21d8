;; Typed lambdas, named arguments, and the forms that use members without importing them.
(import (scheme base) (scheme write) (feersum builtin clr)
        (only (clr System.Linq.Enumerable) Range Select ToList)
        (prefix (clr System.Linq.Queryable) Query.)
        (prefix (clr System.Collections.Generic.IEnumerable System.Int32) IEnumerable.)
        (prefix (clr System.Collections.Generic.List System.Int32) ints.)
        (prefix (clr System.Convert) Convert.)
        (prefix (clr System.DateTime) DateTime.)
        (prefix (clr System.DayOfWeek) Day.)
        (prefix (clr System.Delegate) Delegate.)
        (prefix (clr System.Math) Math.)
        (prefix (clr System.String) String.)
        (prefix (clr System.TimeSpan) TimeSpan.))

(define-syntax show
  (syntax-rules ()
    ((_ expression)
     (begin
       (write (guard (error ((error-object? error) (list 'raised (error-object-message error))))
                (call-with-values (lambda () expression) list)))
       (newline)))))

;; A typed lambda is a procedure, and any delegate that suits its types.
(define label
  (clr-lambda ((id System.Int32 (attribute (System.ComponentModel.Description "key")))) System.String
    (number->string id)))
(show (values (label 1) (map label '(2 3)) (ToList (Select (Range 1 2) label))))
(let ((parameter (clr-send (Delegate.Method label) GetParameters (Item 0))))
  (show (values (clr-send parameter Name) (clr-send parameter (GetCustomAttributes #f) (Item 0) Description))))
(show (Delegate.DynamicInvoke label (clr-cast (clr-typeof System.Int32) 4)))
(define numbers (ints.new '(3 1 2)))
(ints.Sort numbers (clr-lambda ((a System.Int32) (b System.Int32)) System.Int32 (- b a)))
(show (values (clr->list numbers) (ints.Find numbers (clr-lambda ((n System.Int32)) System.Boolean (even? n)))))
(show (ints.Find numbers label))

;; A simple body is also an expression tree.
(define-clr-class Order
  (property Name System.String)
  (property Total System.Decimal)
  (property Day System.DayOfWeek)
  (property Lines (System.Nullable System.Int32)))
(define orders
  (Query.AsQueryable
   (clr-new ((System.Collections.Generic.List Order))
     (Add (clr-new (Order) (Name "tea") (Total 5/2) (Day 'Monday) (Lines 2)))
     (Add (clr-new (Order) (Name "jam") (Total 7) (Day 'Friday)))
     (Add (clr-new (Order) (Total 9))))))
(define (show-query query)
  (show (values (clr-send query Expression Arguments (Item 1) ToString) (clr->list query))))
(define (names query) (Query.Select query (clr-lambda ((o Order)) System.String (or (Order.Name o) "?"))))
(define least 3)
(define-syntax show-where
  (syntax-rules ()
    ((_ o test)
     (show (let ((query (Query.Where orders (clr-lambda ((o Order)) System.Boolean test))))
             (values (clr-send query Expression Arguments (Item 1) ToString) (clr->list (names query))))))))
(show-where o (< least (Order.Total o) 8))
(show-where o (and (Order.Name o) (String.StartsWith (Order.Name o) "t")))
(show-where o (or (eqv? (Order.Day o) Day.Friday) (equal? (clr-send o Name) "tea")))
(show-where o (let ((lines (Order.Lines o))) (and lines (even? lines))))
(show-where o (not (> (* 2 (Math.Floor (Order.Total o))) 4.5)))
(show-where o (pair? (Order.Name o)))
(show-where o (begin (display "") #t))
(show-query (Query.Select orders (clr-lambda ((o Order)) System.String
                                   (if (Order.Name o) (string-append (Order.Name o) "!") "none"))))
(show (Query.Select (Query.AsQueryable numbers) (clr-lambda ((n System.Int32)) System.Int32 (/ n 2))))

;; Named arguments choose alike when the call is direct and when it isn't.
(show (values (Math.Round 2.5 (clr-named mode 'AwayFromZero))
              (Math.Round (clr-named mode 'ToZero) (clr-named digits 1) (clr-named value 2.59))
              (Math.Round 5/2 (clr-named mode (car '(AwayFromZero))))
              ((clr-overload Convert.ToString (clr-typeof System.Int16) (clr-typeof System.Int32))
               (clr-named toBase 16) (clr-named value -1))))
(show (TimeSpan.FromDays 1 (clr-named seconds 5)))
(show (clr-send "a,,b" (Split "," (clr-named options 'RemoveEmptyEntries))))
(show (clr-send "a" (Split (clr-named nothing 1))))

;; Members by name.
(show (clr-send "Hello" (Substring 1 3) ToUpperInvariant Length))
(show (values (clr-send 255 (ToString "X")) (clr-send #(1 2) Length) (clr-send numbers IsReadOnly)))
(show (clr-send numbers (Select label) ToList (Item 0)))
(show (clr-send "a" Lenght))
(show (clr-send (Order.new) Name Length))
(define box (clr-new ((System.Runtime.CompilerServices.StrongBox System.Drawing.Point))
              (Value (clr-new (System.Drawing.Point 1 2) (Y 5)))))
(show (clr-send box Value Y))
(show (clr-send box Value (set-Y! 6)))
(show (clr-send (clr-new ((System.Collections.Generic.Dictionary System.String System.Int32)) (Item "a" 1) (Add "b" 2))
                Count))

;; Enumerations.
(define (kind day)
  (clr-case Day day
    ((Saturday Sunday) 'weekend)
    ((Friday) => (lambda (same) (list same)))
    (else 'work)))
(show (map kind (list Day.Sunday (DateTime.DayOfWeek (DateTime.new 2021 1 1)) 'Monday)))
(show (kind "Monday"))
(show (clr-case System.Net.HttpStatusCode 302 ((Redirect) 'moved) (else 'other)))

;; An interface that the compiler knows is a class, even where two of its members differ only in their results.
(define sequence (clr-implement IEnumerable.typeof (GetEnumerator (lambda () (ints.GetEnumerator numbers)))))
(show (values sequence (clr->list sequence) (clr-send sequence GetType BaseType Name)))
