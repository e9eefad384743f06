//go:build interop

package responses_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge"
	"github.com/codemode/codemode/bridge/demo"
	"github.com/codemode/codemode/bridge/internal/expect"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/bridge/responses/internal/model"
	"github.com/codemode/codemode/runtime"
)

// A task is done both ways by a model that makes no mistake and, without programs, makes all the calls that it can in one turn.
type task struct {
	name, prompt, program string
	tools                 []runtime.Tool
	// direct gives the next calls from the results so far, or else the answer.
	direct func(results []string) ([]Call, string)
	// saving is the least factor by which a program must save tokens. Zero means that it must lose.
	saving float64
}

// callFor makes a call for each element of a JSON list.
func callFor(list, name string, arguments func(JSON) Fields) (calls []Call) {
	for _, element := range JSON(list).List("") {
		calls = append(calls, Call{Name: name, Arguments: string(model.Encode(arguments(element)))})
	}
	return calls
}

func expensesTask(t *testing.T) task {
	tools, err := demo.Tools()
	expect.NoError(t, err)
	return task{
		name: "expenses", prompt: "Whose approved expenses are over their budget?", tools: tools, saving: 10,
		program: `const team = await tools.demo.team();
const lists = await Promise.all(team.map(m => tools.demo.expenses({member: m.id})));
const spent = list => list.filter(e => e.status === "approved").reduce((sum, e) => sum + e.cents, 0);
return team.filter((m, i) => spent(lists[i]) > m.budgetCents).map(m => m.id).join(", ");`,
		direct: func(results []string) ([]Call, string) {
			switch len(results) {
			case 0:
				return []Call{{Name: "demo_team", Arguments: "{}"}}, ""
			case 1:
				return callFor(results[0], "demo_expenses", func(member JSON) Fields { return Fields{"member": member.Get("id")} }), ""
			}
			var over []string
			for i, member := range JSON(results[0]).List("") {
				spent := 0
				for _, expense := range JSON(results[i+1]).List("") {
					if expense.Str("status") == "approved" {
						spent += expense.Int("cents")
					}
				}
				if spent > member.Int("budgetCents") {
					over = append(over, member.Str("id"))
				}
			}
			return nil, strings.Join(over, ", ")
		},
	}
}

func imagesTask(t *testing.T) task {
	type image struct {
		Path string `json:"path"`
	}
	type description struct {
		Width   int      `json:"width"`
		Height  int      `json:"height"`
		Caption string   `json:"caption"`
		Labels  []string `json:"labels"`
	}
	paths := make([]string, 100)
	for i := range paths {
		paths[i] = fmt.Sprintf("photos/IMG_%d.jpg", 4000+i)
	}
	list, listErr := bridge.Func("list_images", "List the images' paths.", func(context.Context, struct{}) ([]string, error) { return paths, nil })
	describe, describeErr := bridge.Func("describe_image", "Say what an image shows.", func(_ context.Context, in image) (description, error) {
		i := slices.Index(paths, in.Path)
		subject, place := []string{"dog", "cat", "bicycle", "child", "boat", "bird", "car"}[i%7], []string{"park", "street", "harbour"}[i%3]
		return description{4032, 3024, fmt.Sprintf("A %s in a %s on a sunny afternoon.", subject, place), []string{subject, place, "outdoor"}}, nil
	})
	expect.NoError(t, errors.Join(listErr, describeErr))
	return task{
		name: "100 images", prompt: "How many of the images show a dog?", tools: []runtime.Tool{list, describe}, saving: 10,
		program: `const paths = await tools.list_images();
const all = await Promise.all(paths.map(path => tools.describe_image({path})));
return all.filter(image => image.labels.includes("dog")).length;`,
		direct: func(results []string) ([]Call, string) {
			switch len(results) {
			case 0:
				return []Call{{Name: "list_images", Arguments: "{}"}}, ""
			case 1:
				return callFor(results[0], "describe_image", func(path JSON) Fields { return Fields{"path": path} }), ""
			}
			return nil, fmt.Sprint(strings.Count(strings.Join(results, ""), `"dog"`))
		},
	}
}

// oneCall is a task whose tool takes no arguments and gives text.
func oneCall(t *testing.T, of task, name, description, text string, answer func(string) string) task {
	tool, err := bridge.Func(name, description, func(context.Context, struct{}) (string, error) { return text, nil })
	expect.NoError(t, err)
	of.tools, of.direct = []runtime.Tool{tool}, func(results []string) ([]Call, string) {
		if len(results) == 0 {
			return []Call{{Name: name, Arguments: "{}"}}, ""
		}
		return nil, answer(results[0])
	}
	return of
}

func logTask(t *testing.T) task {
	var log strings.Builder
	for i := range 10_000 {
		level := "INFO"
		if i%37 == 0 {
			level = "ERROR"
		}
		fmt.Fprintf(&log, "%02d:%02d:%02d %s GET /orders/%d %dms\n", i/3600, i/60%60, i%60, level, i*7919%10_000, i%250)
	}
	return oneCall(t, task{
		name: "10,000-line log", prompt: "How many lines of the log are errors?", saving: 10,
		program: `return (await tools.read_log()).split("\n").filter(line => line.includes(" ERROR ")).length;`,
	}, "read_log", "Read today's log.", log.String(), func(log string) string { return fmt.Sprint(strings.Count(log, " ERROR ")) })
}

func weatherTask(t *testing.T) task {
	return oneCall(t, task{name: "one simple call", prompt: "What is the weather?", program: "return await tools.weather();"},
		"weather", "Give the weather here.", "12 °C, light rain", func(weather string) string { return weather })
}

// measure counts the tokens of every request's whole body, and of the calls and the answer that the model wrote.
func (k task) measure(t *testing.T, direct bool) (answer string, requests, tokens int) {
	var texts []string
	r := (&rig{api: responses.Chat, tools: k.tools, script: func(seen Conversation) (turn Turn) {
		switch {
		case direct:
			turn.Calls, turn.Text = k.direct(seen.Results)
		case len(seen.Results) == 0:
			turn = writes(k.program)
		default:
			turn.Text = seen.Results[0]
		}
		texts = append(texts, withoutPadding(seen.Body), turn.Text)
		for _, call := range turn.Calls {
			texts = append(texts, call.Name+call.Arguments)
		}
		return turn
	}}).start(t)
	response, err := r.respond(k.prompt, func(request *responses.Request) { request.Direct = direct })
	expect.NoError(t, err)
	expect.Equal(t, len(r.model.Take()), response.Turns)
	return response.Text(), response.Turns, JSON(node(t, string(model.Encode(texts)), "count-tokens.mjs")).Int("")
}

// withoutPadding drops the signature that the scripted model puts on every call, which would count against direct calls.
func withoutPadding(body string) string {
	return strings.ReplaceAll(body, `"extra_content":{"signature":"c2lnbmVk"},`, "")
}

// TestTokens prints its table with -v.
func TestTokens(t *testing.T) {
	for _, k := range []task{expensesTask(t), imagesTask(t), logTask(t), weatherTask(t)} {
		want, directRequests, directTokens := k.measure(t, true)
		got, requests, tokens := k.measure(t, false)
		saving := float64(directTokens) / float64(tokens)
		t.Logf("| %s | %d | %d | %d | %d | %.1f |", k.name, directRequests, directTokens, requests, tokens, saving)
		if got != want || got == "" || requests != 2 || saving < k.saving || k.saving == 0 && saving >= 1 {
			t.Errorf("%s: the answers are %q and %q, after %d requests and with a saving of %.1f", k.name, got, want, requests, saving)
		}
	}
}
