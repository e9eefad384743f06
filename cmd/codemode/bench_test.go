package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var oneCall = map[string]string{"code": "return await tools.shop.add({a: 2, b: 3})"}

func gatewayCommand(b *testing.B, flags ...string) *exec.Cmd {
	dir := b.TempDir()
	config := filepath.Join(dir, "mcp.json")
	if err := os.WriteFile(config, []byte(`{"mcpServers": {"shop": {"command": "shop"}}}`), 0o600); err != nil {
		b.Fatal(err)
	}
	return exec.Command("codemode", append([]string{"serve", "--config", config, "--state", dir}, flags...)...)
}

// timeSum makes a call that must give the sum 5.
func timeSum(b *testing.B, session *mcp.ClientSession, tool string, args any) time.Duration {
	began := time.Now()
	if text, err := call(session, tool, args); err != nil || text != `{"sum":5}` {
		b.Errorf("%s gave %q, %v", tool, text, err)
	}
	return time.Since(began)
}

func medianMillis(times []time.Duration) float64 {
	slices.Sort(times)
	return millis(times[len(times)/2])
}

// BenchmarkOneCall compares a one-call program through the gateway with that call made directly, both on stdio.
// The two take turns, so that a busy machine slows both.
func BenchmarkOneCall(b *testing.B) {
	open := func(cmd *exec.Cmd) *mcp.ClientSession {
		session, err := connect(&mcp.CommandTransport{Command: cmd})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = session.Close() })
		return session
	}
	shop, gateway := open(exec.Command("shop")), open(gatewayCommand(b))
	var direct, through []time.Duration
	for b.Loop() {
		direct = append(direct, timeSum(b, shop, "add", map[string]int{"a": 2, "b": 3}))
		through = append(through, timeSum(b, gateway, "execute", oneCall))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMillis(direct), "direct-ms")
	b.ReportMetric(medianMillis(through), "gateway-ms")
	b.ReportMetric(medianMillis(through)-medianMillis(direct), "added-ms")
}

// BenchmarkManyClients has 64 HTTP clients send a one-call program at once, again and again. Any error fails it.
func BenchmarkManyClients(b *testing.B) {
	const clients = 64
	cmd := gatewayCommand(b, "--http", "127.0.0.1:0")
	cmd.Env = append(os.Environ(), tokenVariable+"=secret")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var url string
	for lines := bufio.NewScanner(log); url == "" && lines.Scan(); {
		url = regexp.MustCompile(`http://\S+/mcp`).FindString(lines.Text())
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	sessions := make([]*mcp.ClientSession, clients)
	for i := range sessions {
		if sessions[i], err = dial(url, "secret"); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		var calls sync.WaitGroup
		for _, session := range sessions {
			calls.Go(func() { timeSum(b, session, "execute", oneCall) })
		}
		calls.Wait()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*clients)/b.Elapsed().Seconds(), "runs/s")
}
