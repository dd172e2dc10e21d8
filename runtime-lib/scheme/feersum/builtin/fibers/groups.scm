;;; Fibers that end together.

;; Calls `thunk`, and returns its values once every fiber that it spawned has ended, and every one
;; that those did. If one fails, or `thunk` is left by a raise or an escape, the rest are cancelled and
;; waited for. The first failure is then raised.
(define (with-fibers thunk)
  (check-procedure 'with-fibers thunk)
  (let ((group (%make-group)))
    (call-in-group group
                   (lambda () (%close-group! group))
                   (lambda () (parameterize (((%current-group) group)) (thunk))))))

;; `close` waits for the members. A switch to another coroutine, such as a generator's, leaves them
;; running, since it will most likely be back.
(define (call-in-group group close thunk)
  (define (finish)
    (close)
    (cond ((%failed-member group) => join)
          ((%group-cut-short? group)
           (error "with-fibers: its fibers were cancelled when a continuation left it, and that has come back"))))
  (call/cc
   (lambda (form)
     (dynamic-wind
      (lambda () #f)
      (lambda ()
        (call-in-scope group (lambda () (let ((result (thunk))) (finish) result)) finish))
      (lambda ()
        (call/cc (lambda (jump)
                   (unless (%switching? jump form)
                     (%cut-group-short! group)
                     (close)))))))))

;; Like `map`, but the calls run in fibers, on all cores. A call that waits doesn't hold up the rest.
;; If one fails, the others are cancelled and that failure is raised.
(define (parallel-map procedure first . rest)
  (check-procedure 'parallel-map procedure)
  (if (null? rest)
      (begin (check-list 'parallel-map first)
             (map-in-team procedure first))
      (map-in-team (lambda (arguments) (apply procedure arguments)) (apply map list first rest))))

;; Each result takes the place of its item.
(define (map-in-team procedure items)
  (let* ((slots (list->vector items))
         (team (%make-team (vector-length slots))))
    (define (work)
      (do ((index (%take-job! team) (%take-job! team)))
          ((< index 0))
        (vector-set! slots index (procedure (vector-ref slots index)))))
    (call-in-group team (lambda () (%close-team! team)) (lambda () (%start-team! team work)))
    (vector->list slots)))
