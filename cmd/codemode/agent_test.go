package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/codemode/codemode/bridge/responses/model"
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
	read := func(name string) model.JSON {
		text, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		return model.JSON(text)
	}
	body := read(os.Args[3])
	if len(os.Args) > 4 {
		items := read(os.Args[4]).List("output")
		for _, item := range items {
			if item.Type() == "function_call" {
				items = append(items, model.Encode(model.Fields{"type": "function_call_output", "call_id": item.Get("call_id"), "output": os.Args[5]}))
			}
		}
		body = body.With(model.Fields{"input": append(body.List("input"), items...)})
	}
	request, err := http.NewRequest(http.MethodPost, os.Args[1]+"/responses", strings.NewReader(string(body)))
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
