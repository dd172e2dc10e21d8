;; Classes that Scheme defines, as Scheme and reflection see them.
(import (scheme base) (scheme write) (feersum builtin clr) (zoo animals)
        (only (clr System.Activator) CreateInstance)
        (only (clr System.Linq.Enumerable) Sum)
        (only (clr System.Text.Json.JsonSerializer) Serialize Deserialize)
        (prefix (clr System.EventArgs) EventArgs.)
        (prefix (clr System.Threading.Interlocked) Interlocked.)
        (prefix (clr System.Threading.Tasks.Task) Task.))

(define-syntax show
  (syntax-rules ()
    ((_ expression)
     (begin
       (write (guard (error ((error-object? error) (list 'raised (error-object-message error))))
                (call-with-values (lambda () expression) list)))
       (newline)))))

;; Inheritance from another library, with protected members and calls of the base's.
(define-clr-class Bird
  (extends Animal)
  (sealed)
  (constructor (self (name System.String)) (base (string-append name "!") 2))
  (override (Sound self) System.String (make-string (Bird.legs self) #\t))
  (override (Greet self) System.String (string-append "<" (clr-base self Greet) ">"))
  (override (ToString self) System.String (Bird.Name self)))

(define-clr-class Cat
  (extends Animal)
  (constructor (self) (base "Tom"))
  (override (Sound self) System.String (number->string (Cat.legs self))))

(define bird (Bird.new "Polly"))
(show (values bird (Animal.Greet bird) (Cat.Greet (Cat.new)) (Animal.Count) (Cat.is? bird) (Bird.is? bird)))
(define keeper (Keeper.new))
(Keeper.Feed keeper bird)
(show (clr-send (Keeper.Fed keeper) (Item 0) Eater Name))
(show (map (lambda (type) (list (clr-send type FullName) (clr-send type IsPublic) (clr-send type IsSealed)))
           (list Animal Bird.typeof)))

;; Each use of a macro makes a class of its own.
(define-wrapper wrap-text System.String)
(define-wrapper wrap-number System.Int16)
(show (values (Serialize (wrap-text "a")) (Serialize (wrap-number 5)) (clr-send (wrap-number 5) GetType Name)))

;; A generic base class, whose protected methods .NET calls.
(define-clr-class Evens
  (extends (System.Collections.ObjectModel.Collection System.Int32))
  (override (InsertItem self (index System.Int32) (item System.Int32)) System.Void
    (unless (even? item) (error "odd:" item))
    (clr-base self (InsertItem index (* 10 item)))))
(define evens (Evens.new))
(Evens.Add evens 2)
(show (Evens.Add evens 3))
(show (values (clr->list evens) (clr-send (Evens.Items evens) Count)))

;; Generic interfaces. One method also serves an older interface that wants a wider result.
(define-clr-class Countdown
  (implements (System.Collections.Generic.IEnumerable System.Int32)
              (System.Collections.Generic.IEnumerator System.Int32)
              (System.IEquatable Countdown)
              (System.IParsable Countdown))
  (property Current System.Int32)
  (constructor (self (from System.Int32)) (Countdown.set-Current! self (+ from 1)))
  (method (GetEnumerator self) (System.Collections.Generic.IEnumerator System.Int32) self)
  (method (MoveNext self) System.Boolean
    (Countdown.set-Current! self (- (Countdown.Current self) 1))
    (positive? (Countdown.Current self)))
  (method (Reset self) System.Void #f)
  (method (Dispose self) System.Void #f)
  (method (Equals self (other Countdown)) System.Boolean (= (Countdown.Current self) (Countdown.Current other)))
  (static
   (method (Parse (text System.String) (provider System.IFormatProvider)) Countdown
     (Countdown.new (string->number text)))
   (method (TryParse (text System.String) (provider System.IFormatProvider) (result Countdown out)) System.Boolean
     (let ((from (string->number text)))
       (values from (and from (Countdown.new from)))))))
(show (values (clr->list (Countdown.new 3)) (Sum (Countdown.Parse "4" #f))))
(show (Countdown.TryParse "x" #f))
(show (Countdown.Equals (Countdown.new 1) (Countdown.new 1)))

;; Every kind of member and parameter.
(define-clr-class Gadget
  (namespace Shop.Parts)
  (private (field uses System.Int64 (initial 10)))
  (static (field Made System.Int32))
  (property Twice System.Int64
    (get (self) (* 2 (Gadget.uses self)))
    (set (self value) (Gadget.set-uses! self (quotient value 2))))
  (event Changed System.EventHandler)
  (constructor (self) (Interlocked.Increment (Gadget.Made)))
  (method (get_Item self (index System.Int32)) System.Char (string-ref "abc" index))
  (method (Swap self (a System.String ref) (b System.String ref)) System.Void (values b a))
  (method (Add self (first System.Double (default 0.5)) (rest (System.Array System.Int32) params)) System.Double
    (apply + first (vector->list rest)))
  (method (Day self (day System.DayOfWeek (default 'Friday))) System.String (clr-send day ToString))
  (method (Echo self (item T)) T (type-parameters T) item)
  (method (Later self (n System.Int32)) (System.Threading.Tasks.Task System.String)
    (clr-await (Task.Delay 1))
    (number->string n))
  (method (Wrong self) System.Int32 "text"))
(define gadget (Gadget.new))
(Gadget.set-Twice! gadget 14)
(show (values (Gadget.Twice gadget) (Gadget.uses gadget) (Gadget.Made) (Gadget.Item gadget 1)))
(show (Gadget.Swap gadget "a" "b"))
(show (values (Gadget.Add gadget) (Gadget.Add gadget 1 2 3) (Gadget.Day gadget) (Gadget.Day gadget 'Monday)))
(show (values (Gadget.Echo gadget 1.5) (Gadget.Echo gadget "s") (Gadget.Echo gadget '(a))))
(show (clr-await (Gadget.Later gadget 7)))
(show (Gadget.Wrong gadget))
(show (clr-send gadget uses))
(define (listener sender arguments) (show (eq? sender gadget)))
(Gadget.raise-Changed! gadget gadget EventArgs.Empty)
(Gadget.add-Changed! gadget listener)
(Gadget.raise-Changed! gadget gadget EventArgs.Empty)
(Gadget.remove-Changed! gadget listener)
(Gadget.raise-Changed! gadget gadget EventArgs.Empty)
(show (values (clr-send (CreateInstance Gadget) GetType FullName)
              (clr-send Gadget (GetEvent "Changed") EventHandlerType Name)
              (clr-send Gadget (GetProperty "Twice") CanWrite)
              (vector-length (clr-send Gadget GetDefaultMembers))))

;; A method sees the parameters of its caller.
(define depth (make-parameter 0))
(define-clr-class Probe
  (static (method (Depth) System.Int32 (depth))))
(show (parameterize ((depth 3)) (Probe.Depth)))

;; Attributes, among them one of Scheme's own.
(define-clr-class NoteAttribute
  (extends System.Attribute)
  (property Text System.String)
  (property Extra System.Object)
  (property Kinds (System.Array System.Type))
  (field Targets System.AttributeTargets)
  (constructor (self (text System.String) (kinds (System.Array System.Type) params))
    (NoteAttribute.set-Text! self text)
    (NoteAttribute.set-Kinds! self kinds)))
(define-clr-class Order
  (attribute (Note "A string whose length takes two bytes to write, since it is longer than one hundred and twenty-seven bytes: λ λ λ λ λ λ λ λ λ λ."
                   Gadget (clr-typeof (System.Collections.Generic.List (System.Array Bird)))
                   (clr-named Targets '(Class Method))
                   (clr-named Extra '(1 "two" 3.5))))
  (property Id System.Int32 (attribute (System.Text.Json.Serialization.JsonPropertyName "order_id")))
  (property Secret System.String (attribute System.Text.Json.Serialization.JsonIgnore))
  (method (Ship self (to System.String (attribute (Note "parameter")))) System.Void
    (attribute (Note "method"))
    #f))
(define (note-of member) (vector-ref (clr-send member (GetCustomAttributes NoteAttribute #f)) 0))
(let ((note (note-of Order)))
  (show (values (string-length (NoteAttribute.Text note)) (NoteAttribute.Kinds note)
                (NoteAttribute.Targets note) (NoteAttribute.Extra note))))
(let ((method (clr-send Order (GetMethod "Ship"))))
  (show (map (lambda (member) (NoteAttribute.Text (note-of member)))
             (list method (clr-send method GetParameters (Item 0))))))
(show (Serialize (clr-new (Order) (Id 7) (Secret "x"))))
(show (Order.Id (Deserialize "{\"order_id\":8}" Order)))

;; An exception, whose base constructor is chosen by the types of its arguments.
(define-clr-class Refusal
  (extends System.ArgumentException)
  (constructor (self (why System.String) (cause System.Exception)) (base why cause)))
(show (raise (Refusal.new "no" #f)))

(show (Early.Answer (Early.new)))
(define-clr-class Early
  (method (Answer self) System.Int32 42))
