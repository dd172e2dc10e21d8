;; An interpreter for a small imperative language with closures and exceptions. It analyses each
;; program once into Scheme closures, with every local variable resolved to a depth and a slot.
(import (scheme base) (scheme write))

(define workload 1)

(define (position item items)
  (let loop ((items items) (index 0))
    (cond ((null? items) #f)
          ((eq? item (car items)) index)
          (else (loop (cdr items) (+ index 1))))))

;;; The values of the guest language

(define-record-type function
  (make-function arity body frame)
  function?
  (arity function-arity)
  (body function-body)
  (frame function-frame))

(define-record-type object (make-object fields) object? (fields object-fields set-object-fields!))
(define-record-type thrown (make-thrown value) thrown? (value thrown-value))

(define (field-ref object name)
  (cond ((assq name (object-fields object)) => cdr)
        (else (error "no such field" name))))

(define (field-set! object name value)
  (cond ((assq name (object-fields object)) => (lambda (field) (set-cdr! field value)))
        (else (set-object-fields! object (cons (cons name value) (object-fields object))))))

;;; Environments. A scope is a list of lists of names, and a frame is a vector whose first slot
;;; holds the enclosing frame. Globals live in cells, which are found during the analysis.

(define-record-type cell (make-cell value) cell? (value cell-value set-cell-value!))

(define undefined (list 'undefined))
(define globals '())

(define (global-cell name)
  (cond ((assq name globals) => cdr)
        (else (let ((cell (make-cell undefined)))
                (set! globals (cons (cons name cell) globals))
                cell))))

;; Returns the depth and the slot of a local variable, or two false values for a global.
(define (resolve name scope)
  (let loop ((scope scope) (depth 0))
    (cond ((null? scope) (values #f #f))
          ((position name (car scope)) => (lambda (index) (values depth (+ index 1))))
          (else (loop (cdr scope) (+ depth 1))))))

(define (ancestor frame depth)
  (if (zero? depth) frame (ancestor (vector-ref frame 0) (- depth 1))))

(define (new-frame parent size operands frame)
  (let ((inner (make-vector (+ size 1) parent)))
    (do ((operands operands (cdr operands))
         (slot 1 (+ slot 1)))
        ((null? operands) inner)
      (vector-set! inner slot ((car operands) frame)))))

;;; The analysis, which turns an expression into a procedure of a frame

(define special-forms '())

(define-syntax special-form
  (syntax-rules ()
    ((_ (keyword . parameters) scope body ...)
     (set! special-forms
           (cons (cons 'keyword (lambda (scope . parameters) body ...)) special-forms)))))

(define (analyse expression scope)
  (cond ((symbol? expression) (analyse-variable expression scope))
        ((not (pair? expression)) (lambda (frame) expression))
        ((assq (car expression) special-forms)
         => (lambda (form) (apply (cdr form) scope (cdr expression))))
        (else (analyse-call (analyse (car expression) scope) (analyse-each (cdr expression) scope)))))

(define (analyse-each expressions scope)
  (map (lambda (expression) (analyse expression scope)) expressions))

(define (analyse-variable name scope)
  (let-values (((depth slot) (resolve name scope)))
    (case depth
      ((#f) (let ((cell (global-cell name)))
              (lambda (frame)
                (let ((value (cell-value cell)))
                  (if (eq? value undefined) (error "undefined variable" name) value)))))
      ((0) (lambda (frame) (vector-ref frame slot)))
      ((1) (lambda (frame) (vector-ref (vector-ref frame 0) slot)))
      (else (lambda (frame) (vector-ref (ancestor frame depth) slot))))))

(define (analyse-chain expressions scope empty link)
  (let chain ((steps (analyse-each expressions scope)))
    (cond ((null? steps) (lambda (frame) empty))
          ((null? (cdr steps)) (car steps))
          (else (link (car steps) (chain (cdr steps)))))))

(define (analyse-block expressions scope)
  (analyse-chain expressions scope #f
                 (lambda (first rest) (lambda (frame) (first frame) (rest frame)))))

(define (evaluate-each operands frame)
  (if (null? operands)
      '()
      (let ((value ((car operands) frame)))
        (cons value (evaluate-each (cdr operands) frame)))))

(define (analyse-call operator operands)
  (let ((count (length operands)))
    (lambda (frame)
      (let ((callee (operator frame)))
        (cond ((function? callee)
               (unless (= count (function-arity callee))
                 (error "wrong number of arguments" count))
               ((function-body callee) (new-frame (function-frame callee) count operands frame)))
              ((procedure? callee) (apply callee (evaluate-each operands frame)))
              (else (error "not a function" callee)))))))

(special-form (quote datum) scope
  (lambda (frame) datum))

(special-form (do . body) scope
  (analyse-block body scope))

(special-form (if test consequent . alternative) scope
  (let ((test (analyse test scope))
        (consequent (analyse consequent scope))
        (alternative (analyse-block alternative scope)))
    (lambda (frame) (if (test frame) (consequent frame) (alternative frame)))))

(special-form (and . tests) scope
  (analyse-chain tests scope #t
                 (lambda (first rest) (lambda (frame) (and (first frame) (rest frame))))))

(special-form (or . tests) scope
  (analyse-chain tests scope #f
                 (lambda (first rest) (lambda (frame) (or (first frame) (rest frame))))))

(special-form (match subject . clauses) scope
  (let ((subject (analyse subject scope))
        (arms (map (lambda (clause) (cons (car clause) (analyse-block (cdr clause) scope))) clauses)))
    (lambda (frame)
      (let ((value (subject frame)))
        (cond ((assv value arms) => (lambda (arm) ((cdr arm) frame)))
              (else (error "no clause matches" value)))))))

(special-form (fn parameters . body) scope
  (let ((arity (length parameters))
        (body (analyse-block body (cons parameters scope))))
    (lambda (frame) (make-function arity body frame))))

(special-form (def heading . body) scope
  (analyse `(set ,(car heading) (fn ,(cdr heading) ,@body)) scope))

(special-form (let bindings . body) scope
  (let ((size (length bindings))
        (operands (analyse-each (map cadr bindings) scope))
        (body (analyse-block body (cons (map car bindings) scope))))
    (lambda (frame) (body (new-frame frame size operands frame)))))

(special-form (set name expression) scope
  (let ((value (analyse expression scope)))
    (let-values (((depth slot) (resolve name scope)))
      (if depth
          (lambda (frame) (vector-set! (ancestor frame depth) slot (value frame)))
          (let ((cell (global-cell name)))
            (lambda (frame) (set-cell-value! cell (value frame))))))))

(special-form (while test . body) scope
  (let ((test (analyse test scope))
        (body (analyse-block body scope)))
    (lambda (frame)
      (do () ((not (test frame)) #f)
        (body frame)))))

;; Each turn has a frame of its own, so a closure keeps the value that it saw.
(special-form (for name from to . body) scope
  (let ((from (analyse from scope))
        (to (analyse to scope))
        (body (analyse-block body (cons (list name) scope))))
    (lambda (frame)
      (let* ((start (from frame)) (end (to frame)))
        (do ((index start (+ index 1))) ((>= index end) #f)
          (body (vector frame index)))))))

(special-form (object . fields) scope
  (let ((names (map car fields))
        (operands (analyse-each (map cadr fields) scope)))
    (lambda (frame) (make-object (map cons names (evaluate-each operands frame))))))

(special-form (get target name) scope
  (let ((target (analyse target scope)))
    (lambda (frame) (field-ref (target frame) name))))

(special-form (put target name expression) scope
  (let ((target (analyse target scope))
        (value (analyse expression scope)))
    (lambda (frame)
      (let ((object (target frame)))
        (field-set! object name (value frame))))))

(special-form (throw expression) scope
  (let ((value (analyse expression scope)))
    (lambda (frame) (raise (make-thrown (value frame))))))

(special-form (try expression name . recovery) scope
  (let ((attempt (analyse expression scope))
        (recovery (analyse-block recovery (cons (list name) scope))))
    (lambda (frame)
      (guard (problem ((thrown? problem) (recovery (vector frame (thrown-value problem)))))
        (attempt frame)))))

;;; Operators and built-in functions

(define-syntax binary-operators
  (syntax-rules ()
    ((_ (keyword operation) ...)
     (begin
       (special-form (keyword left right) scope
         (let ((first (analyse left scope))
               (second (analyse right scope)))
           (if (number? right)
               (lambda (frame) (operation (first frame) right))
               (lambda (frame)
                 (let ((value (first frame)))
                   (operation value (second frame)))))))
       ...))))

(binary-operators
  (+ +) (- -) (* *) (/ quotient) (% modulo) (< <) (<= <=) (> >) (== equal?) (at vector-ref))

(for-each (lambda (entry) (set-cell-value! (global-cell (car entry)) (cdr entry)))
          `((not . ,not) (abs . ,abs) (min . ,min) (cons . ,cons) (head . ,car) (tail . ,cdr)
            (empty? . ,null?) (array . ,make-vector) (store . ,vector-set!)
            (join . ,string-append) (text . ,number->string) (size . ,string-length)
            (letter . ,string-ref)))

;;; The guest programs. Each defines `main`, which takes a size and returns a number.

(define prelude
  '((set seed 1)
    (def (random limit)
      (set seed (% (+ (* seed 1103) 12345) 65537))
      (% seed limit))
    (def (mix hash value) (% (+ (* hash 31) value) 1000003))
    (def (reduce f result items)
      (if (empty? items) result (reduce f (f result (head items)) (tail items))))
    (def (keep wanted? items)
      (if (empty? items)
          '()
          (if (wanted? (head items))
              (cons (head items) (keep wanted? (tail items)))
              (keep wanted? (tail items)))))))

(define sieve
  '((def (main n)
      (let ((limit (* n 2500)) (hash 0))
        (let ((composite (array limit #f)))
          (for i 2 limit
            (if (not (at composite i))
                (let ((multiple (* i i)))
                  (set hash (mix hash i))
                  (while (< multiple limit)
                    (store composite multiple #t)
                    (set multiple (+ multiple i)))))))
        hash))))

(define queens
  '((def (safe? column placed distance)
      (or (empty? placed)
          (and (not (== column (head placed)))
               (not (== distance (abs (- column (head placed)))))
               (safe? column (tail placed) (+ distance 1)))))
    (def (solutions width row placed)
      (if (== row width)
          1
          (let ((count 0))
            (for column 0 width
              (if (safe? column placed 1)
                  (set count (+ count (solutions width (+ row 1) (cons column placed))))))
            count)))
    (def (main n)
      (let ((total 0))
        (for round 0 n (set total (+ total (solutions (+ 5 (% round 3)) 0 '()))))
        total))))

(define sorting
  '((def (sort items rest)
      (if (empty? items)
          rest
          (let ((pivot (head items)) (others (tail items)))
            (sort (keep (fn (x) (< x pivot)) others)
                  (cons pivot (sort (keep (fn (x) (<= pivot x)) others) rest))))))
    (def (main n)
      (let ((hash 0))
        (for round 0 n
          (let ((items '()))
            (for i 0 300 (set items (cons (random 10000) items)))
            (set hash (reduce mix hash (sort items '())))))
        hash))))

(define spelling
  '((def (word parts)
      (if (== parts 0) "" (join (text (random 1000)) "-" (word (- parts 1)))))
    (def (distance a b)
      (let ((row (array (+ (size b) 1) 0)))
        (for j 0 (+ (size b) 1) (store row j j))
        (for i 0 (size a)
          (let ((diagonal (at row 0)))
            (store row 0 (+ i 1))
            (for j 0 (size b)
              (let ((above (at row (+ j 1)))
                    (cost (if (== (letter a i) (letter b j)) 0 1)))
                (store row (+ j 1) (min (+ above 1) (+ (at row j) 1) (+ diagonal cost)))
                (set diagonal above)))))
        (at row (size b))))
    (def (main n)
      (let ((hash 0))
        (for round 0 (* n 3) (set hash (mix hash (distance (word 8) (word 8)))))
        hash))))

(define banking
  '((def (account balance)
      (let ((self (object (balance balance) (moves 0))))
        (put self change
             (fn (amount)
               (let ((after (+ (get self balance) amount)))
                 (if (< after 0) (throw (object (shortfall (- 0 after)))))
                 (put self balance after)
                 (put self moves (+ (get self moves) 1)))))
        self))
    (def (transfer from to amount)
      ((get from change) (- 0 amount))
      ((get to change) amount))
    (def (main n)
      (let ((accounts (array 50 #f)) (hash 0))
        (for i 0 50 (store accounts i (account 500)))
        (for i 0 (* n 600)
          (try (transfer (at accounts (random 50)) (at accounts (random 50)) (random 100))
               problem
               (set hash (mix hash (get problem shortfall)))))
        (for i 0 50
          (let ((one (at accounts i)))
            (set hash (mix (mix hash (get one balance)) (get one moves)))))
        hash))))

(define streams
  '((def (lazy compute)
      (let ((value #f))
        (fn () (or value (do (set value (compute)) value)))))
    (def (rest stream) ((tail stream)))
    (def (scale factor stream)
      (cons (* factor (head stream)) (lazy (fn () (scale factor (rest stream))))))
    (def (merge a b)
      (let ((least (min (head a) (head b))))
        (cons least
              (lazy (fn ()
                      (merge (if (== (head a) least) (rest a) a)
                             (if (== (head b) least) (rest b) b)))))))
    (def (smooth-numbers)
      (let ((all #f))
        (set all (cons 1 (lazy (fn () (merge (scale 2 all) (merge (scale 3 all) (scale 5 all)))))))
        all))
    (def (main n)
      (let ((hash 0))
        (for round 0 n
          (let ((stream (smooth-numbers)))
            (for i 0 (+ 400 round)
              (set hash (mix hash (head stream)))
              (set stream (rest stream)))))
        hash))))

(define calculus
  '((def (formula depth)
      (if (== depth 0)
          (if (== (random 3) 0) (object (kind 'number) (value (random 9))) (object (kind 'x)))
          (node (if (== (random 2) 0) 'sum 'product) (formula (- depth 1)) (formula (- depth 1)))))
    (def (node kind left right) (object (kind kind) (left left) (right right)))
    (def (derive f)
      (match (get f kind)
        (number (object (kind 'number) (value 0)))
        (x (object (kind 'number) (value 1)))
        (sum (node 'sum (derive (get f left)) (derive (get f right))))
        (product (node 'sum
                       (node 'product (derive (get f left)) (get f right))
                       (node 'product (get f left) (derive (get f right)))))))
    (def (value-at f x)
      (match (get f kind)
        (number (get f value))
        (x x)
        (sum (+ (value-at (get f left) x) (value-at (get f right) x)))
        (product (% (* (value-at (get f left) x) (value-at (get f right) x)) 10007))))
    (def (main n)
      (let ((hash 0))
        (for round 0 n (set hash (mix hash (value-at (derive (derive (formula 7))) round))))
        hash))))

(define (run-guest program size)
  ((analyse-block (append prelude program `((main ,size))) '()) #f))

(for-each (lambda (name program)
            (for-each display (list name " " (run-guest program (quotient (* 3 workload workload) 2))))
            (newline))
          '("sieve" "queens" "sorting" "spelling" "banking" "streams" "calculus")
          (list sieve queens sorting spelling banking streams calculus))
