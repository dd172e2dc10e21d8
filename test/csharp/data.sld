(define-library (shop data)
  (import (scheme base) (srfi 69) (feersum builtin clr))
  (export name title words several complain shout! same prices counts call-twice)
  (begin
    (define (name) (string-append "A" "da"))
    (define title "Dr")
    (define (words) (list "a" (cons "b" "c") (vector "d")))
    (define (several) (values "a" 1))
    (define (complain) (raise "no"))
    (define (shout! text) (string-set! text 0 #\!))
    (define (same producer) (call-with-values producer (lambda items (map string? items))))
    (clr-signature (prices) (System.Collections.Generic.IReadOnlyDictionary System.String System.Decimal))
    (define (prices) '((tea . 3/2) (jam . 2) (tea . 9)))
    (define (counts) (alist->hash-table '((1 . "one"))))
    (define (call-twice procedure) (list (procedure "a") (procedure "b")))))

;; Points & <orders>.
(define-library (geometry shapes)
  (import (scheme base) (scheme write) (feersum builtin clr))
  (export make-point point? point-x point-y set-point-y! double show issue (rename ticket-description about)
          make-order order-id order-price set-order-price! order-tags make-shapes hide)
  (begin
    ;; A place.
    (define-record-type <point> (make-point x y) point?
      (x point-x) ; How far across.
      (y point-y set-point-y!))

    ;; Scales `the-point` by `(* 2 x)`, if x < y & "]]>".
    ;;
    ;; - It is new.
    ;;
    ;; For example:
    ;;
    ;;   (double <p>)
    (define (double the-point) (make-point (* 2.0 (point-x the-point)) 0.5))
    (define (show point)
      (let ((port (open-output-string)))
        (write (list (point-x point) (point-y point)) port)
        (get-output-string port)))

    (define-record-type ticket (make-ticket description number) #f
      (description ticket-description) (number ticket-number) (spare ticket-spare))
    (define (issue) (make-ticket "one" 1))

    (clr-signature (make-order System.Int32 System.Decimal (System.Array System.String)) System.Object)
    (clr-signature (order-id System.Object) System.Int32)
    (clr-signature (order-price System.Object) System.Decimal)
    (clr-signature (order-tags System.Object) (System.Collections.Generic.List System.String))
    (define-record-type order (make-order id unit-price tags) #f
      (id order-id) (unit-price order-price set-order-price!) (tags order-tags))

    (define-record-type shapes (make-shapes) #f)
    (define-record-type secret (make-secret code) #f (code secret-code))
    (define (hide code) (make-secret code))))

(library (geometry bases)
  (export shape make-shape shape-name make-logged logged-name)
  (import (rnrs))
  (define-record-type shape (fields name))
  (define log (list))
  (define (note! record) (set! log (cons record log)) record)
  (define-record-type logged
    (fields name)
    (protocol (lambda (new) (lambda (name) (note! (new name)))))))

(library (geometry figures)
  (export make-circle circle? circle-radius circle-radius-set! make-dot)
  (import (rnrs) (geometry bases))
  (define-record-type circle
    (parent shape)
    (fields (mutable radius))
    (protocol (lambda (shape)
                (lambda (name radius)
                  (when (negative? radius) (error 'circle "negative" radius))
                  (let ((new (shape name))) (new radius))))))
  (define-record-type dot (parent shape)))

(library (geometry samples)
  (export all contents)
  (import (rnrs) (geometry shapes) (geometry bases) (geometry figures))
  (define all
    (list (make-point (expt 10 30) -2.0)
          (make-point "λ \"<" '(1 (2.5 #t #f) () ((a . 1e300) (b "c"))))
          (make-point (list (make-point 1 2) (hide 3)) (make-order 1 3/2 '("a")))
          (make-point (make-logged "l") (list (make-shape "s") (make-dot "d") (make-circle "c" 1)))
          (make-shape "s") (make-dot "d") (make-circle "c" 1.0)))

  ;; The value, with each record as a list of its type's name and its fields.
  (define (contents value)
    (cond ((pair? value) (cons (contents (car value)) (contents (cdr value))))
          ((record? value) (cons (record-type-name (record-rtd value)) (fields-of value (record-rtd value))))
          (else value)))

  (define (fields-of record type)
    (do ((index (vector-length (record-type-field-names type)) (- index 1))
         (fields '() (cons (contents ((record-accessor type (- index 1)) record)) fields)))
        ((zero? index)
         (append (if (record-type-parent type) (fields-of record (record-type-parent type)) '()) fields)))))

(define-library (shop tills)
  (import (scheme base) (feersum builtin clr))
  (export Till make-till)
  (begin
    (define-record-type till (make-till) #f)
    (define-clr-class Audited (extends System.Attribute))

    ;; Takes money.
    (define-clr-class Till
      (attribute (Audited))
      (implements System.IDisposable)
      ;; How many are open.
      (static (field Open System.Int32))
      (property Total System.Decimal) ; What it holds.
      ;; The drawer has opened.
      (event Opened System.EventHandler)
      ;; Starts with `float`.
      (constructor (self (float System.Decimal)) (Till.set-Total! self float))
      (protected
       ;; Picks one.
       (method (Pick self (items (System.Collections.Generic.List T)) (count System.Int32 out)) T
         (type-parameters T)
         (values #f 0)))
      ;; Not for C#.
      (private (method (Count self) System.Int32 0))
      (method (Dispose self) System.Void (Till.set-Total! self 0)))))
