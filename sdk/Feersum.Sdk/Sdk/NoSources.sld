;; The assembly of a project that has only tests needs something to be compiled from.
(define-library (project-of-tests))
