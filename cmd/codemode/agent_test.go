package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/modeltest"
)

// serveModel is a model that writes its prompt as a program, or calls demo_team where it cannot, and then repeats the result.
func serveModel() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("at http://%s/v1\n", listener.Addr())
	log.Fatal(http.Serve(listener, modeltest.New(func(seen modeltest.Conversation) modeltest.Turn {
		if len(seen.Results) == 0 && seen.Tools[0] != "execute" {
			return modeltest.Turn{Calls: []modeltest.Call{{Name: "demo_team", Arguments: "{}"}}}
		}
		return modeltest.Echo(seen)
	})))
}

// post URL TOKEN FILE [EARLIER OUTPUT] sends a request, and prints the status and the body. Given an earlier
// answer, it goes on from there: with that answer's items, and OUTPUT for each call among them.
func post() {
	read := func(name string) []byte {
		text, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		return text
	}
	body := read(os.Args[3])
	if len(os.Args) > 4 {
		fields, _ := gjson.ParseBytes(body).Value().(map[string]any)
		input, _ := fields["input"].([]any)
		var earlier responses.Response
		for _, item := range gjson.GetBytes(read(os.Args[4]), "output").Array() {
			earlier.Output, input = append(earlier.Output, json.RawMessage(item.Raw)), append(input, item.Value())
		}
		for _, call := range earlier.Calls() {
			input = append(input, call.Output(os.Args[5]))
		}
		fields["input"] = input
		body, _ = json.Marshal(fields)
	}
	request, err := http.NewRequest(http.MethodPost, os.Args[1]+"/responses", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+os.Args[2])
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	defer answer.Body.Close()
	fmt.Fprintln(os.Stderr, answer.Status)
	_, _ = io.Copy(os.Stdout, answer.Body)
}
