package telemetry_test

import (
	"cmp"
	"compress/gzip"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/codemode/codemode/bridge/telemetry"
)

// setenv leaves only these OTEL variables set.
func setenv(t *testing.T, variables ...string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv("OTEL_"+name, value)
	}
}

func TestExport(t *testing.T) {
	var tries atomic.Int32
	bodies := make(chan []byte, 1)
	collector := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		unpacked, err := gzip.NewReader(r.Body)
		if err != nil || r.URL.Path != "/base/v1/traces" || r.Header.Get("Authorization") != "Basic a+b==" || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("got %s with %v, %v", r.URL, r.Header, err)
			return
		}
		body, _ := io.ReadAll(unpacked)
		bodies <- body
	}))
	defer collector.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: collector.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	setenv(t, "EXPORTER_OTLP_ENDPOINT="+collector.URL+"/base/", "EXPORTER_OTLP_HEADERS=a=1, Authorization=Basic%20a+b==",
		"EXPORTER_OTLP_TRACES_COMPRESSION=gzip", "EXPORTER_OTLP_CERTIFICATE="+roots, "SERVICE_NAME=gateway")
	provider, err := telemetry.FromEnvironment("v1", func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Close()
	ctx, parent := provider.Tracer("engine").Start(t.Context(), "run")
	_, span := provider.Tracer("engine").Start(ctx, "call", trace.WithTimestamp(time.Unix(1_800_000_000, 1)),
		trace.WithAttributes(attribute.Int("n", 7), attribute.Bool("b", false)))
	span.SetStatus(codes.Error, "tool")
	span.End()
	if err := provider.ForceFlush(t.Context()); err != nil || len(bodies) == 0 {
		t.Fatalf("nothing came: %v", err)
	}

	got := gjson.GetBytes(<-bodies, "resourceSpans.0")
	const first = "scopeSpans.0.spans.0."
	for path, want := range map[string]string{
		`resource.attributes.#(key=="service.name").value`: `{"stringValue":"gateway"}`,
		"scopeSpans.0.scope.name":                          `"engine"`,
		first + "traceId":                                  `"` + parent.SpanContext().TraceID().String() + `"`,
		first + "parentSpanId":                             `"` + parent.SpanContext().SpanID().String() + `"`,
		first + "startTimeUnixNano":                        `"1800000000000000001"`,
		first + "attributes":                               `[{"key":"n","value":{"intValue":"7"}},{"key":"b","value":{"boolValue":false}}]`,
		first + "status":                                   `{"code":2,"message":"tool"}`,
	} {
		if got.Get(path).Raw != want {
			t.Errorf("%s is %s, want %s", path, got.Get(path).Raw, want)
		}
	}
}

func TestARefusalIsReportedWithoutTheKey(t *testing.T) {
	collector := httptest.NewServer(http.NotFoundHandler())
	defer collector.Close()
	setenv(t, "EXPORTER_OTLP_TRACES_ENDPOINT="+collector.URL+"/?key=sesame")
	reports := make(chan error, 2)
	provider, err := telemetry.FromEnvironment("v1", func(err error) { reports <- err })
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Close()
	_, span := provider.Tracer("").Start(t.Context(), "run")
	span.End()
	if err := cmp.Or(provider.ForceFlush(t.Context()), <-reports); !strings.HasSuffix(err.Error(), ": 404 Not Found") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}

func TestSettingsThatExportNothing(t *testing.T) {
	const endpoint = "EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1 "
	for variables, complaint := range map[string]string{
		"SERVICE_NAME=a":                          "",
		endpoint + "SDK_DISABLED=TRUE":            "",
		endpoint + "TRACES_EXPORTER=none":         "",
		"TRACES_EXPORTER=zipkin":                  "only otlp",
		endpoint + "EXPORTER_OTLP_PROTOCOL=grpc":  "gRPC",
		endpoint + "EXPORTER_OTLP_HEADERS=sesame": "NAME=VALUE",
		endpoint + "EXPORTER_OTLP_TIMEOUT=5s":     "milliseconds",
		"EXPORTER_OTLP_ENDPOINT=sesame:4318":      "must be a URL",
	} {
		setenv(t, strings.Fields(variables)...)
		provider, err := telemetry.FromEnvironment("v1", nil)
		if provider != nil || (err == nil) != (complaint == "") || err != nil && (!strings.Contains(err.Error(), complaint) || strings.Contains(err.Error(), "sesame")) {
			t.Errorf("%s gave %v, %v", variables, provider, err)
		}
	}
}
