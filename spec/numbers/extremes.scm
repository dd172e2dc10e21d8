;; Huge, tiny and infinite arguments, and signed zeros. Results are compared with values worked out to
;; thousands of bits, part by part, so the snapshot doesn't depend on a platform's last digit.
(import (scheme base) (scheme complex) (scheme inexact) (scheme write))

(define (near? actual expected)
  (or (eqv? actual expected)
      (and (finite? expected) (not (zero? expected)) (< (abs (- (/ actual expected) 1)) 1e-13))))

(define passed 0)

(define (compare form actual expected)
  (if (and (near? (real-part actual) (real-part expected)) (near? (imag-part actual) (imag-part expected)))
      (set! passed (+ passed 1))
      (begin (write (list form actual)) (newline))))

(define-syntax check
  (syntax-rules ()
    ((_ (expression expected) ...) (begin (compare 'expression expression expected) ...))))

(define huge (expt 10 400))
(define tiny (/ huge))

;; The optimizer knows that this is a flonum.
(define (log-of-product x) (log (* 1.5 (inexact x))))

(check
 ((log -0.0) -inf.0+3.141592653589793i)
 ((log-of-product -0.0) -inf.0+3.141592653589793i)
 ((log 0.0) -inf.0)
 ((log -4.0-0.0i) 1.3862943611198906-3.141592653589793i)
 ((log (+ 1.0 -5.0-0.0i)) 1.3862943611198906-3.141592653589793i)
 ((log (+ 1 (expt 10 -30))) 1e-30)
 ((log tiny) -921.0340371976183)
 ((log 1.0+1e-20i) 5e-41+1e-20i)
 ((log 1.7e308+1.7e308i) 710.0734104835082+0.7853981633974483i)
 ((log (make-rectangular huge huge)) 921.3806107878983+0.7853981633974483i)
 ((floor (log 1000 10)) 3.0)

 ((exp +inf.0+0.0i) +inf.0+0.0i)
 ((exp 710.0+1.5707963267948966i) 1.367927269845939e292+inf.0i)
 ((sqrt -1e300-1e-300i) 0.0-1e150i)
 ((sqrt +nan.0+inf.0i) +inf.0+inf.0i)
 ((sqrt 1.7e308+1.7e308i) 1.4325088230154573e154+5.933645827121221e153i)
 ((sqrt (make-rectangular (- huge) 1)) 5e-201+1e200i)

 ((expt -1.5 3.0) -3.375)
 ((expt huge 0.25) 1e100)
 ((expt tiny -1/2) 1e200)
 ((expt (- huge) 0.5) 0.0+1e200i)
 ((expt 0.0 tiny) 0.0)
 ((expt (+ 1 (expt 10 -30)) 1e30) 2.718281828459045)
 ((expt 1e-200+1e-200i -2) 0.0-inf.0i)

 ((sin (expt 10 23)) 0.7011406398610784)
 ((cos huge) -0.054049970102390585)
 ((sin 0.0+720.0i) 0.0+inf.0i)
 ((tan 1.0+800.0i) 0.0+1.0i)
 ((tan 1e-20+1e-25i) 1e-20+1e-25i)
 ((asin 1e-20+1e-25i) 1e-20+1e-25i)
 ((asin huge) 1.5707963267948966-921.7271843781782i)
 ((acos (- 1 tiny)) 1.4142135623730951e-200)
 ((acos 2.0-0.0i) 0.0+1.3169578969248166i)

 ((atan huge huge) 0.7853981633974483)
 ((atan tiny (- tiny)) 2.356194490192345)
 ((atan +inf.0 huge) 1.5707963267948966)
 ((atan +inf.0+0.0i) 1.5707963267948966+0.0i)
 ((atan 1e150+1.0i) 1.5707963267948966+1e-300i)
 ((atan 1e-20+1e-25i) 1e-20+1e-25i)
 ((atan +3i) 1.5707963267948966+0.34657359027997264i)
 ((atan -3i) -1.5707963267948966-0.34657359027997264i)
 ((angle (make-rectangular huge (- huge))) -0.7853981633974483)
 ((magnitude 1.7e308+nan.0i) +nan.0)
 ((make-polar +inf.0 0.0) +inf.0+0.0i)

 ((* 1e-300 huge) 1e100)
 ((/ huge 1e300) 1e100)
 ((* -0.0 huge) -0.0)
 ((* +inf.0 tiny) +inf.0)
 ((/ tiny 0.0) +inf.0)
 ((- huge +inf.0) -inf.0)
 ((+ 0.0 huge) +inf.0)
 ((* 1e200+1e200i 1e200+1e200i) 0.0+inf.0i)
 ((/ 1.7e308+1.7e308i 1.7e308+1.7e308i) 1.0+0.0i)
 ((/ 1.0+1.0i +inf.0+inf.0i) 0.0+0.0i)
 ((/ 1.0+1.0i 0.0+0.0i) +inf.0+inf.0i)
 ((/ 1e300+1e300i huge) 1e-100+1e-100i))

(write passed)
(newline)
