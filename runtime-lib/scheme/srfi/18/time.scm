;;; Points in time, and timeouts.

(define-record-type time
  (make-time seconds)
  ;; Whether the object is a time.
  time?
  ;; The seconds from the start of 1970 to this time.
  (seconds time->seconds))

;; The time now.
(define (current-time) (make-time (current-second)))

;; The time that is so many seconds from the start of 1970.
(define (seconds->time seconds)
  (check 'seconds->time real? "a real number" seconds)
  (make-time seconds))

;; A timeout is a time, a number of seconds from now, or #f for none.
(define (seconds-until who timeout)
  (cond ((not timeout) +inf.0)
        ((time? timeout) (- (time->seconds timeout) (current-second)))
        ((and (real? timeout) (not (nan? timeout))) timeout)
        (else (%wrong-type who "a time, a number of seconds or #f" timeout))))
