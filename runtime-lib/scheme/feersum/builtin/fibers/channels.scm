;;; Waiting on channels. The channels themselves are the runtime's.

;; Calls `procedure` on each item that it gets from `channel`, until that is closed and empty.
(define (channel-for-each procedure channel)
  (check-procedure 'channel-for-each procedure)
  (check 'channel-for-each channel? "a channel" channel)
  (do ((item (channel-get! channel) (channel-get! channel)))
      ((eof-object? item))
    (procedure item)))

;; (select (event body ...) ...)
;; Waits for the first of the events, and evaluates that one's body. No other event then happens.
;; An event is `(channel-get channel name)`, `(channel-put channel item)`, `(join fiber name)` or
;; `(timeout seconds)`. If several are ready, the first is chosen. With a last clause
;; `(else body ...)` it never waits.
(define-syntax select
  (syntax-rules ()
    ((_ first rest ...) (select-among (first rest ...) 0 () ()))))

;; Only `channel-put` needs to be told by its binding. A program may well have a `timeout` of its own.
(define-syntax select-among
  (syntax-rules (channel-put else)
    ((_ () count (event ...) ((number finish) ...))
     (let ((chosen (%select event ...)))
       (cond ((= (car chosen) number) (finish (cdr chosen))) ...)))
    ((_ ((else body ...)) . state)
     (select-among (((timeout 0) body ...)) . state))
    ((_ (((channel-put channel item) body ...) . rest) . state)
     (select-clause rest (list 'channel-put channel item) (lambda (ignored) (sequence body ...)) . state))
    ((_ (((kind source name) body ...) . rest) . state)
     (select-clause rest
                    (list (event-name kind (channel-get join)) source)
                    (lambda (outcome)
                      (let ((name (if (eq? 'kind 'join) (join outcome) outcome)))
                        (sequence body ...)))
                    . state))
    ((_ (((kind seconds) body ...) . rest) . state)
     (select-clause rest
                    (list (event-name kind (timeout)) seconds)
                    (lambda (ignored) (sequence body ...))
                    . state))
    ((_ (clause . rest) . state)
     (syntax-error "a clause of select is an event and a body, or a last one with else, not" clause))))

(define-syntax select-clause
  (syntax-rules ()
    ((_ rest event finish count (earlier ...) (finishes ...))
     (select-among rest (+ count 1) (earlier ... event) (finishes ... (count finish))))))

(define-syntax sequence
  (syntax-rules ()
    ((_) (if #f #f))
    ((_ body ...) (let () body ...))))

(define-syntax event-name
  (syntax-rules ()
    ((_ kind names)
     (%quote-among kind names
                   "an event is (channel-get channel name), (channel-put channel item), \
                    (join fiber name) or (timeout seconds), not"
                   kind))))
