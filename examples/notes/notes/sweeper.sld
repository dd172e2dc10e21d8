;; Takes old notes away in the background. It holds no thread while it waits.
(define-library (notes sweeper)
  (export Sweeper)
  (import (scheme base) (feersum builtin clr) (notes store)
          (only (clr System.Threading.Tasks.Task) Delay)
          (only (clr System.TimeSpan) FromSeconds))
  (begin
    (define-clr-class Sweeper
      (extends Microsoft.Extensions.Hosting.BackgroundService)
      (private (field store NoteStore)
               (field age System.TimeSpan))

      (constructor (self (store NoteStore) (settings Microsoft.Extensions.Configuration.IConfiguration))
        (Sweeper.set-store! self store)
        (Sweeper.set-age! self (FromSeconds (string->number (or (clr-send settings (Item "KeepSeconds")) "3600")))))

      (override (ExecuteAsync self (stopping System.Threading.CancellationToken)) System.Threading.Tasks.Task
        (let sweep ()
          (clr-await (Delay 500 stopping))
          (NoteStore.Expire (Sweeper.store self) (Sweeper.age self))
          (sweep))))))
