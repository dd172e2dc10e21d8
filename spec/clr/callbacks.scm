;; Procedures as delegates and interfaces, and sequences, resources, tasks and exceptions.
(import (scheme base) (scheme write) (feersum builtin clr)
        (clr System.Linq.Enumerable)
        (prefix (clr System.Exception) Exception.)
        (prefix (clr System.FormatException) FormatException.)
        (prefix (clr System.InvalidOperationException) InvalidOperation.)
        (prefix (clr System.Func System.Int32 System.String) Func.)
        (prefix (clr System.IDisposable) IDisposable.)
        (prefix (clr System.Int32) Int32.)
        (prefix (clr System.String) String.)
        (prefix (clr System.Collections.Generic.IComparer System.String) IComparer.)
        (prefix (clr System.Collections.Generic.List System.String) list.)
        (prefix (clr System.Collections.ObjectModel.ObservableCollection System.Int32) observable.)
        (prefix (clr System.Collections.Specialized.NotifyCollectionChangedEventArgs) change.)
        (prefix (clr System.IO.MemoryStream) stream.)
        (prefix (clr System.Threading.Thread) Thread.)
        (prefix (clr System.Threading.Tasks.Task) Task.)
        (prefix (clr System.Threading.Tasks.ValueTask) ValueTask.))

(define (show . values)
  (write values)
  (newline))

(define-syntax failure
  (syntax-rules ()
    ((_ expression) (guard (error ((error-object? error) (error-object-message error))) expression))))

;; A procedure's number of parameters chooses among delegates, and type arguments are inferred.
(show (clr->list (Select (Where (Range 1 6) odd?) (lambda (n) (* n n))))
      (ToArray (Select '(a b) (lambda (item index) (cons index item))))
      (Sum (Select #(1 2) (lambda (n) (/ n 2.))))
      (Sum '("a" "bc") string-length)
      (Aggregate (Range 1 3) 0 (lambda (sum n) (+ sum (/ n))))
      (clr->list (OrderBy '("ccc" "a" "bb") string-length))
      (Contains (Range 1 3) 2)
      (clr->list ((clr-generic OfType String.typeof) '(1 "two" 3))))
(show (Func.Invoke (Func.new number->string) 7)
      (Count (Range 1 3) (lambda (n) (memv n '(1 2))))
      (failure (Func.Invoke (Func.new -) 1))
      (failure (clr-generic Range String.typeof)))

;; Removing a handler finds the one that was added.
(define watched (observable.new))
(define (report sender change) (show 'changed (change.Action change)))
(observable.add-CollectionChanged! watched report)
(observable.Add watched 1)
(observable.remove-CollectionChanged! watched report)
(observable.Clear watched)

(define words (list.new '("ccc" "a" "bb")))
(list.Sort words (clr-implement IComparer.typeof (Compare (lambda (a b) (- (string-length b) (string-length a))))))
(show (clr->list words)
      (failure (clr-implement IComparer.typeof))
      (failure (clr-implement (values IComparer.typeof) (Compar -))))

;; Resources are disposed of in reverse order, however the body is left.
(define (resource name) (clr-implement IDisposable.typeof (Dispose (lambda () (show 'disposed name)))))
(show (call/cc (lambda (leave) (clr-using ((a (resource 'a)) (b (resource 'b))) (leave 'left)))))
(show (stream.CanRead (clr-using ((stream (stream.new))) stream)) (failure (clr-using ((a 5)) a)))
(show (call/cc (lambda (found) (clr-for-each (lambda (n) (when (> n 2) (found n))) (Range 1 Int32.MaxValue)))))

;; Continuations and conditions pass through .NET's frames.
(show (call/cc (lambda (found) (list.ForEach words found)))
      (call/cc (lambda (leave) (list.Sort words (lambda (a b) (leave 'unsorted)))))
      (guard (error (#t error)) (Int32.Parse "zero"))
      (guard (raised (#t raised)) (list.ForEach words (lambda (word) (raise 'oops))))
      (guard (error ((InvalidOperation.is? error) 'wrong)
                    ((FormatException.is? error) (list (clr-exception? error) (Exception.Message error))))
        (Int32.Parse "one"))
      (guard (error ((InvalidOperation.is? error) (error-object-message error))) (First '())))

(define (runaway) (First (Select '(1) (lambda (item) (runaway)))))
(show (failure (runaway)))

;; A callback keeps the parameters of the place that made it, on any thread.
(define colour (make-parameter 'plain))
(define thread (parameterize ((colour 'red)) (Thread.new (lambda () (show 'thread (colour))))))
(Thread.Start thread)
(Thread.Join thread)
(define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))
(show (clr-await (parameterize ((colour 'blue)) (Task.Run (lambda () (list (colour) (depth 100000))))))
      (clr-await (Task.Delay 1))
      (clr-await (ValueTask.FromResult "ready"))
      (guard (raised (#t raised)) (clr-await (Task.Run (lambda () (raise 'elsewhere)))))
      (guard (error (#t (FormatException.is? error))) (clr-await (Task.Run (lambda () (Int32.Parse "two"))))))

;; A task that a callback returns is waited for, whatever its type.
(show (clr-await (Task.Run (lambda () (Task.FromResult 4))))
      (guard (raised (#t raised)) (clr-await (Task.Run (lambda () (Task.Run (lambda () (raise 'inner))))))))

(define (parse text) (+ 1 (Int32.Parse text)))
(show (parse "three"))
