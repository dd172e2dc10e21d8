
;; Makes Chez Scheme an oracle: it interprets, unoptimized, and chooses as docs/numbers.md does.
(current-eval interpret)
(run-cp0 (lambda (optimize form) form))

(define error-object? condition?)
(define (error-object-message condition) "")
(define (error-object-irritants condition) '())
(define (floor-quotient n d) (floor (#%/ n d)))
(define (floor/ n d) (values (floor-quotient n d) (modulo n d)))
(define (truncate/ n d) (values (quotient n d) (remainder n d)))
(define (vector-copy! to at from start end)
  (do ((index start (#%+ index 1))) ((#%= index end))
    (vector-set! to (#%+ at (#%- index start)) (vector-ref from index))))

;; Chez lets an exact zero decide a product or a quotient, and keeps the sign in (+ 0 -0.0).
(define (contagious operation)
  (define (combine a b)
    (if (and (exact? a) (exact? b))
        (operation a b)
        (operation (inexact a) (inexact b))))
  (case-lambda
    ((a b . rest) (fold-left combine (combine a b) rest))
    (operands (apply operation operands))))

(define + (contagious #%+))
(define - (contagious #%-))
(define * (contagious #%*))
(define (/ a b) (if (eqv? b 0) (error "division by zero") ((contagious #%/) a b)))

;; Chez drops the sign when it rounds to zero.
(define (round x)
  (if (and (flonum? x) (#%<= -0.5 x 0.5)) (fl* x 0.0) (#%round x)))

;; Chez rounds an exact number to compare it with a flonum.
(define (unrounded compare)
  (define (exact-if-finite x) (if (and (flonum? x) (finite? x)) (exact x) x))
  (lambda operands (apply compare (map exact-if-finite operands))))

(define = (unrounded #%=))
(define < (unrounded #%<))
(define > (unrounded #%>))
(define <= (unrounded #%<=))
(define >= (unrounded #%>=))

