;;; What a stream is. Its state is one of these:
;;;
;;; - the empty list;
;;; - a pair of an element, which may still be <pending>, and a stream;
;;; - a thunk that returns the stream that this one is, or a promise of its last state;
;;; - the stream that took over its thunk.
;;;
;;; Promises would do, but a stream must not be one, and wrapping them doubles the allocation. So a
;;; thunk is kept in a promise only in a program whose threads might otherwise each run it.

(define-record-type <stream>
  (make-stream state)
  is-stream?
  (state state-of set-state!))

(define-record-type <pending>
  (new-pending thunk)
  pending?
  (thunk pending-thunk set-pending-thunk!))

(define-check check-stream is-stream? "a stream")

(define (pending-promise thunk) (%promise 'value thunk))

;; Its value is the stream's last state. As with `delay-force`, a chain of these takes constant space.
(define (state-promise thunk)
  (%promise 'promise
            (lambda ()
              (let ((result (thunk)))
                (check-stream 'stream-lambda result)
                (let ((state (shared-state result)))
                  (if (promise? state) state (%promise 'done state)))))))

(define (shared-state stream)
  (let ((state (state-of stream)))
    (cond ((is-stream? state) (shared-state state))
          ((procedure? state) (share! stream state-of set-state! state-promise) (shared-state stream))
          (else state))))

;; For a thunk that was made during a build, by `--prepack`.
(define (share! object get store! promise-of)
  (with-lock object
    (when (procedure? (get object))
      (store! object (promise-of (get object))))))

(define (make-pending thunk)
  (new-pending (if (%may-share?) (pending-promise thunk) thunk)))

(define (owner-of stream)
  (let ((state (state-of stream)))
    (if (is-stream? state) (owner-of state) stream)))

;; The empty list or a pair. The stream takes over the thunk of each that its own returns, so a
;; chain of them runs in constant space.
(define (force-stream stream)
  (let ((state (state-of stream)))
    (cond ((or (pair? state) (null? state)) state)
          ((is-stream? state) (force-stream state))
          ((%may-share?)
           (let ((last (force (shared-state stream))))
             (set-state! stream last)
             last))
          (else (let ((result (state)))
                  (check-stream 'stream-lambda result)
                  (take-over! (owner-of stream) (owner-of result))
                  (force-stream stream))))))

;; The thunk may have forced this same stream, and that result stands.
(define (take-over! stream other)
  (when (and (procedure? (state-of stream)) (not (eq? stream other)))
    (set-state! stream (state-of other))
    (when (procedure? (state-of other))
      (set-state! other stream))))

(define (force-for who stream)
  (check-stream who stream)
  (force-stream stream))

(define (element-of pair)
  (let ((element (car pair)))
    (if (pending? element)
        (let ((value (if (%may-share?) (force-shared element) ((pending-thunk element)))))
          (when (pending? (car pair))
            (set-car! pair value))
          (car pair))
        element)))

(define (force-shared element)
  (when (procedure? (pending-thunk element))
    (share! element pending-thunk set-pending-thunk! pending-promise))
  (force (pending-thunk element)))

;; The two procedures that the exported macros expand into.
(define (lazy-stream thunk)
  (make-stream (if (%may-share?) (state-promise thunk) thunk)))

(define (lazy-pair make-element make-tail)
  (make-stream (cons (make-pending make-element) (lazy-stream make-tail))))

(define-syntax lazily
  (syntax-rules ()
    ((_ body ...) (lazy-stream (lambda () body ...)))))

;; For an element that is known already, or is another stream's and perhaps pending.
(define (prepend element tail)
  (make-stream (cons element tail)))

(define (prepend-element-of pair tail)
  (prepend (if (pending? (car pair)) (make-pending (lambda () (element-of pair))) (car pair))
           tail))

;; Forces `stream`, and binds `pair` to its state unless it is empty.
(define-syntax if-pair
  (syntax-rules ()
    ((_ who (pair stream) at-pair at-end)
     (let ((pair (force-for who stream)))
       (if (pair? pair) at-pair at-end)))))

;; The stream with no elements.
(define stream-null (make-stream '()))

;; A stream of `element` followed by the stream `tail`. Neither is evaluated until it is needed.
(define-syntax stream-cons
  (syntax-rules ()
    ((_ element tail) (lazy-pair (lambda () element) (lambda () tail)))))

;; Whether `value` is a stream.
(define (stream? value)
  (is-stream? value))

;; Whether `value` is a stream with no elements.
(define (stream-null? value)
  (and (is-stream? value) (null? (force-stream value))))

;; Whether `value` is a stream with at least one element.
(define (stream-pair? value)
  (and (is-stream? value) (pair? (force-stream value))))

(define (first-pair who stream)
  (if-pair who (pair stream) pair (%wrong-type who "a stream that is not empty" stream)))

;; The first element of `stream`.
(define (stream-car stream)
  (element-of (first-pair 'stream-car stream)))

;; The stream of all but the first element of `stream`.
(define (stream-cdr stream)
  (cdr (first-pair 'stream-cdr stream)))
