;; Direct and reflected calls of .NET members, callbacks, and typed exports.
(define-library (released interop)
  (export larger words hexadecimal squares sorted-by-length price lookup first-line parse-or
          shout Friday moved)
  (import (scheme base) (feersum builtin clr)
          (prefix (clr System.Collections.Generic.Dictionary System.String System.Int32) Ages.)
          (prefix (clr System.Collections.Generic.IComparer System.String) IComparer.)
          (prefix (clr System.Collections.Generic.SortedSet System.String) Set.)
          (prefix (clr System.Convert) Convert.)
          (only (clr System.DayOfWeek) Friday)
          (prefix (clr System.Decimal) Decimal.)
          (prefix (clr System.Drawing.Point) Point.)
          (prefix (clr System.FormatException) Format.)
          (prefix (clr System.Int32) Int32.)
          (prefix (clr System.IO.StringReader) Reader.)
          (only (clr System.Linq.Enumerable) Range Select ToArray)
          (prefix (clr System.Math) Math.)
          (prefix (clr System.String) String.)
          (prefix (clr System.Text.RegularExpressions.Regex) Regex.))
  (begin
    (clr-signature (larger System.Double System.Double) System.Double)
    (define (larger a b) (Math.Max a b))

    (define (words text)
      (let ((parts (Regex.Split text " +")))
        (list (vector? parts) (vector-length parts) (vector-ref parts 1) (vector->list parts))))

    (define (hexadecimal n) (Convert.ToString (clr-cast Int32.typeof n) 16))

    (define (squares count)
      (vector-map (lambda (n) (* n n)) (ToArray (Range 1 count))))

    (define (sorted-by-length . texts)
      (clr->list (Set.new texts (clr-implement IComparer.typeof
                                  (Compare (lambda (a b) (- (string-length a) (string-length b))))))))

    (define (price text) (* 2 (Decimal.Parse text)))

    (define (lookup name)
      (let ((ages (Ages.new)))
        (Ages.Add ages "Ada" 36)
        (call-with-values (lambda () (Ages.TryGetValue ages name)) list)))

    (define (first-line text)
      (clr-using ((reader (Reader.new text))) (clr-await (Reader.ReadLineAsync reader))))

    (define (parse-or text otherwise)
      (guard (e ((Format.is? e) otherwise)) (Int32.Parse text)))

    (define-syntax shout
      (syntax-rules () ((_ text ...) (clr->list (Select (list text ...) (lambda (t) (String.ToUpperInvariant t)))))))

    (define (moved x)
      (let ((p (Point.new x 0))) (Point.Offset p 1 2) (list (Point.X p) (Point.Y p))))))
