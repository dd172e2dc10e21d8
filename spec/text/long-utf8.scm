;; Long text is converted a block at a time, so a wide character or a bad byte is put at each place in turn.
(import (scheme base) (scheme write))

(define (ascii length)
  (let ((text (make-string length)))
    (do ((i 0 (+ i 1))) ((= i length) text)
      (string-set! text i (integer->char (modulo (* i 37) 128))))))

(define (encode-each text)
  (apply bytevector-append (map (lambda (c) (string->utf8 (string c))) (string->list text))))

(define (bad-index bytes)
  (guard (e (#t (car (error-object-irritants e))))
    (utf8->string bytes)))

(do ((place 0 (+ place 1))) ((= place 130))
  (for-each
    (lambda (wide)
      (let* ((text (string-append (ascii place) wide (ascii (- 129 place)) wide (ascii 60)))
             (bytes (string->utf8 text)))
        (unless (and (equal? bytes (encode-each text)) (string=? (utf8->string bytes) text))
          (write (list wide place)))))
    '("" "\x80;" "\x100;" "\x10000;"))
  (let ((bytes (string->utf8 (ascii 130))))
    (bytevector-u8-set! bytes place 128)
    (unless (eqv? (bad-index bytes) place) (write place))))

(display "done")
(newline)
