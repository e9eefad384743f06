package main

import "github.com/codemode/codemode/bridge/telemetry"

// startTracing only warns: the variables are often set for a whole machine, and must not keep a program from running.
func (s *setup) startTracing() {
	report := func(err error) { warn("spans are not exported: %v", err) }
	if s.options.Logger != nil {
		report = func(err error) { s.options.Logger.Warn("spans are not exported", "error", err) }
	}
	var err error
	if s.tracing, err = telemetry.FromEnvironment(version(), report); err != nil {
		report(err)
	} else if s.tracing != nil {
		s.options.TracerProvider = s.tracing
	}
}
