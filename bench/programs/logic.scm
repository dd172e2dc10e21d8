;; A logic engine in the style of miniKanren, with interleaving search and disequality. It runs
;; relations over lists and binary numbers, colours a map, seats guests and finds terms of a type.
(import (scheme base) (scheme write))

(define workload 1)

(define (fold combine seed items)
  (if (null? items) seed (fold combine (combine (car items) seed) (cdr items))))

(define (range from to)
  (if (>= from to) '() (cons from (range (+ from 1) to))))

(define (at-most count items)
  (if (or (zero? count) (null? items))
      '()
      (cons (car items) (at-most (- count 1) (cdr items)))))

;;; Substitutions, as binary tries over the numbers of the variables

(define-record-type variable (make-variable index) variable? (index variable-index))

(define-record-type branch
  (make-branch term even odd)
  branch?
  (term branch-term)
  (even branch-even)
  (odd branch-odd))

(define unbound (list 'unbound))
(define no-bindings #f)
(define bare-branch (make-branch unbound #f #f))

(define (lookup variable bindings)
  (let descend ((index (variable-index variable)) (trie bindings))
    (cond ((not trie) unbound)
          ((zero? index) (branch-term trie))
          ((even? index) (descend (quotient index 2) (branch-even trie)))
          (else (descend (quotient index 2) (branch-odd trie))))))

(define (extend variable term bindings)
  (let descend ((index (variable-index variable)) (trie bindings))
    (let* ((trie (or trie bare-branch))
           (even (branch-even trie))
           (odd (branch-odd trie)))
      (cond ((zero? index) (make-branch term even odd))
            ((even? index) (make-branch (branch-term trie) (descend (quotient index 2) even) odd))
            (else (make-branch (branch-term trie) even (descend (quotient index 2) odd)))))))

(define (walk term bindings)
  (if (variable? term)
      (let ((found (lookup term bindings)))
        (if (eq? found unbound) term (walk found bindings)))
      term))

(define (occurs? variable term bindings)
  (let ((term (walk term bindings)))
    (if (pair? term)
        (or (occurs? variable (car term) bindings) (occurs? variable (cdr term) bindings))
        (eq? term variable))))

;; Returns the new bindings, and `added` with an equation for each binding that was made.
;; The second value is #f if the terms cannot be made equal.
(define (unify left right bindings added)
  (define (bind-variable variable term)
    (if (occurs? variable term bindings)
        (values bindings #f)
        (values (extend variable term bindings) (cons (cons variable term) added))))
  (let ((left (walk left bindings))
        (right (walk right bindings)))
    (cond ((eqv? left right) (values bindings added))
          ((variable? left) (bind-variable left right))
          ((variable? right) (bind-variable right left))
          ((and (pair? left) (pair? right))
           (let-values (((bindings added) (unify (car left) (car right) bindings added)))
             (if added
                 (unify (cdr left) (cdr right) bindings added)
                 (values bindings #f))))
          (else (values bindings #f)))))

;;; States. Each disequality is a list of equations that must not all come to hold.

(define-record-type state
  (make-state bindings disequalities next-index)
  state?
  (bindings state-bindings)
  (disequalities state-disequalities)
  (next-index state-next-index))

(define (unsettled equations bindings)
  (let loop ((equations equations) (bindings bindings) (added '()))
    (if (or (null? equations) (not added))
        added
        (let-values (((bindings added) (unify (caar equations) (cdar equations) bindings added)))
          (loop (cdr equations) bindings added)))))

;; Simplifies the disequalities and adds them to `kept`, or returns #f if one is violated.
(define (recheck disequalities bindings kept)
  (if (null? disequalities)
      kept
      (let ((remaining (unsettled (car disequalities) bindings)))
        (cond ((not remaining) (recheck (cdr disequalities) bindings kept))
              ((null? remaining) #f)
              (else (recheck (cdr disequalities) bindings (cons remaining kept)))))))

;;; Streams. A stream is empty, a state before a stream, or a thunk that returns a stream.

(define (interleave first second)
  (cond ((null? first) second)
        ((pair? first) (cons (car first) (interleave (cdr first) second)))
        (else (lambda () (interleave second (first))))))

(define (feed goal stream)
  (cond ((null? stream) '())
        ((pair? stream) (interleave (goal (car stream)) (feed goal (cdr stream))))
        (else (lambda () (feed goal (stream))))))

(define (take limit stream)
  (let loop ((count 0) (stream stream) (found '()))
    (cond ((or (eqv? count limit) (null? stream)) (reverse found))
          ((pair? stream) (loop (+ count 1) (cdr stream) (cons (car stream) found)))
          (else (loop count (stream) found)))))

;;; Goals, which take a state to a stream

(define (succeed state) (list state))
(define (fail state) '())
(define (both first second) (lambda (state) (feed second (first state))))
(define (either first second) (lambda (state) (interleave (first state) (second state))))

(define (constrained bindings disequalities state)
  (if disequalities
      (list (make-state bindings disequalities (state-next-index state)))
      '()))

(define (== left right)
  (lambda (state)
    (let-values (((bindings added) (unify left right (state-bindings state) '())))
      (cond ((not added) '())
            ((null? added) (list state))
            (else
             (constrained bindings (recheck (state-disequalities state) bindings '()) state))))))

(define (=/= left right)
  (lambda (state)
    (let ((bindings (state-bindings state)))
      (constrained bindings
                   (recheck `(((,left . ,right))) bindings (state-disequalities state))
                   state))))

(define (with-variable make-goal)
  (lambda (state)
    (let ((index (state-next-index state)))
      ((make-goal (make-variable index))
       (make-state (state-bindings state) (state-disequalities state) (+ index 1))))))

(define-syntax all
  (syntax-rules ()
    ((_) succeed)
    ((_ goal) goal)
    ((_ first second more ...) (all (both first second) more ...))))

(define-syntax conde
  (syntax-rules ()
    ((_) fail)
    ((_ (goal ...)) (all goal ...))
    ((_ (goal ...) clause ...) (either (all goal ...) (conde clause ...)))))

(define-syntax fresh
  (syntax-rules ()
    ((_ () goal ...) (all goal ...))
    ((_ (name more ...) goal ...) (with-variable (lambda (name) (fresh (more ...) goal ...))))))

;; A relation suspends when it is called, which gives the other branches their turn.
(define-syntax define-relation
  (syntax-rules ()
    ((_ (name parameter ...) goal ...)
     (define (name parameter ...)
       (lambda (state) (lambda () ((all goal ...) state)))))))

;; Fills in the term, and names its unknowns in the order in which they appear.
(define (reify term bindings)
  (define names '())
  (define (name-of variable)
    (cond ((assq variable names) => cdr)
          (else
           (let ((name (string->symbol (string-append "_" (number->string (length names))))))
             (set! names (cons (cons variable name) names))
             name))))
  (let copy ((term term))
    (let ((term (walk term bindings)))
      (cond ((variable? term) (name-of term))
            ((pair? term) (let ((head (copy (car term)))) (cons head (copy (cdr term)))))
            (else term)))))

(define (solve limit make-goal)
  (let ((query (make-variable 0)))
    (map (lambda (state) (reify query (state-bindings state)))
         (take limit ((make-goal query) (make-state no-bindings '() 1))))))

;; A limit of #f asks for every answer.
(define-syntax run
  (syntax-rules ()
    ((_ limit (name) goal ...) (solve limit (lambda (name) (all goal ...))))
    ((_ limit (name ...) goal ...)
     (run limit (query) (fresh (name ...) (== query (list name ...)) goal ...)))))

;;; Lists

(define-relation (appendo front back whole)
  (conde ((== front '()) (== back whole))
         ((fresh (head tail rest)
            (== front (cons head tail))
            (== whole (cons head rest))
            (appendo tail back rest)))))

(define-relation (selecto item items others)
  (conde ((== items (cons item others)))
         ((fresh (head tail rest)
            (== items (cons head tail))
            (== others (cons head rest))
            (selecto item tail rest)))))

(define (membero item items)
  (fresh (others) (selecto item items others)))

(define-relation (permuteo items shuffled)
  (conde ((== items '()) (== shuffled '()))
         ((fresh (head others tail)
            (== shuffled (cons head tail))
            (selecto head items others)
            (permuteo others tail)))))

(define (everyo relation items)
  (fold (lambda (item goal) (both goal (relation item))) succeed items))

(define (with-variables count make-goal)
  (let loop ((count count) (variables '()))
    (if (zero? count)
        (make-goal variables)
        (fresh (next) (loop (- count 1) (cons next variables))))))

(define (three-way-splits size)
  (run #f (front middle back)
    (fresh (rest)
      (appendo front rest (range 0 size))
      (appendo middle back rest))))

;; Relates a list that begins with balanced brackets to what follows them.
(define-relation (balancedo tokens rest)
  (conde ((== tokens rest))
         ((fresh (inside closing after)
            (== tokens `(open . ,inside))
            (balancedo inside closing)
            (== closing `(close . ,after))
            (balancedo after rest)))))

(define (bracketings pairs)
  (run #f (tokens)
    (with-variables (* 2 pairs) (lambda (blanks) (== tokens blanks)))
    (balancedo tokens '())))

;;; Arithmetic on words, which are lists of bits with the least significant first

(define (number->word number)
  (if (zero? number)
      '()
      (cons (remainder number 2) (number->word (quotient number 2)))))

(define (word->number word)
  (if (null? word) 0 (+ (car word) (* 2 (word->number (cdr word))))))

(define-relation (half-addero a b sum carry)
  (conde ((== a 0) (== b 0) (== sum 0) (== carry 0))
         ((== a 0) (== b 1) (== sum 1) (== carry 0))
         ((== a 1) (== b 0) (== sum 1) (== carry 0))
         ((== a 1) (== b 1) (== sum 0) (== carry 1))))

(define (full-addero carry-in a b sum carry-out)
  (fresh (partial first second)
    (half-addero a b partial first)
    (half-addero partial carry-in sum second)
    (half-addero first second carry-out 0)))

;; The three words have the same width, and the sum does not overflow.
(define-relation (addo carry xs ys sums)
  (conde ((== xs '()) (== ys '()) (== sums '()) (== carry 0))
         ((fresh (x y sum more-xs more-ys more-sums next)
            (== xs (cons x more-xs))
            (== ys (cons y more-ys))
            (== sums (cons sum more-sums))
            (full-addero carry x y sum next)
            (addo next more-xs more-ys more-sums)))))

;; Finds every x and y for which 2x + y is the total.
(define (ways-to-pay total)
  (map (lambda (words) (map word->number words))
       (run #f (x y)
         (fresh (shifted doubled)
           (== doubled (cons 0 shifted))
           (addo 0 doubled y (number->word total))
           (appendo shifted '(0) x)))))

;;; Puzzles

;; Each country is listed with those of its neighbours that come before it.
(define europe
  '((portugal) (spain portugal) (france spain) (belgium france) (luxembourg france belgium)
    (germany france belgium luxembourg) (netherlands belgium germany) (switzerland france germany)
    (italy france switzerland) (austria germany switzerland italy) (czechia germany austria)
    (poland germany czechia) (slovakia austria czechia poland) (hungary austria slovakia)
    (slovenia italy austria hungary) (croatia slovenia hungary)))

(define (colourings countries)
  (run #f (chart)
    (with-variables (length countries)
      (lambda (colours)
        (let ((table (map (lambda (country colour) (cons (car country) colour)) countries colours)))
          (define (colour-of name) (cdr (assq name table)))
          (all (== chart colours)
               (everyo (lambda (country)
                         (let ((colour (colour-of (car country))))
                           (all (everyo (lambda (other) (=/= colour (colour-of other)))
                                        (cdr country))
                                (membero colour '(red green blue gold)))))
                       countries)))))))

(define-relation (besideo a b row)
  (fresh (before after)
    (conde ((appendo before `(,a ,b . ,after) row))
           ((appendo before `(,b ,a . ,after) row)))))

(define-relation (aparto a b row)
  (fresh (first second rest)
    (conde ((== row (list first)))
           ((== row `(,first ,second . ,rest))
            (=/= (list first second) (list a b))
            (=/= (list first second) (list b a))
            (aparto a b (cons second rest))))))

(define friends '(ada ben cleo dev eve finn gus hana))

(define (seatings guests)
  (run #f (row)
    (with-variables (length guests) (lambda (seats) (== row seats)))
    (besideo 'ada 'eve row)
    (aparto 'ben 'cleo row)
    (aparto 'dev 'ada row)
    (permuteo guests row)))

;;; A type checker, which also runs backwards to find the terms that have a type

(define-relation (bindingo index context type)
  (fresh (innermost outer)
    (== context (cons innermost outer))
    (conde ((== index 'here) (== type innermost))
           ((fresh (previous)
              (== index `(up ,previous))
              (bindingo previous outer type))))))

(define-relation (typeo context term type)
  (conde ((fresh (index)
            (== term `(var ,index))
            (bindingo index context type)))
         ((fresh (body from to)
            (== term `(fn ,body))
            (== type `(-> ,from ,to))
            (typeo (cons from context) body to)))
         ((fresh (left right left-type right-type)
            (== term `(pair ,left ,right))
            (== type `(* ,left-type ,right-type))
            (typeo context left left-type)
            (typeo context right right-type)))
         ((fresh (whole other)
            (conde ((== term `(first ,whole)) (typeo context whole `(* ,type ,other)))
                   ((== term `(second ,whole)) (typeo context whole `(* ,other ,type))))))
         ((fresh (operator operand from)
            (== term `(call ,operator ,operand))
            (typeo context operator `(-> ,from ,type))
            (typeo context operand from)))))

(define (inhabitants limit type)
  (run limit (term) (typeo '() term type)))

(define (principal-types terms)
  (map (lambda (term) (car (run 1 (type) (typeo '() term type)))) terms))

;;; The report

(define (digest datum hash)
  (define (mix number hash) (modulo (+ (* hash 31) number) 1000003))
  (cond ((pair? datum) (digest (cdr datum) (digest (car datum) (mix 1 hash))))
        ((symbol? datum) (fold mix hash (map char->integer (string->list (symbol->string datum)))))
        ((number? datum) (mix datum hash))
        (else (mix 2 hash))))

(define (report title answers)
  (for-each display (list title ": " (length answers) " answers, checksum " (digest answers 0)))
  (newline))

(define effort (* workload workload))

(report "splits" (three-way-splits (* 10 workload)))
(report "brackets" (bracketings (+ 3 (quotient workload 3))))
(report "sums" (ways-to-pay (* 39 effort)))
(report "colourings" (colourings (at-most (+ 3 (quotient (* 3 workload) 4)) europe)))
(report "seatings" (seatings (at-most (+ 5 (quotient workload 4)) friends)))
(let ((terms (inhabitants (* 3 effort) '(-> (* a b) (* b a)))))
  (report "terms" terms)
  (report "types" (principal-types terms))
  (write (car terms))
  (newline))
