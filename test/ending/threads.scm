;; Each kind of output port is written by the thread that made it and by three others.
(import (scheme base) (scheme file) (scheme write)
        (prefix (clr System.Threading.Thread) Thread.))

(define text (open-output-file "text"))
(define binary (open-binary-output-file "binary"))
(define characters (open-output-string))
(define bytes (open-output-bytevector))

(define (write-share first)
  (do ((i first (+ i 4))) ((>= i 50000))
    (for-each (lambda (port) (write (list 'item i) port))
              (list (current-output-port) text characters))
    (write-u8 (quotient i 200) binary)
    (write-u8 (quotient i 200) bytes)))

(define threads
  (map (lambda (first) (Thread.new (lambda () (write-share first)))) '(1 2 3)))

(for-each Thread.Start threads)
(write-share 0)
(for-each Thread.Join threads)
(write-string (get-output-string characters) (open-output-file "string"))
(write-bytevector (get-output-bytevector bytes) (open-binary-output-file "bytevector"))
