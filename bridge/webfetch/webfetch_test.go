package webfetch_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/webfetch"
	"github.com/codemode/codemode/runtime"
)

func TestWebFetch(t *testing.T) {
	tests := []struct{ contentType, body, want string }{
		{"text/html", "<h2>A</h2><style>p{}</style><ul><li><b>b</b></li></ul>", "## A\n\n- **b**"},
		{"text/html", "<table><tr><th>a</th><th>b</th></tr><tr><td>long cell</td><td>2</td></tr></table>", "| a | b |\n|---|---|\n| long cell | 2 |"},
		{"text/html", `<meta charset="windows-1252"><p>caf` + "\xe9", "café"},
		{"text/html; charset=shift_jis", "<p>\x93\xfa\x96\x7b", "日本"},
		{"text/html", "\ufeff<p>é", "é"},
		{"application/json", strings.Repeat(" ", 2000) + `"<b>é"`, strings.Repeat(" ", 2000) + `"<b>é"`},
		{"image/png", "\x89PNG\r\n\x1a\n", "error: the answer is image/png"},
		{"text/html", strings.Repeat("x", 8<<20+1), "error: the page is larger"},
		{"text/html", strings.Repeat("<div>", 10_000), "error: "},
		{"text/html", `<table><tr><td colspan="99999" rowspan="99999">`, "error: the page's lists or tables"},
		{"text/html", strings.Repeat("<blockquote>", 400) + strings.Repeat("<p>x", 1000), "error: the page's lists or tables"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch i, err := strconv.Atoi(r.URL.Path[1:]); {
		case r.URL.Path == "/away":
			http.Redirect(w, r, "http://unlisted.invalid/", http.StatusFound)
		case err != nil:
			http.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", tests[i].contentType)
			fmt.Fprint(w, tests[i].body)
		}
	}))
	defer server.Close()
	tool, err := webfetch.Tool([]runtime.Host{{Pattern: server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	get := func(path any) string {
		reply, err := tool.Call(t.Context(), fmt.Appendf(nil, `{"url": "%s/%v"}`, server.URL, path))
		if err != nil {
			return "error: " + err.Error()
		}
		return reply.Text
	}
	for i, test := range tests {
		if got := get(i); got != test.want && (!strings.HasPrefix(test.want, "error") || !strings.HasPrefix(got, test.want)) {
			t.Errorf("%.50q: got %.200q, want %.200q", test.body, got, test.want)
		}
	}
	for path, says := range map[string]string{"missing": "404 Not Found", "away": "--allow-host unlisted.invalid"} {
		if got := get(path); !strings.Contains(got, says) {
			t.Errorf("%s: got %q, want %q", path, got, says)
		}
	}
}
