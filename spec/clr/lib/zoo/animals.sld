;; Classes that spec/clr/classes.scm extends, and a macro that defines more.
(define-library (zoo animals)
  (export Animal Animal.Name Animal.Greet Animal.Count Keeper.new Keeper.Feed Keeper.Fed define-wrapper)
  (import (scheme base) (feersum builtin clr))
  (begin
    (define-clr-class Animal
      (abstract)
      (property Name System.String (read-only))
      (static (property Count System.Int32 (initial 100)))
      (protected (constructor (self (name System.String) (legs System.Int32 (default 4)))
                   (Animal.set-Name! self name)
                   (Animal.set-legs! self legs)
                   (Animal.set-Count! (+ 1 (Animal.Count)))))
      (protected (field legs System.Int32)
                 (abstract (method (Sound self) System.String)))
      (virtual (method (Greet self) System.String
                 (string-append (Animal.Name self) " says " (Animal.Sound self)))))

    ;; Mentions a class that comes after it.
    (define-clr-class Keeper
      (field Fed (System.Collections.Generic.List Meal)
             (initial (clr-new ((System.Collections.Generic.List Meal)))))
      (method (Feed self (animal Animal)) System.Void
        (clr-send (Keeper.Fed self) (Add (clr-new (Meal) (Eater animal))))))

    (define-clr-class Meal
      (property Eater Animal))

    (define-clr-class Hidden)

    (define-syntax define-wrapper
      (syntax-rules ()
        ((_ make type)
         (begin
           (define-clr-class Wrapper
             (property Item type)
             (property Owner Keeper))
           (define (make item)
             (let ((made (Wrapper.new)))
               (Wrapper.set-Item! made item)
               made))))))))
