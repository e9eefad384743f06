package httpfront_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/codemode/codemode/bridge/httpfront"
)

func ExampleListen() {
	front, err := httpfront.Listen("127.0.0.1:0", &httpfront.Options{Tokens: []httpfront.Token{{Caller: "ci", Secret: "s3cret"}}})
	if err != nil {
		log.Fatal(err)
	}
	front.Handle("/hello", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "hello,", httpfront.Caller(r.Context()))
	}), nil)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = front.Serve(ctx) }()

	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+front.Address()+"/hello", nil)
	request.Header.Set("Authorization", "Bearer s3cret")
	if response, err := http.DefaultClient.Do(request); err == nil {
		defer response.Body.Close()
		_, _ = io.Copy(os.Stdout, response.Body)
	}
	// Output: hello, ci
}
