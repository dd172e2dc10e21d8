;; ASP.NET Core finds a controller among the public classes, so this one is exported.
(define-library (notes controller)
  (export NotesController)
  (import (scheme base) (feersum builtin clr) (notes store))
  (begin
    (define-clr-class NotesController
      (extends Microsoft.AspNetCore.Mvc.ControllerBase)
      (attribute Microsoft.AspNetCore.Mvc.ApiController (Microsoft.AspNetCore.Mvc.Route "notes"))
      (private (field store NoteStore))

      (constructor (self (store NoteStore))
        (NotesController.set-store! self store))

      (method (List self) (System.Collections.Generic.List Note)
        (attribute Microsoft.AspNetCore.Mvc.HttpGet)
        (NoteStore.All (NotesController.store self)))

      (method (Get self (id System.Int32)) (Microsoft.AspNetCore.Mvc.ActionResult Note)
        (attribute (Microsoft.AspNetCore.Mvc.HttpGet "{id}"))
        (or (NoteStore.Find (NotesController.store self) id)
            (NotesController.NotFound self)))

      ;; The attributes of Note refuse a bad body before this is called.
      (method (Post self (draft Note)) Microsoft.AspNetCore.Mvc.IActionResult
        (attribute Microsoft.AspNetCore.Mvc.HttpPost)
        (let ((note (NoteStore.Add (NotesController.store self) (Note.Text draft))))
          (NotesController.Created self (string-append "/notes/" (number->string (Note.Id note))) note))))))
