;; Refers to every variable of the standard libraries, apart from those that would make it carry the
;; compiler, and holds what the SRFIs' macros expanded into.
(define-library (released standard)
  (export variables test-counts streams comparison)
  (import (scheme base) (scheme bitwise) (scheme box) (scheme char) (scheme charset) (scheme comparator)
          (scheme complex) (scheme cxr) (scheme file) (scheme generator) (scheme hash-table) (scheme inexact)
          (scheme lazy) (scheme list) (scheme process-context) (scheme r5rs) (scheme sort) (scheme stream) (scheme time)
          (scheme vector) (scheme write) (srfi 13) (srfi 27) (srfi 64) (prefix (srfi 69) s69:) (feersum builtin clr))
  (begin
    (define (test-counts)
      (let ((runner (test-runner-null)))
        (test-with-runner runner
          (test-begin "all" 8)
          (test-assert "true" #t)
          (test-eq 'a 'a)
          (test-eqv 1 2)
          (test-approximate 1.0 1.01 0.1)
          (test-error (car '()))
          (test-skip 1)
          (test-equal 1 1)
          (test-expect-fail 1)
          (test-equal "known" 1 2)
          (test-group-with-cleanup "inner" (test-equal '(1) '(1)) 'cleaned)
          (test-end "all"))
        (map (lambda (count) (count runner))
             (list test-runner-pass-count test-runner-fail-count test-runner-skip-count test-runner-xfail-count))))

    (define-stream (evens n) (stream-cons n (evens (+ n 2))))
    (define (streams)
      (stream-match (stream-let loop ((items (stream 1 2))) (stream-append items ((stream-lambda () (evens 10)))))
        ((a b c . rest) (list a b c))))

    (define (comparison a b) (comparator-if<=> a b 'less 'equal 'greater))

    (define variables
      (list * + - / < <= = > >= abs append apply assoc assq assv binary-port? boolean=? boolean? bytevector
            bytevector-append bytevector-copy bytevector-copy! bytevector-length bytevector-u8-ref bytevector-u8-set!
            bytevector? caar cadr call-with-current-continuation call-with-port call-with-values call/cc car cdar cddr
            cdr ceiling char->integer char-ready? char<=? char<? char=? char>=? char>? char? close-input-port
            close-output-port close-port complex? cons current-error-port current-input-port current-output-port
            denominator dynamic-wind eof-object eof-object? eq? equal? eqv? error error-object-irritants
            error-object-message error-object? even? exact exact-integer-sqrt exact-integer? exact? expt features
            file-error? floor floor-quotient floor-remainder floor/ flush-output-port for-each gcd get-output-bytevector
            get-output-string inexact inexact? input-port-open? input-port? integer->char integer? lcm length list
            list->string list->vector list-copy list-ref list-set! list-tail list? make-bytevector make-list
            make-parameter make-string make-vector map max member memq memv min modulo negative? newline not null?
            number->string number? numerator odd? open-input-bytevector open-input-string open-output-bytevector
            open-output-string output-port-open? output-port? pair? peek-char peek-u8 port? positive? procedure?
            quotient raise raise-continuable rational? rationalize read-bytevector read-bytevector! read-char
            read-error? read-line read-string read-u8 real? remainder reverse round set-car! set-cdr! square string
            string->list string->number string->symbol string->utf8 string->vector string-append string-copy
            string-copy! string-fill! string-for-each string-length string-map string-ref string-set! string<=? string<?
            string=? string>=? string>? string? substring symbol->string symbol=? symbol? textual-port? truncate
            truncate-quotient truncate-remainder truncate/ u8-ready? utf8->string values vector vector->list
            vector->string vector-append vector-copy vector-copy! vector-fill! vector-for-each vector-length vector-map
            vector-ref vector-set! vector? with-exception-handler write-bytevector write-char write-string write-u8
            zero? any-bit-set? arithmetic-shift bit-count bit-field bit-field-any? bit-field-clear bit-field-every?
            bit-field-replace bit-field-replace-same bit-field-reverse bit-field-rotate bit-field-set bit-set? bit-swap
            bits bits->list bits->vector bitwise-and bitwise-andc1 bitwise-andc2 bitwise-eqv bitwise-fold
            bitwise-for-each bitwise-if bitwise-ior bitwise-nand bitwise-nor bitwise-not bitwise-orc1 bitwise-orc2
            bitwise-unfold bitwise-xor copy-bit every-bit-set? first-set-bit integer-length list->bits
            make-bitwise-generator vector->bits box box? set-box! unbox char-alphabetic? char-ci<=? char-ci<? char-ci=?
            char-ci>=? char-ci>? char-downcase char-foldcase char-lower-case? char-numeric? char-upcase char-upper-case?
            char-whitespace? digit-value string-ci<=? string-ci<? string-ci=? string-ci>=? string-ci>? string-downcase
            string-foldcase string-upcase ->char-set char-set char-set->list char-set->string char-set-adjoin
            char-set-adjoin! char-set-any char-set-complement char-set-complement! char-set-contains? char-set-copy
            char-set-count char-set-cursor char-set-cursor-next char-set-delete char-set-delete!
            char-set-diff+intersection char-set-diff+intersection! char-set-difference char-set-difference!
            char-set-every char-set-filter char-set-filter! char-set-fold char-set-for-each char-set-hash
            char-set-intersection char-set-intersection! char-set-map char-set-ref char-set-size char-set-unfold
            char-set-unfold! char-set-union char-set-union! char-set-xor char-set-xor! char-set:ascii char-set:blank
            char-set:digit char-set:empty char-set:full char-set:graphic char-set:hex-digit char-set:iso-control
            char-set:letter char-set:letter+digit char-set:lower-case char-set:printing char-set:punctuation
            char-set:symbol char-set:title-case char-set:upper-case char-set:whitespace char-set<= char-set= char-set?
            end-of-char-set? list->char-set list->char-set! string->char-set string->char-set! ucs-range->char-set
            ucs-range->char-set! <=? <? =? >=? >? boolean-hash char-ci-hash char-hash comparator-check-type
            comparator-equality-predicate comparator-hash comparator-hash-function comparator-hashable?
            comparator-ordered? comparator-ordering-predicate comparator-register-default! comparator-test-type
            comparator-type-test-predicate comparator? default-hash make-comparator make-default-comparator
            make-eq-comparator make-equal-comparator make-eqv-comparator make-list-comparator make-pair-comparator
            make-vector-comparator number-hash string-ci-hash string-hash symbol-hash angle imag-part magnitude
            make-polar make-rectangular real-part caaaar caaadr caaar caadar caaddr caadr cadaar cadadr cadar caddar
            cadddr caddr cdaaar cdaadr cdaar cdadar cdaddr cdadr cddaar cddadr cddar cdddar cddddr cdddr
            call-with-input-file call-with-output-file delete-file file-exists? open-binary-input-file
            open-binary-output-file open-input-file open-output-file with-input-from-file with-output-to-file
            bytevector->generator bytevector-accumulator bytevector-accumulator! circular-generator count-accumulator
            gappend gcombine gcons* gdelete gdelete-neighbor-dups gdrop gdrop-while generator generator->list
            generator->reverse-list generator->string generator->vector generator->vector! generator-any generator-count
            generator-every generator-find generator-fold generator-for-each generator-map->list generator-unfold
            gfilter gflatten ggroup gindex gmap gmerge gremove gselect gstate-filter gtake gtake-while list->generator
            list-accumulator make-accumulator make-coroutine-generator make-for-each-generator make-iota-generator
            make-range-generator make-unfold-generator product-accumulator reverse-list-accumulator
            reverse-vector->generator reverse-vector-accumulator string->generator string-accumulator sum-accumulator
            vector->generator vector-accumulator vector-accumulator! alist->hash-table hash hash-by-identity hash-table
            hash-table->alist hash-table-clear! hash-table-contains? hash-table-copy hash-table-count hash-table-delete!
            hash-table-difference! hash-table-empty-copy hash-table-empty? hash-table-entries
            hash-table-equivalence-function hash-table-exists? hash-table-find hash-table-fold hash-table-for-each
            hash-table-hash-function hash-table-intern! hash-table-intersection! hash-table-keys hash-table-map
            hash-table-map! hash-table-map->list hash-table-merge! hash-table-mutable? hash-table-pop! hash-table-prune!
            hash-table-ref hash-table-ref/default hash-table-set! hash-table-size hash-table-unfold hash-table-union!
            hash-table-update! hash-table-update!/default hash-table-values hash-table-walk hash-table-xor! hash-table=?
            hash-table? make-hash-table acos asin atan cos exp finite? infinite? log nan? sin sqrt tan force
            make-promise promise? alist-cons alist-copy alist-delete alist-delete! any append! append-map append-map!
            append-reverse append-reverse! break break! car+cdr circular-list circular-list? concatenate concatenate!
            cons* count delete delete! delete-duplicates delete-duplicates! dotted-list? drop drop-right drop-right!
            drop-while eighth every fifth filter filter! filter-map find find-tail first fold fold-right fourth iota
            last last-pair length+ list-index list-tabulate list= lset-adjoin lset-diff+intersection
            lset-diff+intersection! lset-difference lset-difference! lset-intersection lset-intersection! lset-union
            lset-union! lset-xor lset-xor! lset<= lset= map! map-in-order ninth not-pair? null-list? pair-fold
            pair-fold-right pair-for-each partition partition! proper-list? reduce reduce-right remove remove! reverse!
            second seventh sixth span span! split-at split-at! take take! take-right take-while take-while! tenth third
            unfold unfold-right unzip1 unzip2 unzip3 unzip4 unzip5 xcons zip command-line emergency-exit exit
            get-environment-variable get-environment-variables display exact->inexact inexact->exact
            interaction-environment read write list-delete-neighbor-dups list-delete-neighbor-dups! list-merge
            list-merge! list-sort list-sort! list-sorted? list-stable-sort list-stable-sort! vector-delete-neighbor-dups
            vector-delete-neighbor-dups! vector-find-median vector-find-median! vector-merge vector-merge!
            vector-select! vector-separate! vector-sort vector-sort! vector-sorted? vector-stable-sort
            vector-stable-sort! list->stream port->stream stream->list stream-append stream-car stream-cdr stream-concat
            stream-constant stream-drop stream-drop-while stream-filter stream-fold stream-for-each stream-from
            stream-iterate stream-length stream-map stream-null stream-null? stream-pair? stream-range stream-ref
            stream-reverse stream-scan stream-take stream-take-while stream-unfold stream-unfolds stream-zip stream?
            current-jiffy current-second jiffies-per-second reverse-list->vector reverse-vector->list vector-any
            vector-append-subvectors vector-binary-search vector-concatenate vector-count vector-cumulate vector-empty?
            vector-every vector-fold vector-fold-right vector-index vector-index-right vector-map! vector-partition
            vector-reverse! vector-reverse-copy vector-reverse-copy! vector-skip vector-skip-right vector-swap!
            vector-unfold vector-unfold! vector-unfold-right vector-unfold-right! vector= write-shared write-simple
            check-substring-spec kmp-step make-kmp-restart-vector reverse-list->string string-any string-append/shared
            string-ci< string-ci<= string-ci<> string-ci= string-ci> string-ci>= string-compare string-compare-ci
            string-concatenate string-concatenate-reverse string-concatenate-reverse/shared string-concatenate/shared
            string-contains string-contains-ci string-count string-delete string-downcase! string-drop string-drop-right
            string-every string-filter string-fold string-fold-right string-for-each-index string-hash-ci string-index
            string-index-right string-join string-kmp-partial-search string-map! string-null? string-pad
            string-pad-right string-parse-final-start+end string-parse-start+end string-prefix-ci? string-prefix-length
            string-prefix-length-ci string-prefix? string-replace string-reverse string-reverse! string-skip
            string-skip-right string-suffix-ci? string-suffix-length string-suffix-length-ci string-suffix?
            string-tabulate string-take string-take-right string-titlecase string-titlecase! string-tokenize string-trim
            string-trim-both string-trim-right string-unfold string-unfold-right string-upcase! string-xcopy! string<
            string<= string<> string= string> string>= substring-spec-ok? substring/shared xsubstring
            default-random-source make-random-source random-integer random-real random-source-make-integers
            random-source-make-reals random-source-pseudo-randomize! random-source-randomize! random-source-state-ref
            random-source-state-set! random-source? test-apply test-begin test-end test-expect-fail test-match-all
            test-match-any test-match-name test-match-nth test-on-bad-count-simple test-on-bad-end-name-simple
            test-on-final-simple test-on-group-begin-simple test-on-group-end-simple test-on-test-begin-simple
            test-on-test-end-simple test-passed? test-result-alist test-result-clear test-result-kind test-result-ref
            test-result-remove test-result-set! test-runner-aux-value test-runner-aux-value! test-runner-create
            test-runner-current test-runner-factory test-runner-fail-count test-runner-get test-runner-group-path
            test-runner-group-stack test-runner-null test-runner-on-bad-count test-runner-on-bad-count!
            test-runner-on-bad-end-name test-runner-on-bad-end-name! test-runner-on-final test-runner-on-final!
            test-runner-on-group-begin test-runner-on-group-begin! test-runner-on-group-end test-runner-on-group-end!
            test-runner-on-test-begin test-runner-on-test-begin! test-runner-on-test-end test-runner-on-test-end!
            test-runner-pass-count test-runner-reset test-runner-simple test-runner-skip-count test-runner-test-name
            test-runner-xfail-count test-runner-xpass-count test-runner? test-skip s69:hash-table-copy
            s69:hash-table-merge! clr->list clr-await clr-cast clr-exception? clr-for-each clr-generic clr-null
            clr-overload))))
