(define-library (shop order)
  (export Order Order.new Order.Total Order.set-Total! Pricing Pricing.new Pricing.Quote started)
  (import (scheme base) (feersum builtin clr) (only (clr System.Threading.Tasks.Task) Delay))
  (begin
    (define (started) #t)

    (define-clr-class Order
      (implements System.ComponentModel.INotifyPropertyChanged (System.IComparable Order))
      (static (field Limit System.Int32 (initial 500)))
      (private (field total System.Decimal))
      (event PropertyChanged System.ComponentModel.PropertyChangedEventHandler)
      (property Name System.String (initial "unnamed"))
      (property Total System.Decimal
        (get (self) (Order.total self))
        (set (self value)
          (Order.set-total! self value)
          (Order.raise-PropertyChanged! self self (clr-new (System.ComponentModel.PropertyChangedEventArgs "Total")))))
      (method (get_Item self (index System.Int32)) System.Int32 (* index index))
      (method (CompareTo self (other Order)) System.Int32 (if (< (Order.Total self) (Order.Total other)) -1 1))
      (static (method (op_Addition (first Order) (second Order)) System.Decimal
                (+ (Order.Total first) (Order.Total second)))))

    (define-clr-class Pricing
      (protected (virtual (method (Discount self (order Order)) System.Decimal 0)))
      (method (Quote self (order Order) (tax System.Double (default 0.5))) (System.Threading.Tasks.Task System.String)
        (clr-await (Delay 1))
        (describe (* (+ 1 tax) (- (Order.Total order) (Pricing.Discount self order)))))
      (method (TryHalve self (number System.Int32) (half System.Int32 out)) System.Boolean
        (values (even? number) (quotient number 2))))

    (define-clr-class Private)

    ;; A method may use what is defined after its class.
    (define (describe price) (string-append "€" (number->string price)))))
