;;; Making and comparing sets. A set's members are "ranges": a bytevector that only the
;;; %ranges primitives read. Finding those of a Unicode class takes a scan of all characters,
;;; so it waits until they are needed, and testing for a member doesn't need them.

(define-record-type <char-set>
  (make-char-set class ranges)
  set?
  (class set-class)
  (ranges known-ranges remember-ranges!))

(define-check check-set set? "a char-set")

(define (ranges->set ranges)
  (make-char-set #f ranges))

(define (ranges-of who set)
  (check-set who set)
  (unless (known-ranges set)
    (remember-ranges! set (%character-class-ranges (set-class set))))
  (known-ranges set))

;; Whether `value` is a set of characters.
(define (char-set? value)
  (set? value))

;; Whether `char` is in `set`.
(define (char-set-contains? set char)
  (check-set 'char-set-contains? set)
  (check-char 'char-set-contains? char)
  (let ((class (set-class set)))
    (if class
        (%character-class-contains? class char)
        (%ranges-contain? (known-ranges set) char))))

;; How many characters are in `set`.
(define (char-set-size set)
  (%ranges-size (ranges-of 'char-set-size set)))

(define (neighbours-satisfy? who related? sets)
  (let loop ((all (map (lambda (set) (ranges-of who set)) sets)))
    (or (null? all)
        (null? (cdr all))
        (and (related? (car all) (cadr all))
             (loop (cdr all))))))

;; Whether `sets` all have the same members.
(define (char-set= . sets)
  (neighbours-satisfy? 'char-set= equal? sets))

;; Whether each of `sets` is a subset of the next.
(define (char-set<= . sets)
  (neighbours-satisfy? 'char-set<=
                       (lambda (left right) (equal? (%ranges-union left right) right))
                       sets))

;; A hash of the members of `set`. It is below `bound`, unless that is 0 or left out.
(define-optional (char-set-hash set) ((bound 0))
  (check-count 'char-set-hash bound)
  (let ((hash (modulo (%equal-hash (ranges-of 'char-set-hash set) 0) #x100000000)))
    (if (= bound 0) hash (modulo hash bound))))

(define (chars->ranges who chars)
  (check-list who chars)
  (%string->ranges (list->string (map (lambda (char) (check-char who char) char) chars))))

(define (extend who base ranges)
  (ranges->set (%ranges-union (ranges-of who base) ranges)))

(define (extend-with-chars who base chars)
  (extend who base (chars->ranges who chars)))

;; The set of `chars`.
(define (char-set . chars)
  (ranges->set (chars->ranges 'char-set chars)))

;; A new set with the members of `set`.
(define (char-set-copy set)
  (check-set 'char-set-copy set)
  (make-char-set (set-class set) (known-ranges set)))

;; The set of the characters in the list `chars`, and those of `base`.
(define-optional (list->char-set chars) ((base char-set:empty))
  (extend-with-chars 'list->char-set base chars))

;; The set of the characters in `text`, and those of `base`.
(define-optional (string->char-set text) ((base char-set:empty))
  (check-string 'string->char-set text)
  (extend 'string->char-set base (%string->ranges text)))

;; The set of the characters whose code points are from `start` up to `end`, and those of `base`.
;; Every character is supported, so `strict?` changes nothing.
(define-optional (ucs-range->char-set start end) ((strict? #f) (base char-set:empty))
  (check-count 'ucs-range->char-set start end)
  (check-index 'ucs-range->char-set start 0 end)
  (extend 'ucs-range->char-set base (%interval->ranges start end)))

;; The set that a string, a character or a set stands for.
(define (->char-set value)
  (cond ((set? value) value)
        ((string? value) (string->char-set value))
        ((char? value) (char-set value))
        (else (%wrong-type '->char-set "a string, a character or a char-set" value))))
