;; A discrete-event simulation of a container port. Ships, lorries and repair crews are
;; coroutines made with call/cc, and they draw their work from generators.
(import (scheme base) (scheme inexact) (scheme write))

;; The work grows as the square of this number.
(define workload 1)

(define (fold combine seed items)
  (if (null? items) seed (fold combine (combine (car items) seed) (cdr items))))

;;; A generator is a procedure that returns its next value, or an end-of-file object.

(define (counter from)
  (lambda ()
    (set! from (+ from 1))
    (- from 1)))

(define (generator-map change source)
  (lambda ()
    (let ((item (source)))
      (if (eof-object? item) item (change item)))))

(define (generator-filter keep? source)
  (lambda ()
    (let next ((item (source)))
      (if (or (eof-object? item) (keep? item)) item (next (source))))))

(define (generator-take count source)
  (lambda ()
    (cond ((zero? count) (eof-object))
          (else (set! count (- count 1))
                (source)))))

(define (generator-fold combine seed source)
  (let ((item (source)))
    (if (eof-object? item) seed (generator-fold combine (combine item seed) source))))

(define (generator-for-each visit source)
  (generator-fold (lambda (item ignored) (visit item) #f) #f source))

(define (generator->list source) (reverse (generator-fold cons '() source)))

;; The producer is given a procedure with which to yield each value.
(define (coroutine-generator producer)
  (define return #f)
  (define (yield item)
    (call/cc (lambda (rest)
               (set! resume (lambda () (rest #f)))
               (return item))))
  (define (resume)
    (producer yield)
    (set! resume (lambda () (return (eof-object))))
    (resume))
  (lambda ()
    (call/cc (lambda (caller)
               (set! return caller)
               (resume)))))

;;; Distributions are endless generators, each with a seed of its own.

(define (uniform seed)
  (lambda ()
    (set! seed (modulo (* seed 48271) 2147483647))
    (/ (inexact seed) 2147483647.0)))

(define (whole x) (exact (floor x)))

(define (between low high seed)
  (generator-map (lambda (u) (+ low (whole (* u (+ 1 (- high low)))))) (uniform seed)))

(define (exponential mean seed)
  (generator-map (lambda (u) (+ 1 (whole (* (- mean) (log u))))) (uniform seed)))

(define (triangular low mode high seed)
  (let ((width (- high low)))
    (generator-map (lambda (u)
                     (whole (if (< (* u width) (- mode low))
                                (+ low (sqrt (* u width (- mode low))))
                                (- high (sqrt (* (- 1.0 u) width (- high mode)))))))
                   (uniform seed))))

(define (weighted choices seed)
  (generator-map (lambda (ticket)
                   (let find ((choices choices) (ticket ticket))
                     (if (<= ticket (cdar choices))
                         (caar choices)
                         (find (cdr choices) (- ticket (cdar choices))))))
                 (between 1 (fold + 0 (map cdr choices)) seed)))

;;; The agenda is a leftist heap. Times are whole seconds, and ties go to the older event.

(define-record-type <event>
  (make-event time serial action)
  event?
  (time event-time)
  (serial event-serial)
  (action event-action))

(define-record-type <heap>
  (make-heap rank top left right)
  heap?
  (rank heap-rank)
  (top heap-top)
  (left heap-left)
  (right heap-right))

(define (earlier? a b)
  (or (< (event-time a) (event-time b))
      (and (= (event-time a) (event-time b)) (< (event-serial a) (event-serial b)))))

(define (rank heap) (if heap (heap-rank heap) 0))

(define (heap-merge a b)
  (cond ((not a) b)
        ((not b) a)
        ((earlier? (heap-top b) (heap-top a)) (heap-merge b a))
        (else (let ((left (heap-left a))
                    (right (heap-merge (heap-right a) b)))
                (if (< (rank left) (rank right))
                    (make-heap (+ (rank left) 1) (heap-top a) right left)
                    (make-heap (+ (rank right) 1) (heap-top a) left right))))))

(define now 0)
(define agenda #f)
(define next-serial (counter 0))

(define (schedule! wait action)
  (set! agenda (heap-merge agenda (make-heap 1 (make-event (+ now wait) (next-serial) action) #f #f))))

;;; Processes

(define return-to-scheduler #f)

(define (run-until finished?)
  (call/cc (lambda (scheduler) (set! return-to-scheduler scheduler)))
  (when (and agenda (not (finished?)))
    (let ((event (heap-top agenda)))
      (set! agenda (heap-merge (heap-left agenda) (heap-right agenda)))
      (set! now (event-time event))
      ((event-action event))
      (return-to-scheduler #f))))

(define (spawn! body) (schedule! 0 body))

;; Stops the running process, after handing `register` a procedure that wakes it with a value.
(define (suspend register)
  (call/cc (lambda (process)
             (register (lambda (wait value) (schedule! wait (lambda () (process value)))))
             (return-to-scheduler #f))))

(define (hold duration) (suspend (lambda (wake) (wake duration #f))))

(define (in-parallel bodies)
  (let ((running (length bodies)))
    (suspend (lambda (wake)
               (for-each (lambda (body)
                           (spawn! (lambda ()
                                     (body)
                                     (set! running (- running 1))
                                     (when (zero? running) (wake 0 #f)))))
                         bodies)))))

;;; Statistics

(define-record-type <tally>
  (make-tally count mean spread largest)
  tally?
  (count tally-count set-tally-count!)
  (mean tally-mean set-tally-mean!)
  (spread tally-spread set-tally-spread!)
  (largest tally-largest set-tally-largest!))

(define (new-tally) (make-tally 0 0.0 0.0 0))

;; This is Welford's running mean and sum of squared deviations.
(define (observe! tally value)
  (let* ((count (+ (tally-count tally) 1))
         (step (- value (tally-mean tally)))
         (mean (+ (tally-mean tally) (/ step count))))
    (set-tally-count! tally count)
    (set-tally-mean! tally mean)
    (set-tally-spread! tally (+ (tally-spread tally) (* step (- value mean))))
    (set-tally-largest! tally (max value (tally-largest tally)))))

(define (summary tally)
  (list 'count (tally-count tally)
        'mean (whole (tally-mean tally))
        'deviation (whole (sqrt (/ (tally-spread tally) (max 1 (tally-count tally)))))
        'largest (tally-largest tally)))

;; A gauge is a level that is averaged over time.
(define-record-type <gauge>
  (make-gauge level since area)
  gauge?
  (level gauge-level set-gauge-level!)
  (since gauge-since set-gauge-since!)
  (area gauge-area set-gauge-area!))

(define (adjust! gauge change)
  (set-gauge-area! gauge (+ (gauge-area gauge) (* (gauge-level gauge) (- now (gauge-since gauge)))))
  (set-gauge-since! gauge now)
  (set-gauge-level! gauge (+ (gauge-level gauge) change)))

(define (percent-used gauge capacity)
  (adjust! gauge 0)
  (quotient (* 100 (gauge-area gauge)) (* now capacity)))

;;; Resources serve the most urgent claim first, and equal claims in order of arrival.

(define-record-type <resource>
  (make-resource name capacity busy claims waits)
  resource?
  (name resource-name)
  (capacity resource-capacity)
  (busy resource-busy)
  (claims resource-claims set-resource-claims!)
  (waits resource-waits))

(define (new-resource name capacity) (make-resource name capacity (make-gauge 0 0 0) '() (new-tally)))

(define (add-claim urgency wake claims)
  (if (or (null? claims) (> urgency (caar claims)))
      (cons (cons urgency wake) claims)
      (cons (car claims) (add-claim urgency wake (cdr claims)))))

(define (acquire! resource urgency)
  (let ((asked now))
    (if (< (gauge-level (resource-busy resource)) (resource-capacity resource))
        (adjust! (resource-busy resource) 1)
        (suspend (lambda (wake)
                   (set-resource-claims! resource (add-claim urgency wake (resource-claims resource))))))
    (observe! (resource-waits resource) (- now asked))))

(define (release! resource)
  (let ((claims (resource-claims resource)))
    (cond ((null? claims) (adjust! (resource-busy resource) -1))
          (else (set-resource-claims! resource (cdr claims))
                ((cdar claims) 0 #f)))))

(define-syntax using
  (syntax-rules ()
    ((_ (resource urgency) body ...)
     (let ((held resource))
       (acquire! held urgency)
       body ...
       (release! held)))))

;;; Stores hold a bounded number of items, and block those who find them full or empty.

(define-record-type <queue>
  (make-queue front back)
  queue?
  (front queue-front set-queue-front!)
  (back queue-back set-queue-back!))

(define (new-queue) (make-queue '() '()))

(define (queue-empty? queue) (null? (queue-front queue)))

(define (enqueue! queue item)
  (let ((cell (list item)))
    (if (queue-empty? queue) (set-queue-front! queue cell) (set-cdr! (queue-back queue) cell))
    (set-queue-back! queue cell)))

(define (dequeue! queue)
  (let ((front (queue-front queue)))
    (set-queue-front! queue (cdr front))
    (car front)))

(define-record-type <store>
  (make-store capacity fill items givers takers)
  store?
  (capacity store-capacity)
  (fill store-fill)
  (items store-items)
  (givers store-givers)
  (takers store-takers))

(define (new-store capacity) (make-store capacity (make-gauge 0 0 0) (new-queue) (new-queue) (new-queue)))

(define (put! store item)
  (cond ((not (queue-empty? (store-takers store))) ((dequeue! (store-takers store)) 0 item))
        ((< (gauge-level (store-fill store)) (store-capacity store))
         (enqueue! (store-items store) item)
         (adjust! (store-fill store) 1))
        (else (suspend (lambda (wake) (enqueue! (store-givers store) wake)))
              (put! store item))))

(define (take! store)
  (cond ((queue-empty? (store-items store)) (suspend (lambda (wake) (enqueue! (store-takers store) wake))))
        (else (adjust! (store-fill store) -1)
              (unless (queue-empty? (store-givers store))
                ((dequeue! (store-givers store)) 0 #f))
              (dequeue! (store-items store)))))

;;; Ships and their cargo

(define-record-type <container>
  (make-container number kind tonnes)
  container?
  (number container-number)
  (kind container-kind)
  (tonnes container-tonnes)
  (landed container-landed set-container-landed!))

(define-record-type <ship> (make-ship urgency holds) ship? (urgency ship-urgency) (holds ship-holds))

(define containers
  (let ((kinds (weighted '((dry . 14) (chilled . 4) (hazardous . 1) (empty . 3)) 90210551))
        (weights (triangular 4 18 32 77003119)))
    (generator-map (lambda (number)
                     (let ((kind (kinds)))
                       (make-container number kind (if (eq? kind 'empty) 2 (weights)))))
                   (counter 1))))

;; A hold is a list of bays, a bay a list of stacks, and a stack a list of containers.
(define ships
  (let* ((classes (weighted '(((0 . 2) . 5) ((1 . 3) . 3) ((2 . 4) . 1)) 31415926))
         (heights (between 2 6 27182818))
         (several (lambda (count source) (generator->list (generator-take count source))))
         (stacks (generator-map (lambda (height) (several height containers)) heights))
         (bays (lambda () (several 4 stacks)))
         (holds (lambda () (several 3 bays))))
    (generator-map (lambda (class) (make-ship (car class) (several (cdr class) holds))) classes)))

(define (unloading-order stowage)
  (coroutine-generator
   (lambda (yield)
     (let walk ((part stowage))
       (if (container? part) (yield part) (for-each walk part))))))

;;; The port

(define minute 60)
(define hour (* 60 minute))

(define tugs (new-resource 'tugs 2))
(define berths (new-resource 'berths 3))
(define cranes (new-resource 'cranes 5))
(define inspectors (new-resource 'inspectors 2))
(define gates (new-resource 'gates 2))
(define quay (new-store 12))
(define yard (new-store 400))

(define ship-gaps (exponential (* 2 hour) 16180339))
(define towing-times (triangular (* 15 minute) (* 25 minute) hour 14142135))
(define lifting-times (triangular 60 90 200 17320508))
(define carrying-times (between 120 360 22360679))
(define inspection-times (exponential (* 8 minute) 24494897))
(define gate-times (triangular 20 40 120 26457513))
(define road-times (exponential (* 25 minute) 28284271))
(define failure-gaps (exponential (* 6 hour) 31622776))
(define repair-times (triangular (* 10 minute) (* 30 minute) (* 3 hour) 33166247))

(define turnarounds (new-tally))
(define dwell-times (new-tally))
(define tonnage (map (lambda (kind) (cons kind 0)) '(dry chilled hazardous)))
(define ships-due (* 20 (square workload)))
(define checksum 0)

(define (unload stowage urgency)
  (generator-for-each (lambda (container)
                        (using (cranes urgency)
                          (hold (lifting-times))
                          (set-container-landed! container now)
                          (put! quay container)))
                      (generator-filter (lambda (container) (not (eq? (container-kind container) 'empty)))
                                        (unloading-order stowage))))

(define (call-at-port ship)
  (let ((arrived now)
        (urgency (ship-urgency ship)))
    (define (tow) (using (tugs urgency) (hold (towing-times))))
    (using (berths urgency)
      (tow)
      (in-parallel (map (lambda (stowage) (lambda () (unload stowage urgency))) (ship-holds ship)))
      (tow))
    (observe! turnarounds (- now arrived))))

(define (shipping-line)
  (generator-for-each (lambda (ship)
                        (spawn! (lambda () (call-at-port ship)))
                        (hold (ship-gaps)))
                      (generator-take ships-due ships)))

(define (carrier)
  (let ((container (take! quay)))
    (hold (carrying-times))
    (cond ((eq? (container-kind container) 'hazardous) (using (inspectors 1) (hold (inspection-times))))
          ((zero? (remainder (container-number container) 25)) (using (inspectors 0) (hold (inspection-times)))))
    (put! yard container)))

(define (lorry)
  (let* ((container (take! yard))
         (entry (assq (container-kind container) tonnage)))
    (using (gates (if (eq? (car entry) 'chilled) 1 0))
      (hold (gate-times)))
    (observe! dwell-times (- now (container-landed container)))
    (set-cdr! entry (+ (cdr entry) (container-tonnes container)))
    (set! checksum (modulo (+ (* checksum 31) (container-number container) now) 1000000007))
    (hold (road-times))))

(define (repair-crew)
  (hold (failure-gaps))
  (using (cranes 10) (hold (repair-times))))

(define (employ! count shift)
  (do ((i 0 (+ i 1))) ((= i count))
    (spawn! (lambda () (let work () (shift) (work))))))

(define (show . items)
  (write items)
  (newline))

(spawn! shipping-line)
(employ! 9 carrier)
(employ! 32 lorry)
(employ! 2 repair-crew)
(run-until (lambda () (= (tally-count turnarounds) ships-due)))

(show 'hours (quotient now hour) 'events (next-serial) 'checksum checksum 'tonnes tonnage)
(show 'turnaround (summary turnarounds))
(show 'dwell (summary dwell-times) 'yard (percent-used (store-fill yard) (store-capacity yard)))
(for-each (lambda (resource)
            (show (resource-name resource)
                  (percent-used (resource-busy resource) (resource-capacity resource))
                  (summary (resource-waits resource))))
          (list tugs berths cranes inspectors gates))
