package model

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file holds what the adapters that translate have in common.

func (a API) lacks(param string) *Error {
	return Unsupported(param, fmt.Sprintf("the model speaks the %s API, which has nothing like it", a))
}

// carry packs what a model must get back, but the Responses API has no field for.
// It goes in a reasoning item's encrypted_content, which every client returns as it is.
func (a API) carry(value JSON) string {
	return string(a) + ":" + base64.StdEncoding.EncodeToString([]byte(value))
}

// carried unpacks a reasoning item. It gives nothing for another API's, which this model could not read.
func (a API) carried(item JSON) JSON {
	encoded, ours := strings.CutPrefix(item.Str("encrypted_content"), string(a)+":")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if !ours || err != nil {
		return ""
	}
	value, _ := Parse(decoded)
	return value
}

// translateFields gives the body the request's fields. The members of "text" and "reasoning" are
// taken one by one, as "text.format". translate reports whether it has dealt with a field; the rest are passed on.
func (a API) translateFields(request *Request, body Fields, translate func(name string, value JSON) (bool, error)) error {
	fields := map[string]JSON{}
	for name, value := range request.Fields {
		if name != "text" && name != "reasoning" {
			fields[name] = value
			continue
		}
		for member, inner := range value.Members() {
			fields[name+"."+member] = inner
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := fields[name]
		if value == Null || asksNothing(name, value) {
			continue
		}
		switch done, err := translate(name, value); {
		case err != nil:
			return err
		case done:
		case strings.Contains(name, ".") || onlyInResponses(name):
			return a.lacks(name)
		default:
			body[name] = value
		}
	}
	return nil
}

// asksNothing reports whether a field is honoured by leaving it out.
func asksNothing(name string, value JSON) bool {
	switch name {
	case "include":
		return !slices.ContainsFunc(value.List(""), func(what JSON) bool { return what.Str("") != "reasoning.encrypted_content" })
	case "truncation":
		return value.Str("") == "disabled"
	case "text.format":
		return value.Type() == "text"
	case "top_logprobs":
		return value == "0"
	case "reasoning.summary": // The reasoning comes whole where the model gives it.
		return value.Str("") == "auto"
	}
	return false
}

func onlyInResponses(name string) bool {
	return slices.Contains([]string{"include", "truncation", "top_logprobs", "prompt", "context_management", "access_programs", "image"}, name)
}

// functions gives the request's tools as {name, description, strict} and the schema under its name in this API.
func (a API) functions(request *Request, schemaName string) (list []Fields, err error) {
	for _, tool := range request.Tools {
		if tool.Type() != "function" {
			return nil, Unsupported("tools", fmt.Sprintf("the model speaks the %s API, which has no tool of type %q", a, tool.Type()))
		}
		for _, option := range []string{"async", "defer_loading"} {
			if tool.Get(option) == "true" {
				return nil, a.lacks("tools." + option)
			}
		}
		function := tool.Without("type", "parameters", "async", "defer_loading")
		function["description"], function[schemaName] = tool.Get("description"), cmp.Or(tool.Get("parameters"), `{"type":"object","properties":{}}`)
		if tool.Get("strict") != "true" {
			delete(function, "strict")
		}
		list = append(list, function)
	}
	return list, nil
}

// unknownOfCall gives the fields of a function call that came from the model and not from the Responses API.
func unknownOfCall(item JSON) Fields {
	return item.Without("type", "id", "call_id", "name", "arguments", "status", "caller", "namespace", "async", "parsed_arguments", "created_by")
}

func (a API) lacksItem(kind string) *Error {
	return Unsupported("input", fmt.Sprintf("the model speaks the %s API, which cannot take this %q", a, kind))
}
