;; A term rewriter: rules as data, matching and unification, strategies as combinators, a path
;; ordering, and Knuth-Bendix completion, applied to arithmetic, logic, calculus and groups.
(import (scheme base) (scheme cxr) (scheme write))

;; The work grows as the square of this number.
(define workload 1)

;;; Lists

(define (fold combine seed items)
  (if (null? items) seed (fold combine (combine (car items) seed) (cdr items))))

(define (any test items)
  (and (pair? items) (or (test (car items)) (any test (cdr items)))))

(define (every test items)
  (or (null? items) (and (test (car items)) (every test (cdr items)))))

(define (append-map make items) (apply append (map make items)))

(define (partition keep? items)
  (let split ((items items) (kept '()) (others '()))
    (cond ((null? items) (values (reverse kept) (reverse others)))
          ((keep? (car items)) (split (cdr items) (cons (car items) kept) others))
          (else (split (cdr items) kept (cons (car items) others))))))

;;; A term is a variable, a number, or an operator applied to terms.

(define-record-type <variable> (make-variable name) variable? (name variable-name))

(define-record-type <application>
  (make-application operator operands)
  application?
  (operator operator-of)
  (operands operands-of))

(define (term operator . operands) (make-application operator operands))

(define (map-operands change t) (make-application (operator-of t) (map change (operands-of t))))

(define (same-operator? s t)
  (and (application? s) (application? t) (eq? (operator-of s) (operator-of t))))

(define (term=? s t)
  (or (eqv? s t)
      (and (same-operator? s t)
           (let compare ((ss (operands-of s)) (ts (operands-of t)))
             (or (null? ss) (and (term=? (car ss) (car ts)) (compare (cdr ss) (cdr ts))))))))

(define (term-size t)
  (if (application? t) (fold + 1 (map term-size (operands-of t))) 1))

(define (occurs? variable t)
  (or (eq? variable t)
      (and (application? t) (any (lambda (operand) (occurs? variable operand)) (operands-of t)))))

(define (variables-of t)
  (let collect ((t t) (found '()))
    (cond ((application? t) (fold collect found (operands-of t)))
          ((and (variable? t) (not (memq t found))) (cons t found))
          (else found))))

;; In written terms these symbols are variables, and any other symbol is a constant.
(define written-variables (map (lambda (name) (cons name (make-variable name))) '(x y z xs ys)))

(define (datum->term datum)
  (cond ((pair? datum) (make-application (car datum) (map datum->term (cdr datum))))
        ((assq datum written-variables) => cdr)
        ((symbol? datum) (term datum))
        (else datum)))

(define (term->datum t)
  (cond ((variable? t) (variable-name t))
        ((number? t) t)
        ((null? (operands-of t)) (operator-of t))
        (else (cons (operator-of t) (map term->datum (operands-of t))))))

;;; Substitutions are association lists, and #f stands for failure.

(define (substitute bindings t)
  (cond ((application? t) (map-operands (lambda (operand) (substitute bindings operand)) t))
        ((assq t bindings) => cdr)
        (else t)))

(define (pairwise relate ss ts bindings)
  (if (and bindings (pair? ss))
      (pairwise relate (cdr ss) (cdr ts) (relate (car ss) (car ts) bindings))
      bindings))

(define (match pattern t bindings)
  (cond ((variable? pattern)
         (let ((known (assq pattern bindings)))
           (if known
               (and (term=? (cdr known) t) bindings)
               (cons (cons pattern t) bindings))))
        ((same-operator? pattern t) (pairwise match (operands-of pattern) (operands-of t) bindings))
        (else (and (eqv? pattern t) bindings))))

(define (unify s t bindings)
  (define (resolve t) (if (variable? t) (substitute bindings t) t))
  (define (bind variable t)
    (let ((new (list (cons variable (substitute bindings t)))))
      (and (not (occurs? variable (cdar new)))
           (append new (map (lambda (old) (cons (car old) (substitute new (cdr old)))) bindings)))))
  (let ((s (resolve s)) (t (resolve t)))
    (cond ((eqv? s t) bindings)
          ((variable? s) (bind s t))
          ((variable? t) (bind t s))
          (else (and (same-operator? s t) (pairwise unify (operands-of s) (operands-of t) bindings))))))

;;; Rules. An equation is a rule whose direction is not yet chosen.

(define-record-type <rule> (make-rule left right) rule? (left left-of) (right right-of))

(define (read-rules data)
  (map (lambda (datum) (make-rule (datum->term (car datum)) (datum->term (caddr datum)))) data))

(define (map-sides change rule) (make-rule (change (left-of rule)) (change (right-of rule))))

(define (rule-size rule) (+ (term-size (left-of rule)) (term-size (right-of rule))))

(define (rename-apart rule)
  (let ((fresh (map (lambda (old) (cons old (make-variable (variable-name old)))) (variables-of (left-of rule)))))
    (map-sides (lambda (side) (substitute fresh side)) rule)))

;;; A strategy takes a term, and returns a new term or #f.

(define rewrites 0)

(define (rule->strategy rule)
  (lambda (t)
    (let ((bindings (match (left-of rule) t '())))
      (and bindings
           (begin (set! rewrites (+ rewrites 1))
                  (substitute bindings (right-of rule)))))))

(define (choice . strategies)
  (lambda (t) (any (lambda (strategy) (strategy t)) strategies)))

(define (chain . strategies)
  (lambda (t) (fold (lambda (strategy t) (and t (strategy t))) t strategies)))

(define (try strategy) (lambda (t) (or (strategy t) t)))

(define (repeat strategy)
  (lambda (t)
    (let again ((t t))
      (cond ((strategy t) => again)
            (else t)))))

(define (all-operands strategy)
  (lambda (t)
    (if (application? t)
        (let walk ((rest (operands-of t)) (done '()))
          (cond ((null? rest) (make-application (operator-of t) (reverse done)))
                ((strategy (car rest)) => (lambda (new) (walk (cdr rest) (cons new done))))
                (else #f)))
        t)))

(define (one-operand strategy)
  (lambda (t)
    (and (application? t)
         (let walk ((rest (operands-of t)) (passed '()))
           (cond ((null? rest) #f)
                 ((strategy (car rest))
                  => (lambda (new) (make-application (operator-of t) (fold cons (cons new (cdr rest)) passed))))
                 (else (walk (cdr rest) (cons (car rest) passed))))))))

(define (recursive build)
  (letrec ((strategy (build (lambda (t) (strategy t)))))
    strategy))

(define (top-down strategy) (recursive (lambda (self) (chain strategy (all-operands self)))))

(define (bottom-up strategy) (recursive (lambda (self) (chain (all-operands self) strategy))))

(define (somewhere strategy) (recursive (lambda (self) (choice strategy (one-operand self)))))

(define (outermost strategy) (repeat (somewhere strategy)))

(define (innermost strategy) (recursive (lambda (self) (bottom-up (try (chain strategy self))))))

;; The rules are grouped by their outermost operator, so that few are tried on each term.
(define (rules->strategy rules)
  (let ((index (let group ((rules rules))
                 (if (null? rules)
                     '()
                     (let ((head (left-of (car rules))))
                       (let-values (((alike others)
                                     (partition (lambda (rule) (same-operator? (left-of rule) head)) rules)))
                         (cons (cons (operator-of head) (apply choice (map rule->strategy alike)))
                               (group others))))))))
    (lambda (t)
      (let ((entry (and (application? t) (assq (operator-of t) index))))
        (and entry ((cdr entry) t))))))

(define (rule-set data) (rules->strategy (read-rules data)))

;;; The lexicographic path ordering. The precedence lists operators from greatest to least.

(define (path-ordering precedence)
  (define (outranks? s t) (memq (operator-of t) (cdr (memq (operator-of s) precedence))))
  (define (lexically-greater? ss ts)
    (and (pair? ss)
         (if (term=? (car ss) (car ts))
             (lexically-greater? (cdr ss) (cdr ts))
             (greater? (car ss) (car ts)))))
  (define (greater? s t)
    (cond ((variable? s) #f)
          ((variable? t) (occurs? t s))
          ((any (lambda (operand) (or (term=? operand t) (greater? operand t))) (operands-of s)) #t)
          (else (and (if (same-operator? s t)
                         (lexically-greater? (operands-of s) (operands-of t))
                         (outranks? s t))
                     (every (lambda (operand) (greater? s operand)) (operands-of t))))))
  greater?)

;;; Completion

;; Visits each subterm that is not a variable, with a procedure that puts another in its place.
(define (fold-subterms combine seed t)
  (let visit ((t t) (replace (lambda (new) new)) (seed seed))
    (if (application? t)
        (let walk ((rest (operands-of t)) (passed '()) (seed (combine t replace seed)))
          (define (replace-operand new)
            (replace (make-application (operator-of t) (fold cons (cons new (cdr rest)) passed))))
          (if (null? rest)
              seed
              (walk (cdr rest) (cons (car rest) passed) (visit (car rest) replace-operand seed))))
        seed)))

(define (critical-pairs outer inner)
  (let ((inner (rename-apart inner)))
    (fold-subterms (lambda (subterm replace pairs)
                     (let ((bindings (unify subterm (left-of inner) '())))
                       (if bindings
                           (cons (map-sides (lambda (side) (substitute bindings side))
                                            (make-rule (right-of outer) (replace (right-of inner))))
                                 pairs)
                           pairs)))
                   '()
                   (left-of outer))))

(define (orient greater? equation)
  (let ((left (left-of equation)) (right (right-of equation)))
    (cond ((greater? left right) equation)
          ((greater? right left) (make-rule right left))
          (else (error "The equation has no direction:" (term->datum left) (term->datum right))))))

;; The agenda is a list of (size . equation), smallest first.
(define (schedule equation agenda)
  (let ((size (rule-size equation)))
    (let insert ((agenda agenda))
      (if (or (null? agenda) (< size (caar agenda)))
          (cons (cons size equation) agenda)
          (cons (car agenda) (insert (cdr agenda)))))))

(define (normalizer rules) (innermost (rules->strategy rules)))

(define (trivial? equation) (term=? (left-of equation) (right-of equation)))

;; Returns the new rules, and the equations that must be considered because of them.
(define (add-rule new rules)
  (let ((reduce (somewhere (rule->strategy new))))
    (let-values (((collapsed kept) (partition (lambda (rule) (reduce (left-of rule))) rules)))
      (let* ((normalize (normalizer (cons new kept)))
             (kept (map (lambda (rule) (make-rule (left-of rule) (normalize (right-of rule)))) kept))
             (overlaps (append-map (lambda (rule) (append (critical-pairs new rule) (critical-pairs rule new))) kept)))
        (let-values (((joined open)
                      (partition trivial?
                                 (map (lambda (equation) (map-sides normalize equation))
                                      (append collapsed (critical-pairs new new) overlaps)))))
          (values (cons new kept) open))))))

(define (complete precedence equations)
  (let ((greater? (path-ordering precedence)))
    (let next ((agenda (fold schedule '() equations)) (rules '()) (normalize (normalizer '())))
      (if (null? agenda)
          rules
          (let ((equation (map-sides normalize (cdar agenda))))
            (if (trivial? equation)
                (next (cdr agenda) rules normalize)
                (let-values (((rules open) (add-rule (orient greater? equation) rules)))
                  (next (fold schedule (cdr agenda) open) rules (normalizer rules)))))))))

;;; Rule sets

(define group-axioms
  (read-rules '(((* e x) = x)
                ((* (inverse x) x) = e)
                ((* (* x y) z) = (* x (* y z))))))

(define square-symmetries
  (read-rules '(((turn (turn (turn (turn x)))) = x)
                ((flip (flip x)) = x)
                ((flip (turn (flip (turn x)))) = x))))

(define sort-numerals
  (innermost
   (rule-set '(((add zero y) -> y)
               ((add (next x) y) -> (next (add x y)))
               ((times zero y) -> zero)
               ((times (next x) y) -> (add y (times x y)))
               ((at-most zero y) -> true)
               ((at-most (next x) zero) -> false)
               ((at-most (next x) (next y)) -> (at-most x y))
               ((sort nil) -> nil)
               ((sort (cons x xs)) -> (insert x (sort xs)))
               ((insert x nil) -> (cons x nil))
               ((insert x (cons y ys)) -> (place (at-most x y) x y ys))
               ((place true x y ys) -> (cons x (cons y ys)))
               ((place false x y ys) -> (cons y (insert x ys)))))))

(define disjunctive-form
  (chain (bottom-up (try (rule-set '(((implies x y) -> (or (not x) y))))))
         (top-down (repeat (rule-set '(((not (not x)) -> x)
                                       ((not (and x y)) -> (or (not x) (not y)))
                                       ((not (or x y)) -> (and (not x) (not y)))))))
         (outermost (rule-set '(((and x x) -> x)
                                ((or x x) -> x)
                                ((and x (or y z)) -> (or (and x y) (and x z)))
                                ((and (or x y) z) -> (or (and x z) (and y z))))))))

(define (fold-constants t)
  (and (application? t)
       (every number? (operands-of t))
       (case (operator-of t)
         ((+) (apply + (operands-of t)))
         ((*) (apply * (operands-of t)))
         (else #f))))

(define (derive-number t)
  (and (application? t) (eq? (operator-of t) 'derive) (number? (car (operands-of t))) 0))

(define differentiate
  (chain (lambda (t) (term 'derive t))
         (top-down (try (choice derive-number
                                (rule-set '(((derive t) -> 1)
                                            ((derive (+ x y)) -> (+ (derive x) (derive y)))
                                            ((derive (* x y)) -> (+ (* (derive x) y) (* x (derive y))))
                                            ((derive (sin x)) -> (* (cos x) (derive x)))
                                            ((derive (cos x)) -> (* (* -1 (sin x)) (derive x))))))))
         (innermost (choice fold-constants
                            (rule-set '(((+ 0 x) -> x)
                                        ((+ x 0) -> x)
                                        ((+ x x) -> (* 2 x))
                                        ((* 0 x) -> 0)
                                        ((* x 0) -> 0)
                                        ((* 1 x) -> x)
                                        ((* x 1) -> x)))))))

;;; Generated terms

(define state 19700101)

(define (random-below limit)
  (set! state (modulo (* state 48271) 2147483647))
  (modulo state limit))

(define (pick choices) (list-ref choices (random-below (length choices))))

(define (generate count make)
  (do ((i 0 (+ i 1)) (made '() (cons (make) made))) ((= i count) made)))

;; The signature is a list of (operator arity).
(define (random-term signature leaves depth)
  (if (zero? depth)
      (datum->term (pick leaves))
      (let ((entry (pick signature)))
        (make-application (car entry)
                          (generate (cadr entry) (lambda () (random-term signature leaves (- depth 1))))))))

(define (random-numerals count)
  (fold (lambda (numeral rest) (term 'cons numeral rest))
        (term 'nil)
        (generate count (lambda () (random-term '((add 2) (times 2) (next 1)) '((next zero) (next (next zero))) 2)))))

;;; The report

(define (digest datum hash)
  (define (mix n hash) (modulo (+ (* hash 31) n) 1000000007))
  (cond ((pair? datum) (fold digest (mix 1 hash) datum))
        ((symbol? datum) (fold mix hash (map char->integer (string->list (symbol->string datum)))))
        (else (mix datum hash))))

;; Each trial returns some terms. The line gives their size and digest, and the rewrites made.
(define (report name trial)
  (set! rewrites 0)
  (let next ((left (* 2 (square workload))) (size 0) (hash 0))
    (if (zero? left)
        (begin (write (list name size hash rewrites))
               (newline))
        (let ((results (trial)))
          (next (- left 1) (fold + size (map term-size results)) (fold digest hash (map term->datum results)))))))

(define (word-problems precedence equations signature leaves depth)
  (lambda ()
    (let* ((rules (complete precedence equations))
           (normalize (normalizer rules)))
      (append (map left-of rules)
              (generate 12 (lambda () (normalize (random-term signature leaves depth))))))))

(report 'groups (word-problems '(inverse * e) group-axioms '((* 2) (* 2) (inverse 1)) '(a b c e) 5))
(report 'squares (word-problems '(flip turn) square-symmetries '((turn 1) (flip 1)) '(tile) 30))
(report 'sorting (lambda () (generate 3 (lambda () (sort-numerals (term 'sort (random-numerals 12)))))))
(report 'logic
        (lambda ()
          (generate 20 (lambda () (disjunctive-form (random-term '((and 2) (or 2) (implies 2) (not 1)) '(p q r s) 3))))))
(report 'calculus
        (lambda ()
          (generate 10 (lambda ()
                        (differentiate (differentiate (random-term '((+ 2) (* 2) (sin 1) (cos 1)) '(t t 2 3) 4)))))))
