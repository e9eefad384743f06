package model

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Error is a refused or failed request. Package responses explains its fields, and converts it to its own.
type Error struct {
	Status            int
	Type, Code, Param string
	Message           string
	RetryAfter        time.Duration
	Temporary         bool
}

func (e *Error) Error() string { return e.Message }

// Invalid returns the refusal of a request because of the field param.
func Invalid(param, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Type: "invalid_request_error", Param: param, Message: fmt.Sprintf(format, args...)}
}

// Unsupported returns the refusal of a field that cannot be honoured.
func Unsupported(param, why string) *Error {
	err := Invalid(param, "%s is not supported: %s", param, why)
	err.Code = "unsupported_parameter"
	return err
}

func broken(cause error) *Error {
	return &Error{Status: http.StatusBadGateway, Type: "server_error", Temporary: true, Message: fmt.Sprintf("the model gave no whole answer: %v", cause)}
}

// refusal reads an answer that is not a stream.
func (c *Client) refusal(answer *http.Response) *Error {
	text, _ := io.ReadAll(io.LimitReader(answer.Body, maxErrorBytes))
	body, _ := Parse(text)
	status := answer.StatusCode
	err := describe(cmp.Or(body.Get("error"), body))
	aboutModel := strings.Contains(strings.ToLower(err.Code+err.Message), "model")
	err.Status, err.RetryAfter = status, retryAfter(answer.Header)
	err.Message = fmt.Sprintf("the model's server answered %s: %s", answer.Status, cmp.Or(err.Message, fmt.Sprintf("%.200q", strings.TrimSpace(string(text)))))
	switch advice := answer.Header.Get("X-Should-Retry"); {
	case advice != "":
		err.Temporary = advice == "true"
	case err.Code != "insufficient_quota":
		err.Temporary = status == http.StatusRequestTimeout || status == http.StatusConflict ||
			status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	}
	if status < http.StatusBadRequest {
		err.Status = http.StatusBadGateway
	}
	switch {
	case status == http.StatusUnauthorized:
		err.Message += c.keyAdvice
	case status < http.StatusBadRequest, status == http.StatusMethodNotAllowed, status == http.StatusNotFound && !aboutModel:
		err.Message += fmt.Sprintf(" (expected an event stream at /%s: %s)", strings.TrimPrefix(c.address.Path, "/"), c.pathAdvice)
	}
	return err
}

// describe reads an error object of any of the APIs.
func describe(object JSON) *Error {
	return &Error{Type: object.Str("type"), Code: object.Str("code"), Param: object.Str("param"), Message: object.Str("") + object.Str("message")}
}

// failedStream reads an error that came inside a stream.
func failedStream(object JSON) *Error {
	err := describe(object)
	err.Status, err.Message = http.StatusBadGateway, "the model failed: "+cmp.Or(err.Message, string(object))
	switch cmp.Or(err.Code, err.Type) {
	case "server_error", "api_error", "overloaded_error", "rate_limit_exceeded", "rate_limit_error":
		err.Temporary = true
	case "context_length_exceeded", "invalid_prompt", "invalid_request_error":
		err.Status, err.Type = http.StatusBadRequest, "invalid_request_error"
	}
	return err
}

func retryAfter(header http.Header) time.Duration {
	const day = 24 * 60 * 60
	seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64)
	if millis, millisErr := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); millisErr == nil {
		seconds = millis / 1000
	} else if date, dateErr := http.ParseTime(header.Get("Retry-After")); dateErr == nil {
		seconds = time.Until(date).Seconds()
	} else if err != nil {
		return 0
	}
	return max(time.Duration(min(seconds, day)*float64(time.Second)), time.Millisecond)
}
