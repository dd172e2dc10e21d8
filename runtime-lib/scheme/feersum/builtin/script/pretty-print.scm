;; Printing data as code is laid out. A datum goes on one line if it fits. If it doesn't, its items
;; go on several, and each of them is treated in the same way:
;;
;;   (define (f x)            (procedure first        (1 2 3 4 5
;;     body)                             second)       6 7 8)

;; (pretty-line-length)
;; The parameter that holds how many columns `pretty-print` may fill. It starts as 79.
(define pretty-line-length
  (make-sandbox-parameter 79 (lambda (columns) (check-count 'pretty-line-length columns) columns)))

;; Writes the object so that `read` gives it back, on indented lines that fit in the
;; `pretty-line-length` if they can, and ends the last line. It is also named `pp`.
(define-optional (pretty-print object) ((port (current-output-port)))
  (check-output 'pretty-print port)
  (if (circular? object)
      (write object port)
      (lay-out object (pretty-line-length) port))
  (newline port))

;; Brent's algorithm, along each path down from the object.
(define (circular? object)
  (let walk ((object object) (mark #f) (steps 1) (stride 1))
    (define (leads-back? part)
      (if (= steps stride)
          (walk part object 1 (* 2 stride))
          (walk part mark (+ steps 1) stride)))
    (cond ((pair? object)
           (or (eq? object mark) (leads-back? (car object)) (leads-back? (cdr object))))
          ((vector? object) (or (eq? object mark) (ormap leads-back? (vector->list object))))
          (else #f))))

;; The quotation mark that can stand for the start of a list such as `(quote x)`, or #f.
(define (abbreviation-of object)
  (and (pair? object) (pair? (cdr object)) (null? (cddr object))
       (case (car object)
         ((quote) "'")
         ((quasiquote) "`")
         ((unquote) (and (not (starts-with-at-sign? (cadr object))) ","))
         ((unquote-splicing) ",@")
         (else #f))))

(define (starts-with-at-sign? object)
  (and (symbol? object) (char=? (string-ref (text-of write object) 0) #\@)))

;; How many operands stay on the line of a keyword whose other operands are a body, or #f.
(define (heading-length form)
  (case (car form)
    ((begin case-lambda) 0)
    ((let) (if (and (pair? (cdr form)) (symbol? (cadr form))) 2 1))
    ((case define define-library define-record-type define-syntax define-values do fluid-let guard
      lambda let* let*-values let-syntax let-values letrec letrec* letrec-syntax library
      parameterize syntax-rules unless when with-syntax)
     1)
    ((receive syntax-case) 2)
    (else #f)))

(define (compound? object)
  (or (pair? object) (and (vector? object) (positive? (vector-length object)))))

;; The columns that are left of `room` once the object is on the line, or #f if it doesn't fit.
(define (room-after object room)
  (define (after-items items room)
    (cond ((not room) #f)
          ((null? items) room)
          ((pair? items) (after-items (cdr items) (room-after (car items) (- room 1))))
          (else (room-after items (- room 3)))))
  (cond ((negative? room) #f)
        ((abbreviation-of object)
         => (lambda (mark) (room-after (cadr object) (- room (string-length mark)))))
        ((pair? object) (after-items object (- room 1)))
        ((compound? object) (after-items (vector->list object) (- room 2)))
        (else (let ((left (- room (string-length (text-of write object)))))
                (and (>= left 0) left)))))

(define (lay-out object width port)
  (define column 0)
  (define (put text)
    (write-string text port)
    (set! column (+ column (string-length text))))
  (define (start-line indentation)
    (newline port)
    (set! column 0)
    (put (make-string indentation #\space)))

  ;; `closers` is how many parentheses will follow the object on its last line.
  (define (fits? object closers)
    (room-after object (- width column closers)))

  (define (print object closers)
    (cond ((abbreviation-of object) => (lambda (mark) (put mark) (print (cadr object) closers)))
          ((not (compound? object)) (put (text-of write object)))
          (else
           ;; Breaking lines gains nothing once even their indentation is too wide.
           (let ((is-flat? (or (>= column width) (fits? object closers)))
                 (items (if (pair? object) object (vector->list object))))
             (put (if (pair? object) "(" "#("))
             (let-values (((together indentation)
                           (if is-flat? (values +inf.0 #f) (style-of items (pair? object)))))
               (print-items items together indentation (+ closers 1)))
             (put ")")))))

  ;; How many items go on the first line, and the column of the others. The first is #f if each
  ;; line is to hold as many as fit.
  (define (style-of items may-be-code?)
    (define has-operator? (and may-be-code? (symbol? (car items))))
    (cond ((and has-operator? (heading-length items))
           => (lambda (count) (values (+ count 1) (+ column 1))))
          ((only-atoms? items) (values #f column))
          (has-operator?
           (let ((operands (+ column (string-length (text-of write (car items))) 1)))
             (if (<= (- operands column) (quotient (- width column) 4))
                 (values 2 operands)
                 (values 1 (+ column 1)))))
          (else (values 1 column))))

  (define (only-atoms? items)
    (if (pair? items)
        (and (not (compound? (car items))) (only-atoms? (cdr items)))
        (not (compound? items))))

  (define (print-items items together indentation closers)
    (let next ((items items) (index 0))
      (let* ((is-tail? (not (pair? items)))
             (item (if is-tail? items (car items)))
             (is-last? (or is-tail? (null? (cdr items))))
             (closers (if is-last? closers 0)))
        (cond ((zero? index))
              ((if together (< index together) (fits? item (+ closers (if is-tail? 3 1)))) (put " "))
              (else (start-line indentation)))
        (when is-tail? (put ". "))
        (print item closers)
        (unless is-last? (next (cdr items) (+ index 1))))))

  (print object 0))
