package telemetry

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

const (
	attempts     = 3
	firstBackoff = 100 * time.Millisecond
)

// An exporter posts the parts of a span that the engine fills in: it has no events or links.
type exporter struct {
	endpoint *url.URL
	header   http.Header
	gzip     bool
	client   *http.Client
	report   func(error)
}

// ExportSpans reports a failure itself. The SDK would hand it to a logger of the whole process.
func (e *exporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	body, err := e.encode(spans)
	for attempt, again := 1, err == nil; again; attempt++ {
		var wait time.Duration
		again, wait, err = e.post(ctx, body)
		if again = again && attempt < attempts; again {
			select {
			case <-time.After(max(wait, firstBackoff<<(attempt-1))):
			case <-ctx.Done():
				again = false
			}
		}
	}
	if err != nil {
		e.report(fmt.Errorf("the collector at %s: %w", e.endpoint.Host, err))
	}
	return nil
}

func (e *exporter) Shutdown(context.Context) error {
	e.client.CloseIdleConnections()
	return nil
}

// post also says whether OTLP allows another try, and how long the collector wants it put off.
func (e *exporter) post(ctx context.Context, body []byte) (again bool, wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return false, 0, err
	}
	request.Header = e.header.Clone()
	if request.Header.Set("Content-Type", "application/json"); e.gzip {
		request.Header.Set("Content-Encoding", "gzip")
	}
	response, err := e.client.Do(request)
	if err != nil {
		return true, 0, errors.Unwrap(err) // without the URL, which may hold a key
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return false, 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	passing := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	return slices.Contains(passing, response.StatusCode), time.Duration(seconds) * time.Second, errors.New(response.Status)
}

type object = map[string]any

func (e *exporter) encode(spans []sdktrace.ReadOnlySpan) ([]byte, error) {
	byScope := map[string][]object{}
	for _, span := range spans {
		scope := span.InstrumentationScope().Name
		byScope[scope] = append(byScope[scope], encodeSpan(span))
	}
	var scopes []object
	for name, encoded := range byScope {
		scopes = append(scopes, object{"scope": object{"name": name}, "spans": encoded})
	}
	// A batch is never empty, and comes from one provider.
	service := object{"attributes": encodeAttributes(spans[0].Resource().Attributes())}
	body, err := json.Marshal(object{"resourceSpans": []object{{"resource": service, "scopeSpans": scopes}}})
	if err != nil || !e.gzip {
		return body, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(body)
	err = errors.Join(err, packer.Close())
	return packed.Bytes(), err
}

// encodeSpan follows OTLP's JSON: ids in hex, 64-bit numbers as strings, and enums as numbers.
func encodeSpan(span sdktrace.ReadOnlySpan) object {
	const statusError = 2 // The API numbers its codes in another order.
	encoded := object{
		"traceId":           span.SpanContext().TraceID().String(),
		"spanId":            span.SpanContext().SpanID().String(),
		"traceState":        span.SpanContext().TraceState().String(),
		"name":              span.Name(),
		"kind":              int(span.SpanKind()),
		"startTimeUnixNano": strconv.FormatInt(span.StartTime().UnixNano(), 10),
		"endTimeUnixNano":   strconv.FormatInt(span.EndTime().UnixNano(), 10),
		"attributes":        encodeAttributes(span.Attributes()),
	}
	if span.Parent().HasSpanID() {
		encoded["parentSpanId"] = span.Parent().SpanID().String()
	}
	if status := span.Status(); status.Code == codes.Error {
		encoded["status"] = object{"code": statusError, "message": status.Description}
	}
	return encoded
}

func encodeAttributes(attributes []attribute.KeyValue) []object {
	encoded := make([]object, len(attributes))
	for i, pair := range attributes {
		var value object
		switch given := pair.Value.AsInterface().(type) {
		case bool:
			value = object{"boolValue": given}
		case int64:
			value = object{"intValue": strconv.FormatInt(given, 10)}
		default:
			value = object{"stringValue": fmt.Sprint(given)}
		}
		encoded[i] = object{"key": pair.Key, "value": value}
	}
	return encoded
}
