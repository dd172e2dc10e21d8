(import (scheme base) (scheme process-context) (feersum builtin clr)
        (only (clr Microsoft.AspNetCore.Builder.WebApplication) CreateBuilder)
        (only (clr Microsoft.AspNetCore.Builder.EndpointRouteBuilderExtensions) MapGet))

(define-clr-class Greeting
  (property Message System.String))

(define (greet name)
  (clr-new (Greeting) (Message (string-append "Hello, " name "!"))))

(define app (clr-send (CreateBuilder (cdr (command-line))) Build))

(MapGet app "/" (clr-lambda () Greeting (greet "World")))
(MapGet app "/hello/{name}" (clr-lambda ((name System.String)) Greeting (greet name)))

(clr-send app Run)
