;;; What a stream is. Its state is one of these:
;;;
;;; - the empty list;
;;; - a pair of an element, which may still be <pending>, and a stream;
;;; - a thunk that returns the stream that this one is;
;;; - the stream that took over its thunk.
;;;
;;; Promises would do, but a stream must not be one, and wrapping them doubles the allocation.
;;; Where threads may share it, a thunk runs under the lock of the stream or the element that has it.

(define-record-type <stream>
  (make-stream state)
  is-stream?
  (state state-of set-state!))

(define-record-type <pending>
  (make-pending thunk)
  pending?
  (thunk pending-thunk))

(define-check check-stream is-stream? "a stream")

(define (owner-of stream)
  (let ((state (state-of stream)))
    (if (is-stream? state) (owner-of state) stream)))

(define-syntax run-thunk!
  (syntax-rules ()
    ((_ stream thunk take-over!)
     (let ((result (thunk)))
       (check-stream 'stream-lambda result)
       (take-over! (owner-of stream) (owner-of result))))))

;; The empty list or a pair. The stream takes over the thunk of each that its own returns, so a
;; chain of them runs in constant space.
(define (force-stream stream)
  (let ((state (state-of stream)))
    (cond ((or (pair? state) (null? state)) state)
          ((is-stream? state) (force-stream state))
          ((%may-share?)
           (with-lock stream
             (when (eq? state (state-of stream)) (run-thunk! stream state take-over-alone!)))
           (force-stream stream))
          (else (run-thunk! stream state take-over!)
                (force-stream stream)))))

;; The thunk may have forced this same stream, and that result stands.
(define (take-over! stream other)
  (when (and (procedure? (state-of stream)) (not (eq? stream other)))
    (set-state! stream (state-of other))
    (when (procedure? (state-of other))
      (set-state! other stream))))

(define (take-over-alone! stream other)
  (unless (with-lock other (and (eq? other (owner-of other)) (begin (take-over! stream other) #t)))
    (take-over-alone! stream (owner-of other))))

(define (force-for who stream)
  (check-stream who stream)
  (force-stream stream))

(define (element-of pair)
  (let ((element (car pair)))
    (if (pending? element)
        (with-lock-if-shared element
          (when (pending? (car pair))
            (let ((value ((pending-thunk element))))
              (when (pending? (car pair))
                (set-car! pair value))))
          (car pair))
        element)))

;; The two procedures that the exported macros expand into.
(define (lazy-stream thunk)
  (make-stream thunk))

(define (lazy-pair make-element make-tail)
  (make-stream (cons (make-pending make-element) (make-stream make-tail))))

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
