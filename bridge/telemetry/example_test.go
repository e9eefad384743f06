package telemetry_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/codemode/codemode/bridge/telemetry"
	"github.com/codemode/codemode/runtime"
)

func ExampleFromEnvironment() {
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		fmt.Println("spans came to", r.URL.Path)
	}))
	os.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	provider, err := telemetry.FromEnvironment("v1.0.0", func(err error) { log.Print(err) })
	if err != nil {
		log.Fatal(err)
	}
	engine, err := runtime.New(&runtime.Options{TracerProvider: provider})
	if err != nil {
		log.Fatal(err)
	}
	defer os.Unsetenv("OTEL_EXPORTER_OTLP_ENDPOINT")
	defer collector.Close()
	defer provider.Close()
	defer engine.Close()

	result, _ := engine.Run(context.Background(), "return 1 + 1")
	fmt.Println(result.Text)
	// Output:
	// 2
	// spans came to /v1/traces
}
