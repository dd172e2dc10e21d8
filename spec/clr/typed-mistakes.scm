;; Mistakes in named arguments, initializers and `clr-case`.
(import (scheme base) (feersum builtin clr) (prefix (clr System.Math) Math.))

(Math.Round 2.5 (clr-named mod 'ToZero))
(Math.Round (clr-named value 2.5) 1)
(Math.Round 2.5 (clr-named digits 1) (clr-named digits 2))
(list (clr-named digits 1))
(clr-new (System.Text.StringBuilder) (Lenght 1) (MaxCapacity 2))
(clr-new (System.IO.Stream))
(clr-case System.DayOfWeek 1 ((Mondy) 1))
(clr-case System.String 1 (else 1))
(clr-lambda (x) System.Int32 x)
(clr-lambda ((x (System.Span System.Int32))) System.Int32 x)
(clr-send "a" (1))
