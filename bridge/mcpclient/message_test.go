package mcpclient

import (
	"bufio"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Whatever a server sends, the scanner agrees with encoding/json on what it holds, and nothing panics.
func TestDamagedMessages(t *testing.T) {
	const whole = `{"result":{"content":[{"type":"text","text":"[1,\"é\"]"},{"type":"text","text":""}],"structuredContent":{"result":[2]},"isError":false},"jsonrpc":"2.0","id":7}`
	pieces := []string{"", "{", "}", "[", "]", ",", ":", `"`, `\`, "null", "1", " ", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		data := whole
		for range 1 + random.IntN(2) {
			at := random.IntN(len(data))
			data = data[:at] + pieces[random.IntN(len(pieces))] + data[min(at+random.IntN(12), len(data)):]
		}
		var want map[string]json.RawMessage
		invalid := json.NewDecoder(strings.NewReader(data)).Decode(&want) != nil
		m, err := scanMessage([]byte(data))
		if err != nil {
			if !invalid && string(want["jsonrpc"]) == `"2.0"` && string(want["id"]) == "7" && want["result"] != nil {
				t.Fatalf("refused %s: %v", data, err)
			}
			continue
		}
		if invalid || string(m.result.raw) != string(want["result"]) {
			t.Fatalf("misread %s", data)
		}
		if reply, _ := (&definition{wrapped: true}).reply(m.result); reply.Value != nil && !json.Valid(reply.Value) {
			t.Fatalf("%s gives %s", data, reply.Value)
		}
	}
}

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
