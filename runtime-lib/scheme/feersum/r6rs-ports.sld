;; What (rnrs io ports) and (rnrs io simple) have that is neither a primitive nor shared with R7RS.
(define-library (feersum r6rs-ports)
  (export file-options buffer-mode eol-style error-handling-mode
          open-file-input-port open-file-output-port open-file-input/output-port
          open-bytevector-output-port call-with-bytevector-output-port
          open-string-output-port call-with-string-output-port
          open-output-file call-with-output-file with-output-to-file)
  (import (feersum syntax)
          (except (feersum primitives) open-output-file)
          (feersum arguments)
          (feersum sandboxes)
          (only (feersum control) parameterize)
          (only (feersum ports) call-with-port current-output-port)
          (only (feersum promises) delay force)
          (only (rnrs enums) make-enumeration enum-set-constructor enum-set->list))
  (begin
    ;; (buffer-mode name)
    ;; The symbol `none`, `line` or `block`, for when a port sends its output on. With `none`
    ;; an input port reads nothing ahead.
    (define-syntax buffer-mode
      (syntax-rules ()
        ((_ name) (%buffer-mode 'name))))

    ;; (eol-style name)
    ;; The symbol `lf`, `cr`, `crlf`, `nel`, `crnel` or `ls`, for what a transcoder writes for a
    ;; line feed. With any of them it reads each of those as a line feed, and with `none` it
    ;; changes nothing.
    (define-syntax eol-style
      (syntax-rules ()
        ((_ name) (%eol-style 'name))))

    ;; (error-handling-mode name)
    ;; The symbol `ignore`, `raise` or `replace`, for what a transcoder does with bytes that are
    ;; no character, and with a character that has no bytes.
    (define-syntax error-handling-mode
      (syntax-rules ()
        ((_ name) (%error-handling-mode 'name))))

    ;; (file-options name ...)
    ;; An enumeration set that says how to open a file for output. With no options the file must
    ;; not exist. With `no-create` it must, and with `no-fail` it may. It is then emptied, unless
    ;; `no-truncate` is given, and `append` starts at its end. Other names have no effect.
    (define-syntax file-options
      (syntax-rules ()
        ((_ name ...) (make-file-options '(name ...)))))

    (define option-names '(no-create no-fail no-truncate append))

    ;; Made when it is first wanted, so that starting this library costs next to nothing.
    ;; Sets combine only if they are of one enumeration, so every thread must get the same.
    (define-per-sandbox all-options (delay (make-enumeration option-names)))

    (define (make-file-options names)
      (let keep ((names names) (known '()))
        (if (null? names)
            ((enum-set-constructor (force (all-options))) known)
            (let ((name (car names)))
              (check 'file-options symbol? "a symbol" name)
              (keep (cdr names) (if (memq name option-names) (cons name known) known))))))

    ;; (open-file-input-port path [options [buffer-mode [transcoder]]])
    ;; A port that reads the file. It is textual if `transcoder` is given and is not `#f`.
    (define-optional (open-file-input-port path) ((options (file-options)) (mode 'block) (transcoder #f))
      (%open-file-input-port path (enum-set->list options) mode transcoder))

    ;; (open-file-output-port path [options [buffer-mode [transcoder]]])
    ;; A port that writes to the file, which must be new unless the `file-options` say otherwise.
    ;; It is textual if `transcoder` is given and is not `#f`.
    (define-optional (open-file-output-port path) ((options (file-options)) (mode 'block) (transcoder #f))
      (%open-file-output-port path (enum-set->list options) mode transcoder))

    ;; (open-file-input/output-port path [options [buffer-mode [transcoder]]])
    ;; Like `open-file-output-port`, but the port also reads, at the same position.
    (define-optional (open-file-input/output-port path)
        ((options (file-options)) (mode 'block) (transcoder #f))
      (%open-file-input/output-port path (enum-set->list options) mode transcoder))

    (define (with-extractor port)
      (values port (lambda () (%extract-output port))))

    (define (bytevector-port who transcoder)
      (cond ((not transcoder) (open-output-bytevector))
            ((%transcoder? transcoder) (transcoded-port (open-output-bytevector) transcoder))
            (else (%wrong-type who "a transcoder or #f" transcoder))))

    ;; Returns a port that gathers bytes, and a procedure that empties it and returns them as a
    ;; bytevector. The port is textual if `transcoder` is given and is not `#f`.
    (define-optional (open-bytevector-output-port) ((transcoder #f))
      (with-extractor (bytevector-port 'open-bytevector-output-port transcoder)))

    ;; Calls `procedure` with a port as from `open-bytevector-output-port`. Then closes the port,
    ;; and returns a bytevector of what was written.
    (define-optional (call-with-bytevector-output-port procedure) ((transcoder #f))
      (check-procedure 'call-with-bytevector-output-port procedure)
      (let ((port (bytevector-port 'call-with-bytevector-output-port transcoder)))
        (procedure port)
        (close-port port)
        (%extract-output port)))

    ;; Returns a port that gathers characters, and a procedure that empties it and returns them
    ;; as a string.
    (define (open-string-output-port)
      (with-extractor (open-output-string)))

    ;; Calls `procedure` with a port that gathers characters. Then closes the port, and returns
    ;; a string of what was written.
    (define (call-with-string-output-port procedure)
      (check-procedure 'call-with-string-output-port procedure)
      (let ((port (open-output-string)))
        (procedure port)
        (close-port port)
        (get-output-string port)))

    ;; A textual port that writes UTF-8 to a new file. If there is one at `path` already, raises
    ;; `&i/o-file-already-exists`.
    (define (open-output-file path)
      (%open-new-output-file path))

    ;; Checks first, so that a mistake leaves no file behind.
    (define (open-for who path procedure)
      (check-string who path)
      (check-procedure who procedure)
      (open-output-file path))

    ;; Like `call-with-port`, on a port that writes to a new file.
    (define (call-with-output-file path procedure)
      (call-with-port (open-for 'call-with-output-file path procedure) procedure))

    ;; Calls `thunk` with a new file as the `current-output-port`, and then closes the file.
    (define (with-output-to-file path thunk)
      (call-with-port (open-for 'with-output-to-file path thunk)
        (lambda (port)
          (parameterize ((current-output-port port))
            (thunk)))))))
