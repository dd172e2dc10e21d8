;; A service that keeps notes. Start it with `dotnet run`, and try `curl localhost:5000/notes/1/words`.
(import (scheme base) (scheme process-context) (feersum builtin clr)
        (notes store) (notes controller) (notes sweeper)
        (only (clr Microsoft.AspNetCore.Builder.ControllerEndpointRouteBuilderExtensions) MapControllers)
        (only (clr Microsoft.AspNetCore.Builder.EndpointRouteBuilderExtensions) MapGet)
        (only (clr Microsoft.AspNetCore.Builder.UseMiddlewareExtensions) UseMiddleware)
        (only (clr Microsoft.AspNetCore.Builder.WebApplication) CreateBuilder)
        (prefix (clr Microsoft.AspNetCore.Http.HttpContext) HttpContext.)
        (prefix (clr Microsoft.AspNetCore.Http.Results) Results.)
        (only (clr Microsoft.Extensions.DependencyInjection.MvcServiceCollectionExtensions) AddControllers)
        (only (clr Microsoft.Extensions.DependencyInjection.ServiceCollectionHostedServiceExtensions) AddHostedService)
        (only (clr Microsoft.Extensions.DependencyInjection.ServiceCollectionServiceExtensions) AddSingleton))

;; Middleware that marks each response, and then waits for the rest of the pipeline.
(define-clr-class Signature
  (private (field next Microsoft.AspNetCore.Http.RequestDelegate))
  (constructor (self (next Microsoft.AspNetCore.Http.RequestDelegate))
    (Signature.set-next! self next))
  (method (InvokeAsync self (context HttpContext)) System.Threading.Tasks.Task
    (clr-send context Response Headers (set-Item! "X-Language" "Scheme"))
    (clr-await ((Signature.next self) context))))

(define-clr-class Sum
  (property Total System.Int64))

(define builder (CreateBuilder (cdr (command-line))))
(let ((services (clr-send builder Services)))
  ((clr-generic AddSingleton NoteStore) services)
  ((clr-generic AddHostedService Sweeper) services)
  (AddControllers services))

(define app (clr-send builder Build))
(UseMiddleware app Signature)
(MapControllers app)

;; Parameters are bound by their names and types: from the route, the query and the services.
(MapGet app "/sum/{first}"
        (clr-lambda ((first System.Int64) (second System.Int64 (default 0))) Sum
          (clr-new (Sum) (Total (+ first second)))))

(MapGet app "/notes/{id}/words"
        (clr-lambda ((id System.Int32) (store NoteStore)) Microsoft.AspNetCore.Http.IResult
          (let ((note (NoteStore.Find store id)))
            (if note
                (Results.Ok (clr-send (Note.Text note) (Split #\space 'RemoveEmptyEntries)))
                (Results.NotFound)))))

(clr-send app Run)
