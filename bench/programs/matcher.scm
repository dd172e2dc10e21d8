;; Two backtracking matchers whose success and failure continuations are closures: regular
;; expressions over a generated log, and list patterns with segment variables over generated data.
(import (scheme base) (scheme char) (scheme cxr) (scheme write))

;; The work grows as the square of this number.
(define workload 1)

(define (fold combine seed items)
  (if (null? items) seed (fold combine (combine (car items) seed) (cdr items))))

(define (any? keep? items)
  (and (pair? items) (or (keep? (car items)) (any? keep? (cdr items)))))

(define (join separator strings)
  (fold (lambda (next joined) (string-append joined separator next)) (car strings) (cdr strings)))

;;; The syntax of regular expressions

(define (word-char? c) (or (char-alphabetic? c) (char-numeric? c) (char=? c #\_)))

(define (complement test) (lambda (c) (not (test c))))

(define named-classes
  `((#\d . ,char-numeric?)
    (#\w . ,word-char?)
    (#\s . ,char-whitespace?)
    (#\D . ,(complement char-numeric?))
    (#\W . ,(complement word-char?))
    (#\S . ,(complement char-whitespace?))))

;; Returns the syntax tree and the number of groups.
(define (parse-regex source)
  (define position 0)
  (define groups 0)
  (define (peek) (and (< position (string-length source)) (string-ref source position)))
  (define (next!)
    (let ((c (or (peek) (error "The expression ends too soon:" source))))
      (set! position (+ position 1))
      c))
  (define (accept! c) (and (eqv? (peek) c) (next!)))
  (define (expect! c) (unless (accept! c) (error "A character is missing:" c source)))
  (define (digit c) (- (char->integer c) (char->integer #\0)))
  (define (number)
    (let more ((value #f))
      (if (and (peek) (char-numeric? (peek)))
          (more (+ (* 10 (or value 0)) (digit (next!))))
          value)))
  (define (alternation)
    (let ((first (sequence)))
      (if (accept! #\|) `(either ,first ,(alternation)) first)))
  (define (sequence)
    (let more ((parts '()))
      (if (memv (peek) '(#f #\| #\)))
          `(sequence ,@(reverse parts))
          (more (cons (quantified (atom)) parts)))))
  (define (quantified tree)
    (define (repeat least most) (list (if (accept! #\?) 'lazy 'greedy) least most tree))
    (cond ((accept! #\*) (repeat 0 #f))
          ((accept! #\+) (repeat 1 #f))
          ((accept! #\?) (repeat 0 1))
          ((accept! #\{)
           (let* ((least (or (number) 0))
                  (most (if (accept! #\,) (number) least)))
             (expect! #\})
             (repeat least most)))
          (else tree)))
  (define (atom)
    (let ((c (next!)))
      (case c
        ((#\.) `(class ,(lambda (c) (not (char=? c #\newline)))))
        ((#\^) '(line-start))
        ((#\$) '(line-end))
        ((#\[) `(class ,(if (accept! #\^) (complement (bracket)) (bracket))))
        ((#\() (let ((tree (group))) (expect! #\)) tree))
        ((#\\) (escape (next!)))
        (else `(literal ,c)))))
  (define (group)
    (cond ((not (accept! #\?))
           (set! groups (+ groups 1))
           (let ((index groups)) `(group ,index ,(alternation))))
          ((accept! #\=) `(ahead ,(alternation)))
          ((accept! #\!) `(not-ahead ,(alternation)))
          (else (expect! #\:) (alternation))))
  (define (escape c)
    (cond ((assv c named-classes) => (lambda (entry) `(class ,(cdr entry))))
          ((char-numeric? c) `(backreference ,(digit c)))
          ((char=? c #\b) '(boundary))
          (else `(literal ,c))))
  (define (bracket)
    (let more ((ranges '()))
      (if (accept! #\])
          (lambda (c) (any? (lambda (range) (char<=? (car range) c (cdr range))) ranges))
          (let* ((low (next!))
                 (high (if (accept! #\-) (next!) low)))
            (more (cons (cons low high) ranges))))))
  (let ((tree (alternation)))
    (when (peek) (error "A parenthesis is unmatched:" source))
    (values tree groups)))

;;; A text matcher takes the text, a position, the captures so far and two continuations. It
;;; calls either (succeed position captures fail) or (fail).

(define (match-nothing text at captures succeed fail) (succeed at captures fail))

(define (match-char test)
  (lambda (text at captures succeed fail)
    (if (and (< at (string-length text)) (test (string-ref text at)))
        (succeed (+ at 1) captures fail)
        (fail))))

(define (match-place test)
  (lambda (text at captures succeed fail)
    (let ((before (if (> at 0) (string-ref text (- at 1)) #\newline))
          (after (if (< at (string-length text)) (string-ref text at) #\newline)))
      (if (test before after) (succeed at captures fail) (fail)))))

(define (match-both first second)
  (lambda (text at captures succeed fail)
    (first text at captures
           (lambda (at captures fail) (second text at captures succeed fail))
           fail)))

(define (match-either first second)
  (lambda (text at captures succeed fail)
    (first text at captures succeed (lambda () (second text at captures succeed fail)))))

(define (match-repeat greedy? least most body)
  (lambda (text at captures succeed fail)
    (let repeat ((count 0) (at at) (captures captures) (fail fail))
      (define (again fail)
        (body text at captures
              (lambda (next captures fail)
                (if (and (= next at) (>= count least))
                    (fail)
                    (repeat (+ count 1) next captures fail)))
              fail))
      (cond ((< count least) (again fail))
            ((eqv? count most) (succeed at captures fail))
            (greedy? (again (lambda () (succeed at captures fail))))
            (else (succeed at captures (lambda () (again fail))))))))

(define-record-type <span> (make-span start end) span? (start span-start) (end span-end))

(define (match-group index body)
  (lambda (text start captures succeed fail)
    (body text start captures
          (lambda (end captures fail)
            (succeed end (cons (cons index (make-span start end)) captures) fail))
          fail)))

(define (captured text captures index)
  (cond ((assv index captures)
         => (lambda (entry) (substring text (span-start (cdr entry)) (span-end (cdr entry)))))
        (else "")))

(define (match-backreference index)
  (lambda (text at captures succeed fail)
    (let* ((wanted (captured text captures index))
           (end (+ at (string-length wanted))))
      (if (and (<= end (string-length text)) (string=? wanted (substring text at end)))
          (succeed end captures fail)
          (fail)))))

(define (match-ahead wanted? body)
  (lambda (text at captures succeed fail)
    (body text at captures
          (lambda (end captures retry) (if wanted? (succeed at captures fail) (fail)))
          (lambda () (if wanted? (fail) (succeed at captures fail))))))

(define (tree->matcher tree)
  (case (car tree)
    ((literal) (let ((wanted (cadr tree))) (match-char (lambda (c) (char=? c wanted)))))
    ((class) (match-char (cadr tree)))
    ((line-start) (match-place (lambda (before after) (char=? before #\newline))))
    ((line-end) (match-place (lambda (before after) (char=? after #\newline))))
    ((boundary) (match-place (lambda (before after) (not (eq? (word-char? before) (word-char? after))))))
    ((sequence)
     (let ((parts (reverse (map tree->matcher (cdr tree)))))
       (if (null? parts) match-nothing (fold match-both (car parts) (cdr parts)))))
    ((either) (match-either (tree->matcher (cadr tree)) (tree->matcher (caddr tree))))
    ((greedy lazy)
     (match-repeat (eq? (car tree) 'greedy) (cadr tree) (caddr tree) (tree->matcher (cadddr tree))))
    ((group) (match-group (cadr tree) (tree->matcher (caddr tree))))
    ((backreference) (match-backreference (cadr tree)))
    ((ahead not-ahead) (match-ahead (eq? (car tree) 'ahead) (tree->matcher (cadr tree))))
    (else (error "The tree is unknown:" tree))))

;;; Searching and replacing

(define-record-type <regex> (make-regex matcher groups) regex? (matcher regex-matcher) (groups regex-groups))

(define (regex source)
  (let-values (((tree groups) (parse-regex source)))
    (make-regex (match-group 0 (tree->matcher tree)) groups)))

;; Returns the captures of the leftmost match, or #f. Capture 0 is the whole match.
(define (search pattern text from)
  (and (<= from (string-length text))
       ((regex-matcher pattern) text from '()
                                (lambda (end captures fail) captures)
                                (lambda () (search pattern text (+ from 1))))))

(define (fold-matches combine seed pattern text)
  (let more ((from 0) (seed seed))
    (let ((captures (search pattern text from)))
      (if captures
          (let ((whole (cdr (assv 0 captures))))
            (more (max (span-end whole) (+ (span-start whole) 1)) (combine whole captures seed)))
          seed))))

(define (find-all pattern text)
  (define (groups-of captures)
    (do ((index (regex-groups pattern) (- index 1))
         (groups '() (cons (captured text captures index) groups)))
        ((negative? index) groups)))
  (reverse (fold-matches (lambda (whole captures found) (cons (groups-of captures) found)) '() pattern text)))

;; A template is a list of strings and group numbers.
(define (replace-all pattern template text)
  (let* ((port (open-output-string))
         (copied (fold-matches
                  (lambda (whole captures copied)
                    (write-string (substring text copied (span-start whole)) port)
                    (for-each (lambda (part)
                                (write-string (if (string? part) part (captured text captures part)) port))
                              template)
                    (span-end whole))
                  0 pattern text)))
    (write-string (substring text copied (string-length text)) port)
    (get-output-string port)))

;;; List patterns. (? name) matches one item, (? name test) one that passes the test, and
;;; (?? name) any run of items. A matcher takes a list and passes on what it leaves of it.

(define (tagged? tag form) (and (pair? form) (eq? (car form) tag)))

(define (item-constant constant)
  (lambda (items bindings succeed fail)
    (if (and (pair? items) (equal? (car items) constant))
        (succeed (cdr items) bindings fail)
        (fail))))

(define (item-variable name . tests)
  (lambda (items bindings succeed fail)
    (cond ((or (null? items) (any? (lambda (test) (not (test (car items)))) tests)) (fail))
          ((assq name bindings)
           => (lambda (known)
                (if (equal? (cdr known) (car items)) (succeed (cdr items) bindings fail) (fail))))
          (else (succeed (cdr items) (cons (cons name (car items)) bindings) fail)))))

;; A segment holds its items last first, so that growing it costs one pair.
(define-record-type <segment> (make-segment reversed) segment? (reversed segment-reversed))

(define (segment-items segment) (reverse (segment-reversed segment)))

(define (segment-variable name)
  (lambda (items bindings succeed fail)
    (let ((known (assq name bindings)))
      (if known
          (let compare ((wanted (segment-items (cdr known))) (items items))
            (cond ((null? wanted) (succeed items bindings fail))
                  ((and (pair? items) (equal? (car wanted) (car items))) (compare (cdr wanted) (cdr items)))
                  (else (fail))))
          (let grow ((taken '()) (items items))
            (succeed items
                     (cons (cons name (make-segment taken)) bindings)
                     (lambda () (if (null? items) (fail) (grow (cons (car items) taken) (cdr items))))))))))

(define (item-list parts)
  (lambda (items bindings succeed fail)
    (if (and (pair? items) (list? (car items)))
        (let walk ((parts parts) (inner (car items)) (bindings bindings) (fail fail))
          (cond ((pair? parts)
                 ((car parts) inner bindings
                              (lambda (inner bindings fail) (walk (cdr parts) inner bindings fail))
                              fail))
                ((null? inner) (succeed (cdr items) bindings fail))
                (else (fail))))
        (fail))))

(define (pattern->matcher pattern)
  (cond ((tagged? '? pattern) (apply item-variable (cdr pattern)))
        ((tagged? '?? pattern) (segment-variable (cadr pattern)))
        ((list? pattern) (item-list (map pattern->matcher pattern)))
        (else (item-constant pattern))))

(define (binding-values bindings)
  (fold (lambda (binding later)
          (cons (if (segment? (cdr binding)) (segment-items (cdr binding)) (cdr binding)) later))
        '()
        bindings))

;; The consequence gets the variables in order of appearance, and may decline by returning #f.
(define (rule pattern consequence)
  (let ((matcher (pattern->matcher pattern)))
    (lambda (datum succeed fail)
      (matcher (list datum) '()
               (lambda (rest bindings fail)
                 (let ((result (apply consequence (binding-values bindings))))
                   (if result (succeed result fail) (fail))))
               fail))))

(define (all-results query datum)
  (query datum (lambda (result more) (cons result (more))) (lambda () '())))

(define (simplify rules datum)
  (let ((datum (if (pair? datum) (map (lambda (part) (simplify rules part)) datum) datum)))
    (let try ((left rules))
      (if (null? left)
          datum
          ((car left) datum (lambda (result fail) (simplify rules result)) (lambda () (try (cdr left))))))))

;;; Generated text and data

(define state 8675309)

(define (random-below limit)
  (set! state (modulo (* state 48271) 2147483647))
  (modulo state limit))

(define (pick choices) (list-ref choices (random-below (length choices))))

(define (generate count make)
  (do ((i 0 (+ i 1)) (made '() (cons (make) made))) ((= i count) made)))

(define (random-word)
  (pick '("the" "level" "server" "rotor" "was" "waiting" "for" "a" "backup" "noon" "failed" "during" "restart")))

(define (random-numbers count low high)
  (generate count (lambda () (number->string (+ low (random-below (- high low)))))))

(define (random-phrase)
  (case (random-below 12)
    ((0) (join "." (random-numbers 4 0 300)))
    ((1) (string-append (join "@" (generate 2 random-word)) ".example"))
    ((2) (let* ((tag (pick '("b" "em" "code")))
                (inside (random-phrase)))
           (string-append "<" tag ">" inside "</" tag ">")))
    ((3) (string-append "\"" (join " " (generate 3 random-word)) "\""))
    ((4) (apply string-append (append (random-numbers 1 1 5000) '("ms"))))
    (else (random-word))))

(define (random-line)
  (let* ((date (join "-" (random-numbers 2 10 13)))
         (time (join ":" (random-numbers 3 10 24)))
         (level (pick '("INFO" "INFO" "WARN" "ERROR"))))
    (join " " `(,(string-append "1999-" date) ,time ,level ,@(generate (+ 4 (random-below 8)) random-phrase)))))

(define (random-formula depth)
  (if (or (zero? depth) (zero? (random-below 5)))
      (pick '(0 1 2 3 x y z))
      (let ((operator (pick '(+ + *))))
        (cons operator (generate (+ 2 (random-below 2)) (lambda () (random-formula (- depth 1))))))))

;;; The searches

(define searches
  (map (lambda (entry) (cons (car entry) (regex (cadr entry))))
       '((addresses "\\b(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)\\b")
         (mail "([a-z0-9._]+)@(\\w+(?:\\.\\w+)+)")
         (elements "<(\\w+)>(.*?)</\\1>")
         (stutters "\\b(\\w+)\\s+\\1\\b")
         (palindromes "\\b(\\w)(\\w)\\w?\\2\\1\\b")
         (alarms "^\\S+ (\\S+) (WARN|ERROR)(?!.*backup).*?(\\d+)(?=ms).*$")
         (quotations "\"([^\"]*ing)\\b[^\"]*\""))))

(define dates (regex "(\\d{4})-(\\d\\d)-(\\d\\d)"))

(define algebra
  (list (rule '((? operator) (? only)) (lambda (operator only) only))
        (rule '((? operator) (?? a) ((? operator) (?? b)) (?? c))
              (lambda (operator a b c) `(,operator ,@a ,@b ,@c)))
        (rule '(+ (?? a) 0 (?? b)) (lambda (a b) `(+ ,@a ,@b)))
        (rule '(* (?? a) 1 (?? b)) (lambda (a b) `(* ,@a ,@b)))
        (rule '(* (?? a) 0 (?? b)) (lambda (a b) 0))
        (rule `((? operator) (?? a) (? m ,number?) (?? b) (? n ,number?) (?? c))
              (lambda (operator a m b n c) `(,operator ,(if (eq? operator '+) (+ m n) (* m n)) ,@a ,@b ,@c)))
        (rule '(+ (?? a) (? term) (?? b) (? term) (?? c)) (lambda (a term b c) `(+ ,@a (* 2 ,term) ,@b ,@c)))))

(define repeated-runs
  (rule '((?? before) (? first) (?? run) (?? between) (? first) (?? run) (?? after))
        (lambda (before first run between after) (and (pair? run) (cons first run)))))

;;; The report

(define (digest datum hash)
  (define (mix n hash) (modulo (+ (* hash 31) n) 1000000007))
  (cond ((pair? datum) (digest (cdr datum) (digest (car datum) (mix 1 hash))))
        ((string? datum) (fold mix hash (map char->integer (string->list datum))))
        ((symbol? datum) (digest (symbol->string datum) hash))
        ((number? datum) (mix datum hash))
        (else (mix 2 hash))))

(define tallies '())

(define (tally! name results)
  (unless (assq name tallies)
    (set! tallies (cons (list name 0 0) tallies)))
  (let ((entry (assq name tallies)))
    (set-cdr! entry (list (+ (cadr entry) (length results)) (digest results (caddr entry))))))

(do ((batch 0 (+ batch 1))) ((= batch (* 3 (square workload))))
  (let ((text (join "\n" (generate 40 random-line))))
    (for-each (lambda (entry) (tally! (car entry) (find-all (cdr entry) text))) searches)
    (tally! 'dates (list (replace-all dates '(3 "/" 2 "/" 1) text))))
  (tally! 'formulas (generate 8 (lambda () (simplify algebra (random-formula 4)))))
  (tally! 'runs (all-results repeated-runs (generate 30 (lambda () (pick '(a c g t)))))))

(for-each (lambda (entry) (write entry) (newline)) (reverse tallies))
