;;; The link with `feersum test` and `dotnet test`, which name a folder with these files:
;;;
;;;   sources    The paths of the program's files, one a line.
;;;   selected   If it exists, the titles of the only tests to run, one a line.
;;;   quiet      If it exists, the command shows failures itself.
;;;   results    Gets a line for each result: its kind, microseconds, file, line, message and title.
;;;
;;; A title is the names of a test's groups and then its own. Tabs separate the fields of a line,
;;; in which a backslash, a tab and the ends of lines are escaped as in a string.

(define-record-type <command>
  (make-command source-paths selected-titles shows-failures? results-port output-port)
  command?
  (source-paths command-source-paths)
  (selected-titles command-selected-titles)
  (shows-failures? command-shows-failures?)
  (results-port command-results-port)
  ;; A test may have redirected its output, but the command's user must still see its failure.
  (output-port command-output-port))

(define (read-command folder)
  (define (file name) (string-append folder "/" name))
  (define (read-lines port)
    (do ((line (read-line port) (read-line port))
         (lines '() (cons line lines)))
        ((eof-object? line) (reverse lines))))
  (define (lines-of name)
    (and (file-exists? (file name)) (call-with-input-file (file name) read-lines)))
  (make-command (or (lines-of "sources") '())
                (let ((lines (lines-of "selected")))
                  (and lines (map string->symbol lines)))
                (file-exists? (file "quiet"))
                (open-output-file (file "results"))
                (current-output-port)))

;; The program's must not be read by a sandbox that happens to start the library.
(define-per-sandbox promised-command
  (delay (let ((folder (%test-folder))) (and folder (read-command folder)))))

;; The command that is following the running code, or #f.
(define (command) (force (promised-command)))

;; This finds the output port before any test can redirect it.
(command)

;; A test inside another, with a runner of its own, is only the outer test's means.
(define (concerns-command? runner)
  (and (command) (eq? runner (or (testing-runner) runner))))

;; A test inside another is run with it.
(define (is-deselected? runner)
  (let ((titles (and (command) (command-selected-titles (command)))))
    (and titles
         (not (testing-runner))
         (not (memq (string->symbol (title runner (name-of-test runner))) titles)))))

(define (reporting runner show)
  (define (show-on port)
    (parameterize ((current-output-port port))
      (show)
      (flush-output-port)))
  (cond ((not (concerns-command? runner)) (show-on (current-output-port)))
        ((not (command-shows-failures? (command)))
         (%end-console-line)
         (show-on (command-output-port (command))))))

(define (output-of show)
  (parameterize ((current-output-port (open-output-string)))
    (show)
    (get-output-string (current-output-port))))

(define (fields values)
  (define (show-escaped character)
    (case character
      ((#\\) (display "\\\\"))
      ((#\tab) (display "\\t"))
      ((#\newline) (display "\\n"))
      ((#\return) (display "\\r"))
      (else (write-char character))))
  (define (show-field value)
    (string-for-each show-escaped (if (string? value) value (written value))))
  (output-of (lambda ()
               (show-field (car values))
               (for-each (lambda (value) (write-char #\tab) (show-field value)) (cdr values)))))

(define (title runner name)
  (fields (append (test-runner-group-path runner) (list name))))

(define (tell-command kind microseconds file line message title)
  (define results-port (command-results-port (command)))
  (write-string (fields (list kind microseconds file line message)) results-port)
  (write-char #\tab results-port)
  (write-string title results-port)
  (newline results-port)
  (flush-output-port results-port))

;; The command shows failures whatever the runner does with them. `start` is a jiffy, or #f.
(define (tell-command-of-result runner start)
  (when (concerns-command? runner)
    (let ((kind (test-result-kind runner))
          (file (test-result-ref runner 'source-file)))
      (tell-command kind
                    (if start (quotient (* 1000000 (- (current-jiffy) start)) (jiffies-per-second)) 0)
                    (if (string? file) (path-of-source file) "")
                    (test-result-ref runner 'source-line 0)
                    (if (memq kind '(fail xpass)) (output-of (lambda () (show-values runner))) "")
                    (title runner (name-of-test runner))))
    (unless (eq? (test-runner-on-test-end runner) test-on-test-end-simple)
      (test-on-test-end-simple runner))))

(define (tell-command-of-mistake runner mistake)
  (when (concerns-command? runner)
    (tell-command 'fail 0 "" 0 mistake (title runner "test-end"))))

;; Compiled code knows a file only by the last parts of its path.
(define (path-of-source name)
  (define (is-path? path)
    (let ((extra (- (string-length path) (string-length name))))
      (and (>= extra 0)
           (string=? (string-copy path extra) name)
           (or (= extra 0) (memv (string-ref path (- extra 1)) '(#\/ #\\))))))
  (let search ((paths (command-source-paths (command))))
    (cond ((null? paths) name)
          ((is-path? (car paths)) (car paths))
          (else (search (cdr paths))))))
