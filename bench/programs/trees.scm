;; A versioned key-value store with branches, diffs, merges, range queries and expiring keys. It is
;; built from persistent structures: weight-balanced trees, a leftist heap and a trie.
(import (scheme base) (scheme write))

(define workload 1)

(define (fold combine seed items)
  (if (null? items) seed (fold combine (combine (car items) seed) (cdr items))))

(define (repeat count step seed)
  (if (zero? count) seed (repeat (- count 1) step (step seed))))

;;; Ordered maps, as weight-balanced trees. A comparison returns less, equal or greater.

(define-record-type node
  (make-node key value size left right)
  node?
  (key node-key)
  (value node-value)
  (size node-size)
  (left node-left)
  (right node-right))

(define (compare-numbers a b) (cond ((< a b) 'less) ((> a b) 'greater) (else 'equal)))
(define (compare-strings a b) (cond ((string<? a b) 'less) ((string=? a b) 'equal) (else 'greater)))

(define empty-tree #f)
(define (tree-size tree) (if tree (node-size tree) 0))
(define (weight tree) (+ (tree-size tree) 1))
(define (outweighs? a b) (> (weight a) (* 3 (weight b))))

(define (tree key value left right)
  (make-node key value (+ 1 (tree-size left) (tree-size right)) left right))

(define (rebuild node left right) (tree (node-key node) (node-value node) left right))

;; Gives the node new children, of which one may be slightly too heavy.
(define (balance node left right)
  (cond ((outweighs? right left)
         (let ((inner (node-left right)) (outer (node-right right)))
           (if (< (weight inner) (* 2 (weight outer)))
               (rebuild right (rebuild node left inner) outer)
               (rebuild inner
                        (rebuild node left (node-left inner))
                        (rebuild right (node-right inner) outer)))))
        ((outweighs? left right)
         (let ((inner (node-right left)) (outer (node-left left)))
           (if (< (weight inner) (* 2 (weight outer)))
               (rebuild left outer (rebuild node inner right))
               (rebuild inner
                        (rebuild left outer (node-left inner))
                        (rebuild node (node-right inner) right)))))
        (else (rebuild node left right))))

;; Gives the node new children of any weights.
(define (link node left right)
  (cond ((outweighs? right left)
         (balance right (link node left (node-left right)) (node-right right)))
        ((outweighs? left right)
         (balance left (node-left left) (link node (node-right left) right)))
        (else (rebuild node left right))))

(define (pop-least node)
  (if (node-left node)
      (let-values (((least rest) (pop-least (node-left node))))
        (values least (balance node rest (node-right node))))
      (values node (node-right node))))

(define (concatenate left right)
  (if right
      (let-values (((least rest) (pop-least right)))
        (link least left rest))
      left))

(define (tree-ref compare node key default)
  (if node
      (case (compare key (node-key node))
        ((less) (tree-ref compare (node-left node) key default))
        ((greater) (tree-ref compare (node-right node) key default))
        (else (node-value node)))
      default))

(define (tree-set compare root key value)
  (let insert ((node root))
    (if node
        (case (compare key (node-key node))
          ((less) (balance node (insert (node-left node)) (node-right node)))
          ((greater) (balance node (node-left node) (insert (node-right node))))
          (else (tree key value (node-left node) (node-right node))))
        (tree key value empty-tree empty-tree))))

(define (tree-delete compare root key)
  (let delete ((node root))
    (and node
         (case (compare key (node-key node))
           ((less) (balance node (delete (node-left node)) (node-right node)))
           ((greater) (balance node (node-left node) (delete (node-right node))))
           (else (concatenate (node-left node) (node-right node)))))))

;; Returns the entries below the key, the node that has the key or #f, and the entries above it.
(define (tree-split compare node key)
  (if node
      (case (compare key (node-key node))
        ((less)
         (let-values (((below found above) (tree-split compare (node-left node) key)))
           (values below found (link node above (node-right node)))))
        ((greater)
         (let-values (((below found above) (tree-split compare (node-right node) key)))
           (values (link node (node-left node) below) found above)))
        (else (values (node-left node) node (node-right node))))
      (values empty-tree #f empty-tree)))

;; Where both trees have a key, the value in the second is kept.
(define (tree-union compare a b)
  (cond ((not a) b)
        ((not b) a)
        (else
         (let-values (((below found above) (tree-split compare b (node-key a))))
           (link (or found a)
                 (tree-union compare (node-left a) below)
                 (tree-union compare (node-right a) above))))))

(define (tree-fold combine seed node)
  (if node
      (let ((seed (tree-fold combine seed (node-left node))))
        (tree-fold combine (combine (node-key node) (node-value node) seed) (node-right node)))
      seed))

;; Folds over the keys from `low` up to but not including `high`.
(define (tree-fold-range compare combine seed root low high)
  (let visit ((node root) (seed seed))
    (cond ((not node) seed)
          ((eq? (compare (node-key node) low) 'less) (visit (node-right node) seed))
          ((eq? (compare (node-key node) high) 'less)
           (visit (node-right node)
                  (combine (node-key node) (node-value node) (visit (node-left node) seed))))
          (else (visit (node-left node) seed)))))

(define (tree-select node rank)
  (let ((before (tree-size (node-left node))))
    (cond ((< rank before) (tree-select (node-left node) rank))
          ((> rank before) (tree-select (node-right node) (- rank before 1)))
          (else (values (node-key node) (node-value node))))))

;; A value of #f stands for a key that is absent.
(define-record-type change
  (make-change key before after)
  change?
  (key change-key)
  (before change-before)
  (after change-after))

;; Lists the changes from one tree to another, and skips the subtrees that they share.
(define (tree-diff compare old new)
  (let diff ((old old) (new new) (changes '()))
    (cond ((eq? old new) changes)
          ((not old)
           (tree-fold (lambda (key value changes) (cons (make-change key #f value) changes))
                      changes
                      new))
          (else
           (let-values (((below found above) (tree-split compare new (node-key old))))
             (let ((changes (diff (node-left old) below changes))
                   (after (and found (node-value found))))
               (diff (node-right old)
                     above
                     (if (eqv? after (node-value old))
                         changes
                         (cons (make-change (node-key old) (node-value old) after) changes)))))))))

;;; Priority queues, as leftist heaps

(define-record-type heap
  (make-heap rank priority item left right)
  heap?
  (rank heap-rank)
  (priority heap-priority)
  (item heap-item)
  (left heap-left)
  (right heap-right))

(define empty-heap #f)
(define (rank heap) (if heap (heap-rank heap) 0))

(define (heap-merge a b)
  (cond ((not a) b)
        ((not b) a)
        ((< (heap-priority b) (heap-priority a)) (heap-merge b a))
        (else
         (let ((left (heap-left a))
               (right (heap-merge (heap-right a) b)))
           (if (< (rank left) (rank right))
               (make-heap (+ (rank left) 1) (heap-priority a) (heap-item a) right left)
               (make-heap (+ (rank right) 1) (heap-priority a) (heap-item a) left right))))))

(define (heap-add heap priority item)
  (heap-merge heap (make-heap 1 priority item empty-heap empty-heap)))

(define (heap-rest heap) (heap-merge (heap-left heap) (heap-right heap)))

(define (heap-take heap count)
  (if (and heap (positive? count))
      (cons (heap-item heap) (heap-take (heap-rest heap) (- count 1)))
      '()))

;;; Tries, which keep a total for every prefix of their keys

(define-record-type trie (make-trie total children) trie? (total trie-total) (children trie-children))

(define empty-trie (make-trie 0 '()))

(define (trie-child trie letter)
  (cond ((assv letter (trie-children trie)) => cdr)
        (else empty-trie)))

(define (replace-child children letter child)
  (cond ((null? children) (list (cons letter child)))
        ((char=? letter (caar children)) (cons (cons letter child) (cdr children)))
        (else (cons (car children) (replace-child (cdr children) letter child)))))

(define (trie-add trie key amount)
  (let add ((trie trie) (letters (string->list key)))
    (make-trie (+ (trie-total trie) amount)
               (if (null? letters)
                   (trie-children trie)
                   (replace-child (trie-children trie)
                                  (car letters)
                                  (add (trie-child trie (car letters)) (cdr letters)))))))

(define (subtrie trie prefix)
  (fold (lambda (letter trie) (trie-child trie letter)) trie (string->list prefix)))

(define (prefix-total trie prefix) (trie-total (subtrie trie prefix)))

;; Extends the prefix by the letter with the largest total, for as long as there is one.
(define (complete trie prefix)
  (define (heavier? a b)
    (let ((difference (- (trie-total (cdr a)) (trie-total (cdr b)))))
      (or (positive? difference) (and (zero? difference) (char<? (car a) (car b))))))
  (let loop ((trie (subtrie trie prefix)) (letters '()))
    (let ((children (trie-children trie)))
      (if (null? children)
          (string-append prefix (list->string (reverse letters)))
          (let ((best (fold (lambda (child best) (if (heavier? child best) child best))
                            (car children)
                            (cdr children))))
            (loop (cdr best) (cons (car best) letters)))))))

;;; Snapshots, which hold the entries, their totals by prefix, and the times at which keys expire

(define-record-type snapshot
  (make-snapshot entries totals leases)
  snapshot?
  (entries snapshot-entries)
  (totals snapshot-totals)
  (leases snapshot-leases))

(define empty-snapshot (make-snapshot empty-tree empty-trie empty-heap))

(define (lookup snapshot key) (tree-ref compare-strings (snapshot-entries snapshot) key #f))

;; Storing #f removes the key.
(define (store snapshot key value)
  (let ((entries (snapshot-entries snapshot))
        (old (lookup snapshot key)))
    (if (eqv? old value)
        snapshot
        (make-snapshot (if value
                           (tree-set compare-strings entries key value)
                           (tree-delete compare-strings entries key))
                       (trie-add (snapshot-totals snapshot) key (- (or value 0) (or old 0)))
                       (snapshot-leases snapshot)))))

(define (with-leases snapshot leases)
  (make-snapshot (snapshot-entries snapshot) (snapshot-totals snapshot) leases))

(define (lease snapshot key deadline)
  (with-leases snapshot (heap-add (snapshot-leases snapshot) deadline key)))

(define (expire snapshot now)
  (let ((leases (snapshot-leases snapshot)))
    (if (and leases (<= (heap-priority leases) now))
        (expire (store (with-leases snapshot (heap-rest leases)) (heap-item leases) #f) now)
        snapshot)))

(define (fold-prefix combine seed snapshot prefix)
  (tree-fold-range compare-strings combine seed (snapshot-entries snapshot)
                   prefix (string-append prefix "~")))

(define (scarcest snapshot prefix count)
  (heap-take (fold-prefix (lambda (key value heap) (heap-add heap value key))
                          empty-heap snapshot prefix)
             count))

(define (changes-between old new)
  (tree-diff compare-strings (snapshot-entries old) (snapshot-entries new)))

;; Applies their changes to ours, and counts the conflicts, each of which the larger value wins.
(define (merge-snapshots base ours theirs)
  (let loop ((changes (changes-between base theirs)) (merged ours) (conflicts 0))
    (if (null? changes)
        (values merged conflicts)
        (let* ((change (car changes))
               (key (change-key change))
               (mine (lookup ours key))
               (after (change-after change)))
          (if (or (eqv? mine (change-before change)) (eqv? mine after))
              (loop (cdr changes) (store merged key after) conflicts)
              (loop (cdr changes)
                    (store merged key (max (or mine 0) (or after 0)))
                    (+ conflicts 1)))))))

;;; Histories, which map the numbers of recent versions to their snapshots

(define versions-kept 40)

(define (latest history) (tree-select history (- (tree-size history) 1)))

(define (commit history version snapshot)
  (let-values (((older found recent) (tree-split compare-numbers history (- version versions-kept))))
    (tree-set compare-numbers recent version snapshot)))

;;; The workload: the stock of some warehouses, which two clerks edit at once

(define seed 2024)

(define (random limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))

(define (pick choices) (vector-ref choices (random (vector-length choices))))

(define towns '#("bergen" "bremen" "cork" "ghent" "graz" "lille" "lyon" "porto"))
(define goods '#("bolt" "brace" "cable" "clamp" "hinge" "hook" "nut" "pipe" "rivet" "washer"))

(define (random-shelf)
  (let* ((town (pick towns)) (kind (pick goods)))
    (string-append town "/" kind "/")))

(define (random-key)
  (let ((shelf (random-shelf)))
    (string-append shelf (number->string (random (* 20 workload))))))

(define (random-edit snapshot now)
  (let* ((key (random-key)) (amount (+ 1 (random 500))))
    (case (random 8)
      ((0) (store snapshot key #f))
      ((1 2) (lease (store snapshot key amount) key (+ now 1 (random 30))))
      ((3 4) (store snapshot key (+ amount (or (lookup snapshot key) 0))))
      (else (store snapshot key amount)))))

(define (random-version history)
  (let-values (((version snapshot) (tree-select history (random (tree-size history)))))
    snapshot))

(define tallies
  (map (lambda (name) (cons name 0)) '(conflicts shelves orders completions medians changes archive)))

(define (tally! name number)
  (let ((entry (assq name tallies)))
    (set-cdr! entry (modulo (+ (* (cdr entry) 31) number) 1000003))))

(define (edit-concurrently base now)
  (define (session) (repeat 30 (lambda (snapshot) (random-edit snapshot now)) base))
  (let* ((ours (session)) (theirs (session)))
    (let-values (((merged conflicts) (merge-snapshots base ours theirs)))
      (tally! 'conflicts conflicts)
      (expire merged now))))

(define (audit-shelf! snapshot)
  (let* ((shelf (random-shelf))
         (total (fold-prefix (lambda (key value sum) (+ sum value)) 0 snapshot shelf)))
    (unless (= total (prefix-total (snapshot-totals snapshot) shelf))
      (error "the totals disagree with the entries" shelf))
    (tally! 'shelves total)))

(define (query! history snapshot)
  (do ((i 0 (+ i 1))) ((= i 12))
    (audit-shelf! (random-version history)))
  (for-each (lambda (key) (tally! 'orders (lookup snapshot key)))
            (scarcest snapshot (pick towns) 5))
  (let ((key (complete (snapshot-totals snapshot) (random-shelf))))
    (tally! 'completions (or (lookup snapshot key) 0)))
  (let ((entries (snapshot-entries snapshot)))
    (let-values (((key value) (tree-select entries (quotient (tree-size entries) 2))))
      (tally! 'medians (+ value (string-length key))))))

(define (review! old new)
  (for-each (lambda (change)
              (tally! 'changes (- (or (change-after change) 0) (or (change-before change) 0))))
            (changes-between old new)))

;; The archive has the last value that any backup saw for each key.
(define (simulate last-version)
  (let loop ((history (commit empty-tree 0 empty-snapshot)) (archive empty-tree))
    (let-values (((version base) (latest history)))
      (if (= version last-version)
          (values base archive)
          (let* ((now (+ version 1))
                 (snapshot (edit-concurrently base now))
                 (history (commit history now snapshot)))
            (query! history snapshot)
            (when (zero? (remainder now 5))
              (review! (random-version history) snapshot))
            (loop history
                  (if (zero? (remainder now 10))
                      (tree-union compare-strings archive (snapshot-entries snapshot))
                      archive)))))))

(define (show . items)
  (for-each display items)
  (newline))

(let-values (((final archive) (simulate (* 3 workload (+ (* 3 workload) 2)))))
  (tally! 'archive (tree-fold (lambda (key value sum) (+ sum value)) 0 archive))
  (show "keys " (tree-size (snapshot-entries final))
        " archived " (tree-size archive)
        " stock " (prefix-total (snapshot-totals final) ""))
  (for-each (lambda (entry) (show (car entry) " " (cdr entry))) tallies))
