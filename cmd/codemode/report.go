package main

import (
	"encoding/json"
	"time"

	"github.com/codemode/codemode/runtime"
)

// A report is what --json prints.
type report struct {
	Value  json.RawMessage   `json:"value,omitempty"`
	Text   string            `json:"text"`
	Error  *runtime.RunError `json:"error,omitempty"`
	Retry  string            `json:"retry,omitempty"`
	Images []reportImage     `json:"images,omitempty"`
	Calls  []reportCall      `json:"calls"`
	Logs   []string          `json:"logs"`
	Millis float64           `json:"ms"`
}

type reportImage struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

type reportCall struct {
	Tool        string          `json:"tool"`
	Args        json.RawMessage `json:"args,omitempty"`
	Write       bool            `json:"write"`
	StartMillis float64         `json:"startMs"`
	Millis      float64         `json:"ms"`
	Bytes       int             `json:"bytes"`
	Error       string          `json:"error,omitempty"`
	Unknown     bool            `json:"unknown,omitempty"`
}

func newReport(result *runtime.Result, failure *runtime.RunError) report {
	r := report{
		Value:  result.Value,
		Text:   result.Text,
		Error:  failure,
		Retry:  result.RetryID,
		Calls:  make([]reportCall, len(result.Calls)),
		Logs:   orEmpty(result.Logs),
		Millis: millis(result.Duration),
	}
	for _, image := range result.Images {
		r.Images = append(r.Images, reportImage(image))
	}
	for i, call := range result.Calls {
		r.Calls[i] = reportCall{
			Tool: call.Tool, Args: call.Args, Write: call.Write,
			StartMillis: millis(call.Start), Millis: millis(call.Duration),
			Bytes: call.Bytes, Error: call.Error, Unknown: call.Unknown,
		}
	}
	return r
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
