(import (scheme base) (srfi 64))

(test-group "arithmetic"
  (test-equal "adds" 4 (+ 2 2)))
