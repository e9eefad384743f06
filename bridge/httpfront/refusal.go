package httpfront

import (
	"net/http"
	"strings"
)

// A Refuser is a handler whose clients expect errors in a shape of its own. The
// front has it write the answer to a request that is not admitted.
type Refuser interface {
	http.Handler
	Refuse(w http.ResponseWriter, status int, message string)
}

// refusal catches the plain text that a guard writes.
type refusal struct {
	http.ResponseWriter
	status  int
	message strings.Builder
}

func (r *refusal) WriteHeader(status int)      { r.status = status }
func (r *refusal) Write(p []byte) (int, error) { return r.message.Write(p) }

func inWordsOf(refuser Refuser, guards func(http.Handler) http.Handler) http.Handler {
	guarded := guards(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuser.ServeHTTP(w.(*refusal).ResponseWriter, r)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caught := &refusal{ResponseWriter: w}
		if guarded.ServeHTTP(caught, r); caught.status != 0 {
			refuser.Refuse(w, caught.status, strings.TrimSpace(caught.message.String()))
		}
	})
}
