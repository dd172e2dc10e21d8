;; Ports over .NET's streams, and .NET's streams over ports.
(import (scheme base) (scheme read) (scheme write) (srfi 1) (srfi 132)
        (feersum builtin clr) (feersum builtin fibers) (showing)
        (prefix (clr System.GC) GC.)
        (prefix (clr System.IO.MemoryStream) Memory.)
        (prefix (clr System.IO.Pipelines.Pipe) Pipe.)
        (prefix (clr System.IO.Pipelines.PipeReader) PipeReader.)
        (prefix (clr System.IO.Pipelines.PipeWriter) PipeWriter.)
        (prefix (clr System.IO.Stream) Stream.)
        (prefix (clr System.IO.StreamReader) StreamReader.)
        (prefix (clr System.IO.StringReader) StringReader.)
        (prefix (clr System.IO.StringWriter) StringWriter.)
        (prefix (clr System.IO.TextReader) Reader.)
        (prefix (clr System.IO.TextWriter) Writer.))

;; Calls `use` with the two ends of a pipe, the first as `open` makes it.
(define (with-pipe open use)
  (let ((pipe (Pipe.new)))
    (use (open (PipeReader.AsStream (Pipe.Reader pipe)))
         (clr->binary-output-port (PipeWriter.AsStream (Pipe.Writer pipe))))))

(define (send! out data)
  (write-bytevector (if (string? data) (string->utf8 data) data) out)
  (flush-output-port out))

;; The bytes come one at a time, so every read has to wait in its middle.
(define (trickling open text . readers)
  (with-pipe open
             (lambda (in out)
               (let ((reader (spawn (lambda () (map-in-order (lambda (read) (outcome (read in))) readers))))
                     (bytes (if (string? text) (string->utf8 text) text)))
                 (do ((index 0 (+ index 1))) ((= index (bytevector-length bytes)))
                   (send! out (bytevector-copy bytes index (+ index 1)))
                   (sleep 0))
                 (close-port out)
                 (join reader)))))

(show text (trickling clr->input-port "\xFEFF;λé\r\nb\r(a \"x\" #;(y) . #(1))sym 😀rest"
                      peek-char read-line read-line read read (lambda (in) (read-string 3 in)) read-line read-char))
(show unfinished (trickling clr->input-port "(a b" read read))
(show not-text (trickling clr->input-port (bytevector 97 10 98 255 99) read-line read-line read-line))
(show bytes (trickling clr->binary-input-port (bytevector 1 2 3 4 5 6 7)
                       peek-u8 read-u8 (lambda (in) (read-bytevector 3 in))
                       (lambda (in) (let ((target (make-bytevector 5 0))) (list (read-bytevector! target in 1) target)))
                       read-u8))
(show reader (trickling (lambda (stream) (clr->input-port (StreamReader.new stream))) "a😀\nb" read-line read-line))

(show long (with-pipe clr->input-port
                      (lambda (in out)
                        (spawn (lambda () (send! out (make-string 100000 #\x)) (send! out "\n(1)") (close-port out)))
                        (let ((line (read-line in))) (list (string-length line) (read in))))))

(show cancelled (with-pipe clr->input-port
                           (lambda (in out)
                             (send! out "half")
                             (let ((first (outcome (with-timeout 0.01 (lambda () (read-line in))))))
                               (send! out " a line\n")
                               (let ((second (read-line in)))
                                 (list first second (char-ready? in)))))))
(show closed (with-pipe clr->input-port
                        (lambda (in out)
                          (let ((reader (spawn (lambda () (read-line in)))))
                            (sleep 0.01)
                            (close-port in)
                            (join reader)))))

;; Threads that blocked would take minutes to be replaced.
(show many-pipes
      (let ((ends (list-tabulate 500 (lambda (index)
                                       (with-pipe clr->input-port
                                                  (lambda (in out) (cons (spawn (lambda () (read in))) out)))))))
        (join (spawn (lambda () (for-each (lambda (end) (send! (cdr end) "(1)")) (reverse ends)))))
        (length (append-map (lambda (end) (join (car end))) ends))))

;; Nothing reads these pipes. What was given up doesn't keep the program from ending.
(define (flooded flush)
  (with-pipe values
             (lambda (in out)
               (outcome (with-timeout 0.05 (lambda ()
                                             (do () (#f) (write-bytevector (make-bytevector 10000 0) out) (flush out))))))))
(show full (list (flooded flush-output-port)
                 (delete-duplicates (parallel-map flooded (append-map list (make-list 50 list) (make-list 50 flush-output-port))))))

(show many-readers
      (with-pipe clr->input-port
                 (lambda (in out)
                   (define (lines) (unfold eof-object? string->number (lambda (line) (read-line in)) (read-line in)))
                   (let ((readers (list-tabulate 4 (lambda (index) (spawn lines)))))
                     (for-each (lambda (n) (send! out (string-append (number->string n) "\n"))) (iota 500))
                     (close-port out)
                     (equal? (list-sort < (append-map join readers)) (iota 500))))))

(show from-dotnet
      (let ((writer (StringWriter.new))
            (memory (Memory.new)))
        (write '(a "λ") (clr->output-port writer))
        (call-with-port (clr->output-port memory) (lambda (port) (display "é" port)))
        (list (StringWriter.ToString writer) (Memory.ToArray memory) (Memory.CanRead memory)
              (read (clr->input-port (StringReader.new "(b 2)")))
              (read-bytevector 9 (clr->binary-input-port (Memory.new (bytevector 1 2)))))))
(show dropped (let ((memory (Memory.new)))
                (join (spawn (lambda () (write-string "kept" (clr->output-port memory)))))
                (do () ((positive? (Memory.Length memory))) (GC.Collect) (sleep 0.001))
                (list (utf8->string (Memory.ToArray memory)) (Memory.CanWrite memory))))
(show to-dotnet
      (let ((text (open-output-string))
            (bytes (open-output-bytevector)))
        (Writer.WriteLine (clr-cast Writer.typeof text) "{0}😀" 1)
        (Stream.CopyTo (open-input-bytevector (bytevector 1 2 3)) bytes)
        (list (get-output-string text) (get-output-bytevector bytes)
              (Reader.ReadToEnd (open-input-string "a\nb"))
              (Reader.ReadLine (StreamReader.new (open-input-bytevector (string->utf8 "é\n")))))))
(show bad-source (clr->input-port "text"))
(show failed-write (let ((port (clr->binary-output-port (Memory.new (bytevector 0)))))
                     (guard (raised ((file-error? raised) 'file-error)) (send! port "too long"))))
