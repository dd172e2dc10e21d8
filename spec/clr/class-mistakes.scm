;; Each mistake in a class is an error with a place and a hint.
(import (scheme base) (feersum builtin clr))

(define-clr-class Sealed (extends System.String))
(define-clr-class Contract (extends System.IDisposable))
(define-clr-class Itself (extends Itself))
(define-clr-class NoInterface (implements System.Exception))
(define-clr-class Lacking
  (extends System.IO.TextWriter)
  (implements (System.IComparable System.Int32))
  (method (CompareTo self (other System.String)) System.Int32 0))
(define-clr-class Signatures
  (implements System.IDisposable)
  (override (ToString self) System.Int32 1)
  (override (Equals self (other System.String)) System.Boolean #t)
  (override (GetHashcode self) System.Int32 1)
  (override (GetType self) System.Type #f)
  (method (GetHashCode self) System.Int32 1)
  (private (method (Dispose self) System.Void #f)))
(define-clr-class Twice
  (field Size System.Int32)
  (property Size System.Int32)
  (method (Run self) System.Void 1)
  (method (Run self) System.Int32 2)
  (abstract (method (Walk self) System.Void))
  (method (get_Nothing self) System.Void 1))
(define-clr-class Twice)
(define-clr-class Parameters
  (event Tick System.String)
  (method (Run self (first System.Int32 params) (second System.Int32 (default "2")) (third System.Void)) Sytem.Void 1))
(define-clr-class NoConstructor (extends System.IO.BinaryReader))
(define-clr-class Ambiguous
  (extends System.ArgumentException)
  (constructor (self (items System.Object)) (base (car items) (cdr items))))
(define-clr-class Attributes
  (attribute System.Exception (System.Obsolete 1) (System.Obsolete (clr-named UrlFromat "x"))
             (System.Obsolete (clr-named UrlFormat (string #\x))))
  (method (Run self) System.Void (clr-base self Missing)))
(define-clr-class Abstract
  (extends System.IO.TextWriter)
  (override (get_Encoding self) System.Text.Encoding (clr-base self Encoding)))
(define-clr-class Spans (extends (System.Text.Json.Serialization.JsonConverter System.Int32)))
(define-clr-class Malformed (method (Run) System.Void 1))
(define-clr-class Untyped (method (Run self count) System.Void 1))
(define-clr-class Circular
  (constructor (self) (this 1))
  (constructor (self (n System.Int32)) (this)))
(define-clr-class Accessors
  (method (get_Size self) System.Int32 1)
  (method (set_Size self (size System.String)) System.Void 1))
(define-clr-class Constraints
  (field Text (System.Nullable System.String))
  (field Weak (System.WeakReference System.Int32))
  (field Names (System.Text.Json.Serialization.JsonStringEnumConverter System.Int32)))
(define-clr-class Usages
  (attribute System.Obsolete System.Obsolete System.Flags)
  (static (method (Run) System.Void (attribute (System.Runtime.InteropServices.DllImport "c")) 1)))
(define-record-type point (make-point) point?)
(define-clr-class NotTypes
  (field Corner point)
  (method (Make self) System.Object (type-parameters T) (clr-new ((System.Collections.Generic.List T)))))
(define (inner)
  (define-clr-class Inner)
  (clr-base 1 ToString))
