package mcpclient

import (
	"bufio"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The real limit would cost a test hundreds of megabytes.
func TestLineOverTheLimitFailsItsRequest(t *testing.T) {
	for size := 5000; size < 5000+4096; size += 7 {
		filler := `{"text":"` + strings.Repeat("x", size) + `"}`
		lines := bufio.NewReader(strings.NewReader(`{"jsonrpc":"2.0","id":12,"result":` + filler + "}\n" +
			`{"result":` + filler + `,"jsonrpc":"2.0","id":12}` + "\r\nnext\n"))
		for range 2 {
			line, err := readLine(lines, 4500)
			m, ok := line.message(jsonrpc.ID{})
			if err != nil || !ok || len(line.data) > 3*endBytes || m.id.Raw() != int64(12) || !strings.Contains(m.unreadable.Error(), "larger than") {
				t.Fatalf("%d: kept %d bytes, and got %+v, %v", size, len(line.data), m, err)
			}
		}
		if line, _ := readLine(lines, 4500); string(line.data) != "next" {
			t.Fatalf("%d: then got %q", size, line.data)
		}
	}
}
