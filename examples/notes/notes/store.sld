;; The service's data, which dependency injection hands to whoever asks for a NoteStore.
(define-library (notes store)
  (export Note Note.Id Note.Text NoteStore NoteStore.Add NoteStore.Find NoteStore.All NoteStore.Expire)
  (import (scheme base) (feersum builtin clr)
          (prefix (clr Microsoft.Extensions.Logging.LoggerExtensions) Log.)
          (prefix (clr System.DateTime) DateTime.)
          (only (clr System.Linq.Enumerable) OrderBy ToList)
          (only (clr System.Threading.Interlocked) Increment))
  (begin
    (define-clr-class Note
      (property Id System.Int32)
      (property Text System.String
        (attribute System.ComponentModel.DataAnnotations.Required
                   (System.ComponentModel.DataAnnotations.StringLength 80)))
      (property Made System.DateTime
        (attribute System.Text.Json.Serialization.JsonIgnore)
        (initial (DateTime.UtcNow))))

    (define-clr-class NoteStore
      (private
       (field log Microsoft.Extensions.Logging.ILogger)
       (field last-id System.Int32)
       (field notes (System.Collections.Concurrent.ConcurrentDictionary System.Int32 Note)
              (initial (clr-new ((System.Collections.Concurrent.ConcurrentDictionary System.Int32 Note))))))

      (constructor (self (log (Microsoft.Extensions.Logging.ILogger NoteStore)))
        (NoteStore.set-log! self log))

      (method (Add self (text System.String)) Note
        (let*-values (((id same) (Increment (NoteStore.last-id self)))
                      ((note) (clr-new (Note) (Id id) (Text text))))
          (clr-send (NoteStore.notes self) (set-Item! id note))
          (Log.LogInformation (NoteStore.log self) "Added note {Id}" id)
          note))

      ;; Gives null, which is #f, if there is no such note.
      (method (Find self (id System.Int32)) Note
        (let-values (((found? note) (clr-send (NoteStore.notes self) (TryGetValue id))))
          note))

      (method (All self) (System.Collections.Generic.List Note)
        (clr-send (NoteStore.notes self) Values (OrderBy Note.Id) ToList))

      (method (Expire self (age System.TimeSpan)) System.Void
        (let ((oldest (DateTime.Subtract (DateTime.UtcNow) age)))
          (clr-for-each (lambda (note)
                          (when (negative? (DateTime.Compare (Note.Made note) oldest))
                            (clr-send (NoteStore.notes self) (TryRemove (Note.Id note)))
                            (Log.LogInformation (NoteStore.log self) "Note {Id} expired" (Note.Id note))))
                        (NoteStore.All self)))))))
