package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/bridge/responses"
	"github.com/codemode/codemode/runtime"
)

const maxPrompt = 16 << 20

func agentCommand() *cobra.Command {
	var (
		setup   setup
		flags   modelFlags
		request responses.Request
		mode    string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "agent {PROMPT | -} --model NAME",
		Short: "Give a model a task, and run its programs until it answers",
		Long: `Give a model a task, and run the programs that it writes until it answers. The answer goes to
standard output. Programs, calls and at last the turns and tokens used go to standard error.

The key comes from OPENAI_API_KEY, or ANTHROPIC_API_KEY with --api anthropic.`,
		Example: `  codemode agent "Who is over budget?" --demo --model qwen3 --api chat --base-url http://127.0.0.1:11434/v1
  codemode agent "Who is over budget?" --demo --model gpt-5 --mode direct`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx, prompt := cmd.Context(), strings.Join(args, " ")
			switch request.Direct = mode == "direct"; {
			case request.Model == "":
				return usageError(cmd, "give the model's name with --model")
			case mode != "program" && !request.Direct:
				return usageError(cmd, "--mode is program or direct")
			case prompt == "-":
				if prompt, err = readText(ctx, "-", maxPrompt); err != nil {
					return err
				}
			}
			if strings.TrimSpace(prompt) == "" {
				return usageError(cmd, "give a prompt, or - to read it from standard input")
			}
			if err := flags.options.Check(); err != nil { // before any server is started
				return err
			}
			setup.options.Approver = approval.Terminal()
			defer setup.close()
			if err := setup.openEngine(ctx); err != nil {
				return err
			}
			flags.options.OnRetry = func(failure error, wait time.Duration) {
				warn("%v; trying again in %v", failure, wait.Round(100*time.Millisecond))
			}
			loop, err := flags.loop(setup.engine)
			if err != nil {
				return err
			}
			_ = setup.catalog.Wait(ctx)
			_ = setup.reportUnavailable() // The others may be enough for the task.

			show := &agentView{quiet: asJSON}
			request.Input, request.OnEvent, request.OnCall = []json.RawMessage{responses.User(prompt)}, show.event, show.call
			response, err := loop.Respond(ctx, &request)
			return show.end(response, err)
		},
	}
	cmd.Flags().StringVar(&request.Model, "model", "", "ask the model with this `NAME`")
	cmd.Flags().StringVar(&flags.options.BaseURL, "base-url", "", "reach the model at this `URL` (default $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, or the vendor's)")
	flags.register(cmd)
	cmd.Flags().StringVar(&mode, "mode", "program", "`MODE` is program, or direct for plain tool calls")
	cmd.Flags().StringVar(&request.Instructions, "instructions", "", "give the model this `TEXT` as its system prompt")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {text, output, turns, usage, incomplete, error} instead")
	setup.register(cmd)
	registerLimits(cmd, &setup.options.Limits)
	return cmd
}

// modelFlags are what agent and serve share.
type modelFlags struct{ options responses.Options }

func (f *modelFlags) register(cmd *cobra.Command) {
	f.options.MaxTurns = responses.DefaultMaxTurns
	cmd.Flags().StringVar((*string)(&f.options.API), "api", string(responses.Responses), "the `API` that the model speaks: responses, chat or anthropic")
	cmd.Flags().Var(number(&f.options.MaxTurns), "max-turns", "ask the model at most `N` times for one answer")
}

func (f *modelFlags) loop(engine *runtime.Engine) (*responses.Loop, error) {
	return responses.New(engine, &f.options)
}

// An agentView shows the loop's work as it happens.
type agentView struct {
	// quiet keeps standard output for the JSON.
	quiet bool
	// midLine says that the model's text has left a line open.
	midLine bool
}

func (v *agentView) event(encoded json.RawMessage) {
	event := gjson.ParseBytes(encoded)
	switch item := event.Get("item"); event.Get("type").Str {
	case "response.output_text.delta", "response.refusal.delta":
		if text := event.Get("delta").Str; !v.quiet && text != "" {
			if isTerminal(os.Stdout) {
				text = spellControls(text)
			}
			_, _ = os.Stdout.WriteString(text)
			v.midLine = !strings.HasSuffix(text, "\n")
		}
	case "response.output_item.done":
		switch v.endLine(); item.Get("type").Str {
		case "program":
			showBlock("program", item.Get("code").Str)
		case "program_output":
			const room = 2000
			result := item.Get("result").Str
			showBlock("output, "+count(len(result), "byte"), shorten(result, room))
		}
	}
}

func (v *agentView) endLine() {
	if v.midLine {
		fmt.Println()
	}
	v.midLine = false
}

func showBlock(heading, text string) {
	_ = printText(os.Stderr, heading+":\n    "+strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    "))
}

func shorten(text string, characters int) string {
	if short := fmt.Sprintf("%.*s", characters, text); short != text {
		return short + "…"
	}
	return text
}

func (v *agentView) call(call runtime.Call) {
	const room = 120
	outcome := count(call.Bytes, "byte")
	if call.Error != "" {
		outcome = "failed: " + shorten(oneLine(call.Error), room)
	}
	_ = printText(os.Stderr, fmt.Sprintf("call %s(%s): %s, %v", call.Tool, shorten(string(call.Args), room), outcome, call.Duration.Round(10*time.Microsecond)))
}

func (v *agentView) end(response *responses.Response, err error) error {
	v.endLine()
	switch {
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	case err != nil:
	case response.Incomplete == "max_messages":
		err = fmt.Errorf("the model had not answered after %s: --max-turns allows more", count(response.Turns, "turn"))
	case response.Incomplete != "":
		err = errors.New("the model's reply was cut off: " + response.Incomplete)
	case response.Text() == "":
		warn("the model ended its turn without an answer")
	}
	report := struct {
		Text       string            `json:"text"`
		Output     []json.RawMessage `json:"output"`
		Turns      int               `json:"turns"`
		Usage      responses.Usage   `json:"usage"`
		Incomplete string            `json:"incomplete,omitempty"`
		Error      string            `json:"error,omitempty"`
	}{Text: response.Text(), Output: orEmpty(response.Output), Turns: response.Turns, Usage: response.Usage, Incomplete: response.Incomplete}
	if err != nil {
		warn("%v", err)
		report.Error, err = err.Error(), programFailed
	}
	if usage := response.Usage; response.Turns > 0 {
		warn("%s, %s (%s cached), %s", count(response.Turns, "turn"), count(usage.Input, "input token"), thousands(usage.Cached), count(usage.Output, "output token"))
	}
	if v.quiet {
		return cmp.Or(printJSON(report), err)
	}
	return err
}
