;; One thread changes data while another uses it. The second sees only what was really stored.
(import (scheme base) (scheme time) (scheme write) (clr System.Threading.Thread)
        (only (rnrs) bytevector-uint-ref record-accessor record-mutator record-rtd)
        (prefix (only (rnrs bytevectors) utf8->string) r6rs:))

;; Writes a result of `use` that isn't `allowed`, or "ok". The clock bounds the race, so that it
;; costs the same however the spec is run.
(define (race name change! use . allowed)
  (define verdict 'ok)
  (define (check first?)
    (let ((result (use)))
      (unless (member result allowed)
        (set! verdict result))))
  (define (keep-on step deadline)
    (do () ((> (current-jiffy) deadline))
      (do ((turn 0 (+ turn 1))) ((= turn 100))
        (step (even? turn)))))
  (change! #t)
  (check #t)
  (let* ((deadline (+ (current-jiffy) (quotient (jiffies-per-second) 50)))
         (changer (new (lambda () (keep-on change! deadline)))))
    (Start changer)
    (guard (failure (#t (set! verdict (error-object-message failure))))
      (keep-on check deadline))
    (Join changer))
  (write (list name verdict))
  (newline))

;; At -O2 this field holds a flonum without a box.
(define-record-type gauge (make-gauge level) gauge? (level level set-level!))
(define shared (make-gauge 1.5))
(define levels (vector 2.5 'off))
(define (some-level first?) (vector-ref levels (if first? 0 1)))
(define (change-level! first?) (set-level! shared (some-level first?)))

(race 'field change-level! (lambda () (level shared)) 1.5 2.5 'off)
(race 'field-as-number change-level!
      (lambda () (let ((now (level shared))) (if (symbol? now) now (* now 2.))))
      3. 5. 'off)
(let ((get (record-accessor (record-rtd shared) 0))
      (put! (record-mutator (record-rtd shared) 0)))
  (race 'field-by-descriptor (lambda (first?) (put! shared (some-level first?)))
        (lambda () (get shared))
        1.5 2.5 'off))

(define letters (list #\a))
(define tails (vector (string->list "bcdefgh") (string->list "xy")))
(define (change-tail! first?) (set-cdr! letters (vector-ref tails (if first? 0 1))))

(race 'list->vector change-tail! (lambda () (vector->string (list->vector letters))) "abcdefgh" "axy")
(race 'list->string change-tail! (lambda () (list->string letters)) "abcdefgh" "axy")
(race 'apply change-tail! (lambda () (apply string letters)) "abcdefgh" "axy")

;; The two characters have encodings of different lengths.
(for-each
 (lambda (size)
   (define (text-with char)
     (let ((text (make-string size #\a)))
       (string-set! text 1 char)
       text))
   (define text (text-with #\b))
   (define (change-text! first?) (string-set! text 1 (if first? #\b #\x1F600)))
   (race 'string->symbol change-text! (lambda () (symbol->string (string->symbol text)))
         (text-with #\b) (text-with #\x1F600))
   (race 'string->utf8 change-text! (lambda () (string->utf8 text))
         (string->utf8 (text-with #\b)) (string->utf8 (text-with #\x1F600))))
 '(40 64))

;; The bytes are one character, or a bad byte and a letter.
(define bytes (bytevector #xC3 #xA9))
(race 'utf8->string (lambda (first?) (bytevector-u8-set! bytes 1 (if first? #xA9 #x41)))
      (lambda () (r6rs:utf8->string bytes))
      "\xE9;" "\xFFFD;A")

;; A bignum whose leading digits were zero would equal neither number.
(define digits (bytevector 1 0 0 0 0 0 0 0 0 0 0 0 0))
(race 'bytevector-uint-ref (lambda (first?) (bytevector-u8-set! digits 12 (if first? 1 0)))
      (lambda () (bytevector-uint-ref digits 0 'little 13))
      1 (+ (expt 2 96) 1))
