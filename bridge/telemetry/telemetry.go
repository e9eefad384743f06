// Package telemetry exports spans as the standard OTEL_* variables say, in OTLP's JSON form over HTTP.
//
//	provider, err := telemetry.FromEnvironment(version, report)
//	if provider != nil {
//		defer provider.Close()
//		options.TracerProvider = provider
//	}
//
// It is the command's exporter, and exists because the official ones link gRPC and protobuf. A program that
// has a provider of its own gives that to runtime.Options instead.
package telemetry

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

const (
	defaultEndpoint = "http://localhost:4318"
	defaultTimeout  = "10000"
	// closeTimeout is how long a collector that is down can delay a command's exit.
	closeTimeout = 2 * time.Second
)

// A Provider makes spans and exports them in batches.
type Provider struct {
	*sdktrace.TracerProvider
	report func(error)
}

// FromEnvironment returns nil unless the variables name an endpoint or the otlp exporter.
// report is told of each batch that is lost.
func FromEnvironment(version string, report func(error)) (*Provider, error) {
	switch exporters := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER")); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), exporters == "none", exporters+setting("ENDPOINT") == "":
		return nil, nil
	case exporters != "" && !slices.Contains(strings.Fields(strings.ReplaceAll(exporters, ",", " ")), "otlp"):
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q, and only otlp is built in", exporters)
	case strings.EqualFold(setting("PROTOCOL"), "grpc"):
		return nil, errors.New("OTLP over gRPC is not built in: set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to http/json, " +
			"and OTEL_EXPORTER_OTLP_TRACES_ENDPOINT to the collector's HTTP address, such as " + defaultEndpoint + "/v1/traces")
	}
	e, err := newExporter(report)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(context.Background(), resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "codemode"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	return &Provider{sdktrace.NewTracerProvider(sdktrace.WithBatcher(e), sdktrace.WithResource(service)), report}, nil
}

// Close sends the spans that are left.
func (p *Provider) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if p.Shutdown(ctx) != nil {
		p.report(errors.New("the collector did not take the last ones in time"))
	}
}

// setting prefers the variable for traces to the general one.
func setting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

// newExporter quotes no endpoint or header in its errors, since either may hold a key.
func newExporter(report func(error)) (*exporter, error) {
	endpoint, err := url.Parse(cmp.Or(setting("ENDPOINT"), defaultEndpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("the OTLP endpoint must be a URL, such as " + defaultEndpoint)
	}
	if os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") == "" {
		endpoint = endpoint.JoinPath("v1/traces")
	}
	milliseconds, err := strconv.ParseUint(cmp.Or(setting("TIMEOUT"), defaultTimeout), 10, 32)
	if err != nil {
		return nil, errors.New("the OTLP timeout must be a number of milliseconds")
	}
	header, err := parseHeaders(setting("HEADERS"))
	if err != nil {
		return nil, err
	}
	config, err := tlsConfig()
	if err != nil {
		return nil, fmt.Errorf("reading the OTLP certificates: %w", err)
	}
	return &exporter{
		endpoint: endpoint, header: header, gzip: strings.EqualFold(setting("COMPRESSION"), "gzip"), report: report,
		client: &http.Client{
			Timeout:   time.Duration(milliseconds) * time.Millisecond,
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config},
			// A redirect would take the headers to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

func parseHeaders(list string) (http.Header, error) {
	header := http.Header{}
	for pair := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		name, encoded, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(encoded))
		if !found || err != nil {
			return nil, errors.New("the OTLP headers must be NAME=VALUE pairs with commas between them, and the values percent-encoded")
		}
		header.Add(strings.TrimSpace(name), value)
	}
	return header, nil
}

func tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if path := setting("CERTIFICATE"); path != "" {
		roots, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(roots) {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
		}
	}
	if path := setting("CLIENT_CERTIFICATE"); path != "" {
		own, err := tls.LoadX509KeyPair(path, setting("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}
