;; Members change fields, items and `ref` results where they lie. It prints only what is wrong.
(import (scheme base) (scheme write) (feersum builtin clr)
        (only (clr System.Array) Resize) (only (clr System.GC) GetAllocatedBytesForCurrentThread)
        (only (clr System.Threading.Interlocked) Add CompareExchange Exchange Increment)
        (only (clr System.Threading.Tasks.Parallel) For Invoke)
        (prefix (clr Places.Frozen) Frozen.) (prefix (clr Places.Heir) Heir.) (prefix (clr Places.Holder) Holder.)
        (prefix (clr Places.ICount) ICount.) (prefix (clr Places.Nest) Nest.) (prefix (clr Places.Tally) Tally.)
        (prefix (clr Places.Use) Use.)
        (prefix (clr System.Array Places.Tally) Tallies.) (prefix (clr System.Array System.Int32) Ints.)
        (prefix (clr System.Collections.IEnumerator) IEnumerator.) (prefix (clr System.Collections.IList) IList.)
        (prefix (clr System.Int32) Int32.) (prefix (clr System.Threading.SpinLock) SpinLock.))

(define h #f)

;; Each case starts with a new holder, and gives the text of its last expression.
(define-syntax check
  (syntax-rules (=>)
    ((_ (expression ... => expected) ...)
     (begin (compare '(expression ...) (lambda () expression ...) expected) ...))))

(define (compare expressions thunk expected)
  (set! h (Holder.new))
  (let ((port (open-output-string)))
    (display (guard (error (#t (error-object-message error))) (thunk)) port)
    (unless (string=? (get-output-string port) expected)
      (write (list expressions 'gave (get-output-string port)))
      (newline))))

(define-syntax all (syntax-rules () ((_ expression) (call-with-values (lambda () expression) list))))

;; Every way of changing a struct, on every kind of variable.
(define-syntax check-variables
  (syntax-rules ()
    ((_ place ...)
     (check
      ((Tally.set-Left! place 1) (Tally.set-Count! place (+ (Tally.Count place) 1)) (ICount.set-Count! place (+ (ICount.Count place) 1))
       (Tally.Step place) (ICount.Step place) (Tally.Next place) ((clr-overload Tally.Step) place)
       ((clr-generic Tally.StepBySize Int32.typeof) place) (Tally.StepByLength place "abc")
       (guard (error (#t #f)) (Tally.StepAndFail place))
       (Tally.StepAround place (lambda () (Tally.set-Right! place 7)))
       (Increment (Tally.Right place))
       place
       => "17/8")
      ...))))

(define heir (Heir.new))
(define nest (Nest.new))
(define own (vector (Tally.new) (Nest.new)))
(check-variables
 (Holder.Field h) (Holder.Shared) (Nest.Inner (Holder.Nest h)) (Nest.Inner nest) (Holder.Reference h) (Heir.Field heir)
 (vector-ref (Holder.Items h) 1) (Tallies.Item (Holder.Items h) 1) (Holder.Maybe h) (Holder.Boxed h)
 (vector-ref own 0) (Nest.Inner (vector-ref own 1)))

(check
 ((let ((own (vector (Tally.new)))) (Tally.Step (Tallies.Item own 0)) own) => "#(1/0)")
 ((Tally.Step (Holder.Take h)) (Tally.set-Right! (Holder.Take h) 2) (Holder.Items h) => "#(1/0 0/2)")
 ((let loop ((seen '())) (if (IEnumerator.MoveNext (Holder.Cursor h)) (loop (cons (IEnumerator.Current (Holder.Cursor h)) seen)) seen)) => "(2 1)")
 ((IList.Add (Holder.Listed h) (clr-cast Int32.typeof 4)) (clr->list (Holder.Listed h)) => "(4)")
 ((clr-for-each ICount.Step (Holder.Counters h)) (clr->list (Holder.Counters h)) => "(1/0)")
 ((Tally.Step (vector-ref (Holder.Items h) 2)) => "vector-ref: expected an index that is not negative and is below 2, given")
 ((Tally.Step (Tallies.Item (Holder.Items h) 2)) => "Index was outside the bounds of the array.")
 ((Tally.Step (Holder.Nothing h)) => "Tally.Step: no overload takes #f\n  candidate: Tally.Step(Tally)")
 ((Tally.Step (Holder.Field nest)) => "Holder.Field: no overload takes #<Nest>\n  candidate: Holder.Field(Holder)"))

;; What is no variable is copied. A setter stores the copy back, or raises an error.
(define (unstorable reader)
  (string-append "Tally.set-Left!: this changes only a copy of the struct that " reader " gives, which can't be stored back"))
(check
 ((Tally.Step (Holder.Property h)) (Tally.Step (Holder.Fixed h)) (Tally.Step (Holder.View h))
  (list (Holder.Property h) (Holder.Fixed h) (Holder.View h)) => "(0/0 0/0 0/0)")
 ((ICount.set-Count! (Holder.Property h) 1) ((clr-overload Tally.set-Right! Int32.typeof) (Holder.Property h) 2) (Holder.Property h) => "1/2")
 ((Tally.set-Left! (Nest.Inner (Holder.NestProperty h)) 3) (Nest.Inner (Holder.NestProperty h)) => "3/0")
 ((Tally.set-Left! (Nest.Property (Holder.Nest h)) 4) (Nest.Property (Holder.Nest h)) => "4/0")
 ((Tally.set-Left! (Holder.Property h) (begin (Tally.set-Right! (Holder.Property h) 6) 5)) (Holder.Property h) => "5/6")
 ((Tally.set-Left! (Holder.View h) 1) => (unstorable "Holder.View"))
 ((Tally.set-Left! (Frozen.Tally (Frozen.new (Tally.new))) 1) => (unstorable "Frozen.Tally")))

;; A `ref` parameter is given the variable, and its last value is returned too.
(check
 ((let ((results (all (Increment (Holder.Hits h))))) (list results (Holder.Hits h))) => "((1 1) 1)")
 ((Add (Holder.Total) 5) (Increment (Holder.Flag h)) (list (Holder.Total) (Holder.Flag h)) => "(5 1)")
 ((Increment (vector-ref (Holder.Numbers h) 0)) (Exchange (Ints.Item (Holder.Numbers h) 1) 7) (Holder.Numbers h) => "#(2 7)")
 ((CompareExchange (Holder.Name h) "first" #f) (Exchange (Holder.Small h) 3) (list (Holder.Name h) (Holder.Small h)) => "(first 3)")
 (((clr-overload Increment Int32.typeof) (Holder.Hits h)) (Resize (Holder.Numbers h) 3) (list (Holder.Hits h) (Holder.Numbers h)) => "(1 #(1 2 0))")
 ((Use.Swap (Holder.Hits h) (vector-ref (Holder.Numbers h) 1)) (list (Holder.Hits h) (Holder.Numbers h)) => "(2 #(1 0))")
 ((Use.Reset (Holder.Reference h)) (Use.Bump (Holder.Field h)) (Holder.Field h) => "1/9")
 ((let ((tally (Tally.new))) (Use.Bump tally) (Use.Reset tally) tally) => "1/0")
 ((let ((numbers (vector 1))) (list (all (Increment (vector-ref numbers 0))) (all (Increment (Holder.Plain h))) numbers)) => "((2 2) (1 1) #(1))")
 ((list (Use.Peek (Holder.Hits h)) (Use.Either (Holder.Hits h))) => "(0 value)")
 ((Use.Loose (Holder.Hits h)) (list (Holder.Hits h) (Use.Loose (Holder.Name h))) => "(1 object False)")
 ((Use.Reset (Holder.Hits h)) => "Use.Reset: no overload takes (ref Int32)\n  candidate: Use.Reset(ref Tally)"))

;; Threads share a variable, and so lose nothing.
(define times 50000)
(define (repeatedly action) (lambda () (do ((i 0 (+ i 1))) ((= i times)) (action))))
(check
 ((For 0 times (lambda (i) (Tally.StepAtomically (Holder.Field h)) (Tally.StepAtomically (vector-ref (Holder.Items h) 0)) (Increment (Holder.Hits h))))
  (list (Holder.Field h) (Holder.Items h) (Holder.Hits h)) => "(50000/0 #(50000/0 0/0) 50000)")
 ((Invoke (repeatedly (lambda () (Tally.set-Left! (Holder.Field h) (+ (Tally.Left (Holder.Field h)) 1))))
          (repeatedly (lambda () (Tally.set-Right! (Holder.Field h) (+ (Tally.Right (Holder.Field h)) 1)))))
  (Holder.Field h) => "50000/50000")
 ((SpinLock.Enter (Holder.Lock h) (Holder.IsTaken h)) (list (Holder.IsTaken h) (SpinLock.TryEnter (Holder.Lock h) #f)) => "(#t #f)"))

;; A field is reached directly, with no box for its struct.
(define (bytes-for-each action)
  (let ((before (GetAllocatedBytesForCurrentThread)))
    ((repeatedly action))
    (quotient (- (GetAllocatedBytesForCurrentThread) before) times)))
(check
 ((bytes-for-each (lambda () (Tally.set-Left! (Nest.Inner (Holder.Nest h)) 1) (Tally.Step (Holder.Shared)) (Tally.Next (Nest.Inner (Holder.Nest h))))) => "0"))
