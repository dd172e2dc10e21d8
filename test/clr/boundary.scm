;; Writes land where C# would see them, and values cross unchanged. It prints only what is wrong.
(import (scheme base) (scheme char) (scheme write) (feersum builtin clr) (srfi 69) (srfi 132) (srfi 133)
        (only (rnrs hashtables) hashtable-copy)
        (only (clr System.GC) GetAllocatedBytesForCurrentThread GetTotalMemory)
        (only (clr System.Linq.Enumerable) Concat Contains Distinct Join Max OrderBy Select Sum ThenByDescending)
        (only (clr System.Text.Json.JsonSerializer) Serialize)
        (prefix (clr Boundary.Bus) Bus.) (prefix (clr Boundary.Frame) Frame.) (prefix (clr Boundary.IMovable) IMovable.)
        (prefix (clr Boundary.Mask) Mask.) (prefix (clr Boundary.Metres) Metres.) (prefix (clr Boundary.Sheet) Sheet.)
        (prefix (clr Boundary.Spot) Spot.) (prefix (clr Boundary.Tone) Tone.) (prefix (clr Boundary.Use) Use.)
        (prefix (clr System.Array) Array.) (prefix (clr System.Array Boundary.Spot) Spots.) (prefix (clr System.Array System.Char) Chars.)
        (prefix (clr System.Collections.ArrayList) Bag.) (prefix (clr System.Collections.IEnumerable) IEnumerable.)
        (prefix (clr System.Collections.IEnumerator) IEnumerator.)
        (prefix (clr System.Collections.Generic.HashSet System.Object) Set.)
        (prefix (clr System.Collections.Generic.List Boundary.Spot) Trail.) (prefix (clr System.Collections.Generic.List System.Action) Actions.)
        (prefix (clr Boundary.Stock) Stock.) (prefix (clr System.Collections.Generic.CollectionExtensions) Tables.)
        (prefix (clr System.Convert) Convert.) (prefix (clr System.Decimal) Decimal.) (prefix (clr System.Double) Double.)
        (prefix (clr System.Int32) Int32.) (prefix (clr System.Array System.Object) Objects.)
        (prefix (clr System.Runtime.CompilerServices.StrongBox (System.Array System.Object)) Keeper.)
        (prefix (clr System.Text.Json.Nodes.JsonArray) Nodes.)
        (prefix (clr System.IO.StringReader) Reader.) (prefix (clr System.Math) Math.) (prefix (clr System.Memory System.Char) Memory.)
        (prefix (clr System.Object) Object.) (prefix (clr System.Single) Single.) (prefix (clr System.String) String.)
        (prefix (clr System.Text.StringBuilder) Builder.) (prefix (clr System.Threading.Tasks.Task) Task.)
        (prefix (clr System.Threading.Tasks.TaskCompletionSource) Signal.))

(define-syntax check
  (syntax-rules (=> raises)
    ((_) #t)
    ((_ expression => expected more ...)
     (begin (compare 'expression (lambda () expression) 'expected) (check more ...)))
    ((_ expression raises message more ...)
     (check expression => (raised message) more ...))))

(define (compare expression thunk expected)
  (let ((actual (guard (error (#t (list 'raised (error-object-message error)))) (thunk))))
    (unless (equal? actual expected)
      (for-each write (list expression 'gave actual))
      (newline))))

;; Arrays are shared.
(define sheet (Sheet.new))
(define (numbers) (Sheet.Numbers sheet))
(check
 (begin (vector-set! (numbers) 0 9) (Use.Show (numbers))) => "Int32:9 Int32:1 Int32:2"
 (list (vector? (numbers)) (eq? (numbers) (numbers)) (vector-length (numbers)) (numbers)) => (#t #t 3 #(9 1 2))
 (list (vector->list (numbers) 1) (vector-copy (numbers) 2) (vector-append (numbers) #(0)) (vector-map - (numbers)))
 => ((1 2) #(2) #(9 1 2 0) #(-9 -1 -2))
 (list (vector-sort < (numbers)) (vector-merge < (numbers) (numbers)) (vector-fold + 0 (numbers))) => (#(1 2 9) #(9 1 2 9 1 2) 12)
 (begin (vector-sort! < (numbers)) (vector-reverse! (numbers)) (Use.Show (numbers))) => "Int32:9 Int32:2 Int32:1"
 (begin (vector-copy! (numbers) 1 (numbers) 0 2) (vector-copy (numbers))) => #(9 9 2)
 (begin (vector-fill! (numbers) 4 1) (vector-copy (numbers))) => #(9 4 4)
 (vector-sort > (Sheet.Large sheet) 0 9) => #(0 0 0 0 0 0 0 0 0)
 (vector-set! (numbers) 0 "x") raises "vector-set!: this vector is a .NET Int32[]: expected Int32, given \"x\""
 (vector-copy! (numbers) 0 #(1 2.5)) raises "vector-copy!: this vector is a .NET Int32[]: expected Int32, given 2.5"
 (vector-ref (numbers) 3) raises "vector-ref: expected an index that is not negative and is below 3, given"
 (numbers) => #(9 4 4)
 (hash-table-ref/default (alist->hash-table '((#(9 4 4) . found))) (numbers) #f) => found
 (let ((port (open-output-string))) (write (list (Sheet.Rows sheet) (Sheet.Mixed sheet)) port) (get-output-string port))
 => "(#(#(1) #(2 3)) #(1 \"two\" #f #f))"
 (list (Sheet.Names sheet) (vector->string (Sheet.Letters sheet))) => (#("b" #f "a") "hi")
 (begin (vector-set! (vector-ref (Sheet.Rows sheet) 1) 0 8) (Sheet.Rows sheet)) => #(#(1) #(8 3))
 (begin (vector-set! (Sheet.Mixed sheet) 0 "one") (Use.Show (Sheet.Mixed sheet))) => "String:one String:two : Boolean:False"
 (begin (vector-set! (Sheet.Reals sheet) 0 #\a) (Use.Show (Sheet.Reals sheet))) => "Char:a Double:2.5"
 (let ((mixed (Sheet.Mixed (Sheet.new)))) (vector-copy! mixed 1 mixed 0 3) (Use.Show mixed)) => "Int32:1 Int32:1 String:two :"
 (let ((array (clr-cast Objects.typeof #(a b)))) (eq? array (Keeper.Value (Keeper.new array)))) => #t
 (eq? (Sheet.Mixed sheet) (Use.Same (Sheet.Mixed sheet))) => #t
 (let ((own (vector 1 2))) (eq? own (Use.Same own))) => #t
 (Use.Lend (lambda (cell) (vector-set! cell 0 5))) => 5
 (begin (Array.Sort (numbers)) (numbers)) => #(4 4 9)
 (list (Use.Total (numbers)) (Sum (numbers)) (clr->list (Concat (numbers) '(a)))) => (17 17 (4 4 9 a))
 (Use.Unsigned (Use.Negate (numbers))) raises "Use.Unsigned: expected UInt32, given -4, which doesn't fit"
 (let ((before (GetAllocatedBytesForCurrentThread)))
   (do ((i 0 (+ i 1))) ((= i 100)) (vector-ref (Sheet.Large sheet) i))
   (< (- (GetAllocatedBytesForCurrentThread) before) 100000))
 => #t)

;; What a member stores in the copy of a list or a vector is copied back.
(define (after-start start-work finish)
  (let* ((buffer (vector 1 2)) (start (Signal.new)) (work (start-work buffer (Signal.Task start))))
    (Task.ContinueWith (Task.Delay 5) (lambda (delay) (Signal.SetResult start)))
    (finish work)
    buffer))
(check
 (let ((own (vector 1 2))) (list (eq? own (Use.Negate own)) own)) => (#t #(-1 -2))
 (let ((items (list 3 1 2))) (Use.Sort items) items) => (1 2 3)
 (let ((rows (list (vector 1) (vector 2)))) (Use.Corner rows) rows) => (#(1) #(9))
 (let ((own (vector 1))) (guard (error (#t own)) (Use.FillAndFail own))) => #(9)
 (after-start Use.FillLater clr-await) => #(7 7)
 (after-start Use.FillLater Task.Wait) => #(7 7)
 (after-start Use.ClearLater clr-await) => #(0 2)
 (Use.Grow (vector 1)) raises "Use.Grow: it changed the length of its copy of #(1); give it a List<Int32> to change"
 (Memory.new (vector #\a))
 raises "Memory<Char>.new: writes to this Memory<Char> would reach only a copy of the vector; make an array of it with clr-cast"
 (let ((buffer (clr-cast Chars.typeof (make-vector 2 #\-)))) (clr-await (Reader.ReadAsync (Reader.new "ok") (Memory.new buffer))) buffer)
 => #(#\o #\k))

;; A struct is changed where it lies, and copied where C# would copy it.
(define-syntax origin (syntax-rules () ((_) (Sheet.Origin sheet))))
(define evaluations 0)
(define (counted value) (set! evaluations (+ evaluations 1)) value)
(check
 (begin (Spot.set-X! (Sheet.Origin (counted sheet)) 5) (Spot.Move (origin) 1) (Spot.set-X! (Sheet.Cursor sheet) 2)
        (Spot.Move (Frame.Corner (Sheet.Frame (counted sheet))) 3) (Spot.set-X! (Frame.Middle (Sheet.Frame sheet)) 4)
        (IMovable.Move (Sheet.Boxed sheet) 5) (Spot.Move (vector-ref (Sheet.Spots sheet) 0) 7) (Spot.set-X! (Spots.Item (Sheet.Spots sheet) 1) 8)
        (list evaluations (Sheet.ToString sheet)))
 => (2 "<6> <2> <3> <4> <5> <7> <8>")
 (let ((copy (origin))) (Spot.set-X! copy 0) (Spot.Move (Sheet.Cursor sheet) 1) (list (Spot.X (origin)) (Spot.X (Sheet.Cursor sheet)))) => (6 2)
 (let ((trail (Trail.new (list (Spot.new))))) (Spot.set-X! (Trail.Item trail 0) 9) (Spot.X (Trail.Item trail 0))) => 9
 (Spot.set-X! (Sheet.Computed sheet) 1) raises "Spot.set-X!: this changes only a copy of the struct that Sheet.Computed gives, which can't be stored back"
 (Spot.set-X! (Sheet.Fixed sheet) 1) raises "Spot.set-X!: this changes only a copy of the struct that Sheet.Fixed gives, which can't be stored back"
 (begin (Spot.Move (Sheet.Anchor sheet) 1) (let ((moved (Spot.X (origin)))) (Spot.Move (origin) -1) moved)) => 7
 (let ((spot (Spot.new)) (set (Set.new)))
   (for-each (lambda (x) (Spot.set-X! spot x) (Set.Add set spot)) '(1 2 3))
   (for-each (lambda (item) (Spot.Move item 1)) (clr->list set))
   (map Spot.X (clr->list set)))
 => (1 2 3)
 (let ((spot (Spot.new))) (Use.Nudge spot) (apply Use.Nudge (list spot)) (IMovable.Move spot 5) (apply IMovable.Move (list spot 5)) (Spot.X spot)) => 10
 (let ((box (clr-cast IMovable.typeof (Spot.new)))) (Use.Nudge box) (Spot.X box)) => 1
 (let ((cursor (IEnumerable.GetEnumerator (Trail.new (list (origin)))))) (Use.Advance cursor) (Spot.X (IEnumerator.Current cursor))) => 6)

;; A procedure is one delegate, which still sees the parameters of each place that handed it over.
(define mode (make-parameter 'plain))
(define heard '())
(define (hear) (set! heard (cons (mode) heard)))
(define (heard-after prepare)
  (let ((bus (Bus.new)))
    (set! heard '())
    (prepare bus)
    (Bus.Publish bus)
    (reverse heard)))
(define-syntax in (syntax-rules () ((_ name body) (parameterize ((mode 'name)) body))))
(check
 (Use.AreEqual hear hear) => #t
 (heard-after (lambda (bus) (Bus.Subscribe bus hear) (Bus.Unsubscribe bus hear))) => ()
 (heard-after (lambda (bus) (in a (Bus.Subscribe bus hear)) (in b (Bus.Subscribe bus hear)) (Bus.Subscribe bus hear))) => (a b plain)
 (heard-after (lambda (bus) (Bus.Subscribe bus hear) (in b (Bus.Unsubscribe bus hear)))) => ()
 (heard-after (lambda (bus) (in a (Bus.Subscribe bus hear)) (in b (Bus.add-Rang! bus hear)) (in c (Bus.Unsubscribe bus hear)))) => (b)
 (let ((actions (Actions.new)))
   (in a (Actions.Add actions hear))
   (in b (Actions.Add actions hear))
   (list (Actions.Contains actions hear) (Actions.Remove actions hear) (Actions.Remove actions hear) (Actions.Remove actions hear)))
 => (#t #t #t #f)
 (let ((nodes (Nodes.new)) (seen '()))
   (define (note node) (set! seen (cons (mode) seen)) #f)
   (Nodes.Add nodes 1)
   (Nodes.RemoveAll nodes note)
   (in a (Nodes.RemoveAll nodes note))
   seen)
 => (a plain)
 (do ((i 0 (+ i 1))) ((= i 200) (< (GetTotalMemory #t) 100000000))
   (parameterize ((mode (make-bytevector 1000000))) (Use.AreEqual hear hear)))
 => #t)

;; A number goes back as what it was.
(define prices (map Decimal.Parse '("19.99" "20.00" "1.50" "7")))
(define (dearest prices)
  (let loop ((rest prices) (best 0))
    (cond ((null? rest) (Builder.ToString (Builder.Append (Builder.new) best)))
          (else (loop (cdr rest) (if (> (- (car rest) best) 0) (car rest) best))))))
(define (after-indexing n)
  (make-vector n)
  (let loop ((turn 0) (kept n))
    (if (< turn 3)
        (loop (+ turn 1) (if (> turn kept) turn kept))
        (list (Use.Number n) (Use.Number kept) (Use.Number (abs n)) (Use.Number (+ n 0))))))
(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(check
 prices => (1999/100 20 3/2 7)
 (Use.Show prices) => "Decimal:19.99 Decimal:20.00 Decimal:1.50 Decimal:7"
 (map (lambda (price) (Use.Number price)) prices) => ("decimal 19.99" "decimal 20.00" "decimal 1.50" "decimal 7")
 (list (dearest prices) (dearest (cdr prices)) (Use.Show (list-sort < (append prices (make-list 8 0)))))
 => ("20.00" "20.00" "Int64:0 Int64:0 Int64:0 Int64:0 Int64:0 Int64:0 Int64:0 Int64:0 Decimal:1.50 Decimal:7 Decimal:19.99 Decimal:20.00")
 (String.Format "{0} {1} {2} {2:F2}" (* 2 (car prices)) (Decimal.Add (list-ref prices 2) (list-ref prices 2)) 1/3) => "39.98 3.00 1/3 0.33"
 (list (vector-ref #(0 1 2 3 4 5 6 seven) (list-ref prices 3)) (Math.Pow (cadr prices) 2) (Math.Max (cadr prices) 2.5)) => (seven 400.0 20.0)
 (after-indexing (cadr prices)) => ("decimal 20.00" "decimal 20.00" "decimal 20.00" "long")
 (list (Contains prices 20) (clr->list (Distinct (list 20 (cadr prices) 1/3 1/3))) (clr->list (Join prices '(3/2 20) values values list)))
 => (#t (20 1/3) ((20 20) (3/2 3/2)))
 (list (String.Format "{0:E3}" (* 662607015 (expt 10 -42))) (Math.Sign (expt 10 -30))) => ("6.626E-034" 1)
 (String.Substring "\x1F600;" 1) raises "Half of a surrogate pair is not a character. (Parameter 'value')"
 (list (Convert.ChangeType 1/3 Double.typeof) (Convert.ChangeType 2/3 Int32.typeof)) => (.3333333333333333 1)
 (clr->list (OrderBy (append prices (list 1/3 2.5 2 (expt 2 70))) values)) => (1/3 3/2 2 2.5 7 1999/100 20 1180591620717411303424)
 (clr->list (ThenByDescending (OrderBy '(1 3/2 2) integer?) values)) => (3/2 2 1)
 (let ((small (clr-cast Int32.typeof Tone.Dark)) (real (clr-cast Single.typeof 1/2)))
   (list (+ small 1) (* real 2) (Use.Number small) (Use.Number real) (Use.Number (+ small 0)) (Convert.ToString small 16)))
 => (0 1.0 "int" "float" "long" "ffffffff")
 (list (Math.Max (expt 2 63) 1) (Math.Min (expt 2 63) -1) (Math.Max (expt 10 20) 1) (Use.Wide 5000000000))
 => (9223372036854775808 -1 100000000000000000000 "double")
 (list (Use.Name (+ (expt 2 63) 1)) (Use.TypeOf (Convert.ToUInt64 Mask.Top))) => ("Low, Top" "UInt64:9223372036854775808")
 (Use.Defaults) => "7 64 Dark 5"
 (let ((length (Metres.new 3))) (list (Use.Number length) (Use.Real length) (Use.Link length))) => ("int" "3" "length:3")
 (list (IMovable.ToString (origin)) (IMovable.Equals (origin) (origin))) => ("<6>" #t))

(define (json value)
  (string-map (lambda (c) (if (char=? c #\") #\' c)) (Serialize value)))
(check
 (json (alist->hash-table `(("a" . ,(cadr prices))))) => "{'a':20.00}"
 (json (vector (make-point 1.5 '(a)) (expt 2 70) (list-ref prices 2) (Sheet.Mixed sheet))) => "[{'x':1.5,'y':['a']},1180591620717411303424,1.50,['one','two',null,false]]"
 (json (Select '(1) (lambda (x) (make-point x (make-hash-table))))) => "[{'x':1,'y':{}}]"
 (map json (list '((a . 1) (b 2 3) (a . 4)) '((a (b . 1))) '((a 1)) (expt 2 70))) => ("{'a':1,'b':[2,3]}" "{'a':{'b':1}}" "[['a',1]]" "1180591620717411303424")
 (let () (define-record-type local (make-local n) local? (n local-n)) (json (make-local 1))) => "{'n':1}"
 (json '((0 . 0) (0 . 1))) raises "Two keys would both be \"0\" in JSON."
 (json (list car)) raises "#<procedure car> has no form in JSON.")

;; Hash tables and association lists are dictionaries.
(define (after change table . keys)
  (for-each (lambda (key) (change table key)) keys)
  (if (hash-table? table) (hash-table->alist table) table))
(define (caseless) (alist->hash-table '(("Tea" . 1)) string-ci=?))
(check
 (map Stock.Show (list (caseless) '((a . 1) ("b" . 2) (a . hidden)) '())) => ("[Tea, 1]" "[a, 1][b, 2]" "")
 (Stock.Untyped '((1 . "one") (#(2) . "two"))) => "one two"
 (Stock.Total (list '((a 1 2)) (alist->hash-table '((b 4))))) => 7
 (list (Stock.Count caseless) (Tables.GetValueOrDefault '((a . 1)) 'a)) => (1 1)
 (list (Stock.Kind '((a . 1))) (Stock.Kind '(1)) (Stock.Shape '((a . 1))) (Stock.Shape (caseless)))
 => ("dictionary" "object" "sequence" "dictionary")
 (after Stock.Add (make-hash-table) "a" "b" "a") => (("a" . 2) ("b" . 1))
 (after Stock.Add (make-hash-table eq?) "a" "b" "a") => ((a . 2) (b . 1))
 (after Stock.Add (caseless) "TEA" "Jam" "JAM") => (("Tea" . 2) ("Jam" . 2))
 (let ((table (caseless))) (Stock.Add table "Jam") (hash-table-ref table "jAM")) => 1
 (let ((table (make-hash-table (lambda (a b) (= (string-length a) (string-length b))) string-length)))
   (list (after Stock.Add table "a" "b" "cd") (hash-table-ref table "xy")))
 => ((("a" . 2) ("cd" . 1)) 1)
 (after Stock.Add (list (cons 'a 1) (cons 'a 5)) "a") => ((a . 2) (a . 5))
 (let ((lists (list (list 'b 2 1)))) (Stock.Sort lists) lists) => ((b 1 2))
 (after (lambda (table key) (guard (error (#t #f)) (Stock.RemoveAndFail table key))) (caseless) "tea") => ()
 (let* ((table (make-hash-table)) (start (Signal.new)) (adding (Stock.AddLater table (Signal.Task start))))
   (Signal.SetResult start)
   (clr-await adding)
   (hash-table->alist table))
 => (("late" . 1))
 (Stock.Add '((a . 1)) "b") raises "Stock.Add: it added or removed a key in its copy of ((a . 1)); give it a hash table to change"
 (Stock.Add '() "b") raises "Stock.Add: it added or removed a key in its copy of (); give it a hash table to change"
 (Stock.Add (hashtable-copy (caseless)) "b") raises "Stock.Add: it changed its copy of an immutable hash table"
 (Stock.Show '((a . 1) ("a" . 2))) raises "Stock.Show: \"a\" and another key would be the same in a dictionary"
 (Stock.Show '((#f . 1))) raises "Stock.Show: the key #f would be null in a dictionary"
 (Stock.Show '((a . b))) raises "Stock.Show: expected Int32, given b")

;; .NET compares lists by equal?.
(define (distinct . keys)
  (let ((set (Set.new)))
    (for-each (lambda (key) (Set.Add set key)) keys)
    (Set.Count set)))
(define (ring . items)
  (set-cdr! (list-tail items (- (length items) 1)) items)
  items)
(define (nest depth) (do ((depth depth (- depth 1)) (inner '() (list inner))) ((= depth 0) inner)))
(check
 (distinct (list 1 "a" (vector 2)) (list 1 (string #\a) (vector 2)) (list 1.0 "a" (vector 2))) => 2
 (distinct (ring 1 2) (ring 1 2 1 2) (ring 2 1)) => 2
 (distinct (nest 200000) (nest 200000) (nest 200001)) => 2)
