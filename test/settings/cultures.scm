;; Prints what a culture could change, and the culture's name to standard error.
(import (scheme base) (scheme char) (scheme eval) (scheme read) (scheme write)
        (prefix (clr System.Decimal) Decimal.)
        (prefix (clr System.DateTime) DateTime.)
        (prefix (clr System.Globalization.CultureInfo) CultureInfo.))

(display (CultureInfo.Name (CultureInfo.CurrentCulture)) (current-error-port))

(define-syntax show
  (syntax-rules ()
    ((_ expression ...)
     (begin (begin (write (guard (problem (#t (error-object-message problem))) expression))
                   (newline))
            ...))))

(define numbers (list -5 -1.5 -1e-30 -7/2 (- (expt 10 30)) -1.5-2.5i -inf.0 +nan.0))

(show numbers
      (map string->number (map number->string numbers))
      (number->string (- (expt 16 20)) 16)
      (read (open-input-string "(-1.5e-3 #e-1.25e-1 #!FOLD-CASE TITLE #\\NEWLINE #I1 +INF.0)"))
      (list (string-upcase "title") (string-downcase "TITLE") (string-ci=? "i" "I"))
      (list (string<? "a" "B") (string<? "z" "ä"))
      (eval '(- -1.5 1/2 -100000000000000000000) (environment '(scheme base)))
      (Decimal.Negate -1/4)
      (DateTime.new 2001 2 3)
      (list-tail '(1) -1)
      (substring "abc" -2 -1)
      (vector-ref (vector) -1)
      (vector-copy! (vector 1) -1 (vector 1)))
