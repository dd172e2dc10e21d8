;;; Finding an element by its rank, without sorting.

;; Permutes a range so that the element at `target` is the one that sorting would
;; put there, with none greater before it and none less after it. The pivots
;; are pseudo-random, and input that defeats them for too long is sorted instead.
(define (place! less? items target start end)
  (define (swap! i j)
    (let ((item (vector-ref items i)))
      (vector-set! items i (vector-ref items j))
      (vector-set! items j item)))
  (define (narrow start end seed allowance)
    (cond ((< allowance 0)
           (vector-sort! less? items start end)
           (vector-ref items target))
          (else (partition start end seed (- allowance (- end start))))))
  (define (partition start end seed allowance)
    (let* ((seed (modulo (* seed 48271) 2147483647))
           (chosen (+ start (modulo seed (- end start))))
           (pivot (vector-ref items chosen)))
      (swap! start chosen)
      ;; The elements from `low` up to `index` equal the pivot.
      (let split ((low start) (index (+ start 1)) (high end))
        (cond ((= index high)
               (cond ((< target low) (narrow start low seed allowance))
                     ((>= target high) (narrow high end seed allowance))
                     (else pivot)))
              ((less? (vector-ref items index) pivot)
               (swap! index low)
               (split (+ low 1) (+ index 1) high))
              ((less? pivot (vector-ref items index))
               (swap! index (- high 1))
               (split low index (- high 1)))
              (else (split low (+ index 1) high))))))
  (narrow start end 1 (* 16 (- end start))))

;; The element that would be at index `k` of the range if that were sorted. It
;; may reorder the range.
(define-optional (vector-select! less? items k) ((start end (vector-size items)))
  (check-procedure 'vector-select! less?)
  (check-index 'vector-select! k 0 (- end start 1))
  (place! less? items (+ start k) start end))

;; Moves the `k` least elements of the range to its front.
(define-optional (vector-separate! less? items k) ((start end (vector-size items)))
  (check-procedure 'vector-separate! less?)
  (check-index 'vector-separate! k 0 (- end start))
  (when (< k (- end start))
    (place! less? items (+ start k) start end)
    (if #f #f)))

(define (average a b) (/ (+ a b) 2))

(define (median count if-empty mean element-at)
  (let ((middle (quotient count 2)))
    (cond ((= count 0) if-empty)
          ((odd? count) (element-at middle))
          (else (mean (element-at (- middle 1)) (element-at middle))))))

;; The middle element in the order of `less?`, or `if-empty`. Two middle elements
;; go to `mean`, which by default averages them.
(define-optional (vector-find-median less? items if-empty) ((mean average))
  (check-procedure 'vector-find-median less? mean)
  (median (vector-size 'vector-find-median items) if-empty mean
          (lambda (k) (vector-select! less? (vector-copy items) k))))

;; As `vector-find-median`, and it leaves the vector sorted.
(define-optional (vector-find-median! less? items if-empty) ((mean average))
  (check-procedure 'vector-find-median! less? mean)
  (check-vector 'vector-find-median! items)
  (vector-sort! less? items)
  (median (vector-length items) if-empty mean (lambda (k) (vector-ref items k))))
