package replay_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/bridge/internal/replay"
	"github.com/codemode/codemode/runtime"
)

func TestRulesOfOrder(t *testing.T) {
	b := newBench(t)
	const steps = `const a = () => shop.get({k: "a"}), b = () => shop.get({k: "b"}), c = () => shop.get({k: "c", n: 1}), w = n => shop.put({n});`
	file := b.record(steps+`await a(); await b(); await w(1); await c(); await w(2); await Promise.all([w(3), w(4), a()]); return 1`, nil)
	for program, want := range map[string]string{
		`b a w1 c w2 a w4 w3`: "",
		`w1 w2 w3 w4`:         "",
		`a b w1 c w2 w3`:      `^the recorded write shop.put\({"n":4}\) no longer happens$`,
		`a w1 b`:              `shop.get\({"k":"b"}\) comes too late: .* before the write shop.put\({"n":1}\)`,
		`a c`:                 `comes too early: .* after the write shop.put\({"n":1}\)`,
		`w2`:                  `comes too early`,
		`w1 w1`:               `more often than the recording has it \(1\)`,
		`b b`:                 `more often`,
		`w1 w9`:               `(?s)shop.put\({"n":9}\) is not in the recording.*args.n: recorded 2, now 9`,
	} {
		source := steps
		for step := range strings.FieldsSeq(program) {
			source += fmt.Sprintf("try { await %c(%s) } catch {}\n", step[0], step[1:])
		}
		b.expect(file, source+"return 1", want)
	}
	b.expect(file, steps+`await w(1); await shop.get({n: 1.0, k: "c"}); await w(2); w(3); w(4); return 1`, "")
	b.expect(file, steps+`w(7).catch(() => {}); throw new Error("at once")`, "is not in the recording")
}

func TestEqualUnmadeWritesShareALine(t *testing.T) {
	b := newBench(t)
	file := b.record(`for (let i = 0; i < 30; i++) shop.put({}); for (let n = 0; n < 10; n++) shop.put({n}); return`, nil)
	b.expect(file, `return`, `^30 recorded writes shop.put\({}\) no longer happen\n(the recorded write .*\n){7}nor do 3 more$`)
}

// Large arguments reach the host one by one, so the first call is answered before the last is known.
func TestCallsMadeTogetherOverlap(t *testing.T) {
	b := newBench(t)
	const source = `await Promise.all([1, 2, 3, 4].map(n => shop.put({n, pad: "x".repeat(100000)})))`
	b.expect(b.record(source+"; return", nil), strings.Replace(source, "1, 2, 3, 4", "4, 3, 2, 1", 1)+"; return", "")
}

func TestNoCatchHidesACallOfAnotherTool(t *testing.T) {
	b := newBench(t)
	const old = `await shop.get({}); try { await tools.shop.legacy({}) } catch {} try { gone() } catch {}`
	file := b.record(old, nil)
	for _, call := range []string{
		`tools.shop.put({})`, `shop.put.raw({})`, `put({})`, `tools.put({})`, `tools.mail.send({})`, `mail.send({})`, `tools.shop.put?.({})`,
		`tools.shop["p" + "ut"]({})`, `tools["ma" + "il"]["se" + "nd"]({})`, `[tools.shop.put][0]({})`,
	} {
		b.expect(file, old+"\ntry { await "+call+" } catch {}", `(put|send).* is not in the recording, which has calls of shop.get$`)
		b.expect(file, old+"\nif (!Date.now()) await "+call, "")
	}
}

func TestEndsAreCompared(t *testing.T) {
	b := newBench(t)
	long := strings.Repeat("x", 300)
	for _, test := range []struct{ recorded, now, want string }{
		{`return {a: 1, b: [1, 2]}`, `return {b: [1, 2], a: 1}`, ""},
		{`return {a: 1, "b c": [1, 2, 3]}`, `return {"b c": [2, 3], d: null}`, `^value.a: recorded 1, now nothing\nvalue\["b c"\]\[0\]: recorded 1, now nothing\nvalue.d: recorded nothing, now null$`},
		{`return 9007199254740993n`, `return 9007199254740992n`, "recorded 9007199254740993, now 9007199254740992"},
		{`return "\ud800"`, `return "\ud800"`, ""},
		{`return "` + long + `a"`, `return "` + long + `b"`, `^value: recorded …x{25}a", now …x{25}b"$`},
		{`return Array(100).fill(0)`, `return Array(100).fill(1)`, `and 92 more$`},
		{`return "Zo\u00eb"`, `return "Zoe\u0308"`, `recorded "Zo\\u00eb", now "Zoe\\u0308"`},
		{`return "é b"`, `return "é\u00a0b"`, `recorded "é b", now "é\\u00a0b"`},
		{`return null`, `return`, "recorded null, now nothing"},
		{`text("a"); return 1`, `text("b"); return 1`, `printed\[0\]: recorded "a", now "b"`},
		{`console.log("a")`, `console.log("b")`, `printed`},
		{`console.log("a"); return 1`, `console.log("b"); return 1`, ""},
		{`return 1`, `throw new Error("no")`, "the program fails: exception at line 1"},
		{`await shop.fail({})`, "\n\nawait shop.fail({})", ""},
		{`await shop.fail({})`, `await shop.fail({}).catch(() => {})`, "no longer fails"},
		{`throw new Error("a")`, `throw new Error("b")`, "error.message"},
		{`store("k", {a: 1, b: 2}); return load("k")`, `store("k", {b: 2, a: 1}); return load("k")`, ""},
		{`store("k", 1)`, `store("k", 2)`, "args.body: recorded 1, now 2"},
	} {
		b.expect(b.record(test.recorded, nil), test.now, test.want)
	}
}

func TestEveryKindOfRequestReplays(t *testing.T) {
	b := newBench(t)
	if _, err := b.live.Run(t.Context(), `store("kept", {n: 5})`); err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		`return [load("kept"), load("none"), search("put").map(hit => hit.name), describe("shop.get"), Object.keys(tools.shop).sort()]`,
		`return [shop.get({}), get({sync: true}), tools["shop"]["p" + "ut"]({})]`,
		`if (Math.random() > 2) await shop.put({}); return typeof tools.shop.absent`,
		`return [await shop.get.raw({}), await shop.fail.raw({}), await shop.say({}), await shop.say({backwards: ["b\r\n", "<a>\n"]})]`,
		`return [new Date().toString(), Date.now(), Math.random(), crypto.randomUUID(), performance.now()]`,
		`const began = Date.now(); await shop.slow({micros: 3000}); return Date.now() - began`,
		`return Promise.race([shop.slow({micros: 30000}), new Promise(done => setTimeout(done, 1, "timer"))])`,
		`return Promise.race([shop.slow({micros: 30000}), shop.get({})])`,
		`shop.hang({}); await shop.get({}); throw new Error("gone")`,
		`const seen = []; setInterval(() => seen.push(1), 5000); setTimeout(() => shop.put({}), 2); setTimeout(() => shop.put({never: 1}), 60000); return seen`,
	} {
		b.record(source, nil)
	}
}

func TestTimersTakeNoTime(t *testing.T) {
	b := newBench(t)
	const sleep = `const sleep = ms => new Promise(done => setTimeout(done, ms, ms));`
	b.expect(`{"version": 1, "start": "2020-02-03T04:05:00+01:00", "zone": "Asia/Tokyo", "value": [1000, "2020-02-03T03:08:01.000Z", 12]}`,
		sleep+`const first = await Promise.race([sleep(60000), sleep(1000)]); await sleep(180000); return [first, new Date(), new Date().getHours()]`, "")
	b.expect(`{"version": 1, "error": {"kind": "timeout"}}`, sleep+`for (;;) await sleep(10000)`, "")
	b.expect(`{"version": 1, "calls": [{"read": "a", "unanswered": true}]}`, `await a()`, "waits for a, which the recording never answers")
}

func TestNothingNeedsApproval(t *testing.T) {
	b := newBench(t)
	file := b.record(`return shop.put({})`, nil)
	b.bare = newEngine(t, runtime.Options{ApproveWrites: true})
	b.expect(file, `return shop.put({})`, "")
}

func TestAnotherProgramOnTheSameData(t *testing.T) {
	b := newBench(t)
	file := b.record(`shop.get({}); shop.put({}); shop.get({})`, nil)
	outcome := b.play(file, `store("k", 3); const count = () => shop.get({}).writes; return [count(), count(), shop.put({}), count(), count(), load("k")]`, &replay.Options{Loose: true})
	if got := string(outcome.Result.Value); got != "[0,0,1,1,1,3]" || len(outcome.Result.Calls) != 5 {
		t.Errorf("got %s with %d calls: %s", got, len(outcome.Result.Calls), outcome.Result.Text)
	}
	for _, source := range []string{`shop.put({}); shop.put({})`, `load("other")`} {
		if b.play(file, source, &replay.Options{Loose: true}).Mismatch == nil {
			t.Errorf("%s was answered", source)
		}
	}
}

func randomStatement(random *rand.Rand, depth int) string {
	inner := func() string { return randomStatement(random, depth+1) }
	switch random.IntN(max(9-3*max(depth-1, 0), 1)) {
	case 0:
		return "seen.push(await shop.put({seen: seen.join()}));"
	case 1:
		return fmt.Sprintf("seen.push((await shop.slow({micros: %d})).writes);", random.IntN(3)*1000)
	case 2:
		return "seen.push(Date.now(), Math.random());"
	case 3:
		return fmt.Sprintf("seen.push(await sleep(%d));", random.IntN(4))
	case 4:
		return "try { await shop.fail({}); } catch (e) { seen.push(e.message); }"
	case 5:
		return fmt.Sprintf("seen.push(await Promise.race([shop.slow({micros: 1500}).then(r => r.writes), sleep(%d)]));", random.IntN(4))
	case 6:
		return fmt.Sprintf("{ const t = setInterval(() => seen.push('tick'), 2); %s clearInterval(t); }", inner())
	}
	return fmt.Sprintf("await Promise.all([(async () => { %s %s })(), (async () => { %s %s })()]);", inner(), inner(), inner(), inner())
}

// Each write carries all that the program has seen, so a replay passes only if every race goes as it did.
func TestRandomProgramsReplay(t *testing.T) {
	b := newBench(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		source := `const seen = [], sleep = ms => new Promise(done => setTimeout(done, ms, "timer"));`
		for range 4 {
			source += randomStatement(random, 0) + "\n"
		}
		if b.record(source+"return seen", nil); t.Failed() {
			return
		}
	}
}
