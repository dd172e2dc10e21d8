;; Finds the broken links of a web site, and exits with 1 if there are any:
;;
;;   feersum run check-links.scm -- http://localhost:8000/ [SECONDS]
;;
;; Each link gets a fiber. Pages of the site are searched for more links, and those of other sites are
;; only asked for. No procedure here is marked as asynchronous, and none holds a thread while it waits.
(import (scheme base) (scheme process-context) (scheme write) (srfi 1) (srfi 125) (srfi 132)
        (feersum builtin clr) (feersum builtin fibers)
        (prefix (clr System.Int32) Int32.)
        (prefix (clr System.Uri) Uri.)
        (only (clr System.Net.WebUtility) HtmlDecode)
        (prefix (clr System.Net.Http.HttpClient) Client.)
        (prefix (clr System.Net.Http.HttpContent) Content.)
        (prefix (clr System.Net.Http.HttpResponseMessage) Response.)
        (prefix (clr System.Net.Http.Headers.HttpContentHeaders) Headers.)
        (prefix (clr System.Net.Http.Headers.MediaTypeHeaderValue) Type.)
        (prefix (clr System.Net.Http.HttpRequestMessage) Request.)
        (prefix (clr System.Text.RegularExpressions.Match) Match.)
        (prefix (clr System.Text.RegularExpressions.Regex) Regex.))

(define most-requests 16)
(define client (Client.new))

;;; Reading a page

(define link-pattern (Regex.new "(?<=\\s(?:href|src)\\s*=\\s*[\"'])[^\"'#]+" 'IgnoreCase))

;; The web address that `text` stands for on the page at `base`, or #f.
(define (resolve base text)
  (let-values (((valid? address) (Uri.TryCreate base (HtmlDecode text))))
    (and valid? (member (Uri.Scheme address) '("http" "https")) address)))

(define (links-in response)
  (let* ((content (Response.Content response))
         (type (Headers.ContentType (Content.Headers content)))
         (base (Request.RequestUri (Response.RequestMessage response))))
    (if (and type (equal? (Type.MediaType type) "text/html"))
        (let ((html (clr-await (Content.ReadAsStringAsync content (current-cancellation-token)))))
          (filter-map (lambda (match) (resolve base (Match.Value match)))
                      (clr->list (Regex.Matches link-pattern html))))
        '())))

;; What is wrong with the address as a string, or else the links to follow from it.
(define (fetch address site)
  (clr-using ((response (clr-await (Client.GetAsync client address 'ResponseHeadersRead
                                                    (current-cancellation-token)))))
    (let ((status (Response.StatusCode response))
          (last-address (Request.RequestUri (Response.RequestMessage response))))
      (cond ((not (Response.IsSuccessStatusCode response)) (text (clr-cast Int32.typeof status) " " status))
            ((Uri.IsBaseOf site last-address) (links-in response))
            (else '())))))

(define (text . parts)
  (let ((port (open-output-string)))
    (for-each (lambda (part) (display part port)) parts)
    (get-output-string port)))

;;; Crawling

;; A channel with room for so many items lets just so many fibers past.
(define requests (make-channel most-requests))

(define (fetch-in-turn address site seconds)
  (dynamic-wind
   (lambda () (channel-put! requests address))
   (lambda ()
     (with-timeout seconds
                   (lambda ()
                     (guard (failure ((and (clr-exception? failure) (not (cancelled-error? failure)))
                                      (error-object-message failure)))
                       (fetch address site)))
                   (lambda () (text "no answer in " seconds " seconds"))))
   (lambda () (channel-get! requests))))

;; Returns how many addresses it asked for, and a line about each that is broken.
(define (crawl site seconds)
  (define seen (make-hash-table string=?))
  (define problems (make-channel +inf.0))
  (define (is-new? address)
    (let ((mark (list 'mine)))
      (eq? mark (hash-table-intern! seen (Uri.AbsoluteUri address) (lambda () mark)))))
  (define (visit address page)
    (when (is-new? address)
      (spawn (lambda ()
               (let ((outcome (fetch-in-turn address site seconds)))
                 (if (string? outcome)
                     (channel-put! problems (text address ": " outcome ", on " page))
                     (for-each (lambda (link) (visit link address)) outcome)))))))
  (with-fibers (lambda () (visit site "the command line")))
  (channel-close! problems)
  (values (hash-table-size seen)
          (list-sort string<? (unfold eof-object? values (lambda (line) (channel-get! problems))
                                      (channel-get! problems)))))

(define (main site seconds)
  (let-values (((count problems) (crawl site seconds)))
    (for-each (lambda (line) (display line) (newline)) problems)
    (display (text count " links, " (length problems) " broken\n"))
    (exit (null? problems))))

(let* ((arguments (cdr (command-line)))
       (site (and (pair? arguments) (resolve (Uri.new "file:///") (first arguments))))
       (seconds (if (= (length arguments) 2) (string->number (second arguments)) 10)))
  (unless (and site (real? seconds) (<= (length arguments) 2))
    (display "usage: check-links ADDRESS [SECONDS]\n" (current-error-port))
    (exit 2))
  (main site seconds))
