;; How constructors call each other, and what a class's parameters can say.
(import (scheme base) (scheme write) (feersum builtin clr)
        (only (clr System.Activator) CreateInstance)
        (only (clr System.Threading.Monitor) IsEntered)
        (prefix (clr System.Collections.Generic.List System.Action) Actions.)
        (only (clr System.Threading.Tasks.Parallel) Invoke))

(define-syntax show
  (syntax-rules ()
    ((_ expression ...)
     (begin
       (write (guard (error ((error-object? error) (error-object-message error))) (list expression ...)))
       (newline)))))

;; `base` chooses as `new` does.
(define-clr-class Base
  (property Chosen System.String)
  (constructor (self (n System.Int32)) (Base.set-Chosen! self "int"))
  (constructor (self (n System.Int64)) (Base.set-Chosen! self "long"))
  (constructor (self (n System.Double) (m System.Int32)) (Base.set-Chosen! self "double"))
  (constructor (self (n System.Object) (m System.Int32)) (Base.set-Chosen! self "object")))
(define-clr-class Derived
  (extends Base)
  (constructor (self) (base 5))
  (constructor (self (n System.Int32)) (base n 0))
  (constructor (self (text System.String)) (base text 0)))
(show (map Base.Chosen (list (Base.new 5) (Base.new 5 0) (Base.new "" 0)))
      (map Base.Chosen (list (Derived.new) (Derived.new 5) (Derived.new ""))))

;; `this` gives the fields their first values only once.
(define made 0)
(define-clr-class Chained
  (field Serial System.Int32 (initial (begin (set! made (+ made 1)) made)))
  (field Log System.String)
  (constructor (self) (this "first") (Chained.set-Log! self (string-append (Chained.Log self) " second")))
  (constructor (self (log System.String)) (Chained.set-Log! self log)))
(let ((chained (Chained.new)))
  (show (Chained.Serial chained) (Chained.Log chained) made))

(define-clr-class Members
  (attribute System.Serializable (System.Text.Json.Serialization.JsonDerivedType System.Uri))
  (property Flag (System.Nullable System.Boolean))
  (method (IsLocked self) System.Boolean
    (attribute (System.Runtime.CompilerServices.MethodImpl 'Synchronized))
    (IsEntered self))
  (static
   (method (Make) T (type-parameters T) ((clr-generic CreateInstance T)))
   (method (NameOf (item T)) System.String (type-parameters T) (clr-send (clr-typeof T) Name))
   (method (CanCancel (token System.Threading.CancellationToken (default #f))) System.Boolean
     (clr-send token CanBeCanceled))
   (method (Describe (flag (System.Nullable System.Boolean) nullable (default #f))) System.String
     (cond ((eq? flag clr-null) "unknown") (flag "yes") (else "no")))
   (method (Echo (item System.Object nullable)) System.Object item)))
(show (clr-send Members IsSerializable) (Members.IsLocked (Members.new))
      (clr-send Members (GetCustomAttributes #f) (Item 0) DerivedType Name))
(show ((clr-generic Members.Make Chained)) (Members.NameOf 1.5) (Members.CanCancel))

;; Null can be told from false.
(show (Members.Describe #t) (Members.Describe #f) (Members.Describe clr-null) (Members.Describe))
(show ((clr-nullable Members.Echo) clr-null) ((clr-nullable Members.Echo) #f) (Members.Echo clr-null))
(let ((one (Members.new)) (other (clr-new (Members) (Flag #t))))
  (Members.set-Flag! other ((clr-nullable Members.Flag) one))
  (show (Members.Flag other) ((clr-nullable Members.Flag) other)))

;; A static property has no value before its class's definition has run.
(show (Later.Size))
(define-clr-class Later (static (property Size System.Int32 (initial 5))))
(show (Later.Size))

;; A delegate keeps its parameters when its procedure is read back and handed to something else.
(define place (make-parameter 'outer))
(let ((actions (Actions.new)) (other (Actions.new)))
  (parameterize ((place 'inner))
    (Actions.Add actions (lambda () (show (place)))))
  (Actions.Add other (Actions.Item actions 0))
  (Invoke (Actions.ToArray actions))
  (show (Actions.Remove actions (Actions.Item actions 0)) (Actions.Count actions)))
