;;; Fibers that end together.

;; Calls `thunk`, and returns its values once every fiber that it spawned has ended, and every one
;; that those did. If one fails, or `thunk` is left by a raise or an escape, the rest are cancelled and
;; waited for. The first failure is then raised.
(define (with-fibers thunk)
  (check-procedure 'with-fibers thunk)
  (call-in-group %make-group
                 (lambda (group) (parameterize (((%current-group) group)) (thunk)))))

(define (call-in-group open procedure)
  (call-in-scope open
                 (lambda (group)
                   (let ((result (procedure group)))
                     (%close-group! group)
                     (raise-any-failure group)
                     result))
                 (lambda (group)
                   (%end-scope! group)
                   (%cancel-members! group)
                   (%close-group! group))
                 raise-any-failure))

(define (raise-any-failure group)
  (let ((failed (%failed-member group)))
    (when failed (join failed))))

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
  (let ((slots (list->vector items)))
    (define (work team)
      (do ((index (%take-job! team) (%take-job! team)))
          ((< index 0))
        (vector-set! slots index (procedure (vector-ref slots index)))))
    (call-in-group (lambda () (%make-team (vector-length slots)))
                   (lambda (team) (%start-team! team (lambda () (work team)))))
    (vector->list slots)))
