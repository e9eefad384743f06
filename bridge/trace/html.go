package trace

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/codemode/codemode/bridge/approval"
	"github.com/codemode/codemode/runtime"
)

//go:embed page.css
var style string

const (
	// One value shows up to valueRoom bytes, and all of them together about pageRoom.
	valueRoom = 64 << 10
	pageRoom  = 8 << 20
	ticks     = 4
)

// markup is HTML. Any other argument of page.add is text.
type markup string

// A page is written without html/template, which would add to the size of the binary and the start of every worker.
type page struct {
	strings.Builder
	room int // for each value
}

func (p *page) add(format markup, args ...any) {
	for i, arg := range args {
		if _, isMarkup := arg.(markup); !isMarkup {
			args[i] = html.EscapeString(strings.ToValidUTF8(fmt.Sprint(arg), "\uFFFD"))
		}
	}
	fmt.Fprintf(p, string(format)+"\n", args...)
}

// HTML gives the timeline as a page that needs no other file. It has no script, and its policy allows none.
func HTML(journal *runtime.Journal) string {
	t := newTimeline(journal)
	p := &page{room: min(valueRoom, pageRoom/(2*len(t.Rows)+1))}
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>codemode trace: %s</title>
<style>
%s</style>`, t.Status(), markup(style))
	p.summary(t)
	p.timeline(t)
	p.add(`<div class="pair"><section><h2>Program</h2>`)
	p.source(t)
	p.add(`</section><section><h2>What the model read</h2><pre>%s</pre></section></div>`, t.Text)
	return p.String()
}

func (p *page) summary(t *timeline) {
	p.add(`<header><h1>codemode trace</h1><span class="badge %s">%s</span><time>%s</time></header>`,
		classIf(t.Error != nil, "error"), t.Status(), t.Began.Format("2006-01-02 15:04:05 -07:00"))
	if t.Error != nil {
		p.add(`<pre class="failure">%s</pre>`, t.Error.Error())
	}
	if t.Partial {
		p.add(`<p>The run passed the size of a journal, so only its writes are here.</p>`)
	}
	p.add(`<dl class="figures">`)
	for _, figure := range [][3]any{
		{"Time", clock(t.Duration), "without waits for approval"},
		{"Tool calls", t.Calls, fmt.Sprintf("other requests: %d", t.Others)},
		{"Most at once", t.AtOnce, fmt.Sprintf("writes: %d, errors: %d", t.Writes, t.Errors)},
		{"Received", size(t.Received), "the model read " + size(len(t.Text))},
		{"Kept from the model", t.KeptShare(), size(t.Kept())},
	} {
		p.add(`<div><dt>%s</dt><dd><b>%s</b>%s</dd></div>`, figure[:]...)
	}
	p.add(`</dl>`)
}

func (p *page) timeline(t *timeline) {
	p.add(`<h2>Timeline <span class="legend"><i></i>read <i class="write"></i>write <i class="error"></i>error <i class="timer"></i>timer</span></h2>`)
	if len(t.Rows) == 0 {
		p.add(`<p>The program made no call.</p>`)
		return
	}
	p.add(`<div class="timeline"><div class="row head"><span class="n">#</span><span>Call</span><span class="axis">`)
	for i := range time.Duration(ticks) {
		p.add(`<span>%s</span>`, clock(t.span*i/ticks))
	}
	p.add(`</span><span class="n">Took</span><span class="n">Got</span></div>`)
	for _, r := range t.Rows {
		class := classIf(r.Write, "write") + classIf(r.Timer, " timer") + classIf(r.Error != "", " error")
		p.add(`<details><summary class="row"><span class="n">%s</span><span class="call"><b>%s</b>`, r.Number, approval.Visible(r.Name))
		for _, note := range r.Notes {
			p.add(`<em class="%s">%s</em>`, classIf(note == "write", "write"), note)
		}
		if r.Error != "" {
			p.add(`<em class="error">error</em>`)
		}
		p.add(`<code>%s</code></span><span class="track"><i class="%s" style="left:%s;width:%s"></i></span><span class="n">%s</span><span class="n">%s</span></summary>`,
			approval.Visible(cut(r.Args, lineRoom)), class, percent(t.share(r.Start)), percent(t.share(r.Duration)), clock(r.Duration), size(len(r.Result)))
		p.add(`<div class="detail"><p>From %s to %s</p>`, clock(r.Start), clock(r.Start+r.Duration))
		for _, part := range [][2]string{{"Arguments", r.Args}, {"Body", r.Body}, {"Result", r.Result}, {"Error", r.Error}} {
			if part[1] != "" {
				p.add(`<section><h3>%s <small>%s</small></h3><pre>%s</pre></section>`, part[0], size(len(part[1])), p.value(part[1]))
			}
		}
		p.add(`</div></details>`)
	}
	p.add(`</div>`)
}

// value indents JSON, and cuts what is long.
func (p *page) value(text string) string {
	var indented bytes.Buffer
	switch {
	case !utf8.ValidString(text):
		return "(not text)"
	case len(text) > p.room:
		return cut(text, p.room) + "\n(The journal has the rest.)"
	case json.Indent(&indented, []byte(text), "", "  ") == nil && indented.Len() <= 2*p.room:
		return indented.String()
	}
	return text
}

func (p *page) source(t *timeline) {
	p.add(`<ol class="source">`)
	for i, line := range strings.Split(strings.TrimRight(t.Source, "\r\n"), "\n") {
		p.add(`<li class="%s">%s</li>`, classIf(t.Error != nil && t.Error.Line == i+1, "failed"), strings.TrimSuffix(line, "\r"))
	}
	p.add(`</ol>`)
}

func classIf(condition bool, class markup) markup {
	if condition {
		return class
	}
	return ""
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", share*100) }
