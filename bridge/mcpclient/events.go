package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An eventFilter is an event stream whose messages have been through the tap. It gives whole events only.
type eventFilter struct {
	io.Closer
	lines *bufio.Reader
	tap   *tap
	owner *exchange // nil unless the stream answers one request
	ready bytes.Buffer
}

func newEventFilter(body io.ReadCloser, tap *tap, owner *exchange) *eventFilter {
	return &eventFilter{Closer: body, lines: bufio.NewReaderSize(body, 32<<10), tap: tap, owner: owner}
}

func (f *eventFilter) Read(p []byte) (int, error) {
	for f.ready.Len() == 0 {
		if err := f.readEvent(); err != nil && f.ready.Len() == 0 {
			return 0, err
		}
	}
	return f.ready.Read(p)
}

func (f *eventFilter) readEvent() error {
	var data frame
	fields := map[string][]byte{}
	for {
		line, err := readLine(f.lines, maxMessageBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		name, value, _ := bytes.Cut(bytes.TrimPrefix(line.data, []byte("\uFEFF")), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(name) {
		case "data":
			data.add(frame{value, line.tooLong})
		case "event", "id", "retry":
			fields[string(name)] = value
		}
		if len(line.data) == 0 || err != nil {
			// Some servers end their last event with the stream. One that was cut off is left for the SDK to resume.
			if err == nil || isContainer(data.data) {
				f.writeEvent(fields, data)
			}
			return err
		}
	}
}

func (f *eventFilter) writeEvent(fields map[string][]byte, data frame) {
	if kind := string(fields["event"]); len(data.data) > 0 && (kind == "" || kind == "message") {
		// Text such as "ping" is noise, but what opens as a message on a request's stream is its answer.
		var request jsonrpc.ID
		if data.data[0] == '{' && (data.tooLong || !bytes.Contains(data.data[:min(len(data.data), endBytes)], []byte(`"method"`))) {
			request = f.tap.requestOf(f.owner)
		}
		m, ok := data.message(request)
		if data.data = nil; ok {
			data.data = encode(f.tap.receive(m, f.owner))
		}
	}
	if len(data.data) > 0 && !bytes.Contains(data.data, []byte("\n")) {
		fields["data"] = data.data
	}
	for name, value := range fields {
		f.ready.WriteString(name + ": ")
		f.ready.Write(value)
		f.ready.WriteByte('\n')
	}
	if len(fields) > 0 {
		f.ready.WriteByte('\n')
	}
}

// listen stands in for the stream on which a server sends notices outside any call. The SDK would wait for its
// headers without a limit before it lists tools, and would end the session once proxies have cut it a few times.
func (l *link) listen(request *http.Request) *http.Response {
	reader, writer := io.Pipe()
	ctx, cancel := context.WithCancel(request.Context())
	opened := make(chan struct{}, 1)
	go func() {
		defer writer.Close()
		defer cancel()
		defer context.AfterFunc(l.session.usable, cancel)()
		l.relay(request.WithContext(ctx), writer, opened)
		poke(opened)
		<-request.Context().Done() // the SDK would take an earlier end as its cue to ask again
	}()
	within(httpGrace, opened) // a notice that is sent before the stream opens is lost
	return &http.Response{
		Status: "200 OK", StatusCode: http.StatusOK, Request: request,
		Header: http.Header{"Content-Type": {eventStream}}, Body: reader,
	}
}

// relay copies the server's notices until the request's context ends, or the server says that it has no such stream.
func (l *link) relay(request *http.Request, to io.Writer, opened chan<- struct{}) {
	first, hadStream := true, false
	for pause := firstRetry; ; pause, first = min(2*pause, longestRetry), false {
		began := time.Now()
		response, err := l.send(request, nil)
		poke(opened)
		if err == nil {
			status := response.StatusCode
			isStream := status == http.StatusOK && mediaType(response) == eventStream
			if isStream && !first {
				poke(l.session.upstream.stale) // a notice may have been missed
			}
			if isStream {
				hadStream = true
				_, _ = io.Copy(to, newEventFilter(response.Body, &l.session.tap, nil))
			}
			_ = response.Body.Close()
			switch {
			case isStream, status >= http.StatusInternalServerError, status == http.StatusConflict, status == http.StatusTooManyRequests:
			case hadStream:
				poke(l.session.upstream.stale) // if the server has forgotten the session, the list finds that out
				return
			default:
				return
			}
		}
		if time.Since(began) > steadyAfter {
			pause = firstRetry
		}
		if within(pause, request.Context().Done()) {
			return
		}
	}
}
